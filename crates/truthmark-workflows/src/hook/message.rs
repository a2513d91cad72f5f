//! The words that send an agent back.

use minijinja::context;
use truthmark_claims::STALE;
use truthmark_docs::Workspace;
use truthmark_docs::classify::is_code;
use truthmark_repo::Diagnostic;
use truthmark_repo::text::one_line;

use crate::install::{Paths, Templates};
use crate::pending::{Pending, UnreadArea};

const MAX_WORDS: usize = 200;
const MAX_ENTRIES: usize = 10;
/// Enough for a name and two values, and too little for a speech.
const MAX_CHANGE_WORDS: usize = 20;
const MAX_NAME_WORDS: usize = 6;
const MAX_QUOTED_CHARS: usize = 200;

/// `None` if nothing is pending. False lines come first when not everything fits.
pub fn compose(
    pending: &Pending<'_>,
    base: Option<&String>,
    workspace: &Workspace,
) -> Option<String> {
    let total = pending.findings().count() + pending.unread.len();
    let in_code = pending.false_lines.iter().any(|line| line.file.as_deref().is_some_and(is_code));
    let templates = Templates::new(&Paths::of(workspace));
    let render = |shown: usize| {
        let false_lines: Vec<_> = pending.false_lines.iter().take(shown).map(finding).collect();
        let claims = pending.claims.iter().take(shown - false_lines.len());
        let (stale, refuted): (Vec<_>, Vec<_>) = claims.partition(|claim| *claim.rule == STALE);
        let [stale, refuted] =
            [stale, refuted].map(|all| Vec::from_iter(all.into_iter().map(finding)));
        let room = shown - false_lines.len() - stale.len() - refuted.len();
        let unread: Vec<_> = pending.unread.iter().take(room).map(unread).collect();
        let values =
            context! { base, in_code, false_lines, stale, refuted, unread, more => total - shown };
        templates.render("hook.md", values).trim_end().to_owned()
    };
    let mut drafts = (1..=total.min(MAX_ENTRIES)).rev().map(render);
    drafts.find(|text| text.split_whitespace().count() <= MAX_WORDS)
}

fn finding(line: &Diagnostic) -> minijinja::Value {
    let place = path(&line.place().unwrap_or_default());
    context! { place, change => quoted(&line.message, MAX_CHANGE_WORDS) }
}

fn unread(UnreadArea { area, code, doc }: &UnreadArea<'_>) -> minijinja::Value {
    context! { name => quoted(&area.name, MAX_NAME_WORDS), code => path(code), doc => path(doc) }
}

/// A path needs quoting only if it could be read as a sentence.
fn path(path: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-:+@()[]".contains(c);
    let is_short = path.len() <= MAX_QUOTED_CHARS;
    if is_short && path.chars().all(is_plain) {
        path.to_owned()
    } else {
        quoted(path, MAX_NAME_WORDS)
    }
}

/// Text from the repository as one short line, with no way to close its quotes or open a tag.
fn quoted(text: &str, max_words: usize) -> String {
    let defuse = |c: char| match c {
        '"' | '“' | '”' => '\'',
        '<' => '‹',
        '>' => '›',
        '\\' => '/',
        _ => c,
    };
    let text: String = one_line(text).chars().map(defuse).collect();
    let words: Vec<_> = text.split_whitespace().collect();
    let kept = words[..words.len().min(max_words)].join(" ");
    let kept = &kept[..kept.floor_char_boundary(MAX_QUOTED_CHARS)];
    let ellipsis = if kept == words.join(" ") { "" } else { "…" };
    format!("\"{kept}{ellipsis}\"")
}
