//! `truthmark drift`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use truthmark_docs::Project;
use truthmark_docs::library::{Library, SkipReason, Skipped};
use truthmark_drift::{Checker, Drift, Explanation, Report};
use truthmark_repo::text::count;
use truthmark_repo::{Changes, Error, RepoPath, Result, Severity, Tree, View};

use crate::cli::{Context, FormatArg};
use crate::outcome::{Outcome, tally};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check all that changed since the merge base with REF [default: the main branch]
    #[arg(long, value_name = "REF", group = "scope")]
    base: Option<String>,

    /// Check what is staged for the next commit
    #[arg(long, group = "scope")]
    staged: bool,

    /// Audit the docs as they stand, and name the commit that broke each line
    #[arg(long, group = "scope")]
    all: bool,

    /// Apply the repairs that are certain: renames, moves and plain values
    #[arg(long)]
    fix: bool,

    /// Print those repairs as a unified diff, and write nothing
    #[arg(long, conflicts_with = "fix")]
    diff: bool,

    /// Say how each mention on one line resolved, and why it was or was not reported
    #[arg(long, value_name = "FILE:LINE", conflicts_with_all = ["fix", "diff", "docs"])]
    why: Option<String>,

    /// Fail on reviews too
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    format: FormatArg,

    /// Read only these docs, or the docs in these folders
    #[arg(value_name = "DOC")]
    docs: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let repo = context.repo()?;
    // A sandbox may keep the git directory read-only. A second writer is still noticed.
    let _lock = args.fix.then(|| repo.lock().ok());
    let (tree, changes) = repo.view(match &args {
        Args { all: true, .. } => View::Worktree,
        Args { staged: true, .. } => View::Staged,
        Args { base, .. } => View::Since(base.as_deref()),
    })?;
    let (project, only) = (Project::open(&tree)?, chosen_docs(&args.docs, &tree, context)?);
    let drift = Drift { only: &only, ..Drift::new(&tree, project.as_ref()) };
    if let Some(place) = &args.why {
        return why(place, drift, changes.as_ref(), context);
    }
    let mut report = match &changes {
        Some(changes) => drift.of(changes)?,
        None => audit(&drift)?,
    };
    if args.fix {
        report.fix(&tree)?;
    }
    let diff = args.diff.then(|| report.diff(&tree)).transpose()?;
    let fixed = report.diagnostics.iter().filter(|d| d.severity == Severity::Action).count();
    let mut data = json!({
        "base": changes.as_ref().map(|changes| &changes.base.name),
        "changedFiles": changes.as_ref().map(|changes| changes.files.len()),
        "docs": report.docs,
        "fixed": fixed,
        "skipped": report.skipped,
    });
    let summary = summary(&report, changes.as_ref(), fixed);
    let outcome = Outcome::new(summary, report.diagnostics).strict(args.strict);
    let Some(diff) = diff else { return Ok(outcome.data(data)) };
    data["diff"] = json!(diff);
    Ok(outcome.data(data).verbatim(diff))
}

fn why(place: &str, drift: Drift, changes: Option<&Changes>, context: &Context) -> Result<Outcome> {
    let usage =
        || Error::usage(format!("`{place}` is not a line of a doc, such as `README.md:12`"));
    let (file, line) = place.rsplit_once(':').ok_or_else(usage)?;
    let only = chosen_docs(&[file.into()], drift.tree, context)?;
    let checker = Checker::new(Drift { only: &only, ..drift }, changes)?;
    let doc = checker.library.docs.iter().find(|doc| only.contains(&doc.path)).ok_or_else(usage)?;
    let is_in_doc = |line: &usize| (1..=doc.source.line_count()).contains(line);
    let mentions = checker.why(doc, line.parse().ok().filter(is_in_doc).ok_or_else(usage)?)?;
    let describe = |it: &Explanation| {
        let before = it.before.as_ref().map(|it| format!("  before: {it}\n")).unwrap_or_default();
        let verdict = it.severity.map_or("not reported", Severity::as_str);
        format!(
            "{} `{}`\n{before}  now: {}\n  {verdict}: {}\n",
            it.kind, it.text, it.now, it.reason
        )
    };
    let text: String = mentions.iter().map(describe).collect();
    let library = Library::read(drift.tree, drift.project, &[]);
    let skipped = library.skipped.into_iter().find(|it| it.path == doc.path).map(|it| it.reason);
    let unread =
        skipped.as_ref().map(|it| format!(" The doc is read only when it is named ({it})."));
    let summary =
        format!("{place} has {}.{}", count(mentions.len(), "mention"), unread.unwrap_or_default());
    Ok(Outcome::new(summary, Vec::new())
        .text(text)
        .data(json!({ "mentions": mentions, "skipped": skipped })))
}

/// Empty if all docs are to be read.
fn chosen_docs(arguments: &[PathBuf], tree: &Tree, context: &Context) -> Result<Vec<RepoPath>> {
    let choose = |argument: &PathBuf| match tree.repo().path_of(&context.directory, argument)? {
        Some(path) => Drift::doc_or_folder(tree, &path).map(Some),
        None => Ok::<_, Error>(None),
    };
    let chosen: Vec<_> = arguments.iter().map(choose).collect::<Result<_>>()?;
    Ok(chosen.into_iter().collect::<Option<_>>().unwrap_or_default())
}

/// The bar goes to stderr, and only to a terminal.
pub(super) fn audit(drift: &Drift) -> Result<Report> {
    let style = ProgressStyle::with_template("{msg:28} {bar:30} {pos}/{len}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    let report = drift.audit(&|progress| {
        bar.set_message(progress.stage);
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
    });
    bar.finish_and_clear();
    report
}

fn summary(report: &Report, changes: Option<&Changes>, fixed: usize) -> String {
    let docs = count(report.docs, "doc");
    let scope = match changes {
        Some(Changes { base, files }) => {
            format!(
                "Checked {docs} against {} since {}",
                count(files.len(), "changed file"),
                base.name
            )
        }
        None => format!("Audited {docs}"),
    };
    let fixable = report.diagnostics.iter().filter(|finding| finding.fix.is_some()).count();
    let found = tally(&report.diagnostics);
    let result = match (fixed, fixable) {
        (0, 0) => format!("{scope}: {found}."),
        (0, _) => format!("{scope}: {found}. `--fix` would repair {fixable}."),
        _ => format!("{scope}: fixed {fixed}, with {found} left."),
    };
    let is_unread = |it: &&Skipped| it.reason == SkipReason::UnknownFormat;
    let formats: BTreeSet<_> =
        report.skipped.iter().filter(is_unread).filter_map(|it| it.path.extension()).collect();
    let formats = formats.iter().map(|it| format!(".{it}")).collect::<Vec<_>>().join(", ");
    let unread = if formats.is_empty() { formats } else { format!(" (not read: {formats})") };
    match report.skipped.len() {
        0 => result,
        all => format!("{result} Skipped {}{unread}; `--json` says why.", count(all, "doc")),
    }
}
