//! Versions in prose: "Python 3.8 or later", "TypeScript 5".

use super::text::Text;
use super::{About, Reader};
use crate::name::{self, among};

const TOOLCHAINS: &str = "Python Node Node.js Go Rust Ruby PHP Java Bun Deno Dart Swift MSRV";

/// What a doc does with a version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Names,
    Requires,
    Installs,
}

impl Reader<'_> {
    pub(super) fn read_versions(&mut self, text: &Text) {
        let is_gap = |c: char| c.is_whitespace() || "`(),:*".contains(c);
        let words: Vec<_> = text.text.split(is_gap).filter(|word| !word.is_empty()).collect();
        for (index, word) in words.iter().enumerate() {
            let version = word
                .trim_start_matches(['v', '>', '=', '≥', '^'])
                .trim_end_matches(['.', '+'])
                .trim_end_matches(".x");
            if !version.split('.').all(|part| part.parse::<u16>().is_ok()) {
                continue;
            }
            let range = text.range_of(version);
            let sentence = text.sentence(range.start);
            let is_near =
                |it: &&&str| text.range_of(it).start >= sentence.start || text.cells.len() > 1;
            let earlier = words[..index].iter().rev().take(8).take_while(is_near);
            let mut earlier = earlier.filter(|it| !among(it, "version >= ≥"));
            let Some(previous) = earlier
                .next()
                .filter(|it| it.starts_with(char::is_alphabetic) && !among(it, "to of default"))
            else {
                continue;
            };
            let is_toolchain = |it: &&&str| TOOLCHAINS.split(' ').any(|tool| tool == **it);
            let farther = earlier
                .find(is_toolchain)
                .filter(|_| version.contains('.') && among(previous, "is least"));
            let tool = match farther.unwrap_or(previous).to_lowercase().as_str() {
                "node.js" => "node".to_owned(),
                "msrv" => "rust".to_owned(),
                other => other.to_owned(),
            };
            let window = &text.text[text
                .text
                .floor_char_boundary(range.start.saturating_sub(60))
                .max(sentence.start)
                ..text.text.ceil_char_boundary(range.end + 20).min(sentence.end)];
            let says_least = name::parts(window)
                .iter()
                .any(|it| among(it, "later newer higher above least minimum oldest requires MSRV"));
            let is_minimum = says_least
                || window.contains(">=")
                || window.contains('≥')
                || word.trim_end_matches('.').ends_with('+');
            // "It came with the library of Python 3.3 and later" says nothing of what we need.
            let is_main = name::parts(&text.text[sentence.start..range.start]).len() <= 7;
            if !is_main
                || text.piece_at(range.start).is_some_and(|it| {
                    it.is_code() && text.text[it.range.clone()].split(' ').count() > 3
                })
            {
                continue;
            }
            let usage = if is_minimum { Usage::Requires } else { Usage::Names };
            self.add(
                About::Version { tool, usage },
                version,
                text.locate(range.clone()),
                text.tone(range.start),
            );
        }
    }
}
