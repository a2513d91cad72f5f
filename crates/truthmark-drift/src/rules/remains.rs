//! What the tree still has of a name that some file lost.

use truthmark_facts::{Declaration, Kind, Role};

use super::Scene;
use crate::code::{Loss, Origin, Pair, Standing, Version, is_member, runners};
use crate::doc::Mention;
use crate::name::{self, Key, Prose};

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
        _ if loss.is_argument(text) => {
            argument_remains(scene, text, loss) || is_the_products(scene, mention, loss)
        }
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

fn is_called_a_variable(mention: &Mention) -> bool {
    Prose::new(mention.page.slice(mention.sentence())).has("environment, env, export")
}

fn may_read_variable(file: &Version, name: &str) -> bool {
    let is_string = file.facts().words.get(name).is_some_and(|word| word.count(Role::Name) > 0);
    file.standing == Standing::Code
        && (is_string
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
    let is_spelled = |d: &&Declaration| matches!(d.kind, Kind::ConfigKey | Kind::Env);
    loss.declaration.filter(is_spelled).is_some_and(|old| {
        let is_its_field = |d: &Declaration| d.kind == Kind::Field && d.owner == old.owner;
        loss.pair.after.declarations_like(loss.name).any(is_its_field)
            && loss.successor(scene.pairs).is_none()
    })
}

fn argument_remains(scene: &Scene, text: &str, loss: &Loss) -> bool {
    let Pair { before, after } = loss.pair;
    // Libraries make `--no-color` out of `--color`, unless each had to be declared.
    let positive = text.strip_prefix("--no-").map(|rest| format!("--{rest}"));
    let positive = positive.filter(|flag| {
        let line = |d: &Declaration| d.span.line;
        before.uses(text) == 0 || before.declarations(flag).all(|d| line(d) == loss.span.line)
    });
    std::iter::once(text).chain(positive.as_deref()).any(|argument| {
        let is_same = |d: &Declaration| match d.kind {
            Kind::Flag | Kind::Command => Key::of(&d.name) == Key::of(argument),
            kind => Some(kind) == loss.kind() && !d.local,
        };
        let has_it = |file: &Version| {
            let is_spelled = loss.kind() != Some(Kind::Flag) && file.uses(argument) > 0;
            file.standing == Standing::Code
                && (is_spelled || file.declarations_like(argument).any(is_same))
        };
        // Code that wrote one flag with its dashes mostly writes them all so.
        let is_elsewhere = match before.uses(loss.name) > 0 && loss.name.starts_with('-') {
            true => {
                scene.survey.dashed(argument).any(has_it)
                    || scene.survey.flagged(argument).files().any(has_it)
            }
            false => scene.survey.binders(argument).any(has_it),
        };
        // A flag that is derived from a function or a variant need not look like one.
        let mut moved = name::spellings(argument)
            .into_iter()
            .flat_map(|it| scene.survey.changed_holders(&it).collect::<Vec<_>>());
        has_it(after) || is_elsewhere || moved.any(|pair| has_it(&pair.after))
    }) || is_declared_anew(loss)
}

/// A flag that a script lost is still the product's, unless the doc is about that script.
fn is_the_products(scene: &Scene, mention: &Mention, loss: &Loss) -> bool {
    let is_script = |file: &Version| {
        file.path.folder().split('/').any(|part| name::among(part, "scripts tools hack"))
    };
    let (flag, old) = (mention.text(), &loss.pair.before);
    is_script(old)
        && !mention.page.text().contains(old.module())
        && scene
            .survey
            .dashed(flag)
            .any(|file| file.standing == Standing::Code && !is_script(file) && file.uses(flag) > 0)
}

/// Whether the flag only went into a form that no rule reads, such as a helper of the project's own.
fn is_declared_anew(loss: &Loss) -> bool {
    const MIN_FLAGS_OF_A_PARSER: usize = 3;
    let (bare, Pair { before, after }) = (loss.name.trim_start_matches('-'), loss.pair);
    let strings = |file: &Version| file.facts().words.get(bare).map_or(0, |w| w.count(Role::Name));
    let flags = |file: &Version| {
        file.facts().declarations.iter().filter(|d| Some(d.kind) == loss.kind()).count()
    };
    // As in `define("max-size")` or `DEFINE(max_size)`, where the library adds the dashes.
    let written = before
        .text()
        .get(loss.span.start..loss.span.end)
        .unwrap_or_default()
        .trim_matches(['"', '\'']);
    let has_kept_name = name::parts(bare).len() > 1
        && !written.starts_with('-')
        && loss.line_sides().0.trim_end_matches(['"', '\'']).ends_with('(')
        && after.uses(written) >= before.uses(written).max(1);
    let has_new_parser = flags(before) >= MIN_FLAGS_OF_A_PARSER && 4 * flags(after) < flags(before);
    let is_still_a_key =
        || strings(after) > 0 || after.declarations_like(bare).any(|d| d.kind == Kind::Key);
    loss.kind() == Some(Kind::Flag)
        && (has_kept_name
            || (bare.len() == 1 && strings(after) > 0)
            || (has_new_parser && is_still_a_key()))
}

/// Another package's script of the same name does not help a doc that sits beside this one.
fn target_remains(scene: &Scene, mention: &Mention, loss: &Loss) -> bool {
    let (old, doc) = (&loss.pair.before.path, mention.page.path());
    let goes_elsewhere =
        mention.before().contains('&') || mention.command().iter().any(|w| w.starts_with('-'));
    let is_beside = doc.folder() == old.folder() && !goes_elsewhere;
    let is_peer = |path: &str| {
        let is_another_package = path.ends_with("package.json") && path != old.as_str();
        runners(path) == runners(old) && !(is_beside && is_another_package)
    };
    let declares = |file: &Version| file.declarations(loss.name).any(|d| d.kind == Kind::Target);
    let is_built = loss.pair.after.facts().affixes.iter().any(|affix| affix.may_build(loss.name));
    let is_in_reach = doc.is_under(old.folder()) || mention.page.text().contains(old.folder());
    is_built || !is_in_reach || scene.survey.holders_among(loss.name, is_peer).any(declares)
}
