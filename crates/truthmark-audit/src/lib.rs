//! Has a coding agent judge the claims that need it, in batches, and records each batch as it ends.
//!
//! The ledger is the only record of progress: a run that is killed is resumed by running it again.

mod leads;
mod scope;
mod verifier;

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

pub use scope::Scope;
use serde::Serialize;
use truthmark_agent::{Agent, Tokens, Workspace};
use truthmark_claims::{Claim, LEDGER_FOLDER, Survey, within_budget};
use truthmark_repo::process::{self, Watchdog};
use truthmark_repo::{Category, Diagnostic, Error, Repo, Result, Rule};
use verifier::{Judged, Verifier};

/// After this many batches in a row without an answer, as under a rate limit, no more are started.
const MAX_FAILURES: usize = 3;

#[derive(Debug, Clone)]
pub struct Request {
    pub scope: Scope,
    pub model: Option<String>,
    pub jobs: usize,
    /// The most words of claims to judge in this run.
    pub budget: Option<usize>,
    /// The most words of claims for one agent.
    pub batch: usize,
    pub timeout: Duration,
    /// The arguments with which this program serves as a [`Watchdog`].
    pub watchdog: &'static [&'static str],
}

/// A batch, as it is shown.
#[derive(Debug, Clone, Serialize)]
pub struct Batch {
    pub files: Vec<String>,
    pub claims: usize,
    pub words: usize,
}

#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Planned(&'a [Batch]),
    /// `failure` reads well after "the verifier".
    Ended {
        batch: &'a Batch,
        recorded: usize,
        failure: Option<&'a str>,
    },
}

#[derive(Debug, Clone)]
pub struct Report {
    /// As the run left the claims.
    pub survey: Survey,
    pub batches: Vec<Batch>,
    /// How many verdicts this run stored.
    pub recorded: usize,
    /// `None` if the agent reports none.
    pub tokens: Option<Tokens>,
    /// Why claims were left without a verdict.
    pub failures: Vec<Diagnostic>,
}

/// What [`run`] would ask.
pub fn preview(repo: &Repo, request: &Request) -> Result<Report> {
    let (survey, _) = request.scope.survey(repo, 0)?;
    let batches = batches(&survey, request).iter().map(|claims| Batch::of(claims)).collect();
    Ok(Report { survey, batches, recorded: 0, tokens: None, failures: Vec::new() })
}

pub fn run(
    repo: &Repo,
    agent: &Agent,
    request: &Request,
    notice: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    let (survey, sharing) = request.scope.survey(repo, request.budget.unwrap_or(usize::MAX))?;
    let work = batches(&survey, request);
    let batches: Vec<_> = work.iter().map(|claims| Batch::of(claims)).collect();
    let (mut recorded, mut tokens, mut failures) = (0, None::<Tokens>, Vec::new());
    if work.is_empty() {
        return Ok(Report { survey, batches, recorded, tokens, failures });
    }
    truthmark_agent::find(agent).map_err(|flaw| Error::from(FAILED.error(flaw)))?;
    process::catch_interrupts();
    let _watchdog = Watchdog::start(request.watchdog, repo.root(), None)?;
    // Earlier verdicts must not sway the verifier.
    let files = sharing.files().filter(|(path, _)| !path.is_under(LEDGER_FOLDER));
    let workspace = Workspace::of_files(sharing.folder(), files)?;
    let verifier = Verifier { repo, request, agent, workspace: &workspace };

    notice(Progress::Planned(&batches));
    let failed_in_a_row = AtomicUsize::new(0);
    let judge = |(claims, batch): &(&Vec<_>, &Batch)| {
        if process::interrupted() || failed_in_a_row.load(Relaxed) >= MAX_FAILURES {
            return Ok(Judged::default());
        }
        // A full disk would lose every later answer too.
        let stop = |_: &Error| failed_in_a_row.store(MAX_FAILURES, Relaxed);
        let judged = verifier.judge(claims).inspect_err(stop)?;
        let failure = judged.failure.as_deref();
        failed_in_a_row.update(Relaxed, Relaxed, |count| {
            if failure.is_some() || count >= MAX_FAILURES { count + 1 } else { 0 }
        });
        notice(Progress::Ended { batch, recorded: judged.recorded, failure });
        Ok::<_, Error>(judged)
    };
    let pairs: Vec<_> = work.iter().zip(&batches).collect();
    for judged in truthmark_agent::in_parallel(request.jobs, &pairs, judge) {
        match judged {
            Ok(judged) => {
                recorded += judged.recorded;
                tokens = tokens.into_iter().chain(judged.tokens).reduce(Tokens::plus);
                failures.extend(explain(&judged, &survey));
            }
            Err(error) => failures.extend(error.into_diagnostics()),
        }
    }
    failures.dedup();
    let (survey, _) = request.scope.survey(&Repo::discover(repo.root())?, 0)?;
    Ok(Report { survey, batches, recorded, tokens, failures })
}

fn batches<'s>(survey: &'s Survey, request: &Request) -> Vec<Vec<&'s Claim>> {
    let mut seen = HashSet::new();
    let mut work = survey.work();
    work.retain(|claim| claim.needs_verdict() && seen.insert((&claim.file, claim.key)));
    let mut rest = within_budget(&work, request.budget.unwrap_or(usize::MAX));
    let mut batches = Vec::new();
    while !rest.is_empty() {
        // Each agent has to learn the code first, so a last batch of a few claims is a waste.
        let words: usize = rest.iter().map(|claim| claim.words()).sum();
        let share = words.div_ceil(words.div_ceil(request.batch).max(1));
        let size = within_budget(rest, request.batch.min(share + share / 10)).len();
        batches.push(rest[..size].to_vec());
        rest = &rest[size..];
    }
    batches
}

impl Batch {
    fn of(claims: &[&Claim]) -> Self {
        let mut files: Vec<_> = claims.iter().map(|claim| claim.file.to_string()).collect();
        files.dedup();
        Self { files, claims: claims.len(), words: claims.iter().map(|claim| claim.words()).sum() }
    }
}

fn explain(judged: &Judged, survey: &Survey) -> Vec<Diagnostic> {
    let refused = judged.left.iter().filter_map(|(claim, reason)| {
        let doc = &survey.docs.iter().find(|doc| doc.doc.path == claim.file)?.doc;
        let finding = truthmark_claims::REFUSED.error(format!("no verdict was kept: {reason}"));
        Some(finding.at(&doc.source, claim.range.clone()).with_help(FAILED.help))
    });
    let failure = judged.failure.iter().map(|flaw| FAILED.error(format!("the verifier {flaw}")));
    failure.chain(refused).collect()
}

pub const RULES: &[&Rule] = &[&FAILED, &INCOMPLETE];

const FAILED: Rule = Rule {
    code: "verifier-failed",
    category: Category::Claims,
    summary: "The agent of an audit gave no answer that can be used",
    explanation: "It could not be started, crashed, timed out, met a rate limit, or wrote to its \
        copy of the checkout. After three such batches in a row, the audit stops.",
    help: "run the audit again: it asks only about the claims that are left",
};

pub const INCOMPLETE: Rule = Rule {
    code: "audit-incomplete",
    category: Category::Claims,
    summary: "An audit left claims without a verdict",
    explanation: "The budget ran out, the audit was stopped, or the verifier failed. Those claims \
        do not count as verified.",
    help: FAILED.help,
};
