use super::*;

pub fn parse_comment(path: &str, comment: &str) -> Doc {
    let source = Source::new(path, format!("code\n{comment}\ncode"));
    Doc::parse_comment(RepoPath::known(path), source, 5..5 + comment.len())
}

#[test]
fn every_style_gives_a_parameter_as_an_item() {
    let styles = [
        (
            "a.py",
            "\"\"\"Bakes.\n\n    Args:\n        heat: Defaults\n            to `3`.\n    \"\"\"",
        ),
        (
            "a.py",
            "r'''\n  Bakes.\n\n  Parameters\n  ----------\n  heat\n      Defaults to ``3``.\n  '''",
        ),
        ("a.py", "\"\"\"Bakes.\n    :param int heat: Defaults\n        to ``3``.\"\"\""),
        ("a.js", "/**\n * Bakes.\n * @param {{a: number}} [heat=3] - Defaults\n *   to `3`.\n */"),
        ("A.java", "/** Bakes.\n  * @param heat Defaults to {@code 3}. */"),
        ("a.php", "/**\n * Bakes.\n * @param int $heat Defaults to `3`.\n */"),
        ("a.rb", "# Bakes.\n  # @param [Integer] heat Defaults to `3`."),
        ("a.h", "//! Bakes.\n//! \\param[in] heat Defaults to `3`."),
        ("a.cs", "/// Bakes.\n/// <param name=\"heat\">Defaults to `3`.</param>"),
    ];
    for (path, comment) in styles {
        for comment in [comment.to_owned(), comment.replace('\n', "\r\n")] {
            let doc = parse_comment(path, &comment);
            any_text::assert_sound(&doc);
            let mut blocks = show(&doc);
            blocks.retain(|block| !block.starts_with("h2"));
            assert_eq!(blocks, ["Bakes.", "item `heat`: Defaults to `3`."], "{comment}");
        }
    }
}

#[test]
fn examples_are_code_and_links_are_roles() {
    let rust = "/// Bakes.\n    ///\n    /// ```\n    /// @bake x\n    ///   y\n    /// ```";
    assert_eq!(show(&parse_comment("a.rs", rust)), ["Bakes.", "code : @bake x\n  y"]);
    let js = "/**\n * See {@link Oven.heat the heat}.\n * @default 3\n * @example\n * bake()\n */";
    let expected = ["See {obj Oven.heat}.", "default:: 3", "  3", "example::", "  code : bake()"];
    assert_eq!(show(&parse_comment("a.js", js)), expected);
}
