//! Flags and subcommands of a program whose command tree is open or unknown. Whatever library reads
//! a command line, the source must spell each of its words in some form.

use std::collections::BTreeSet;
use std::sync::Arc;

use truthmark_facts::{Declaration, Kind, Role};

use super::Strength::{Fair, Strong};
use super::command::{OURS, base_name};
use super::path::is_placeholder;
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{About, CommandLine, Markup, Name};
use crate::code::{Look, SourceFile};
use crate::name::{self, among};

impl Resolver<'_> {
    /// `must_be_declared` if the word can be no argument, and is not passed on to another program.
    pub(super) fn by_spelling(
        &self,
        line: &CommandLine,
        word: &str,
        must_be_declared: bool,
    ) -> Resolution {
        let found = self.by_word(word);
        let is_unheard = must_be_declared
            && self.surface.is_now()
            && line.is_certain
            && !line.is_implied
            && (!line.is_span || word.starts_with('-') || self.works_here() || self.page.doc.path.starts_with("README"))
            && !among(word, "--help --version help")
            && !is_placeholder(word)
            && self.surface.is_own_name(base_name(&line.words[0]))
            && !self.is_spelled(word)
            // What follows an unknown subcommand says nothing more.
            && (line.words[1] == word || !line.words[1].starts_with(char::is_lowercase) || self.is_spelled(&line.words[1]));
        match is_unheard {
            true => Resolution::new(Outcome::Missing, Anchor(Strong, OURS)).of(&line.words[0]),
            false => found,
        }
    }

    /// Whether the source spells most flags that the doc gives a program, or most of its first words.
    /// Then the program declares such words, and does not take just any.
    pub(super) fn declares_its_words(&self, program: &str, are_flags: bool) -> bool {
        let judge = || {
            let words = self.page.claims.iter().filter(|claim| {
                matches!(&claim.about, About::Argument(line, at)
                    if line.words[0] == program && if are_flags { claim.text.starts_with("--") } else { *at == 1 && !claim.text.starts_with('-') })
            });
            let words: BTreeSet<_> = words.map(|it| it.text.as_str()).collect();
            let spelled = words.iter().filter(|it| self.is_spelled(it)).count();
            match are_flags {
                true => words.len() - spelled <= 1 + spelled / 3,
                false => {
                    spelled >= 3 && spelled * 4 >= words.len() * 3
                        || words.len() < 4 && self.program(program).is_some()
                }
            }
        };
        let key = (program.to_owned(), are_flags);
        let known = self.declaring.borrow().get(&key).copied();
        let known = known.unwrap_or_else(judge);
        *self.declaring.borrow_mut().entry(key).or_insert(known)
    }

    /// Whether a string, or a declaration that a library may derive a flag or a command from, has the word.
    fn is_spelled(&self, word: &str) -> bool {
        let bare = word.trim_start_matches('-');
        let spells = |file: &Arc<SourceFile>, form: &str| {
            let role = file.facts().words.get(form).map(|it| (it.role, it.count(Role::Name)));
            let is_string = match role {
                Some((role, _)) if word != bare && file.text().contains(&format!("--{form}")) => {
                    role <= Role::Message
                }
                Some((_, names)) => {
                    names > 0
                        && ["\"", "'", "`"]
                            .iter()
                            .any(|it| file.text().contains(&format!("{it}{form}{it}")))
                        || word == bare
                            && file.text().contains(&format!("\"{form} "))
                            && self.surface.code.programs().is_empty()
                }
                None => false,
            };
            let may_derive = word != bare || self.surface.code.programs().is_empty();
            let derives = |it: &Declaration| {
                !it.test && (it.kind == Kind::Command || may_derive && it.kind != Kind::Variable)
            };
            is_string || file.declared(form).any(|it| it.is(derives))
        };
        let forms = [Some(bare), bare.strip_prefix("no-"), bare.rsplit_once(':').map(|it| it.1)];
        forms.into_iter().flatten().any(|form| {
            let mut files = self.surface.holders(form).into_iter();
            files.any(|(file, _)| file.purpose.keeps_names_alive() && spells(&file, form))
                || word == bare
                    && self.surface.code.paths_named(form).any(truthmark_docs::classify::is_code)
        })
    }

    /// Without a closed tree, a flag or a subcommand is missing only if nothing spells it.
    pub(super) fn by_word(&self, word: &str) -> Resolution {
        let kind = if word.starts_with('-') { Kind::Flag } else { Kind::Command };
        let anchor = Anchor(Fair, OURS);
        let declared = |file: &Arc<SourceFile>| {
            file.declared(word)
                .filter(|it| it.is(|it| it.kind == kind && !it.test))
                .collect::<Vec<_>>()
        };
        if !self.surface.is_now() {
            // Another subcommand may have a flag of this name, so only one that went counts.
            let today = |file: &SourceFile| {
                self.surface.code.file(&file.path).map_or(0, |it| declared(&it).len())
            };
            let old = self
                .surface
                .old_files()
                .filter(|it| it.purpose.is_ours() && name::holds(it.text(), word));
            let went = old.filter_map(|file| declared(file).into_iter().nth(today(file))).next();
            return went.map_or(Resolution::unknown("it was not declared"), |it| {
                Resolution::new(Outcome::Found, anchor).at(it).of(super::ANY_OWNER)
            });
        }
        if kind == Kind::Flag {
            let found = self.anywhere(&Name {
                text: word.to_owned(),
                markup: Markup::Span,
                ..Name::default()
            });
            return Resolution {
                anchor: if matches!(found.outcome, Outcome::Missing) {
                    anchor
                } else {
                    found.anchor
                },
                ..found
            };
        }
        let files = self.files(word, Look::Bound);
        let is_spelled = |file: &Arc<SourceFile>| {
            !declared(file).is_empty()
                || file.facts().words.get(word).is_some_and(|it| it.count(Role::Name) > 0)
        };
        match files.len() > 20 || files.iter().any(is_spelled) {
            true => Resolution::unknown("the code still has the word"),
            false => Resolution::new(Outcome::Missing, anchor),
        }
    }
}
