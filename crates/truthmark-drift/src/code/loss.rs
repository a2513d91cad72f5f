//! Names that left a file, or a scope in it.

use truthmark_facts::{Declaration, Kind, Role, Side, Span};

use super::{Pair, Standing, is_member};
use crate::guard::passed;
use crate::name::{self, among, in_word};

#[derive(Debug, Clone, Copy)]
pub struct Loss<'d> {
    pub name: &'d str,
    pub pair: &'d Pair,
    /// `None` where the file only used the word.
    pub declaration: Option<&'d Declaration>,
    /// Where the name stood.
    pub span: Span,
    /// Whether code that runs lost the name as well, if this file only describes it.
    pub is_in_code_too: bool,
}

/// How much the old code had to do with a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Imported,
    Used,
    /// Imported from a file of ours, which may leave the naming of its export to its users.
    Relayed,
    /// A name that no one outside its function sees.
    Local,
    /// Read from the caller's options, or given in a string, which is how many names come to be.
    Implied,
    Declared,
}

const OPTION_HOLDERS: &str = "opts options config cfg settings params props this self env";

const PARSING_MARKS: [&str; 6] = ["argv", "ARGV", "== ", "=>", "case ", "when "];

const DEFINING_WORDS: &str = "def defp defn defmacro defmodule fn fun func function proc sub let \
    val var const class module type struct enum message rpc variable table using define";

const CALLING_WORDS: &str =
    "return new await yield throw else if unless while when case do in and or not";

/// Declarations that went, and words that the file uses markedly less.
pub fn all(pair: &Pair) -> impl Iterator<Item = Loss<'_>> {
    let (before, after) = (&pair.before, &pair.after);
    let has_left = move |old: &&Declaration| match pair.has_syntax() {
        true => pair.counterpart(old).is_none(),
        false => !after.holds(name::last_token(&old.name)),
    };
    let declared =
        (before.facts().declarations.iter().filter(has_left)).map(move |d| Loss::of(pair, d));
    // In a data file with keys, other words are values and descriptions.
    let has_words = match before.standing {
        Standing::Data => !before.has_syntax(),
        standing => standing == Standing::Code,
    };
    let mut words: Vec<_> = (before.facts().words.iter())
        .filter(|(text, word)| word.role <= Role::Name && !text.contains('.'))
        .filter(|(text, _)| name::is_code_shaped(text) || !before.has_syntax())
        .filter(|(text, _)| text.len() > 2 && has_words)
        .filter(|(text, _)| {
            after.uses(text) + (before.uses(text) / 2).clamp(1, 2) <= before.uses(text)
        })
        .filter(|(text, _)| !before.declarations(text).any(|d| has_left(&d)))
        .map(|(name, word)| Loss {
            name,
            pair,
            declaration: None,
            span: word.span,
            is_in_code_too: false,
        })
        .filter(|loss| name::is_code_shaped(loss.name) || loss.origin() == Origin::Declared)
        .collect();
    words.sort_by_key(|loss| (loss.span.start, loss.name));
    declared.chain(words)
}

impl<'d> Loss<'d> {
    pub fn of(pair: &'d Pair, declaration: &'d Declaration) -> Self {
        let (name, span) = (declaration.name.as_str(), declaration.span);
        Self { name, pair, declaration: Some(declaration), span, is_in_code_too: false }
    }

    pub fn is_typing(&self) -> bool {
        self.pair.before.path.ends_with(".d.ts")
    }

    pub fn kind(&self) -> Option<Kind> {
        self.declaration.map(|declaration| declaration.kind)
    }

