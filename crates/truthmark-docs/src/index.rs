//! Everything that `truthmark index` lists.
//!
//! Fields are declared in the order of their names, so that the JSON is sorted as it streams out.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use truthmark_repo::{Category, Diagnostic, FileKind, Oid, RepoPath, Rule, Tree};

use crate::classify::{FileClass, classify, is_markdown, language};
use crate::evidence::{CitedIn, Evidence};
use crate::impact::target_hints;
use crate::{Area, DocKind, Lane, Project, RoutedDoc};

/// Left out whatever the config says.
const NEVER_LISTED: [&str; 3] = ["node_modules/", "dist/", "build/"];

const LOCK_FILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Index {
    #[serde(serialize_with = "with_sorted_keys")]
    pub diagnostics: Vec<Diagnostic>,
    pub docs: Vec<Doc>,
    pub files: Vec<File>,
    pub packages: Vec<Package>,
    repository: Repository,
    pub route_map: RouteMap,
    schema_version: &'static str,
    pub tests: Vec<Test>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Repository {
    branch_name: Option<String>,
    head_sha: Option<Oid>,
    root: String,
}

#[derive(Debug, Serialize)]
pub struct File {
    pub kind: &'static str,
    pub language: Option<&'static str>,
    pub path: RepoPath,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    path: RepoPath,
    target_hints: Vec<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Doc {
    depends_on: [RepoPath; 0],
    doc_type: Option<String>,
    pub path: RepoPath,
    realized_by: [RepoPath; 0],
    realizes: [RepoPath; 0],
    source_of_truth: Vec<String>,
    title: Option<String>,
    truth_kind: Option<String>,
    truth_lane: Option<Lane>,
}

#[derive(Debug, Serialize)]
pub struct Package {
    manager: &'static str,
    pub name: Option<String>,
    pub path: RepoPath,
    private: Option<bool>,
    scripts: Vec<String>,
    version: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RouteMap {
    #[serde(serialize_with = "with_sorted_keys")]
    diagnostics: Vec<Diagnostic>,
    pub routes: Vec<Route>,
    schema_version: &'static str,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    pub code_surface: Vec<String>,
    id: String,
    key: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_name: Option<String>,
    pub source_path: RepoPath,
    pub truth_docs: Vec<RepoPath>,
    truth_document_entries: Vec<RoutedDoc>,
    update_truth_when: Vec<String>,
}

impl Index {
    pub fn of(project: &Project<'_>) -> Self {
        let (tree, repo) = (project.tree, project.tree.repo());
        let is_listed = |path: &str| {
            !NEVER_LISTED.iter().any(|folder| path.starts_with(folder))
                && !project.config.ignore.is_match(path)
        };
        let files: Vec<_> = (tree.entries().par_iter())
            .filter(|entry| entry.kind != FileKind::Submodule && is_listed(&entry.path))
            .map(|entry| File::new(&entry.path))
            .collect();
        let of_kind = |kind| files.par_iter().filter(move |f| f.kind == kind).map(|f| &f.path);
        let manifests = files.iter().map(|file| &file.path).filter(|path| is_package(path));
        let route_map = RouteMap {
            diagnostics: project.routes.obstacles(),
            routes: project.routes.areas.iter().map(Route::from).collect(),
            schema_version: "route-map/v0",
        };
        let (mut packages, mut diagnostics) = (Vec::new(), route_map.diagnostics.clone());
        for path in manifests {
            match Package::read(tree, path) {
                Ok(package) => packages.push(package),
                Err(finding) => diagnostics.push(*finding),
            }
        }
        Self {
            diagnostics,
            docs: of_kind("doc").filter_map(|path| Doc::read(project, path)).collect(),
            tests: of_kind("test").map(Test::new).collect(),
            files,
            packages,
            repository: Repository {
                branch_name: repo.branch().map(str::to_owned),
                head_sha: repo.head().cloned(),
                root: repo.main_root().display().to_string(),
            },
            route_map,
            schema_version: "repo-index/v0",
        }
    }
}

impl File {
    fn new(path: &RepoPath) -> Self {
        let kind = match classify(path) {
            FileClass::Agent | FileClass::Generated => "generated",
            FileClass::Vendored => "vendored",
            FileClass::Test => "test",
            FileClass::Doc => "doc",
            FileClass::Code => "source",
            FileClass::Config => "config",
            FileClass::Other => "other",
        };
        Self { kind, language: language(path), path: path.clone() }
    }
}

impl Test {
    fn new(path: &RepoPath) -> Self {
        let target_hints = target_hints(path).into_iter().map(str::to_owned).collect();
        Self { path: path.clone(), target_hints }
    }
}

impl Doc {
    fn read(project: &Project<'_>, path: &RepoPath) -> Option<Self> {
        let doc = is_markdown(path).then(|| project.document(path).ok())??;
        let frontmatter = doc.frontmatter().unwrap_or_default();
        let text = |key| frontmatter.text(key).map(str::to_owned);
        let citations = Evidence::with_frontmatter(&doc, &frontmatter).citations;
        let mut source_of_truth: Vec<_> = (citations.iter())
            .filter(|citation| citation.origin != CitedIn::EvidenceBlock)
            .filter_map(|citation| Some(citation.globs(path, project.tree).first()?.to_string()))
            .collect();
        source_of_truth.sort();
        source_of_truth.dedup();
        let kind = frontmatter.text("truth_kind").and_then(DocKind::parse);
        Some(Self {
            depends_on: [],
            doc_type: text("doc_type").or_else(|| Some(kind?.doc_type().to_owned())),
            path: path.clone(),
            realized_by: [],
            realizes: [],
            source_of_truth,
            title: doc.title().map(str::to_owned),
            truth_kind: text("truth_kind"),
            truth_lane: frontmatter
                .text("truth_lane")
                .and_then(Lane::parse)
                .or(kind.map(DocKind::lane)),
        })
    }
}

fn is_package(path: &RepoPath) -> bool {
    let folder = path.folder();
    path.file_name() == "package.json"
        && !folder.strip_prefix("packages/").unwrap_or(folder).contains('/')
}

impl Package {
    fn read(tree: &Tree, path: &RepoPath) -> Result<Self, Box<Diagnostic>> {
        #[derive(Deserialize)]
        struct Manifest {
            name: Option<String>,
            version: Option<String>,
            #[serde(default)]
            private: Value,
            scripts: Option<BTreeMap<String, Value>>,
        }
        let unreadable = |cause: &dyn std::fmt::Display| {
            PACKAGE_UNREADABLE.review(format!("this package is left out: {cause}")).in_file(path)
        };
        let source = tree.source(path).map_err(|error| unreadable(&error))?;
        let manifest: Manifest = serde_json::from_str(source.text())
            .map_err(|error| unreadable(&error).at_line(&source, error.line()))?;
        let is_beside = |name: &str| path.sibling(name).is_ok_and(|lock| tree.get(&lock).is_some());
        let lock = LOCK_FILES.into_iter().find(|(name, _)| is_beside(name));
        Ok(Self {
            manager: lock.map_or("npm", |(_, manager)| manager),
            name: manifest.name,
            path: path.clone(),
            private: manifest.private.as_bool(),
            scripts: manifest.scripts.unwrap_or_default().into_keys().collect(),
            version: manifest.version,
        })
    }
}

impl From<&Area> for Route {
    fn from(area: &Area) -> Self {
        let mut entries = area.docs.clone();
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Self {
            code_surface: area.sorted_surface(),
            id: area.key.clone(),
            key: area.key.clone(),
            name: area.name.clone(),
            parent_name: area.parent.clone(),
            source_path: area.file.clone(),
            truth_docs: area.sorted_docs(),
            truth_document_entries: entries,
            update_truth_when: area.update_when.clone(),
        }
    }
}

fn with_sorted_keys<S: serde::Serializer>(
    findings: &[Diagnostic],
    to: S,
) -> Result<S::Ok, S::Error> {
    serde_json::to_value(findings).map_err(serde::ser::Error::custom)?.serialize(to)
}

pub(crate) const PACKAGE_UNREADABLE: Rule = Rule {
    code: "package-unreadable",
    category: Category::RepoIndex,
    summary: "A `package.json` cannot be read",
    explanation: "The index lists the other packages and files as usual.",
    help: "correct the JSON, or add the file to `ignore` in the config",
};
