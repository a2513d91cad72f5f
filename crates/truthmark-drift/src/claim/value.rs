//! Statements of a value: "`timeout` defaults to 30", a Default column, "`LIMIT` is 10".

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use truthmark_markup::BlockKind;

use super::prose::Mention;
use super::text::Text;
use super::{About, Literal, Markup, Name, Reader};
use crate::name::{self, among, in_word};

const MAX_NEAR_WORDS: usize = 40;

#[derive(Debug, Clone)]
pub struct Statement {
    pub name: Name,
    pub literal: Literal,
    pub firmness: Firmness,
    /// The values that follow in the sentence, as in "`info`, or `warn` in production".
    pub others: Vec<Literal>,
    /// The phrase states this value of this name, and nothing else.
    pub is_exclusive: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Firmness {
    /// The value only stands near the name.
    Near,
    /// "`LIMIT` is 10", or a default whose subject is inferred.
    Said,
    /// The doc calls it the name's default.
    Default,
}

/// Where a text has the word for "default".
pub fn cues(text: &str) -> impl Iterator<Item = Range<usize>> {
    static CUES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let words = "default 默认 預設 デフォルト 기본값 défaut standardwert predeterminado padrão умолчанию";
        AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(words.split(' '))
            .expect("a few words fit")
    });
    CUES.find_iter(text).filter_map(|found| {
        let ending = text[found.end()..].split(|c| !in_word(c)).next().unwrap_or_default();
        let is_whole =
            !text[..found.start()].ends_with(|c| in_word(c) || c == '-') && among(ending, " s ing");
        (is_whole || !text[found.range()].is_ascii())
            .then_some(found.start()..found.end() + ending.len() * usize::from(is_whole))
    })
}

/// The place after the marks and words that join a name or a cue to its value.
fn after_joint(text: &str, mut at: usize) -> usize {
    loop {
        let rest =
            text[at..].trim_start_matches([' ', '*', ':', '=', '：', '为', '是', '值', '値', 'は']);
        let word = rest.split(|c| !in_word(c)).next().unwrap_or_default();
        at = text.len() - rest.len();
        if !among(word, "value is are to of set est ist es") {
            return at;
        }
        at += word.len();
    }
}

/// The value that a cue gives, and whether it follows the cue.
fn stated(text: &Text, cue: &Range<usize>) -> Option<(Literal, bool)> {
    let all = text.text.as_str();
    let before = all[..cue.start].trim_end_matches("the ");
    let is_label = before.ends_with('(') && all[cue.end..].starts_with(')');
    let start = after_joint(all, cue.end);
    // In a row, "Default" may be a cell, with the value in the next.
    let start = start + usize::from(all[start..].starts_with('\n') && text.cells.len() == 2);
    let has_joint = all[cue.end..start] != *" "
        || !all[start..].starts_with(|c: char| c == '`' || c.is_alphabetic());
    let after =
        Literal::read(all, start).filter(|it| (has_joint || it.ends_phrase(all)) && !is_label);
    if let Some(literal) = after.filter(|_| !before.ends_with("by ")) {
        return Some((literal, true));
    }
    let before = before.strip_suffix(" by ").or(before.strip_suffix(" (").filter(|_| is_label))?;
    let mut words = before.rmatch_indices([' ', '(', '\n']).take(2).map(|(at, _)| at + 1);
    words
        .find_map(|at| Literal::read(all, at).filter(|it| it.end == before.len()))
        .map(|it| (it, false))
}

