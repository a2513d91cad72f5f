use std::ops::Range;

use proptest::prelude::*;

use super::*;

/// Ranges are in bounds, in order and on character boundaries, and indexes point backwards.
pub fn assert_sound(doc: &Doc) {
    let text = doc.text();
    let check =
        |range: &Range<usize>| assert!(text.get(range.clone()).is_some(), "{range:?} of {text:?}");
    let mut end = 0;
    for (index, block) in doc.blocks.iter().enumerate() {
        check(&block.range);
        assert!(end <= block.range.start, "{block:?} overlaps in {text:?}");
        assert!(block.item < Some(index) && block.heading < Some(index));
        end = block.range.end;
        match &block.kind {
            BlockKind::Code { lines, .. } => lines.iter().for_each(check),
            BlockKind::Directive { argument, .. } => check(argument),
            BlockKind::Row { cells, .. } => {
                assert!(cells.iter().all(|cell| block.inlines.get(cell.clone()).is_some()))
            }
            _ => {}
        }
        for inline in &block.inlines {
            check(&inline.range);
            for (at, c) in inline.text.char_indices() {
                check(&inline.locate(at..at + c.len_utf8()));
            }
        }
    }
    doc.links.iter().flat_map(|link| [&link.range, &link.target_range]).for_each(check);
    doc.undefined_references.iter().chain(&doc.emphasis).for_each(check);
}

fn text_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    const COMMON: &[&str] = &[
        "\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "é", "a.b", "\u{a0}", "`", "*", "|",
        "- ", "\\",
    ];
    let piece = prop_oneof![prop::sample::select(COMMON), prop::sample::select(pieces)];
    prop::collection::vec(piece, 0..32).prop_map(|pieces| pieces.concat())
}

const MARKDOWN: &[&str] = &[
    "---\n",
    "# ",
    "> ",
    "```",
    "[",
    "]",
    "](",
    ")",
    "]: ",
    "][",
    "<!--",
    "-->",
    "{/*",
    "*/}",
    "<a href=x>",
    "</a>",
    "<code>",
    "<pre>",
    "<tr>",
    "</td>",
    "<h1>",
    "<p>",
    "&amp;",
    "{#",
    "}",
    "::: tip\n",
    ":::\n",
    "!!! note\n",
    "<Tab>\n",
    "</Tab>\n",
    "```{note}\n",
    "{func}",
    "|-|\n",
    "![",
    "(a)=",
    "**",
];

proptest! {
    #![proptest_config(truthmark_testkit::seeded(4096))]

    #[test]
    fn markdown(text in text_of(MARKDOWN)) {
        assert_sound(&parse("a.mdx", &text));
    }
}
