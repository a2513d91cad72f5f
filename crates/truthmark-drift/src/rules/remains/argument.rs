//! Whether a flag or a subcommand can still be typed.

use truthmark_facts::{Binding, Declaration, Kind, Value};

use super::Remains;
use crate::code::{Loss, Pair, Standing, Version};
use crate::doc::Mention;
use crate::name::{self, Key};
use crate::rules::Scene;

pub fn remains(scene: &Scene, mention: &Mention, loss: &Loss) -> Remains {
    let (text, before) = (mention.text(), &loss.pair.before);
    // Libraries make `--no-color` out of `--color`, unless each had to be declared.
    let positive = text.strip_prefix("--no-").map(|rest| format!("--{rest}")).filter(|flag| {
        before.uses(text) == 0 || before.declarations(flag).all(|d| d.span.line == loss.span.line)
    });
    let mut forms = std::iter::once(text).chain(positive.as_deref());
    if forms.any(|form| is_declared(scene, form, loss))
        || is_declared_anew(loss)
        || is_in_a_new_constant(scene, text)
        || is_the_products(scene, mention, loss)
    {
        Remains::Declaration
    } else if is_swept_up(scene, text, loss) {
        Remains::Uses
    } else {
        Remains::Nothing
    }
}

fn is_declared(scene: &Scene, argument: &str, loss: &Loss) -> bool {
    let (survey, Pair { before, after }) = (&scene.survey, loss.pair);
    let bare = argument.trim_start_matches('-');
    let is_compound = bare.contains('-');
    let is_same = |d: &Declaration| match d.kind {
        Kind::Flag | Kind::Command => Key::of(&d.name) == Key::of(argument),
        kind => Some(kind) == loss.kind() && !d.local,
    };
    // A field only suggests a flag, so any sign of the flag outweighs the field's going.
    let is_spelled = |file: &Version| {
        let opens_value = || file.text().contains(&format!("\"{bare}="));
        loss.kind() != Some(Kind::Flag)
            && (file.uses(argument) > 0 || (is_compound && (file.uses(bare) > 0 || opens_value())))
    };
    let has_it = |file: &Version| {
        let may_be_unread = is_compound
            && !file.has_syntax()
            && name::spellings(bare).iter().any(|it| file.holds(it));
        file.standing == Standing::Code
            && (is_spelled(file) || may_be_unread || file.declarations_like(argument).any(is_same))
    };
    // Code that wrote one flag with its dashes mostly writes them all so.
    let is_elsewhere = || match before.uses(loss.name) > 0 && loss.name.starts_with('-') {
        true => survey.dashed(argument).any(has_it) || survey.flagged(argument).files().any(has_it),
        false => survey.binders(argument).any(has_it),
    };
    // A flag that is derived from a function or a variant need not look like one.
    let has_moved =
        |spelling: &String| survey.changed_holders(spelling).any(|pair| has_it(&pair.after));
    has_it(after) || is_elsewhere() || name::spellings(argument).iter().any(has_moved)
}

/// Whether the flag only went into a form that no rule reads, such as the project's own helper.
fn is_declared_anew(loss: &Loss) -> bool {
    const MIN_FLAGS_OF_A_PARSER: usize = 3;
    let (bare, Pair { before, after }) = (loss.name.trim_start_matches('-'), loss.pair);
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
        || after.strings(bare) > 0 || after.declarations_like(bare).any(|d| d.kind == Kind::Key);
    loss.kind() == Some(Kind::Flag)
        && (has_kept_name
            || (bare.len() == 1 && after.strings(bare) > 0)
            || (has_new_parser && is_still_a_key()))
}

/// As in `const flagDepth = "depth"`, which the flag's declaration now refers to.
fn is_in_a_new_constant(scene: &Scene, flag: &str) -> bool {
    let bare = flag.trim_start_matches('-');
    let has_constant = |file: &Version| {
        let is_its = |it: &Binding| {
            !it.local
                && !it.default
                && matches!(&it.value, Value::Text(text) if text == bare || text == flag)
        };
        file.facts().bindings.iter().any(is_its)
    };
    let mut pairs =
        scene.survey.changed_holders(bare).filter(|it| it.after.standing == Standing::Code);
    pairs.any(|pair| has_constant(&pair.after) && !has_constant(&pair.before))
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

/// When many flags go at once and their names stay in the code, the parser was rewritten.
fn is_swept_up(scene: &Scene, flag: &str, loss: &Loss) -> bool {
    const MANY: usize = 5;
    let Pair { before, after } = loss.pair;
    let is_lost = |d: &&Declaration| {
        Some(d.kind) == loss.kind() && after.declarations(&d.name).next().is_none()
    };
    let is_in_code = |word: &String| {
        scene.survey.holders(word).any(|it| it.standing == Standing::Code && it.holds(word))
    };
    name::parts(flag).len() > 1
        && before.facts().declarations.iter().filter(is_lost).nth(MANY).is_some()
        && name::spellings(flag).iter().any(is_in_code)
}
