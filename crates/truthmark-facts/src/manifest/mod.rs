//! What a package says about itself: its name, programs, tasks, dependencies and toolchain.
//!
//! ```
//! let text = r#"{ "name": "oven", "scripts": { "bake": "node bake.js" } }"#;
//! let manifest = truthmark_facts::manifest::read("package.json", text).unwrap();
//! assert_eq!(manifest.tasks[0].name, "bake");
//! ```
//!
//! Every format is first read into a list of entries, and `table` says what each entry means.

mod entries;
mod recipes;
mod table;

use self::entries::Entry;
use self::table::{Format, Meaning};
use crate::names::is_key_char;
use crate::{MAX_PARSED_BYTES, Span, file_name};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub name: Option<Named>,
    pub version: Option<Named>,
    /// It is never published.
    pub private: bool,
    /// Those that the manifest names. Cargo's `src/main.rs` and Go's `package main` need no entry.
    pub programs: Vec<Program>,
    pub tasks: Vec<Task>,
    /// There may be other tasks: an include, a pattern rule, a syntax error. A Makefile can always
    /// build files, so this says nothing of its names that have a dot or a slash.
    pub tasks_open: bool,
    /// Python's extras and Cargo's features.
    pub extras: Vec<Named>,
    /// There may be other extras, as when a build script supplies them.
    pub extras_open: bool,
    /// Container images among them, each with its tag as its version.
    pub dependencies: Vec<Requirement>,
    /// By names such as `python`, `node`, `go` and `rust`.
    pub toolchains: Vec<Requirement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub name: String,
    pub span: Span,
    /// As written: `./bin/oven.js`, `oven.cli:main` or `src/bin/oven.rs`.
    pub entry: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub runner: Runner,
    pub name: String,
    pub span: Span,
}

/// The program that runs a task. `Npm` stands for pnpm, Yarn and Bun too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Runner {
    Npm,
    Make,
    Just,
    Task,
    Poe,
    Compose,
    Cargo,
    Composer,
    Deno,
    Mise,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub name: String,
    /// As written, such as `>=3.11`.
    pub version: Option<String>,
    pub span: Span,
}

pub fn is_manifest(path: &str) -> bool {
    table::of(path).is_some()
}

/// The runner whose tasks a file of this name can hold, even if it holds none.
pub fn runner(path: &str) -> Option<Runner> {
    let (format, rows) = table::of(path)?;
    let in_rows = rows.iter().find_map(|(_, meaning)| match meaning {
        Meaning::Task(runner) => Some(*runner),
        _ => None,
    });
    if let Format::Recipes(runner) = format { Some(runner) } else { in_rows }
}

/// `None` if the path is not that of a manifest. One that does not parse is empty and open.
pub fn read(path: &str, text: &str) -> Option<Manifest> {
    let (format, rows) = table::of(path)?;
    let unread = Manifest { tasks_open: true, extras_open: true, ..Manifest::default() };
    let entries = match format {
        _ if text.len() > MAX_PARSED_BYTES => None,
        Format::Recipes(runner) => return Some(recipes::read(runner, file_name(path), text)),
        Format::Tree(extension) => entries::of_tree(extension, text),
        Format::Xml => entries::of_xml(text),
        Format::Ini => Some(entries::of_ini(text)),
        Format::Words => Some(entries::of_words(text)),
    };
    let Some(entries) = entries else { return Some(unread) };
    // A script may compute anything.
    let mut manifest = if path.ends_with(".py") { unread } else { Manifest::default() };
    for (index, entry) in entries.iter().enumerate() {
        let meanings = rows.iter().filter(|(patterns, _)| entry.matches(patterns));
        let beside = |key| entry.beside(&entries, index, key);
        meanings.for_each(|(_, meaning)| manifest.add(*meaning, entry, &beside));
    }
    if manifest.name.is_none() {
        manifest.programs.retain(|it| !it.name.is_empty());
    }
    // `"bin": "./oven.js"` is called as the package is, without its scope.
    for program in manifest.programs.iter_mut().filter(|it| it.name.is_empty()) {
        let package = manifest.name.as_ref().and_then(|it| it.name.rsplit('/').next());
        program.name = package.unwrap_or_default().to_owned();
    }
    Some(manifest)
}

