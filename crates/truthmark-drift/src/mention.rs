//! How each mention in a doc resolves: for `--why`, editors and the claims ledger.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;
use truthmark_docs::library::DocFile;
use truthmark_repo::{RepoPath, Result, Severity};

use crate::claim::{About, Claim};
use crate::code::Surface;
use crate::page::Page;
use crate::resolve::{Outcome, Resolution, Resolver, Strength};
use crate::{Checker, verdict};

/// A mention that leads to our code.
#[derive(Debug, Clone)]
pub struct Mention {
    pub text: String,
    /// Bytes of the doc.
    pub range: Range<usize>,
    /// Its place among the doc's blocks.
    pub block: usize,
    pub path: RepoPath,
    /// The name in its declaration. `None` for a file or a folder.
    pub span: Option<truthmark_facts::Span>,
    /// It is a stated value, a link or a command line, and the code bears it out.
    pub is_checked: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Explanation {
    pub text: String,
    pub kind: &'static str,
    pub now: String,
    pub before: Option<String>,
    /// `None` if it is not reported.
    pub severity: Option<Severity>,
    pub reason: String,
}

impl Checker<'_> {
    pub fn mentions(&self, doc: &DocFile) -> Vec<Mention> {
        let whole = 0..doc.source.text().len();
        self.mentions_within(&[(doc.clone(), vec![whole])]).concat()
    }

    /// The mentions that start in some parts of each doc, for one search of the code. A doc's parts
    /// are sorted, and do not overlap.
    pub fn mentions_within(&self, docs: &[(DocFile, Vec<Range<usize>>)]) -> Vec<Vec<Mention>> {
        let pages: Vec<_> = docs.par_iter().map(|(doc, _)| Page::of(doc)).collect();
        let chosen = pages.iter().zip(docs).map(|(page, (_, parts))| {
            let is_within = |claim: &&Claim| {
                let part = parts.get(parts.partition_point(|part| part.end <= claim.range.start));
                part.is_some_and(|part| part.contains(&claim.range.start))
            };
            page.claims.iter().filter(is_single).filter(is_within).collect()
        });
        let chosen: Vec<Vec<_>> = chosen.collect();
        self.code.prepare(&Vec::from_iter(chosen.iter().flatten().flat_map(|it| it.lookups())));
        pages.iter().zip(chosen).map(|(page, claims)| self.mentions_on(page, claims)).collect()
    }

    fn mentions_on(&self, page: &Page, claims: Vec<&Claim>) -> Vec<Mention> {
        let surface = Surface::now(&self.code);
        let resolver = Resolver::new(&surface, page);
        let mention = |claim: &Claim| {
            let found = Some(resolver.resolve(claim))
                .filter(|it| it.is_found() && it.anchor.0 > Strength::None)?;
            let path = found
                .place
                .as_ref()
                .map(|it| it.file.path.clone())
                .or_else(|| RepoPath::parse(found.path.as_ref()?).ok())?;
            let span = found.place.map(|it| it.span).filter(|it| it.line > 0);
            Some(Mention {
                text: claim.text.clone(),
                range: claim.range.clone(),
                block: claim.block,
                path,
                span,
                is_checked: is_checkable(claim),
            })
        };
        claims.into_iter().filter_map(mention).collect()
    }

    /// Each claim on a line, counted from 1.
    pub fn why(&self, doc: &DocFile, line: usize) -> Result<Vec<Explanation>> {
        let mut page = Page::of(doc);
        page.claims.retain(|claim| page.doc.source.line_of(claim.range.start) == line);
        let (cases, _) = self.cases(std::slice::from_ref(&page), |_, _| true, &|_| {})?;
        let explain = |case: &verdict::Case| {
            let verdict = verdict::of(case);
            let commit = |it: &verdict::Break| {
                it.commit.as_ref().map(|id| format!(", until {}", id.short())).unwrap_or_default()
            };
            Explanation {
                text: case.claim.text.clone(),
                kind: kind(&case.claim.about),
                now: describe(&case.now),
                before: case.broken.as_ref().map(|it| describe(&it.before) + &commit(it)),
                severity: verdict.ok().map(|it| it.0),
                reason: verdict
                    .map_or_else(str::to_owned, |(_, anchor)| crate::finding::proof(case, anchor)),
            }
        };
        Ok(cases.iter().map(explain).collect())
    }
}

/// The bytes of all that could be a [`Mention`], each with what its `is_checked` would be. No code
/// is read, so this is cheap.
pub fn possible_mentions(doc: &DocFile) -> Vec<(Range<usize>, bool)> {
    let place = |claim: &Claim| (claim.range.clone(), is_checkable(claim));
    Page::of(doc).claims.iter().filter(is_single).map(place).collect()
}

/// A list or a whole command line is made of claims that stand for themselves too.
fn is_single(claim: &&Claim) -> bool {
    !matches!(claim.about, About::List(_) | About::Count(..) | About::Usage(_) | About::Call { .. })
}

fn is_checkable(claim: &Claim) -> bool {
    matches!(claim.about, About::Value(_) | About::Link | About::Argument(..) | About::Task(_))
}

fn kind(about: &About) -> &'static str {
    match about {
        About::Name(_) => "name",
        About::Module => "module",
        About::Call { .. } => "call",
        About::Argument(..) => "argument",
        About::Usage(_) => "command line",
        About::Task(_) => "task",
        About::Package(_) => "package",
        About::Program => "program",
        About::Extra { .. } => "extra",
        About::Path(_) => "path",
        About::Link => "link",
        About::Location { .. } => "place",
        About::Value(_) => "value",
        About::List(_) => "list",
        About::Count(..) => "count",
        About::Route { .. } => "route",
        About::Version { .. } => "version",
    }
}

fn describe(resolution: &Resolution) -> String {
    let outcome = match &resolution.outcome {
        Outcome::Found => "found",
        Outcome::Used => "used, not declared",
        Outcome::Missing => "missing",
        Outcome::NotInOwner => "missing from its owner",
        Outcome::Faded => "only something like it",
        Outcome::Differs => "another value",
        Outcome::Lacks(_) => "incomplete",
        Outcome::Rewritten => "another body",
        Outcome::Foreign => "foreign",
        Outcome::Unknown(_) | Outcome::OverLimit => "unknown",
    };
    let place = resolution.place.as_ref().map(ToString::to_string).or(resolution.path.clone());
    let details: Vec<_> = resolution.value.iter().map(ToString::to_string).chain(place).collect();
    if details.is_empty() {
        outcome.to_owned()
    } else {
        format!("{outcome} ({})", details.join(" at "))
    }
}
