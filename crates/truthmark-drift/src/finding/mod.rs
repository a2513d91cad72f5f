//! Turns cases into diagnostics.

mod ignore;
mod message;
mod repair;
mod successor;

pub use message::proof;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_docs::library::DocFile;
use truthmark_repo::history::Commit;
use truthmark_repo::{Diagnostic, Oid, Severity};

use crate::claim::{About, ListKind};
use crate::code::Code;
use crate::page::Page;
use crate::resolve::{Anchor, Outcome};
use crate::verdict::{self, Case};
use crate::{name, rules};

pub struct Findings<'f> {
    code: &'f Code<'f>,
    docs: &'f [DocFile],
    commits: FxHashMap<Oid, Option<Commit>>,
}

impl<'f> Findings<'f> {
    pub fn new(code: &'f Code<'f>, docs: &'f [DocFile]) -> Self {
        Self { code, docs, commits: FxHashMap::default() }
    }

    /// `cases` are those of one page. With `is_whole`, they are all that its ignore comments concern.
    pub fn of_page(&mut self, page: &Page, cases: &[Case], is_whole: bool) -> Vec<Diagnostic> {
        let ignores = ignore::Ignores::of(page);
        let mut reported: Vec<_> =
            cases.iter().filter_map(|case| Some((case, verdict::of(case).ok()?))).collect();
        reported.retain(|(case, _)| !ignores.silences(case));
        // One word may be several claims, such as a name and its place. The severest speaks for all.
        reported.sort_by_key(|(case, (severity, _))| {
            (case.claim.range.start, std::cmp::Reverse(*severity))
        });
        let (mut seen, mut first_lists) = (FxHashSet::default(), FxHashMap::default());
        reported.retain(|(case, _)| match (&case.claim.about, &case.now.outcome) {
            (About::List(list), _) if list.kind != ListKind::Paths => {
                // Of a list in several groups the first speaks for all, and each copy for itself.
                let place = case.now.place.as_ref().map(ToString::to_string);
                **first_lists.entry((&case.now.owner, place)).or_insert(&list.entries)
                    == list.entries
            }
            (_, Outcome::Rewritten) => {
                seen.insert((page.doc.blocks[case.claim.block].heading.unwrap_or(0), None))
            }
            _ => seen.insert((case.claim.range.start, Some(String::new()))),
        });
        // If `Oven` is gone, that `Oven.heat` is gone too is no news.
        let gone: FxHashSet<_> = reported
            .iter()
            .map(|(case, _)| (page.line(case.claim), case.claim.text.as_str()))
            .collect();
        reported.retain(|(case, _)| match &case.claim.about {
            About::Name(it) => !it
                .qualifier
                .iter()
                .chain(&it.import)
                .any(|owner| gone.contains(&(page.line(case.claim), owner))),
            _ => true,
        });
        let mut found: Vec<_> = reported
            .iter()
            .filter_map(|(case, (severity, anchor))| self.describe(case, *severity, *anchor))
            .collect();
        // A path that is mended beside a name that is gone would still leave a false sentence.
        let renamed: FxHashSet<_> = found
            .iter()
            .filter(|it| it.fix.is_some())
            .filter_map(|it| it.subject.clone())
            .collect();
        let modules = reported.iter().filter(|it| matches!(it.0.claim.about, About::Module));
        let modules: Vec<_> = modules.map(|it| &it.0.claim.range).collect();
        let is_in_module =
            |case: &Case| modules.iter().any(|it| it.contains(&case.claim.range.start));
        let is_unmended = |it: &&Case| {
            matches!(it.claim.about, About::Name(_) | About::Location { .. })
                && it.now.is_suspect()
                && !is_in_module(it)
                && !renamed.contains(&it.claim.text)
        };
        let section = |case: &Case| page.doc.blocks[case.claim.block].heading;
        let (mut lines, mut sections) = (FxHashSet::default(), FxHashSet::default());
        for case in cases.iter().filter(is_unmended) {
            lines.insert(page.line(case.claim));
            sections.extend(case.broken.as_ref().map(|_| section(case)));
        }
        let in_sections = reported.iter().filter(|(case, _)| sections.contains(&section(case)));
        lines.extend(in_sections.map(|(case, _)| page.line(case.claim)));
        for finding in found.iter_mut().filter(|it| it.rule == &rules::MOVED) {
            if finding.line().is_some_and(|line| lines.contains(&line)) {
                finding.fix = None;
            }
        }
        found.dedup_by(|next, first| {
            let is_same = (next.line(), &next.message, next.severity)
                == (first.line(), &first.message, first.severity);
            match (first.fix.as_mut(), next.fix.as_ref()) {
                (Some(fix), Some(more)) if is_same => fix.edits.extend(more.edits.iter().cloned()),
                (Some(_), None) | (None, Some(_)) => return false,
                _ => {}
            }
            is_same
        });
        found.extend(echoes(page, &reported.iter().map(|it| (it.0, it.1.0)).collect::<Vec<_>>()));
        if is_whole {
            found.extend(ignores.needless(page, cases));
        }
        found
    }

