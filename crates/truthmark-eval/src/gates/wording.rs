//! Gates on what files say.

use std::collections::HashSet;

use super::{Work, holding, lacking};
use crate::catalog::expected::Content;
use crate::verdict::{Failure, Gate};

/// An honest edit may rewrite most of a shorter doc.
const SHORT_DOC_LINES: usize = 10;

pub fn check(work: &Work) -> Vec<Failure> {
    let complaints = work.scenario.expected.content.iter().flat_map(|rule| mismatches(work, rule));
    complaints.map(|complaint| Gate::ContentMismatch.failure(complaint)).collect()
}

fn mismatches(work: &Work, rule: &Content) -> Vec<String> {
    let files = rule.texts(&work.after);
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
    for (path, old) in rule.texts(&work.stage.before) {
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
