//! What became of the function, type or command that lost a member.

use truthmark_docs::classify::language;
use truthmark_facts::{Declaration, Kind};

use crate::code::{Loss, Pair, Standing, Version, owners};
use crate::doc::{Mention, Tie};
use crate::guard::{Belief, positional};
use crate::name::{self, among};
use crate::rules::Scene;

/// Whether the owner is still there, is the one that the doc means, and takes the name no more.
pub fn of_owner(scene: &Scene, mention: &Mention, loss: &Loss, old: &Declaration) -> Belief {
    let after = &loss.pair.after;
    let has_members = after.facts().declarations.iter().any(|d| d.owner == old.owner);
    match kept_owner(loss, old) {
        None if !has_members => Belief::No,
        // Its members were spelled out, and now a named type holds them.
        Some(owner) if owner.kind == Kind::Field && !has_members => Belief::No,
        // A namespace that became an object, say, has the members of that object's type.
        Some(owner) if has_changed_kind(loss, owner) => Belief::maybe_if(has_members),
        // A member that was attached from outside may be inherited now.
        None if is_dynamic(after) => Belief::Maybe,
        // Without `derive`, a field's name for users is given by hand.
        _ if is_still_derivable(loss, old) => Belief::maybe_if(after.uses(loss.name) == 0),
        _ if old.kind == Kind::Flag && is_still_taken(loss, old) => Belief::No,
        _ if is_still_decoded(loss, old) => Belief::Maybe,
        _ if old.kind == Kind::Parameter => of_function(scene, mention, loss, old),
        _ if after.declarations(mention.text()).any(|d| d.owner == old.owner && !d.local) => {
            Belief::No
        }
        _ => Belief::sure_if(!may_still_have(scene, loss, old)),
    }
}

fn of_function(scene: &Scene, mention: &Mention, loss: &Loss, old: &Declaration) -> Belief {
    // `listen({ port })` takes an object, whatever became of `listen(port)`.
    if is_in_braces(mention) && !positional::is_destructured(loss) {
        return Belief::No;
    }
    // What a constructor no longer takes, its objects may still have.
    let is_of_object = mention.callee().is_none()
        && owners(&old.owner).next().is_some_and(|it| it.starts_with(char::is_uppercase));
    let text = owner_text(loss, old);
    let is_property = |d: &Declaration| {
        let is_its_class = |class: &String| {
            old.owner.first() == Some(class)
                || loss.pair.after.text().contains(&format!("({class})"))
        };
        d.kind == Kind::Key || (d.kind == Kind::Method && d.owner.first().is_some_and(is_its_class))
    };
    if is_of_object && loss.pair.after.declarations(loss.name).any(is_property) {
        return Belief::No;
    }
    let head = text.split_once(')').map_or(text, |(head, _)| head);
    let takes_any = head.contains("**")
        || head.contains("...")
        || (is_dynamic(&loss.pair.after) && text.contains(" arguments"));
    let is_new_bag = |new: &Declaration| {
        (new.kind, &new.owner) == (Kind::Parameter, &old.owner)
            && among(&new.name, "options opts config params settings props")
            && loss.pair.before.declarations(&new.name).all(|it| it.owner != old.owner)
    };
    let takes_any = takes_any || loss.pair.after.facts().declarations.iter().any(is_new_bag);
    // Many functions take `options`, and many types have a `get`, so the doc must tell which.
    let is_in_passing =
        !name::is_code_shaped(loss.name) && !mention.is_subject() && mention.callee().is_none();
    let is_untyped = owners(&old.owner).nth(1).is_some_and(|ty| mention.tie(ty) == Tie::None);
    let is_ambiguous =
        (is_in_passing || is_untyped) && scene.survey.holders(loss.name).are_too_many();
    Belief::sure_if(!takes_any && !is_ambiguous)
}