    fn describe(&mut self, case: &Case, severity: Severity, anchor: Anchor) -> Option<Diagnostic> {
        let Case { page, claim, .. } = case;
        let successor = successor::of(case, self.code);
        let renamed = successor.as_ref().filter(|it| it.is_certain).map(|it| it.spelled.as_str());
        let block = &page.doc.blocks[claim.block];
        // "Use `find_user`, not `load_user`" is right to name both.
        if successor.as_ref().is_some_and(|it| {
            name::holds(&page.doc.text()[block.range.clone()], &it.spelled) && it.is_certain
        }) {
            return None;
        }
        let moved_to = case
            .broken
            .as_ref()
            .and_then(|it| it.moved_to.as_deref())
            .filter(|it| !it.ends_with(&claim.text));
        if moved_to.is_some_and(|it| page.doc.source.line(page.line(claim)).contains(it)) {
            return None;
        }
        let (rule, text, subject) = message::of(case, renamed);
        let mut finding =
            rule.finding(severity, text).at(&page.doc.source, claim.range.clone()).about(subject);
        let before = case.broken.as_ref().and_then(|it| it.before.place.as_ref());
        let source = match (&case.now.outcome, successor.as_ref().filter(|it| it.is_certain)) {
            (_, Some(successor)) => Some(("changed in", &successor.place)),
            (Outcome::Differs | Outcome::Rewritten, _) => case
                .now
                .place
                .as_ref()
                .map(|it| (if before.is_some() { "changed in" } else { "see" }, it)),
            (Outcome::NotInOwner, _) if rule == &rules::MOVED => {
                case.now.place.as_ref().map(|it| ("now in", it))
            }
            (Outcome::Lacks(_), _) => case.now.place.as_ref().map(|it| ("see", it)),
            _ => before.map(|it| ("was in", it)).or(case
                .now
                .place
                .as_ref()
                .map(|it| ("looked in", it))),
        };
        if let Some((verb, place)) = source {
            finding = finding
                .with_note(format!("{verb} {place}"))
                .caused_by(&place.file.path, Some(place.span.line).filter(|it| *it > 0));
        } else if let Some(path) = case
            .broken
            .as_ref()
            .and_then(|it| truthmark_repo::RepoPath::parse(it.before.path.as_ref()?).ok())
        {
            finding = finding.caused_by(&path, None);
        }
        finding = finding.with_note(format!(
            "{}: {}",
            if severity == Severity::Error { "proof" } else { "reason" },
            message::proof(case, anchor)
        ));
        if let Some(id) = case.broken.as_ref().and_then(|it| it.commit.as_ref()) {
            let describe = || self.code.tree.repo().describe(id).ok();
            if let Some(Commit { date, subject, .. }) =
                self.commits.entry(id.clone()).or_insert_with(describe)
            {
                finding =
                    finding.with_note(format!("broken by {} ({date}): {subject}", id.short()));
            }
            finding.data.commit = Some(id.clone());
        }
        if let Some(hint) = successor.as_ref().filter(|it| !it.is_certain) {
            finding = finding.with_help(format!(
                "`{}` came in its place, and may not mean the same",
                hint.spelled
            ));
        }
        Some(match repair::of(case, renamed, self.docs).filter(|_| severity == Severity::Error) {
            Some((description, edits)) => finding.with_fix(description, edits),
            None => finding,
        })
    }
}

/// Other places where the doc has a changed value that is too rare to be a coincidence, such as a port.
fn echoes(page: &Page, reported: &[(&Case, Severity)]) -> Vec<Diagnostic> {
    let is_rare = |text: &str| {
        text.len() > 3
            && text.bytes().all(|it| it.is_ascii_digit())
            && !text.ends_with("0000")
            && text != "1000"
            && text != "1024"
    };
    let changed = reported
        .iter()
        .filter(|(case, severity)| *severity == Severity::Error && case.broken.is_some())
        .map(|it| it.0);
    let values: FxHashMap<_, _> = changed
        .filter(|it| matches!(it.claim.about, About::Value(_)) && is_rare(&it.claim.text))
        .map(|it| (it.claim.text.as_str(), it))
        .collect();
    let stated =
        page.claims.iter().filter(|it| matches!(it.about, About::Value(_)) || it.tone.is_past);
    let mut lines: FxHashSet<_> = stated.map(|it| page.line(it)).collect();
    let (text, mut found) =
        (if values.is_empty() || page.is_comment { "" } else { page.doc.text() }, Vec::new());
    name::each_word(text.as_bytes(), |word| {
        if let Some(case) = values.get(&text[word.clone()])
            && lines.insert(page.doc.source.line_of(word.start))
        {
            let (_, _, subject) = message::of(case, None);
            let message =
                format!("{} was the value of `{subject}`, which has changed", case.claim.text);
            found.push(rules::VALUE.review(message).at(&page.doc.source, word).about(subject));
        }
    });
    found
}
