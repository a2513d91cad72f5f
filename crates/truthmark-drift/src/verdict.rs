//! The one place that decides whether a claim is reported, and how severely.

use std::sync::Arc;

use truthmark_facts::{Binding, Declaration, Depth, Kind, Value};
use truthmark_repo::{Oid, Severity, split_name};

use crate::claim::{About, Claim, Markup, Name, Written};
use crate::code::{Place, Purpose, SourceFile};
use crate::name;
use crate::page::Page;
use crate::resolve::{Anchor, Outcome, Resolution, Strength};
use crate::survival::Survival;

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
    pub said: Said,
    pub survival: Survival,
    /// What the step made of the file that decided the claim.
    pub after: Option<Arc<SourceFile>>,
    /// Where git moved the path.
    pub moved_to: Option<String>,
    /// The file moved with no edit.
    pub is_intact: bool,
    /// `None` for the change that is being checked.
    pub commit: Option<Oid>,
}

/// When the doc's line was written. Who writes of a name while removing it knows that it is gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Said {
    Before,
    /// The doc had the word before, and someone has edited its line since and kept it.
    Reworded,
    After,
}

impl Break {
    pub fn new(before: Resolution, commit: Option<Oid>) -> Self {
        let (said, survival) = (Said::Before, Survival::None);
        Self { before, said, survival, after: None, moved_to: None, is_intact: false, commit }
    }

    fn was(&self, test: impl Fn(&Declaration) -> bool) -> bool {
        self.before.place.as_ref().is_some_and(|it| it.is(test))
    }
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
        (Outcome::Faded, About::Path(_)) if broken.moved_to.is_some() => true,
        (Outcome::Faded, About::Name(_) | About::Path(_)) if broken.commit.is_some() => {
            return Err("something like it is still there, and the line has had readers since");
        }
        (Outcome::Faded, About::Path(_)) => false,
        // A route that went long ago may be served by another service.
        (_, About::Route { .. }) if broken.commit.is_some() => false,
        (Outcome::Faded, _)
            if broken.after.as_ref().is_some_and(|it| {
                case.claim.text.starts_with('-') && it.live_word(&case.claim.text).is_some()
            }) =>
        {
            return Err("the file that declared it still spells it");
        }
        (Outcome::Faded, _) => false,
        (Outcome::Differs, About::Value(_)) => match changed_in_place(case, broken) {
            Some(true) => true,
            _ if case.now.place.as_ref().is_some_and(is_products_default) => false,
            _ => return Err("the value that differs is not the one that held"),
        },
        (_, About::Name(_)) if anchor.0 == Strength::Weak && broken.survival != Survival::None => {
            return Err("a dependency may have taken the name over");
        }
        // `PATH` is everyone's.
        (_, About::Name(it))
            if !name::is_compound(&it.text)
                && !it.is_subject
                && broken.was(|it| it.kind == Kind::Env) =>
        {
            return Err("the name is one plain word");
        }
        // `read` or `auto` left some data, or a list. It may as well be another program's word.
        (outcome, About::Name(it))
            if !(name::is_compound(&it.text) || it.is_flag() || it.is_called)
                && it.qualifier.is_empty()
                && it.import.is_none()
                && (matches!(outcome, Outcome::NotInOwner) && it.context.is_empty()
                    || broken.was(|it| {
                        matches!(it.kind, Kind::Choice | Kind::Key | Kind::Flag | Kind::Variant)
                    })) =>
        {
            match (outcome, broken.was(|it| matches!(it.kind, Kind::Choice | Kind::Variant))) {
                (Outcome::Missing, true) => false,
                _ => return Err("the name is one plain word"),
            }
        }
        // The file now passes on names from somewhere that we cannot see.
        (_, About::Name(_) | About::Argument(..)) => {
            let is_open =
                |it: &Arc<SourceFile>| it.facts().open && it.facts().depth == Depth::Syntax;
            broken.survival == Survival::None && !broken.after.as_ref().is_some_and(is_open)
        }
        _ => true,
    };
    // "Do not add `x`" is the more likely to be right, the longer it has stood without `x`.
    let is_warning = tone.is_denied
        && broken.commit.is_some()
        && matches!(case.claim.about, About::Name(_) | About::Argument(..) | About::Task(_));
    let is_proof = is_proof && anchor.0 >= Strength::Fair && !is_warning;
    if let (About::Name(name), Some(_)) = (&case.claim.about, &broken.commit) {
        return outlived(case, name, broken, is_proof).and_then(|severity| match anchor.0 {
            Strength::None => Err(anchor.1),
            _ => Ok((severity, anchor)),
        });
    }
    match (is_proof, broken.said) {
        _ if anchor.0 == Strength::None => Err(anchor.1),
        (_, Said::Reworded) if tone.is_denied => Err("the line was edited to say that it went"),
        (true, Said::Before | Said::Reworded) => Ok((Severity::Error, anchor)),
        (false, _) if broken.commit.is_some() && tone.is_readers => {
            Err("it may be the reader's own")
        }
        (false, Said::Before | Said::Reworded) => Ok((Severity::Review, anchor)),
        (true, Said::After) if !tone.is_unsure => Ok((Severity::Review, anchor)),
        (_, Said::After) => Err("the line was written with the change in mind"),
    }
}

