//! Command lines: whose they are, and the tasks, arguments and paths in them.

use std::sync::Arc;

use truthmark_facts::manifest::Runner;

use super::prose::Mention;
use super::text::Text;
use super::{About, Markup, Reader, path};
use crate::name::{self, among, in_word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A shell block or a line after a prompt, which is meant to be run as it stands.
    Shell,
    Span,
    /// A block with no language, which may be output or prose.
    Untagged,
}

#[derive(Debug)]
pub struct CommandLine {
    /// The program first.
    pub words: Vec<String>,
    pub is_certain: bool,
    /// It stands in a sentence, which may be about a plugin's command or the reader's alias.
    pub is_span: bool,
    /// The doc left the program out.
    pub is_implied: bool,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub runner: Runner,
    /// The runner as the line calls it.
    pub program: String,
    /// Where an earlier `cd` led.
    pub folder: Option<String>,
    /// It can only be a task of the nearest file. `pnpm vite` may run a dependency's program.
    pub is_certain: bool,
}

/// Words that run the rest of the line.
const WRAPPERS: &str = "sudo time env npx bunx uvx";
const RUNNERS: [(&str, Runner); 12] = [
    ("npm", Runner::Npm),
    ("pnpm", Runner::Npm),
    ("yarn", Runner::Npm),
    ("bun", Runner::Npm),
    ("make", Runner::Make),
    ("just", Runner::Just),
    ("task", Runner::Task),
    ("poe", Runner::Poe),
    ("cargo", Runner::Cargo),
    ("composer", Runner::Composer),
    ("deno", Runner::Deno),
    ("mise", Runner::Mise),
];

/// Whether some code with spaces in it starts as a command does, and not as `x = 1` does.
pub fn may_start_command(first: &str, rest: &str) -> bool {
    let is_variable = first.split_once('=').is_some_and(|(name, _)| name::is_upper(name));
    let is_program = first.chars().all(|c| in_word(c) || "-./$".contains(c))
        && first.starts_with(|c: char| c.is_lowercase() || c == '.' || c == '$');
    let is_code = rest.starts_with(['=', ':', '{', '(', '*', '+'])
        || rest.split(' ').next().is_some_and(|it| it.contains('('));
    is_variable
        || is_program && !is_code && !among(first, "new class import from const def await return")
}

/// The words of a line. Quotes and `<a b>` keep theirs together, and a comment ends it.
fn words(line: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() && !rest.starts_with('#') {
        let mut closing = None;
        let is_end = |c: char| {
            match (closing, c) {
                (None, '"' | '\'') => closing = Some(c),
                (None, '<') if rest.contains('>') => closing = Some('>'),
                (Some(expected), _) if expected == c => closing = None,
                _ => {}
            }
            closing.is_none() && c.is_whitespace()
        };
        let (word, after) = rest.split_at(rest.find(is_end).unwrap_or(rest.len()));
        found.extend((word != "\\").then_some(word));
        rest = after.trim_start();
    }
    found
}

fn is_plain_word(word: &str) -> bool {
    word.starts_with(char::is_lowercase)
        && word.chars().all(|c| in_word(c) || c == '-' || c == ':')
        && !word.ends_with(':')
}

