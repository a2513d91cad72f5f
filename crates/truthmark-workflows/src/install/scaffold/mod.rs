//! The routes and doc templates that `init` starts a repository with. They are then the user's.

mod areas;
mod patterns;
mod units;

use std::time::SystemTime;

use minijinja::value::Serde;
use minijinja::{Value, context};
use truthmark_docs::classify::{FileClass, classify, is_package_manifest};
use truthmark_docs::{Config, DocKind, Project};
use truthmark_reading::read_library;
use truthmark_repo::{Category, RepoPath, Result, Rule, Severity, Tree};

use super::draft::Draft;
use super::plan::Purpose;
use super::setup::Paths;
use super::templates::Templates;
use areas::Layout;

/// More names than this would hide the rest of the output.
const MAX_NAMED_AREAS: usize = 12;

pub const RULES: &[&Rule] = &[&PROPOSED];

const PROPOSED: Rule = Rule {
    code: "areas-proposed",
    category: Category::AreaIndex,
    summary: "Areas are proposed from what the docs mention",
    explanation: "Where there is no route index, `init` writes one: an area for each part of \
        the code that a doc lies beside, is named after or mentions. It is never rewritten.",
    help: "read them, and correct what is wrong",
};

struct Scaffold<'a, 't> {
    draft: &'a mut Draft<'t>,
    templates: Templates,
    shared: Value,
}

pub fn add_missing(draft: &mut Draft, config: &Config) -> Result<()> {
    let paths = Paths::of(config.workspace());
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    let keys = &config.frontmatter;
    let keys: Vec<_> = keys.required.iter().chain(&keys.recommended).cloned().collect();
    let shared = context! { today => now.split('T').next(), keys };
    let mut scaffold = Scaffold { draft, templates: Templates::new(&paths), shared };
    for kind in DocKind::ALL.into_iter().filter(|_| !config.minimal) {
        let (kind, lane) = (kind.as_str(), kind.lane().as_str());
        let (path, template) =
            (paths.templates.join(&format!("{kind}.md"))?, format!("docs/{kind}.md"));
        scaffold.add(&path, Purpose::Doc, &template, context! { kind, lane })?;
    }
    if scaffold.has(&paths.index, Purpose::Routes)? {
        return Ok(());
    }
    // The index goes last, so that a doc that the user deletes afterwards does not come back.
    let guides = [paths.product.join("README.md")?, paths.engineering.join("README.md")?];
    for (guide, lane) in guides.iter().zip(["product", "engineering"]).filter(|_| !config.minimal) {
        scaffold.add(guide, Purpose::Doc, &format!("scaffold/{lane}.md"), context! { lane })?;
    }
    let tree = scaffold.draft.checkout.tree;
    let project = Project::with_config(tree, config.clone());
    let mut docs = read_library(tree, Some(&project)).docs;
    docs.retain(|doc| !guides.contains(&doc.path));
    let proposal = areas::propose(tree, &layout(tree, config), &docs);
    let about = context! { minimal => config.minimal, ..Value::from(Serde(&proposal)) };
    scaffold.add(&paths.index, Purpose::Routes, "scaffold/areas.md", about)?;
    let areas = proposal.areas;
    let mut names: Vec<_> =
        areas.iter().take(MAX_NAMED_AREAS).map(|area| area.name.clone()).collect();
    names.extend(
        (areas.len() > names.len()).then(|| format!("and {} more", areas.len() - names.len())),
    );
    let names = if names.is_empty() {
        "none, since no doc describes any code yet".to_owned()
    } else {
        names.join(", ")
    };
    draft.plan.notes.push(
        PROPOSED.finding(Severity::Info, format!("proposed areas: {names}")).in_file(&paths.index),
    );
    Ok(())
}

impl Scaffold<'_, '_> {
    /// Whether a file has any text. If so it is planned to stay as it is.
    fn has(&mut self, path: &RepoPath, purpose: Purpose) -> Result<bool> {
        let source = self.draft.source(path)?;
        let has_text = source.is_some_and(|source| !source.text().trim().is_empty());
        if has_text {
            self.draft.leave(path, purpose)?;
        }
        Ok(has_text)
    }

    fn add(&mut self, path: &RepoPath, purpose: Purpose, template: &str, own: Value) -> Result<()> {
        if self.has(path, purpose)? {
            return Ok(());
        }
        let text = self.templates.render(template, context! { ..own, ..self.shared.clone() });
        self.draft.set(path, Some(text.into_bytes()), purpose)
    }
}

fn layout<'a>(tree: &'a Tree, config: &Config) -> Layout<'a> {
    let mut layout = Layout::default();
    for path in tree.entries().iter().map(|entry| &entry.path) {
        if config.ignore.is_match(path) || path.is_under(config.workspace().root()) {
            continue;
        }
        let class = classify(path);
        layout.code.extend((class == FileClass::Code).then_some(path));
        let is_own = matches!(class, FileClass::Code | FileClass::Config | FileClass::Other);
        if is_own && is_package_manifest(path) {
            layout.packages.insert(path.folder());
        }
    }
    layout
}
