//! How a doc's context decides a finding.

use truthmark_testkit::TestRepo;

use super::{check_docs, drift};

#[test]
fn a_value_is_found_however_it_is_written() {
    check_docs(
        &[("a.ts", "export const IDLE_WAIT = 30 * 1000;\n")],
        |repo| _ = repo.edit("a.ts", "30 * 1000", "45_000"),
        &[
            ("`IDLE_WAIT` defaults to 30 seconds.", "error value 1"),
            ("`IDLE_WAIT` is `30e3`.", "error value 1"),
            ("## `IDLE_WAIT`\n\nHow long.\n\n- **Default:** `30_000`", "error value 5"),
            ("| Name | Value |\n|-|-|\n| `IDLE_WAIT` | 30,000 |", "error value 3"),
            ("```ts\nconst IDLE_WAIT = 30000;\n```", "error value 2"),
            ("`IDLE_WAIT` rose from 30 seconds to 45 seconds.", ""),
            ("`IDLE_WAIT` is how long it waits. There are 30 plugins.", ""),
        ],
    );
    check_docs(
        &[("a.ts", "export const IDLE_WAIT = 30 * 1000;\n")],
        |repo| _ = repo.edit("a.ts", "30 * 1000", "30e3"),
        &[("`IDLE_WAIT` defaults to 30 seconds.", "")],
    );
}

#[test]
fn a_plain_key_belongs_to_its_owner() {
    check_docs(
        &[("a.py", "def connect(timeout=30): pass\n"), ("b.py", "def listen(timeout=30): pass\n")],
        |repo| _ = repo.edit("a.py", "30", "60"),
        &[
            ("## `connect`\n`timeout` defaults to 30.", "error value 2"),
            ("## `listen`\n`timeout` defaults to 30.", ""),
            ("`timeout` defaults to 30.", ""),
            ("```py\nconnect(timeout=30)\n```", ""),
        ],
    );
}

#[test]
fn a_member_is_an_error_only_where_its_owner_is_certain() {
    let code = "class Client:\n  def close(self): pass\n  def get(self): pass\n\
        class Pool:\n  def close(self): pass\n";
    check_docs(
        &[("a.py", code)],
        |repo| _ = repo.edit("a.py", "Client:\n  def close(self): pass", "Client:"),
        &[
            ("Call `client.close()`.", "error member 1"),
            ("## Client\n- `close()`: ends it.", "error member 2"),
            ("## Client\nWhen done, call `close`.", ""),
            ("## Client\nCall `pool.close()`.", ""),
            ("## Pool\n- `close()`: ends it.", ""),
        ],
    );
}

#[test]
fn a_member_that_went_to_a_base_class_is_still_there() {
    let method = "  def flush_all(self): pass\n";
    check_docs(
        &[("a.py", &format!("class Base:\n  x = 1\nclass Cache(Base):\n  y = 1\n{method}"))],
        |repo| {
            _ = repo.edit("a.py", method, "").edit("a.py", "x = 1\n", &format!("x = 1\n{method}"))
        },
        &[("Call `Cache.flush_all()`.", "")],
    );
}

#[test]
fn a_folder_moves_with_its_files() {
    check_docs(
        &[("src/old/a.ts", "export const a = 1;\n"), ("src/b.ts", "")],
        |repo| _ = repo.rename("src/old/a.ts", "lib/new/a.ts"),
        &[("Code is in `src/old/`.", "error moved 1"), ("Code is in `src/`.", "")],
    );
}

#[test]
fn a_long_file_gives_the_same_findings_as_a_short_one() {
    let filler: String = (0..400).map(|n| format!("def step{n}():\n  return {n}\n\n")).collect();
    let code =
        format!("{filler}WAIT = 30\n\ndef send(wait=WAIT):\n  pass\n\ndef old_way():\n  pass\n");
    let doc = "`wait` defaults to 30.\nCall `old_way`.\n";
    let repo = TestRepo::with(&[("a.py", &code), ("README.md", doc)]);
    for (old, new, expected) in [
        ("WAIT = 30", "WAIT = 45", "error value 1"),
        ("old_way", "new_way", "error renamed 2"),
        ("return 7\n", "return 8\n", ""),
    ] {
        assert_eq!(drift(repo.write("a.py", code.replace(old, new))), expected, "{old}");
    }
}

#[test]
fn another_spelling_of_a_field_is_only_doubted() {
    check_docs(
        &[("a.rs", "#[derive(Deserialize)]\nstruct Config { max_size: u32, name: String }\n")],
        |repo| _ = repo.edit("a.rs", "max_size: u32,", ""),
        &[("Set `maxSize`.", "review gone 1"), ("Pass `--max-size`.", "")],
    );
}

#[test]
fn a_variable_goes_with_the_code_that_reads_it() {
    let code = "API_TOKEN = os.environ[\"API_TOKEN\"]\nclass Settings(BaseSettings):\n  \
        model_config = SettingsConfigDict(env_prefix=\"APP_\")\n  max_wait: int = 1\n";
    check_docs(
        &[("a.py", code)],
        |repo| {
            repo.edit("a.py", "os.environ[\"API_TOKEN\"]", "read()");
            repo.edit("a.py", "  max_wait: int = 1\n", "");
        },
        &[("`API_TOKEN` holds the token.", ""), ("Set `APP_MAX_WAIT`.", "error gone 1")],
    );
}

#[test]
fn evidence_follows_its_symbol() {
    let code = "def login(user):\n  return 1\n\ndef logout(user):\n  return 2\n";
    let doc = "## Auth\n```yaml\nevidence:\n  - path: src/auth.py\n    symbol: login\n```\n";
    let repo = TestRepo::with(&[("src/auth.py", code), ("README.md", doc)]);
    for (old, new, expected) in [
        ("1", "3", "review body 5"),
        ("2", "3", ""),
        ("def login", "# first\ndef login", ""),
        ("login", "sign_in", "error renamed 5"),
    ] {
        assert_eq!(drift(repo.write("src/auth.py", code.replace(old, new))), expected, "{old}");
    }
    let (login, logout) = code.split_once("\n\n").unwrap();
    repo.write("src/auth.py", logout).write("src/entry.py", login);
    assert_eq!(drift(&repo), "error moved 5");
}

#[test]
fn a_method_that_many_types_have_is_not_cited_by_name_and_file() {
    let code = "class Client:\n  def __init__(self): self.a = 1\n  def close(self): return 1\n\
        class Pool:\n  def close(self): return 2\n";
    let doc = "## Start\n`__init__` in `a.py`.\n## End\n`close` in `a.py`.\n\
        ## All\n`a.py`: `__init__`, `close`\n";
    let repo = TestRepo::with(&[("a.py", code), ("README.md", doc)]);
    assert_eq!(drift(repo.edit("a.py", "1", "3")), "review body 2");
}
