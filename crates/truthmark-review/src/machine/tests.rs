//! The state table, played against simulated executors.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use truthmark_repo::digest::Algorithm;
use truthmark_repo::{FileKind, FileState, IgnoreRules, RepoPath};

use super::*;
use crate::{Goal, Risk, Route, Target};

use Act::*;

/// What the world does at one step. At a step where it means nothing, the default happens.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Act {
    Usual,
    // At any step.
    Crash,
    Drift,
    Interrupt,
    // Reviewers find nothing by default.
    Find,
    FindWith(&'static str),
    Misquote,
    Limit,
    Aside,
    Write,
    ShareSession,
    // The adjudicator accepts by default.
    Rule(&'static str),
    Recur(&'static str),
    /// The adjudicator or the reviser leaves the findings out.
    Skip,
    // By default nobody answers.
    Choose(Choice),
    // The reviser makes a new edit in bounds by default.
    GiveUp,
    Idle,
    Revert,
    Stray,
    Link,
    // The verification passes by default.
    Fail,
    Scribble,
}

const FILE: &str = "src/a.py";

fn text(version: usize) -> String {
    format!("bug\nversion {version}\n")
}

fn state(version: usize) -> FileState {
    FileState { kind: FileKind::File, id: Algorithm::Sha256.blob_id(text(version).as_bytes()) }
}

fn start(adjust: impl FnOnce(&mut Plan)) -> Result<Machine, IllegalEvent> {
    let files = BTreeMap::from([(RepoPath::known(FILE), state(1))]);
    let (algorithm, ignore) = (Algorithm::Sha256, IgnoreRules::default());
    let candidate = Candidate::from(Snapshot { algorithm, ignore, files });
    let route = Route { target: Target::Host("codex".into()), requested_model: None };
    let roles = Role::CRITICS.into_iter().chain([Role::Adjudicator, Role::Reviser]);
    let mut plan = Plan {
        version: crate::evidence::VERSION,
        producer: String::new(),
        frozen_at: String::new(),
        goal: Goal::Loop,
        base: "main".into(),
        base_commit: None,
        candidate: candidate.identity.clone(),
        requirements: None,
        feedback: Vec::new(),
        routes: roles.map(|role| (role, route.clone())).collect(),
        specialists: BTreeMap::new(),
        timeout_ms: 1,
        allow_write: vec!["src/**".into()],
        verify: Some("make test".into()),
        risk: Risk::Ordinary,
        witnessed: None,
        prove: None,
        scope: Default::default(),
        dismissed: Vec::new(),
        nothing_to_read: false,
    };
    adjust(&mut plan);
    Machine::new(plan, candidate)
}

fn paths_if(holds: bool) -> Vec<RepoPath> {
    holds.then(|| RepoPath::known(FILE)).into_iter().collect()
}

fn execution(dispatch: Dispatch, act: Act, answer: Value) -> Execution {
    Execution {
        dispatch,
        prompt_sha256: String::new(),
        observed_model: None,
        session: (act == ShareSession).then(|| "one".into()),
        tokens: None,
        elapsed_ms: 0,
        failure: (act == Crash).then(|| "timed out".into()),
        wrote: paths_if(act == Write),
        moved: paths_if(act == Drift),
        message: None,
        answer: answer.to_string(),
        asked_again: None,
        reused: false,
    }
}

fn review(machine: &Machine, act: Act) -> Review {
    let finding = json!({
        "severity": "major", "file": FILE, "line": 1,
        "quote": if act == Misquote { "elsewhere" } else { "bug" },
        "cause": "c", "impact": "i", "direction": "d", "proof": "p",
        "relation": if let FindWith(relation) = act { Some(relation) } else { None },
    });
    let findings = Vec::from_iter(matches!(act, Find | FindWith(_) | Misquote).then_some(finding));
    let limitations = match act {
        Limit => json!(["no database"]),
        Aside => json!([{"text": "ran nothing", "material": false}]),
        _ => json!([]),
    };
    let report =
        json!({"findings": findings, "falsification_attempts": ["x"], "limitations": limitations});
    let dispatches = machine.review_dispatches(1).into_iter();
    Review {
        diff: vec![String::new()],
        gaps: Vec::new(),
        unseen: Vec::new(),
        cited_masked: BTreeMap::new(),
        executions: dispatches.map(|dispatch| execution(dispatch, act, report.clone())).collect(),
        cited: BTreeMap::from([(RepoPath::known(FILE), Blob::Text(text(machine.round_number())))]),
    }
}

fn answers(machine: &Machine, act: Act) -> Vec<Value> {
    let (disposition, earlier) = match act {
        Rule(disposition) => (disposition, None),
        Recur(disposition) => (disposition, machine.earlier.last().map(|f| &f.reference)),
        _ => ("accept", None),
    };
    let answer = |finding: &Finding| json!({"ref": finding.reference, "disposition": disposition, "evidence": "e", "same_cause_as": earlier});
    machine.findings().iter().filter(|_| act != Skip).map(answer).collect()
}

fn revision(machine: &Machine, act: Act) -> Revision {
    let status = if act == GiveUp { "blocked" } else { "applied" };
    let answer = json!({"status": status, "resolutions": answers(machine, act)});
    let version = match act {
        Idle => machine.round_number(),
        Revert => 1,
        _ => machine.round_number() + 1,
    };
    let mut edits = BTreeMap::from([(RepoPath::known(FILE), Some(state(version)))]);
    edits.extend((act == Stray).then(|| (RepoPath::known("Makefile"), Some(state(0)))));
    Revision {
        execution: execution(machine.dispatch(Role::Reviser, None), act, answer),
        edits,
        escaping: paths_if(act == Link),
        patch: Vec::new().into(),
        undo: Vec::new().into(),
    }
}

fn verification(machine: &Machine, act: Act) -> Verification {
    Verification {
        line: "make test".into(),
        candidate: machine.on_trial().identity.clone(),
        status: match act {
            Fail => VerificationStatus::Failed,
            Crash => VerificationStatus::Unavailable,
            _ => VerificationStatus::Passed,
        },
        ending: String::new(),
        moved: paths_if(matches!(act, Scribble | Drift)),
        output: String::new(),
        reproducers: Vec::new(),
        elapsed_ms: 0,
    }
}

fn event(machine: &Machine, act: Act) -> Option<Event> {
    Some(match (machine.step(), act) {
        (Step::Stop(_), _) => return None,
        (_, Interrupt) => Event::Aborted { reason: String::new() },
        (Step::Review, _) => Event::Reviewed(review(machine, act)),
        (Step::Adjudicate, _) => {
            let answer = json!({"dispositions": answers(machine, act)});
            Event::Adjudicated(execution(machine.dispatch(Role::Adjudicator, None), act, answer))
        }
        (Step::Ask(question), Choose(choice))
            if choice == Choice::Stop
                || (choice == Choice::Extend) == (question == Question::BudgetSpent) =>
        {
            Event::Asked { choice: Some(choice) }
        }
        (Step::Ask(_), _) => Event::Asked { choice: None },
        (Step::Revise, _) => Event::Revised(revision(machine, act)),
        (Step::Prove, _) => unreachable!("no plan here has a prover"),
        (Step::Baseline | Step::Try | Step::Verify, _) => {
            Event::Verified(verification(machine, act))
        }
    })
}

fn after(machine: Machine, acts: &[Act]) -> Machine {
    acts.iter().fold(machine, |machine, act| match event(&machine, *act) {
        Some(event) => {
            let machine = machine.advance(event).unwrap();
            // The early verification is red, which must stop nothing.
            if machine.step() == Step::Baseline { after(machine, &[Fail]) } else { machine }
        }
        None => machine,
    })
}

/// One whole round: found, accepted, revised and verified.
const ROUND: [Act; 4] = [Find, Usual, Usual, Usual];

fn rounds(count: usize, then: &[Act]) -> Vec<Act> {
    [&ROUND.repeat(count), then].concat()
}

#[test]
fn every_row_of_the_state_table() {
    let as_is = |_: &mut Plan| {};
    let read_only = |plan: &mut Plan| plan.allow_write.clear();
    let unverified = |plan: &mut Plan| (plan.allow_write, plan.verify) = (Vec::new(), None);
    let extend = [Find, Usual, Choose(Choice::Extend), Usual, Usual];
    let recur = |choice| rounds(1, &[Find, Recur("accept"), Choose(choice)]);
    type Row = (&'static str, fn(&mut Plan), Vec<Act>);
    let rows: Vec<Row> = vec![
        ("nothing found", as_is, vec![]),
        ("found and fixed", as_is, vec![Find]),
        ("a limitation", as_is, vec![Limit]),
        ("an aside", as_is, vec![Aside]),
        ("a shared context", as_is, vec![ShareSession]),
        ("a reviewer fails", as_is, vec![Crash]),
        ("a reviewer writes", as_is, vec![Write]),
        ("the re-review fails", as_is, rounds(1, &[Crash])),
        ("drift in review", as_is, vec![Drift]),
        ("drift in adjudication", as_is, vec![Find, Drift]),
        ("drift in revision", as_is, vec![Find, Usual, Drift]),
        ("interrupted", as_is, vec![Find, Usual, Usual, Interrupt]),
        ("the adjudicator fails", as_is, vec![Find, Crash]),
        ("the adjudicator writes", as_is, vec![Find, Write]),
        ("a finding is not judged", as_is, vec![Find, Skip]),
        ("all are duplicates", as_is, vec![Find, Rule("duplicate")]),
        ("an unknown disposition", as_is, vec![Find, Rule("defer")]),
        ("rejected", as_is, vec![Find, Rule("reject")]),
        ("already addressed", as_is, vec![Find, Rule("already addressed")]),
        ("stale", as_is, vec![Find, Rule("stale")]),
        ("a follow-up", as_is, vec![Find, Rule("follow-up outside scope")]),
        ("a decision", as_is, vec![Find, Rule("needs operator decision")]),
        ("blocked", as_is, vec![Find, Rule("blocked")]),
        ("ungrounded, accepted", as_is, vec![Misquote]),
        ("a future wish, accepted", as_is, vec![FindWith("hypothetical-extension")]),
        (
            "a contradiction, put off",
            as_is,
            vec![FindWith("current-contract-contradiction"), Rule("follow-up outside scope")],
        ),
        ("no authority", read_only, vec![Find]),
        ("the reviser fails", as_is, vec![Find, Usual, Crash]),
        ("the reviser gives up", as_is, vec![Find, Usual, GiveUp]),
        ("a finding is not answered", as_is, vec![Find, Usual, Skip]),
        ("an edit out of bounds", as_is, vec![Find, Usual, Stray]),
        ("a link out of the tree", as_is, vec![Find, Usual, Link]),
        ("no progress", as_is, vec![Find, Usual, Idle]),
        ("a repeated identity", as_is, rounds(1, &[Find, Usual, Revert])),
        ("the revision fails its check", as_is, vec![Find, Usual, Usual, Fail]),
        ("every try fails", as_is, vec![Find, Usual, Usual, Fail, Usual, Fail, Usual, Fail]),
        ("a try fails in version 1", |plan| plan.version = 1, vec![Find, Usual, Usual, Fail]),
        ("the last check fails", as_is, vec![Usual, Fail]),
        ("the check cannot run", as_is, vec![Usual, Crash]),
        ("the check writes", as_is, vec![Usual, Scribble]),
        ("no check", unverified, vec![]),
        ("low risk", |plan| plan.risk = Risk::Low, rounds(9, &[])),
        ("ordinary risk", as_is, rounds(9, &[])),
        ("high risk", |plan| plan.risk = Risk::High, rounds(9, &[])),
        ("clean on the last unit", as_is, rounds(3, &[])),
        ("extension declined", as_is, rounds(3, &[Find, Usual, Choose(Choice::Stop)])),
        ("extended", as_is, rounds(3, &extend)),
        ("extended and spent again", as_is, [rounds(3, &extend), rounds(9, &[])].concat()),
        ("a cause recurs", as_is, rounds(1, &[Find, Recur("accept")])),
        ("it recurs as a duplicate", as_is, rounds(1, &[Find, Recur("duplicate")])),
        ("it recurs and is rejected", as_is, rounds(1, &[Find, Recur("reject")])),
        ("redesigned", as_is, recur(Choice::Redesign)),
        (
            "redesigned in vain",
            as_is,
            [recur(Choice::Redesign), vec![Usual, Usual, Find, Recur("accept")]].concat(),
        ),
        ("its risk is accepted", as_is, recur(Choice::AcceptRisk)),
    ];
    let play = |(name, adjust, acts): Row| {
        let machine = after(after(start(adjust).unwrap(), &acts), &[Usual; 8]);
        let Summary { stop, rounds, terminal, .. } = machine.summary().unwrap();
        let Terminal { state, owner, .. } = terminal.unwrap();
        format!("{name}: {state} ({owner}), {stop:?} in round {rounds}\n")
    };
    insta::assert_snapshot!(rows.into_iter().map(play).collect::<String>(), @r"
    nothing found: clean (none), Verified in round 1
    found and fixed: clean (none), Verified in round 2
    a limitation: clean / degraded (none), VerifiedWithLimits in round 1
    an aside: clean (none), Verified in round 1
    a shared context: clean / degraded (none), VerifiedWithLimits in round 1
    a reviewer fails: incomplete / non-clean (reviewer), ReviewerFailed in round 1
    a reviewer writes: incomplete / non-clean (reviewer), ReviewerFailed in round 1
    the re-review fails: incomplete / non-clean (reviewer), ReviewerFailed in round 2
    drift in review: blocked (operator), Drifted in round 1
    drift in adjudication: blocked (operator), Drifted in round 1
    drift in revision: blocked (operator), Drifted in round 1
    interrupted: incomplete / non-clean (operator), Aborted in round 1
    the adjudicator fails: incomplete / non-clean (reviewer), AdjudicatorFailed in round 1
    the adjudicator writes: incomplete / non-clean (reviewer), AdjudicatorFailed in round 1
    a finding is not judged: incomplete / non-clean (reviewer), AdjudicatorFailed in round 1
    all are duplicates: incomplete / non-clean (reviewer), AdjudicatorFailed in round 1
    an unknown disposition: incomplete / non-clean (reviewer), AdjudicatorFailed in round 1
    rejected: clean (none), Verified in round 1
    already addressed: clean (none), Verified in round 1
    stale: clean (none), Verified in round 1
    a follow-up: clean (none), Verified in round 1
    a decision: needs operator decision (operator), DecisionNeeded in round 1
    blocked: blocked (blocker), FindingBlocked in round 1
    ungrounded, accepted: clean / degraded (none), VerifiedWithLimits in round 1
    a future wish, accepted: needs operator decision (operator), DecisionNeeded in round 1
    a contradiction, put off: needs operator decision (operator), DecisionNeeded in round 1
    no authority: blocked (operator), NoAuthority in round 1
    the reviser fails: blocked (reviser), ReviserFailed in round 1
    the reviser gives up: blocked (reviser), ReviserFailed in round 1
    a finding is not answered: blocked (reviser), Unanswered in round 1
    an edit out of bounds: blocked (reviser), OutOfBounds in round 1
    a link out of the tree: blocked (reviser), OutOfBounds in round 1
    no progress: blocked (reviser), NoProgress in round 1
    a repeated identity: blocked (reviser), RepeatedCandidate in round 2
    the revision fails its check: clean (none), Verified in round 2
    every try fails: failed_verification (verifier), VerificationFailed in round 1
    a try fails in version 1: failed_verification (verifier), VerificationFailed in round 1
    the last check fails: failed_verification (verifier), VerificationFailed in round 1
    the check cannot run: blocked (verifier), VerificationUnavailable in round 1
    the check writes: blocked (verifier), VerificationWrote in round 1
    no check: blocked (verifier), NoVerification in round 1
    low risk: needs operator decision (operator), BudgetSpent in round 3
    ordinary risk: needs operator decision (operator), BudgetSpent in round 4
    high risk: needs operator decision (operator), BudgetSpent in round 6
    clean on the last unit: clean (none), Verified in round 4
    extension declined: blocked (operator), OperatorStopped in round 4
    extended: clean (none), Verified in round 5
    extended and spent again: needs operator decision (operator), BudgetSpent in round 7
    a cause recurs: needs operator decision (operator), CauseRecurred in round 2
    it recurs as a duplicate: needs operator decision (operator), CauseRecurred in round 2
    it recurs and is rejected: clean (none), Verified in round 2
    redesigned: clean (none), Verified in round 3
    redesigned in vain: needs operator decision (operator), CauseRecurred in round 3
    its risk is accepted: clean / degraded (none), VerifiedWithLimits in round 2
    ");
}

#[test]
fn a_forged_event_is_illegal() {
    type Forgery = (&'static [Act], fn(&mut Event));
    let forgeries: [Forgery; 7] = [
        (&[], |event| *event = Event::Asked { choice: Some(Choice::Extend) }),
        (&[], |event| {
            let Event::Reviewed(review) = event else { return };
            review.executions.pop();
        }),
        (&[], |event| {
            let Event::Reviewed(review) = event else { return };
            review.cited.values_mut().for_each(|blob| *blob = Blob::Text("other".into()));
        }),
        (&[Find], |event| {
            let Event::Adjudicated(execution) = event else { return };
            execution.dispatch.model_selection.requested_model = Some("cheaper".into());
        }),
        (&[Find], |event| *event = Event::Voided { reason: String::new() }),
        (&[Usual], |event| {
            let Event::Verified(verification) = event else { return };
            verification.line = "true".into();
        }),
        (&[Find, Usual, Usual], |event| {
            let Event::Verified(verification) = event else { return };
            verification.candidate = start(|_| {}).unwrap().candidate.identity;
        }),
    ];
    let refusal = |(acts, forge): Forgery| {
        let machine = after(start(|_| {}).unwrap(), acts);
        let mut event = event(&machine, Usual).unwrap();
        forge(&mut event);
        format!("{}\n", machine.advance(event).unwrap_err())
    };
    insta::assert_snapshot!(forgeries.map(refusal).concat(), @r"
    it is not the step that was due
    its executions are not the ones that the plan calls for
    a cited file is not the candidate's
    its executions are not the ones that the plan calls for
    it is not the step that was due
    it is not the declared command
    it is about another candidate
    ");
}

#[test]
fn a_plan_cannot_drop_a_critic_or_the_check_or_claim_too_much() {
    assert!(start(|plan| drop(plan.routes.remove(&Role::Runtime))).is_err());
    assert!(start(|plan| plan.verify = None).is_err());
    let machine = start(|plan| plan.witnessed = Some(Tier::ProductAttested)).unwrap();
    assert!(machine.clone().advance(event(&machine, Usual).unwrap()).is_err());
    let void = machine.advance(Event::Voided { reason: String::new() }).unwrap();
    assert_eq!(void.summary().unwrap().terminal.unwrap().state, State::Incomplete);
}

fn any_act() -> impl Strategy<Value = Act> {
    let dispositions = ["reject", "duplicate", "blocked", "follow-up outside scope", "accept"];
    let choices = [Choice::Redesign, Choice::AcceptRisk, Choice::Extend, Choice::Stop];
    let mishaps = vec![
        Usual,
        Crash,
        Drift,
        Interrupt,
        Misquote,
        Limit,
        Write,
        ShareSession,
        Skip,
        GiveUp,
        Idle,
        Revert,
        Stray,
        Link,
        Fail,
        Scribble,
    ];
    prop_oneof![
        8 => Just(Find),
        4 => select(mishaps),
        1 => select(dispositions.to_vec()).prop_map(Rule),
        1 => select(dispositions.to_vec()).prop_map(Recur),
        2 => select(choices.to_vec()).prop_map(Choose),
    ]
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(512))]

    #[test]
    fn any_behaviour_ends_in_bounds_and_is_clean_only_when_earned(acts in vec(any_act(), 0..40)) {
        // The critics then find something for ever, and nobody extends the budget.
        let machine = after(after(start(|_| {}).unwrap(), &acts), &[Find; 40]);
        let summary = machine.summary().expect("the loop ends");

        let extension = Event::Asked { choice: Some(Choice::Extend) };
        let extensions = machine.events().iter().filter(|event| **event == extension).count();
        prop_assert!(summary.rounds <= 1 + 3 * (1 + extensions));
        for pair in machine.events().windows(2) {
            if let [Event::Revised(revision), Event::Verified(_)] = pair {
                prop_assert!(revision.edits.keys().all(|path| path.is_under("src")));
                prop_assert!(revision.escaping.is_empty() && revision.execution.moved.is_empty());
            }
        }
        if summary.verdict == Verdict::Passed {
            let reviewed = machine.events().iter().rfind(|event| event.name() == "review").unwrap();
            prop_assert_eq!(reviewed.executions().len(), 3);
            for execution in reviewed.executions() {
                prop_assert!(execution.fault().is_none() && execution.moved.is_empty());
                prop_assert_eq!(&execution.dispatch.candidate, &summary.candidate);
            }
            let verification = machine.last_verification().unwrap();
            prop_assert!(verification.vouches() && verification.candidate == summary.candidate);
            prop_assert!(summary.limitations.is_empty());
            prop_assert!(!summary.findings.iter().any(Finding::is_open));
        }
    }
}
