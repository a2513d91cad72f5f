//! Which subcommand a flag is added to, where no type or function says so.

use super::Walker;
use crate::names::is_word_char;
use crate::{Declaration, Kind, Owner};

/// How far a statement is followed back.
const MAX_LINES: usize = 200;

/// A file with more is generated, and the pairs would be too many to try.
const MAX_COMMANDS: usize = 200;

impl Walker<'_> {
    pub(super) fn give_flags_to_commands(&mut self) {
        let (text, all) = (self.tree.text, &self.facts.declarations);
        let is_quoted = |it: &&Declaration| {
            text[it.span.start..].starts_with(['"', '\''])
                || text[..it.span.start].ends_with(['"', '\''])
        };
        let of_kind = |kind| all.iter().filter(move |it| it.kind == kind);
        let commands: Vec<_> =
            of_kind(Kind::Command).filter(is_quoted).map(|it| (it, variable(text, it))).collect();
        if !(1..=MAX_COMMANDS).contains(&commands.len()) {
            return;
        }
        let owner_of = |flag: &Declaration| {
            let start = statement_start(text, flag.span.start);
            let receiver = text[start..].trim_start().split(|c| !is_word_char(c)).next();
            let is_chained = |command: &Declaration| {
                (start..flag.span.start).contains(&command.span.start)
                    && is_still_open(&text[command.span.start..flag.span.start])
            };
            let mut earlier =
                commands.iter().rev().filter(|(it, _)| it.span.start < flag.span.start);
            let (command, _) = earlier
                .find(|(it, name)| is_chained(it) || (name.is_some() && *name == receiver))?;
            Some(command.owner.iter().chain([&command.name]).cloned().collect::<Owner>())
        };
        let owners: Vec<_> = of_kind(Kind::Flag).map(owner_of).collect();
        let flags = self.facts.declarations.iter_mut().filter(|it| it.kind == Kind::Flag);
        for (flag, owner) in flags.zip(owners) {
            flag.owner = owner.unwrap_or_else(|| flag.owner.clone());
        }
    }
}

/// The line that opens a chain of calls, or an argument list, which goes on to `offset`.
fn statement_start(text: &str, offset: usize) -> usize {
    let mut start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    for _ in 0..MAX_LINES {
        let above = text[..start].trim_end();
        if above.is_empty()
            || !(text[start..].trim_start().starts_with(['.', ')']) || above.ends_with(['(', ',']))
        {
            break;
        }
        start = above.rfind('\n').map_or(0, |at| at + 1);
    }
    start
}

/// Whether code that starts among a call's arguments stays in that call or its chain.
fn is_still_open(code: &str) -> bool {
    let mut depth = 0;
    code.matches(['(', ')', ';']).all(|mark| {
        depth += i32::from(mark == "(") - i32::from(mark == ")");
        depth >= -1 && (mark != ";" || depth >= 0)
    })
}

/// The variable that holds a command: `build` in `build = sub.add_parser("build")`.
fn variable<'t>(text: &'t str, command: &Declaration) -> Option<&'t str> {
    let mut lines = text[..command.span.start].rsplit('\n');
    let own = lines.next()?;
    let opening = lines.next().filter(|line| line.trim_end().ends_with(['(', '{']));
    let (target, _) = own.split_once('=').or_else(|| opening?.split_once('='))?;
    target
        .trim_end_matches([' ', ':'])
        .rsplit(|c| !is_word_char(c))
        .next()
        .filter(|it| !it.is_empty())
}