impl Manifest {
    fn add(
        &mut self,
        meaning: Meaning,
        entry: &Entry,
        beside: &dyn Fn(&'static str) -> Option<String>,
    ) {
        let (key, span) = (entry.key().to_owned(), entry.span);
        let value = entry.value.as_ref().map(|it| it.name.clone());
        match (meaning, entry.value.clone()) {
            (Meaning::Name, value) => self.name = self.name.take().or(value),
            (Meaning::Version, value) => self.version = self.version.take().or(value),
            (Meaning::PrivateIf(mark), Some(value)) => self.private |= value.name.starts_with(mark),
            (Meaning::ProgramByKey, _) => {
                self.programs.push(Program { name: key, span, entry: value });
            }
            (Meaning::ProgramOfPackage, Some(_)) => {
                self.programs.push(Program { name: String::new(), span, entry: value });
            }
            // `oven`, `bin/oven` or `oven = oven.cli:main`.
            (Meaning::Program, Some(Named { name, span })) => {
                let (name, entry) = match name.split_once('=') {
                    Some((name, entry)) => (name.trim(), Some(entry.trim().to_owned())),
                    None if name.contains('/') => (file_name(&name), value),
                    None => (name.as_str(), beside("path")),
                };
                self.programs.push(Program { name: name.to_owned(), span, entry });
            }
            (Meaning::Task(_), _) if key == "<<" => self.tasks_open = true,
            (Meaning::Task(runner), _) if key != entries::ITEM => {
                self.tasks.push(Task { runner, name: key, span });
            }
            (Meaning::Task(runner), Some(Named { name, span })) => {
                self.tasks.push(Task { runner, name, span });
            }
            (Meaning::MoreTasks, _) => self.tasks_open = true,
            (Meaning::Extra, _) => self.extras.push(Named { name: key, span }),
            (Meaning::OptionalDependency, _) => {
                let name = entry.path[entry.path.len() - 2].clone();
                self.extras.push(Named { name, span });
            }
            (Meaning::MoreExtrasIf(mark), value) => {
                self.extras_open |= value.is_none_or(|it| it.name.contains(mark));
            }
            (Meaning::DependencyByKey, _) => {
                let version = value.or_else(|| beside("version"));
                self.dependencies.push(Requirement { name: key, version, span });
            }
            (Meaning::Dependency, Some(value)) => {
                let requirement = requirement(&value);
                let version = requirement.version.clone().or_else(|| beside("version"));
                self.dependencies.push(Requirement { version, ..requirement });
            }
            (Meaning::Image, Some(Named { name, span })) => {
                let image = name.split_whitespace().find(|it| !it.starts_with("--"));
                let image = image.and_then(|it| it.split('@').next()).unwrap_or_default();
                let (name, tag) = image.rsplit_once(':').filter(|it| !it.1.contains('/')).unzip();
                let version = tag.map(str::to_owned);
                let name = name.unwrap_or(image).to_owned();
                self.dependencies.extend((!image.contains('$')).then_some(Requirement {
                    name,
                    version,
                    span,
                }));
            }
            (Meaning::Toolchain(name), Some(Named { name: version, span })) => {
                let name = if name.is_empty() { &key } else { name };
                // asdf and Dart have names of their own.
                let name = match name {
                    "nodejs" => "node",
                    "golang" => "go",
                    "sdk" => "dart",
                    name => name,
                };
                let (name, version) = (name.to_owned(), Some(version));
                self.toolchains.push(Requirement { name, version, span });
            }
            (Meaning::Tool, Some(value)) => self.toolchains.push(requirement(&value)),
            _ => {}
        }
    }
}

/// `httpx[http2] >=0.27; python_version > "3"`, `pnpm@9.1.0` or `org.example:oven:1.2`.
fn requirement(written: &Named) -> Requirement {
    let text = written.name.split(';').next().unwrap_or_default();
    let text = if text.matches(':').count() == 2 { text.split_once(':').unzip().1 } else { None }
        .unwrap_or(text);
    let (name, rest) =
        text.split_at(text.find(|c| !is_key_char(c) && c != '/').unwrap_or(text.len()));
    let version = rest.rsplit(']').next().unwrap_or(rest).trim_matches([' ', '@', ':', '(', ')']);
    let version = version.split("+sha").next().filter(|it| !it.is_empty());
    Requirement { name: name.to_owned(), version: version.map(str::to_owned), span: written.span }
}
