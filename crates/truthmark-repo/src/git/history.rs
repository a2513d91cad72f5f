//! Questions about past commits.
//!
//! Only plumbing is used, so no diff driver or text converter runs, and no setting changes an answer.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::raw_change;
use super::{Change, Entry, Oid, Repo, Side, records};
use crate::{RepoPath, Result};

/// A place in a [`History`], counted from its oldest commit.
pub type Step = usize;

/// The versions of every file that changed along HEAD's first parents. The last step is the working tree.
#[derive(Debug, Clone)]
pub struct History {
    /// Oldest first.
    commits: Vec<Oid>,
    merges: Vec<bool>,
    files: BTreeMap<RepoPath, Vec<Revision>>,
    /// Whether older commits exist that were not read, or that this clone lacks.
    pub is_cut: bool,
}

/// What a file became at one step.
#[derive(Debug, Clone)]
pub struct Revision {
    pub step: Step,
    /// `None` if it was deleted.
    pub entry: Option<Entry>,
    /// The file that it plainly replaced: one with the same content or the same name.
    pub moved_from: Option<RepoPath>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    pub id: Oid,
    /// The author's, as `2024-01-31`.
    pub date: String,
    pub subject: String,
}

impl Repo {
    /// The blobs that each of some files has had in the last `depth` commits, the newest first.
    pub fn versions<'a>(
        &self,
        paths: impl Iterator<Item = &'a RepoPath>,
        depth: usize,
    ) -> Result<BTreeMap<String, Vec<Oid>>> {
        let limit = format!("--max-count={depth}");
        let trees =
            self.git(["rev-list", &limit, "--no-commit-header", "--format=%T", "HEAD", "--"]);
        let paths: BTreeSet<_> = paths.map(|path| format!("{path}\n")).collect();
        let objects = (self.git(["rev-list", "--objects", "--missing=allow-any", "--stdin"]))
            .stdin(format!("{}\n--\n{}", trees.text()?, String::from_iter(paths)))
            .text()?;
        let mut versions = BTreeMap::<_, Vec<_>>::new();
        for (id, path) in objects.lines().filter_map(|line| line.split_once(' ')) {
            versions.entry(path.to_owned()).or_default().extend(Oid::try_from(id.to_owned()));
        }
        Ok(versions)
    }

    /// Reads at most `limit` commits, and none from before `since`.
    pub fn history(&self, since: Option<&Oid>, limit: usize) -> Result<History> {
        let list = |head: &Oid| {
            let options = ["rev-list", "--first-parent", "--parents", &format!("-{}", limit + 1)];
            let bounds = [head.to_string()].into_iter().chain(since.map(|id| format!("^{id}")));
            self.git(options).args(bounds).args(["--"]).text()
        };
        let listed = self.head().map(list).transpose()?.unwrap_or_default();
        let is_cut = since.is_none() && self.is_shallow() || listed.lines().count() > limit;
        let commit = |line: &str| {
            let id = line.split(' ').next().unwrap_or(line);
            (Oid::from_git(id.as_bytes()), line.split(' ').count() > 2)
        };
        let lines = listed.lines().take(limit).chain(since.map(Oid::as_str));
        let (mut commits, mut merges): (Vec<_>, Vec<_>) = lines.map(commit).unzip();
        commits.reverse();
        merges.reverse();
        let mut history = History { commits, merges, files: BTreeMap::new(), is_cut };
        let pairs = history.commits.windows(2).map(|pair| format!("{} {}\n", pair[1], pair[0]));
        for (index, (_, changes)) in self.diff_each(pairs.collect(), None)?.iter().enumerate() {
            history.record(index + 1, changes);
        }
        history.record(history.now(), &self.changes(self.head_base(), Side::Worktree)?.files);
        Ok(history)
    }

    /// What the commits that a merge brought in did to one file, newest first.
    pub fn merged_changes(&self, merge: &Oid, path: &RepoPath) -> Result<Vec<(Oid, Change)>> {
        let range = format!("{merge}^1..{merge}");
        let commits = self.list_commits(["--no-merges", "--topo-order", &range])?;
        let diffs =
            self.diff_each(commits.iter().map(|id| format!("{id}\n")).collect(), Some(path))?;
        Ok(diffs.into_iter().filter_map(|(id, mut changes)| Some((id, changes.pop()?))).collect())
    }

    pub fn describe(&self, id: &Oid) -> Result<Commit> {
        let line = (self.git(["rev-list", "-1", "--encoding=UTF-8", "--format=%as %s"]))
            .args([id.as_str(), "--"])
            .text()?;
        let (date, subject) =
            line.lines().nth(1).and_then(|l| l.split_once(' ')).unwrap_or_default();
        Ok(Commit { id: id.clone(), date: date.to_owned(), subject: subject.to_owned() })
    }

    fn list_commits(&self, args: [&str; 3]) -> Result<Vec<Oid>> {
        let output = self.git(["rev-list"]).args(args).args(["--"]).text()?;
        Ok(output.lines().map(|id| Oid::from_git(id.as_bytes())).collect())
    }

    /// One diff for each line: a commit, and perhaps the parent to compare it with.
    fn diff_each(&self, lines: String, path: Option<&RepoPath>) -> Result<Vec<(Oid, Vec<Change>)>> {
        let output = (self.git(["diff-tree", "--stdin", "--always", "-r", "-z", "--raw"]))
            .args(["--no-renames", "--no-ext-diff", "--no-textconv", "--"])
            .args(path.map(RepoPath::to_os_string))
            .stdin(lines)
            .bytes()?;
        let (mut diffs, mut records) = (Vec::<(Oid, Vec<Change>)>::new(), records(&output));
        while let Some(record) = records.next() {
            match diffs.last_mut().filter(|_| record.starts_with(b":")) {
                Some((_, changes)) => {
                    changes.extend(records.next().and_then(|path| raw_change(record, path)));
                }
                None => diffs.push((Oid::from_git(record), Vec::new())),
            }
        }
        Ok(diffs)
    }
}

