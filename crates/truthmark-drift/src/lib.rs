//! Finds the doc lines that the code shows to be false.
//!
//! Each module uses only those before it in this list:
//!
//! - `code` reads source files, as they are now or as they were.
//! - `claim` and `page` read what a doc says, with no look at the code.
//! - `resolve` looks a claim up in the code of one moment.
//! - `survival` weighs what a step did to a name.
//! - `verdict` decides from the resolutions before and after whether that is an error, a review or nothing.
//! - `past` finds the "before" in history, and `delta` and `change` in the base of a change.
//! - `finding` words the result, and repairs what is certain.
//! - `checker` runs it all.

mod change;
mod checker;
mod claim;
mod code;
mod delta;
mod finding;
mod mention;
mod moves;
mod name;
mod page;
mod past;
mod report;
mod resolve;
mod rules;
mod survival;
mod verdict;

pub use checker::Checker;
pub use mention::{Explanation, Mention, possible_mentions};
pub use past::Progress;
pub use report::Report;
pub use rules::ALL as RULES;
use truthmark_docs::Project;
use truthmark_markup::Format;
use truthmark_repo::{Changes, Error, RepoPath, Result, Tree};

/// The docs of a tree, ready to be compared with its code.
#[derive(Debug, Clone, Copy)]
pub struct Drift<'a> {
    pub tree: &'a Tree,
    /// The config and routes, where there are any.
    pub project: Option<&'a Project<'a>>,
    /// The docs and folders to read. Empty for all.
    pub only: &'a [RepoPath],
}

impl<'a> Drift<'a> {
    pub fn new(tree: &'a Tree, project: Option<&'a Project<'a>>) -> Self {
        Self { tree, project, only: &[] }
    }

    /// The lines that a change made false, or added and are false.
    pub fn of(&self, changes: &Changes) -> Result<Report> {
        self.with_ledger(Some(changes), &|_| {})
    }

    /// The lines that are false now, each with the commit that broke it.
    pub fn audit(&self, progress: &dyn Fn(Progress)) -> Result<Report> {
        self.with_ledger(None, progress)
    }

    /// Drift's own findings, and the ledger's stale and false claims.
    fn with_ledger(
        &self,
        changes: Option<&Changes>,
        progress: &dyn Fn(Progress),
    ) -> Result<Report> {
        let Self { tree, project, only } = *self;
        std::thread::scope(|scope| {
            let claims = scope.spawn(|| truthmark_claims::findings(tree, project, changes, only));
            let checker = Checker::new(*self, changes)?;
            let own = checker.report(progress)?.diagnostics;
            let mut claims = claims.join().unwrap_or_else(|it| std::panic::resume_unwind(it))?;
            project.inspect(|project| project.config.apply_rules(&mut claims));
            Ok(Report::new(own.into_iter().chain(claims).collect(), &checker.library))
        })
    }

    /// Checks that a path which the user chose leads to a doc or a folder, and follows its links.
    pub fn doc_or_folder(tree: &Tree, path: &RepoPath) -> Result<RepoPath> {
        let real = tree.resolve(path)?;
        match tree.is_folder(&real) || (tree.get(&real).is_some() && Format::of(&real).is_some()) {
            true => Ok(real),
            false => Err(Error::usage(format!("`{path}` is not a doc or a folder that git sees"))),
        }
    }
}
