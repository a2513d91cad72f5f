//! Declarations that only stood for another library's, which is then still there.

use truthmark_facts::Kind;

use crate::code::{Identity, Loss, Standing, is_member, owners};
use crate::doc::Mention;
use crate::name::{self};

pub fn is_mirrored(mention: &Mention, loss: &Loss, identity: &Identity) -> bool {
    let (old, Some(declaration)) = (&loss.pair.before, loss.declaration) else { return false };
    // As in `class Catalog(babel.Catalog)` or `class Catalog(BabelCatalog)`.
    let extends_namesake = || {
        let mut theirs = old.facts().imports.iter().filter(|it| !identity.is_source(&it.source));
        let heading = loss.line_sides().1;
        theirs.any(|import| {
            let base = match import.name.ends_with(loss.name) {
                true => import.name.clone(),
                false => format!("{}.{}", import.name, loss.name),
            };
            heading.split(&base).skip(1).any(|rest| !rest.starts_with(name::in_word))
        })
    };
    // As a type `CargoLib` does, on a page about `Cargo.toml`.
    let reads_tool_file = |owner: &str| {
        name::parts(owner).first().is_some_and(|tool| {
            let is_named = |file: String| {
                Standing::of(&file) == Standing::Witness
                    && mention.page.text().to_lowercase().contains(&file)
            };
            !identity.is_called(tool)
                && ["toml", "json", "yml"].iter().any(|kind| is_named(format!("{tool}.{kind}")))
        })
    };
    // As in `import { open as theirOpen } from "other"`.
    let wraps_namesake = || {
        let theirs = old.facts().imports.iter().filter(|it| !identity.is_named_by(&it.source));
        let alias = format!("{} as ", loss.name);
        theirs
            .map(|it| old.source.line(it.span.line))
            .any(|line| name::occurrences(line, alias.trim_end()).next().is_some())
    };
    // As `yaml = None` does, where `import yaml` fails.
    let stands_in_for_import =
        || old.facts().imports.iter().any(|it| it.name == loss.name && it.source == loss.name);
    match declaration.kind {
        _ if !is_member(declaration) && (wraps_namesake() || stands_in_for_import()) => true,
        Kind::Type => mention.qualifiers().is_empty() && extends_namesake(),
        Kind::Field | Kind::ConfigKey => owners(&declaration.owner).take(1).any(reads_tool_file),
        _ => false,
    }
}
