//! A doc says where something lives, and it no longer lives there.

use truthmark_facts::{Declaration, Kind};
use truthmark_repo::{Category, Diagnostic, Rule};

use super::gone::GONE;
use super::{Finding, Scene, noting, replacing, report_loss};
use crate::code::{Loss, Pair, Standing, Version};
use crate::doc::{Form, Mention, Place};
use crate::guard::Belief;
use crate::name::{self, Prose};

pub const MOVED: Rule = Rule {
    code: "drift-moved",
    category: Category::Drift,
    summary: "A doc gives the old place of a file or a symbol",
    explanation: "A file moved, or a declaration went to another file while the doc names the old \
        one beside it: in the same sentence, in an import or in an evidence block.",
    help: "",
};

/// A sentence with these words gives a file that uses the name, and not its home.
const USING_WORDS: &str = "call, calls, called, use, uses, used, import, imports, imported, exports, \
    exported, reads, invokes, invoked";

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, losses: &[Loss]) -> Option<Finding<'p>> {
    let is_meant = |loss: &&Loss| {
        loss.name == mention.text()
            && loss.declaration.is_some_and(|d| !d.local && d.kind != Kind::Parameter)
            && loss.pair.after.declarations(loss.name).all(|d| d.local || d.kind == Kind::Alias)
    };
    let is_named = mention.is_marked() || mention.is_code();
    losses.iter().filter(|_| is_named).filter(is_meant).find_map(|loss| {
        let home = new_home(scene, loss);
        let (file, is_marked) = (&loss.pair.before.path, mention.is_marked());
        let is_clear = |place: &Place| is_marked && !place.fits_another(scene.tree, file);
        match mention.place_of(file).filter(is_clear) {
            Some(place) => in_file(scene, mention, loss, &place, home),
            None if mention.place_above(file).is_some_and(|it| is_clear(&it)) => {
                let (new_file, new) = home.filter(|_| !loss.pair.after.holds(loss.name))?;
                Some(Finding::new(
                    mention,
                    loss.name,
                    report(loss.name, &loss.pair.before, new_file, new),
                ))
            }
            // `require("shop")` gives the package, whichever file was called `shop.js`.
            None if scene.identity().is_called(loss.pair.before.module()) => None,
            None => in_module(mention, loss, home?),
        }
    })
}

fn new_home<'a>(scene: &Scene<'a>, loss: &Loss) -> Option<(&'a Version, &'a Declaration)> {
    let arrival = |pair: &'a Pair| {
        let is_home =
            |d: &&Declaration| !d.local && !matches!(d.kind, Kind::Alias | Kind::Parameter);
        let had = pair.before.declarations(loss.name).any(|d| is_home(&d));
        Some((&pair.after, pair.after.declarations(loss.name).find(is_home).filter(|_| !had)?))
    };
    let peers = scene.survey.changed_holders(loss.name).filter(|pair| {
        (pair.after.standing == Standing::Code) == (loss.pair.before.standing == Standing::Code)
            && pair.after.path.ends_with(".d.ts") == loss.is_typing()
    });
    let homes: Vec<_> = peers.filter_map(arrival).collect();
    let shape = loss.declaration.map(|old| old.shape);
    homes.into_iter().max_by_key(|(_, new)| Some(new.shape) == shape)
}

fn in_file<'p>(
    scene: &Scene,
    mention: &Mention<'p>,
    loss: &Loss,
    place: &Place<'p>,
    home: Option<(&Version, &Declaration)>,
) -> Option<Finding<'p>> {
    let (name, Pair { before, after }) = (loss.name, loss.pair);
    let citation = mention.citation();
    let sentence = mention.page.slice(mention.sentence());
    let passes_all_on = || {
        home.is_some_and(|(file, _)| {
            after.text().contains("export *") && after.text().contains(file.module())
        })
    };
    if (after.holds(name) || passes_all_on())
        && citation.is_none()
        && Prose::new(sentence).has(USING_WORDS)
    {
        return None;
    }
    let Some((file, new)) = home else {
        let belief = Belief::sure_if(citation.is_some() || !after.holds(name));
        let what = format!("is no longer declared in `{}`", before.path);
        return report_loss(scene, mention, loss, belief, &GONE, &what);
    };
    if mention.place_of(&file.path).is_some_and(|other| other.written.range != place.written.range)
    {
        return None;
    }
    let found = report(name, before, file, new);
    // The path may be there for the sake of another name, or of a range of lines.
    let stays = |word: &str| word != name && after.declarations(word).any(|d| !d.local);
    let is_shared = match citation {
        Some(citation) => citation.start_line.is_some() || citation.content_hash.is_some(),
        None => sentence.split('`').skip(1).step_by(2).flat_map(name::tokens).any(stays),
    };
    let found = match place.respelled(&file.path).filter(|_| !is_shared && !place.has_lines()) {
        Some(path) => replacing(found, &place.written, &path),
        None => found,
    };
    Some(Finding::new(if citation.is_some() { mention } else { &place.written }, name, found))
}

/// As in `from app.auth import login`, or `auth::login`.
fn in_module<'p>(
    mention: &Mention<'p>,
    loss: &Loss,
    (file, new): (&Version, &Declaration),
) -> Option<Finding<'p>> {
    let (name, old) = (loss.name, &loss.pair.before);
    let imported = mention.import_of(name).filter(|_| {
        mention.form != Form::Code
            || name::tokens(mention.before()).any(|w| name::among(w, "import from use"))
    });
    let mut given =
        mention.qualifiers().into_iter().take(1).chain(imported.into_iter().flat_map(name::tokens));
    let is_still_right = file.path.split(['/', '.']).any(|part| part == old.module())
        || loss.pair.after.holds(name)
        || loss.pair.after.text().contains(file.module())
        || loss.declaration.is_some_and(|d| !d.owner.is_empty());
    (given.any(|module| module == old.module()) && !is_still_right)
        .then(|| Finding::new(mention, name, report(name, old, file, new)))
}

fn report(name: &str, old: &Version, file: &Version, new: &Declaration) -> Diagnostic {
    let message = format!("`{name}` moved from `{}` to `{}`", old.path, file.path);
    noting(MOVED.error(message), "now in", file, new.span.line)
}