impl Reader<'_> {
    pub(super) fn read_command_line(
        &mut self,
        text: &Text,
        line: &str,
        source: Source,
        folder: &mut Option<String>,
        mentions: &mut Vec<Mention>,
    ) {
        let words = words(line.strip_prefix("$ ").unwrap_or(line));
        for word in &words {
            let variable =
                word.split_once('=').map_or(word.split_once('$').map(|it| it.1), |it| Some(it.0));
            let variable = variable.map(|it| it.trim_matches(|c| !in_word(c)));
            if let Some(name) = variable
                .filter(|it| name::is_upper(it) && it.contains('_') && it.chars().all(in_word))
            {
                let markup = if source == Source::Span { Markup::Span } else { Markup::Example };
                mentions.push(self.mention(text.range_of(name), name, &[], markup));
            }
        }
        // "oven bake  # --steam for a crust"
        for flag in super::text::comment(line)
            .split(|c| !in_word(c) && c != '-')
            .filter(|it| it.len() > 3 && it.starts_with("--") && is_plain_word(&it[2..]))
        {
            let mut mention = self.mention(text.range_of(flag), flag, &[], Markup::Example);
            mention.name.holders.extend(words.first().map(|it| (*it).to_owned()));
            mentions.push(mention);
        }
        let ends_command = |word: &str| among(word, "&& || | ; &") || word.ends_with(';');
        for mut command in words.split_inclusive(|word| ends_command(word)) {
            let is_end = |word: &&str| {
                among(word, "&& || | ; & <") || word.contains('>') && !word.contains('<')
            };
            command = &command[..command.iter().position(is_end).unwrap_or(command.len())];
            loop {
                if let ["python" | "python3", "-m", module, ..] = command
                    && module.contains('.')
                    && module.chars().all(|c| in_word(c) || c == '.')
                {
                    let range = text.range_of(module);
                    self.add(
                        About::Module,
                        *module,
                        text.locate(range.clone()),
                        text.tone(range.start),
                    );
                }
                command = match command {
                    [first, rest @ ..]
                        if among(first, WRAPPERS) || first.contains('=') || *first == "-y" =>
                    {
                        rest
                    }
                    ["uv" | "poetry" | "pipx" | "pdm", "run", rest @ ..]
                    | ["pnpm" | "yarn" | "npm" | "bundle", "exec" | "dlx", rest @ ..]
                    | ["python" | "python3", "-m", rest @ ..]
                    | ["--from" | "--with", _, rest @ ..] => rest,
                    _ => break,
                };
            }
            match command {
                ["cd", to, ..] => {
                    let to = to.trim_end_matches(';');
                    *folder =
                        Some(folder.take().map_or(to.to_owned(), |from| format!("{from}/{to}")));
                }
                [_, ..] => self.read_command(text, command, source, folder.as_deref()),
                [] => {}
            }
        }
    }

    fn read_command(&mut self, text: &Text, words: &[&str], source: Source, folder: Option<&str>) {
        let add = |reader: &mut Self, about, word: &str| {
            let range = text.range_of(word);
            reader.add(about, word, text.locate(range.clone()), text.tone(range.start));
        };
        let chosen = words
            .windows(2)
            .find(|pair| among(pair[0], "-w --workspace --filter -C --prefix --cwd"));
        for (runner, task, is_certain) in tasks(words) {
            let folder = chosen.map(|pair| pair[1]).or(folder);
            let is_certain = is_certain && source != Source::Untagged;
            add(
                self,
                About::Task(Task {
                    runner,
                    program: words[0].to_owned(),
                    folder: folder.map(str::to_owned),
                    is_certain,
                }),
                task,
            );
        }
        // After `oven tray load`, a doc may say just `tray unload`.
        let implied = self.programs.get(words[0]).filter(|_| source == Source::Span).cloned();
        let skipped = usize::from(implied.is_some());
        let line = implied.into_iter().chain(words.iter().map(|word| (*word).to_owned())).collect();
        let line = Arc::new(CommandLine {
            words: line,
            is_certain: source != Source::Untagged,
            is_span: source == Source::Span,
            is_implied: skipped > 0,
        });
        if let [program, group, next, ..] = words
            && skipped == 0
            && is_plain_word(next)
            && !RUNNERS.iter().any(|it| it.0 == *group)
        {
            self.programs.insert((*group).to_owned(), (*program).to_owned());
        }
        if source != Source::Untagged && skipped == 0 && is_plain_word(words[0]) {
            add(self, About::Program, words[0]);
        }
        let is_install = words.iter().any(|word| among(word, "install add i"));
        // These make the file that they name.
        let makes_files = among(words[0], "touch mkdir cp mv tee git curl wget ln rm echo");
        // A path alone on its line, if it is no script, is a line of some command's output.
        let is_output = words.len() == 1
            && !words[0].starts_with("./")
            && !truthmark_docs::classify::is_code(words[0]);
        for (index, word) in words.iter().enumerate() {
            let bare = word.trim_matches(['"', '\'', ';']);
            let flag = word
                .trim_start_matches('[')
                .split(['=', ']', '[', '|', ','])
                .next()
                .unwrap_or(word);
            let option = index.checked_sub(1).map_or("", |at| words[at]);
            if let Some(about) = chosen_by(words[0], option) {
                let is_ours = words[0] != "cargo" || !among(words[1], "add install update tree");
                for name in bare.split([',', ' ']).filter(|_| is_ours).filter(|it| {
                    is_plain_word(it.trim_start_matches('@').replace('/', "-").as_str())
                }) {
                    add(self, about.clone(), name);
                }
            } else if matches!((words[0], option), ("go", "-run") | ("pytest", "-k"))
                && name::is_compound(bare)
                && bare.chars().all(in_word)
            {
                let name = self.mention(text.range_of(bare), bare, &[], Markup::Example).name;
                add(self, About::Name(name), bare);
            } else if source == Source::Shell
                && matches!(word.as_bytes(), [b'-', letter] if letter.is_ascii_alphabetic())
            {
                add(self, About::Argument(line.clone(), index + skipped), word);
            } else if flag.starts_with("--") && flag.len() > 2 && is_plain_word(&flag[2..]) {
                self.flags.entry(flag.to_owned()).or_default().insert(line.words[0].clone());
                add(self, About::Argument(line.clone(), index + skipped), flag);
            } else if (1..6).contains(&index) && is_plain_word(word) {
                add(self, About::Argument(line.clone(), index + skipped), word);
            } else if let Some((package, extras)) =
                bare.strip_suffix(']').and_then(|it| it.split_once('['))
            {
                for extra in extras
                    .split(',')
                    .map(str::trim)
                    .filter(|it| is_plain_word(it) && !package.is_empty())
                {
                    add(self, About::Extra { package: package.to_owned() }, extra);
                }
            } else if let Some((package, version)) =
                pinned(bare).filter(|_| is_install || words[0] == "docker")
            {
                add(
                    self,
                    About::Version { tool: package.to_owned(), usage: super::Usage::Installs },
                    version,
                );
            } else if bare.contains('/') && path::is_path(bare) && !makes_files && !is_output {
                let is_script = index == 0
                    || index == 1 && among(words[0], "python python3 node bash sh pytest");
                let written = if is_script { path::Written::Run } else { path::Written::Argument };
                self.add_path(text, bare, written, folder);
            }
        }
        if source == Source::Shell && words.len() > 1 {
            add(self, About::Usage(line), words[words.len() - 1]);
        }
    }
}

