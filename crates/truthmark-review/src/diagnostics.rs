//! A run's findings and its ending, in the form that every output format renders.

use truthmark_repo::text::one_line;
use truthmark_repo::{Category, Diagnostic, Error, Rule, Severity as Level};

use crate::machine::{IllegalEvent, Machine};
use crate::{
    FaultOrigin, Finding, Group, Proof, Reproduction, Stop, Summary, Verdict, VerificationStatus,
    group,
};

pub const RULES: &[&Rule] = &[&FINDING, &UNGROUNDED, &REVISED, &LIMITATION, &INCOMPLETE, &STOPPED];

pub(crate) const LEFT_OUT: Rule = Rule {
    code: "review-left-out",
    category: Category::Review,
    summary: "Something was not given to the reviewers",
    explanation: "Lock files, binary files, and the files that the base defines as generated, \
        minified or ignored are named with a summary in place of their diff. An intact evidence \
        bundle in the tree is no part of a candidate. Docs are left out when the config cannot be \
        read, and so are resolved comments and findings that were dismissed before.",
    help: "",
};

const FINDING: Rule = Rule {
    code: "review-finding",
    category: Category::Review,
    summary: "A reviewer found a fault",
    explanation: "This is a model's judgement, or an outside comment. The program checked that \
        the quoted text is in the file and, with `--prove`, ran a test for it. A finding above a nitpick fails the review unless \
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

pub const REVISED: Rule = Rule {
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
        changed, or the plan could not be carried out. The absence of findings means nothing. \
        The answers that did arrive are kept for a rerun.",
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

impl From<IllegalEvent> for Error {
    fn from(illegal: IllegalEvent) -> Self {
        INCOMPLETE.error(format!("truthmark broke a rule of its own loop: {illegal}")).into()
    }
}

pub fn of_run(machine: &Machine, summary: &Summary) -> Vec<Diagnostic> {
    let earlier = group::members(&summary.earlier_findings);
    let mut revised: Vec<_> = earlier.iter().filter(|members| members[0].is_accepted()).collect();
    revised.sort_by_key(|members| members[0].round);
    let (repeats, causes): (Vec<_>, Vec<_>) = (group::members(&summary.findings).into_iter())
        .partition(|members| Group::of(members).dismissed_earlier);
    let repeats = (!repeats.is_empty()).then(|| {
        let message = format!(
            "left out {} that the team has dismissed",
            match repeats.len() {
                1 => "1 cause".to_owned(),
                count => format!("{count} causes"),
            }
        );
        LEFT_OUT.finding(Level::Info, message)
    });
    let limitations = summary.limitations.iter().map(|text| LIMITATION.review(text));
    (revised.into_iter().map(|members| of_revised(members)))
        .chain(repeats)
        .chain(causes.iter().map(|members| of_cause(machine, members)))
        .chain(limitations)
        .chain(of_ending(machine, summary))
        .collect()
}

fn of_revised(members: &[&Finding]) -> Diagnostic {
    let Group { title, file, .. } = Group::of(members);
    let place = file.map(|file| format!(" {file}")).unwrap_or_default();
    REVISED.finding(Level::Action, format!("round {} revised{place}: {title}", members[0].round))
}

fn of_cause(machine: &Machine, members: &[&Finding]) -> Diagnostic {
    let (group, lead) = (Group::of(members), members[0]);
    let (claim, is_ungrounded) = (&lead.claim, lead.grounded == Some(false));
    let is_doubtful = is_ungrounded || group.reproduction == Reproduction::NotReproduced;
    let level = match (group.stands, is_doubtful) {
        (true, false) => Level::Error,
        (true, true) => Level::Review,
        (false, _) => Level::Info,
    };
    let rule = if is_ungrounded { &UNGROUNDED } else { &FINDING };
    let labelled = |label: &str, text: &str| {
        let text = one_line(text);
        (!text.is_empty() && text != group.title).then(|| format!("{label}: {text}"))
    };
    let file = claim.file.as_deref().unwrap_or("a file");
    let quote = claim.quote.as_ref().filter(|_| is_ungrounded);
    let mut notes = vec![
        quote.map(|quote| format!("not in {file}: {}", one_line(quote))),
        labelled("cause", &claim.cause),
        labelled("impact", &claim.impact),
        labelled("fix", &claim.direction),
        labelled("proof", &claim.proof).filter(|_| group.reproduction != Reproduction::Reproduced),
    ];
    // Two critics can mean different things by one line, and neither may be lost.
    let others =
        members[1..].iter().filter(|it| it.is_open() && !group::are_alike(claim, &it.claim));
    notes.extend(
        others.map(|it| labelled(&format!("{} adds", it.author()), &group::title(&it.claim))),
    );
    notes.push(lead.judgement.as_ref().map(|judgement| {
        let asides = [
            judgement.overruled.map(|said| format!(" (the adjudicator said {said})")),
            judgement.reported_severity.map(|said| format!(" (reported as {said})")),
        ];
        let asides: String = asides.into_iter().flatten().collect();
        format!("{}{asides}: {}", judgement.disposition, one_line(&judgement.evidence))
    }));
    let mut notes: Vec<_> = notes.into_iter().flatten().collect();
    notes.extend(group::best_proof(members).into_iter().flat_map(|proof| of_proof(machine, proof)));

    let (span, snippet) = lead.place.clone().unzip();
    let message = format!("{} from {}: {}", group.severity, group.found_by.join(", "), group.title);
    Diagnostic {
        // A path that a model made up must not be shown as a place in the repository.
        file: claim.file.clone().filter(|_| span.is_some()),
        span,
        snippet,
        notes,
        ..rule.finding(level, message)
    }
}

/// A note of several lines is a label and a block, which every format shows as it is.
fn of_proof(machine: &Machine, proof: &Proof) -> Vec<String> {
    let (path, ending, base) = (one_line(&proof.path), &proof.ending, &machine.plan().base);
    let verdict = match (proof.reproduction, proof.origin) {
        (_, Some(FaultOrigin::Regression)) => {
            format!("reproduced, and a regression: {path} fails here and passes on {base}")
        }
        (_, Some(FaultOrigin::OldFault)) => {
            format!("reproduced, and an old fault: {path} fails on {base} too")
        }
        (_, Some(FaultOrigin::Unknown)) => {
            format!("reproduced: {path} fails here; whether the fault is on {base} is unknown")
        }
        (Reproduction::NotReproduced, _) => format!("not reproduced: {path} passes"),
        _ => format!("inconclusive: {path} {ending}"),
    };
    let block = |label: &str, text: &str| {
        let is_shown = proof.origin.is_some() && !text.trim().is_empty();
        is_shown.then(|| format!("{label}:\n{}", text.trim_end().replace("\r\n", "\n")))
    };
    [Some(verdict), block("test", &proof.content), block("output", &proof.output)]
        .into_iter()
        .flatten()
        .collect()
}

fn of_ending(machine: &Machine, summary: &Summary) -> Option<Diagnostic> {
    if matches!(summary.stop, Stop::Reported | Stop::Verified | Stop::VerifiedWithLimits) {
        return None;
    }
    let rule = if summary.verdict == Verdict::Incomplete { &INCOMPLETE } else { &STOPPED };
    let (message, help) = summary.stop.explain();
    let runs = machine.last_verification().into_iter().flat_map(|run| run.runs());
    let failed =
        runs.filter(|run| run.status != VerificationStatus::Passed && !run.output.is_empty());
    let output = failed.map(|run| format!("output:\n{}", run.output));
    let notes = machine.details().iter().cloned().chain(output).collect();
    Some(Diagnostic { notes, ..rule.error(message).with_help(help) })
}
