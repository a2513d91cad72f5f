//! The lines of a file that concern a claim. Versions in which they are the same need no parse.

use std::collections::BTreeMap;

use crate::claim::{About, Claim, route_word};
use crate::code::{Look, index};
use crate::name::{self, Key};
use crate::verdict::Case;

/// Whether the lines about a claim are worth parsing their file.
pub fn may_hold(claim: &Claim, lines: &str) -> bool {
    let follows = |marks: &[&str], word: &str| {
        marks.iter().any(|mark| lines.contains(&format!("{mark}{word}")))
    };
    let plain = |text: &str| text.to_lowercase().replace(['_', ','], "");
    match &claim.about {
        About::Value(it) if it.literal.is_bare() => plain(lines).contains(&plain(&it.literal.text)),
        About::Route { .. } => follows(&["/"], route_word(&claim.text)),
        About::Argument(..) if !name::is_compound(&claim.text) => {
            let word = claim.text.trim_start_matches('-');
            follows(&["--", "def "], word)
                || [" ", "\"", "'"].iter().any(|end| follows(&["\"", "'"], &format!("{word}{end}")))
        }
        About::Name(_) => {
            index::looks(lines.as_bytes(), |key| claim.words().iter().any(|it| Key::of(it) == key))
                .values()
                .any(|look| *look >= Look::Bound)
                || !lines.is_empty() && name::is_compound(&claim.text)
        }
        _ => !lines.is_empty(),
    }
}

/// The words that decide a claim, and which lines about them count.
#[derive(Hash)]
pub struct Words {
    words: Vec<String>,
    /// A value may stand a few lines below its name.
    pub lines: usize,
    /// A task is declared at the start of a line, and its name is often a folder's too.
    opens_line: bool,
}

pub fn words_of(case: &Case) -> Words {
    let is_value = matches!(case.claim.about, About::Value(_));
    let bound = case
        .now
        .place
        .as_ref()
        .filter(|_| is_value)
        .and_then(|it| Some(it.binding()?.key.as_str()));
    let mut words: Vec<_> = bound
        .into_iter()
        .chain(case.claim.words().into_iter().take(1))
        .map(str::to_owned)
        .collect();
    words.extend(
        case.claim.words().get(1).filter(|it| name::is_compound(it)).map(|it| (*it).to_owned()),
    );
    words.dedup();
    Words {
        words,
        lines: if is_value { 4 } else { 1 },
        opens_line: matches!(case.claim.about, About::Task(_)),
    }
}

pub fn lines_about(Words { words, lines: after, opens_line }: &Words, text: &str) -> String {
    let mut lines = BTreeMap::new();
    for word in words {
        for found in name::find(text, word) {
            let start = text[..found.start].rfind('\n').map_or(0, |at| at + 1);
            let rest = text[start..].trim_start_matches([' ', '\t', '"', '@']);
            let first = rest.split([' ', '"', '\n']).next().unwrap_or_default();
            if *opens_line
                && !(first.contains(word.as_str())
                    && !first.contains('/')
                    && !first.contains(&format!("{word}-")))
            {
                continue;
            }
            lines.insert(
                start,
                text[start..].lines().take(*after).map(str::trim).collect::<String>(),
            );
        }
    }
    lines.into_values().collect::<Vec<_>>().join("\n")
}
