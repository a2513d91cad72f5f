//! Other software's names. They may leave our source and stay true.

use truthmark_docs::classify::language;
use truthmark_facts::{Declaration, Kind};

use super::{Belief, argument};
use crate::code::{Identity, Loss, Standing, Version, is_member, owners};
use crate::doc::Mention;
use crate::name;

/// Standard libraries that code reaches without an import, or that docs name without one.
const NAMESPACES: &str = "std java javax System os sys io fs re fmt json time datetime logging \
    asyncio typing ssl subprocess pathlib collections functools itertools threading strings \
    strconv console Math Object Array Promise Reflect Buffer window document navigator node";

/// Variables that the system or a standard library heeds, whether or not we read them.
const SYSTEM_VARIABLES: &str = "HOME PATH PWD USER SHELL TERM LANG TZ TMPDIR TEMP USERPROFILE APPDATA \
    EDITOR VISUAL HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy no_proxy \
    SSL_CERT_FILE SSL_CERT_DIR GOPATH GOROOT NODE_ENV NODE_PATH PYTHONPATH JAVA_HOME";
const SYSTEM_PREFIXES: [&str; 3] = ["XDG_", "LC_", "ACTIONS_"];

pub fn belief(mention: &Mention, old: &Version, identity: &Identity) -> Belief {
    let judge = if mention.text().starts_with('-') { argument::belief } else { of_name };
    judge(mention, old, identity)
}

/// Whether the lost declaration only mirrored another's, which is then still there.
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
    match declaration.kind {
        _ if !is_member(declaration) && wraps_namesake() => true,
        Kind::Type => mention.qualifiers().is_empty() && extends_namesake(),
        Kind::Field | Kind::ConfigKey => owners(&declaration.owner).take(1).any(reads_tool_file),
        _ => false,
    }
}

/// For a name in code: where it is imported from, and what qualifies it.
fn of_name(mention: &Mention, old: &Version, identity: &Identity) -> Belief {
    let root = mention.qualifiers().pop();
    let name = root.unwrap_or(mention.text());
    let is_ours = |source: &str| {
        let package =
            source.strip_suffix(mention.text()).unwrap_or(source).trim_end_matches(['.', '\\']);
        let folder = package.rsplit('/').next().unwrap_or(package);
        let is_own_package = |word| old.text().contains(&format!("{word} {folder}"));
        let is_own_folder = |top| old.path.folder().split('/').take(2).any(|part| part == top);
        // To Node.js, a bare `react` is a package even if we have a `react.ts`.
        let is_script = matches!(language(&old.path), Some("javascript" | "typescript"));
        identity.is_named_by(source)
            || (!is_script && identity.is_source(source))
            || ["namespace", "package"].into_iter().any(is_own_package)
            || name::tokens(source).next().is_some_and(is_own_folder)
    };
    if let Some(source) = mention.import_of(name) {
        return Belief::only_if(is_ours(source));
    }
    let is_imported_here = mention.page.import_of(name).filter(|_| mention.is_code()).map(is_ours);
    let is_theirs = |root: &str| {
        let mut imports = old.facts().imports.iter().filter(|import| import.name == root);
        // `logging.level` is ours if we have such a table of settings.
        let is_a_table = || {
            let dotted = format!("{root}.{}", mention.text());
            let is_setting = |d: &Declaration| match d.kind {
                Kind::Key | Kind::Field => {
                    d.owner.iter().any(|it| name::parts(it).iter().any(|part| part == root))
                }
                kind => kind == Kind::ConfigKey && d.name.ends_with(&dotted),
            };
            old.declarations_like(mention.text()).any(is_setting)
        };
        let is_namespace = NAMESPACES.split_whitespace().any(|known| known == root);
        (is_namespace || imports.any(|import| !is_ours(&import.source))) && !is_a_table()
    };
    if is_imported_here != Some(true)
        && root.is_some_and(|root| is_theirs(root) && !identity.has(root))
    {
        return Belief::No;
    }
    // `Name.member` shows where `Name` is from, but an object that a library made may hold anything.
    let is_direct = mention.qualifiers().len() <= 1 && !old.holds(root.unwrap_or_default());
    let leads_away = mention.link().is_some_and(|link| {
        link.target.contains("://") && !name::tokens(&link.target).any(|w| identity.is_called(w))
    });
    Belief::sure_if(
        !leads_away
            && !(is_imported_here == Some(false) && is_direct)
            && !is_compared(mention, identity)
            && !SYSTEM_VARIABLES.split(' ').any(|variable| variable == mention.text())
            && !SYSTEM_PREFIXES.iter().any(|prefix| mention.text().starts_with(prefix)),
    )
}

/// As in "`other.get()` takes `proxies`, but `ours.get()` does not".
fn is_compared(mention: &Mention, identity: &Identity) -> bool {
    fn roots(prose: &str, first_span: usize) -> impl Iterator<Item = &str> {
        let spans = prose.split('`').skip(first_span).step_by(2);
        spans.filter_map(|span| span.split_once('.')).map(|(root, _)| root)
    }
    let (before, after) = mention.sides(&mention.sentence());
    mention.fills_span()
        && mention.qualifiers().is_empty()
        && roots(before, 1).last().is_some_and(|root| !identity.has(root))
        && roots(after, 2).any(|root| identity.is_called(root))
}
