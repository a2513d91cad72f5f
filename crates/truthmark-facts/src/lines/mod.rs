//! Files that are read line by line, without a grammar.

mod entry;
pub mod plain;
mod settings;
mod targets;

use self::entry::Entry;
use self::plain::Line;
use crate::names::among;
use crate::{Depth, Facts, MAX_PARSED_BYTES, Reason};

/// A format whose entries each start on a line of their own.
pub struct Format {
    pub name: &'static str,
    /// Extensions and whole file names in lower case, separated by spaces.
    endings: &'static str,
    /// Names that may have any extension, as in `Dockerfile.dev`.
    stems: &'static str,
    /// What starts a comment, separated by spaces.
    pub comment: &'static str,
    /// The indentation that makes a line part of the entry above it.
    indent: &'static [char],
    /// Gives `None` if the entries are not of this format after all.
    read: fn(&[Entry], &mut Facts) -> Option<()>,
}

const FORMAT: Format =
    Format { name: "", endings: "", stems: "", comment: "#", indent: &[], read: settings::keys };

static ALL: &[Format] = &[
    Format {
        name: "Make",
        endings: "makefile gnumakefile mk",
        indent: &['\t'],
        read: targets::make,
        ..FORMAT
    },
    Format {
        name: "Just",
        endings: "justfile just",
        indent: &['\t', ' '],
        read: targets::just,
        ..FORMAT
    },
    Format {
        name: "Dockerfile",
        endings: "dockerfile containerfile",
        stems: "Dockerfile Containerfile",
        read: settings::dockerfile,
        ..FORMAT
    },
    Format { name: "dotenv", endings: "env", stems: "env", read: settings::variables, ..FORMAT },
    Format { name: "INI", endings: "ini cfg conf", comment: "# ;", ..FORMAT },
    Format { name: "Properties", endings: "properties", ..FORMAT },
];

impl Format {
    pub fn of(file_name: &str) -> Option<&'static Self> {
        let (stem, ending) = file_name.rsplit_once('.').unwrap_or(("", file_name));
        let ending = ending.to_ascii_lowercase();
        // `env.lua` is a program, while `.env.local` and `env.example` are not.
        let is_variant = stem.starts_with(|c: char| !c.is_lowercase())
            || among(&ending, "example sample template dist");
        let stem = stem.split('.').find(|part| is_variant && !part.is_empty()).unwrap_or_default();
        ALL.iter().find(|it| among(&ending, it.endings) || among(stem, it.stems))
    }

    pub fn read(&self, text: &str) -> Facts {
        let mut facts = plain::read(Facts::new(Some(self.name), Depth::Syntax), text, self.comment);
        let lines = plain::lines(text, self.comment).filter(|line| !line.code.is_empty());
        let lines: Vec<_> = lines.collect();
        let continues = |above: &Line, line: &Line| {
            above.code.ends_with('\\') || line.code.starts_with(self.indent)
        };
        let entries: Vec<_> = lines.chunk_by(continues).map(|it| Entry::new(text, it)).collect();
        if text.len() > MAX_PARSED_BYTES {
            facts.depth = Depth::Words(Reason::TooLarge);
        } else if (self.read)(&entries, &mut facts).is_none() {
            facts.depth = Depth::Words(Reason::Unparsable);
            (facts.declarations, facts.bindings) = Default::default();
        }
        facts.open = facts.depth != Depth::Syntax;
        facts
    }
}
