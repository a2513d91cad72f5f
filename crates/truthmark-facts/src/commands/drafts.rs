//! Commands while they are being built, and how they become trees.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::{Command, Flag, Spelling};
use crate::Span;
use crate::languages::Language;

/// One command may be under several others, so the trees can be far larger than the code.
const MOST_COMMANDS: usize = 4_000;
const DEEPEST: usize = 8;

/// Stands for a name that is given, but that we cannot read.
pub const COMPUTED: &str = "?";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    Argparse,
    Click,
    Typer,
    Commander,
    Yargs,
    Cobra,
    GoFlag,
    Clap,
    Kong,
    Urfave,
}

use Library::*;

/// Libraries whose commands cannot be told apart by the calls that are made on them.
const FAMILIES: [&[Library]; 7] = [
    &[Argparse],
    &[Click, Typer],
    &[Commander, Yargs],
    &[Cobra, GoFlag],
    &[Clap],
    &[Kong],
    &[Urfave],
];

pub struct Draft {
    pub command: Command,
    pub library: Library,
    pub options: Vec<usize>,
    pub children: Vec<usize>,
    /// Those whose options and children it has too.
    pub includes: Vec<usize>,
    /// It is only a set of options, and never a program.
    pub is_part: bool,
    /// It takes flags that it does not declare, unless it or one above it is strict.
    pub is_lenient: bool,
    /// In Typer, it is a group even with one command. In Cobra, it says what arguments it takes.
    pub is_strict: bool,
}

/// A flag, or an argument if it has no names.
#[derive(Clone, Default)]
pub struct Opt {
    pub flag: Flag,
    pub global: bool,
    pub required: bool,
    /// It has a name that we could not read.
    pub computed: bool,
}

pub struct Drafts {
    /// The first ones stand for any command of their library.
    pub all: Vec<Draft>,
    pub options: Vec<Opt>,
    budget: Cell<usize>,
}

impl Drafts {
    pub fn new() -> Self {
        let budget = Cell::new(MOST_COMMANDS);
        let mut drafts = Self { all: Vec::new(), options: Vec::new(), budget };
        for library in FAMILIES.concat() {
            let any = drafts.add(library, "", Span::default());
            drafts.all[any].is_part = true;
        }
        drafts
    }

    /// What stands for a command that we cannot identify.
    pub fn any(library: Library) -> usize {
        library as usize
    }

    pub fn add(&mut self, library: Library, file: &str, span: Span) -> usize {
        let spelling = match library {
            Argparse => Spelling::Abbreviated,
            GoFlag | Urfave => Spelling::AnyDashes,
            Yargs => Spelling::AnyCase,
            _ => Spelling::Exact,
        };
        self.all.push(Draft {
            command: Command { file: file.to_owned(), span, spelling, ..Command::default() },
            library,
            options: Vec::new(),
            children: Vec::new(),
            includes: Vec::new(),
            is_part: false,
            is_lenient: false,
            is_strict: false,
        });
        self.all.len() - 1
    }

    pub fn option(&mut self, option: Opt) -> usize {
        self.options.push(option);
        self.options.len() - 1
    }

    pub fn give(&mut self, id: usize, option: Opt) -> usize {
        let option = self.option(option);
        self.all[id].options.push(option);
        option
    }

    pub fn open(&mut self, id: usize) {
        let command = &mut self.all[id].command;
        (command.flags_open, command.subcommands_open) = (true, true);
    }

    /// Some code of this language was not followed.
    pub fn give_up(&mut self, language: &Language) {
        let libraries: &[_] = match language.name {
            "Python" => &[Argparse, Click],
            "Go" => &[Cobra, Kong, Urfave],
            "Rust" => &[Clap],
            _ => &[Commander],
        };
        libraries.iter().for_each(|it| self.open(Self::any(*it)));
    }

