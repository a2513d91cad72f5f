//! A whole doc.

use std::ops::Range;

use truthmark_repo::{RepoPath, Source};

use crate::builder::Builder;
use crate::{Block, BlockKind, Format, Label, Link, asciidoc, comment, markdown, rst};

#[derive(Debug, Clone)]
pub struct Doc {
    pub path: RepoPath,
    pub source: Source,
    pub format: Format,
    /// The YAML between the marks.
    pub frontmatter: Option<Range<usize>>,
    /// Flat, in the order of the file, never overlapping.
    pub blocks: Vec<Block>,
    /// The anchors of the headings, and the labels. Site generators spell a heading's anchor with
    /// other punctuation, so compare them without it.
    pub anchors: Vec<String>,
    pub labels: Vec<Label>,
    /// Every link and image once, in the order of the file. That includes a link around an image,
    /// which no inline holds.
    pub links: Vec<Link>,
    /// Each `[text][label]` whose label has no definition.
    pub undefined_references: Vec<Range<usize>>,
    /// The stretches in italics, for the formats that are shown from their blocks.
    pub emphasis: Vec<Range<usize>>,
}

impl Doc {
    /// Reads Markdown unless [`Format::of`] says otherwise.
    pub fn parse(path: RepoPath, source: Source) -> Self {
        let format = Format::of(&path).unwrap_or(Format::Markdown);
        let mut out = Builder::new(source.text());
        let (frontmatter, start) = markdown::split_frontmatter(source.text());
        let lines = || source.text()[start..].lines().collect::<Vec<_>>();
        match format {
            Format::Markdown => {
                markdown::read(&markdown::Markdown::new(&path, source.text()), &mut out)
            }
            Format::ReStructuredText => rst::read(&lines(), &mut out),
            Format::AsciiDoc => asciidoc::read(&lines(), &mut out),
        }
        let found = out.finish();
        Self { frontmatter, ..Self::new(path, source, format, found) }
    }

    /// A doc comment or docstring at `range` of a source file, with or without its marks. Each
    /// parameter that it describes is an item whose first inline is the name, as code.
    pub fn parse_comment(path: RepoPath, source: Source, range: Range<usize>) -> Self {
        let mut out = Builder::new(source.text());
        let text = source.text().get(range).unwrap_or(&source.text()[..0]);
        let format = comment::read(&path, text, &mut out);
        let found = out.finish();
        Self::new(path, source, format, found)
    }

    fn new(path: RepoPath, source: Source, format: Format, found: crate::builder::Found) -> Self {
        let crate::builder::Found { blocks, labels, links, undefined_references, emphasis } = found;
        let headings = blocks.iter().filter_map(|block| match &block.kind {
            BlockKind::Heading { anchor, .. } => Some(anchor),
            _ => None,
        });
        let anchors = headings.chain(labels.iter().map(|label| &label.name)).cloned().collect();
        let frontmatter = None;
        Self {
            path,
            source,
            format,
            frontmatter,
            blocks,
            anchors,
            labels,
            links,
            undefined_references,
            emphasis,
        }
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// The index of the block that holds a byte.
    pub fn block_at(&self, offset: usize) -> Option<usize> {
        let index = self.blocks.partition_point(|block| block.range.end <= offset);
        self.blocks.get(index).filter(|block| block.range.start <= offset).map(|_| index)
    }

    /// From a heading to the next heading of its level or above.
    pub fn section(&self, heading: usize) -> Range<usize> {
        let level = |block: &Block| match block.kind {
            BlockKind::Heading { level, .. } => Some(level),
            _ => None,
        };
        let own = level(&self.blocks[heading]).unwrap_or(usize::MAX);
        let next = self.blocks[heading + 1..].iter().find(|b| level(b).is_some_and(|l| l <= own));
        self.blocks[heading].range.start..next.map_or(self.text().len(), |next| next.range.start)
    }
}
