//! The sites that are built from a repository's docs, and how they read a link.

use truthmark_markup::{Doc, Format};
use truthmark_repo::{PathError, RepoPath, Tree};

use super::Links;
use crate::markdown::LocalTarget;

/// How the path of a generator's config ends, less its extension, and the folder beside it that
/// holds the pages.
const GENERATORS: [(&str, &str); 15] = [
    ("mkdocs", "docs"),
    ("zensical", "docs"),
    (".vitepress/config", ""),
    (".vitepress/config/index", ""),
    (".vuepress/config", ""),
    ("docusaurus.config", ""),
    ("astro.config", "src"),
    ("rspress.config", ""),
    ("theme.config", ""),
    ("source.config", "content"),
    ("mint", ""),
    ("book", "src"),
    ("hugo", "content"),
    ("_config", ""),
    ("antora", "modules"),
];

/// Words in a generator's config that make pages from no file, or from a file in another place.
const MAKES_PAGES: [&str; 9] = [
    "gen-files",
    "autonav",
    "autoapi",
    "monorepo",
    "multirepo",
    "hooks",
    "rewrites",
    "typedoc",
    "openapi",
];

/// Words in a generator's config that define a label such as `[text][label]` for every page.
const SHARES_REFERENCES: [&str; 3] = ["mkdocstrings", "autorefs", "auto_append"];

/// Where generators keep what a link reaches with a leading `/`, from a folder above the doc.
const SERVED: [&str; 5] = ["", "public/", "static/", ".vuepress/public/", "content/"];

const PAGE_ENDINGS: [&str; 10] = [
    ".md",
    ".mdx",
    ".rst",
    ".adoc",
    "/index.md",
    "/index.mdx",
    "/index.rst",
    "/_index.md",
    "/README.md",
    "/README.rst",
];

pub(super) struct Site {
    /// The folder that holds the pages.
    pub top: String,
    pub shares_labels: bool,
    pub shares_references: bool,
    makes_pages: bool,
}

/// Innermost first.
pub(super) struct Sites(Vec<Site>);

impl Sites {
    pub fn of(tree: &Tree) -> Self {
        let mut sites: Vec<_> =
            tree.entries().iter().filter_map(|e| Site::of(tree, &e.path)).collect();
        sites.sort_by_key(|site| std::cmp::Reverse(site.top.len()));
        Self(sites)
    }

    pub fn holding(&self, doc: &RepoPath) -> Option<&Site> {
        self.0.iter().find(|site| doc.is_under(&site.top))
    }
}

impl Site {
    fn of(tree: &Tree, config: &RepoPath) -> Option<Self> {
        let (stem, extension) = config.rsplit_once('.')?;
        let has_beside = |name| config.sibling(name).is_ok_and(|path| tree.get(&path).is_some());
        let (folder, pages) = match config.file_name() {
            "conf.py" if ["index.rst", "index.md"].into_iter().any(has_beside) => {
                (config.folder(), "")
            }
            "docs.json" => (config.folder(), ""),
            _ if !["yml", "yaml", "toml", "json", "js", "mjs", "jsx", "ts", "mts", "tsx"]
                .contains(&extension) =>
            {
                return None;
            }
            _ => GENERATORS.iter().find_map(|(name, pages)| {
                let folder = stem.strip_suffix(name)?;
                Some((folder.strip_suffix('/').or(folder.is_empty().then_some(""))?, *pages))
            })?,
        };
        let source = tree.source(config).ok()?;
        let named = source.text().lines().find_map(|line| line.strip_prefix("docs_dir"));
        let pages = named.map_or(pages, |value| value.trim_matches([':', '=', ' ', '"', '\'']));
        Some(Self {
            top: RepoPath::parse(&format!("./{folder}/{pages}"))
                .map_or(String::new(), |top| top.to_string()),
            // Jupyter Book is Sphinx too.
            shares_labels: extension == "py"
                || has_beside("_toc.yml")
                || source.text().contains("sphinx"),
            shares_references: SHARES_REFERENCES.iter().any(|word| source.text().contains(word)),
            makes_pages: MAKES_PAGES.iter().any(|word| source.text().contains(word)),
        })
    }

    pub fn join(&self, path: &str) -> Result<RepoPath, PathError> {
        RepoPath::parse(&format!("./{}/{path}", self.top))
    }
}