    pub fn programs(mut self) -> Vec<Command> {
        // Code that is run many times adds the same flag as often.
        for draft in self.all.iter_mut().filter(|it| it.is_part) {
            let mut seen = FxHashSet::default();
            draft.options.retain(|it| {
                let Opt { flag, computed, global, required, .. } = &self.options[*it];
                seen.insert((&flag.names, flag.span, computed, global, required))
            });
        }
        let inner = self.all.iter().flat_map(|it| it.children.iter().chain(&it.includes));
        let inner: FxHashSet<_> = inner.collect();
        let is_root = |id: &usize| {
            let it = &self.all[*id];
            // Rust's `Command::new("git")` starts a process.
            let is_empty =
                it.options.is_empty() && it.children.is_empty() && it.includes.is_empty();
            !(it.is_part || is_empty || inner.contains(id))
        };
        let program = |id: usize| match (self.all[id].library, &self.all[id].children[..]) {
            // A Typer application that has one command and no callback is that command.
            (Typer, &[only]) if !self.all[id].is_strict && self.all[only].children.is_empty() => {
                let Command { name, subcommands, .. } =
                    self.build(id, &Command::default(), &[], false);
                let own = self.build(only, &Command::default(), &[], false);
                Command { name, subcommands: hidden(subcommands), ..own }
            }
            _ => self.build(id, &Command::default(), &[], false),
        };
        (0..self.all.len()).filter(is_root).map(program).collect()
    }

    /// The draft and all that it includes.
    fn parts(&self, id: usize) -> Vec<&Draft> {
        let mut ids = vec![id];
        let mut next = 0;
        while let Some(&id) = ids.get(next) {
            let new: Vec<_> = self.all[id].includes.iter().filter(|it| !ids.contains(it)).collect();
            ids.extend(new);
            next += 1;
        }
        ids.into_iter().map(|id| &self.all[id]).collect()
    }

    /// `above` holds what the commands above this one pass down.
    fn build(&self, id: usize, above: &Command, path: &[usize], is_strict: bool) -> Command {
        let (depth, path) = (path.len(), [path, &[id]].concat());
        self.budget.update(|left| left.saturating_sub(1));
        let (draft, parts) = (&self.all[id], self.parts(id));
        let is_strict = is_strict || draft.is_strict;
        let mut command = draft.command.clone();
        command.flags_open |= above.flags_open || draft.is_lenient && !is_strict;
        let mut passed = above.clone();
        for option in parts.iter().flat_map(|it| &it.options).map(|it| &self.options[*it]) {
            command.flags_open |= option.computed;
            if option.flag.names.is_empty() {
                command.takes_arguments = true;
                command.required_arguments += usize::from(option.required && !option.computed);
            } else if !command.flags.iter().any(|it| it.names == option.flag.names) {
                command.flags.push(option.flag.clone());
                let inherited = || Flag { inherited: true, ..option.flag.clone() };
                passed.flags.extend(option.global.then(inherited));
            }
        }
        for part in &parts {
            command.flags_open |= part.command.flags_open;
            command.subcommands_open |= part.command.subcommands_open;
            command.takes_arguments |= part.command.takes_arguments;
        }
        passed.flags_open = command.flags_open;
        let mut seen = FxHashSet::default();
        for &child in parts.iter().flat_map(|it| &it.children).filter(|it| seen.insert(**it)) {
            // A function that walks the tree and puts each command back makes a circle.
            let is_endless = path.contains(&child) || depth == DEEPEST || self.budget.get() == 0;
            let name = &self.all[child].command.name;
            if name.is_empty() || name == COMPUTED || is_endless {
                command.subcommands_open = true;
                continue;
            }
            let child = self.build(child, &passed, &path, is_strict);
            // Each build of a program may have a version of its own.
            match command.subcommands.iter_mut().find(|it| it.name == child.name) {
                Some(twin)
                    if twin.span == child.span
                        && twin.file == child.file
                        && twin.flags == child.flags => {}
                Some(twin) => merge(twin, child),
                None => command.subcommands.push(child),
            }
        }
        command.flags.extend(above.flags.iter().cloned());
        if draft.library == Cobra && depth == 0 && !draft.is_strict {
            command.takes_arguments &= command.subcommands.is_empty();
        }
        if command.name == COMPUTED {
            command.name.clear();
        }
        self.add_implied(&mut command, draft.library, depth);
        command
    }

