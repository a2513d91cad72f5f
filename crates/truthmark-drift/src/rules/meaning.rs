//! Whether a doc's word means the thing that the code lost.

use truthmark_facts::{Declaration, Kind};

use crate::code::{Loss, Origin, is_member, owners, runners};
use crate::doc::{Form, Mention, Shape, Tie};
use crate::guard::Belief;
use crate::name::{self, Key, Prose, among};

/// Words in the name of a type or a file whose fields a library may fill from the environment.
const SETTINGS_PARTS: &str =
    "config configuration conf cfg setting settings env environment options opts args cli";

/// Names that any program may have, so that losing ours says nothing of the doc's.
const UNIVERSAL_NAMES: &str = "init main new default constructor foo bar baz";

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
        Some(Kind::Target) => Belief::only_if(is_target(&mention, loss)),
        Some(Kind::Command) => Belief::only_if(is_subcommand(&mention)),
        Some(Kind::Flag) => Belief::only_if(mention.is_code() || mention.text().starts_with("--")),
        Some(Kind::Env) if !loss.name.contains(char::is_lowercase) => as_name(&mention, loss),
        _ if name::is_code_shaped(mention.text()) || mention.text().contains('.') => {
            as_name(&mention, loss)
        }
        _ => as_plain_word(&mention, loss),
    };
    let origin = match mention.form {
        _ if !is_of_another_type(&mention, loss) => Belief::sure_if(!is_in_a_table(loss)),
        Form::Code if !name::is_code_shaped(loss.name) => Belief::No,
        _ => Belief::Maybe,
    };
    Some((mention, spelling.and(usage)?.and(origin)?))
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

fn as_name(mention: &Mention, loss: &Loss) -> Belief {
    let (text, is_entry) = (mention.text(), mention.is_subject());
    match loss.origin() {
        Origin::Imported => {
            let is_ours_to_state = is_entry || is_in_our_signature(mention, loss);
            Belief::maybe_if(is_ours_to_state && mention.qualifiers().is_empty())
        }
        // `Stopwatch.StartNew` is the stopwatch's, whether or not we call it.
        Origin::Used
            if mention.qualifiers().first().is_some_and(|q| {
                q.starts_with(char::is_uppercase)
                    || (mention.form == Form::Code && mention.is_call())
            }) =>
        {
            Belief::No
        }
        Origin::Used | Origin::Local => Belief::sure_if(is_entry && mention.link().is_none()),
        _ if mention.form == Form::Code && !fits_code(mention, loss) => Belief::Maybe,
        // "GitHub" and "WebSocket" are words of prose as well as variants.
        _ if !mention.is_code() && text.starts_with(char::is_uppercase) && !text.contains('_') => {
            let is_set_apart =
                is_entry || (mention.before().ends_with("**") && mention.after().starts_with("**"));
            Belief::sure_if(is_set_apart || loss.declaration.is_some_and(|d| !is_member(d)))
        }
        // "iTerm" is a product, whether or not our code looks out for it.
        Origin::Implied if !mention.is_code() && !is_entry && is_brand(text) => Belief::Maybe,
        // A string in an example is the reader's to choose.
        Origin::Implied if mention.form == Form::Code && is_quoted(mention) => {
            Belief::sure_if(mention.is_assigned())
        }
        Origin::Relayed | Origin::Implied | Origin::Declared => Belief::Sure,
    }
}

fn is_brand(word: &str) -> bool {
    word.ends_with("OS")
        || (word.starts_with(['i', 'e']) && word.find(char::is_uppercase) == Some(1))
}

fn is_quoted(mention: &Mention) -> bool {
    mention.before().ends_with(['"', '\'', '@']) && mention.after().starts_with(['"', '\''])
}

