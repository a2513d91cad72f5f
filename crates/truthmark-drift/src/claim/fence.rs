//! Chooses how a code block is read, by its language and its look.

use std::collections::BTreeMap;
use std::ops::Range;

use truthmark_facts::Kind;

use super::prose::Mention;
use super::shell::Source;
use super::text::{Text, comment};
use super::{About, ListKind, MIN_ENTRIES, Markup, Reader, Tone, list};
use crate::name::{self, among};

const SHELLS: &str = "sh bash shell zsh console shell-session fish powershell ps1 terminal";
const SETTINGS: &str = "yaml yml toml json jsonc json5 ini env dotenv properties";
const PLAIN: &str = " text txt plaintext none http";

/// Fence languages that are not their own file extension.
const EXTENSIONS: [(&str, &str); 7] = [
    ("python", "py"),
    ("pycon", "py"),
    ("javascript", "js"),
    ("typescript", "ts"),
    ("rust", "rs"),
    ("ruby", "rb"),
    ("kotlin", "kt"),
];

impl Reader<'_> {
    pub(super) fn read_fence(&mut self, language: &str, lines: &[Range<usize>]) {
        let text = Text::of_lines(self.doc.text(), lines);
        if lines.is_empty()
            || among(language, "diff patch md markdown mermaid")
            || self.read_tree(&text)
        {
            return;
        }
        let (is_shell, is_plain) = (among(language, SHELLS), among(language, PLAIN));
        self.read_under_label(&text);
        let mut mentions = Vec::new();
        if is_shell || is_plain {
            self.read_session(&text, is_shell, &mut mentions);
        } else if !among(language, SETTINGS) {
            self.read_imports(&text, language);
            self.read_code(&text, &text.text, Markup::Example, &mut mentions);
            self.read_quoted_types(&text, language, &mut mentions);
        }
        self.read_entries(&text, among(language, SETTINGS), &mut mentions);
        mentions.sort_by_key(|it| (it.range.start, !it.name.is_subject));
        mentions.dedup_by_key(|it| it.range.start);
        let tones = line_tones(&text);
        for Mention { range, name } in mentions {
            let line = text.pieces.partition_point(|piece| piece.range.start <= range.start) - 1;
            let word = name.text.clone();
            self.add(About::Name(name), word, text.locate(range), tones[line]);
        }
    }

    /// Where any line has a prompt, the others are output.
    fn read_session(&mut self, text: &Text, is_shell: bool, mentions: &mut Vec<Mention>) {
        let has_prompts = text.text.lines().any(|line| line.starts_with("$ "));
        let (mut folder, mut rest) = (None, text.text.as_str());
        let mut described = Vec::new();
        while !rest.is_empty() {
            let goes_on = |(at, _): &(usize, &str)| rest[..*at].ends_with('\\');
            let end =
                rest.match_indices('\n').find(|it| !goes_on(it)).map_or(rest.len(), |(at, _)| at);
            let line = rest[..end].trim();
            rest = rest.get(end + 1..).unwrap_or_default();
            let command = line.strip_prefix("$ ").or((!has_prompts).then_some(line));
            let Some(command) = command.filter(|it| !self.read_route(text, it)) else { continue };
            let (first, after) = command.split_once(' ').unwrap_or((command, ""));
            described
                .extend(Some(command).filter(|it| !comment(it).is_empty() && !it.starts_with('#')));
            if is_shell || has_prompts {
                self.read_command_line(text, command, Source::Shell, &mut folder, mentions);
            } else if super::shell::may_start_command(first, after) {
                self.read_command_line(text, command, Source::Untagged, &mut folder, mentions);
            } else {
                self.read_code(text, command, Markup::Example, mentions);
            }
        }
        // Commands that each have their description beside them are a list, and no mere example.
        if described.len() >= MIN_ENTRIES {
            let first = text.locate(text.range_of(described[0]));
            let entries = described.iter().map(|it| list::command_entry(it.split_whitespace()));
            self.add_list(ListKind::Commands, entries.collect(), self.block, first);
        }
    }

    /// A block that declares `OvenMode` may be quoting our type, and so claims its members.
    fn read_quoted_types(&mut self, text: &Text, language: &str, mentions: &mut Vec<Mention>) {
        // `declare module` adds members to a type of ours.
        if !["class ", "struct ", "interface ", "enum "].iter().any(|word| text.text.contains(word))
            || text.text.contains("declare ")
        {
            return;
        }
        let mut members: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let declarations = truthmark_facts::read(&file_name(language), &text.text).declarations;
        let has_base = |owner: &String| {
            declarations.iter().any(|it| it.name == *owner && !it.bases.is_empty())
        };
        for it in &declarations {
            // A method of a subclass may override one of ours.
            if it.kind == Kind::Method
                && it.owner.last().is_some_and(|it| has_base(it) && !name::is_compound(it))
            {
                mentions.push(self.mention(
                    it.span.start..it.span.end,
                    &it.name,
                    &[],
                    Markup::Example,
                ));
            }
            if let (Kind::Parameter, [.., class, method]) = (it.kind, &it.owner[..])
                && name::is_compound(class)
                && !has_base(class)
                && !among(&it.name, "self cls")
                && text.text.get(it.span.start..it.span.end) == Some(&it.name)
            {
                let mut mention = self.mention(
                    it.span.start..it.span.end,
                    &it.name,
                    &[class, method],
                    Markup::Example,
                );
                (mention.name.is_argument, mention.name.is_called, mention.name.is_subject) =
                    (true, true, true);
                mentions.push(mention);
            }
            let is_member = matches!(it.kind, Kind::Field | Kind::Variant | Kind::Method)
                && !it.local
                && !it.name.starts_with('_');
            let Some(owner) = it.owner.last().filter(|owner| is_member && name::is_compound(owner))
            else {
                continue;
            };
            let range = it.span.start..it.span.end;
            if text.text.get(range.clone()) == Some(&it.name) && !self.imports.contains_key(owner) {
                let mut mention = self.mention(range, &it.name, &[owner], Markup::Example);
                mention.name.is_subject = true;
                members.entry(owner.clone()).or_default().extend(
                    (it.kind == Kind::Variant).then(|| (it.name.clone(), mention.range.clone())),
                );
                mentions.push(mention);
            }
        }
        for variants in
            members.into_values().filter(|it| !it.is_empty() && !text.text.contains("..."))
        {
            let first = text.locate(variants[0].1.clone());
            self.add_list(
                ListKind::Names,
                variants.into_iter().map(|it| it.0).collect(),
                self.block,
                first,
            );
        }
    }

    fn read_imports(&mut self, text: &Text, language: &str) {
        if !["import", "use ", "require("].iter().any(|word| text.text.contains(word)) {
            return;
        }
        let code = text.text.replace(">>> ", "    ");
        let is_import = |line: &str| {
            ["import", "use ", "require(", "from"].iter().any(|word| line.contains(word))
        };
        // The rest of an example is often not valid code.
        let mut ends = code.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some((*end, is_import(line)))
        });
        let last = ends.by_ref().filter(|it| it.1).last().map_or(0, |it| it.0);
        let last = match code[..last].trim_end().ends_with(['(', '{']) {
            true => code[last..].find([')', '}']).map_or(last, |at| last + at + 1),
            false => last,
        };
        for import in truthmark_facts::read(&file_name(language), &code[..last]).imports {
            // In a fragment that does not parse, `Tool.from_file` can pass for an import.
            let line = text.sentence(import.span.start);
            if text.text[line.start..import.span.start].contains(['(', '='])
                && !text.text[line.clone()].contains("import ")
                && !text.text[line.clone()].contains("require")
            {
                continue;
            }
            let written = text.text[line.clone()].find(&import.source).map(|at| line.start + at);
            if let Some(start) = written.filter(|_| file_name(language).ends_with(".py")) {
                let place = text.locate(start..start + import.source.len());
                if self.claims.last().is_none_or(|claim| claim.range != place) {
                    self.add(About::Module, &import.source, place, text.tone(start));
                }
            }
            // `import numpy as np` names a module, and no member of one.
            let is_renamed = text.text[..import.span.start].ends_with(" as ");
            self.imports
                .insert(import.name, if is_renamed { String::new() } else { import.source });
        }
    }
}

fn file_name(language: &str) -> String {
    format!("example.{}", EXTENSIONS.iter().find(|it| it.0 == language).map_or(language, |it| it.1))
}

/// A comment on a line of its own, such as `# Before`, sets the tone until the next one.
fn line_tones(text: &Text) -> Vec<Tone> {
    let mut standing = Tone::default();
    let tone = |piece: &super::text::Piece| {
        let line = text.text[piece.range.clone()].trim();
        if !line.is_empty() && comment(line).len() == line.len() {
            let first = line.split(|c: char| !c.is_alphabetic()).find(|it| !it.is_empty());
            standing = text.tone(piece.range.start)
                | Tone::past(first.is_some_and(|it| among(it, "before old")));
        }
        standing | text.tone(piece.range.start)
    };
    text.pieces.iter().map(tone).collect()
}
