//! A word such as `mode` has many meanings, so the doc must show which one it has in mind.

use truthmark_facts::Kind;

use crate::code::{Loss, Origin, is_member, owners};
use crate::doc::{Form, Mention, Shape, Tie};
use crate::guard::Belief;
use crate::name::Prose;

/// Names that any program may have, so that losing ours says nothing of the doc's.
const UNIVERSAL_NAMES: &str = "init main new default constructor require foo bar baz";

pub fn belief(mention: &Mention, loss: &Loss) -> Belief {
    if !mention.is_marked() || is_part_of_another(mention, loss) || mention.text().len() < 3 {
        return Belief::No;
    }
    let owners = loss.declaration.into_iter().flat_map(|d| owners(&d.owner));
    let tie = owners.map(|owner| mention.tie(owner)).max().unwrap_or(Tie::None);
    let is_universal = UNIVERSAL_NAMES.split(' ').any(|word| word == mention.text());
    let is_placed = || tie == Tie::Direct || mention.place_of(&loss.pair.before.path).is_some();
    match loss.origin() {
        _ if is_universal && !is_placed() => {
            Belief::maybe_if(mention.is_subject() || mention.fills_span())
        }
        Origin::Imported | Origin::Used | Origin::Relayed => Belief::No,
        Origin::Local | Origin::Implied => {
            Belief::maybe_if(mention.is_subject() && tie > Tie::None)
        }
        Origin::Declared if mention.form == Form::Code => in_example(mention, loss, tie),
        Origin::Declared => in_text(mention, loss, tie),
    }
}

/// Of a path, an address, a target such as `build:docs`, or a shell's variable.
fn is_part_of_another(mention: &Mention, loss: &Loss) -> bool {
    let (before, after) = (mention.before(), mention.after());
    before.ends_with('/')
        || after.starts_with('/')
        || after.starts_with("://")
        || (after.starts_with(':') && mention.is_shell() && !mention.command().is_empty())
        || (before.ends_with('$') && !loss.pair.before.text().contains(&format!("${}", loss.name)))
}

fn is_free(loss: &Loss) -> bool {
    loss.declaration.is_none_or(|declaration| !is_member(declaration))
}

fn in_example(mention: &Mention, loss: &Loss, tie: Tie) -> Belief {
    let is_own_call =
        is_free(loss) && mention.is_call() && !mention.before().ends_with(['.', '>', ':']);
    let is_top_key = loss.kind() == Some(Kind::Key) && mention.before().len() < 2;
    match is_own_call || tie >= Tie::Above || mention.citation().is_some() {
        true => Belief::Sure,
        false => Belief::maybe_if(is_top_key || is_free(loss)),
    }
}

fn in_text(mention: &Mention, loss: &Loss, tie: Tie) -> Belief {
    let is_parameter = loss.kind() == Some(Kind::Parameter);
    let is_bare = !mention.is_code() && !mention.is_call();
    // The heading "Branch" is about branches, and need not be about the type.
    if !mention.is_code() && mention.text().starts_with(char::is_uppercase) {
        return if is_bare && mention.qualifiers().is_empty() {
            Belief::maybe_if(is_free(loss))
        } else {
            Belief::Sure
        };
    }
    // `option.target` is about `target`.
    if is_parameter && mention.is_code() && mention.code_sides().1.starts_with('.') {
        return Belief::No;
    }
    // A bold word opens items of every kind.
    let is_any_item = is_bare && !is_free(loss) && !is_about_settings(mention);
    let is_unannounced = is_parameter
        && !mention.is_subject()
        && !Prose::new(mention.page.slice(mention.sentence())).has("parameter, argument, option");
    let is_doubtful = is_any_item
        || is_unannounced
        || may_be_anothers(mention, loss)
        || is_readers(mention, loss);
    Belief::sure_if(tie > Tie::None || !is_doubtful)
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

/// As in "the `boot` method of your provider".
fn is_readers(mention: &Mention, loss: &Loss) -> bool {
    let after = Prose::new(mention.sides(&mention.sentence()).1);
    loss.kind() == Some(Kind::Method)
        && after.starts_with("method of your, method in your, method on your")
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
