//! The same rules over the base, to tell new findings from old ones.

use rustc_hash::FxHashMap;
use truthmark_repo::{Change, Changes, Diagnostic, RepoPath, Tree};

use crate::Project;
use crate::classify::is_markdown;

pub(super) struct BaseProject<'a> {
    pub project: Project<'a>,
    changes: &'a Changes,
}

impl<'a> BaseProject<'a> {
    /// A base with no config that can be read is judged by the present one.
    pub fn new(now: &Project<'_>, tree: &'a Tree, changes: &'a Changes) -> Self {
        let project = Project::open(tree)
            .ok()
            .flatten()
            .unwrap_or_else(|| Project::new(tree, now.config.clone(), now.config_source.clone()));
        Self { project, changes }
    }

    fn former_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.changes.get(path).and_then(Change::previous_path).map_or(path, |former| former)
    }

    /// The findings that the docs named in `present` had at the base, whether routed then or not.
    pub fn doc_findings(&self, present: &[Diagnostic]) -> Vec<Diagnostic> {
        let files = present.iter().filter_map(|finding| finding.file.as_deref());
        let entries = files.filter_map(|file| self.project.tree.get(self.former_path(file)));
        let mut docs: Vec<RepoPath> = entries.map(|entry| entry.path.clone()).collect();
        docs.retain(|path| is_markdown(path));
        docs.sort();
        docs.dedup();
        super::docs::check(&self.project, &docs, None).0
    }

    pub fn was_unrouted(&self, path: &str) -> bool {
        let former = self.former_path(path);
        self.project.tree.get(former).is_some()
            && self.project.needs_route(former)
            && !self.project.routes.is_owned(former)
    }

    /// The new findings and the old. Lines play no part, and each known finding excuses one.
    pub fn partition(
        &self,
        present: Vec<Diagnostic>,
        known: &[Diagnostic],
    ) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let identity = |finding: &Diagnostic, file: Option<&str>| {
            (finding.rule.code, file.map(str::to_owned), finding.message.clone())
        };
        let mut excuses = FxHashMap::<_, usize>::default();
        for finding in known {
            *excuses.entry(identity(finding, finding.file.as_deref())).or_default() += 1;
        }
        present.into_iter().partition(|finding| {
            let file = finding.file.as_deref().map(|file| self.former_path(file));
            let excuse = excuses.get_mut(&identity(finding, file)).filter(|left| **left > 0);
            excuse.map(|left| *left -= 1).is_none()
        })
    }
}
