use proptest::prelude::*;

use super::*;
use crate::evidence::Evidence;

fn parse(text: &str) -> Document {
    Document::parse(RepoPath::known("docs/a.md"), Source::new("docs/a.md", text))
}

const SAMPLE: &str = "---\ntitle: x\n---\n# One `two`\n\n## GET /users/{id}\n\n\
    [b.md](b.md) ![i](<my i.png>) [r][ref] [u][nope] `` a`b `` <a id=here href='c.md'>\n\n\
    ## Own {#mine}\n### One two\n\n```Rust,ignore\n## no [x](y)\n```\n\n\
    <!-- [x](y) -->\n\n{/* [x](y) */}\n\n[ref]: d.md#top 'title'\n";

#[test]
fn the_outline_points_at_the_text_whatever_the_line_ending() {
    for text in [SAMPLE.to_owned(), SAMPLE.replace('\n', "\r\n")] {
        let doc = parse(&text);
        let (outline, at) = (&doc.outline, |range: &Range<usize>| text[range.clone()].trim());
        let anchors: Vec<_> = outline.headings.iter().map(|h| h.anchor.as_str()).collect();
        assert_eq!(anchors, ["one-two", "get-usersid", "mine", "one-two-1"]);
        assert_eq!(outline.headings[1].section.end, outline.headings[2].range.start);
        let links: Vec<_> = doc.links.iter().map(|link| at(&link.target_range)).collect();
        assert_eq!(links, ["b.md", "my i.png", "d.md#top", "c.md"]);
        let fence = &outline.fences[0];
        assert_eq!((fence.language.as_str(), at(&fence.content)), ("rust", "## no [x](y)"));
        assert_eq!(
            Vec::from_iter(outline.comments.iter().map(at)),
            ["<!-- [x](y) -->", "{/* [x](y) */}"]
        );
        assert_eq!(doc.undefined_references.iter().map(at).collect::<Vec<_>>(), ["[u][nope]"]);
        assert_eq!(doc.labels[0].name, "here");
        assert_eq!(at(&doc.frontmatter().unwrap().range_of("title")), "x");
    }
}

#[test]
fn a_rule_at_the_top_is_not_frontmatter() {
    assert_eq!(parse("---\n\n# Title\n\n---\n").title(), Some("Title"));
    assert_eq!(parse("+++\n# comment\na = 1\n+++\n# Title\n").title(), Some("Title"));
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(2048))]

    #[test]
    fn any_text_has_an_outline_and_evidence_within_it(
        pieces in prop::collection::vec(prop::sample::select(&[
            "\n", "\r\n", "\r", "---\n", "## Source References\n", "# ", "- ", "> ", "```", "```yaml\n",
            "evidence:\n", "  - path: ", "    symbol: ", "source_of_truth: ", "`", "[", "]", "](", ")",
            "]: ", "<!--", "-->", "{/*", "*/}", "<a href=", ">", "é", "a/b.rs", ":2", "#L1", " ", "\t",
            "\"", "\\", "|", "{#", "}",
        ][..]), 0..24),
    ) {
        let doc = parse(&pieces.concat());
        let outline = &doc.outline;
        let citations = Evidence::of(&doc).citations;
        let ranges = (doc.links.iter().map(|link| &link.target_range))
            .chain(outline.headings.iter().map(|heading| &heading.section))
            .chain(outline.fences.iter().map(|fence| &fence.content))

            .chain(citations.iter().map(|citation| &citation.path.range))
            .chain(&outline.comments);
        for range in ranges {
            prop_assert!(doc.text().get(range.clone()).is_some(), "{range:?} of {:?}", doc.text());
        }
    }
}
