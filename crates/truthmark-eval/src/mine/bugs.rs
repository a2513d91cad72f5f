//! Commits that a later fix names as its cause.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_repo::{Repo, Result};

use super::log::{self, Commit, MAX_FILES};
use super::{Draft, Fault};

/// `Fixes: 1a2b3c4`, "a regression from #12", "introduced in commit 1a2b3c4", "broken by URL".
static BLAME: LazyLock<Regex> = LazyLock::new(|| {
    let cause = r"(?:introduced|caused|broken?|regress\w+|bug|fallout)\s+(?:in|by|from|since|after|with|due\s+to)";
    let filler = r"(?:(?:the|commit|changes?|in|pr|pull|request)\s+)*[(`\[]?";
    let id = r"(?:\S+/commit/)?(?<id>[0-9a-f]{7,64})\b";
    let number = r"(?:#|gh-|\S+/pull/)(?<number>\d+)";
    let pattern = format!(
        r"(?i)\b(?:{cause}\s+{filler}(?:{id}|{number})|fixes:?\s+(?<fixed>[0-9a-f]{{7,64}})\b)"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:def|fn|func|function|class)\s+(?:\([^)]*\)\s*)?(\w+)\s*[(<:{]")
        .expect("the pattern is valid")
});

static HUNK_HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?").expect("the pattern is valid"));

const NEARBY_LINES: usize = 15;

pub fn drafts(repo: &Repo, commits: &[Commit], limit: usize) -> Result<Vec<Draft>> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (place, fix) in commits.iter().enumerate().filter(|(_, fix)| fix.parents.len() == 1) {
        for named in BLAME.captures_iter(&fix.message) {
            let Some(cause) = commits[place + 1..].iter().find(|commit| is_named(commit, &named))
            else {
                continue;
            };
            let is_known = drafts.iter().any(|draft| draft.cause.id == cause.id);
            if drafts.len() < limit
                && !is_known
                && (1..=MAX_FILES).contains(&cause.files(repo)?.len())
            {
                let fault = fault(repo, cause, fix)?;
                drafts.extend(fault.map(|fault| Draft {
                    cause: cause.clone(),
                    fix: fix.clone(),
                    fault,
                }));
            }
        }
    }
    Ok(drafts)
}

fn is_named(commit: &Commit, named: &regex::Captures) -> bool {
    if let Some(id) = named.name("id").or(named.name("fixed")) {
        return commit.id.starts_with(&id.as_str().to_lowercase());
    }
    let (number, subject) = (&named["number"], commit.subject());
    subject.ends_with(&format!("(#{number})"))
        || subject.starts_with(&format!("Merge pull request #{number} "))
}

/// The lines that `cause` wrote and `fix` changed, in the file that has the most of them.
fn fault(repo: &Repo, cause: &Commit, fix: &Commit) -> Result<Option<Fault>> {
    let mut touched: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for hunk in log::hunks(repo, std::slice::from_ref(fix))?.into_iter().flatten() {
        // A fix that only adds is placed by the lines on both sides of it.
        let count = if hunk.old.is_empty() { 2 } else { hunk.old.len() };
        if classify(&hunk.path) == FileClass::Code && hunk.start > 0 {
            touched.entry(hunk.path).or_default().extend(hunk.start..hunk.start + count);
        }
    }
    let mut written: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (path, wanted) in touched.iter().filter(|(path, _)| !path.starts_with('"')) {
        let range = format!("{}..{}", cause.parents[0], fix.parents[0]);
        // Otherwise a merge's lines would be laid to the commits that it brought in.
        let mainline = (cause.parents.len() > 1).then_some("--first-parent");
        let blame = repo.git(["blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file="]);
        let blame = blame.args(mainline).args([&*range, "--", path]).text()?;
        let mut then = None;
        for line in blame.lines() {
            if let Some(numbers) = line.strip_prefix(&cause.id) {
                let numbers: Vec<usize> =
                    numbers.split(' ').filter_map(|n| n.parse().ok()).collect();
                then = numbers.first().copied().filter(|_| wanted.contains(&numbers[1]));
            } else if let Some(file) = line.strip_prefix("filename ") {
                then.take().map(|line| written.entry(file.to_owned()).or_default().insert(line));
            }
        }
    }
    let Some((file, lines)) = written.into_iter().max_by_key(|(_, lines)| lines.len()) else {
        return Ok(None);
    };
    let text = cause.text(repo, &file);
    let text: Vec<_> = text.lines().collect();
    let symbols = lines.iter().filter_map(|line| enclosing(text.get(..*line)?)).collect();
    let lines = with_neighbours(repo, cause, &file, lines)?;
    Ok(Some(Fault::Bug { file, lines, symbols }))
}

/// Adds the nearby lines that `cause` wrote in the same run. A fix may guard a bad assignment at
/// the `else` above it, while a reviewer rightly points at the assignment.
fn with_neighbours(
    repo: &Repo,
    cause: &Commit,
    file: &str,
    fixed: BTreeSet<usize>,
) -> Result<BTreeSet<usize>> {
    let diff = ["diff-tree", "-p", "-U0", &cause.parents[0], &cause.id, "--", file];
    let mut lines = fixed.clone();
    for header in HUNK_HEADER.captures_iter(&repo.git(diff).text()?) {
        let number = |group| header.get(group).and_then(|n| n.as_str().parse().ok()).unwrap_or(1);
        let run = number(1)..number(1) + number(2);
        for line in fixed.range(run.clone()) {
            lines.extend(run.clone().filter(|other| other.abs_diff(*line) <= NEARBY_LINES));
        }
    }
    Ok(lines)
}

/// The name of the definition that the last of these lines lies in, as their indents show it.
fn enclosing(lines: &[&str]) -> Option<String> {
    let mut depth = usize::MAX;
    for line in lines.iter().rev().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        // The `) -> int:` of a long signature is as deep as the line that opens it.
        if indent < depth && !line.trim_start().starts_with(')') {
            if let Some(found) = DEFINITION.captures(line) {
                return Some(found[1].to_owned());
            }
            depth = indent;
        }
    }
    None
}
