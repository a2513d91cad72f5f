//! All that a workflow may write, and so the most that a lease can grant.

use truthmark_docs::classify::{Class, classify, is_prose};
use truthmark_docs::{Config, Lane, Project, Workspace};
use truthmark_repo::{Boundary, Category, Diagnostic, Glob, GlobList, RepoPath, Result, Rule};

use super::overlap::common_path;
use crate::manifest::{Workflow, WriteClass};

pub const TOO_WIDE: Rule = Rule {
    code: "lease-too-wide",
    category: Category::Lease,
    summary: "A lease allows more than its workflow may write",
    explanation: "Sync, Document and Structure write truth docs and routes. Realize writes \
        neither, and Check and Preview write nothing. A lease is refused if one of its globs \
        covers a file outside those bounds, or could cover none inside them.",
    help: "narrow `--allow`, or add `--forbid`; with no `--allow` the lease is as wide as the \
        workflow",
};

#[derive(Debug)]
pub struct Territory {
    workflow: &'static Workflow,
    pub bounds: Boundary,
    /// Places that wide globs take in by accident. A lease forbids them rather than fail on them.
    fences: GlobList,
}

impl Territory {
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
                WriteClass::Routes => allowed.extend(subtree(workspace.route_index().folder())),
                WriteClass::Portal => allowed.extend(subtree(&workspace.portal())),
                WriteClass::Code => {
                    allowed.extend(Glob::new("**"));
                    bounds.forbid.include.extend(subtree(workspace.root()));
                    fences.include.extend(adopted.iter().cloned());
                }
            }
        }
        Self { workflow, bounds, fences }
    }

    pub fn holds(&self, path: &str) -> bool {
        // A script does not become a doc by being put in a lane. The portal has scripts of its own.
        let is_stray_code = self.workflow.may_write(WriteClass::TruthDocs)
            && classify(path.rsplit('/').next().unwrap_or(path)) == Class::Code;
        self.bounds.breach(path).is_none() && !self.fences.is_match(path) && !is_stray_code
    }

    /// What a lease has to forbid, so that its reader is told no more than is true.
    pub fn exclusions(&self, lease: &Boundary) -> Result<Vec<Glob>> {
        let mut exclusions = Vec::new();
        for glob in self.bounds.forbid.include.iter().chain(&self.fences.include) {
            let is_taken_in = if glob.is_literal() {
                lease.breach(glob.as_str()).is_none()
            } else {
                common_path(lease, &only(glob))?.is_some()
            };
            if is_taken_in && !exclusions.iter().any(|wider: &Glob| wider.is_match(glob.prefix())) {
                exclusions.push(glob.clone());
            }
        }
        Ok(exclusions)
    }

    /// A finding for each glob of a lease that reaches too far, given the files that exist.
    pub fn excesses(&self, lease: &Boundary, files: &[&RepoPath]) -> Result<Vec<Diagnostic>> {
        let mut inside = self.bounds.clone();
        inside.forbid.include.extend(self.fences.include.iter().cloned());
        let is_excess = |path: &str| {
            self.bounds.breach(path).is_some()
                && lease.breach(path).is_none()
                && !self.fences.is_match(path)
        };
        let title = &self.workflow.title;
        let mut excesses = Vec::new();
        for glob in &lease.allow.include {
            let near = files[files.partition_point(|path| path.as_str() < glob.prefix())..].iter();
            let mut near = near.take_while(|path| path.starts_with(glob.prefix()));
            let message = match near.find(|path| glob.is_match(path) && is_excess(path)) {
                Some(path) => format!("`{glob}` covers {path}, which {title} may not write"),
                None if inside.breach(glob.as_str()).is_none() && glob.is_literal() => continue,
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
