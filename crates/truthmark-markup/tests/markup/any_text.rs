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

/// Texts made of `pieces`, which has `¦` between them.
fn text_of(pieces: &'static str) -> impl Strategy<Value = String> {
    const COMMON: &[&str] = &[
        "\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "é", "a.b", "\u{a0}", "`", "*", "|",
        "- ", "\\",
    ];
    let piece = prop_oneof![
        prop::sample::select(COMMON),
        prop::sample::select(Vec::from_iter(pieces.split('¦')))
    ];
    prop::collection::vec(piece, 0..32).prop_map(|pieces| pieces.concat())
}

const MARKDOWN: &str = "---\n¦# ¦> ¦```¦[¦]¦](¦)¦]: ¦][¦<!--¦-->¦{/*¦*/}¦<a href=x>¦</a>¦<code>¦<pre>¦\
    <tr>¦</td>¦<h1>¦<p>¦&amp;¦{#¦}¦::: tip\n¦:::\n¦!!! note\n¦<Tab>\n¦</Tab>\n¦```{note}\n¦{func}¦|-|\n¦\
    ![¦(a)=¦**¦{@link ¦\0";
const RST: &str = ".. ¦..¦note::¦ image:: ¦code-block::¦list-table::¦toctree::¦::¦:ref:¦:param a:¦_¦__ ¦\
    .. _a:¦``¦ <¦>¦====¦== ==\n¦+--+--+\n¦+==+¦>>> ¦* - ¦--x  ¦~¦[1] ¦**¦:alt: ";
const ASCIIDOC: &str = "= ¦----\n¦====\n¦|===\n¦////\n¦//¦[source,¦[NOTE]\n¦[[¦]]¦[¦]¦<<¦>>¦,¦xref:¦\
    image::¦include::¦:: ¦+\n¦.¦_¦NOTE: ¦```¦[cols=2]\n¦**";
const COMMENT: &str = "\"\"\"¦\"¦/**¦*/¦///¦#¦Args:\n  ¦Parameters\n---\n¦a (b): ¦@param ¦@example¦{¦}¦\
    :param a: ¦<param name=\"a\">¦</param>¦[¦]¦$¦```¦{@code ";

proptest! {
    #![proptest_config(truthmark_testkit::seeded(4096))]

    #[test]
    fn markdown(text in text_of(MARKDOWN)) {
        assert_sound(&parse("a.mdx", &text));
    }

    #[test]
    fn rst(text in text_of(RST)) {
        assert_sound(&parse("a.rst", &text));
    }

    #[test]
    fn asciidoc(text in text_of(ASCIIDOC)) {
        assert_sound(&parse("a.adoc", &text));
    }

    #[test]
    fn comments(text in text_of(COMMENT)) {
        assert_sound(&comments::parse_comment("a.py", &text));
        assert_sound(&comments::parse_comment("a.js", &text));
    }
}

/// Work that grew with the square of the size would not end, and deep nesting would overflow.
#[test]
fn huge_and_deep_docs_are_read() {
    for path in ["a.md", "a.rst", "a.adoc"] {
        for unit in ["a ``b`` *c d_ <<e `", "* a\n", "- ", ".. note:: ", "|a|b|\n", "a\n====\n"] {
            assert!(!parse(path, &(unit.repeat(10_000) + "x")).blocks.is_empty());
        }
    }
}