fn is_products_default(place: &Place) -> bool {
    let is_default =
        |it: &Binding| it.default || name::is_upper(&it.key) && !matches!(it.value, Value::Text(_));
    place.file.purpose == Purpose::Product && place.binding().is_some_and(is_default)
}

/// Whether the value that differs now is bound where the doc's value was.
fn changed_in_place(case: &Case, broken: &Break) -> Option<bool> {
    let (old, new) = (broken.before.place.as_ref()?, case.now.place.as_ref()?);
    let is_same_file =
        std::iter::once(&old.file).chain(&broken.after).any(|it| it.path == new.file.path);
    let (old, new) = (old.binding()?, new.binding()?);
    // A default may become a constant, here or elsewhere, in the change that gives it another value.
    let is_constant = broken.commit.is_none()
        && name::is_upper(&new.key)
        && case.now.owner.is_some()
        && case.now.place.as_ref()?.file.purpose == Purpose::Product;
    Some(is_same_file && (old.key == new.key || old.default && new.default) || is_constant)
}

/// The doc spells out an owner that is still there, and lacks the name.
fn has_owner(case: &Case, name: &Name) -> bool {
    case.now.owner.is_some() && (!name.qualifier.is_empty() || name.import.is_some())
}

/// Whether anything that history could show of a claim would lead to a finding.
pub fn is_worth_tracing(case: &Case) -> bool {
    let About::Name(name) = &case.claim.about else { return true };
    let parts = name::parts(&name.text).len();
    let stands_out = match name.markup {
        _ if name.is_flag() || name.import.is_some() => true,
        _ if name.is_subject || name::is_upper(&name.text) => parts > 1,
        Markup::Span | Markup::Reference => parts > 1 && !name.is_argument,
        Markup::Prose => parts > 1 && (name.text.contains('_') || name.is_called),
        Markup::Example => parts > 2,
    };
    has_owner(case, name)
        || stands_out && matches!(case.now.outcome, Outcome::Missing | Outcome::NotInOwner)
}

/// A name that went in an earlier commit. Its line has had readers since, so more must be shown.
fn outlived(
    case: &Case,
    name: &Name,
    broken: &Break,
    is_proof: bool,
) -> Result<Severity, &'static str> {
    let has_owner = has_owner(case, name);
    // A variable such as `HTTP_PROXY` often goes on working, through a library.
    let is_shared = broken.before.anchor.0 == Strength::Fair
        && broken.was(|it| {
            matches!(it.kind, Kind::Env | Kind::Header)
                || it.kind == Kind::Field && name::is_upper(&name.text) && !has_owner
        });
    // The format that has the key may now be read by another package.
    let is_lone_key = !has_owner
        && !name.is_flag()
        && broken.before.anchor.0 == Strength::Fair
        && broken.was(|it| matches!(it.kind, Kind::Field | Kind::Key | Kind::ConfigKey))
        && name.is_subject;
    match broken.said {
        _ if broken.survival == Survival::Likely => Err("today's tests still use the name"),
        _ if !is_worth_tracing(case) => Err("by now, so faint a mention may mean anything"),
        Said::Before
            if broken.survival == Survival::Possible
                && !is_shared
                && broken.before.anchor.0 >= Strength::Fair =>
        {
            Ok(Severity::Review)
        }
        _ if is_shared || !is_proof && !has_owner => Err("the name may live on in other software"),
        Said::Before | Said::Reworded if !is_proof || is_lone_key => Ok(Severity::Review),
        Said::Before => Ok(Severity::Error),
        Said::Reworded => Ok(if has_owner { Severity::Error } else { Severity::Review }),
        Said::After if is_proof && has_owner && !case.claim.tone.is_unsure => Ok(Severity::Review),
        Said::After => Err("the line was written after the name went, and may mean another"),
    }
}

fn never_true(case: &Case) -> Verdict {
    let (anchor, tone) = (case.now.anchor, case.claim.tone);
    let is_plain = match case.claim.about {
        About::Link => true,
        About::List(_) | About::Count(..) => !tone.is_partial,
        // An example must run too.
        About::Argument(..) if anchor.0 == Strength::Strong => !tone.is_denied,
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
