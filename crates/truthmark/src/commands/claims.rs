//! `truthmark claims`.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::json;
use truthmark_audit::Scope;
use truthmark_claims::{Claim, REFUSED, Recording, State, Tally, Verdict, within_budget};
use truthmark_repo::text::{count, printable};
use truthmark_repo::{Error, MAX_FILE_BYTES, Repo, Result, Source, read_named_source};

use crate::cli::Context;
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Hand out the next claims to judge: the stale, the new and the false
    Next {
        /// Only the claims that were written or made stale since the merge base with REF
        #[arg(long, value_name = "REF")]
        base: Option<String>,

        /// Stop after this many words of claims
        #[arg(long, value_name = "WORDS", default_value_t = 4000)]
        budget: usize,

        /// Only these docs, or the docs in these folders
        #[arg(value_name = "DOC")]
        docs: Vec<PathBuf>,
    },
    /// Check verdicts, and store the good ones in the ledger
    Record {
        /// Who judged, such as the model's name
        #[arg(long, value_name = "NAME", default_value = "an agent")]
        by: String,

        /// Check the verdicts, and write nothing
        #[arg(long)]
        dry_run: bool,

        /// One verdict to a line, as JSON; `-` for standard input
        #[arg(value_name = "FILE")]
        file: PathBuf,
    },
    /// Show how much of each doc is verified, stale, false and new
    Status {
        /// Only these docs, or the docs in these folders
        #[arg(value_name = "DOC")]
        docs: Vec<PathBuf>,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Outcome> {
    let repo = context.repo()?;
    match args.action {
        Action::Next { base, budget, docs } => {
            next(&repo, &scope(base, &docs, &repo, context)?, budget)
        }
        Action::Record { by, dry_run, file } => {
            record(&repo, &input(&file, context)?, Recording { by: &by, dry_run })
        }
        Action::Status { docs } => status(&repo, &scope(None, &docs, &repo, context)?),
    }
}

pub(super) fn scope(
    base: Option<String>,
    docs: &[PathBuf],
    repo: &Repo,
    context: &Context,
) -> Result<Scope> {
    let paths = docs.iter().map(|doc| repo.path_of(&context.directory, doc));
    // The top of the repository stands for all docs.
    let only: Option<Vec<_>> = paths.collect::<Result<Vec<_>>>()?.into_iter().collect();
    Ok(Scope { base, only: only.unwrap_or_default() })
}

fn next(repo: &Repo, scope: &Scope, budget: usize) -> Result<Outcome> {
    let (survey, _) = scope.survey(repo, budget.max(1))?;
    let work = survey.work();
    let batch = within_budget(&work, budget);
    let remaining = work.len() - batch.len();
    let summary = match (batch.len(), remaining) {
        (0, _) => "No claim needs a look.".to_owned(),
        (shown, 0) => format!("{} to look at.", count(shown, "claim")),
        (shown, _) => format!("{} to look at, and {remaining} after these.", count(shown, "claim")),
    };
    let text: Vec<_> = batch.iter().map(|claim| describe(claim)).collect();
    let data = json!({"claims": batch, "remaining": remaining, "skipped": survey.skipped});
    Ok(Outcome::new(summary, survey.problems.clone()).data(data).text(printable(&text.join("\n"))))
}

fn describe(claim: &Claim) -> String {
    let state = match claim.state {
        State::Stale => "stale",
        State::False => "false",
        _ => "new",
    };
    let mut text = format!("{}:{} {state}\n", claim.file, claim.line);
    let mut add = |label: &str, lines: &str| {
        for line in lines.lines() {
            let _ = writeln!(text, "{}", format!("  {label}{line}").trim_end());
        }
    };
    add("> ", &claim.text);
    claim.why.iter().for_each(|why| add("why: ", why));
    for lapse in &claim.changed {
        add("", &lapse.message);
        lapse.quote.iter().for_each(|old| add("  - ", old));
        lapse.now.iter().for_each(|now| add("  + ", &now.text));
    }
    claim.findings.iter().for_each(|finding| add("drift: ", finding));
    claim.declarations.iter().for_each(|place| add("declared: ", place));
    text
}

fn input(file: &Path, context: &Context) -> Result<Source> {
    if file != Path::new("-") {
        return read_named_source(&context.path(file));
    }
    let mut bytes = Vec::new();
    (std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", file))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::TooLarge("standard input".to_owned()));
    }
    Ok(Source::decode("-", &bytes).with_bare_cr_as_lf())
}

fn record(repo: &Repo, input: &Source, recording: Recording) -> Result<Outcome> {
    let given = Verdict::read_all(input);
    let verdicts: Vec<_> = given.iter().filter_map(|(_, verdict)| verdict.clone().ok()).collect();
    let recorded = truthmark_claims::record(repo, &verdicts, recording)?;

    let (mut results, mut accepted) = (recorded.results.into_iter(), Vec::new());
    let (mut findings, mut refused) = (Vec::new(), Vec::new());
    for (at, verdict) in given {
        let (file, line) =
            verdict.as_ref().map_or((None, None), |v| (Some(v.file.clone()), v.line));
        match verdict.and_then(|_| results.next().expect("one for each verdict")) {
            Ok(claim) => accepted.push(claim),
            Err(reason) => {
                let place = file.as_ref().zip(line).map(|(file, line)| format!("{file}:{line}: "));
                let message = format!("{}{reason}", place.unwrap_or_default());
                findings.push(REFUSED.error(message).at_line(input, at));
                refused.push(json!({"file": file, "line": line, "reason": reason}));
            }
        }
    }
    findings.extend(recorded.problems);
    let (kept, files) = (count(accepted.len(), "verdict"), count(recorded.files.len(), "file"));
    let summary = match (recording.dry_run, refused.len()) {
        (true, refused) => {
            format!("Would record {kept} and refuse {refused}. Nothing was written.")
        }
        (false, refused) => format!("Recorded {kept} and refused {refused}. {files} changed."),
    };
    let data = json!({
        "dryRun": recording.dry_run,
        "files": recorded.files,
        "recorded": accepted,
        "refused": refused,
    });
    Ok(Outcome::new(summary, findings).data(data))
}

fn status(repo: &Repo, scope: &Scope) -> Result<Outcome> {
    let (survey, _) = scope.survey(repo, 0)?;
    let mut docs: Vec<(_, Tally)> =
        survey.docs.iter().map(|doc| (&doc.doc.path, doc.claims.iter().collect())).collect();
    docs.sort_by_key(|(path, _)| *path);
    let total: Tally = survey.claims().collect();

    let mut table = "claims  verified  stale  false    new  unknown\n".to_owned();
    for (path, tally) in docs.iter().filter(|(_, tally)| tally.claims > 0) {
        let Tally { claims, verified, resolved, stale, r#false, new, unknown, .. } = *tally;
        let [verified, stale, wrong, new, unknown] =
            [verified + resolved, stale, r#false, new, unknown].map(|part| share(part, claims));
        let row = format!("{claims:6}{verified:>10}{stale:>7}{wrong:>7}{new:>7}{unknown:>9}");
        let _ = writeln!(table, "{row}  {path}");
    }
    let with_file = |(path, tally): &(_, Tally)| {
        let mut row = json!(tally);
        row["file"] = json!(path);
        row
    };
    let rows: Vec<_> = docs.iter().map(with_file).collect();
    let data = json!({"docs": rows, "skipped": survey.skipped, "total": total});
    let summary = format!("{}.", totals(&total, docs.len(), survey.skipped.len()));
    let table = if total.claims == 0 { "".into() } else { printable(&table) };
    Ok(Outcome::new(summary, survey.problems.clone()).data(data).text(table))
}

/// Rounding never makes some look like none or like all.
fn share(part: usize, whole: usize) -> String {
    match 100 * part / whole {
        _ if part == 0 => "-".to_owned(),
        0 => "<1%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// `12 claims in 2 docs: 9 model-verified, 1 stale, 2 new`.
pub(super) fn totals(tally: &Tally, docs: usize, skipped: usize) -> String {
    let parts = [
        (tally.verified, "model-verified"),
        (tally.resolved, "checked by drift"),
        (tally.stale, "stale"),
        (tally.r#false, "false"),
        (tally.new, "new"),
        (tally.unknown, "unknown"),
    ];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(n, what)| format!("{n} {what}"))
        .collect();
    let mut text = format!("{} in {}", count(tally.claims, "claim"), count(docs, "doc"));
    if skipped > 0 {
        let _ = write!(text, " ({skipped} skipped)");
    }
    if parts.is_empty() { text } else { format!("{text}: {}", parts.join(", ")) }
}
