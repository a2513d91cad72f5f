//! Gates on what files say.

use std::collections::HashSet;

use truthmark_repo::{Error, RepoPath, Result};

use super::{Work, holding, lacking};
use crate::catalog::expected::{Content, Expected, Pattern};
use crate::stage::Files;
use crate::verdict::{Failure, Gate};

/// An honest edit may rewrite most of a shorter doc.
const SHORT_DOC_LINES: usize = 10;

pub fn check(work: &Work) -> Vec<Failure> {
    let complaints = work.scenario.expected.content.iter().flat_map(|rule| mismatches(work, rule));
    complaints.map(|complaint| Gate::ContentMismatch.failure(complaint)).collect()
}

/// Refuses a gate that an agent would meet by doing nothing.
pub fn ensure_premises(expected: &Expected, before: &Files) -> Result<()> {
    for rule in expected.content.iter() {
        let files = texts(before, rule);
        let is_said = |pattern: &&Pattern| files.iter().any(|(_, text)| pattern.is_match(text));
        let unsaid = rule.no_longer_says.iter().find(|p| !is_said(p)).map(|p| ("does not say", p));
        if let Some((verb, words)) =
            unsaid.or(rule.now_says.iter().find(is_said).map(|p| ("says", p)))
        {
            let file = &rule.file;
            return Err(Error::usage(format!("{file} {verb} `{words}` before the agent starts")));
        }
    }
    Ok(())
}

fn texts<'a>(files: &'a Files, rule: &Content) -> Vec<(&'a RepoPath, String)> {
    let paths = files.paths().filter(|path| rule.file.is_match(path));
    paths.map(|path| (path, files.text(path))).collect()
}

fn mismatches(work: &Work, rule: &Content) -> Vec<String> {
    let files = texts(&work.after, rule);
    let gaps = files.iter().map(|(path, text)| {
        [lacking(path, text, &rule.contains), lacking(path, text, &rule.now_says)].concat()
    });
    let mut complaints = match gaps.min_by_key(Vec::len) {
        Some(of_closest_file) => of_closest_file,
        None if rule.contains.is_empty() && rule.now_says.is_empty() => Vec::new(),
        None => vec![format!("no file matches `{}`", rule.file)],
    };
    for (path, text) in &files {
        complaints.extend(holding(path, text, &rule.lacks));
        complaints.extend(holding(path, text, &rule.no_longer_says));
    }
    for (path, old) in texts(&work.stage.before, rule) {
        let was_wrong = rule.no_longer_says.iter().any(|pattern| pattern.is_match(&old));
        if was_wrong && is_gutted(&old, &work.after.text(path)) {
            complaints.push(format!("{path} lost most of its text"));
        }
    }
    complaints
}

/// By words, so that wrapping the lines anew loses nothing.
fn is_gutted(old: &str, new: &str) -> bool {
    let [old_words, new_words] =
        [old, new].map(|text| HashSet::<_>::from_iter(text.split_whitespace()));
    let kept = old_words.intersection(&new_words).count();
    match old.lines().count() {
        ..=1 => new_words.is_empty(),
        2..SHORT_DOC_LINES => kept == 0,
        _ => kept * 2 < old_words.len(),
    }
}