    /// What the library supplies, and what was added to a command that we could not identify.
    fn add_implied(&self, command: &mut Command, library: Library, depth: usize) {
        let is_group = !command.subcommands.is_empty();
        let (flags, subcommands) = match library {
            Urfave => ("--help -h --version -v", "help h completion"),
            Argparse | Click | GoFlag | Kong => ("--help -h", ""),
            Typer => ("--help -h --install-completion --show-completion", ""),
            Commander => ("--help -h", "help"),
            Yargs => ("--help --version --get-yargs-completions", "help completion"),
            Cobra if depth == 0 => ("--help -h --version -v", "help completion"),
            Cobra => ("--help -h", ""),
            Clap => ("--help -h --version -V", "help"),
        };
        // These leave the words that they do not know to the program.
        command.takes_arguments |=
            !is_group && matches!(library, Commander | Yargs | GoFlag | Urfave);
        let mut flags: Vec<_> = flags.split(' ').map(|it| vec![it.to_owned()]).collect();
        let mut subcommands: Vec<_> = subcommands.split_whitespace().collect();
        let family = FAMILIES.iter().filter(|it| it.contains(&library)).flat_map(|it| *it);
        for any in family.flat_map(|it| self.parts(Self::any(*it))) {
            let options = any.options.iter().map(|it| &self.options[*it]);
            command.flags_open |= any.command.flags_open || options.clone().any(|it| it.computed);
            command.subcommands_open |= any.command.subcommands_open;
            command.takes_arguments |= options.clone().any(|it| it.flag.names.is_empty());
            flags.extend(options.map(|it| it.flag.names.clone()));
            let children = any.children.iter().map(|it| &self.all[*it].command);
            subcommands.extend(
                children.flat_map(|it| it.aliases.iter().chain([&it.name])).map(String::as_str),
            );
        }
        let (file, span) = (command.file.clone(), command.span);
        for names in flags {
            if names.iter().any(|name| !command.flags.iter().any(|it| it.names.contains(name))) {
                let file = file.clone();
                command.flags.push(Flag { names, hidden: true, file, span, ..Flag::default() });
            }
        }
        command.subcommands_open |= subcommands.iter().any(|it| matches!(*it, "" | COMPUTED));
        for name in subcommands.into_iter().filter(|it| !matches!(*it, "" | COMPUTED)) {
            // Any command may be the one that got it, but only a group gets the library's own.
            if command.subcommand(name).is_none()
                && (is_group || !matches!(name, "help" | "h" | "completion"))
            {
                let (name, file) = (name.to_owned(), file.clone());
                let open = Command {
                    flags_open: true,
                    subcommands_open: true,
                    takes_arguments: true,
                    ..Command::default()
                };
                command.subcommands.push(Command { name, file, span, hidden: true, ..open });
            }
        }
    }
}

fn hidden(commands: Vec<Command>) -> Vec<Command> {
    commands.into_iter().map(|it| Command { hidden: true, ..it }).collect()
}

fn merge(command: &mut Command, twin: Command) {
    let is_new = |flag: &Flag| command.flags.iter().all(|it| it.names != flag.names);
    let new: Vec<_> = twin.flags.into_iter().filter(is_new).collect();
    command.flags.extend(new);
    for subcommand in twin.subcommands {
        match command.subcommands.iter_mut().find(|it| it.name == subcommand.name) {
            Some(known) => merge(known, subcommand),
            None => command.subcommands.push(subcommand),
        }
    }
    command.aliases.extend(twin.aliases);
    command.flags_open |= twin.flags_open;
    command.subcommands_open |= twin.subcommands_open;
    command.takes_arguments |= twin.takes_arguments;
    command.required_arguments = command.required_arguments.min(twin.required_arguments);
}
