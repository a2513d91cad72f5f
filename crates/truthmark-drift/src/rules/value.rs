//! A doc states a value that a constant or a default no longer has.

use truthmark_facts::{Binding, Value};
use truthmark_repo::{Category, Diagnostic, Rule};

use super::{Finding, Scene, noting};
use crate::code::{Standing, Unbound, Version, names_of, owners};
use crate::doc::literal::Literal;
use crate::doc::statement::{Statement, Voice};
use crate::doc::{Form, Mention, Tie};
use crate::guard::{Belief, coincidence, foreign, product};
use crate::name::{self, Key, Prose};

pub const VALUE: Rule = Rule {
    code: "drift-value",
    category: Category::Drift,
    summary: "A doc states the old value of a constant or a default",
    explanation: "The value bound to a name changed, and the doc gives the old one in the name's \
        sentence, list item, table row or section. Equal values match however they are written. It \
        is a review if the doc may mean another key of that name, or gives a rare number with no name.",
    help: "",
};

/// A value that more files hold is not rare.
const MAX_OTHER_HOLDERS: usize = 1;

/// Whether a doc says that `binding` has its value, and if so in which words.
pub fn stated<'p>(
    mention: &Mention<'p>,
    binding: &Binding,
) -> Option<(Statement<'p>, Vec<Literal<'p>>)> {
    let names = names_of(binding);
    let is_named = names.iter().any(|name| names_it(mention, name));
    // As in the help that Go prints: `-port int`.
    let is_flag = mention.form == Form::Code && mention.text().starts_with('-');
    if !is_named || !(mention.is_marked() || is_flag || is_said_plainly(mention, binding)) {
        return None;
    }
    let kin: Vec<_> = names.iter().chain(&*binding.owner).map(|name| Key::of_end(name)).collect();
    let is_constant = !binding.default && !binding.key.contains(char::is_lowercase);
    let is_telling = !matches!(binding.value, Value::Bool(_) | Value::Null | Value::Name(_));
    let is_exact = mention.text() == binding.key;
    let least = match () {
        // `MAX_SIZE = 10` in a block of code is a copy, since no reader can set a constant.
        () if is_constant
            && is_exact
            && mention.form == Form::Code
            && binding.aliases.is_empty()
            && mention.after().starts_with([' ', ':']) =>
        {
            Voice::Example
        }
        () if binding.local && !binding.default => Voice::Default,
        () if is_telling || is_constant => Voice::Plain,
        () => Voice::Default,
    };
    let statements = mention.statements(&kin).into_iter().filter(|s| s.voice >= least);
    let mut giving = statements.filter_map(|statement| {
        let literals: Vec<_> =
            statement.giving(&binding.value, &binding.key).into_iter().cloned().collect();
        (!literals.is_empty()).then_some((statement, literals))
    });
    giving.next()
}

fn names_it(mention: &Mention, name: &str) -> bool {
    let mut path = name::tokens(name).rev();
    path.next().is_some_and(|last| Key::of(last) == Key::of(mention.text()))
        && path.all(|outer| mention.tie(outer) >= Tie::Above)
}

/// As in "the default timeout is 30".
fn is_said_plainly(mention: &Mention, binding: &Binding) -> bool {
    let before = mention.before().trim_end().to_lowercase();
    let is_default = before.ends_with("default") || mention.after().starts_with(" defaults to");
    mention.form == Form::Prose && is_default && (binding.default || !binding.local)
}

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, unbound: &Unbound) -> Option<Finding<'p>> {
    let (before, old) = (&unbound.pair.before, unbound.binding);
    let (statement, literals) = stated(mention, old)?;
    let (file, new) = unbound.successor(&scene.survey, scene.pairs)?;
    // An entry that gives the new default may go on to say what the old value does.
    let is_brought_up = || stated(mention, new).is_some_and(|(it, _)| it.voice == Voice::Default);
    if tells_of_both(&statement, &literals[0], old, new)
        || (statement.voice < Voice::Default && is_brought_up())
    {
        return None;
    }
    let belief = (foreign::belief(mention, before, scene.identity()))
        .and(of_given_owner(mention, before, old))?
        .and(Belief::sure_if(
            mention.text() == old.key
                || !product::speaks_of_another(mention, before, scene.identity()),
        ))?
        .and(of_wording(mention, &statement, &literals[0], old))?
        .and(Belief::sure_if(!is_deferred(scene, old, new)))?
        .and(against_rivals(scene, mention, before, old))?;
    let mut found = report(mention, &literals, old, new, belief);
    // Under its old name, and perhaps in its old unit, the new value would be as wrong.
    if unbound.renamed_key().is_some() {
        found.fix = None;
    }
    let at = Mention { range: literals[0].range_in(mention.page.text()), ..mention.clone() };
    Some(Finding::new(&at, mention.text(), noting(found, "changed in", file, new.span.line)))
}

