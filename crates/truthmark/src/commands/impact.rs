//! `truthmark impact`.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::PathBuf;

use serde_json::json;
use truthmark_docs::evidence::Citations;
use truthmark_docs::{Impact, ImpactSet, Project};
use truthmark_reading::{DEFAULT_BUDGET, ReadingList, Section, best_docs};
use truthmark_repo::text::{count, one_line, printable_line};
use truthmark_repo::{RepoPath, Result, Side};

use crate::cli::Context;
use crate::outcome::Outcome;

/// People see this many files of a list. The JSON has them all.
const FILES_SHOWN: usize = 5;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Take the change since the merge base with REF [default: the default branch]
    #[arg(long, value_name = "REF")]
    base: Option<String>,

    /// The most words that the reading list may hold
    #[arg(long, value_name = "WORDS", default_value_t = DEFAULT_BUDGET)]
    budget: usize,

    /// Ask about these files or folders, changed or not. With --base, narrow the change to them
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let repo = context.repo()?;
    let paths = args.paths.iter().map(|path| repo.path_of(&context.directory, path));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    let paths: Vec<_> = paths.iter().map(|path| path.as_deref().unwrap_or_default()).collect();
    if args.base.is_none() && !paths.is_empty() {
        return of_paths(&Project::open_or_bare(&repo.tree(Side::Worktree)?)?, &paths);
    }
    let (tree, mut changes) = repo.compare(args.base.as_deref(), Side::Worktree)?;
    let is_asked =
        |file: &RepoPath| paths.iter().any(|&it| file.as_str() == it || file.is_under(it));
    changes.files.retain(|change| paths.is_empty() || change.paths().any(is_asked));
    let project = Project::open_or_bare(&tree)?;
    let impact = Impact::of_changes(&project, &changes);
    let set = ImpactSet::new(&project, &impact, Some(&changes), &Citations::default());
    let ReadingList { sections, notes } =
        ReadingList::of(&tree, Some(&project), &changes, args.budget)?;

    let affecting = project.uses_routes().then(|| format!(", affecting {}", docs_and_areas(&set)));
    let summary = format!(
        "{} changed since {}{}. To read: {} in {}.",
        count(changes.files.len(), "file"),
        changes.base.name,
        affecting.unwrap_or_default(),
        count(sections.iter().map(|section| section.words).sum(), "word"),
        count(sections.len(), "section"),
    );
    let best: Vec<_> = sections.iter().map(|section| &section.file).collect();
    let text = reading_list(&sections) + &routes(&set, &best);
    let outcome = Outcome::new(summary, [set.diagnostics.clone(), notes].concat()).text(text);
    Ok(outcome.data(json!({ "impactSet": set, "sections": sections })))
}

fn of_paths(project: &Project<'_>, paths: &[&str]) -> Result<Outcome> {
    let impact = Impact::of_paths(project, paths);
    let set = ImpactSet::new(project, &impact, None, &Citations::default());
    let docs = best_docs(project, &impact.paths);
    let mut text = String::new();
    if !docs.is_empty() {
        let lines = docs
            .iter()
            .map(|found| format!("  {}: {}\n", printable_line(&found.doc), found.reason));
        text = format!("Best docs\n{}\n", lines.collect::<String>());
    }
    text += &routes(&set, &docs.iter().map(|found| &found.doc).collect::<Vec<_>>());
    let summary = match project.uses_routes() {
        true => format!("The routes lead to {}.", docs_and_areas(&set)),
        false => format!("Found {}.", count(docs.len(), "doc")),
    };
    let outcome = Outcome::new(summary, set.diagnostics.clone()).text(text);
    Ok(outcome.data(json!({ "impactSet": set, "docs": docs })))
}

fn docs_and_areas(set: &ImpactSet) -> String {
    let (docs, areas) = (set.affected_truth_docs.len(), set.affected_routes.len());
    format!("{} and {}", count(docs, "doc"), count(areas, "area"))
}

/// Each doc once, so that its sections can be read in one go. Docs and sections are best first.
pub(super) fn reading_list(sections: &[Section]) -> String {
    let mut text = String::new();
    let mut seen = HashSet::new();
    for doc in sections.iter().map(|section| &section.file).filter(|doc| seen.insert(*doc)) {
        let _ = writeln!(text, "  {}", printable_line(doc));
        // What ties the whole doc to the change ends each of its reasons.
        let mut said = HashSet::new();
        for Section { line, end_line, heading, reason, .. } in
            sections.iter().filter(|it| it.file == *doc)
        {
            let reason = match reason.split_once("; ") {
                Some((own, tie)) if !said.insert(tie) => own,
                _ => reason,
            };
            let heading = if heading.is_empty() { String::new() } else { format!(" {heading}") };
            let entry = one_line(&format!("{line}-{end_line}{heading}: {reason}"));
            let _ = writeln!(text, "    {entry}");
        }
    }
    if text.is_empty() { text } else { format!("Lines to read, best first:\n{text}\n") }
}

/// An area's docs are in the order of `best`, and then of their paths.
fn routes(impact: &ImpactSet, best: &[&RepoPath]) -> String {
    let is_changed =
        |doc: &RepoPath| impact.changed_files.binary_search_by(|f| f.path.cmp(doc)).is_ok();
    let doc_line =
        |doc: &RepoPath| format!("{doc}{}", if is_changed(doc) { " (changed)" } else { "" });
    let mut text = String::new();
    for route in &impact.affected_routes {
        let _ = writeln!(text, "{} ({})", route.name, route.source_path);
        let code =
            route.matched_files.iter().filter(|file| route.truth_docs.binary_search(file).is_err());
        list(&mut text, "code", shortened(&code.collect::<Vec<_>>()));
        let mut docs: Vec<_> = route.truth_docs.iter().collect();
        docs.sort_by_key(|doc| best.iter().position(|best| best == doc).unwrap_or(usize::MAX));
        list(&mut text, "docs", shortened(&docs.into_iter().map(doc_line).collect::<Vec<_>>()));
        text.push('\n');
    }
    for doc in &impact.citing_docs {
        let _ = writeln!(text, "{}", printable_line(&doc_line(&doc.path)));
        list(&mut text, "cites", shortened(&doc.cites));
        text.push('\n');
    }
    if !impact.affected_tests.is_empty() {
        text.push_str("Related tests\n");
        list(&mut text, "", shortened(&impact.affected_tests));
    }
    text
}

fn shortened(files: &[impl ToString]) -> impl Iterator<Item = String> {
    let rest = files.len().checked_sub(FILES_SHOWN).filter(|rest| *rest > 0);
    let shown = files.iter().take(FILES_SHOWN).map(ToString::to_string);
    shown.chain(rest.map(|rest| format!("and {rest} more")))
}

/// Indented lines, the first with a label.
pub(super) fn list(
    text: &mut String,
    label: &str,
    items: impl IntoIterator<Item = impl std::fmt::Display>,
) {
    for (index, item) in items.into_iter().enumerate() {
        let _ = writeln!(
            text,
            "  {:5} {}",
            if index == 0 { label } else { "" },
            printable_line(&item.to_string())
        );
    }
}
