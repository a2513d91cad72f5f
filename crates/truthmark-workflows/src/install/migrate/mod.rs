//! From config version 1 to 2. The route files move; the docs stay where they are.

mod links;

use minijinja::context;
use truthmark_docs::classify::{FileClass, classify, is_markdown};
use truthmark_docs::markdown::Document;
use truthmark_docs::{CONFIG_PATH, Config, ConfigV1, Workspace};
use truthmark_hosts::Platform;
use truthmark_repo::{Category, RepoPath, Result, Rule, Severity};

use super::draft::Draft;
use super::plan::Purpose;
use super::setup::Paths;
use super::templates::Templates;
use super::text::yaml_keys::YamlKeys;
use links::Moves;

/// What version 1 meant by no list.
const DEFAULT_PLATFORMS: [Platform; 5] = [
    Platform::Codex,
    Platform::Opencode,
    Platform::ClaudeCode,
    Platform::GithubCopilot,
    Platform::GeminiCli,
];

pub const RULES: &[&Rule] = &[&MIGRATED, &BLOCKED];

const MIGRATED: Rule = Rule {
    code: "config-migrated",
    category: Category::Config,
    summary: "The config goes from version 1 to 2",
    explanation: "The route files move into the workspace, and links and citations follow them. \
        Docs stay where they are. Sentences that name an old path are left for you to judge.",
    help: "`truthmark drift` lists the sentences that still name the old paths",
};

const BLOCKED: Rule = Rule {
    code: "migration-blocked",
    category: Category::Config,
    summary: "A file stands in the way of the migration",
    explanation: "A route file would overwrite another file, or a file whose links must change is \
        not UTF-8. Nothing was written.",
    help: "move or mend the file, then run `truthmark init` again",
};

pub fn upgraded(old: &ConfigV1) -> Config {
    Config {
        platforms: old.platforms.clone().unwrap_or(DEFAULT_PLATFORMS.to_vec()),
        frontmatter: old.frontmatter.clone(),
        ignore: old.ignore.clone(),
        ..Config::default()
    }
}

pub fn upgrade_keys(keys: &mut YamlKeys, workspace: &Workspace) {
    for key in ["docs", "authority", "instruction_targets"] {
        keys.remove(key);
    }
    keys.set("version", "2");
    let root = workspace.root();
    keys.set(
        "truthmark",
        &format!("\n  workspace: {root}\n  generated:\n    portal:\n      enabled: false"),
    );
}

pub fn instruction_files(old: &ConfigV1) -> Vec<RepoPath> {
    old.instruction_targets.iter().flatten().filter_map(|path| RepoPath::parse(path).ok()).collect()
}

/// Copies the route files, points the links at the copies, and only then removes the originals.
pub fn move_routes(draft: &mut Draft, old: &ConfigV1, workspace: &Workspace) -> Result<()> {
    let (moves, checkout) = (Moves::new(old, workspace), draft.checkout);
    let listed = checkout.list(&old.area_files())?.into_iter().filter(|file| is_markdown(file));
    let mut route_files: Vec<_> = listed.filter(|file| *file != old.route_index()).collect();
    route_files.push(old.route_index());
    let (mut originals, section) = (Vec::new(), also_checked(old, &moves, workspace));
    for from in route_files {
        let (Some(to), Some(source)) = (moves.target(&from), checkout.source(&from)?) else {
            continue;
        };
        if checkout.resolve(&from)? == checkout.resolve(&to)? {
            continue;
        }
        let doc = Document::parse(from, source);
        let section = if doc.path == old.route_index() { &section } else { "" };
        let text = with_section(moves.relinked(&doc, checkout.tree), section, &doc);
        let moved = encode(&doc, &text)?;
        // A run that was killed may have made the copy already.
        if checkout.read(&to)?.is_some_and(|there| there != moved) {
            let message = format!("{} must move to {to}, which holds something else", doc.path);
            return Err(BLOCKED.error(message).in_file(&to).into());
        }
        draft.set(&to, Some(moved), Purpose::Routes)?;
        originals.push(doc.doc.path);
    }
    // Version 1 could be configured to keep the index where version 2 does.
    if let Some(source) = draft.source(&workspace.route_index())? {
        let index = Document::parse(workspace.route_index(), source);
        let text = with_section(index.text().to_owned(), &section, &index);
        draft.set(&index.path, Some(encode(&index, &text)?), Purpose::Routes)?;
    }
    relink_docs(draft, &moves, workspace)?;
    for original in &originals {
        draft.set(original, None, Purpose::Routes)?;
    }
    let message =
        format!("the config goes to version 2, with its routes in {}", workspace.route_index());
    draft.plan.notes.push(MIGRATED.finding(Severity::Info, message).in_file(CONFIG_PATH));
    Ok(())
}

/// The section of the route index that takes the place of `authority`.
fn also_checked(old: &ConfigV1, moves: &Moves, workspace: &Workspace) -> String {
    let stays =
        |glob: &&String| RepoPath::parse(glob).is_ok_and(|path| moves.target(&path).is_none());
    let globs: Vec<_> = old.authority.iter().filter(stays).cloned().collect();
    if globs.is_empty() {
        return String::new();
    }
    let templates = Templates::new(&Paths::of(workspace));
    format!("\n{}", templates.render("scaffold/also-checked.md", context! { globs }))
}

fn with_section(text: String, section: &str, like: &Document) -> String {
    let section = section.replace('\n', like.source.newline());
    if text.contains(&section) { text } else { text + &section }
}

fn relink_docs(draft: &mut Draft, moves: &Moves, to: &Workspace) -> Result<()> {
    let checkout = draft.checkout;
    let files = checkout.tree.entries().iter().filter(|entry| entry.kind.is_regular());
    for path in files.map(|entry| &entry.path).filter(|path| is_markdown(path)) {
        if moves.target(path).is_some()
            || to.is_route_file(path)
            || classify(path) == FileClass::Vendored
        {
            continue;
        }
        let source = draft.source(path)?.filter(|source| moves.may_concern(source.text()));
        let Some(doc) = source.map(|source| Document::parse(path.clone(), source)) else {
            continue;
        };
        let text = moves.relinked(&doc, checkout.tree);
        if text != doc.text() {
            draft.set(path, Some(encode(&doc, &text)?), Purpose::Doc)?;
        }
    }
    Ok(())
}

fn encode(doc: &Document, text: &str) -> Result<Vec<u8>> {
    let refusal = || BLOCKED.error(format!("{} is not UTF-8", doc.path)).in_file(&doc.path).into();
    doc.source.encode(text).ok_or_else(refusal)
}