/// An empty default may only stand for "not given", with the old value applied further on.
fn is_deferred(scene: &Scene, old: &Binding, new: &Binding) -> bool {
    let is_empty = new.value == Value::Null || new.value == Value::Text(String::new());
    let has_it = |file: &Version| file.facts().bindings.iter().any(|it| it.value.same(&old.value));
    let changed = scene.pairs.iter().filter(|pair| pair.is_compared()).map(|pair| &pair.after);
    let holders = match &old.value {
        Value::Text(text) => Some(scene.survey.holders(text).files()),
        _ => None,
    };
    // A switch that may be unset is worked out from other settings.
    let is_switch = matches!(old.value, Value::Bool(_));
    is_empty && (is_switch || changed.chain(holders.into_iter().flatten()).any(has_it))
}

/// Whether the statement gives the new value too, and so tells of the change itself.
fn tells_of_both(statement: &Statement, first: &Literal, old: &Binding, new: &Binding) -> bool {
    match &new.value {
        Value::List(items) => {
            matches!(&old.value, Value::List(was) if was.len() <= items.len())
                && !statement.giving(&new.value, &new.key).is_empty()
        }
        Value::Bool(_) | Value::Null => false,
        value => {
            // "1 MB" may be read as either value.
            let is_vague = |it: &Literal| it != first && it.states(&old.value, &old.key);
            let mut candidates = statement.candidates(&old.value, &old.key).iter();
            candidates.any(|it| it.states(value, &new.key) && !is_vague(it))
        }
    }
}

/// How plainly the doc gives the literal as the value of this binding.
fn of_wording(mention: &Mention, statement: &Statement, first: &Literal, old: &Binding) -> Belief {
    // A plain word that one function binds is seldom the setting of that name, and an argument in
    // one call says nothing of the same argument in another.
    if old.local && !old.default && !name::is_code_shaped(mention.text()) {
        return Belief::maybe_if(!mention.is_code() || mention.callee().is_none());
    }
    if statement.voice != Voice::Default && coincidence::is_of_another_sort(mention, first) {
        return Belief::No;
    }
    // One assignment among a function's branches says nothing of the default in another case.
    let rest =
        mention.page.slice(first.range_in(mention.page.text()).end..usize::MAX).lines().next();
    let rest = Prose::new(rest.unwrap_or_default().split(". ").next().unwrap_or_default());
    if old.local
        && rest.starts_with("if, when, depending")
        && !rest.has("not, no, unset, omitted, missing, empty")
    {
        return Belief::Maybe;
    }
    // In "100 sockets (`maxSockets`)", the name says what the number is.
    let is_gloss = mention.before().ends_with("(`") && mention.after().starts_with("`)");
    // Of something that users set, "`retries` has 3 modes" need not give the default.
    let is_in_passing =
        (old.default && !is_gloss && first.qualifies_next_word(mention.page.text()))
            || coincidence::is_coincidence(mention, first);
    Belief::sure_if(statement.voice == Voice::Default || !is_in_passing)
}

fn report(
    mention: &Mention,
    literals: &[Literal],
    old: &Binding,
    new: &Binding,
    belief: Belief,
) -> Diagnostic {
    let (name, first, source) = (mention.text(), &literals[0], &mention.page.doc.source);
    let rewrite = |literal: &Literal| literal.rewritten(&old.value, &new.value, &old.key);
    let says = match old.value {
        Value::List(_) if literals.len() > 1 => old.value.to_string(),
        _ => first.text.to_owned(),
    };
    let in_same_unit = rewrite(first).filter(|_| first.text.parse::<f64>().is_ok());
    let now = in_same_unit.unwrap_or_else(|| new.value.to_string());
    let found = belief.report(&VALUE, format!("`{name}` is now {now}, but this line says {says}"));

    let line_of = |literal: &Literal| source.line_of(literal.range_in(source.text()).start);
    let edit =
        |literal: &Literal| Some(source.edit(literal.range_in(source.text()), rewrite(literal)?));
    let edits = literals.iter().filter(|literal| line_of(literal) >= line_of(first)).map(edit);
    match edits.collect::<Option<Vec<_>>>().filter(|_| belief == Belief::Sure) {
        Some(edits) => {
            found.with_fix(format!("replace {says} with {}", edits[0].replacement), edits)
        }
        None if belief == Belief::Sure => {
            found.with_help("edit this by hand: `--fix` replaces only a plain literal")
        }
        None => found,
    }
}

