//! Other software's names. They may leave our source and stay true.

use truthmark_docs::classify::language;
use truthmark_facts::{Declaration, Kind};

use super::{Belief, argument, product};
use crate::code::{Identity, Version};
use crate::doc::Mention;
use crate::name::{self};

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
        .min(Belief::only_if(!product::is_said_to_be_anothers(mention, old, identity)))
}

/// For a name in code: where it is imported from, and what qualifies it.
fn of_name(mention: &Mention, old: &Version, identity: &Identity) -> Belief {
    let root = mention.qualifiers().pop();
    let name = root.unwrap_or(mention.text());
    let is_ours = |source: &str| leads_to_us(source, mention, old, identity);
    if let Some(source) = mention.import_of(name) {
        return Belief::only_if(is_ours(source));
    }
    let is_imported_here = mention.page.import_of(name).filter(|_| mention.is_code()).map(is_ours);
    let is_theirs = |root: &str| {
        let mut imports = old.facts().imports.iter().filter(|import| import.name == root);
        let is_namespace = NAMESPACES.split_whitespace().any(|known| known == root);
        (is_namespace || imports.any(|import| !is_ours(&import.source)))
            && !is_our_table(root, mention, old)
    };
    if is_imported_here != Some(true)
        && root.is_some_and(|root| is_theirs(root) && !identity.has(root))
    {
        return Belief::No;
    }
    // An object that another's function made may hold anything, and ours may share its name.
    let is_imported_from_others = is_imported_here == Some(false)
        && mention.qualifiers().len() <= 1
        && !old.holds(root.unwrap_or_default());
    let is_systems = SYSTEM_VARIABLES.split(' ').any(|variable| variable == mention.text())
        || SYSTEM_PREFIXES.iter().any(|prefix| mention.text().starts_with(prefix));
    let leads_away = mention.link().is_some_and(|link| {
        link.target.contains("://") && !name::tokens(&link.target).any(|w| identity.is_called(w))
    });
    Belief::sure_if(
        !(leads_away || is_imported_from_others || is_systems || is_compared(mention, identity)),
    )
}

/// Whether an import, in the doc or in the old code, is of this project.
fn leads_to_us(source: &str, mention: &Mention, old: &Version, identity: &Identity) -> bool {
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
}

/// `logging.level` is ours if we have such a table of settings.
fn is_our_table(root: &str, mention: &Mention, old: &Version) -> bool {
    let dotted = format!("{root}.{}", mention.text());
    let is_setting = |d: &Declaration| match d.kind {
        Kind::Key | Kind::Field => {
            d.owner.iter().flat_map(|it| name::parts(it)).any(|it| it == root)
        }
        kind => kind == Kind::ConfigKey && d.name.ends_with(&dotted),
    };
    old.declarations_like(mention.text()).any(is_setting)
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