    pub fn origin(&self) -> Origin {
        let before = &self.pair.before;
        let (left, right) = self.line_sides();
        let previous = left.trim_end_matches(|c| !in_word(c)).rsplit(|c| !in_word(c)).next();
        let previous = previous.unwrap_or_default();
        let import = || {
            let mut imports = before.facts().imports.iter();
            imports.find(|import| {
                import.name == self.name || import.source.trim_start_matches("node:") == self.name
            })
        };
        let is_only_passed = || {
            before.standing == Standing::Code
                && before.text().get(..self.span.start).is_some_and(passed::is_passed_on)
                && !before.text().contains(&format!(".{}", self.name))
        };
        let is_string = || {
            let is_edge = |c| matches!(c, '"' | '\'' | '`' | '.' | '/' | '=');
            before.facts().words.get(self.name).is_some_and(|word| word.role == Role::Name)
                && left.ends_with(is_edge)
                && right.starts_with(is_edge)
        };
        let is_option = || {
            let mut holders = OPTION_HOLDERS.split(' ');
            ((left.ends_with('.') || left.ends_with("[:")) && among(previous, OPTION_HOLDERS))
                || holders.any(|holder| right.contains(&format!("{holder}.{}", self.name)))
        };
        match self.declaration {
            Some(d) if d.kind == Kind::Alias => Origin::Declared,
            // Typings describe what others define. A member of ours is in the code as well.
            Some(d)
                if self.is_typing()
                    && (!self.is_in_code_too || d.kind == Kind::Parameter)
                    && (is_member(d) || d.kind == Kind::Module) =>
            {
                Origin::Used
            }
            _ if self.declaration.is_none_or(|d| d.local)
                && let Some(import) = import() =>
            {
                if import.source.starts_with('.') {
                    Origin::Relayed
                } else {
                    Origin::Imported
                }
            }
            Some(d) if d.kind == Kind::Key && is_only_passed() => Origin::Used,
            Some(d) if !d.local => Origin::Declared,
            Some(d) => match d.kind {
                Kind::Variable | Kind::Constant if is_option() => Origin::Implied,
                Kind::Variable | Kind::Constant | Kind::Function | Kind::Parameter => Origin::Local,
                Kind::Flag | Kind::Env | Kind::Command | Kind::ConfigKey => Origin::Declared,
                _ => Origin::Implied,
            },
            None if !before.has_syntax() => {
                let opens_line = !left.contains(in_word) || among(previous, "local export");
                let is_set = opens_line && right.trim_start().starts_with(['=', ':']);
                // As in `Reply send(`, where the word before can only be a type.
                let is_typed = right.starts_with('(')
                    && left.ends_with([' ', '*', '&'])
                    && !opens_line
                    && !left.contains(['=', '(', '"', '!', '?', '|'])
                    && !name::tokens(left).any(|word| among(word, CALLING_WORDS));
                if is_set || is_typed || among(previous, DEFINING_WORDS) {
                    Origin::Declared
                } else {
                    Origin::Used
                }
            }
            // A flag that is not read from our own arguments is passed to another program.
            None if self.name.starts_with('-') => {
                let is_parsed =
                    [left, right].iter().any(|side| PARSING_MARKS.iter().any(|m| side.contains(m)));
                if is_parsed { Origin::Implied } else { Origin::Imported }
            }
            None if is_string() && !self.name.contains('-') => Origin::Implied,
            None if is_option() => Origin::Implied,
            None => Origin::Used,
        }
    }

    /// The old line on each side of the name.
    pub fn line_sides(&self) -> (&'d str, &'d str) {
        const MAX_SIDE: usize = 200;
        let source = &self.pair.before.source;
        let (text, line) = (source.text(), source.line_range(source.line_of(self.span.start)));
        let start =
            text.ceil_char_boundary(line.start.max(self.span.start.saturating_sub(MAX_SIDE)));
        let end = text.floor_char_boundary(line.end.min(self.span.end + MAX_SIDE));
        let side = |range| text.get(range).unwrap_or_default();
        (side(start..self.span.start), side(self.span.end..end))
    }

    /// What users write instead: `APP_MAX_WAIT` for a field `max_wait`, and `Key` for `KeyAttribute`.
    pub fn other_names(&self) -> impl Iterator<Item = String> {
        let affixes = self.pair.before.facts().affixes.iter();
        let prefixes = affixes.filter(|affix| {
            self.kind() == Some(Kind::Field)
                && affix.side == Side::Prefix
                && !affix.text.contains(char::is_lowercase)
        });
        let is_csharp_type =
            self.kind() == Some(Kind::Type) && self.pair.before.path.ends_with(".cs");
        let attribute = self.name.strip_suffix("Attribute").filter(|_| is_csharp_type);
        let variables = prefixes
            .map(|prefix| prefix.text.clone() + &name::parts(self.name).join("_").to_uppercase());
        variables.chain(attribute.map(str::to_owned))
    }

    /// Whether `spelling` is typed on a command line.
    pub fn is_argument(&self, spelling: &str) -> bool {
        spelling.starts_with('-') || self.kind() == Some(Kind::Command)
    }
}
