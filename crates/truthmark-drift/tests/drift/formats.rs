//! Docs other than Markdown.

use truthmark_testkit::TestRepo;

use super::drift;

#[test]
fn every_format_is_read() {
    for (path, text, line) in [
        ("doc/index.rst", "Oven\n====\n\nCall :func:`~oven.warm_up`.\n", 4),
        ("doc/api.rst", ".. autofunction:: oven.warm_up\n", 1),
        ("doc/index.adoc", "= Oven\n\nCall `warm_up`.\n", 3),
        (".cursor/rules/oven.mdc", "---\nalwaysApply: true\n---\nCall `warm_up`.\n", 4),
        ("docs/crlf.md", "\u{feff}# Oven\r\n\r\n* Call `warm_up`.\r\n", 3),
    ] {
        let repo = TestRepo::with(&[("oven/__init__.py", "def warm_up(): pass\n"), (path, text)]);
        assert_eq!(drift(repo.write("oven/__init__.py", "")), format!("error gone {path}:{line}"));
    }
}

#[test]
fn a_doc_comment_speaks_of_its_own_item() {
    let code = "def bake(tray, heat=200):\n  \"\"\"Bakes.\n\n  Args:\n    tray: Which one.\n    \
        heat: How hot. Defaults to 200.\n  \"\"\"\n\ndef cool(tray, heat=20): pass\n";
    let repo = TestRepo::with(&[("oven.py", code)]);
    for (old, new, expected) in [
        ("heat=200", "heat=220", "error value oven.py:6"),
        ("bake(tray", "bake(rack", "error member oven.py:5"),
        ("heat=20)", "heat=25)", ""),
    ] {
        assert_eq!(drift(repo.write("oven.py", code.replace(old, new))), expected, "{new}");
    }
}
