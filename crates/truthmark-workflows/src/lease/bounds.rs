//! All that a workflow may write, and so the most that a lease can grant.

use std::collections::BTreeSet;

use truthmark_claims::LEDGER_FOLDER;
use truthmark_docs::classify::{FileClass, classify, is_prose};
use truthmark_docs::library::{Library, is_doc};
use truthmark_docs::{Config, Lane, Project, Workspace};
use truthmark_repo::{
    Boundary, Category, Diagnostic, Glob, GlobList, RepoPath, Result, Rule, Tree,
};

use super::overlap::common_path;
use crate::manifest::{Workflow, WriteClass};

pub const TOO_WIDE: Rule = Rule {
    code: "lease-too-wide",
    category: Category::Lease,
    summary: "A lease allows more than its workflow may write",
    explanation: "Sync, Document and Structure write truth docs and routes, and Sync also any living doc. Realize writes \
        neither, and Check and Preview write nothing. A lease is refused if one of its globs \
        covers a file outside those bounds, or could cover none inside them.",
    help: "narrow `--allow`, or add `--forbid`; with no `--allow` the lease is as wide as the \
        workflow",
};

#[derive(Debug)]
pub struct WorkflowBounds {
    workflow: &'static Workflow,
    /// What the workspace and the routes give it.
    pub folders: Boundary,
    /// Places that wide globs take in by accident. A lease forbids them rather than fail on them.
    fences: GlobList,
    /// The other docs that it may repair, wherever they lie.
    living_docs: BTreeSet<RepoPath>,
}

impl WorkflowBounds {
    /// The first project gives the workspace, and each gives its routed docs.
    pub fn new(workflow: &'static Workflow, projects: &[Project<'_>]) -> Self {
        let workspace = projects.first().map_or_else(Workspace::default, |p| p.workspace().clone());
        let subtree = |folder: &str| Glob::new(&format!("{folder}/**")).ok();
        let routed = projects.iter().flat_map(|project| project.routes.doc_paths());
        let adopted = routed.filter(|doc| is_prose(doc) && workspace.lane_of(doc).is_none());
        let adopted: Vec<_> = adopted.filter_map(|doc| Glob::new(doc).ok()).collect();

        let (mut bounds, mut fences) = (Boundary::default(), GlobList::default());
        let settings = [Config::path().folder(), &workspace.templates()].map(subtree);
        fences.include.extend(settings.into_iter().flatten());
        if !workflow.may_write(WriteClass::Portal) {
            fences.include.extend(subtree(&workspace.portal()));
        }
        let allowed = &mut bounds.allow.include;
        for class in &workflow.writes {
            match class {
                WriteClass::TruthDocs => {
                    allowed.extend(Lane::ALL.iter().filter_map(|l| subtree(&workspace.lane(*l))));
                    allowed.extend(adopted.iter().cloned());
                }
                WriteClass::LivingDocs => {}
                WriteClass::Claims => {
                    allowed.extend(subtree(LEDGER_FOLDER));
                    fences.exclude.extend(subtree(LEDGER_FOLDER));
                }
                WriteClass::Routes => allowed.extend(subtree(workspace.route_index().folder())),
                WriteClass::Portal => allowed.extend(subtree(&workspace.portal())),
                WriteClass::Code => {
                    allowed.extend(Glob::new("**"));
                    bounds.forbid.include.extend(subtree(workspace.root()));
                    fences.include.extend(adopted.iter().cloned());
                }
            }
        }
        Self { workflow, folders: bounds, fences, living_docs: BTreeSet::new() }
    }

    /// Lets a workflow that repairs docs write the living ones. Finding those reads every doc, so
    /// `find` is called only if the lease reaches a doc outside the folders.
    pub fn add_living_docs(
        &mut self,
        lease: &Boundary,
        files: &[&RepoPath],
        find: impl FnOnce() -> Vec<RepoPath>,
    ) {
        let is_reached = |path: &&RepoPath| {
            is_doc(path) && lease.breach(path).is_none() && self.folders.breach(path).is_some()
        };
        if self.workflow.may_write(WriteClass::LivingDocs) && files.iter().any(is_reached) {
            self.living_docs = find().into_iter().collect();
        }
    }

    fn is_in_bounds(&self, path: &str) -> bool {
        self.folders.breach(path).is_none() || self.living_docs.contains(path)
    }

    pub fn holds(&self, path: &str) -> bool {
        // A script does not become a doc by being put in a lane. The portal has scripts of its own.
        let is_stray_code = self.workflow.may_write(WriteClass::TruthDocs)
            && classify(path.rsplit('/').next().unwrap_or(path)) == FileClass::Code;
        self.is_in_bounds(path) && !self.fences.is_match(path) && !is_stray_code
    }

    /// What a lease has to forbid, so that its reader is told no more than is true.
    pub fn exclusions(&self, lease: &Boundary) -> Result<Vec<Glob>> {
        let mut exclusions = Vec::new();
        for glob in self.folders.forbid.include.iter().chain(&self.fences.include) {
            let is_taken_in = if glob.is_literal() {
                lease.breach(glob.as_str()).is_none()
            } else {
                common_path(lease, &self.fence(glob))?.is_some()
            };
            if is_taken_in && !exclusions.iter().any(|wider: &Glob| wider.is_match(glob.prefix())) {
                exclusions.push(glob.clone());
            }
        }
        Ok(exclusions)
    }

    /// A fence, less the ledger where that may be written.
    fn fence(&self, glob: &Glob) -> Boundary {
        let allow = GlobList { include: vec![glob.clone()], exclude: self.fences.exclude.clone() };
        Boundary { allow, forbid: GlobList::default() }
    }

    /// A finding for each glob of a lease that reaches too far, given the files that exist.
    pub fn excesses(&self, lease: &Boundary, files: &[&RepoPath]) -> Result<Vec<Diagnostic>> {
        let mut inside = self.folders.clone();
        inside.forbid.include.extend(self.fences.include.iter().cloned());
        inside.forbid.exclude.clone_from(&self.fences.exclude);
        let is_excess = |path: &str| {
            !self.is_in_bounds(path) && lease.breach(path).is_none() && !self.fences.is_match(path)
        };
        let title = &self.workflow.title;
        let mut excesses = Vec::new();
        for glob in &lease.allow.include {
            let near = files[files.partition_point(|path| path.as_str() < glob.prefix())..].iter();
            let mut near = near.take_while(|path| path.starts_with(glob.prefix()));
            let message = match near.find(|path| glob.is_match(path) && is_excess(path)) {
                Some(path) => format!("`{glob}` covers {path}, which {title} may not write"),
                None if inside.breach(glob.as_str()).is_none() && glob.is_literal() => continue,
                None if self.living_docs.iter().any(|doc| glob.is_match(doc)) => continue,
                None if common_path(&only(glob), &inside)?.is_some() => continue,
                None => format!("`{glob}` covers nothing that {title} may write"),
            };
            excesses.push(TOO_WIDE.error(message));
        }
        Ok(excesses)
    }
}

fn only(glob: &Glob) -> Boundary {
    let allow = GlobList { include: vec![glob.clone()], exclude: Vec::new() };
    Boundary { allow, forbid: GlobList::default() }
}

pub fn living_docs(tree: &Tree, project: Option<&Project<'_>>) -> Vec<RepoPath> {
    Library::read(tree, project, &[]).docs.into_iter().map(|doc| doc.path).collect()
}
