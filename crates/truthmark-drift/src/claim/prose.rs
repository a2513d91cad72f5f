//! Claims in headings, paragraphs, items and rows.

use std::ops::Range;

use truthmark_markup::markdown::attributes;
use truthmark_markup::{BlockKind, Inline, InlineKind};

use super::text::{Piece, Text};
use super::{About, Firmness, Literal, Markup, Name, Reader, Tone, path};
use crate::name::{self, among, in_word};

/// A name, and where it stands in a [`Text`].
pub struct Mention {
    pub range: Range<usize>,
    pub name: Name,
}

const METHODS: &str = "GET POST PUT PATCH DELETE HEAD";

impl Reader<'_> {
    /// Returns the name that the block is about.
    pub(super) fn read_prose(&mut self, header: Option<usize>) -> Option<Name> {
        let block = &self.doc.blocks[self.block];
        if let BlockKind::Directive { name, argument } = &block.kind {
            return match name.ends_with("field") {
                true => self.read_field(),
                false => self.read_directive(name, argument.clone()),
            };
        }
        let (text, first_claim) = (Text::of_block(block), self.claims.len());
        let mut mentions = Vec::new();
        for piece in &text.pieces {
            let first = mentions.len();
            self.read_piece(&text, piece, &mut mentions);
            let link = piece.inline.and_then(|inline| inline.link.as_ref());
            let site = link.and_then(|link| link.target.split_once("://"));
            for Mention { name, .. } in &mut mentions[first..] {
                name.holders.extend(possessor(&text.text[..piece.range.start]).map(str::to_owned));
                name.holders.extend(site.map(|(_, address)| address.to_owned()));
            }
        }
        for link in block.inlines.iter().filter_map(|inline| inline.link.as_ref()) {
            self.read_link(link);
        }
        let subject = self.subject_of(&text, &mut mentions);
        self.read_locations(&text, &mentions, first_claim);
        self.read_under_file(&text, subject.map(|at| &mentions[at]));
        name_row_owner(&text, subject, &mut mentions);
        self.read_values(&text, &mentions, subject, header);
        self.read_versions(&text);
        self.read_enumerations(&text, &mut mentions);
        self.read_plain_enumerations(&text);
        // "`x`: removed in 2.0" says it of its subject, in whichever sentence or cell.
        let of_subject = Tone::past(subject.is_some() && Tone::of(&text.text).is_past);
        for (index, Mention { range, name }) in mentions.iter().enumerate() {
            let extra = if Some(index) == subject { of_subject } else { Tone::default() };
            let (place, tone) = (text.locate(range.clone()), text.tone(range.start) | extra);
            self.add(About::Name(name.clone()), &name.text, place, tone);
        }
        subject.map(|index| mentions.swap_remove(index).name)
    }

    /// `<ParamField path="timeout" default="30">`
    fn read_field(&mut self) -> Option<Name> {
        let block = self.doc.blocks[self.block].range.clone();
        let line = self.doc.text()[block.clone()].lines().next()?;
        let text = Text::of_lines(
            self.doc.text(),
            std::slice::from_ref(&(block.start..block.start + line.len())),
        );
        let given = |keys| attributes(&text.text).find(|it| among(it.0, keys)).map(|it| it.1);
        let word = crate::code::last_name(given("path name body query")?);
        let mut mention = self.mention(text.range_of(word), word, &[], Markup::Span);
        mention.name.is_subject = true;
        let (name, place) = (mention.name, text.locate(mention.range));
        self.add(About::Name(name.clone()), word, place, Tone::default());
        let default =
            given("default").and_then(|it| Literal::read(&text.text, text.range_of(it).start - 1));
        if let Some(literal) = default {
            self.add_value(&text, &name, literal, Firmness::Default, false);
        }
        Some(name)
    }

    /// "- `parse_url` splits…" below the heading "`core.py`".
    fn read_under_file(&mut self, text: &Text, subject: Option<&Mention>) {
        let Some(Mention { range, name }) = subject.filter(|it| it.name.markup == Markup::Span)
        else {
            return;
        };
        let title = self.parents(self.block).next().map(|at| self.doc.blocks[at].plain_text());
        if let Some(path) =
            title.filter(|it| path::is_path(it) && truthmark_docs::classify::is_code(it))
        {
            let about = About::Location { path, is_evidence: false };
            self.add(about, &name.text, text.locate(range.clone()), text.tone(range.start));
        }
    }

    /// `.. autoclass:: oven.Tray` and `.. function:: bake(tray)` refer to our code.
    fn read_directive(&mut self, directive: &str, argument: Range<usize>) -> Option<Name> {
        let kind = directive.rsplit(':').next()?.trim_start_matches("auto");
        let text = Text::of_lines(self.doc.text(), &[argument]);
        let mut mentions = Vec::new();
        if among(kind, "class function method attribute data exception doc") {
            self.read_code(&text, text.text.trim_end(), Markup::Reference, &mut mentions);
        }
        for Mention { range, name } in &mentions {
            self.add(
                About::Name(name.clone()),
                &name.text,
                text.locate(range.clone()),
                Tone::default(),
            );
        }
        mentions.into_iter().rfind(|it| !it.name.is_argument).map(|it| it.name)
    }

    fn read_piece(&mut self, text: &Text, piece: &Piece, mentions: &mut Vec<Mention>) {
        let content = &text.text[piece.range.clone()];
        match piece.inline {
            Some(Inline { kind: InlineKind::Role { name }, .. }) => {
                if among(name, "func meth class attr data exc obj const any envvar option") {
                    self.read_code(text, content, Markup::Reference, mentions);
                }
            }
            Some(Inline { kind: InlineKind::Code, .. }) => {
                self.read_span(text, content.trim(), mentions)
            }
            _ if is_signature(content)
                && matches!(self.doc.blocks[self.block].kind, BlockKind::Heading { .. }) =>
            {
                self.read_code(text, content, Markup::Span, mentions);
            }
            _ => {
                let is_gap = |c: char| c.is_whitespace() || c.len_utf8() > 2 || ",;\"".contains(c);
                for word in content.split(is_gap) {
                    match word.contains("://") {
                        true if piece.inline.is_some_and(|it| it.link.is_some()) => {}
                        true => self.read_url(
                            word.trim_end_matches(['.', ')']),
                            text.locate(text.range_of(word)),
                        ),
                        false => self.read_word(text, word, mentions),
                    }
                }
            }
        }
    }

    /// A word of plain prose counts only if no language would write it: `load_user`, `src/a.py`.
    fn read_word(&mut self, text: &Text, word: &str, mentions: &mut Vec<Mention>) {
        let word = word.trim_start_matches('(').trim_end_matches(['.', ':', '!', '?']);
        let word = if word.contains('(') { word } else { word.trim_end_matches(')') };
        let is_camel =
            || word.chars().all(in_word) && !name::is_upper(word) && name::is_compound(word);
        if let Some(imported) = word.strip_prefix('@').filter(|it| path::has_extension(it)) {
            self.add_path(text, imported, path::Written::Import, None);
        } else if path::has_extension(word) && word.contains(['/', '_']) {
            self.add_path(text, word, path::Written::Prose, None);
        } else if !word.contains('/')
            && (word.starts_with("--") || word.contains('_') || word.ends_with("()") || is_camel())
        {
            self.read_code(text, word, Markup::Prose, mentions);
        }
    }

    fn read_span(&mut self, text: &Text, span: &str, mentions: &mut Vec<Mention>) {
        let (first, rest) = span.split_once(' ').unwrap_or((span, ""));
        if self.read_route(text, span) || span.contains("://") && rest.is_empty() {
            return;
        }
        if span.contains('/') && span.split('/').all(|it| it.starts_with('-')) {
            // `-s/--site-packages`, or `--color/--no-color`.
            span.split('/').for_each(|flag| self.read_code(text, flag, Markup::Span, mentions));
        } else if rest.is_empty() && path::is_path(span) {
            self.add_path(text, span, path::Written::Span, None);
        } else if span.matches('|').count() > 1
            && span.chars().all(|c| in_word(c) || "|\"' -".contains(c))
            && span.split('|').all(|it| !it.trim().contains(' '))
        {
            let choices = span.split('|').map(|it| it.trim_matches(['"', '\'', ' ']));
            let mention = |it| self.mention(text.range_of(it), it, &[], Markup::Span);
            mentions.extend(choices.filter(|it| it.contains(in_word)).map(mention));
        } else if !rest.is_empty() && super::shell::may_start_command(first, rest) {
            self.read_command_line(text, span, super::shell::Source::Span, &mut None, mentions);
        } else {
            self.read_code(text, span, Markup::Span, mentions);
        }
    }

    /// `GET /v1/loaves`, or `/v1/loaves` alone.
    pub(super) fn read_route(&mut self, text: &Text, written: &str) -> bool {
        let (method, rest) = match written.split_once(' ') {
            Some((method, rest)) if name::is_upper(method) && among(method, METHODS) => {
                (Some(method), rest.trim())
            }
            _ => (None, written),
        };
        let route = rest.split(['?', ' ']).next().unwrap_or(rest);
        let is_route = route.starts_with('/') && !super::route_word(route).is_empty();
        if is_route {
            let (range, method) = (text.range_of(route), method.map(str::to_owned));
            self.add(
                About::Route { method },
                route,
                text.locate(range.clone()),
                text.tone(range.start),
            );
        }
        is_route && method.is_some()
    }

    /// The mention that opens the block, as `timeout` does in "- **timeout**: how long".
    fn subject_of(&self, text: &Text, mentions: &mut Vec<Mention>) -> Option<usize> {
        let kind = &self.doc.blocks[self.block].kind;
        let has_letters =
            |piece: &&Piece| text.text[piece.range.clone()].contains(char::is_alphabetic);
        // `-n` only abbreviates the flag that follows it.
        let is_short_flag = |piece: &&Piece| {
            piece.range.len() == 2 && text.text[piece.range.clone()].starts_with('-')
        };
        let piece = text.pieces.iter().filter(has_letters).find(|piece| !is_short_flag(piece))?;
        let content = text.text[piece.range.clone()].trim().trim_end_matches(':');
        let after = text.text[piece.range.end..].trim_start_matches(['`', ' ']);
        let is_entry = match kind {
            BlockKind::Paragraph => after.starts_with(['\n', ':', '(', '-', '–', '—']),
            BlockKind::Row { header, .. } => !header,
            _ => true,
        };
        let inside = |it: &Mention| piece.range.contains(&it.range.start) && !it.name.is_argument;
        let mut first = mentions.iter().position(inside).filter(|_| is_entry);
        let is_word = content.chars().all(|c| in_word(c) || c == '-' || c == '.');
        let stands_alone = piece.inline.is_some_and(|it| it.strong)
            || after.starts_with('\n') && !matches!(kind, BlockKind::Paragraph);
        if first.is_none()
            && is_entry
            && is_word
            && stands_alone
            && (content.starts_with(char::is_lowercase)
                || name::is_compound(content) && !content.contains('-'))
        {
            let mut found = Vec::new();
            self.scan_code(text, content, Markup::Span, &mut found);
            first = (!found.is_empty()).then_some(0);
            mentions.splice(0..0, found);
        }
        let mut index = first?;
        let opening = &text.text[piece.range.start..mentions[index].range.start];
        let next = text.text.get(mentions[index].range.end..piece.range.end).unwrap_or_default();
        let starts_phrase =
            next.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_lowercase));
        if !piece.is_code() && (opening.contains(char::is_alphabetic) || starts_phrase) {
            return None;
        }
        let continues = |next: &Mention, last: &Mention| {
            inside(next) && next.name.qualifier.last() == Some(&last.name.text)
        };
        while mentions.get(index + 1).is_some_and(|next| continues(next, &mentions[index])) {
            index += 1;
        }
        mentions[index].name.is_subject = true;
        Some(index)
    }

    /// "`drop_cache` is in `src/app.py`": a sentence with one file, and names near it.
    fn read_locations(&mut self, text: &Text, mentions: &[Mention], first_claim: usize) {
        let is_file = |about: &About| matches!(about, About::Path(it) if truthmark_docs::classify::is_code(&it.path));
        let mut files = self.claims[first_claim..].iter().filter(|claim| is_file(&claim.about));
        let (Some(file), None) = (files.next(), files.next()) else { return };
        let (path, at) = (file.text.clone(), file.range.start);
        let Some(piece) = text.pieces.iter().find(|it| text.locate(it.range.clone()).contains(&at))
        else {
            return;
        };
        for Mention { range, name } in mentions.iter().filter(|it| it.name.markup == Markup::Span) {
            let gap = range.end.min(piece.range.end)..range.start.max(piece.range.start);
            let between = text.text.get(gap).unwrap_or_default();
            if between.split_whitespace().count() <= 5
                && !between.contains(". ")
                && !name.is_argument
            {
                let about = About::Location { path: path.clone(), is_evidence: false };
                self.add(about, &name.text, text.locate(range.clone()), text.tone(range.start));
            }
        }
    }

    /// The symbols that evidence blocks cite.
    pub(super) fn read_evidence(&mut self) {
        if !self.doc.text().contains("evidence:") {
            return;
        }
        let doc = truthmark_docs::markdown::Document::parse(
            self.doc.path.clone(),
            self.doc.source.clone(),
        );
        for citation in truthmark_docs::evidence::Evidence::of(&doc).citations {
            let Some(symbol) = citation.symbol else { continue };
            let Some(block) = self.doc.block_at(symbol.range.start) else { continue };
            (self.block, self.tone) = (block, Tone::default());
            self.claims.retain(|claim| !symbol.range.contains(&claim.range.start));
            let name = symbol.value.rsplit(['.', ':', '#']).next().unwrap_or_default();
            let start =
                self.doc.text()[symbol.range.clone()].rfind(name).unwrap_or(0) + symbol.range.start;
            let about = About::Location { path: citation.path.value, is_evidence: true };
            self.add(about, name, start..symbol.range.end.min(start + name.len()), Tone::default());
        }
    }
}

