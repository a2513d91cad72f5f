//! The one place that decides whether a claim is reported, and how severely.

use std::sync::Arc;

use truthmark_facts::{Declaration, Depth, Kind, Visibility};
use truthmark_repo::{Oid, Severity, split_name};

use crate::claim::{About, Claim, Written};
use crate::code::SourceFile;
use crate::name;
use crate::page::Page;
use crate::resolve::{Anchor, Outcome, Resolution, Strength};

/// A claim, and all that is known about it.
pub struct Case<'p> {
    pub page: &'p Page,
    pub claim: &'p Claim,
    pub now: Resolution,
    pub broken: Option<Break>,
    /// It is judged even if it never held: every claim of an audit, and those that a change adds.
    pub stands_alone: bool,
}

/// The step at which a claim that held stopped holding.
pub struct Break {
    pub before: Resolution,
    /// The doc said it before that step. Who writes of a name while removing it knows that it is gone.
    pub was_said: bool,
    /// What the step made of the file that decided the claim.
    pub after: Option<Arc<SourceFile>>,
    /// Where git moved the path.
    pub moved_to: Option<String>,
    /// `None` for the change that is being checked.
    pub commit: Option<Oid>,
}

/// The severity with the anchor that earns it, or the reason to stay silent.
pub type Verdict = Result<(Severity, Anchor), &'static str>;

pub fn of(case: &Case) -> Verdict {
    match case.now.outcome {
        _ if case.claim.tone.is_past => Err("the doc speaks of the past"),
        Outcome::Found => Err("it holds"),
        Outcome::Used => Err("the code still uses the word"),
        Outcome::Foreign => Err("it is not about this code"),
        Outcome::Unknown(reason) => Err(reason),
        Outcome::OverLimit => Err("too many files bind the name"),
        Outcome::Rewritten => Ok((Severity::Review, case.now.anchor)),
        _ => match (case.broken.as_ref().map(|it| once_true(case, it)), never_true(case)) {
            (Some(Ok(once)), Ok(never)) => Ok(if never.0 > once.0 { never } else { once }),
            (Some(Ok(once)), _) => Ok(once),
            (Some(Err(reason)), Err(_)) => Err(reason),
            (_, never) => never,
        },
    }
}

fn once_true(case: &Case, broken: &Break) -> Verdict {
    let (before, tone) = (broken.before.anchor, case.claim.tone);
    let anchor = match case.now.outcome {
        Outcome::Missing | Outcome::Faded => before,
        _ => before.min(case.now.anchor),
    };
    let is_proof = match (&case.now.outcome, &case.claim.about) {
        // Only a reader can tell whether a list was meant to stay whole.
        (_, About::List(_)) if tone.is_partial => return Err("the list says that it is partial"),
        (_, About::List(_) | About::Count(..)) => false,
        (_, About::Path(path))
            if tone.is_readers
                && !case.page.audience.works_here()
                && !matches!(path.written, Written::Forge(_)) =>
        {
            match name::parts(split_name(&path.path).1).len() {
                0..3 => return Err("the file is the reader's own"),
                _ => false,
            }
        }
        (Outcome::Faded, About::Path(_)) => broken.moved_to.is_some(),
        (Outcome::Faded, _)
            if broken.after.as_ref().is_some_and(|it| {
                case.claim.text.starts_with('-') && it.live_word(&case.claim.text).is_some()
            }) =>
        {
            return Err("the file that declared it still spells it");
        }
        (Outcome::Faded, _) => false,
        // The file now passes on names from somewhere that we cannot see.
        (_, About::Name(_)) => !broken
            .after
            .as_ref()
            .is_some_and(|it| it.facts().open && it.facts().depth == Depth::Syntax),
        _ => true,
    };
    // Readers report false lines in time, so of the doubts that history raises few are right.
    let is_item = |it: &Declaration| {
        matches!(it.kind, Kind::Function | Kind::Type | Kind::Tool)
            && it.visibility == Visibility::Public
    };
    let is_faint = matches!(&case.claim.about, About::Name(it) if broken.before.owner.is_none()
        && !(broken.before.place.as_ref().is_some_and(|it| it.is(is_item)) && name::is_compound(&it.text) && it.qualifier.is_empty()));
    // A variable such as `HTTP_PROXY` often goes on working, through a library.
    let is_shared = broken.commit.is_some()
        && anchor.0 == Strength::Fair
        && broken.before.place.as_ref().is_some_and(|it| it.is(|it| it.kind == Kind::Env));
    match (anchor.0 >= Strength::Fair && is_proof, broken.was_said) {
        (true, true) if is_shared && matches!(case.claim.about, About::Name(_)) => {
            Ok((Severity::Review, anchor))
        }
        (false, _) | (_, false) if is_faint && broken.commit.is_some() => {
            Err("the name may live on in other software")
        }
        _ if anchor.0 == Strength::None => Err(anchor.1),
        (true, true) => Ok((Severity::Error, anchor)),
        (false, true) => Ok((Severity::Review, anchor)),
        (true, false) if !tone.is_unsure => Ok((Severity::Review, anchor)),
        (_, false) => Err("the line was written with the change in mind"),
    }
}

fn never_true(case: &Case) -> Verdict {
    let (anchor, tone) = (case.now.anchor, case.claim.tone);
    let is_plain = match case.claim.about {
        About::Link => true,
        About::List(_) | About::Count(..) => !tone.is_partial,
        _ => tone.is_plain(),
    };
    match anchor.0 {
        _ if matches!(case.now.outcome, Outcome::Faded) => Err("something like it is still there"),
        Strength::None | Strength::Weak | Strength::Fair => {
            Err("it was not seen to hold, and may be about something else")
        }
        _ if !case.stands_alone => Err("this change neither wrote nor broke it"),
        Strength::Explicit if is_plain => Ok((Severity::Error, anchor)),
        Strength::Explicit if !tone.is_denied => Ok((Severity::Review, anchor)),
        Strength::Strong if is_plain => Ok((Severity::Review, anchor)),
        _ => Err("the sentence is an example, a plan or a warning"),
    }
}
