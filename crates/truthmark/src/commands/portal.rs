//! `truthmark portal`.

use std::path::PathBuf;

use serde_json::json;
use truthmark_claims::{LEDGER_FOLDER, Survey};
use truthmark_docs::Project;
use truthmark_drift::Drift;
use truthmark_portal::{DriftRun, Portal, default_folder};
use truthmark_repo::sharing::Sharing;
use truthmark_repo::text::count;
use truthmark_repo::{Folder, Result, Severity, View};

use crate::cli::Context;
use crate::outcome::{Outcome, tally};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Write the site to DIR [default: generated/portal in the workspace]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Mark the lines made false by what changed since the merge base with REF
    #[arg(long, value_name = "REF", conflicts_with = "all")]
    base: Option<String>,

    /// Audit the docs, and mark each false line with the commit that broke it
    #[arg(long)]
    all: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let (repo, base) = (context.repo()?, args.base.as_deref());
    let (tree, changes) = repo.view(base.map_or(View::Worktree, |_| View::Since(base)))?;
    let project = Project::open(&tree)?;
    let drift = Drift::new(&tree, project.as_ref());
    let report = match &changes {
        Some(changes) => Some(drift.of(changes)?),
        None => args.all.then(|| super::drift::audit(&drift)).transpose()?,
    };
    let checked = report.as_ref().map(|report| DriftRun { report, base });
    let sharing = Sharing::of(&repo)?;
    let survey = match tree.is_folder(LEDGER_FOLDER) {
        true => Survey::of(&tree, project.as_ref(), None, &[], Some(&sharing))?,
        false => Survey::default(),
    };
    let site = Portal {
        tree: &tree,
        sharing: &sharing,
        survey: &survey,
        project: project.as_ref(),
        drift: checked,
    }
    .render();

    let (shown, place) = match &args.output {
        Some(output) => (output.display().to_string(), context.path(output)),
        None => {
            let folder = default_folder(&tree, project.as_ref())?;
            (folder.to_string(), folder.under(repo.root()))
        }
    };
    let folder = Folder::create(&place)?;
    let files = site.write(&folder)?;

    let findings = report.as_ref().map(|report| &report.diagnostics);
    let marked =
        |severity| findings.map(|all| all.iter().filter(|d| d.severity == severity).count());
    let data = json!({
        "output": shown,
        "base": base,
        "docs": site.docs,
        "pages": site.pages(),
        "written": files.written,
        "removed": files.removed,
        "errors": marked(Severity::Error),
        "reviews": marked(Severity::Review),
    });
    let marks = findings.map(|all| format!(", with {} marked", tally(all))).unwrap_or_default();
    let (docs, index) = (count(site.docs, "doc"), folder.path().join("index.html"));
    let summary = format!("Rendered {docs} to {shown}{marks}.");
    Ok(Outcome::new(summary, site.diagnostics).data(data).text(format!("Open {}", index.display())))
}
