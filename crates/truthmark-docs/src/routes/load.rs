//! From the route index and its area files to [`Routes`].

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::{Diagnostic, Glob, GlobList, RepoPath, Source, Tree};

use super::rules::{
    AREA_FILE, AREA_INVALID, DUPLICATE_AREA, HEADING_MISSING, INDEX_MISSING, PATTERN_INVALID,
};
use super::scan::{self, Label, WrittenArea};
use super::{Area, Pattern, Place, Routes, keys};
use crate::Workspace;
use crate::classify::is_markdown;
use crate::files::{self, Found};
use crate::markdown::{Document, Written};

/// One route file while it is read.
pub(super) struct Reader<'a> {
    pub tree: &'a Tree,
    pub workspace: &'a Workspace,
    pub doc: &'a Document,
    source: Arc<Source>,
    pub problems: Vec<Diagnostic>,
}

/// An area, and the area files that it delegates to.
type Parsed = (Area, Vec<(RepoPath, Place)>);

#[derive(Default)]
struct RouteFile {
    areas: Vec<Parsed>,
    also_checked: Vec<RepoPath>,
    undocumented: Vec<Glob>,
    problems: Vec<Diagnostic>,
}

pub(super) fn routes(tree: &Tree, workspace: &Workspace) -> Routes {
    let index = workspace.route_index();
    let mut routes = Routes::default();
    if !matches!(files::find(tree, &index), Found::File(_)) {
        routes.problems.push(INDEX_MISSING.error("the route index is missing").in_file(&index));
        return routes;
    }
    let RouteFile { areas, also_checked, undocumented, problems } =
        read_file(tree, workspace, &index, None);
    (routes.files, routes.also_checked, routes.problems) = (vec![index], also_checked, problems);
    routes.undocumented.include = undocumented;

    let (mut children, mut listed) = (Vec::new(), FxHashSet::default());
    for (area, area_files) in areas {
        if area_files.is_empty() {
            routes.areas.push(area);
            continue;
        }
        for (path, place) in area_files {
            match refusal(tree, workspace, &path, &mut listed) {
                Some(cause) => {
                    let finding = AREA_FILE.error(format!("the area file `{path}` {cause}"));
                    routes.problems.push(place.mark(finding).in_area(&area.name));
                }
                None => children.push((path, area.name.clone())),
            }
        }
        routes.parents.push(area);
    }
    let read: Vec<_> = children
        .par_iter()
        .map(|(path, parent)| read_file(tree, workspace, path, Some(parent)))
        .collect();
    for RouteFile { areas, also_checked, undocumented, problems } in read {
        routes.areas.extend(areas.into_iter().map(|(area, _)| area));
        routes.also_checked.extend(also_checked);
        routes.undocumented.include.extend(undocumented);
        routes.problems.extend(problems);
    }
    routes.files.extend(children.into_iter().map(|(path, _)| path));
    assign_keys(&mut routes);
    routes
}

fn refusal(
    tree: &Tree,
    workspace: &Workspace,
    path: &RepoPath,
    listed: &mut FxHashSet<RepoPath>,
) -> Option<String> {
    let folder = workspace.area_files();
    if !path.is_under(&folder) {
        Some(format!("is not in `{folder}`"))
    } else if !matches!(files::find(tree, path), Found::File(_)) {
        Some("does not exist".to_owned())
    } else {
        (!listed.insert(path.clone())).then(|| "is listed twice".to_owned())
    }
}

fn assign_keys(routes: &mut Routes) {
    let keys = keys::assign(routes.areas.iter().map(|area| area.name.as_str()));
    let mut first_with = FxHashMap::default();
    for (index, key) in keys.into_iter().enumerate() {
        let key = if key.is_empty() { format!("area-{index}") } else { key };
        let first = *first_with.entry(key.clone()).or_insert(index);
        if first != index {
            let (first, area) = (&routes.areas[first], &routes.areas[index]);
            let finding = (DUPLICATE_AREA.error(format!("two areas have the key `{key}`")))
                .with_note(format!("the first is at {}:{}", first.file, first.line()));
            routes.problems.push(area.heading.mark(finding).in_area(&area.name));
        }
        routes.areas[index].key = key;
    }
}

