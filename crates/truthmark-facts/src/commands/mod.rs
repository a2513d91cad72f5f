//! The subcommands and flags of a repository's own programs.
//!
//! ```
//! let text = "import argparse\np = argparse.ArgumentParser(prog='oven')\np.add_argument('--heat')";
//! let programs = truthmark_facts::commands::programs(&[("cli.py", text)]);
//! assert!(programs[0].flag("--heat=200").is_some());
//! assert!(programs[0].flag("--steam").is_none() && !programs[0].flags_open);
//! ```
//!
//! `interpreter` runs the code that builds a parser, and one module for each language says what
//! its libraries' calls do. Three rules make a closed command a proof:
//!
//! - A name that is computed opens the command that gets it.
//! - A command that is given to code which we cannot see is open.
//! - What is added to a command that we cannot identify is added to them all, as hidden.

mod building;
mod definitions;
mod drafts;
mod go;
mod interpreter;
mod javascript;
mod kong;
mod python;
mod rust;
mod site;

use memchr::memmem;

use self::interpreter::Interpreter;
use crate::languages::Language;
use crate::syntax::Tree;
use crate::{Span, file_name};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Empty for a program that does not say what it is called.
    pub name: String,
    pub aliases: Vec<String>,
    /// Left out of the help, deprecated, or supplied by the library, as `help` is.
    pub hidden: bool,
    pub file: String,
    pub span: Span,
    /// Inherited ones included.
    pub flags: Vec<Flag>,
    pub flags_open: bool,
    pub subcommands: Vec<Command>,
    pub subcommands_open: bool,
    pub required_arguments: usize,
    /// A word that is no subcommand may be an argument.
    pub takes_arguments: bool,
    spelling: Spelling,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flag {
    /// Such as `--dry-run`, `-n` and `--no-color`.
    pub names: Vec<String>,
    /// Left out of the help, deprecated, or supplied by the library, as `--help` is.
    pub hidden: bool,
    /// Declared by a command above this one.
    pub inherited: bool,
    pub takes_value: Option<bool>,
    pub file: String,
    pub span: Span,
}

/// The other ways in which a library lets users write a flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Spelling {
    #[default]
    Exact,
    /// `--verb` for `--verbose`.
    Abbreviated,
    /// `-port` for `--port`.
    AnyDashes,
    /// `--dryRun` and `--no-dry-run` for `--dry-run`.
    AnyCase,
}

impl Command {
    pub fn subcommand(&self, word: &str) -> Option<&Self> {
        self.subcommands.iter().find(|it| it.name == word || it.aliases.iter().any(|it| it == word))
    }

    /// The flag that a word such as `--port=80` gives. For `-xvf` it is that of `-x`.
    pub fn flag(&self, word: &str) -> Option<&Flag> {
        let word = word.split('=').next().unwrap_or(word);
        let find = |is_it: &dyn Fn(&str) -> bool| {
            self.flags.iter().find(|flag| flag.names.iter().any(|name| is_it(name)))
        };
        let is_long = word.starts_with("--");
        let respelled = |name: &str| match self.spelling {
            Spelling::Exact => false,
            Spelling::Abbreviated => is_long && name.starts_with(word),
            Spelling::AnyDashes => name.trim_start_matches('-') == word.trim_start_matches('-'),
            Spelling::AnyCase => {
                let word = word.strip_prefix("--no-").unwrap_or(word);
                crate::names::folded(name)
                    == crate::names::folded(word.split('.').next().unwrap_or(word))
            }
        };
        let clusters = !is_long && self.spelling != Spelling::AnyDashes;
        find(&|name| name == word)
            .or_else(|| find(&respelled))
            .or_else(|| find(&|name| clusters && name.len() == 2 && word.starts_with(name)))
    }
}

/// For each language, text that any code has which builds or changes a parser.
const MARKS: &[(&str, &[&str])] = &[
    (
        "Python",
        &[
            "argparse",
            "import click",
            "from click",
            "typer",
            ".add_argument(",
            ".add_parser(",
            ".add_command(",
            ".command(",
        ],
    ),
    (
        "JavaScript TypeScript TSX",
        &["commander", "yargs", ".command(", ".addCommand(", ".option(", ".addOption("],
    ),
    (
        "Go",
        &[
            "cobra.Command",
            "\"flag\"",
            "/pflag\"",
            "Flags()",
            ".AddCommand(",
            "/urfave/cli",
            "cmd:\"",
            "arg:\"",
            "help:\"",
        ],
    ),
    (
        "Rust",
        &[
            "clap",
            "#[arg(",
            "#[command(",
            "Subcommand",
            "Args)",
            "Args,",
            "Arg::new(",
            ".subcommand(",
        ],
    ),
];

fn has_mark(language: &Language, text: &[u8]) -> bool {
    let marks = MARKS.iter().filter(|(names, _)| crate::names::among(language.name, names));
    marks.flat_map(|(_, marks)| *marks).any(|mark| memmem::find(text, mark.as_bytes()).is_some())
}

fn language(path: &str, text: &[u8]) -> Option<&'static Language> {
    let first_line = text.split(|byte| *byte == b'\n').next()?;
    Language::of(file_name(path)).or_else(|| Language::of_script(str::from_utf8(first_line).ok()?))
}

/// Whether the file may have a part in a command line. It is not parsed for this.
pub fn may_declare(path: &str, bytes: &[u8]) -> bool {
    language(path, bytes).is_some_and(|language| has_mark(language, bytes))
}

/// The programs in these paths and texts, which must be all the product's files that
/// [`may_declare`], and none of its tests.
pub fn programs(files: &[(&str, &str)]) -> Vec<Command> {
    let (mut trees, mut unread) = (Vec::new(), Vec::new());
    for &(path, text) in files {
        let Some(language) = language(path, text.as_bytes()) else { continue };
        match Tree::parse(language, text) {
            Ok(tree) => trees.push((path, tree)),
            Err(crate::Reason::Minified) => {}
            Err(_) => unread.push(language),
        }
    }
    trees.sort_by_key(|(path, _)| *path);
    let mut interpreter = Interpreter::new(&trees);
    unread.into_iter().for_each(|language| interpreter.drafts.give_up(language));
    interpreter.run();
    interpreter.drafts.programs()
}
