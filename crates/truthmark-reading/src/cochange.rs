//! Which docs were edited lately, and together with which files.

use std::collections::BTreeMap;

use truthmark_docs::library::DocFile;
use truthmark_repo::{Oid, Repo, RepoPath};

/// Twice as many ranked no better.
const COMMITS: usize = 300;
/// A wider commit is a sweep, and says nothing of what belongs together.
const MAX_COMMIT_FILES: usize = 60;

/// The paths of each recent commit. Where history cannot be read, the ranking does without.
pub fn recent_commits(repo: &Repo, tip: Option<&Oid>) -> Vec<Vec<String>> {
    let Some(tip) = tip else { return Vec::new() };
    let limit = format!("--max-count={COMMITS}");
    let ids = repo
        .git(["rev-list", "--no-merges", &limit, tip.as_str(), "--"])
        .text()
        .unwrap_or_default();
    let diff =
        repo.git(["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--always"]);
    let output = diff.stdin(format!("{ids}\n")).text().unwrap_or_default();
    let (mut ids, mut commits) = (ids.lines().peekable(), Vec::<Vec<String>>::new());
    for record in output.split_terminator('\0') {
        match (ids.next_if_eq(&record), commits.last_mut()) {
            (None, Some(paths)) => paths.push(record.to_owned()),
            _ => commits.push(Vec::new()),
        }
    }
    commits.retain(|paths| paths.len() <= MAX_COMMIT_FILES);
    commits
}

/// For each doc, in the order of the library.
#[derive(Debug)]
pub struct CoChanges<'a>(pub Vec<DocHistory<'a>>);

#[derive(Debug, Clone, Default)]
pub struct DocHistory<'a> {
    pub edits: f32,
    /// The sum, over the changed files, of the share of their commits that also edited this doc.
    pub together: f32,
    /// The changed file with which it shares most commits, and their number.
    pub partner: Option<(&'a RepoPath, usize)>,
}

impl<'a> CoChanges<'a> {
    /// `docs` and `changed` are sorted.
    pub fn count(commits: &[Vec<String>], docs: &[DocFile], changed: &'a [RepoPath]) -> Self {
        let mut histories = vec![DocHistory::default(); docs.len()];
        let mut file_commits = vec![0.0; changed.len()];
        let mut pairs = BTreeMap::<(usize, usize), (f32, usize)>::new();
        for paths in commits {
            let doc = |path: &String| docs.binary_search_by(|doc| doc.path.as_str().cmp(path)).ok();
            let file =
                |path: &String| changed.binary_search_by(|file| file.as_str().cmp(path)).ok();
            let edited: Vec<_> = paths.iter().filter_map(doc).collect();
            let weight = (edited.len() as f32).sqrt().recip();
            edited.iter().for_each(|&doc| histories[doc].edits += weight);
            for file in paths.iter().filter_map(file) {
                file_commits[file] += 1.0;
                for &doc in &edited {
                    let (sum, count) = pairs.entry((doc, file)).or_default();
                    (*sum, *count) = (*sum + weight, *count + 1);
                }
            }
        }
        for ((doc, file), (sum, count)) in pairs {
            let history = &mut histories[doc];
            // The 2 keeps a single shared commit from reading as "always".
            history.together += sum / (file_commits[file] + 2.0);
            if history.partner.is_none_or(|(_, most)| count > most) {
                history.partner = Some((&changed[file], count));
            }
        }
        Self(histories)
    }
}