impl History {
    fn record(&mut self, step: Step, changes: &[Change]) {
        let deleted = changes.iter().filter(|c| c.after.is_none()).flat_map(|c| &c.before);
        let by_content: BTreeMap<_, _> = deleted.clone().map(|old| (&old.oid, &old.path)).collect();
        let by_name: BTreeMap<_, _> =
            deleted.map(|old| (old.path.file_name(), &old.path)).collect();
        for change in changes {
            // A file that no earlier step wrote was there from the start.
            if let Some(old) =
                change.before.as_ref().filter(|old| !self.files.contains_key(&old.path))
            {
                let first = Revision { step: 0, entry: Some(old.clone()), moved_from: None };
                self.files.insert(old.path.clone(), vec![first]);
            }
            let added = change.after.as_ref().filter(|_| change.before.is_none());
            let replaced = added.and_then(|new| {
                by_content.get(&new.oid).or_else(|| by_name.get(new.path.file_name())).copied()
            });
            let moved_from = change.previous_path().or(replaced).cloned();
            let mut add = |path: &RepoPath, entry, moved_from| {
                let revision = Revision { step, entry, moved_from };
                self.files.entry(path.clone()).or_default().push(revision);
            };
            change.previous_path().into_iter().for_each(|old| add(old, None, None));
            add(&change.path, change.after.clone(), moved_from);
        }
    }

    /// The step of the working tree.
    pub fn now(&self) -> Step {
        self.commits.len()
    }

    /// `None` for the working tree.
    pub fn commit(&self, step: Step) -> Option<&Oid> {
        self.commits.get(step)
    }

    pub fn is_merge(&self, step: Step) -> bool {
        self.merges.get(step).is_some_and(|it| *it)
    }

    /// Every path that changed, with its revisions, oldest first.
    pub fn files(&self) -> impl Iterator<Item = (&RepoPath, &[Revision])> {
        self.files.iter().map(|(path, revisions)| (path, revisions.as_slice()))
    }

    pub fn revisions(&self, path: &str) -> &[Revision] {
        self.files.get(path).map_or(&[], Vec::as_slice)
    }

    /// The revisions that lead to a file of today, oldest first, through plain moves.
    pub fn lineage(&self, path: &str) -> Vec<&Revision> {
        let (mut found, mut path, mut before) = (Vec::new(), path, Step::MAX);
        loop {
            let earlier = self.revisions(path).iter().rev().filter(|r| r.step < before);
            let count = found.len();
            found.extend(earlier.take_while(|revision| revision.entry.is_some()));
            match found[count..].last() {
                Some(Revision { step, moved_from: Some(old), .. }) => (path, before) = (old, *step),
                _ => return found.into_iter().rev().collect(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use truthmark_testkit::TestRepo;

    use super::*;

    #[test]
    fn a_file_is_followed_through_moves_and_empty_commits_into_the_working_tree() {
        let test = TestRepo::with(&[("a.txt", "1")]);
        test.git(&["config", "diff.external", "false"]);
        test.write("a.txt", "2").commit("edit").commit("nothing");
        test.rename("a.txt", "b/a.txt").commit("move").write("b/a.txt", "3");
        let repo = Repo::discover(test.root()).unwrap();
        let steps = |history: &History| -> Vec<_> {
            history.lineage("b/a.txt").iter().map(|revision| revision.step).collect()
        };

        let whole = repo.history(None, 10).unwrap();
        assert_eq!((steps(&whole), whole.is_cut), (vec![0, 1, 3, 4], false));
        assert_eq!(repo.describe(whole.commit(3).unwrap()).unwrap().subject, "move");
        let recent = repo.history(None, 2).unwrap();
        assert_eq!((steps(&recent), recent.is_cut), (vec![0, 1, 2], true));
    }
}
