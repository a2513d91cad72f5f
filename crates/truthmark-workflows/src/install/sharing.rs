//! Files of ours that will reach no teammate: git ignores them, or another tool overwrites them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule};

use super::draft::Draft;
use super::managed::Part;
use super::plan::{Purpose, Step};
use super::text::block::Markers;

pub const RULES: &[&Rule] = &[&IGNORED, &OVERWRITTEN];

const IGNORED: Rule = Rule {
    code: "generated-ignored",
    category: Category::GeneratedSurface,
    summary: "Git ignores a file that `init` wrote",
    explanation: "The file works in this checkout, but is never committed, so it reaches no \
        teammate and no CI job.",
    help: "commit it with `git add --force`, or except it in `.gitignore`",
};

const OVERWRITTEN: Rule = Rule {
    code: "generated-overwritten",
    category: Category::GeneratedSurface,
    summary: "Another generator will overwrite a file that `init` wrote",
    explanation: "The repository builds its agent files with another tool, or the file says that \
        it is generated. That tool's next run drops what `init` added.",
    help: "copy our text into that tool's sources, or run `truthmark init` after it",
};

/// A tool that builds agent files from sources of its own.
struct Generator {
    name: &'static str,
    /// The file or folder whose presence shows that the tool writes these files.
    source: &'static str,
    part: Part,
    /// For whole files, which the tool removes only if told to: the folder that it empties, and
    /// the settings file in which `"delete": true` tells it.
    empties: Option<(&'static str, &'static str)>,
}

const fn rewrites(name: &'static str, source: &'static str, part: Part) -> Generator {
    Generator { name, source, part, empties: None }
}

const fn rulesync_empties(source: &'static str, folder: &'static str) -> Generator {
    Generator {
        empties: Some((folder, "rulesync.jsonc")),
        ..rewrites("rulesync", source, Part::File)
    }
}

const GENERATORS: [Generator; 8] = [
    rewrites("Ruler", ".ruler", Part::Block),
    rewrites("ai-rulez", ".ai-rulez", Part::Block),
    rewrites("ai-rulez", "ai-rulez.yaml", Part::Block),
    rewrites("rulesync", ".rulesync/rules", Part::Block),
    rewrites("rulesync", ".rulesync/hooks.json", Part::Hook),
    rulesync_empties(".rulesync/skills", "skills"),
    rulesync_empties(".rulesync/subagents", "agents"),
    rulesync_empties(".rulesync/commands", "commands"),
];

static DELETES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[^/\n]*"delete"\s*:\s*true"#).expect("the pattern is valid")
});

pub fn add_notes(draft: &mut Draft) {
    let is_written =
        |step: &&Step| step.edit.after.is_some() && !matches!(step.purpose, Purpose::Remove(..));
    let steps: Vec<_> = draft.plan.steps.iter().filter(is_written).collect();
    let tree = draft.checkout.tree;
    // A tracked file is shared, whatever the ignore rules say.
    let paths = || steps.iter().map(|step| &step.edit.path).filter(|path| tree.get(path).is_none());
    let ignored = tree.ignored(paths());
    let ignored = paths().filter(|path| ignored.contains(path.as_str()));
    let mut notes = grouped(&IGNORED, ignored.map(|path| ("git ignores".to_owned(), path)));
    let overwritten = steps.iter().filter_map(|step| {
        Some((format!("{} will overwrite", generator_of(draft, step)?), &step.edit.path))
    });
    notes.extend(grouped(&OVERWRITTEN, overwritten));
    draft.plan.notes.extend(notes);
}

fn generator_of(draft: &Draft, step: &Step) -> Option<&'static str> {
    let Purpose::Install(part, _) = step.purpose else { return None };
    let (path, folder) = (&step.edit.path, draft.checkout.tree.repo().folder());
    let empties = |(emptied, settings): (&str, &str)| {
        let settings = draft.checkout.source(&RepoPath::known(settings)).ok().flatten();
        path.split('/').nth(1) == Some(emptied)
            && settings.is_some_and(|s| DELETES.is_match(s.text()))
    };
    let known = GENERATORS.iter().find(|generator| {
        generator.part == part
            && folder.exists(&RepoPath::known(generator.source))
            && generator.empties.is_none_or(empties)
    });
    let says_so = || {
        let source = draft.checkout.source(path).ok().flatten().filter(|_| part == Part::Block)?;
        let ours = Markers::scan(source.text()).block().map(|block| block.whole.start);
        let head = &source.text()[..ours.unwrap_or(source.text().len())];
        truthmark_reading::says_it_is_generated(head).then_some("its generator")
    };
    known.map(|generator| generator.name).or_else(says_so)
}

/// One finding for each cause and top folder, since one rule often hides dozens of files.
fn grouped<'a>(
    rule: &'static Rule,
    files: impl Iterator<Item = (String, &'a RepoPath)>,
) -> Vec<Diagnostic> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (cause, path) in files {
        groups.entry((path.split('/').next(), cause)).or_default().push(path.as_str());
    }
    let finding = |((top, cause), paths): ((Option<&str>, String), Vec<&str>)| {
        let finding = match paths[..] {
            [path] => rule.review(format!("{cause} {path}")),
            _ => rule
                .review(format!("{cause} {} files in {}/", paths.len(), top.unwrap_or_default()))
                .with_note(paths.join(", ")),
        };
        finding.in_file(paths[0]).with_field("files", paths)
    };
    groups.into_iter().map(finding).collect()
}
