//! Each reader, through the public model.

mod any_text;
mod asciidoc;
mod comments;
mod markdown;
mod rst;

use truthmark_markup::{BlockKind, Doc, Inline, InlineKind};
use truthmark_repo::{RepoPath, Source};

fn parse(path: &str, text: &str) -> Doc {
    Doc::parse(RepoPath::known(path), Source::new(path, text))
}

fn show_inlines(inlines: &[Inline]) -> String {
    let show = |inline: &Inline| {
        let text = match &inline.kind {
            InlineKind::Text => inline.text.clone(),
            InlineKind::Code => format!("`{}`", inline.text),
            InlineKind::Role { name } => format!("{{{name} {}}}", inline.text),
            InlineKind::Comment => format!("/*{}*/", inline.text),
        };
        let text = if inline.strong { format!("*{text}*") } else { text };
        inline.link.as_ref().map_or(text.clone(), |link| format!("[{text}]({})", link.target))
    };
    inlines.iter().map(show).collect::<String>().trim().to_owned()
}

/// One line for each block, indented by how deep it is nested.
fn show(doc: &Doc) -> Vec<String> {
    let lines = doc.blocks.iter().map(|block| {
        let depth = std::iter::successors(block.item, |&item| doc.blocks[item].item).count();
        let text = show_inlines(&block.inlines);
        let line = match &block.kind {
            BlockKind::Heading { level, anchor } => format!("h{level} #{anchor} {text}"),
            BlockKind::Paragraph => text,
            BlockKind::Item { task, .. } => {
                format!("{} {text}", if *task { "task" } else { "item" })
            }
            BlockKind::Row { header, cells, .. } => {
                let cells = cells.iter().map(|cell| show_inlines(&block.inlines[cell.clone()]));
                let cells = cells.collect::<Vec<_>>().join("|");
                format!("{} {cells}", if *header { "head" } else { "row" })
            }
            BlockKind::Code { language, title, .. } => {
                let title = title.as_ref().map(|title| format!("({title})")).unwrap_or_default();
                format!("code {language}{title}: {}", block.plain_text())
            }
            BlockKind::Directive { name, argument } => {
                format!("{name}:: {}", &doc.text()[argument.clone()])
            }
            BlockKind::Comment => format!("comment {text}"),
        };
        format!("{}{}", "  ".repeat(depth), line.trim_end())
    });
    lines.collect()
}

/// The blocks must be the same whatever the line ending.
#[track_caller]
fn assert_blocks(path: &str, text: &str, expected: &[&str]) {
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let doc = parse(path, &text);
        let blocks: Vec<_> = show(&doc).iter().map(|line| line.replace('\r', "")).collect();
        assert_eq!(blocks, expected);
        any_text::assert_sound(&doc);
    }
}
