//! Command lines of our own programs.

use std::collections::BTreeSet;

use truthmark_facts::commands::Command;

use super::Strength::{Explicit, Fair, Strong};
use super::sets::{self, Member};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{About, CommandLine};

pub(super) const OURS: &str = "the line runs our program";

/// Where the words before some word of a command line lead.
struct Reached<'c> {
    command: &'c Command,
    path: String,
    arguments: usize,
    /// The word is the value of the flag before it, or may be.
    is_value: bool,
}

impl<'r> Resolver<'r> {
    /// `oven`, `./bin/oven`, `oven@latest`, or a script of this repository.
    pub(super) fn is_our_program(&self, word: &str) -> bool {
        let name = word.rsplit_once('@').map_or(word, |it| it.0);
        self.surface.is_called(name)
            || self.surface.is_called(base_name(word))
            || self.surface.file(word.trim_start_matches("./")).is_some()
    }

    /// The command tree of a program. It is known only for the code as it is now.
    pub(super) fn program(&self, word: &str) -> Option<&'r Command> {
        let name = base_name(word);
        if !self.surface.is_now() || !self.surface.is_called(name) {
            return None;
        }
        let find = || self.named_program(name).or_else(|| self.fitting_program(name));
        *self.programs.borrow_mut().entry(name.to_owned()).or_insert_with(find)
    }

    /// A tree that nothing names is known by the subcommands that the doc gives the program.
    fn fitting_program(&self, name: &str) -> Option<&'r Command> {
        let claims = self.page.claims.iter().filter(|claim| {
            matches!(&claim.about, About::Argument(line, 1) if base_name(&line.words[0]) == name)
        });
        let words: BTreeSet<_> = claims.map(|it| it.text.as_str()).collect();
        let fit = |root: &Command| {
            words.iter().filter(|it| root.subcommand(it).is_some_and(|it| !it.hidden)).count()
        };
        let roots = self.surface.is_own_name(name).then(|| self.surface.code.programs())?;
        let most = roots.iter().map(fit).max().filter(|it| *it > 0 && it * 4 >= words.len() * 3)?;
        let mut best = roots.iter().filter(|it| fit(it) == most);
        best.next().filter(|_| best.next().is_none())
    }

    fn named_program(&self, name: &str) -> Option<&'r Command> {
        let roots = self.surface.code.programs();
        let named: Vec<_> = roots.iter().filter(|root| root.name == name).collect();
        if let Some(root) = named.iter().max_by_key(|root| root.subcommands.len()) {
            return Some(root).copied().filter(|_| named.len() == 1);
        }
        // A tree that has another name, or none, is known by the file that the manifest runs.
        let mut programs = self.surface.manifests().flat_map(|(_, it)| &it.programs);
        let entry = programs.find(|it| it.name == name)?.entry.clone()?;
        let mut same = self
            .surface
            .manifests()
            .flat_map(|(_, it)| &it.programs)
            .filter(|it| it.entry.as_ref() == Some(&entry));
        let module = entry.split(':').next()?.trim_start_matches("./");
        let stem = |path: &str| path.rsplit_once('.').map_or(path, |it| it.0).replace('/', ".");
        let is_entry =
            |root: &&Command| root.file.ends_with(module) || stem(&root.file).ends_with(module);
        same.find_map(|it| roots.iter().find(|root| root.name == it.name))
            .or_else(|| roots.iter().find(is_entry))
    }

    /// `None` if a word on the way is not understood.
    fn walk(&self, line: &CommandLine, end: usize) -> Option<Reached<'r>> {
        let command = self.program(&line.words[0])?;
        let mut at =
            Reached { command, path: line.words[0].clone(), arguments: 0, is_value: false };
        let mut takes_value = Some(false);
        for word in &line.words[1..end] {
            let subcommand = at
                .command
                .subcommand(word)
                .filter(|_| at.arguments == 0 && takes_value != Some(true));
            let was_value = takes_value.replace(false) != Some(false);
            if word == "--" {
                return None;
            } else if word.starts_with('-') || word.starts_with("[-") {
                takes_value = if word.contains(['=', ']']) {
                    Some(false)
                } else {
                    at.command.flag(word).and_then(|it| it.takes_value)
                };
            } else if let Some(command) = subcommand {
                (at.command, at.path) = (command, format!("{} {word}", at.path));
            } else if !was_value {
                let is_group = at.command.subcommands_open
                    || at.command.subcommands.iter().any(|it| !it.hidden);
                if is_group && at.arguments == 0 {
                    return None;
                }
                at.arguments += 1;
            }
        }
        Some(Reached { is_value: takes_value != Some(false), ..at })
    }

    pub(super) fn argument(&self, line: &CommandLine, index: usize, word: &str) -> Resolution {
        // `cargo oven` runs the program `cargo-oven`.
        let plugin = line.words.get(1).map(|it| format!("{}-{it}", line.words[0]));
        if plugin.is_some_and(|it| index > 1 && self.surface.is_own_name(&it)) {
            return self.by_word(word);
        }
        let is_short = word.starts_with('-') && !word.starts_with("--");
        if !self.is_our_program(&line.words[0])
            || is_short && self.program(&line.words[0]).is_none()
        {
            return Resolution::foreign();
        }
        let Some(Reached { command, path, arguments, is_value }) = self.walk(line, index) else {
            let is_lost = self.program(&line.words[0]).is_some() && !word.starts_with('-');
            return if is_lost {
                Resolution::unknown("an earlier word is not understood")
            } else {
                let is_flag = word.starts_with("--");
                let is_own = if is_flag {
                    !line.words[..index].iter().any(|it| it == "--")
                } else {
                    index == 1
                };
                self.by_spelling(
                    line,
                    word,
                    is_own && self.declares_its_words(&line.words[0], is_flag),
                )
            };
        };
        let strength = if line.is_certain { Explicit } else { Strong };
        let anchor = Anchor(if line.is_implied { Fair } else { strength }, OURS);
        let at = |outcome, file: &str, span| {
            let place = self.surface.file(file).map(|file| file.at(span));
            Resolution { place, ..Resolution::new(outcome, anchor).of(&path) }
        };
        let is_closed = if word.starts_with('-') {
            // A flag of a subcommand may stand before it.
            let later = line.words[index..].iter().scan(command, |at, word| {
                *at = at.subcommand(word).unwrap_or(at);
                Some(*at)
            });
            if let Some(flag) = later.filter_map(|it| it.flag(word)).next() {
                return at(Outcome::Found, &flag.file, flag.span);
            }
            !command.flags_open
        } else if let Some(found) = command.subcommand(word).filter(|_| arguments == 0) {
            return at(Outcome::Found, &found.file, found.span);
        } else if is_value
            || arguments > 0
            || command.takes_arguments
            || !command.subcommands_open && command.subcommands.iter().all(|it| it.hidden)
        {
            return Resolution::unknown("the word may be an argument");
        } else {
            !command.subcommands_open
        };
        // A program may look at its arguments itself, before its parser does.
        let is_by_hand = || {
            self.surface.file(&command.file).is_some_and(|file| {
                let spellings = [format!("\"{word}\""), format!("'{word}'")];
                spellings.iter().any(|it| super::name::is_compared(&file, it))
            })
        };
        let is_anothers = || {
            let mut found = false;
            sets::each_command(
                self.program(&line.words[0]).map_or(&[], std::slice::from_ref),
                "",
                &mut |it, _| found |= word.starts_with('-') && it.flag(word).is_some(),
            );
            found
        };
        // `oven run black --check` may pass the flag on.
        let may_pass_on = command.takes_arguments
            && word.starts_with('-')
            && (arguments > 0 || !self.declares_its_words(&line.words[0], true));
        match is_closed && !is_by_hand() {
            true if !word.starts_with('-') && super::path::is_placeholder(word) => {
                Resolution::unknown("it is a placeholder")
            }
            true => at(
                if is_anothers() { Outcome::NotInOwner } else { Outcome::Missing },
                &command.file,
                command.span,
            ),
            false if is_short => Resolution::unknown("the command may take any flag"),
            false => {
                let has_commands = word.starts_with('-')
                    || command.subcommands.iter().any(|it| !it.hidden)
                        && self.declares_its_words(&line.words[0], false);
                self.by_spelling(line, word, has_commands && !may_pass_on)
            }
        }
    }

    pub(super) fn usage(&self, line: &CommandLine) -> Resolution {
        let is_elided = line.words.iter().any(|it| it.starts_with(['-', '[', '.', '$', '…']));
        let reached = self
            .walk(line, line.words.len())
            .filter(|it| !is_elided && it.command.subcommands.is_empty());
        let Some(Reached { command, path, arguments, .. }) = reached else {
            return Resolution::foreign();
        };
        let Some(place) = self.surface.file(&command.file).map(|it| it.at(command.span)) else {
            return Resolution::foreign();
        };
        let outcome = match arguments < command.required_arguments {
            true => Outcome::Lacks(vec![Member::new("", place.clone())]),
            false => Outcome::Found,
        };
        Resolution::new(outcome, Anchor(Strong, OURS)).at(place).of(path)
    }
}

pub(super) fn base_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.split('@').next().unwrap_or(name)
}
