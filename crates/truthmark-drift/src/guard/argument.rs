//! Flags and subcommands on the command line of another program.

use super::Belief;
use crate::code::{Identity, Version};
use crate::doc::{Form, Mention};
use crate::name::{self, Prose, among};

/// Programs that docs run beside their own.
pub const PROGRAMS: &str = "git gh docker podman kubectl helm terraform npm pnpm yarn pip pip3 pipx uv \
    poetry conda cargo rustup rustc go gem bundle composer mvn gradle gradlew mvnw dotnet brew apt apt-get dnf \
    pacman curl wget ssh rsync tar grep rg sed awk find ls less diff make cmake gcc clang pytest \
    jest eslint prettier tsc systemctl openssl gpg jq";

/// Words before the real program, as in `python -m tool` or `cargo run -- --flag`.
const LAUNCHERS: &str =
    "python python3 node deno bun ruby php java bash sh zsh npx pnpx uvx -m -jar";

/// Words after which a tool hands the rest of its line to the project's own program.
const HANDING_WORDS: &str = "run run-script exec start test";

const MAX_COMMANDS: usize = 500;

pub fn belief(mention: &Mention, old: &Version, identity: &Identity) -> Belief {
    let is_short = mention.text().starts_with('-') && mention.text().len() == 2;
    let after = mention.after().trim_start_matches([',', '`', ' ', '/', '|']);
    let by_name = match mention.text() {
        // Every library adds these by itself.
        "--help" | "-h" => Belief::No,
        "--version" | "-V" => Belief::Maybe,
        // In `-p, --port`, the long name tells whose flag it is.
        _ if is_short && after.starts_with("--") && mention.command().is_empty() => Belief::No,
        _ if is_short && mention.form == Form::Code && mention.command().is_empty() => Belief::No,
        _ if is_short && !mention.is_shell() => Belief::No,
        _ => Belief::Sure,
    };
    by_name.min(of_program(mention, old, identity))
}

fn of_program(mention: &Mention, old: &Version, identity: &Identity) -> Belief {
    let words = mention.command();
    let mut programs = words.iter().filter(|word| !among(word, LAUNCHERS));
    let Some(program) = programs.next().filter(|word| !word.starts_with('-')) else {
        return of_lone_argument(mention, identity);
    };
    let file = program.trim_matches(['"', '\'']).rsplit('/').next().unwrap_or(program);
    let stem = file.split('.').next().unwrap_or(file);
    let passes_on = words.iter().any(|word| among(word, HANDING_WORDS))
        && (words.contains(&"--") || (among(stem, "go uv poetry") && words.contains(&"run")));
    // `git cliff` runs the program `git-cliff`.
    let is_plugin = programs.next().is_some_and(|it| identity.is_called(&format!("{stem}-{it}")));
    if identity.is_called(stem) || passes_on || is_plugin {
        Belief::Sure
    } else if among(stem, PROGRAMS) {
        Belief::No
    } else if identity.has(stem) || old.holds(stem) || is_title(mention, stem) {
        Belief::Sure
    } else if runs_own_program(mention, identity) {
        Belief::No
    } else {
        // If nothing says what our program is called, it may well be this one.
        Belief::sure_if(!identity.is_named())
    }
}

fn is_title(mention: &Mention, word: &str) -> bool {
    mention.page.doc.title().is_some_and(|title| among(word, title))
}

/// Whether the doc shows what our program is called, by running it.
fn runs_own_program(mention: &Mention, identity: &Identity) -> bool {
    let (page, outline) = (mention.page, &mention.page.doc.outline);
    let code = outline.fences.iter().map(|fence| &fence.content).chain(&outline.code_spans);
    let lines = code.take(MAX_COMMANDS).flat_map(|range| page.slice(range.clone()).lines());
    let mut programs =
        lines.filter(|line| line.contains(" -")).filter_map(|l| name::tokens(l).next());
    programs.any(|program| identity.has(program) || is_title(mention, program))
}

/// As in "the `--width` of `less`" or "git's `--force`".
fn of_lone_argument(mention: &Mention, identity: &Identity) -> Belief {
    let (before, after) = mention.sides(&mention.sentence());
    let (lead, rest) = (Prose::new(before), Prose::new(after).without("flag option"));
    let is_owner = |program: &&str| {
        lead.ends_with(&format!("{program} s, {program} with, {program} with the, {program}"))
            || rest.starts_with(&format!("of {program}, to {program}"))
    };
    let mut programs = PROGRAMS.split_whitespace().filter(|program| !identity.is_called(program));
    let is_theirs = mention.form != Form::Code && programs.any(|program| is_owner(&program));
    Belief::only_if(!is_theirs)
}
