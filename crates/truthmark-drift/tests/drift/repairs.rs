//! What `--fix` writes, and what it leaves for a person.

use truthmark_testkit::TestRepo;

use super::{drift, fixed};

fn changed(before: &str, after: &str, doc: &str) -> TestRepo {
    let repo = TestRepo::with(&[("app.py", before), ("README.md", doc)]);
    repo.write("app.py", after);
    repo
}

#[test]
fn a_line_that_a_repair_could_make_false_is_reported_and_left() {
    let flag = |name| format!("p.add_argument('--{name}', action='store_true')\n");
    let function = |name| format!("def {name}():\n  return store.cache\n");
    for (before, after, doc) in [
        (flag("dry-run"), flag("force"), "Pass `--dry-run` to preview."),
        (function("enable_cache"), function("disable_cache"), "Call `enable_cache`."),
        (function("lock_file"), function("unlock_file"), "Call `lock_file`."),
        (
            function("load_user"),
            function("find_user"),
            "See [`load_user`].\n\n[`load_user`]: #a\n\n# a",
        ),
        ("USE_CACHE = False\n".into(), "DEBUG_SQL = False\n".into(), "See `USE_CACHE`."),
        ("WAIT_SECS = 30\n".into(), "WAIT_MS = 30000\n".into(), "`WAIT_SECS` is 30."),
        (
            "MAX_USERS = 0\n".into(),
            "MAX_USERS = 9\n".into(),
            "`MAX_USERS` defaults to 0, which means any.",
        ),
        (
            "MAX_USERS = 3\n".into(),
            "MAX_USERS = 5\n".into(),
            "`MAX_USERS` defaults to 3 (3 seats).",
        ),
        (
            "MAX_USERS = 3\n".into(),
            "MAX_USERS = 5\n".into(),
            "`MAX_JOBS` and `MAX_USERS` default to 3.",
        ),
        (
            "LOG_AS = 'json'\n".into(),
            "LOG_AS = 'text'\n".into(),
            "- `LOG_AS`: `json` (default) is for programs.",
        ),
        (
            "IDLE_WAIT = 60\n".into(),
            "IDLE_WAIT = 120\n".into(),
            "`IDLE_WAIT` defaults to 1 minute.",
        ),
    ] {
        let repo = changed(&before, &after, doc);
        assert_eq!(fixed(&repo), doc);
        assert!(drift(&repo).starts_with("error"), "{doc}");
    }
}

#[test]
fn a_value_is_written_as_the_doc_writes_it() {
    for (old, new, doc, mended) in [
        ("30", "45", "`IDLE_WAIT` defaults to 30 minutes.", "`IDLE_WAIT` defaults to 45 minutes."),
        ("30000", "45000", "`IDLE_WAIT` is 30 seconds.", "`IDLE_WAIT` is 45 seconds."),
        (
            "30000",
            "45000",
            "- `IDLE_WAIT` (default `30_000`): how long",
            "- `IDLE_WAIT` (default `45_000`): how long",
        ),
        (
            "True",
            "False",
            "| Name | Default |\n|-|-|\n| `IDLE_WAIT` | `True` |",
            "| Name | Default |\n|-|-|\n| `IDLE_WAIT` | `False` |",
        ),
    ] {
        let repo = changed(&format!("IDLE_WAIT = {old}\n"), &format!("IDLE_WAIT = {new}\n"), doc);
        assert_eq!(fixed(&repo), mended);
        assert_eq!(drift(&repo), "");
    }
}

#[test]
fn a_renamed_setting_keeps_its_prefix() {
    let code = "class Config(BaseSettings):\n  tray_count: int = Field(20, description='How many fit')\n  \
        model_config = SettingsConfigDict(env_prefix='OVEN_')\n";
    let repo = changed(
        code,
        &code.replace("tray_count", "tray_limit"),
        "`tray_count` or `OVEN_TRAY_COUNT`",
    );
    assert_eq!(fixed(&repo), "`tray_limit` or `OVEN_TRAY_LIMIT`");
}

#[test]
fn a_path_is_not_mended_beside_a_name_that_is_gone() {
    let (doc, rest) = (
        "`OldFilter` is in `src/old.py`.\n",
        (0..9).map(|n| format!("def step_{n}(): return {n}\n")).collect::<String>(),
    );
    let repo = TestRepo::with(&[
        ("src/old.py", &format!("{rest}class OldFilter: pass\n")),
        ("README.md", doc),
    ]);
    assert_eq!(fixed(repo.remove("src/old.py").write("src/new.py", &rest)), doc);
    assert_eq!(drift(&repo), "error gone 1, error moved 1");
}

#[test]
fn a_link_keeps_its_text_and_target_in_step() {
    let doc = "[`src/old.py`](../src/old.py#top), [old.py](../src/old.py) and `./src/old.py`\n";
    let repo = TestRepo::with(&[("src/old.py", "x = 1\n"), ("docs/a.md", doc), ("README.md", "")]);
    fixed(repo.rename("src/old.py", "lib/new.py"));
    assert_eq!(repo.read("docs/a.md"), doc.replace("src/", "lib/").replace("old", "new"));

    let doc = "[`load_user`](#load_user)\n\n## `load_user`\n";
    let repo = changed("def load_user(): return 1\n", "def find_user(): return 1\n", doc);
    assert_eq!(fixed(&repo), doc.replace("load", "find"));
}

#[test]
fn a_path_is_left_where_more_than_its_place_may_have_changed() {
    let body = (0..9).map(|n| format!("def step_{n}(): return {n}\n")).collect::<String>();
    for (doc, old, new, added) in [
        ("It is all in `src/show.py`.\n", "src/show.py", "src/show/ini.py", "x = 1\n"),
        ("```sh\npytest src/show.py --slow\n```\n", "src/show.py", "lib/show.py", ""),
        ("See [it](docs/show.md).\n", "docs/show.md", "archive/show.md", ""),
    ] {
        let repo = TestRepo::with(&[(old, &body), ("README.md", doc)]);
        assert_eq!(fixed(repo.remove(old).write(new, format!("{body}{added}"))), doc);
        assert!(drift(&repo).starts_with("error moved"), "{doc}");
    }
}

#[test]
fn the_text_of_a_link_is_not_mended_without_its_target() {
    let line = "See [docs/setup.md](docs/setup.md).\n";
    let repo = TestRepo::with(&[
        ("docs/setup.md", "# Setup\n\nInstall it.\n"),
        ("README.md", line),
        ("notes/AGENTS.md", line),
    ]);
    repo.remove("docs/setup.md").write("docs/dev/setup.md", "# Setup\n\nInstall it.\n");
    assert_eq!(fixed(&repo), "See [docs/dev/setup.md](docs/dev/setup.md).\n");
    assert_eq!(repo.read("notes/AGENTS.md"), line);
}