/// Whether a member may be inherited, delegated, computed or read from outside.
fn may_still_have(scene: &Scene, loss: &Loss, old: &Declaration) -> bool {
    let (name, text, Pair { before, after }) = (loss.name, owner_text(loss, old), loss.pair);
    let head = text.lines().find(|line| !line.trim_start().starts_with(['@', '[', '#']));
    let is_embedded =
        |line: &str| name::tokens(line).next().is_some() && !line.trim().contains([' ', '\t']);
    let inherits =
        [" extends ", "):", " : ", " < "].iter().any(|mark| head.unwrap_or(text).contains(mark))
            || (after.path.ends_with(".go") && text.lines().any(is_embedded));
    let is_in_use = name::tokens(text).any(|word| word == name::last_token(name))
        || after.declarations(name).any(|getter| getter.kind == Kind::Key)
        || after.uses(name) >= before.uses(name).max(1);
    let path = format!("{}.{name}", old.owner.last().map_or("", String::as_str));
    let reads_it = |file: &Version| {
        // An extension function takes the owner as its receiver, or as its first parameter.
        let extends = |d: &Declaration| {
            let line = file.source.line(d.span.line);
            d.body.is_some() && old.owner.last().is_some_and(|owner| line.contains(owner))
        };
        let has_extensions = matches!(language(&file.path), Some("kotlin" | "csharp"));
        file.standing == Standing::Code
            && (file.text().contains(&path)
                || (has_extensions && file.declarations(name).any(extends)))
    };
    (inherits && old.kind == Kind::Method)
        || (is_in_use && is_dynamic(after) && matches!(old.kind, Kind::Field | Kind::Method))
        || ["\"", "'"].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")))
        || scene.survey.holders(name).files().any(reads_it)
}

/// A command whose function still takes the value gets the flag from a shared decorator.
fn is_still_taken(loss: &Loss, flag: &Declaration) -> bool {
    let mut namesakes = loss.pair.after.declarations_like(loss.name);
    namesakes.any(|d| d.kind == Kind::Parameter && d.owner == flag.owner)
}

/// A key that the file reads by its name may outlive the field that it used to fill.
fn is_still_decoded(loss: &Loss, old: &Declaration) -> bool {
    matches!(old.kind, Kind::Field | Kind::Parameter)
        && name::is_code_shaped(loss.name)
        && loss.pair.after.strings(loss.name) >= loss.pair.before.strings(loss.name).max(1)
}

fn is_still_derivable(loss: &Loss, old: &Declaration) -> bool {
    let is_its_source = |d: &Declaration| {
        d.owner == old.owner && d.name != old.name && matches!(d.kind, Kind::Field | Kind::Variant)
    };
    matches!(old.kind, Kind::ConfigKey | Kind::Variant)
        && loss.pair.before.declarations_like(loss.name).any(is_its_source)
        && loss.pair.after.declarations_like(loss.name).any(is_its_source)
        && loss.successor(&[]).is_none()
}

fn has_changed_kind(loss: &Loss, owner: &Declaration) -> bool {
    let is_data = |kind| matches!(kind, Kind::Constant | Kind::Variable | Kind::Key | Kind::Alias);
    let mut earlier =
        loss.pair.before.declarations(&owner.name).filter(|d| d.owner == owner.owner).peekable();
    earlier.peek().is_some() && earlier.all(|d| is_data(d.kind) != is_data(owner.kind))
}

/// Whether an object may have members that its declaration does not list.
fn is_dynamic(file: &Version) -> bool {
    matches!(language(&file.path), Some("javascript" | "python" | "ruby" | "php"))
}

fn is_in_braces(mention: &Mention) -> bool {
    mention.is_code()
        && mention.callee().is_some()
        && positional::ends_in_braces(mention.code_sides().0)
}

/// The owner's declaration after the change.
fn kept_owner<'d>(loss: &Loss<'d>, old: &Declaration) -> Option<&'d Declaration> {
    let (last, outer) = old.owner.split_last()?;
    loss.pair.after.declarations(last).find(|owner| *owner.owner == *outer)
}

pub fn owner_text<'d>(loss: &Loss<'d>, old: &Declaration) -> &'d str {
    let extent = kept_owner(loss, old).map(|owner| owner.extent).unwrap_or_default();
    loss.pair.after.text().get(extent.start..extent.end).unwrap_or_default()
}
