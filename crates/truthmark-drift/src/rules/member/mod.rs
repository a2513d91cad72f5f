//! A parameter, field or option left the thing that the doc describes.

mod attribution;
mod owner;

use truthmark_facts::{Declaration, Kind};
use truthmark_repo::{Category, Rule};

use self::attribution::{attribution, is_argument_of, is_option_of, tie_to, typed_words};
use self::owner::{of_owner, owner_text};
use super::meaning::meaning;
use super::{Finding, Scene, report_loss, strongest};
use crate::code::{Loss, Standing, is_member, owners};
use crate::doc::{Mention, Tie};
use crate::guard::{Belief, example, foreign, positional};
use crate::name::{self, Key};

pub const MEMBER: Rule = Rule {
    code: "drift-member",
    category: Category::Drift,
    summary: "A doc gives something a parameter, field or option that it no longer has",
    explanation: "The word lives on elsewhere in the code, but it left the function, type or \
        command that the doc describes. It is an error if the doc leaves no doubt about that owner.",
    help: "",
};

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, losses: &[Loss]) -> Option<Finding<'p>> {
    strongest(losses.iter().filter_map(|loss| check_one(scene, mention, loss)))
}

fn check_one<'p>(scene: &Scene, mention: &Mention<'p>, loss: &Loss) -> Option<Finding<'p>> {
    let old = loss.declaration.filter(|d| is_member(d) && !d.local)?;
    // A dotted key has its whole place in its name, whichever function looks it up.
    let owner = owners(&old.owner).next().filter(|_| !old.name.contains('.'))?;
    let in_signature = || {
        mention.spelling(loss.name).filter(|m| is_argument_of(m, owner) || is_option_of(m, owner))
    };
    let mention = meaning(mention, loss).map(|(whole, _)| whole).or_else(in_signature)?;
    let is_owner_itself =
        Key::of(mention.text()) == Key::of(owner) && mention.qualifiers().is_empty();
    if is_owner_itself || (old.kind == Kind::Parameter && mention.text() != loss.name) {
        return None;
    }
    // A flag that went from `Options` to another group of them is typed as before.
    if mention.text().starts_with('-') && typed_words(owner).is_empty() {
        return None;
    }
    let (tie, attribution) = match tie_to(&mention, old) {
        tie if tie >= Tie::Above => (tie, attribution(&mention, old, tie)),
        _ => (Tie::None, Belief::maybe_if(is_option_of(&mention, owner))),
    };
    let is_examples_own = || {
        example::defines_itself(&mention)
            || (old.kind == Kind::Parameter && example::is_defined_beside(&mention, owner))
    };
    let belief = (Belief::Sure.and(attribution)?.and(of_owner(scene, &mention, loss, old)))?
        .and(against_survivors(scene, &mention, loss, tie))?
        .and(foreign::belief(&mention, &loss.pair.before, scene.identity()))?
        .and(positional::belief(&mention, loss))?
        .and(Belief::only_if(!is_examples_own()))?
        .and(scene.against_other_sources(&mention, loss))?;
    report_loss(scene, &mention, loss, belief, &MEMBER, &format!("is no longer part of `{owner}`"))
}

/// Whether the doc could as well mean a declaration that is still there.
pub fn against_survivors(scene: &Scene, mention: &Mention, loss: &Loss, tie: Tie) -> Belief {
    let (name, Some(old)) = (loss.name, loss.declaration) else { return Belief::Sure };
    // A passing word about a type does not make a list of functions its methods.
    let outer_tie = |d: &Declaration| {
        let tie = owners(&d.owner).nth(1).map(|ty| (mention.tie(ty), mention.is_under(ty)));
        tie.filter(|(tie, is_under)| *tie != Tie::Above || *is_under)
            .map_or(Tie::None, |(tie, _)| tie)
    };
    let ours = (tie, outer_tie(old));
    let is_meant = |survivor: &Declaration| {
        let theirs = (tie_to(mention, survivor), outer_tie(survivor));
        !survivor.local && theirs.0 > Tie::None && theirs >= ours
    };
    let changed = scene.survey.changed_holders(name).map(|pair| &pair.after);
    let others = scene.survey.holders(name).files().filter(|file| file.standing == Standing::Code);
    if changed.chain(others).any(|file| file.declarations(name).any(is_meant)) {
        return Belief::No;
    }
    let mut new_owners = scene.survey.changed_holders(name).flat_map(|pair| {
        let is_new = |new: &&Declaration| {
            let is_member = !new.local && new.kind != Kind::Parameter;
            is_member && pair.before.declarations(name).all(|d| d.owner != new.owner)
        };
        pair.after.declarations(name).filter(is_new).map(|new| owners(&new.owner).next())
    });
    match new_owners.next().filter(|_| old.kind != Kind::Parameter) {
        None => Belief::Sure,
        // It went to a base class, an embedded type or a schema's definitions, and is still there.
        Some(Some(base)) if name::tokens(owner_text(loss, old)).any(|word| word == base) => {
            Belief::No
        }
        Some(_) => Belief::maybe_if(loss.pair.before.standing == Standing::Code),
    }
}