/// In the row "`ClientOptions` | `url`, `timeout`", a cell of nothing but names lists the first cell's.
fn name_row_owner(text: &Text, subject: Option<usize>, mentions: &mut [Mention]) {
    let owner = subject.map(|at| mentions[at].name.text.clone());
    let Some(owner) = owner.filter(|it| it.starts_with(char::is_uppercase) && !name::is_upper(it))
    else {
        return;
    };
    for cell in text.cells.iter().skip(1) {
        let between = text.text[cell.clone()].split('`').step_by(2);
        if between.clone().count() > 2
            && between.into_iter().all(|it| matches!(it.trim(), "" | ","))
        {
            for it in mentions.iter_mut().filter(|it| cell.contains(&it.range.start)) {
                (it.name.context, it.name.is_subject) = ([owner.clone()].into(), true);
            }
        }
    }
}

/// `subscribe(type, listener)`, which a heading may give with no backticks.
fn is_signature(text: &str) -> bool {
    text.ends_with(')')
        && text
            .split_once('(')
            .is_some_and(|(name, _)| name.ends_with(in_word) && !name.contains(' '))
}

/// `Redis` in "Redis's `". "The client's `" names no product.
fn possessor(before: &str) -> Option<&str> {
    let before = before.trim_end_matches(['`', ' ']);
    let owner = before.strip_suffix("'s").or_else(|| before.strip_suffix("’s"))?;
    let mut words = owner.rsplit(' ');
    let name = words.next().filter(|it| !it.contains('`'))?;
    (!words.next().is_some_and(|it| among(it, "the a an each this"))).then_some(name)
}
