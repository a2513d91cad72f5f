//! The change under review, as text that fits in a prompt.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use truthmark_repo::patch::{self, Binaries, Content, FilePatch};
use truthmark_repo::{
    Base, Category, ChangeStatus, Entry, FileKind, Repo, RepoPath, Result, Rule, Side,
};

use super::truth::Truth;
use crate::Specialist;

/// About 40,000 tokens. Copilot refuses a prompt above 64,000 for some models.
const MAX_PART_BYTES: usize = 150_000;
const MAX_PARTS: usize = 16;

pub const TOO_LARGE: Rule = Rule {
    code: "review-too-large",
    category: Category::Review,
    summary: "The change is too large to review",
    explanation: "A diff above 150 kB is split, and each reviewer reads each part. One that needs \
        more than 16 parts, or has a line that fits in none, is refused. It is never cut short.",
    help: "review it in steps with a nearer `--base`, or have git ignore generated files",
};

#[derive(Debug)]
pub struct Change {
    pub base: Base,
    /// The folders of evidence bundles.
    pub left_out: Vec<String>,
    pub files: Vec<ChangedFile>,
    /// The diff. There is always one part, even if it is empty.
    pub parts: Vec<String>,
    /// What the diff cannot show.
    pub gaps: Vec<String>,
    /// The files of which the diff says only that they differ.
    pub binaries: Vec<RepoPath>,
    /// The specialists that it calls for, each with the reason.
    pub calls: Vec<(Specialist, String)>,
    pub deleted: BTreeMap<RepoPath, Entry>,
    pub truth: Truth,
}

#[derive(Debug, Serialize)]
pub struct ChangedFile {
    pub path: RepoPath,
    status: ChangeStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_path: Option<RepoPath>,
}

impl Change {
    /// From `base` to the working tree as `repo` sees it.
    pub fn read(repo: &Repo, base: Base, left_out: Vec<String>) -> Result<Self> {
        let mut changes = repo.changes(base.clone(), Side::Worktree)?;
        changes.files.retain(|change| !left_out.iter().any(|folder| change.path.is_under(folder)));
        let is_submodule = |change: &&truthmark_repo::Change| {
            change.before.iter().chain(&change.after).any(|e| e.kind == FileKind::Submodule)
        };
        let (submodules, files): (Vec<_>, Vec<_>) = changes.files.iter().partition(is_submodule);
        let patches: Vec<_> =
            files.par_iter().map(|change| file_patch(repo, change)).collect::<Result<_>>()?;
        let diff = patch::render(&patches, Binaries::Named)?;
        let deleted = files.iter().filter(|change| change.after.is_none());
        Ok(Self {
            base,
            left_out,
            files: (changes.files.iter())
                .map(|change| ChangedFile {
                    path: change.path.clone(),
                    status: change.status(),
                    previous_path: change.previous_path().cloned(),
                })
                .collect(),
            parts: split(&String::from_utf8_lossy(&diff), MAX_PART_BYTES)?,
            gaps: (submodules.iter())
                .map(|change| format!("the diff does not show the submodule {}", change.path))
                .collect(),
            binaries: patches.iter().filter(|p| is_binary(p)).map(|p| p.path.clone()).collect(),
            calls: patches.par_iter().flat_map_iter(calls).collect(),
            deleted: deleted.filter_map(|c| Some((c.path.clone(), c.before.clone()?))).collect(),
            truth: Truth::of(repo, &changes),
        })
    }
}

/// A renamed file is compared with its old self, under its new name.
fn file_patch(repo: &Repo, change: &truthmark_repo::Change) -> Result<FilePatch> {
    let content = |side: &Option<Entry>| -> Result<Content> {
        side.as_ref().map(|entry| Ok((entry.kind, repo.content(entry)?))).transpose()
    };
    let (before, mut after) = (content(&change.before)?, content(&change.after)?);
    // Under `core.autocrlf` every line on disk differs from git's, which would bury the edit.
    if let (Some((_, old)), Some((_, new))) = (&before, &mut after)
        && !old.contains(&b'\r')
        && let Ok(text) = str::from_utf8(new)
    {
        let with_lf = text.replace("\r\n", "\n").into_bytes();
        if with_lf != *old {
            *new = with_lf;
        }
    }
    Ok(FilePatch { path: change.path.clone(), before, after })
}

/// By git's test: a NUL near the start of either side.
fn is_binary(patch: &FilePatch) -> bool {
    let mut sides = patch.before.iter().chain(&patch.after);
    patch.before != patch.after
        && sides.any(|(_, bytes)| bytes[..bytes.len().min(8000)].contains(&0))
}

fn calls(patch: &FilePatch) -> Vec<(Specialist, String)> {
    let [before, after] = [&patch.before, &patch.after].map(|content| {
        content.as_ref().and_then(|(_, bytes)| str::from_utf8(bytes).ok()).unwrap_or_default()
    });
    Specialist::called_by(&patch.path, before, after)
}

/// Splits between files where it can. A file that must be split has its header in each part.
fn split(diff: &str, limit: usize) -> Result<Vec<String>> {
    let ends = diff.match_indices("\ndiff --git ").map(|(at, _)| at + 1).chain([diff.len()]);
    let (mut parts, mut part, mut start) = (Vec::new(), String::new(), 0);
    for end in ends {
        let file = &diff[std::mem::replace(&mut start, end)..end];
        if file.len() <= limit && part.len() + file.len() > limit {
            parts.push(std::mem::take(&mut part));
        }
        let header = file.split_inclusive('\n').next().unwrap_or_default();
        for line in file.split_inclusive('\n') {
            if header.len() + line.len() > limit {
                let (kb, name) = (line.len() / 1000, header.rsplit(" b/").next().unwrap_or(header));
                let message = format!("{} has a changed line of {kb} kB", name.trim_end());
                return Err(TOO_LARGE.error(message).into());
            }
            if part.len() + line.len() > limit {
                let carried = if line == header { "" } else { header };
                parts.push(std::mem::replace(&mut part, carried.to_owned()));
            }
            part.push_str(line);
        }
    }
    parts.push(part);
    if parts.len() > MAX_PARTS {
        let (kb, count) = (diff.len() / 1000, parts.len());
        let message = format!("the diff of {kb} kB needs {count} parts; the limit is {MAX_PARTS}");
        return Err(TOO_LARGE.error(message).into());
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(128))]

        #[test]
        fn a_split_loses_no_line(files in vec(vec("\\+[aé]{0,9}\n", 0..12), 0..4)) {
            let diff: String = files.iter().map(|f| format!("diff --git a\n{}", f.concat())).collect();
            let parts = split(&diff, 150).unwrap();
            let added = |text: &str| text.lines().filter(|l| l.starts_with('+')).collect::<String>();
            prop_assert_eq!(added(&parts.concat()), added(&diff));
            for part in &parts {
                prop_assert!(part.len() <= 150);
                prop_assert!(diff.is_empty() || part.starts_with("diff --git"));
            }
        }
    }
}