/// Whether a block of code uses the word as the kind of thing that was lost.
fn fits_code(mention: &Mention, loss: &Loss) -> bool {
    let is_receiver = mention.after().starts_with('.')
        && !mention.before().ends_with(['.', '>'])
        && mention.text().starts_with(char::is_lowercase)
        && !mention.before().ends_with(['"', '\'', '[']);
    match loss.declaration {
        // In `manager.run()`, the example has a `manager` of its own.
        Some(d) if is_member(d) && is_receiver => false,
        Some(d) if d.kind == Kind::Parameter => {
            mention.is_assigned() || owners(&d.owner).any(|owner| mention.tie(owner) >= Tie::Above)
        }
        Some(d) if matches!(d.kind, Kind::Function | Kind::Method) => {
            !is_quoted(mention) || mention.citation().is_some()
        }
        // An example's bare variable is its own, unless it says where it is from.
        Some(d) if d.kind == Kind::Variable && d.name.starts_with(char::is_lowercase) => {
            mention.is_call()
                || mention.is_assigned()
                || mention.after().starts_with('.')
                || !mention.qualifiers().is_empty()
                || mention.citation().is_some()
                || mention.import_of(loss.name).is_some()
        }
        _ => true,
    }
}

/// Whether the doc gives another's type for a field of ours, as the old code did: `tls: TlsOptions`.
fn is_in_our_signature(mention: &Mention, loss: &Loss) -> bool {
    let old = &loss.pair.before;
    let is_typed_so = |d: &Declaration| {
        let text = old.text().get(d.span.end..d.extent.end).unwrap_or_default();
        d.kind == Kind::Field && name::tokens(text).any(|word| word == loss.name)
    };
    name::tokens(mention.before()).any(|word| old.declarations(word).any(is_typed_so))
}

/// A word such as `mode` has many meanings, so the doc must show which one it has in mind.
fn as_plain_word(mention: &Mention, loss: &Loss) -> Belief {
    let is_in_path = mention.before().ends_with('/')
        || mention.after().starts_with('/')
        || mention.after().starts_with("://")
        || (mention.after().starts_with(':')
            && mention.is_shell()
            && !mention.command().is_empty());
    let is_variable = mention.before().ends_with('$')
        && !loss.pair.before.text().contains(&format!("${}", loss.name));
    if !mention.is_marked() || is_in_path || is_variable || mention.text().len() < 3 {
        return Belief::No;
    }
    let owners = loss.declaration.into_iter().flat_map(|d| owners(&d.owner));
    let tie = owners.map(|owner| mention.tie(owner)).max().unwrap_or(Tie::None);
    let is_free = loss.declaration.is_none_or(|declaration| !is_member(declaration));
    let is_universal = UNIVERSAL_NAMES.split(' ').any(|word| word == mention.text());
    let is_placed = tie == Tie::Direct || mention.place_of(&loss.pair.before.path).is_some();
    match loss.origin() {
        _ if is_universal && !is_placed => {
            Belief::maybe_if(mention.is_subject() || mention.fills_span())
        }
        Origin::Imported | Origin::Used | Origin::Relayed => Belief::No,
        Origin::Local | Origin::Implied => {
            Belief::maybe_if(mention.is_subject() && tie > Tie::None)
        }
        Origin::Declared if mention.form == Form::Code => {
            let is_own_call =
                is_free && mention.is_call() && !mention.before().ends_with(['.', '>', ':']);
            let is_top_key = loss.kind() == Some(Kind::Key) && mention.before().len() < 2;
            match is_own_call || tie >= Tie::Above || mention.citation().is_some() {
                true => Belief::Sure,
                false => Belief::maybe_if(is_top_key || is_free),
            }
        }
        // The heading "Branch" is about branches, and need not be about the type.
        Origin::Declared
            if !mention.is_code() && mention.text().starts_with(char::is_uppercase) =>
        {
            match mention.is_call() || !mention.qualifiers().is_empty() {
                true => Belief::Sure,
                false => Belief::maybe_if(is_free),
            }
        }
        // A bold word opens items of every kind.
        Origin::Declared
            if tie == Tie::None
                && !is_free
                && !mention.is_code()
                && !mention.is_call()
                && !is_about_settings(mention) =>
        {
            Belief::Maybe
        }
        // `option.target` is about `target`.
        Origin::Declared
            if loss.kind() == Some(Kind::Parameter)
                && mention.code_sides().1.starts_with('.')
                && mention.is_code() =>
        {
            Belief::No
        }
        Origin::Declared if tie == Tie::None && may_be_anothers(mention, loss) => Belief::Maybe,
        Origin::Declared if loss.kind() == Some(Kind::Parameter) => {
            let sentence = Prose::new(mention.page.slice(mention.sentence()));
            let is_called_so = sentence.has("parameter, argument, option");
            Belief::sure_if(tie > Tie::None || mention.is_subject() || is_called_so)
        }
        Origin::Declared => Belief::Sure,
    }
}