impl Reader<'_> {
    pub(super) fn add_value(
        &mut self,
        text: &Text,
        name: &Name,
        literal: Literal,
        firmness: Firmness,
        is_alone: bool,
    ) {
        let (range, sentence) = (literal.range.clone(), text.sentence(literal.range.start));
        let rest = text.text.get(literal.end..sentence.end).unwrap_or_default();
        // "(default `3`): at most 5" has no other default.
        let is_label = rest.starts_with(" (") && cues(rest).next().is_some_and(|cue| cue.start < 8);
        let rest = if rest.starts_with(')') || is_label { "" } else { rest };
        let starts = rest.match_indices([' ', '(']).take(12).map(|(at, _)| literal.end + at + 1);
        let others = starts.filter_map(|at| Literal::read(&text.text, at));
        let others: Vec<_> = others.filter(|it| it.is_quoted || !it.is_word()).collect();
        let says_no_more =
            literal.ends_phrase(&text.text) && !rest.starts_with([',', ';']) && others.is_empty();
        let is_exclusive =
            is_alone && says_no_more && text.text.match_indices(&literal.text).nth(1).is_none();
        let word = literal.text.clone();
        let statement = Statement { name: name.clone(), literal, firmness, others, is_exclusive };
        self.add(About::Value(statement), word, text.locate(range.clone()), text.tone(range.start));
    }

    /// Reads the defaults in a part of a code block as those of one name.
    pub(super) fn read_defaults(&mut self, text: &Text, part: Range<usize>, name: &Name) -> bool {
        let found =
            cues(&text.text[part.clone()]).map(|cue| part.start + cue.start..part.start + cue.end);
        let Some((literal, _)) = found.filter_map(|cue| stated(text, &cue)).next() else {
            return false;
        };
        self.add_value(text, name, literal, Firmness::Default, true);
        true
    }

    pub(super) fn read_values(
        &mut self,
        text: &Text,
        mentions: &[Mention],
        subject: Option<usize>,
        header: Option<usize>,
    ) {
        let subject = subject.map(|index| &mentions[index].name);
        let first_claim = self.claims.len();
        for cue in cues(&text.text).filter(|cue| !text.is_in_span(cue.start)) {
            self.read_default(text, mentions, subject, cue);
        }
        if let Some(header) = header.filter(|it| *it != self.block) {
            self.read_cells(text, mentions, subject, header);
        }
        self.read_under_label(text);
        let stated: Vec<_> = self.claims[first_claim..]
            .iter()
            .filter_map(|it| match &it.about {
                About::Value(statement) => Some(statement.name.text.clone()),
                _ => None,
            })
            .collect();
        for (index, mention) in
            mentions.iter().enumerate().filter(|(_, it)| !stated.contains(&it.name.text))
        {
            let is_signature = mention.name.is_argument
                && !text.tone(mention.range.start).is_partial
                && subject.is_some_and(|it| mention.name.qualifier.last() == Some(&it.text));
            let assigned = text.text[mention.range.end..]
                .split([',', ')'])
                .next()
                .and_then(|it| it.split_once('='));
            match assigned
                .filter(|_| is_signature)
                .and_then(|it| Literal::read(&text.text, text.range_of(it.1.trim_start()).start))
            {
                Some(literal) => {
                    self.add_value(text, &mention.name, literal, Firmness::Said, false)
                }
                None => self.read_nearby(text, mention, index == 0),
            }
        }
    }

    /// A block that is only a value, below one that only says "Default".
    pub(super) fn read_under_label(&mut self, text: &Text) {
        let Some(literal) =
            Literal::read(&text.text, 0).filter(|it| text.text[it.end..].trim().is_empty())
        else {
            return;
        };
        let label = self
            .block
            .checked_sub(1)
            .map(|at| self.doc.blocks[at].plain_text())
            .unwrap_or_default();
        if cues(&label).next().is_some_and(|cue| label.len() - cue.len() < 8)
            && let Some(name) = self.inherited_subject()
        {
            self.add_value(text, &name, literal, Firmness::Default, true);
        }
    }

    fn read_default(
        &mut self,
        text: &Text,
        mentions: &[Mention],
        subject: Option<&Name>,
        cue: Range<usize>,
    ) {
        let between = |from: usize, to: usize| text.text.get(from..to).unwrap_or_default();
        // "The default `timeout` is 30."
        let next = mentions.get(mentions.partition_point(|it| it.range.start < cue.end));
        let next = next.filter(|it| {
            among(between(cue.end, it.range.start).trim_matches([' ', '`']), " for of")
        });
        if let Some(Mention { range, name }) = next
            && text.text[range.end..].starts_with("` is ")
            && let Some(literal) = Literal::read(&text.text, range.end + "` is ".len())
        {
            return self.add_value(text, name, literal, Firmness::Default, true);
        }
        let Some((literal, follows)) = stated(text, &cue) else { return };
        let start = cue.start.min(literal.range.start.saturating_sub(2));
        let earlier = &mentions[..mentions.partition_point(|it| it.range.start < start)];
        let in_sentence = &earlier
            [earlier.partition_point(|it| it.range.start < text.sentence(cue.start).start)..];
        let is_adjacent = |it: &&Mention| {
            let gap = between(it.range.end, start).trim_start_matches('`');
            gap.split_whitespace().count() <= 2 && !gap.contains([',', '`', '\n']) && follows
        };
        let is_verb =
            text.text[cue.end..].starts_with(" to") || text.text[cue.clone()].ends_with('s');
        // In "Type: `boolean` Default: `true`", the label is the entry's, and not the type's.
        let is_label =
            text.text[cue.end..].starts_with(':') && text.text[cue.clone()].starts_with('D');
        let entry = self.inherited_subject().filter(|_| is_label);
        let subject = subject.or(entry.as_ref());
        let adjacent =
            in_sentence.last().filter(is_adjacent).filter(|_| is_verb || subject.is_none());
        let inherited = || self.inherited_subject().filter(|_| in_sentence.is_empty() || !follows);
        let (name, firmness) = match (adjacent, subject, inherited()) {
            (Some(mention), ..) => (mention.name.clone(), Firmness::Default),
            (None, Some(name), _) => (name.clone(), Firmness::Default),
            (None, None, Some(name)) if earlier.is_empty() => (name, Firmness::Default),
            (None, None, Some(name)) => (name, Firmness::Said),
            _ => match in_sentence.first().or(earlier.last()) {
                Some(mention) => (mention.name.clone(), Firmness::Said),
                None => return,
            },
        };
        let is_alone =
            follows && in_sentence.iter().filter(|it| it.name.qualifier.is_empty()).count() <= 1;
        self.add_value(text, &name, literal, firmness, is_alone && firmness == Firmness::Default);
    }

    /// What a block with no name of its own speaks of: the item or heading above, or a paragraph
    /// that holds only a name.
    fn inherited_subject(&self) -> Option<Name> {
        let blocks = &self.doc.blocks;
        let own = blocks[self.block].item.and_then(|item| self.subjects.get(item)?.clone());
        let is_in_section = |at: &usize| !matches!(blocks[*at].kind, BlockKind::Heading { .. });
        let mut above = (0..self.block).rev().take(6).take_while(is_in_section);
        let term = above.find(|at| {
            let is_term = self.doc.text()[blocks[*at].range.clone()].starts_with("<dt");
            (is_term || matches!(blocks[*at].kind, BlockKind::Paragraph))
                && self.subjects[*at].is_some()
        });
        own.or_else(|| self.subjects[term?].clone())
            .or_else(|| self.parents(self.block).take(2).find_map(|at| self.subjects[at].clone()))
            .or_else(|| Some(Name { text: self.item?.to_owned(), ..Name::default() }))
    }

    fn read_cells(
        &mut self,
        text: &Text,
        mentions: &[Mention],
        subject: Option<&Name>,
        header: usize,
    ) {
        let titles = self.doc.blocks[header].plain_text();
        for (title, cell) in titles.split(" | ").zip(&text.cells) {
            let is_default = cues(title).next().is_some();
            let start = cell.end - text.text[cell.clone()].trim_start().len();
            let literal =
                (is_default || among(title, "value")).then(|| Literal::read(&text.text, start));
            let Some(mut literal) = literal.flatten() else { continue };
            literal.take_unit_of(title);
            let first = mentions.first().filter(|it| it.range.end < cell.start).map(|it| &it.name);
            let is_one_setting = titles.starts_with("Type") || titles.starts_with(title);
            let Some(name) = subject
                .or(first)
                .filter(|_| !is_one_setting)
                .cloned()
                .or_else(|| self.inherited_subject())
            else {
                continue;
            };
            self.add_value(
                text,
                &name,
                literal,
                if is_default { Firmness::Default } else { Firmness::Said },
                true,
            );
        }
    }

    /// "`LIMIT` is 10", "`LIMIT` (10 MB)", or in any language a number a few words after the name.
    fn read_nearby(&mut self, text: &Text, Mention { range, name }: &Mention, is_first: bool) {
        let tone = text.tone(range.start);
        let before =
            text.text[text.sentence(range.start).start..range.start].trim_end_matches(['`', ' ']);
        let verb = before.rsplit(' ').next().unwrap_or_default();
        // `mode: "fast"` in one span is an example.
        let is_example = text.is_in_span(range.end) && !name::is_upper(&name.text);
        if is_example
            || tone.is_readers
            || name.is_argument
            || among(verb, "set setting with use pass")
        {
            return;
        }
        let rest = &text.text[range.end..text.sentence(range.start).end.max(range.end)];
        for (at, _) in rest.match_indices([' ', '(']).take(2).filter(|_| !among(verb, "if when")) {
            let joint = rest[..=at].trim_matches(['`', ' ']);
            let Some(literal) = Literal::read(&text.text, range.end + at + 1) else { continue };
            let is_said = among(joint, "is are = : ( -");
            if !joint.contains(['`', ','])
                && !among(joint, "of to en")
                && (literal.is_number() || is_said && literal.is_quoted)
                && literal.is_whole_value(&text.text)
            {
                let firmness = if is_said { Firmness::Said } else { Firmness::Near };
                return self.add_value(text, name, literal, firmness, is_first && joint == "is");
            }
            break;
        }
        // In any wording, a number in a short block is worth a look once the name's value leaves it.
        if is_first
            && name.markup == Markup::Span
            && (name::is_compound(&name.text) || name.is_flag())
        {
            let starts = text.text.match_indices(' ').map(|it| it.0 + 1).take(MAX_NEAR_WORDS);
            let numbers = starts.filter(|at| {
                text.text[*at..].trim_start_matches('`').starts_with(|c: char| c.is_ascii_digit())
            });
            let numbers = numbers.filter_map(|at| Literal::read(&text.text, at));
            // "It is 30 minutes", "at most 30 (`WAIT`)" and "if `WAIT` is omitted, 30 is used".
            let is_offered =
                |it: &Literal| match text.sentence(range.start).contains(&it.range.start) {
                    true if it.end < range.start => text.text[..range.start].ends_with("(`"),
                    true => text.text[..it.range.start].trim_end_matches('`').ends_with(", "),
                    false => !it.is_bare(),
                };
            for literal in numbers.filter(|it| it.is_number() && is_offered(it)).take(2) {
                self.add_value(text, name, literal, Firmness::Near, false);
            }
        }
    }
}
