//! Code blocks that list one name to a line: settings, pasted help, and constants.

use std::ops::Range;

use super::list::ListKind;
use super::prose::Mention;
use super::text::{Text, comment};
use super::value::{self, Firmness};
use super::{Literal, Markup, Reader};
use crate::name::{self, in_word};

impl Reader<'_> {
    pub(super) fn read_entries(
        &mut self,
        text: &Text,
        is_settings: bool,
        mentions: &mut Vec<Mention>,
    ) {
        let heading =
            self.doc.blocks[self.block].heading.map(|at| self.doc.blocks[at].plain_text());
        let title =
            heading.unwrap_or_default() + " " + &super::tone::introduction(self.doc, self.block);
        let shows_defaults = value::cues(&title).next().is_some();
        let (mut flags, mut parents) = (Vec::new(), Vec::<(usize, String)>::new());
        // A default in a comment is that of the entry below, and one on a plain line of the entry above.
        let (mut comments, mut last) = (None::<Range<usize>>, None::<usize>);
        for piece in &text.pieces {
            let line = &text.text[piece.range.clone()];
            let is_comment = comment(line).len() == line.trim_start().len();
            let Some((word, assigned)) = entry(line, is_settings) else {
                if line.trim().is_empty() {
                    comments = None;
                } else if is_comment {
                    let start = comments.as_ref().map_or(piece.range.start, |it| it.start);
                    (comments, last) = (Some(start..piece.range.end), None);
                } else if let Some(last) = last.filter(|_| !is_settings && line.starts_with("    "))
                {
                    self.read_defaults(text, piece.range.clone(), &mentions[last].name);
                }
                continue;
            };
            let indent = line.len() - line.trim_start().len();
            parents.retain(|(depth, _)| *depth < indent);
            let mut mention = self.mention(text.range_of(word), word, &[], Markup::Example);
            mention.name.is_subject = true;
            if is_settings {
                let above = parents.iter().rev().map(|it| it.1.clone());
                mention.name.context = above.chain(self.context.iter().cloned()).collect();
                parents.push((indent, word.to_owned()));
            }
            let after = mention.range.end..piece.range.end;
            let mut is_stated = self.read_defaults(text, after, &mention.name);
            is_stated |=
                comments.take().is_some_and(|it| self.read_defaults(text, it, &mention.name));
            let is_declared = ["const ", "final ", ": int", ": str", ": bool", ": float"]
                .iter()
                .any(|it| line.contains(it));
            if let Some(literal) =
                assigned.and_then(|it| Literal::read(&text.text, text.range_of(it).start))
                && (shows_defaults || is_declared && !is_stated)
            {
                self.add_value(text, &mention.name, literal, Firmness::Said, false);
            }
            flags.extend(mention.name.is_flag().then(|| word.to_owned()));
            last = Some(mentions.len());
            if mention.name.is_flag() || is_settings || name::is_upper(word) {
                mentions.push(mention);
            } else {
                last = None;
            }
        }
        let first = text.pieces.first().map(|piece| text.locate(piece.range.clone()));
        self.add_list(ListKind::Names, flags, self.block, first.unwrap_or_default());
        self.read_pasted_commands(text);
    }

    /// The indented lines after "Commands:" in pasted help.
    fn read_pasted_commands(&mut self, text: &Text) {
        let is_title = |line: &str| line.to_lowercase().trim_end().ends_with("commands:");
        let lines = text.text.lines().skip_while(|line| !is_title(line)).skip(1);
        let lines =
            lines.take_while(|line| line.starts_with(' ') || line.is_empty() || is_title(line));
        let names = lines.filter_map(|line| Some(line.trim_start().split_once("  ")?.0));
        let names: Vec<_> = names
            .filter_map(|it| it.split([' ', ',', '*']).next())
            .filter(|it| it.starts_with(char::is_lowercase))
            .collect();
        if let Some(first) = names.first().map(|it| text.locate(text.range_of(it))) {
            let entries = names.into_iter().map(str::to_owned).collect();
            self.add_list(ListKind::Names, entries, self.block, first);
        }
    }
}

/// The name that a line opens with, and the text that it is set to.
fn entry(line: &str, is_settings: bool) -> Option<(&str, Option<&str>)> {
    let mut rest = line.trim_start();
    if rest.starts_with('-') && !is_settings {
        let flag = rest.split([' ', ',', '=', '[']).take(4).find(|word| word.starts_with("--"))?;
        let is_help = rest.contains("  ") && !rest.ends_with('\\') || rest.contains(", --");
        return (is_help && flag.len() > 2).then_some((flag, None));
    }
    for opening in ["# ", "// ", "- ", "export ", "pub ", "const ", "static ", "final ", "\""] {
        rest = rest.strip_prefix(opening).unwrap_or(rest);
    }
    let end = rest.find(|c| !(in_word(c) || c == '-' || c == '.'))?;
    let (word, after) =
        (crate::code::last_name(&rest[..end]), rest[end..].trim_start_matches(['"', ' ', '?']));
    let is_remark = line.trim_start().starts_with(['#', '/']) && !name::is_compound(word);
    let value = match after
        .split_once('=')
        .filter(|(before, _)| before.is_empty() || !is_settings && before.starts_with(':'))
    {
        Some((_, value)) => Some(value),
        None => after.strip_prefix(':'),
    };
    let is_listed =
        name::is_upper(word) && name::is_compound(word) && rest[end..].starts_with("  ");
    let is_entry = word.len() > 1 && word.starts_with(|c: char| !c.is_ascii_digit()) && !is_remark;
    (is_entry && (value.is_some() || is_listed)).then_some((word, value.map(str::trim_start)))
}
