//! A parameter, field or option left the thing that the doc describes.

use truthmark_docs::classify::language;
use truthmark_facts::{Declaration, Kind};
use truthmark_repo::Rule;

use super::meaning::meaning;
use super::{Finding, Scene, report_loss, strongest};
use crate::code::{Loss, Pair, Standing, Version, is_member, owners};
use crate::doc::{Form, Mention, Tie};
use crate::guard::{Belief, dependency, example, foreign, namesake, positional};
use crate::name::{self, Key, Prose, among};

pub const MEMBER: Rule = Rule {
    code: "drift-member",
    category: "drift",
    summary: "A doc gives something a parameter, field or option that it no longer has",
    explanation: "The word lives on elsewhere in the code, but it left the function, type or \
        command that the doc describes. It is an error if the doc leaves no doubt about that owner.",
    help: "",
};

/// Words in the name of a command's type that are not typed on the command line.
const COMMAND_AFFIXES: &str = "args arguments options opts cmd command cli new add parser flags";

const PARAMETER_WORDS: &str = "parameter, parameters, argument, arguments, option, takes, accepts, pass, \
    set, optional, default, defaults";

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, losses: &[Loss]) -> Option<Finding<'p>> {
    strongest(losses.iter().filter_map(|loss| check_one(scene, mention, loss)))
}

fn check_one<'p>(scene: &Scene, mention: &Mention<'p>, loss: &Loss) -> Option<Finding<'p>> {
    let old = loss.declaration.filter(|d| is_member(d) && !d.local)?;
    // A dotted key has its whole place in its name, whichever function looks it up.
    let owner = owners(&old.owner).next().filter(|_| !old.name.contains('.'))?;
    let in_signature = || mention.spelling(loss.name).filter(|m| is_argument_of(m, owner));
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
    let tie = Some(tie_to(&mention, old)).filter(|tie| *tie >= Tie::Above)?;
    let belief = (attribution(&mention, old, tie).and(of_owner(scene, &mention, loss, old)))?
        .and(against_survivors(scene, &mention, loss, tie))?
        .and(foreign::belief(&mention, &loss.pair.before, scene.identity()))?
        .and(positional::belief(&mention, loss))?
        .and(dependency::belief(loss, scene.pairs))?
        .and(namesake::belief(&mention, loss, scene.tree, scene.identity()))?
        .and(Belief::only_if(
            old.kind != Kind::Parameter || !example::is_defined_beside(&mention, owner),
        ))?
        .and(Belief::only_if(!example::defines_itself(&mention)))?;
    report_loss(scene, &mention, loss, belief, &MEMBER, &format!("is no longer part of `{owner}`"))
}

/// In a block of code, a bare argument is the example's own variable.
fn is_argument_of(mention: &Mention, function: &str) -> bool {
    mention.callee().is_some_and(|callee| Key::of(callee) == Key::of(function))
        && mention.qualifiers().is_empty()
        && (mention.form != Form::Code || mention.is_assigned())
}

/// How clearly the doc says that the mention belongs to the owner that it is tied to.
fn attribution(mention: &Mention, old: &Declaration, tie: Tie) -> Belief {
    // `other.close()` is not about this owner, whatever the heading says.
    let is_anothers =
        !mention.qualifiers().is_empty() || (mention.is_code() && mention.callee().is_some());
    match tie {
        Tie::Direct => Belief::Sure,
        _ if is_anothers => Belief::No,
        _ if mention.form == Form::Code => Belief::maybe_if(name::is_code_shaped(mention.text())),
        _ => {
            let stands_alone = mention.form == Form::Prose || mention.fills_span();
            let is_clear = old.kind != Kind::Parameter
                || name::is_code_shaped(&old.name)
                || Prose::new(mention.page.slice(mention.sentence())).has(PARAMETER_WORDS);
            Belief::sure_if(
                mention.is_subject() || (tie == Tie::Sentence && stands_alone && is_clear),
            )
        }
    }
}

/// The command that a type or a function stands for: `push` for `PushArgs`.
fn typed_words(owner: &str) -> Vec<String> {
    name::parts(owner).into_iter().filter(|part| !among(part, COMMAND_AFFIXES)).collect()
}

/// How closely a mention is tied to the nearest owner of a declaration.
fn tie_to(mention: &Mention, declaration: &Declaration) -> Tie {
    let Some(owner) = owners(&declaration.owner).next() else { return Tie::None };
    let is_its_command = || {
        let command = name::parts(&mention.command().join(" "));
        let typed = typed_words(owner);
        !typed.is_empty() && typed.iter().all(|part| command.contains(part))
    };
    let is_constructors = declaration.owner.last().is_some_and(|last| last != owner);
    match (declaration.kind, mention.tie(owner)) {
        (Kind::Flag, _) if is_its_command() => Tie::Direct,
        // `open.mode` and a line in the body of `open` are not its parameters.
        (Kind::Parameter, Tie::Direct) if !is_constructors && !is_argument_of(mention, owner) => {
            Tie::None
        }
        (_, tie) => tie,
    }
}

/// Whether the owner is still there, is the one that the doc means, and takes the name no more.
fn of_owner(scene: &Scene, mention: &Mention, loss: &Loss, old: &Declaration) -> Belief {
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
        _ if old.kind == Kind::Flag && is_still_taken(loss, old) => Belief::No,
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
    let text = owner_text(loss, old);
    let head = text.split_once(')').map_or(text, |(head, _)| head);
    let takes_any = head.contains("**")
        || head.contains("...")
        || (is_dynamic(&loss.pair.after) && text.contains(" arguments"));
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

/// The owner's declaration after the change.
fn kept_owner<'d>(loss: &Loss<'d>, old: &Declaration) -> Option<&'d Declaration> {
    let (last, outer) = old.owner.split_last()?;
    loss.pair.after.declarations(last).find(|owner| *owner.owner == *outer)
}

fn owner_text<'d>(loss: &Loss<'d>, old: &Declaration) -> &'d str {
    let extent = kept_owner(loss, old).map(|owner| owner.extent).unwrap_or_default();
    loss.pair.after.text().get(extent.start..extent.end).unwrap_or_default()
}
