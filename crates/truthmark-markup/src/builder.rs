//! What every reader writes its blocks to.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use crate::mapped::{Map, Mapped};
use crate::{Block, BlockKind, Inline, InlineKind, Label, Link, range_in};

#[derive(Default)]
pub(crate) struct Found {
    pub blocks: Vec<Block>,
    pub labels: Vec<Label>,
    pub links: Vec<Link>,
    pub undefined_references: Vec<Range<usize>>,
    pub emphasis: Vec<Range<usize>>,
}

#[derive(Default)]
pub(crate) struct Builder<'a> {
    pub file: &'a str,
    pub found: Found,
    /// The items and directives that new blocks are nested in, outermost first.
    pub parents: Vec<usize>,
    pub strong: usize,
    pub struck: usize,
    /// The links that are open, each with whether an inline holds it yet.
    links: Vec<(Link, bool)>,
    /// Whether the last block still takes inlines.
    is_open: bool,
    /// Whether the last inline still takes text.
    merges: bool,
    /// Whether the open item has its term, and waits for its first paragraph.
    pub has_term: bool,
    numbers: usize,
}

impl<'a> Builder<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn place(&self, part: &str) -> Range<usize> {
        range_in(self.file, part)
    }

    /// A number that no other list or table has.
    pub fn number(&mut self) -> usize {
        self.numbers += 1;
        self.numbers
    }

    pub fn open(&mut self, kind: BlockKind, range: Range<usize>) -> usize {
        let (inlines, code, item) = (Vec::new(), String::new(), self.parents.last().copied());
        self.found.blocks.push(Block { kind, range, inlines, heading: None, item, code });
        (self.is_open, self.merges, self.has_term) = (true, false, false);
        self.found.blocks.len() - 1
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    pub fn current(&mut self) -> Option<&mut Block> {
        self.found.blocks.last_mut().filter(|_| self.is_open)
    }

    /// Makes the open block, or else a new paragraph, reach over `range`.
    pub fn cover(&mut self, range: Range<usize>) {
        match self.current() {
            Some(block) => block.range.end = block.range.end.max(range.end),
            None => _ = self.open(BlockKind::Paragraph, range),
        }
    }

    pub fn heading(&mut self, level: usize, range: Range<usize>) {
        self.open(BlockKind::Heading { level, anchor: String::new() }, range);
    }

    pub fn code(
        &mut self,
        language: &str,
        title: Option<&str>,
        lines: &[&str],
        range: Range<usize>,
    ) {
        let (language, title) = (language.to_lowercase(), title.map(str::to_owned));
        let ranges = lines.iter().map(|line| self.place(line)).collect();
        let index = self.open(BlockKind::Code { language, title, lines: ranges }, range);
        self.found.blocks[index].code = lines.join("\n");
        self.close();
    }

    /// A code block that has no marks of its own.
    pub fn code_lines(&mut self, language: &str, title: Option<&str>, lines: &[&str]) {
        if let Some((first, last)) = lines.first().zip(lines.last()) {
            self.code(language, title, lines, self.place(first).start..self.place(last).end);
        }
    }

    /// Parts an item's term from the `text` that will follow it.
    pub fn end_term(&mut self, text: &[&str]) {
        let end = self.last_inline().map(|term| term.range.end);
        if let Some(end) = end.filter(|_| text.iter().any(|line| !line.trim().is_empty())) {
            self.text(": ", end..end);
            self.has_term = true;
        }
    }

    /// Adds a slice of the file.
    pub fn slice(&mut self, kind: InlineKind, text: &str) {
        self.inline(kind, text, self.place(text));
    }

    /// Adds `*text*` or the like, less its marks.
    pub fn stressed(&mut self, from: &Mapped, marked: &str, is_strong: bool) {
        if !is_strong {
            self.found.emphasis.push(from.place(marked));
        }
        self.strong += usize::from(is_strong);
        self.merges = false;
        for (index, part) in marked.trim_matches(['*', '_']).split('`').enumerate() {
            self.copy(if index % 2 == 1 { InlineKind::Code } else { InlineKind::Text }, from, part);
        }
        self.merges = false;
        self.strong -= usize::from(is_strong);
    }

    pub fn directive(&mut self, name: &str, argument: Range<usize>, range: Range<usize>) -> usize {
        let index = self.open(BlockKind::Directive { name: name.to_lowercase(), argument }, range);
        self.close();
        index
    }

    pub fn comment(&mut self, content: Range<usize>, range: Range<usize>) {
        self.open(BlockKind::Comment, range);
        self.inline(InlineKind::Text, &self.file[content.clone()], content);
        self.close();
    }

    pub fn label(&mut self, name: &str, offset: usize) {
        self.found.labels.push(Label { name: name.to_owned(), offset });
    }

    /// Ends a cell of the open row.
    pub fn end_cell(&mut self) {
        if let Some(Block { kind: BlockKind::Row { cells, .. }, inlines, .. }) = self.current() {
            cells.push(cells.last().map_or(0, |cell| cell.end)..inlines.len());
        }
        self.merges = false;
    }

    pub fn start_link(&mut self, link: Link) {
        self.found.links.push(link.clone());
        self.links.iter_mut().rev().take(1).for_each(|(_, is_held)| *is_held = true);
        self.links.push((link, false));
        self.merges = false;
    }

    pub fn end_link(&mut self, at: usize) {
        if self.links.last().is_some_and(|(_, is_held)| !is_held) {
            self.inline(InlineKind::Text, "", at..at);
        }
        self.links.pop();
        self.merges = false;
    }

    /// Starts an inline. `text` stands for `range` of the file.
    pub fn inline(&mut self, kind: InlineKind, text: &str, range: Range<usize>) {
        self.cover(range.clone());
        let link = self.links.last_mut().map(|(link, is_held)| {
            *is_held = true;
            link.clone()
        });
        let (strong, struck, start) = (self.strong > 0, self.struck > 0, range.start);
        self.merges = kind == InlineKind::Text;
        let (title, map) = (None, Map::default());
        let inline = Inline {
            kind,
            text: String::new(),
            range: start..start,
            strong,
            struck,
            link,
            title,
            map,
        };
        self.current().expect("covered").inlines.push(inline);
        self.append(text, range);
    }

    /// Adds to the last inline.
    pub fn append(&mut self, text: &str, range: Range<usize>) {
        let is_copy = self.file.get(range.clone()) == Some(text);
        self.cover(range.clone());
        if let Some(inline) = self.last_inline() {
            inline.text.push_str(text);
            inline.range.end = inline.range.end.max(range.end);
            inline.map.push(text.len(), range, is_copy);
        }
    }

    pub fn last_inline(&mut self) -> Option<&mut Inline> {
        self.current()?.inlines.last_mut()
    }

    pub fn text(&mut self, text: &str, range: Range<usize>) {
        let (style, merges) = ((self.strong > 0, self.struck > 0), self.merges);
        match self.last_inline() {
            Some(last) if merges && (last.strong, last.struck) == style => self.append(text, range),
            None if text.trim().is_empty() => {}
            _ => self.inline(InlineKind::Text, text, range),
        }
    }

    /// Adds `part` of `from`, with one space for each line break and the indent after it.
    pub fn copy(&mut self, kind: InlineKind, from: &Mapped, part: &str) {
        let mut end = None;
        for line in part.split('\n').filter(|_| !part.is_empty()) {
            let line = if end.is_some() { line.trim_start() } else { line }.trim_end_matches('\r');
            let range = from.place(line);
            match end.replace(range.end) {
                None if kind != InlineKind::Text => self.inline(kind.clone(), line, range),
                Some(end) if kind != InlineKind::Text => {
                    self.append(" ", end.min(range.start)..range.start);
                    self.append(line, range);
                }
                end => {
                    if let Some(end) = end {
                        self.text(" ", end.min(range.start)..range.start);
                    }
                    if !line.is_empty() {
                        self.text(line, range);
                    }
                }
            }
        }
    }

    /// Adds a Sphinx role, whose `content` is `target`, `~target` or `title <target>`.
    pub fn role(&mut self, name: &str, from: &Mapped, content: &str) {
        let name = name.rsplit(':').next().unwrap_or(name).to_lowercase();
        let titled = content.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
        let titled = titled.filter(|(title, _)| title.ends_with(char::is_whitespace));
        let (title, target) = titled.map_or((None, content), |(title, to)| (Some(title), to));
        let is_short = target.starts_with('~') && !target.starts_with("~/");
        let title = title.or(target.rsplit('.').next().filter(|_| is_short));
        let target = if is_short { &target[1..] } else { target.trim_start_matches('!') };
        if target.is_empty() {
            return;
        }
        self.copy(InlineKind::Role { name }, from, target);
        if let Some(inline) = self.last_inline() {
            inline.title = title.map(|title| title.trim_matches([' ', '\n', '~']).to_owned());
        }
    }

    pub fn finish(mut self) -> Found {
        let (mut above, mut end) = (Vec::<(usize, usize)>::new(), 0);
        let mut repeats = FxHashMap::<String, usize>::default();
        for (index, block) in self.found.blocks.iter_mut().enumerate() {
            let start = block.range.start.max(end);
            end = start + self.file[start..block.range.end.max(start)].trim_end().len();
            end = block.inlines.iter().fold(end, |end, inline| end.max(inline.range.end));
            block.range = start..end;
            block.heading = above.last().map(|(_, index)| *index);
            let BlockKind::Heading { level, .. } = block.kind else { continue };
            above.retain(|(outer, _)| *outer < level);
            block.heading = above.last().map(|(_, index)| *index);
            above.push((level, index));
            let anchor = take_own_anchor(block).unwrap_or_else(|| {
                let slug = slug(&heading_text(block));
                let seen = repeats.entry(slug.clone()).and_modify(|seen| *seen += 1).or_default();
                if *seen == 0 { slug } else { format!("{slug}-{seen}") }
            });
            block.kind = BlockKind::Heading { level, anchor };
        }
        self.found
    }
}

fn heading_text(heading: &Block) -> String {
    let shown = heading.inlines.iter().filter(|inline| inline.kind != InlineKind::Comment);
    shown.map(|inline| inline.title.as_deref().unwrap_or(&inline.text)).collect()
}

/// Takes `{#id}` off a heading. The parser's option for this would also take `GET /users/{id}`.
fn take_own_anchor(heading: &mut Block) -> Option<String> {
    let last = heading.inlines.last_mut()?;
    if last.kind == InlineKind::Comment {
        return last.text.trim().strip_prefix('#').map(str::to_owned);
    }
    let (text, attributes) = last.text.trim_end().strip_suffix('}')?.rsplit_once('{')?;
    let id = attributes.split([' ', ':']).find_map(|word| word.strip_prefix('#'))?.to_owned();
    let length = text.trim_end().len();
    last.range = last.locate(0..length);
    last.text.truncate(length);
    Some(id)
}

/// GitHub's anchor for a heading's text.
pub fn slug(text: &str) -> String {
    let is_kept = |&c: &char| c.is_alphanumeric() || is_combining_mark(c) || " -_".contains(c);
    let kept = text.trim().chars().filter(is_kept);
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}
