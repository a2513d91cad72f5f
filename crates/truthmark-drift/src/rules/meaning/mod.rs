//! Whether a doc's word means the thing that the code lost.

mod plain;
mod shaped;
mod typed;

use truthmark_facts::{Declaration, Kind};

use crate::code::Loss;
use crate::doc::{Form, Mention, Tie};
use crate::guard::Belief;
use crate::name::{self, Key, among};

/// Words in the name of a type or a file whose fields a library may fill from the environment.
const SETTINGS_PARTS: &str =
    "config configuration conf cfg setting settings env environment options opts args cli";

/// The mention as far as it spells the lost name, and how surely it means the thing that was lost.
pub fn meaning<'p>(mention: &Mention<'p>, loss: &Loss) -> Option<(Mention<'p>, Belief)> {
    let (mention, spelling) = match mention.spelling(loss.name) {
        Some(whole) => (whole, Belief::Sure),
        None => (mention.clone(), as_derived(mention, loss)),
    };
    let usage = match loss.kind() {
        _ if mention.form == Form::Address || spelling == Belief::No => Belief::No,
        _ if loss.name.starts_with("operator") && !loss.name.chars().all(name::in_word) => {
            Belief::No
        }
        Some(Kind::Parameter) if mention.is_call() || mention.before().ends_with('/') => Belief::No,
        _ if names_a_file(&mention) => Belief::No,
        Some(Kind::Target) => Belief::only_if(typed::is_target(&mention, loss)),
        Some(Kind::Command) => Belief::only_if(typed::is_subcommand(&mention)),
        Some(Kind::Flag) => Belief::only_if(mention.is_code() || mention.text().starts_with("--")),
        Some(Kind::Env) if !loss.name.contains(char::is_lowercase) => {
            shaped::belief(&mention, loss)
        }
        _ if name::is_code_shaped(mention.text()) || mention.text().contains('.') => {
            shaped::belief(&mention, loss)
        }
        _ => plain::belief(&mention, loss),
    };
    let origin = match mention.form {
        _ if !is_of_another_type(&mention, loss) => Belief::sure_if(!is_in_a_table(loss)),
        Form::Code if !name::is_code_shaped(loss.name) => Belief::No,
        _ => Belief::Maybe,
    };
    Some((mention, spelling.and(usage)?.and(origin)?))
}

/// As in `run_tests.sh`, which is no function `run_tests`.
fn names_a_file(mention: &Mention) -> bool {
    const ENDINGS: &str = "sh rb py js ts rs go java kt cs php swift cmd bat ps1 md yml yaml toml";
    let rest = mention.after().strip_prefix('.').unwrap_or_default();
    let (ending, after) = rest.split_at(rest.find(|c| !name::in_word(c)).unwrap_or(rest.len()));
    ENDINGS.split(' ').any(|known| known == ending) && !after.starts_with('(')
}

/// Whether the mention is the spelling that users see, as `--max-size` is of a field `max_size`.
fn as_derived(mention: &Mention, loss: &Loss) -> Belief {
    let (text, Some(declaration)) = (mention.text(), loss.declaration) else { return Belief::No };
    let is_compound = name::parts(loss.name).len() > 1;
    let is_whole = Key::of(text) == Key::of(loss.name);
    // `QueryParser` is the name of a type, and no library derives it from a field.
    let is_type = text.starts_with(char::is_uppercase) && !text.contains('_');
    let is_setting = is_whole
        && !declaration.local
        && !loss.name.starts_with('_')
        && (text.starts_with("--") || (is_compound && !is_type && mention.is_marked()));
    match declaration.kind {
        _ if loss.other_names().any(|name| name == text) => Belief::only_if(mention.is_marked()),
        Kind::Field if is_setting && !text.contains(char::is_lowercase) => {
            let homes =
                declaration.owner.iter().map(String::as_str).chain([loss.pair.before.module()]);
            let mut parts = homes.flat_map(name::parts);
            Belief::sure_if(parts.any(|part| among(&part, SETTINGS_PARTS)))
        }
        Kind::Flag => Belief::only_if(is_whole && text.starts_with('-') && mention.is_code()),
        Kind::Field | Kind::Key | Kind::ConfigKey if is_setting => Belief::sure_if(is_compound),
        Kind::Parameter if is_setting => Belief::Maybe,
        // `log.level`, written as a key nested under `log`.
        Kind::ConfigKey if !is_whole => {
            let mut outer = name::tokens(loss.name).rev().skip(1);
            Belief::only_if(outer.all(|key| mention.tie(key) >= Tie::Sentence))
        }
        _ => Belief::No,
    }
}

/// As in `Process.detach`, where ours was never a part of `Process`.
fn is_of_another_type(mention: &Mention, loss: &Loss) -> bool {
    let old = &loss.pair.before;
    mention.qualifiers().first().is_some_and(|qualifier| {
        qualifier.starts_with(char::is_uppercase)
            && !name::share_a_part(qualifier, &old.path)
            && !old.holds(qualifier)
            && loss.declaration.is_some_and(|d| d.kind != Kind::Env && !d.name.contains('.'))
    })
}

/// The keys of a long list, of licences say, are the world's names and not ours.
fn is_in_a_table(loss: &Loss) -> bool {
    const MAX_SETTINGS: usize = 150;
    let is_plain_key = |d: &&Declaration| d.kind == Kind::Key && !name::is_code_shaped(&d.name);
    let Some(key) = loss.declaration.filter(is_plain_key) else { return false };
    let declarations = loss.pair.before.facts().declarations.iter();
    declarations.filter(|d| d.owner == key.owner).nth(MAX_SETTINGS).is_some()
}
