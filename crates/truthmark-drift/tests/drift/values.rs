//! The many ways in which docs state a value, and those in which they only seem to.

use truthmark_testkit::TestRepo;

use super::{check_docs, drift};

/// A repository whose one setting went from `old` to `new`.
fn changed(old: &str, new: &str, doc: &str) -> TestRepo {
    let repo = TestRepo::with(&[("a.py", &format!("IDLE_WAIT = {old}\n")), ("README.md", doc)]);
    repo.write("a.py", format!("IDLE_WAIT = {new}\n"));
    repo
}

#[test]
fn a_default_is_found_wherever_an_entry_keeps_it() {
    check_docs(
        &[("a.py", "IDLE_WAIT = 30\nMAX_USERS = 30\n")],
        |repo| _ = repo.edit("a.py", "IDLE_WAIT = 30", "IDLE_WAIT = 45"),
        &[
            ("**`IDLE_WAIT`**\n\nDefault: 30\n\n**`MAX_USERS`**\n\nDefault: 30", "error value 3"),
            ("**`IDLE_WAIT`**\n\nHow long.\n\n**`MAX_USERS`**\n\nDefault: 30", ""),
            ("`IDLE_WAIT`\n\n: How long. Default 30.", "error value 3"),
            ("## `IDLE_WAIT`\n\n| Type | Default |\n|-|-|\n| int | 30 |", "error value 5"),
            ("## `IDLE_WAIT`\n\n| | |\n|-|-|\n| Default | 30 |", "error value 5"),
            ("## `IDLE_WAIT`\n\n| Name | Default |\n|-|-|\n| `MAX_USERS` | 30 |", ""),
            ("## `IDLE_WAIT`\n\n### Default\n\n`30`", "error value 5"),
            ("## `IDLE_WAIT`\n\n**Default**\n\n```\n30\n```", "error value 6"),
            ("```sh\n# Default: 30\nIDLE_WAIT=60\n```", "error value 2"),
            ("```\nIDLE_WAIT  How long\n           (default 30)\n```", "error value 3"),
            ("```\nIDLE_WAIT  How long\nMAX_USERS  (default 30)\n```", ""),
            ("When idle, sessions end after `IDLE_WAIT` (30 minutes).", "error value 1"),
            ("`IDLE_WAIT` is 30 and `MAX_USERS` is 30.", "error value 1"),
            ("### `IDLE_WAIT`\n\n**Type: `number`**\\\n**Default: `30`**", "error value 4"),
            ("```\nIDLE_WAIT  How long\n\n    [default: 30]\n```", "error value 4"),
            ("`IDLE_WAIT` is read on line 30, as RFC 30 asks.", ""),
            ("`IDLE_WAIT`[^30] is new in 30 and needs Node 30.", ""),
            ("## `IDLE_WAIT`\n\n29. Wait.\n30. Go.", ""),
            ("We recommend an `IDLE_WAIT` of 30.", ""),
            ("With `IDLE_WAIT=30`, sessions end sooner.", ""),
            ("An `IDLE_WAIT` of 30 means half an hour.", ""),
        ],
    );
}

#[test]
fn each_sort_of_value_has_its_spellings() {
    for (old, new, doc, is_stale) in [
        ("3", "4", "`IDLE_WAIT` is three minutes.", true),
        ("3600", "90", "`IDLE_WAIT` defaults to 1 hour.", true),
        ("1e6", "1 << 21", "`IDLE_WAIT` defaults to `1e6` bytes (1 MB).", true),
        ("'10mb'", "'20mb'", "`IDLE_WAIT` defaults to 10 MB.", true),
        ("'10mb'", "10 << 20", "`IDLE_WAIT` defaults to 10 MB.", false),
        ("False", "True", "`IDLE_WAIT` is off by default.", true),
        ("True", "False", "`IDLE_WAIT` acts on the default store.", false),
        ("True", "False", "If `IDLE_WAIT` is `True`, the default store is used.", false),
        ("'low'", "'high'", "`IDLE_WAIT` is one of `low` or `none`.", false),
        ("'low'", "'high'", "`IDLE_WAIT`: `none`, `low` (default) or `high`.", true),
        ("'q'", "['q']", "`IDLE_WAIT` defaults to `q`.", false),
    ] {
        let expected = if is_stale { "error value 1" } else { "" };
        assert_eq!(drift(&changed(old, new, doc)), expected, "{doc}");
    }
}

#[test]
fn a_parameter_has_its_default_in_a_signature_and_not_in_a_call() {
    check_docs(
        &[("a.py", "def connect(retries=3): pass\n")],
        |repo| _ = repo.edit("a.py", "3", "5"),
        &[
            ("## `connect(retries=3)`", "error value 1"),
            ("```py\nconnect(retries=3)\n```", ""),
            ("`retries` has 3 modes.", ""),
        ],
    );
}

#[test]
fn the_docs_of_a_package_speak_of_that_package() {
    let (code, doc) = ("IDLE_WAIT = 30\n", "`IDLE_WAIT` is 30.\n");
    let repo = TestRepo::with(&[
        ("one/a.py", code),
        ("one/guide.md", doc),
        ("two/a.py", code),
        ("two/guide.md", doc),
    ]);
    assert_eq!(drift(repo.edit("one/a.py", "30", "45")), "error value one/guide.md:1");
}

#[test]
fn what_one_caller_passes_is_not_the_default() {
    check_docs(
        &[("a.py", "def run(max_wait=30): pass\ndef main():\n  run(max_wait=30) # here\n")],
        |repo| _ = repo.edit("a.py", "30) # here", "45)"),
        &[("`max_wait` defaults to 30.", "")],
    );
}

#[test]
fn an_old_number_in_any_wording_is_doubted() {
    check_docs(
        &[("app.py", "IDLE_WAIT = 30\n")],
        |repo| _ = repo.edit("app.py", "30", "45"),
        &[
            ("`IDLE_WAIT` ends sessions. It is 30 minutes.", "review value 1"),
            ("If `IDLE_WAIT` is omitted, 30 is used.", "review value 1"),
            ("At most 30 minutes (`IDLE_WAIT`) pass.", "review value 1"),
            ("`IDLE_WAIT` applies to all 12 shops.", ""),
            ("`IDLE_WAIT`\u{a0}defaults\u{a0}to\u{a0}30.", "error value 1"),
            (
                "<dl><dt><code>IDLE_WAIT</code></dt><dd><p>How long</p>\n<p>[default: 30]</p></dd></dl>",
                "error value 2",
            ),
            (
                "<ParamField path=\"IDLE_WAIT\" default=\"30\">\nHow long\n</ParamField>",
                "error value 1",
            ),
        ],
    );
}