/// `proxy.timeout` and `listen(timeout=30)` may be another thing's timeout.
fn of_given_owner(mention: &Mention, file: &Version, binding: &Binding) -> Belief {
    let callee = mention.callee().filter(|_| mention.is_code());
    let Some(given) = mention.qualifiers().first().copied().or(callee) else { return Belief::Sure };
    let mut scopes = binding.owner.iter().chain([&binding.key]).chain(&binding.aliases);
    let is_its_own = scopes
        .any(|scope| Key::of(scope) == Key::of(given) || name::share_a_part(scope, given))
        || name::share_a_part(&file.path, given)
        || name::among(given, "config options opts settings env");
    match is_its_own || (name::is_code_shaped(mention.text()) && callee.is_none()) {
        true => Belief::Sure,
        false => Belief::maybe_if(callee.is_none()),
    }
}

/// How closely a mention is tied to where a value is bound, leaving out names that `other` shares.
fn tie_to(
    mention: &Mention,
    (file, binding): (&Version, &Binding),
    other: (&Version, &Binding),
) -> Tie {
    let scopes = |(file, binding): (&Version, &Binding)| -> Vec<String> {
        let names =
            owners(&binding.owner).chain([file.module()]).chain(file.path.folder().split('/'));
        names.flat_map(|name| name::parts(name).into_iter().chain([name.to_owned()])).collect()
    };
    let (shared, own) = (scopes(other), scopes((file, binding)));
    let ties = own.iter().filter(|name| !shared.contains(name)).map(|name| mention.tie(name));
    ties.max().unwrap_or(Tie::None)
}

/// Whether the doc could as well mean another key of the same name, which still has that value.
fn against_rivals(scene: &Scene, mention: &Mention, file: &Version, old: &Binding) -> Belief {
    let (word, key) = (mention.text(), Key::of(mention.text()));
    // The docs of one package speak of that package.
    let nearness = |file: &Version| {
        let folders = mention.page.path().folder().split('/').zip(file.path.split('/'));
        folders.take_while(|(doc, code)| doc == code).count()
    };
    let mut belief = Belief::Sure;
    let files = scene.survey.binders(word).files().chain(scene.survey.holders(word).files());
    // A built file may be stale, and a settings file is mostly just one use of the product.
    let is_a_use = |other: &Version| match other.standing {
        Standing::Deployment | Standing::Generated => true,
        Standing::Data => old.default && !other.path.to_lowercase().contains("default"),
        _ => false,
    };
    for other in files.filter(|other| file.standing != Standing::Code || !is_a_use(other)) {
        let is_rival = |rival: &&Binding| {
            (rival.default || !rival.local)
                && rival.value.same(&old.value)
                && names_of(rival).iter().any(|name| Key::of_end(name) == key)
        };
        for rival in other.facts().bindings.iter().filter(is_rival) {
            let (ours, theirs) = ((file, old), (other, rival));
            // What a deployment sets a variable to does not change the code's own default.
            let is_override = file.standing != Standing::Code
                && other.standing == Standing::Code
                && !word.contains(char::is_lowercase);
            // A doc that spells one name exactly does not mean a look-alike.
            let ours_is = (tie_to(mention, ours, theirs), old.key == word, nearness(file));
            belief = belief.min(
                match ours_is.cmp(&(
                    tie_to(mention, theirs, ours),
                    rival.key == word,
                    nearness(other),
                )) {
                    _ if is_override && rival.default && mention.place_of(&file.path).is_none() => {
                        Belief::No
                    }
                    std::cmp::Ordering::Greater => Belief::Sure,
                    // What one caller passes is not the default.
                    std::cmp::Ordering::Equal if rival.default && old.local && !old.default => {
                        Belief::No
                    }
                    std::cmp::Ordering::Equal => Belief::Maybe,
                    std::cmp::Ordering::Less => Belief::No,
                },
            );
        }
    }
    belief
}

/// A rare value that the doc gives without its name.
pub fn check_rare<'p>(
    scene: &Scene,
    mention: &Mention<'p>,
    unbound: &Unbound,
) -> Option<Finding<'p>> {
    let (old, text) = (unbound.binding, mention.text());
    let is_part = mention.before().ends_with(['.', '#', '/'])
        || mention.after().starts_with('.')
            && mention.after()[1..].starts_with(|c: char| c.is_ascii_digit());
    let (file, new) = unbound.successor(&scene.survey, scene.pairs).filter(|_| !is_part)?;
    let is_setting = old.default || !old.local;
    let is_elsewhere = file.facts().bindings.iter().any(|other| other.value.same(&old.value))
        || file.uses(text) > 0
        || scene.survey.holders(text).count() > MAX_OTHER_HOLDERS;
    (is_setting && !is_elsewhere).then(|| {
        let message = format!("{text} was the value of `{}`, which is now {}", old.key, new.value);
        let found = noting(VALUE.review(message), "changed in", file, new.span.line);
        Finding::new(mention, text, found)
    })
}
