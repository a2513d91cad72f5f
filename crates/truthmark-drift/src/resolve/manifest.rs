//! Claims that a manifest decides: tasks, extras and versions.

use truthmark_docs::library::Audience;
use truthmark_facts::Value;
use truthmark_facts::manifest::{self, Runner};
use truthmark_repo::split_name;

use super::Strength::{Explicit, Fair, Strong, Weak};
use super::path::is_placeholder;
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{Task, Usage};
use crate::code::{Place, SourceFile};
use crate::name;

impl Resolver<'_> {
    /// Whether a file lies in the doc's folder, or in one above it.
    fn is_above(&self, file: &SourceFile) -> bool {
        file.path.folder().is_empty() || self.page.doc.path.is_under(file.path.folder())
    }

    pub(super) fn task(&self, task: &Task, word: &str) -> Resolution {
        // The manual of a task runner shows its users' tasks.
        if !self.works_here() && self.surface.is_own_name(&task.program) {
            return Resolution::foreign();
        }
        let is_for_runner = |file: &SourceFile| manifest::runner(&file.path) == Some(task.runner);
        let files: Vec<_> =
            self.surface.manifests().filter(|(file, _)| is_for_runner(file)).collect();
        let is_chosen = |file: &SourceFile| match &task.folder {
            Some(folder) => {
                !file.path.folder().is_empty()
                    && split_name(folder.trim_end_matches('/')).1
                        == split_name(file.path.folder()).1
            }
            None => self.is_above(file),
        };
        let nearest = files
            .iter()
            .filter(|(file, _)| is_chosen(file))
            .max_by_key(|(file, _)| file.path.len());
        // A README that shows no manifest of the reader's own speaks of ours.
        let (path, text) = (&self.page.doc.path, self.page.doc.text());
        let is_readme = path.file_name().starts_with("README")
            && !text.contains("\"scripts\"")
            && nearest.is_some_and(|it| it.0.path.folder() == path.folder());
        let is_inside = self.works_here()
            || self.page.audience == Audience::Users && (is_readme || text.contains("git clone"));
        let anchor = match (is_inside, nearest) {
            (true, Some(_)) if task.is_certain => Anchor(
                if self.works_here() { Explicit } else { Strong },
                "the line runs a task of this repository",
            ),
            (true, _) => Anchor(Fair, "the line runs a task of this repository"),
            (false, _)
                if name::is_compound(word)
                    || self.page.doc.path.file_name().starts_with("README") =>
            {
                Anchor(Fair, "the task's name is distinctive")
            }
            (false, _) => Anchor(Weak, "the task may be the reader's own"),
        };
        let found = nearest.into_iter().chain(&files).find_map(|(file, manifest)| {
            let declared = manifest.tasks.iter().find(|it| it.name == word).map(|it| it.span);
            let program =
                manifest.programs.iter().find(|it| it.name == word && task.runner == Runner::Cargo);
            Some(file.at(declared.or(program.map(|it| it.span))?))
        });
        let is_elsewhere = |place: &Place| {
            nearest.is_some_and(|(file, it)| {
                !it.tasks_open && file.path != place.file.path && !self.is_above(&place.file)
            })
        };
        if found.as_ref().is_some_and(is_elsewhere) && (task.is_certain || task.folder.is_some()) {
            let place = nearest.map(|(file, _)| file.at(Default::default()));
            return match task.folder {
                Some(_) => Resolution {
                    place,
                    ..Resolution::new(Outcome::Missing, anchor.at_most(Fair, anchor.1))
                },
                None => Resolution { place, ..Resolution::new(Outcome::Faded, Anchor::NONE) },
            };
        } else if let Some(place) = found {
            let anchor = if place.file.purpose.is_ours() || self.is_above(&place.file) {
                anchor
            } else {
                Anchor::NONE
            };
            return Resolution::new(Outcome::Found, anchor).at(place);
        }
        let has_program =
            || files.iter().any(|(_, it)| it.dependencies.iter().any(|it| it.name == word));
        let is_file = matches!(task.runner, Runner::Make | Runner::Mise)
            && self
                .surface
                .code
                .paths_named(word.rsplit(':').next().unwrap_or(word))
                .next()
                .is_some();
        let place = nearest.or(files.first()).map(|(file, _)| file.at(Default::default()));
        // A Taskfile above may include the nearest one, and give its tasks a prefix.
        let is_included = task.runner == Runner::Task
            && files.iter().any(|(file, it)| it.tasks_open && self.is_above(file));
        match is_included || nearest.is_some_and(|(_, it)| it.tasks_open) {
            _ if is_file
                || is_placeholder(word) && !self.works_here()
                || !task.is_certain && has_program() =>
            {
                Resolution::unknown("it may be no task")
            }
            true if self
                .surface
                .our_holders(name::main_word(word), crate::code::Look::Bound)
                .iter()
                .any(|it| it.text().contains(word)) =>
            {
                Resolution::unknown("the file takes tasks from elsewhere")
            }
            true => Resolution { place, ..Resolution::new(Outcome::Faded, Anchor::NONE) },
            false => Resolution { place, ..Resolution::new(Outcome::Missing, anchor) },
        }
    }

    pub(super) fn installed_program(&self, word: &str) -> Resolution {
        let mut manifests = self.surface.manifests().filter(|(file, _)| file.purpose.is_ours());
        let found = manifests.find_map(|(file, it)| {
            Some(file.at(it.programs.iter().find(|it| it.name == word)?.span))
        });
        // An audit would search history for every `git` and `curl`, so it asks only about `oven-admin`.
        let is_worth_tracing = || {
            !self.is_quick
                || word.rmatch_indices('-').any(|(at, _)| self.surface.is_own_name(&word[..at]))
        };
        match found {
            Some(place) => {
                Resolution::new(Outcome::Found, Anchor(Fair, "a manifest installed this program"))
                    .at(place)
            }
            None if self.surface.is_own_name(word)
                || !is_worth_tracing()
                || self.surface.code.paths_named(word).next().is_some() =>
            {
                Resolution::foreign()
            }
            None => Resolution::new(Outcome::Missing, Anchor::NONE),
        }
    }

    pub(super) fn package(&self, runner: Runner, word: &str) -> Resolution {
        let file_name = if runner == Runner::Cargo { "Cargo.toml" } else { "package.json" };
        let files: Vec<_> =
            self.surface.manifests().filter(|it| it.0.path.file_name() == file_name).collect();
        let strength = if self.works_here() && !is_placeholder(word) { Strong } else { Fair };
        let anchor = Anchor(strength, "the line chooses a package of this workspace");
        let found = files.iter().find_map(|(file, it)| {
            let is_it = |name: &str| name == word || name.ends_with(&format!("/{word}"));
            let name = it.name.as_ref().filter(|it| is_it(&it.name) || is_it(file.path.folder()));
            let used = it.dependencies.iter().find(|it| it.name == word);
            Some(file.at(name.map(|it| it.span).or(used.map(|it| it.span))?))
        });
        match (found, files.first()) {
            (Some(place), _) => Resolution::new(Outcome::Found, anchor).at(place),
            _ if self.surface.code.paths_named(word).next().is_some()
                || files.iter().any(|it| it.0.text().contains(&format!("\"{word}\""))) =>
            {
                Resolution::unknown("a file or a target has the name")
            }
            (None, Some((file, _))) if files.len() > 1 || runner == Runner::Cargo => {
                Resolution::new(Outcome::Missing, anchor).at(file.at(Default::default()))
            }
            _ => Resolution::foreign(),
        }
    }

    pub(super) fn extra(&self, package: &str, word: &str) -> Resolution {
        let is_named = |it: &manifest::Manifest| match package.trim_end_matches('/') {
            "." => true,
            _ => it.name.as_ref().is_some_and(|it| name::same(&it.name, package)),
        };
        let python = self.surface.manifests().filter(|(file, _)| {
            matches!(file.path.file_name(), "pyproject.toml" | "setup.cfg" | "setup.py")
                || package == "." && file.path.file_name() == "Cargo.toml"
        });
        let files: Vec<_> = python.filter(|(_, it)| is_named(it)).collect();
        let strength = match package.trim_end_matches('/') {
            _ if is_placeholder(word)
                || word.starts_with("extra")
                || word.starts_with("feature") =>
            {
                Weak
            }
            "." if self.works_here() => Strong,
            "." if self.page.audience == Audience::Users => Fair,
            "." => Weak,
            _ => Explicit,
        };
        let anchor = Anchor(strength, "the line installs our package");
        let found = files.iter().find_map(|(file, it)| {
            Some(file.at(it.extras.iter().find(|it| name::same(&it.name, word))?.span))
        });
        match (found, files.first()) {
            (Some(place), _) => Resolution::new(Outcome::Found, anchor).at(place),
            (None, None) => Resolution::foreign(),
            _ if files.iter().any(|(_, it)| it.extras_open) => {
                Resolution::unknown("a script supplies the extras")
            }
            (None, Some((file, _))) => {
                Resolution::new(Outcome::Missing, anchor).at(file.at(Default::default()))
            }
        }
    }

    pub(super) fn version(&self, tool: &str, stated: &str, usage: Usage) -> Resolution {
        let mut required = Vec::new();
        for (file, manifest) in self.surface.manifests().filter(|(file, _)| file.purpose.is_ours())
        {
            let is_it = |name: &str| name.eq_ignore_ascii_case(tool);
            let toolchains = manifest.toolchains.iter().map(|it| (true, it));
            let all = toolchains
                .chain(manifest.dependencies.iter().map(|it| (false, it)))
                .filter(|it| is_it(&it.1.name));
            required.extend(all.filter_map(|(is_toolchain, it)| {
                Some((is_toolchain, it.version.as_deref()?, file.at(it.span)))
            }));
            let own = manifest
                .version
                .as_ref()
                .filter(|_| manifest.name.as_ref().is_some_and(|it| is_it(&it.name)));
            required.extend(
                own.filter(|_| usage == Usage::Installs)
                    .map(|it| (false, it.name.as_str(), file.at(it.span))),
            );
        }
        let is_general =
            matches!(self.page.doc.path.folder().split('/').next(), Some("" | "docs" | "doc"));
        if !is_general || required.iter().any(|it| self.is_above(&it.2.file)) {
            required.retain(|it| self.is_above(&it.2.file));
        }
        let said = numbers(stated);
        let equal = required.iter().find(|it| numbers(it.1).starts_with(&said));
        let lowest =
            required.iter().filter(|it| !numbers(it.1).is_empty()).min_by_key(|it| numbers(it.1));
        let Some((is_toolchain, version, place)) = equal.or(lowest) else {
            return Resolution::foreign();
        };
        // A pin such as `.nvmrc` says what contributors use, and not what users need.
        let is_floor = *is_toolchain
            && (version.contains(['>', '^', '~'])
                || matches!(place.file.path.file_name(), "go.mod" | "Cargo.toml"));
        let anchor = match usage {
            Usage::Requires if is_floor => {
                Anchor(Strong, "the doc gives the lowest version that works")
            }
            Usage::Names if !self.works_here() => {
                Anchor(super::Strength::None, "the doc may speak of any version")
            }
            Usage::Names
                if !is_toolchain
                    && said.first() < numbers(version).first()
                    && said.first() > Some(&0) =>
            {
                Anchor(Strong, "the doc names the version in use")
            }
            _ => Anchor(Weak, "the doc names the version in use"),
        };
        let outcome = match equal {
            Some(_) => Outcome::Found,
            None if said < numbers(version) => Outcome::Differs,
            None => return Resolution::unknown("the doc asks for more than the manifest"),
        };
        Resolution {
            value: Some(Value::Name((*version).to_owned())),
            ..Resolution::new(outcome, anchor).at(place.clone()).of(tool)
        }
    }
}

/// `[3, 11]` for `>=3.11,<4`.
fn numbers(version: &str) -> Vec<u32> {
    let first = version.trim_start_matches(['>', '=', '^', '~', 'v', ' ']);
    let first = first.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
    first.split('.').map_while(|part| part.parse().ok()).collect()
}
