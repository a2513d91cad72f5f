use super::*;

#[test]
fn commonmark_and_tables() {
    assert_blocks(
        "a.md",
        "---\ntitle: x\n---\n# One `two`\n## GET /users/{id}\n## Own {#mine}\n\n\
         A **b** _c_\nd [e `f`][r] <!--g--> [h][pkg.H] {py:func}`~a.b`\n\n\
         - [x] one\n\n  more\n  - two\n    ```Rust title=\"a.rs\"\n    let a;\n\n    b\n    ```\n\n\
         | A | B |\n|-|-|\n| `a\\|b` | |\n\n<!-- note -->\n\n[r]: d.md#top\n",
        &[
            "h1 #one-two One `two`",
            "h2 #get-usersid GET /users/{id}",
            "h2 #mine Own",
            "A *b* c d [e ](d.md#top)[`f`](d.md#top) /*g*/ {obj pkg.H} {func a.b}",
            "task one",
            "  more",
            "  item two",
            "    code rust(a.rs): let a;\n\nb",
            "head A|B",
            "row `a|b`|",
            "comment note",
        ],
    );
}

#[test]
fn the_bodies_of_call_outs_and_components_are_prose() {
    assert_blocks(
        "a.mdx",
        "import A from 'a'\n\n!!! note \"Mind\"\n    Use `a`.\n\n    ```sh\n    !!! b\n    ```\nAfter\n\n\
         ::: tip Title\nInside\n:::\n\n::: pkg.Name\n    options: x\n\n\
         <Tabs>\n  <Tab\n    title=\"npm\"\n  >\n    Run `b`.\n    ```sh\n    a\n\n    b\n    ```\n  </Tab>\n</Tabs>\n\n\
         ```{deprecated} 2.0\nOld\n```\n\n{/* hidden\n\n[a](b) */}\n",
        &[
            "note:: Mind",
            "  Use `a`.",
            "  code sh: !!! b",
            "After",
            "tip:: Title",
            "  Inside",
            "autodoc:: pkg.Name",
            "tabs::",
            "  tab:: npm",
            "    Run `b`.",
            "    code sh: a\n\nb",
            "deprecated:: 2.0",
            "  Old",
            "comment hidden\n\n[a](b)",
        ],
    );
}

#[test]
fn html_is_read_for_its_text() {
    assert_blocks(
        "a.md",
        "<h1 align=center>Oven &amp; <code>tray</code></h1>\n\n\
         <details>\n<summary>More</summary>\nSee [a](b.md).\n</details>\n\n\
         <table>\n<tr><th>Flag</th></tr>\n<tr><td><a href=\"c.md\"><code>--x</code></a></td></tr>\n</table>\n",
        &[
            "h1 #oven--tray Oven & `tray`",
            "More",
            "See [a](b.md).",
            "head Flag",
            "row [`--x`](c.md)",
        ],
    );
}

#[test]
fn text_is_located_across_line_breaks_escapes_and_entities() {
    let text = "> a \\_b &amp; wide\r\n> oven `x\r\n> y`\r\n";
    let doc = parse("a.md", text);
    let [words, code] = &doc.blocks[0].inlines[..] else { panic!("{:?}", doc.blocks) };
    assert_eq!((words.text.as_str(), code.text.as_str()), ("a _b & wide oven ", "x y"));
    assert_eq!(&text[words.locate(5..6)], "&amp;");
    assert_eq!(&text[words.locate(7..16)], "wide\r\n> oven");
    assert_eq!(&text[code.locate(2..3)], "y");
}

#[test]
fn sections_and_parents() {
    let doc = parse("a.md", "# A\n## B\ntext\n## C\n");
    let parents: Vec<_> = doc.blocks.iter().map(|block| block.heading).collect();
    assert_eq!(parents, [None, Some(0), Some(1), Some(0)]);
    assert_eq!(&doc.text()[doc.section(1)], "## B\ntext\n");
    assert_eq!(doc.block_at(10), Some(2));
}

/// Work that grew with the square of the size would not end.
#[test]
fn huge_paragraphs_and_tables_are_read() {
    let paragraph = parse("a.md", &"a `b` &amp; [c](d) <b>e</b>\n".repeat(20_000));
    assert_eq!((paragraph.blocks.len(), paragraph.links.len()), (1, 20_000));
    let table = parse("a.md", &format!("|a|b|\n|-|-|\n{}", "|`a`|b|\n".repeat(20_000)));
    assert_eq!(table.blocks.len(), 20_001);
}