/// What the value of a package manager's option names.
fn chosen_by(program: &str, option: &str) -> Option<About> {
    match (program, option) {
        ("cargo", "-p" | "--package" | "--example" | "--test" | "--bench") => {
            Some(About::Package(Runner::Cargo))
        }
        ("pnpm", "--filter" | "-F") | ("npm", "-w" | "--workspace") | ("yarn", "workspace") => {
            Some(About::Package(Runner::Npm))
        }
        ("cargo", "--features") | ("uv", "--extra") => {
            Some(About::Extra { package: ".".to_owned() })
        }
        _ => None,
    }
}

/// `oven@1.2`, `oven==1.2` or the image `postgres:15`.
fn pinned(word: &str) -> Option<(&str, &str)> {
    let (package, version) = word.split_once("==").or_else(|| word.rsplit_once(['@', ':']))?;
    let version = version.trim_start_matches('v');
    (version.starts_with(|c: char| c.is_ascii_digit()) && package.contains(char::is_alphabetic))
        .then_some((package, version))
}

/// The tasks that a command runs, each with whether it can be nothing else.
fn tasks<'t>(words: &[&'t str]) -> Vec<(Runner, &'t str, bool)> {
    let is_task = |word: &&&str| is_plain_word(word);
    // An option such as `-C` or `--filter` may choose another file.
    let has_options = words.iter().take_while(|it| **it != "--").any(|it| it.starts_with('-'));
    let runner = RUNNERS.iter().find(|it| it.0 == words[0]).map(|it| it.1);
    let (runner, names, is_certain): (_, Vec<&&str>, _) = match (runner, &words[1..]) {
        (None, ["compose", "up" | "build" | "logs" | "restart", rest @ ..]) => {
            (Runner::Compose, rest.iter().filter(is_task).collect(), true)
        }
        (None, _) => return Vec::new(),
        (Some(Runner::Cargo), rest) => {
            let targets = rest.windows(2).filter(|pair| pair[0] == "--bin");
            (Runner::Cargo, targets.map(|pair| &pair[1]).chain(rest.first()).collect(), false)
        }
        // `just docs::build` runs a recipe of a module.
        (Some(Runner::Just), [name, ..]) if name.contains("::") => return Vec::new(),
        (Some(Runner::Mise), ["run", name, ..]) => (Runner::Mise, vec![name], true),
        (Some(Runner::Mise), _) => return Vec::new(),
        (Some(runner @ Runner::Make), rest) if !has_options => {
            (runner, rest.iter().take_while(is_task).collect(), true)
        }
        (Some(runner @ (Runner::Npm | Runner::Composer | Runner::Deno)), rest) => {
            match rest.iter().position(|word| among(word, "run run-script task")) {
                // Only npm refuses to run a dependency's program.
                Some(at) => (
                    runner,
                    rest.get(at + 1).into_iter().collect(),
                    words[0] == "npm" || rest.get(at + 1).is_some_and(|it| it.contains(':')),
                ),
                None if words[0] == "bun" => {
                    (runner, rest.first().filter(|it| it.contains(':')).into_iter().collect(), true)
                }
                None if words[0] == "npm" => {
                    (runner, rest.first().filter(|it| **it == "test").into_iter().collect(), true)
                }
                None => (
                    runner,
                    rest.first()
                        .filter(|it| !among(it, "install add publish pack audit update link"))
                        .into_iter()
                        .collect(),
                    rest.first().is_some_and(|it| it.contains(':')),
                ),
            }
        }
        (Some(runner), rest) => (runner, rest.first().into_iter().collect(), true),
    };
    names
        .into_iter()
        .filter(is_task)
        .map(|name| (runner, *name, is_certain && !has_options))
        .collect()
}
