//! A run's findings and its ending, in the form that every output format renders.

use truthmark_repo::{Category, Diagnostic, Error, Rule, Severity as Level};

use crate::machine::{Illegal, Machine};
use crate::{Finding, Stop, Summary, Verdict, VerificationStatus};

pub const RULES: &[&Rule] = &[&FINDING, &UNGROUNDED, &REVISED, &LIMITATION, &INCOMPLETE, &STOPPED];

const FINDING: Rule = Rule {
    code: "review-finding",
    category: Category::Review,
    summary: "A reviewer found a fault",
    explanation: "This is a model's judgement, or an outside comment. The program checked only \
        that the quoted text is in the file. A finding above a nitpick fails the review unless \
        the adjudicator dismisses it.",
    help: "",
};

const UNGROUNDED: Rule = Rule {
    code: "review-ungrounded",
    category: Category::Review,
    summary: "A reviewer quoted text that is not in the file",
    explanation: "The finding is kept, since its idea may be right, but it can never be accepted, \
        so no edit is made for it.",
    help: "",
};

const REVISED: Rule = Rule {
    code: "review-revised",
    category: Category::Review,
    summary: "The loop edited the working tree",
    explanation: "A finding was accepted, and the reviser's edit stayed in bounds and passed the \
        verification. The result names a patch that undoes it.",
    help: "",
};

const LIMITATION: Rule = Rule {
    code: "review-limitation",
    category: Category::Review,
    summary: "Something could not be reviewed",
    explanation: "A reviewer could not check something, or could not be shown it. A loop that \
        ends with a limitation is `clean / degraded`, not `clean`.",
    help: "",
};

pub const INCOMPLETE: Rule = Rule {
    code: "review-incomplete",
    category: Category::Review,
    summary: "The review did not finish",
    explanation: "An agent crashed, timed out, wrote a file or gave no usable answer, the tree \
        changed, or the plan could not be carried out. Nothing is retried, and the absence of \
        findings means nothing.",
    help: "remove the cause, then run the review again",
};

const STOPPED: Rule = Rule {
    code: "review-loop-stopped",
    category: Category::Review,
    summary: "The loop ended before the change was clean",
    explanation: "The terminal state says why, and its owner says whose move it is. Verified \
        revisions stay in the tree; any other edit was never applied, or has been rolled back.",
    help: "",
};

impl From<Illegal> for Error {
    fn from(illegal: Illegal) -> Self {
        INCOMPLETE.error(format!("truthmark broke a rule of its own loop: {illegal}")).into()
    }
}

pub fn of_run(machine: &Machine, summary: &Summary) -> Vec<Diagnostic> {
    let revised = summary.earlier_findings.iter().filter(|finding| finding.is_accepted());
    let limitations = summary.limitations.iter().map(|text| LIMITATION.review(text));
    (revised.map(of_revised))
        .chain(summary.findings.iter().map(of_finding))
        .chain(limitations)
        .chain(of_ending(machine, summary))
        .collect()
}

fn of_revised(finding: &Finding) -> Diagnostic {
    let place = finding.claim.file.as_ref().map(|file| format!(" {file}")).unwrap_or_default();
    let message = format!("round {} revised{place}: {}", finding.round, finding.claim.cause);
    REVISED.finding(Level::Action, message)
}

fn of_finding(finding: &Finding) -> Diagnostic {
    let claim = &finding.claim;
    let is_ungrounded = finding.grounded == Some(false);
    let level = match (finding.stands_in_the_way(), is_ungrounded) {
        (true, false) => Level::Error,
        (true, true) => Level::Review,
        (false, _) => Level::Info,
    };
    let rule = if is_ungrounded { &UNGROUNDED } else { &FINDING };
    let labelled = |label, text: &str| (!text.is_empty()).then(|| format!("{label}: {text}"));
    let quote = claim.quote.as_ref().filter(|_| is_ungrounded);
    let judgement = finding.judgement.as_ref().map(|judgement| {
        let overruled = judgement.overruled.map(|said| format!(" (the adjudicator said {said})"));
        format!(
            "{}{}: {}",
            judgement.disposition,
            overruled.unwrap_or_default(),
            judgement.evidence
        )
    });
    let notes = [
        quote.map(|quote| format!("not in {}: {quote}", claim.file.as_deref().unwrap_or("a file"))),
        labelled("impact", &claim.impact),
        labelled("fix", &claim.direction),
        labelled("proof", &claim.proof),
        judgement,
    ];
    let author = finding.role.map_or("feedback".to_owned(), |role| role.to_string());
    let (span, snippet) = finding.place.clone().unzip();
    Diagnostic {
        // A path that a model made up must not be shown as a place in the repository.
        file: claim.file.clone().filter(|_| span.is_some()),
        span,
        snippet,
        notes: notes.into_iter().flatten().collect(),
        ..rule.finding(level, format!("{} from {author}: {}", claim.severity, claim.cause))
    }
}

fn of_ending(machine: &Machine, summary: &Summary) -> Option<Diagnostic> {
    if matches!(summary.stop, Stop::Reported | Stop::Verified | Stop::VerifiedWithLimits) {
        return None;
    }
    let rule = if summary.verdict == Verdict::Incomplete { &INCOMPLETE } else { &STOPPED };
    let (message, help) = summary.stop.explain();
    let failed = machine.last_verification().filter(|run| run.status != VerificationStatus::Passed);
    let output = failed.map(|run| run.output.clone()).filter(|output| !output.is_empty());
    let notes = machine.details().iter().cloned().chain(output).collect();
    Some(Diagnostic { notes, ..rule.error(message).with_help(help) })
}