impl Links<'_> {
    /// The file that a site serves for `path`, which may lack its extension or end in `.html`.
    pub(super) fn page_at(&self, path: &str) -> Option<RepoPath> {
        let page = path.trim_end_matches(".html");
        let page = page.strip_suffix("/index").unwrap_or(page);
        let spellings = PAGE_ENDINGS.iter().map(|ending| format!("{page}{ending}"));
        std::iter::once(path.to_owned()).chain(spellings).find_map(|spelling| {
            self.tree.resolve(&self.tree.get(spelling.trim_start_matches('/'))?.path).ok()
        })
    }

    /// A link to a folder means its front page on a site, and wherever it names an anchor.
    pub(super) fn page_of_folder(
        &self,
        doc: &Doc,
        link: &LocalTarget,
        folder: &str,
    ) -> Option<RepoPath> {
        let is_in_site = self.is_in_site(&doc.path);
        let beside = (is_in_site && !link.path.ends_with('/')).then(|| self.page_at(folder));
        let inside = || PAGE_ENDINGS.iter().filter(|ending| ending.starts_with('/'));
        let front = || inside().find_map(|ending| self.tree.get(&format!("{folder}{ending}")));
        let is_meant = is_in_site || link.fragment.is_some();
        beside.flatten().or_else(|| front().filter(|_| is_meant).map(|entry| entry.path.clone()))
    }

    /// The file that a link means, although it is not where the link's own path leads.
    pub(super) fn elsewhere(&self, doc: &Doc, link: &LocalTarget) -> Option<RepoPath> {
        let (from, link) = (&doc.path, link.path.as_str());
        let at = |path: String| match RepoPath::parse(&format!("./{path}")) {
            Ok(path) => self.page_at(&path),
            Err(PathError::Empty(_)) if self.is_in_site(from) => self.page_at(""),
            Err(_) => None,
        };
        let above = || from.rmatch_indices('/').map(|(end, _)| &from[..end]).chain([""]);
        if let Some(rest) = link.strip_prefix('/') {
            let top = self.site_of(from).map(|site| site.top.as_str());
            // Without a site, `/` alone is the top of the repository.
            let mut tops = top.into_iter().chain(above().filter(|_| !rest.is_empty()));
            return tops
                .find_map(|top| SERVED.iter().find_map(|to| at(format!("{top}/{to}{rest}"))));
        }
        // DocC finds a resource by its name, anywhere in the catalog.
        if let Some(end) = from.find(".docc/").map(|at| at + ".docc".len()) {
            let mut resources = self.tree.under(&from[..end]).iter().map(|entry| &entry.path);
            return resources.find(|path| path.file_name() == link).cloned();
        }
        let is_source = Format::of(link).is_some();
        // Some generators give each page a folder, so that its links start one level down.
        let is_address = !is_source && (self.is_in_site(from) || !has_extension(link));
        let one_down = link.strip_prefix("../").filter(|_| is_address);
        let real = self.tree.resolve(from).ok();
        // A coding host reads the paths in its instructions from the top.
        let is_for_agents = crate::classify::classify(from) == crate::classify::FileClass::Agent;
        at(format!("{}/{link}", from.folder()))
            .or_else(|| at(format!("{}/{}", from.folder(), one_down?)))
            .or_else(|| at(format!("{}/{link}", real?.folder())))
            .or_else(|| {
                let path = RepoPath::parse(link).ok().filter(|_| is_for_agents)?;
                self.page_at(&path).or(self.tree.is_folder(&path).then_some(path))
            })
            .or_else(|| self.untranslated(from, link))
    }

    /// A translation falls back on the original's files: `docs/de/a.png` on `docs/en/a.png`.
    fn untranslated(&self, from: &RepoPath, link: &str) -> Option<RepoPath> {
        let is_language = |name: &&str| {
            let code = name.split(['-', '_']).next().unwrap_or_default();
            code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        let path = from.sibling(link).ok()?;
        let language = format!("/{}/", from.folder().split('/').find(is_language)?);
        let (before, after) =
            format!("/{path}").split_once(&language).map(|(a, b)| (a.to_owned(), b.to_owned()))?;
        let originals = ["/en/", "/"].map(|original| format!("{before}{original}{after}"));
        originals.iter().filter_map(|path| self.page_at(path)).find(|path| self.is_in_site(path))
    }

    /// Whether a link to `path`, which is missing, could work once the docs are built.
    pub(super) fn may_be_generated(&self, doc: &Doc, link: &str, path: &RepoPath) -> bool {
        let site = self.site_of(&doc.path);
        // In a doc comment the target may be a name. In AsciiDoc, settings say where it lies.
        let is_set = doc.format == Format::AsciiDoc && (site.is_some() || !link.ends_with(".adoc"));
        if Format::of(&doc.path).is_none() || is_set {
            return true;
        }
        if let Some(rest) = link.strip_prefix('/') {
            let first = rest.split('/').next().unwrap_or_default();
            let is_our_layout = Format::of(rest).is_some() || self.tree.is_folder(first);
            return site.is_some() || !(is_our_layout && has_extension(rest));
        }
        // To MyST, `[text](pkg.Name)` may name code, of this project or another.
        let is_name = !link.contains('/') && Format::of(link).is_none();
        if is_name && site.is_some_and(|site| site.shares_labels) && doc.format == Format::Markdown
        {
            return true;
        }
        let has_files =
            |ending| self.tree.under(path.folder()).iter().any(|e| e.path.ends_with(ending));
        match site.filter(|site| path.is_under(&site.top)) {
            Some(site) => !has_extension(link) || site.makes_pages && !has_files(""),
            None if site.is_some() => !has_extension(link) && !has_files(""),
            None => link.ends_with(".html") && !has_files(".html"),
        }
    }
}

/// `.html` does not count, since it is what a page is given.
fn has_extension(link: &str) -> bool {
    let extension = link.rsplit('/').next().and_then(|name| name.rsplit_once('.'));
    extension
        .is_some_and(|(_, end)| end != "html" && end.starts_with(|c: char| c.is_ascii_alphabetic()))
}
