//! Any bytes, as a doc about a change that renames, revalues, moves and removes things.

#![no_main]

use std::sync::LazyLock;

use truthmark_drift::Drift;
use truthmark_fuzz::Fixture;
use truthmark_repo::{Changes, Side, Source};

const DOC: &str = "docs/guide.md";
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
    let files = [(DOC, ""), ("src/app.py", BEFORE), ("src/old.txt", "a\n"), ("src/gone.txt", "")];
    let fixture = Fixture::new(&files, |repo| {
        repo.write("src/app.py", AFTER).rename("src/old.txt", "lib/new.txt").remove("src/gone.txt");
    });
    let repo = fixture.tree.repo();
    let changes = repo.changes(repo.base(Some("HEAD")).unwrap(), Side::Worktree).unwrap();
    (fixture, changes)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (fixture, changes) = &*CHANGE;
    fixture.files.write(DOC, bytes);
    let report = Drift::new(&fixture.tree, None).of(changes).unwrap();
    for fix in report.diagnostics.iter().filter_map(|finding| finding.fix.as_ref()) {
        Source::decode(DOC, bytes).apply(&fix.edits);
    }
});
