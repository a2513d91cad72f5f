//! Cited lines and their hashes.
//!
//! A hash is stale only if the code that it pinned has changed. Lines that moved are found by
//! hashing their neighbours; lines that were reformatted, by finding the pinned version in history.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use truthmark_facts::{Declaration, Facts, Kind};
use truthmark_repo::digest::sha256;
use truthmark_repo::{Category, Diagnostic, RepoPath, Rule, Source, Tree};

use super::citations::describe;
use crate::evidence::Citation;
use crate::markdown::Document;

const PREFIX: &str = "sha256:";

/// The most that is hashed in search of one span: the nearest 10,000 places of 80 lines.
const MAX_SEARCH_BYTES: usize = 32 << 20;

/// How many commits back the pinned version is sought. The last one nearly always has it.
const HISTORY_DEPTHS: [usize; 2] = [1, 1_000];

/// How many versions of one file are tried.
const MAX_VERSIONS: usize = 50;

/// A hash that matches no lines of the file as it is.
pub(super) struct UnmatchedHash {
    finding: Diagnostic,
    path: RepoPath,
    now: Source,
    pin: Pin,
}

struct Pin {
    start: usize,
    /// `None` for the end of the file.
    end: Option<usize>,
    hash: String,
}

pub(super) fn is_pinned(citation: &Citation) -> bool {
    citation.start_line.is_some() || citation.end_line.is_some() || citation.content_hash.is_some()
}

pub(super) fn check(
    doc: &Document,
    citation: &Citation,
    path: RepoPath,
    file: Source,
    suspects: &mut Vec<UnmatchedHash>,
) -> Option<Diagnostic> {
    let start = citation.start_line.as_ref().map_or(1, |line| line.value);
    let end = citation.end_line.as_ref().map(|line| line.value);
    let is_ordered = start >= 1 && end.is_none_or(|end| start <= end);
    let fits = is_ordered && end.unwrap_or(start) <= file.line_count();
    let Some(written) = citation.content_hash.as_ref().filter(|_| is_ordered) else {
        return (!fits).then(|| out_of_range(doc, citation, &file));
    };
    let at_hash = |finding: Diagnostic| finding.at(&doc.source, written.range.clone());
    let Some(hash) = written.value.strip_prefix(PREFIX) else {
        return Some(at_hash(STALE.error(format!("the hash must start with `{PREFIX}`"))));
    };
    let pin = Pin { start, end, hash: hash.to_ascii_lowercase() };
    let now = Source::new(file.name(), file.with_lf());
    if pin.holds_in(&now) || pin.has_moved_in(&now) {
        return None;
    }
    let finding = match pin.text_at(&now, start) {
        Some(lines) => at_hash(STALE.error(format!("the cited lines of `{path}` have changed")))
            .with_note(format!("they now hash to {PREFIX}{}", sha256(lines))),
        None => out_of_range(doc, citation, &now),
    };
    suspects.push(UnmatchedHash { finding: describe(finding, citation), path, now, pin });
    None
}

fn out_of_range(doc: &Document, citation: &Citation, file: &Source) -> Diagnostic {
    let mut written: Vec<_> = citation.start_line.iter().chain(&citation.end_line).collect();
    written.dedup_by_key(|line| line.value);
    let numbers: Vec<_> = written.iter().map(|line| line.value.to_string()).collect();
    let noun = if numbers.len() == 1 { "line" } else { "lines" };
    let culprit = written.iter().find(|line| !(1..=file.line_count()).contains(&line.value));
    let range = culprit.or(written.last()).map_or(&citation.path.range, |line| &line.range);
    (SPAN.error(format!("`{}` has no {noun} {}", file.name(), numbers.join(" to "))))
        .with_note(format!("it ends at line {}", file.text().lines().count()))
        .at(&doc.source, range.clone())
}

/// Each file here has LF line endings.
impl Pin {
    /// The lines that the pin would cover if it started at `first`.
    fn lines_at(&self, file: &Source, first: usize) -> Option<RangeInclusive<usize>> {
        let last = self.end.map_or(file.line_count(), |end| first.saturating_add(end - self.start));
        (1 <= first && first <= last && last <= file.line_count()).then_some(first..=last)
    }

