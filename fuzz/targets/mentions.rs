//! Any bytes, as a doc of each format and as a shell example, about
//! a change that renames, revalues, moves and removes things.

#![no_main]

use std::sync::LazyLock;

use truthmark_drift::Drift;
use truthmark_fuzz::Fixture;
use truthmark_repo::{Changes, Side, Source};

const DOCS: [&str; 3] = ["docs/guide.md", "docs/guide.rst", "docs/guide.adoc"];
const EXAMPLE: &str = "docs/example.md";
const BEFORE: &str = r#"MAX_RETRIES = 3
TIMEOUT_MS = 30000
HOME = "APP_HOME_DIR"
parser.add_argument("--dry-run")
class Level(Enum):
    LOW = 1
    HIGH = 2
def load_config(path, strict_mode=True):
    return read(path)
def drop_cache():
    return 1
"#;
const AFTER: &str = r#"MAX_RETRIES = 5
TIMEOUT_MS = 45000
class Level(Enum):
    LOW = 1
    MID = 3
    HIGH = 2
def read_config(path, strict_mode=True):
    return read(path)
"#;

static CHANGE: LazyLock<(Fixture, Changes)> = LazyLock::new(|| {
    let mut files = vec![("src/app.py", BEFORE), ("src/old.txt", "a\n"), ("src/gone.txt", "")];
    files.extend(DOCS.into_iter().chain([EXAMPLE]).map(|doc| (doc, "")));
    let fixture = Fixture::new(&files, |repo| {
        repo.write("src/app.py", AFTER).rename("src/old.txt", "lib/new.txt").remove("src/gone.txt");
    });
    let repo = fixture.tree.repo();
    let changes = repo.changes(repo.base(Some("HEAD")).unwrap(), Side::Worktree).unwrap();
    (fixture, changes)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (fixture, changes) = &*CHANGE;
    for doc in DOCS {
        fixture.files.write(doc, bytes);
    }
    fixture.files.write(EXAMPLE, [b"```console\n", bytes, b"\n```\n"].concat());
    let report = Drift::new(&fixture.tree, None).of(changes).unwrap();
    for finding in &report.diagnostics {
        if let (Some(doc), Some(fix)) = (&finding.file, &finding.fix) {
            Source::decode(doc, &fixture.files.bytes(doc)).apply(&fix.edits);
        }
    }
});
