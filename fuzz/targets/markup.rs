//! Any bytes, as a doc of each format and as a doc comment.

#![no_main]

use truthmark_markup::{BlockKind, Doc};
use truthmark_repo::{RepoPath, Source};

fn check(doc: &Doc) {
    let inlines = || doc.blocks.iter().flat_map(|block| &block.inlines);
    let mut ranges: Vec<_> = inlines().map(|inline| inline.locate(0..inline.text.len())).collect();
    ranges.extend(inlines().map(|inline| inline.range.clone()));
    ranges
        .extend(doc.links.iter().flat_map(|link| [link.range.clone(), link.target_range.clone()]));
    for (index, block) in doc.blocks.iter().enumerate() {
        block.plain_text();
        ranges.push(block.range.clone());
        match &block.kind {
            BlockKind::Code { lines, .. } => ranges.extend(lines.iter().cloned()),
            BlockKind::Directive { argument, .. } => ranges.push(argument.clone()),
            BlockKind::Heading { .. } => ranges.push(doc.section(index)),
            _ => {}
        }
    }
    for range in ranges {
        assert!(doc.text().get(range.clone()).is_some(), "{}: {range:?}", doc.path);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["a.md", "a.mdx", "a.mdc", "a.rst", "a.adoc"] {
        check(&Doc::parse(RepoPath::known(name), Source::decode(name, bytes)));
    }
    for name in ["a.py", "a.rs"] {
        let source = Source::decode(name, bytes);
        let whole = 0..source.text().len();
        check(&Doc::parse_comment(RepoPath::known(name), source, whole));
    }
});