/// Whether a heading over the mention, or the lead to its list, speaks of settings.
fn is_about_settings(mention: &Mention) -> bool {
    const WORDS: &str = "option, options, setting, settings, configuration, config, parameters, \
        arguments, fields, properties, keys, api, methods, attributes, reference";
    let headings = mention.page.headings_over(mention.range.start).map(|it| it.text.as_str());
    let mut context = headings.chain(mention.leads()).chain([mention.doc_name()]);
    matches!(mention.block().shape, Shape::Row { .. })
        || context.any(|text| Prose::new(text).has(WORDS))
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
    loss.declaration.filter(|d| d.kind == Kind::Key && !name::is_code_shaped(&d.name)).is_some_and(
        |key| {
            let declarations = loss.pair.before.facts().declarations.iter();
            declarations.filter(|d| d.owner == key.owner).nth(MAX_SETTINGS).is_some()
        },
    )
}

/// A member that went with its owner is a common word, which any other object may have.
fn may_be_anothers(mention: &Mention, loss: &Loss) -> bool {
    loss.declaration.filter(|d| is_member(d)).is_some_and(|member| {
        let is_orphan = owners(&member.owner).take(1).any(|owner| !loss.pair.after.holds(owner));
        let is_in_chain =
            !mention.qualifiers().is_empty() || mention.code_sides().1.starts_with('.');
        is_orphan && (is_in_chain || member.kind == Kind::Parameter)
    })
}

fn is_subcommand(mention: &Mention) -> bool {
    let words = mention.command();
    let follows_program = (1..=3).contains(&words.len())
        && words.iter().skip(1).all(|word| !word.starts_with('-'))
        && mention.before().ends_with(' ');
    let is_called_so =
        mention.after().starts_with("` command") || mention.after().starts_with("` subcommand");
    (follows_program && mention.is_shell())
        || (mention.fills_span() && (is_called_so || mention.is_subject()))
}

fn is_target(mention: &Mention, loss: &Loss) -> bool {
    if mention.after().starts_with([':', '/', '=']) || mention.before().ends_with([':', '/']) {
        return false;
    }
    let words = mention.command();
    let runner = words.iter().position(|word| among(word, runners(&loss.pair.before.path)));
    match runner.map(|at| &words[at..]) {
        Some(["npm"]) => among(loss.name, "test start"),
        Some(["npm", rest @ ..]) => rest.iter().any(|word| word.starts_with("run")),
        Some(["make" | "gmake" | "just", ..]) => true,
        // What follows these is a package.
        Some(command) => !command.iter().any(|word| among(word, "add install i exec dlx create")),
        None => {
            let sentence = mention.page.slice(mention.sentence());
            let mut context = std::iter::once(sentence).chain(mention.headings().take(1));
            let is_called_so =
                |text| Prose::new(text).has("target, targets, script, scripts, recipe, recipes");
            mention.fills_span() && (loss.name.contains(':') || context.any(is_called_so))
        }
    }
}