    fn text_at<'a>(&self, file: &'a Source, first: usize) -> Option<&'a str> {
        let last = *self.lines_at(file, first)?.end();
        Some(&file.text()[file.line_range(first).start..file.line_range(last).end])
    }

    /// The hash may have been taken on a checkout with CRLF endings or a byte order mark.
    fn holds_in(&self, file: &Source) -> bool {
        let Some(text) = self.text_at(file, self.start) else { return false };
        let ends_the_file = self.end.is_none_or(|end| end == file.line_count());
        let crlf = || text.replace('\n', "\r\n") + if ends_the_file { "" } else { "\r" };
        let matches = |text: &str| {
            sha256(text) == self.hash
                || (self.start == 1 && sha256(format!("\u{feff}{text}")) == self.hash)
        };
        matches(text) || matches(&crlf())
    }

    fn has_moved_in(&self, file: &Source) -> bool {
        if self.start == 1 && self.end.is_none() {
            return false;
        }
        let (count, mut budget) = (file.line_count(), MAX_SEARCH_BYTES);
        let origin = self.start.min(count);
        let nearest_first = (0..count).flat_map(|by| [origin.saturating_sub(by), origin + by + 1]);
        let places = nearest_first.filter_map(|first| self.text_at(file, first));
        let mut affordable = places.take_while(|text| {
            budget = budget.saturating_sub(text.len());
            budget > 0
        });
        affordable.any(|text| sha256(text) == self.hash)
    }
}

/// The findings of the suspects whose code has really changed, or whose past is unknown.
pub(super) fn confirm(tree: &Tree, mut suspects: Vec<UnmatchedHash>) -> Vec<Diagnostic> {
    let (repo, mut findings) = (tree.repo(), Vec::new());
    for depth in HISTORY_DEPTHS {
        if suspects.is_empty() {
            break;
        }
        let versions = repo.versions(suspects.iter().map(|s| &s.path), depth).unwrap_or_default();
        let judge = |suspect: &UnmatchedHash| {
            let ids = versions.get(suspect.path.as_str())?.iter().take(MAX_VERSIONS);
            let mut texts = ids.filter_map(|id| repo.blob(id, &suspect.path).ok());
            texts.find_map(|bytes| {
                let then = Source::new(suspect.path.as_str(), Source::decode("", &bytes).with_lf());
                let UnmatchedHash { pin, now, .. } = suspect;
                let lines = pin.lines_at(&then, pin.start).filter(|_| pin.holds_in(&then))?;
                Some(means_the_same(&then, lines, now))
            })
        };
        let verdicts: Vec<_> = suspects.par_iter().map(judge).collect();
        for (suspect, is_same) in std::mem::take(&mut suspects).into_iter().zip(verdicts) {
            match is_same {
                Some(true) => {}
                Some(false) => findings.push(suspect.finding),
                None => suspects.push(suspect),
            }
        }
    }
    findings.extend(suspects.into_iter().map(|suspect| suspect.finding));
    findings
}

/// Whether some lines of `then` are in `now`, but for formatting and comments.
fn means_the_same(then: &Source, lines: RangeInclusive<usize>, now: &Source) -> bool {
    let [old, new] = [then, now].map(|file| truthmark_facts::read(file.name(), file.text()));
    if old.fingerprint == new.fingerprint {
        return true;
    }
    let cited: Vec<_> = old.declarations.iter().filter(|d| is_cited(d, &lines)).collect();
    let is_declared =
        |line| cited.iter().any(|d| (d.extent.line..=d.extent.end_line).contains(&line));
    let is_whole_file = *lines.start() == 1 && *lines.end() >= then.text().lines().count();
    !is_whole_file
        && !cited.is_empty()
        && cited.iter().all(|declaration| survives(declaration, &new))
        && lines
            .clone()
            .all(|line| is_declared(line) || now.text().contains(then.line(line).trim()))
}

/// A type or module around the lines may change in other places.
fn is_cited(declaration: &Declaration, lines: &RangeInclusive<usize>) -> bool {
    let (first, last) = (declaration.extent.line, declaration.extent.end_line);
    let surrounds = first < *lines.start() && last > *lines.end();
    let is_container = matches!(declaration.kind, Kind::Type | Kind::Module | Kind::Key);
    first <= *lines.end() && last >= *lines.start() && !(surrounds && is_container)
}

fn survives(old: &Declaration, new: &Facts) -> bool {
    let is_same =
        |d: &Declaration| d.shape == old.shape && d.name == old.name && d.owner == old.owner;
    new.declarations.iter().any(is_same)
}

pub(super) const RULES: &[&Rule] = &[&SPAN, &STALE];

const SPAN: Rule = Rule {
    code: "evidence-span",
    category: Category::SourceTraceability,
    summary: "A doc cites lines that its file does not have",
    explanation: "Lines count from 1, the start comes no later than the end, and both lie in the file.",
    help: "cite the lines where the code is now, or cite a `symbol`, which survives edits",
};

pub(super) const STALE: Rule = Rule {
    code: "evidence-stale",
    category: Category::SourceTraceability,
    summary: "Code that an evidence block pinned has changed",
    explanation: "A `quote` or another pin no longer holds, by the rules of the claims ledger, \
        or a hash differs. `content_hash` is `sha256:` and the hash of the cited lines, joined by line feeds. \
        Lines that only moved within the file still match. So do lines whose formatting or comments \
        changed, if the pinned version is in the last 1,000 commits.",
    help: "reread the claim against the code, and then update its evidence",
};
