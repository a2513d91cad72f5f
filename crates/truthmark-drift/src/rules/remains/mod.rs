//! What the tree still has of a name that some file lost.

mod argument;

use truthmark_facts::{Declaration, Kind, Role};

use super::Scene;
use crate::code::{Loss, Origin, Standing, Version, is_member, runners};
use crate::doc::{Form, Mention};
use crate::name::{self, Prose};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remains {
    Nothing,
    /// It is only in settings and templates, which may be stale themselves.
    Settings,
    /// It is in code, but nothing declares it.
    Uses,
    Declaration,
}

pub fn remains(scene: &Scene, mention: &Mention, loss: &Loss) -> Remains {
    let text = mention.text();
    let is_alive = match loss.kind() {
        Some(Kind::Target) => target_remains(scene, mention, loss),
        _ if loss.is_argument(text) => return argument::remains(scene, mention, loss),
        _ if is_still_printed(scene, mention) => true,
        _ if loss.pair.before.standing == Standing::Deployment => {
            name::spellings(text).iter().any(|it| is_held(scene, it))
        }
        // A constant of the same name does not read the environment.
        Some(Kind::Env) if is_called_a_variable(mention) && !is_still_derived(scene, loss) => {
            scene.survey.holders(text).any(|file| may_read_variable(file, text))
                || is_derived_in_change(scene, text)
        }
        Some(Kind::ConfigKey) if loss.name.contains('.') && is_a_field_now(scene, loss) => true,
        _ if text == loss.name && !is_still_derived(scene, loss) => {
            return of_word(scene, mention, loss);
        }
        _ if text == loss.name => true,
        _ if loss.name.contains('.') => is_held(scene, loss.name),
        _ => name::spellings(text)
            .iter()
            .map(String::as_str)
            .chain([loss.name])
            .any(|spelling| is_held(scene, spelling)),
    };
    if is_alive { Remains::Declaration } else { Remains::Nothing }
}

/// Pasted output is true for as long as some message of the code holds the word.
fn is_still_printed(scene: &Scene, mention: &Mention) -> bool {
    let (word, line) = (mention.text(), mention.before().trim_start());
    let is_logged = name::tokens(line).next().is_some_and(|first| {
        name::among(first, "trace debug info warn warning error") || line.starts_with('[')
    });
    let prints =
        |file: &Version| file.facts().words.get(word).is_some_and(|it| it.count(Role::Message) > 0);
    mention.form == Form::Code && is_logged && scene.survey.holders(word).files().any(prints)
}

fn is_called_a_variable(mention: &Mention) -> bool {
    Prose::new(mention.page.slice(mention.sentence())).has("environment, env, export")
}

fn may_read_variable(file: &Version, name: &str) -> bool {
    file.standing == Standing::Code
        && (file.strings(name) > 0
            || file.declarations(name).any(|d| d.kind == Kind::Env)
            || (file.holds(name) && !file.has_syntax()))
}

/// A derived name is declared by a file that may never spell it.
fn is_derived_in_change(scene: &Scene, name: &str) -> bool {
    name::spellings(name).iter().filter(|spelling| *spelling != name).any(|spelling| {
        let mut pairs = scene.survey.changed_holders(spelling);
        pairs.any(|pair| {
            pair.after.uses(name) == 0 && pair.after.declarations(name).any(|d| !d.local)
        })
    })
}

/// A key that one place looked up by its path may be read into a field as well.
fn is_a_field_now(scene: &Scene, loss: &Loss) -> bool {
    let end = name::last_token(loss.name);
    let is_field = |d: &Declaration| {
        d.kind == Kind::Field && name::share_a_part(&d.owner.join(" "), loss.name)
    };
    scene.survey.binders(end).files().any(|file| file.declarations_like(end).any(is_field))
}

fn is_held(scene: &Scene, word: &str) -> bool {
    scene.survey.holders(word).any(|file| file.holds(word))
}

fn of_word(scene: &Scene, mention: &Mention, loss: &Loss) -> Remains {
    let (name, holders) = (loss.name, scene.survey.holders(loss.name));
    if holders.are_too_many() || is_derived_in_change(scene, name) {
        return Remains::Declaration;
    }
    let is_declared = |file: &Version| {
        let imports = file.facts().imports.iter();
        let mut sources = imports.filter(|import| import.name == name).map(|import| &import.source);
        !file.has_syntax()
            || file.declarations(name).any(|d| !d.local || is_member(d))
            || sources.any(|source| !scene.identity().is_source(source))
    };
    let is_new_in = |file: &Version| {
        let mut pairs = scene.survey.changed_holders(name);
        pairs.any(|pair| pair.after.path == file.path && !pair.before.holds(name))
    };
    let mut most = Remains::Nothing;
    for file in holders.files().filter(|file| file.holds(name)) {
        most = most.max(match file.standing {
            _ if loss.origin() != Origin::Declared => return Remains::Declaration,
            Standing::Code if !is_declared(file) => Remains::Uses,
            // What was built from the old source is stale until it is built again.
            Standing::Generated
                if !is_new_in(file) && loss.pair.before.standing == Standing::Code =>
            {
                Remains::Uses
            }
            Standing::Code | Standing::Generated => return Remains::Declaration,
            _ if loss.pair.before.standing == Standing::Data || is_new_in(file) => {
                return Remains::Declaration;
            }
            _ if mention.place_of(&file.path).is_some() => return Remains::Declaration,
            _ => Remains::Settings,
        });
    }
    most
}

/// Whether a library may still derive a key from its field, as `maxSize` from `max_size`.
fn is_still_derived(scene: &Scene, loss: &Loss) -> bool {
    let is_spelled =
        |d: &&Declaration| matches!(d.kind, Kind::ConfigKey | Kind::Env | Kind::Variant);
    loss.declaration.filter(is_spelled).is_some_and(|old| {
        let is_its_field = |d: &Declaration| {
            let is_its_variant =
                d.kind == old.kind && loss.pair.before.declarations(&d.name).next().is_some();
            d.owner == old.owner && (d.kind == Kind::Field || is_its_variant)
        };
        loss.pair.after.declarations_like(loss.name).any(is_its_field)
            && loss.successor(scene.pairs).is_none()
    })
}

/// Another package's script of the same name does not help a doc that sits beside this one.
fn target_remains(scene: &Scene, mention: &Mention, loss: &Loss) -> bool {
    let (old, doc) = (&loss.pair.before.path, mention.page.path());
    let goes_elsewhere =
        mention.before().contains('&') || mention.command().iter().any(|w| w.starts_with('-'));
    // As in `make -C api`, `npm -w packages/api` or `pnpm --filter @shop/api`.
    let package = old.folder().rsplit('/').next().unwrap_or_default();
    let is_chosen =
        [mention.code_sides().0.rsplit('\n').next(), mention.code_sides().1.lines().next()]
            .into_iter()
            .flatten()
            .any(|side| name::tokens(side).any(|word| word == package));
    let is_beside = doc.folder() == old.folder() && !goes_elsewhere;
    let is_peer = |path: &str| {
        let is_ruled_out = is_chosen || (is_beside && path.ends_with("package.json"));
        runners(path) == runners(old) && (path == old.as_str() || !is_ruled_out)
    };
    let declares = |file: &Version| file.declarations(loss.name).any(|d| d.kind == Kind::Target);
    let is_built = loss.pair.after.facts().affixes.iter().any(|affix| affix.may_build(loss.name));
    let is_in_reach =
        is_chosen || doc.is_under(old.folder()) || mention.page.text().contains(old.folder());
    is_built || !is_in_reach || scene.survey.holders_among(loss.name, is_peer).any(declares)
}
