//! Signs that a name which left our code still works. Readers report false lines in time, so a
//! line that has outlived its name for long is often right.

use truthmark_facts::{Kind, Role};

use crate::code::{Code, Purpose, SourceFile, Surface};
use crate::name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Survival {
    None,
    /// The file that declared it turned to a dependency, or today's tests still spell it.
    Possible,
    /// Today's tests still use it in their code, and would fail without it.
    Likely,
}

/// What the step that removed a name made of its file.
pub fn at_step(code: &Code, before: &SourceFile, after: Option<&SourceFile>) -> Survival {
    let Some(after) = after else { return of_deleted(code, before) };
    let had = |source: &str| before.facts().imports.iter().any(|it| it.source == source);
    let mut gained = after.facts().imports.iter().filter(|it| !had(&it.source)).peekable();
    if gained.peek().is_none() {
        return Survival::None;
    }
    let surface = Surface::now(code);
    let is_dependency = |source: &str| {
        let ends = source.match_indices(['/', '.', ':']).map(|(at, _)| at).chain([source.len()]);
        let starts: Vec<_> = ends.map(|end| &source[..end]).collect();
        let mut all = surface.manifests().flat_map(|(_, it)| &it.dependencies);
        all.any(|it| starts.iter().any(|start| name::same(start, &it.name)))
            && !surface.is_own_module(source)
    };
    if gained.any(|it| is_dependency(&it.source)) { Survival::Possible } else { Survival::None }
}

/// `parser.js` may have become the package `shop-parser`.
fn of_deleted(code: &Code, file: &SourceFile) -> Survival {
    let (surface, stem) =
        (Surface::now(code), file.path.file_name().split('.').next().unwrap_or_default());
    let mut all = surface.manifests().flat_map(|(_, it)| &it.dependencies);
    // Settings outlive their file in any package that was split off, such as `shop-core`.
    let has_settings =
        file.facts().declarations.iter().any(|it| matches!(it.kind, Kind::ConfigKey | Kind::Env));
    let is_heir = |package: &str| {
        let parts = name::parts(package);
        (parts.contains(&stem) || has_settings)
            && parts.iter().any(|it| surface.is_own_name(it))
            && !surface.is_own_name(package)
    };
    if all.any(|it| is_heir(&it.name)) { Survival::Possible } else { Survival::None }
}

/// What today's tests and examples show of a name that went in an earlier commit.
pub fn since(code: &Code, word: &str) -> Survival {
    let holders = Surface::now(code).holders(word);
    let is_test = |file: &SourceFile| {
        file.purpose == Purpose::Sample
            && truthmark_docs::classify::classify(&file.path)
                == truthmark_docs::classify::FileClass::Test
    };
    let tests = holders.iter().filter(|it| is_test(&it.0)).take(4);
    match tests.filter_map(|it| it.0.live_word(word)).map(|it| it.0).min() {
        Some(Role::Code) if name::is_compound(word) => Survival::Likely,
        Some(_) => Survival::Possible,
        None => Survival::None,
    }
}