fn read_file(
    tree: &Tree,
    workspace: &Workspace,
    path: &RepoPath,
    parent: Option<&str>,
) -> RouteFile {
    let doc = match Document::read(tree, path) {
        Ok(doc) => doc,
        Err(error) => {
            return RouteFile { problems: error.into_diagnostics(), ..RouteFile::default() };
        }
    };
    let source = Arc::new(doc.source.clone());
    let mut reader = Reader { tree, workspace, doc: &doc, source, problems: Vec::new() };
    let mut parsed = Vec::new();
    for written in scan::areas(&doc) {
        let known = reader.problems.len();
        parsed.extend(reader.area(&written, parent));
        for problem in &mut reader.problems[known..] {
            problem.area = Some(written.heading.text.clone());
        }
    }
    for range in scan::headless_surfaces(&doc) {
        reader.report(HEADING_MISSING.review("this surface has no `##` heading of its own"), range);
    }
    let checked = reader.globs_under(scan::ALSO_CHECKED);
    let checked = checked.iter().flat_map(|glob| glob.select(tree)).map(|entry| &entry.path);
    let also_checked = checked.filter(|path| is_markdown(path)).cloned().collect();
    let undocumented = reader.globs_under(scan::NOT_DOCUMENTED);
    RouteFile { areas: parsed, also_checked, undocumented, problems: reader.problems }
}

impl Reader<'_> {
    pub fn place(&self, range: Range<usize>) -> Place {
        Place { source: self.source.clone(), range }
    }

    pub fn report(&mut self, finding: Diagnostic, range: Range<usize>) {
        self.problems.push(finding.at(&self.source, range));
    }

    pub fn patterns(&self, area: &WrittenArea<'_>, label: Label) -> Vec<Written<String>> {
        let exists = |path: &str| self.tree.get(path).is_some();
        area.items(label).iter().map(|item| scan::pattern(self.doc, item, exists)).collect()
    }

    /// The value, or else `None` and a finding that says why the text is no path or glob.
    pub fn accept<T>(
        &mut self,
        parsed: Result<T, impl ToString>,
        range: &Range<usize>,
    ) -> Option<T> {
        let report = |error: String| self.report(PATTERN_INVALID.error(error), range.clone());
        parsed.map_err(|error| error.to_string()).map_err(report).ok()
    }

    fn globs_under(&mut self, heading: &str) -> Vec<Glob> {
        let (tree, doc) = (self.tree, self.doc);
        let written = scan::items_under(doc, heading)
            .map(|item| scan::pattern(doc, item, |path| tree.get(path).is_some()));
        written.filter_map(|item| self.accept(Glob::new(&item.value), &item.range)).collect()
    }

    fn area(&mut self, written: &WrittenArea<'_>, parent: Option<&str>) -> Option<Parsed> {
        let (name, heading) = (written.heading.text.clone(), written.heading.range.clone());
        if let Some(flaw) = flaw(written, parent) {
            self.report(AREA_INVALID.error(format!("the area `{name}` {flaw}")), heading);
            return None;
        }
        let (mut surface, mut patterns) = (GlobList::default(), Vec::new());
        for Written { value, range } in self.patterns(written, Label::CodeSurface) {
            let parsed = Glob::new(value.strip_prefix('!').unwrap_or(&value));
            let Some(glob) = self.accept(parsed, &range) else { continue };
            let pattern = Pattern { text: value, glob: glob.clone(), place: self.place(range) };
            if pattern.is_exclusion() { &mut surface.exclude } else { &mut surface.include }
                .push(glob);
            patterns.push(pattern);
        }
        let mut area_files = Vec::new();
        for Written { value, range } in self.patterns(written, Label::AreaFiles) {
            let path = self.accept(RepoPath::parse(&value), &range)?;
            area_files.push((path, self.place(range)));
        }
        let area = Area {
            name,
            key: String::new(),
            file: self.doc.path.clone(),
            parent: parent.map(str::to_owned),
            surface,
            docs: self.routed_docs(written),
            update_when: written.items(Label::UpdateTruthWhen).iter().map(|&i| i.into()).collect(),
            heading: self.place(heading),
            patterns,
        };
        Some((area, area_files))
    }
}

fn flaw(area: &WrittenArea<'_>, parent: Option<&str>) -> Option<String> {
    let has = |label| !area.items(label).is_empty();
    let lacks = |label: Label| format!("has no items under `{}:`", label.as_str());
    match (has(Label::TruthDocuments) || area.fence.is_some(), has(Label::AreaFiles)) {
        (false, false) => Some(lacks(Label::TruthDocuments)),
        (true, true) => Some("has both `Truth documents:` and `Area files:`".to_owned()),
        (false, true) if parent.is_some() => {
            Some("has `Area files:`, which only the route index may have".to_owned())
        }
        _ => [Label::CodeSurface, Label::UpdateTruthWhen].into_iter().find(|l| !has(*l)).map(lacks),
    }
}
