//! Resolves the claims that a change touches or adds, before it and after.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use truthmark_docs::library::DocFile;
use truthmark_facts::Kind;
use truthmark_repo::{Changes, Oid, Result};

use crate::claim::{About, Claim, Markup};
use crate::code::{Code, Purpose, SourceFile, Surface};
use crate::delta::{Delta, Pair};
use crate::page::{Page, squeezed};
use crate::past::Past;
use crate::resolve::sets::Member;
use crate::resolve::{Anchor, Outcome, Resolution, Resolver, Strength};
use crate::survival::{self, Survival};
use crate::verdict::{Break, Case, Said};
use crate::{moves, name};

/// A longer function changes in too many ways that its one line in a doc does not depend on.
const MAX_CITED_LINES: usize = 30;

pub struct Comparison {
    pub delta: Delta,
    /// The base, if commits lie between it and HEAD.
    branch_point: Option<Oid>,
    /// Places among the pairs, by today's path.
    by_path: FxHashMap<String, usize>,
}

impl Comparison {
    pub fn new(code: &Code, changes: &Changes) -> Self {
        let delta = Delta::new(code, changes);
        let paths = delta
            .pairs
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((it.after.as_ref()?.path.to_string(), at)));
        let branch_point =
            changes.base.commit.clone().filter(|base| Some(base) != code.tree.repo().head());
        Self { by_path: paths.collect(), delta, branch_point }
    }

    /// A source file that is too large would read as empty, and all its names as gone.
    pub fn ensure_read(&self) -> truthmark_repo::Result<()> {
        let sides = self.delta.pairs.iter().flat_map(|it| [&it.before, &it.after]);
        sides.flatten().try_for_each(|file| file.ensure_read())
    }

    fn pair(&self, path: &str) -> Option<&Pair> {
        self.by_path.get(path).map(|at| &self.delta.pairs[*at])
    }

    pub fn is_changed(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    /// The docs and doc comments that the change may concern.
    pub fn pages(&self, docs: &[DocFile], with_comments: bool) -> Vec<Page> {
        let screen = self.delta.screen();
        let concerned =
            docs.par_iter().filter(|doc| self.is_changed(&doc.path) || screen(doc.source.text()));
        let edited = self.delta.pairs.par_iter().filter(|it| with_comments && it.before.is_some());
        let product =
            edited.filter_map(|it| it.after.as_ref()).filter(|it| it.purpose == Purpose::Product);
        concerned.map(Page::of).chain(product.flat_map_iter(Page::of_comments)).collect()
    }

    /// `is_wanted` chooses claims besides those that the change touches or adds.
    pub fn cases<'p>(
        &self,
        code: &Code,
        pages: &'p [Page],
        is_wanted: impl Fn(&Page, &Claim) -> bool,
    ) -> Result<Vec<Case<'p>>> {
        let (now, before) = (Surface::now(code), self.delta.surface_before(code));
        let versions: Vec<_> = pages.iter().map(|page| self.old_version(code, page)).collect();
        let choose = |(page, old): (&'p Page, &Option<OldText>)| -> Vec<_> {
            let claims = page.claims.iter().map(|claim| {
                (claim, old.as_ref().is_some_and(|old| self.is_added(page, claim, old)))
            });
            claims
                .filter(|(claim, is_new)| {
                    *is_new && self.may_fail_alone(page, claim)
                        || self.delta.touches(claim)
                        || is_wanted(page, claim)
                })
                .collect()
        };
        let chosen: Vec<_> = pages.iter().zip(&versions).map(choose).collect();
        code.prepare(
            &chosen.iter().flatten().flat_map(|(claim, _)| claim.lookups()).collect::<Vec<_>>(),
        );
        let mut cases = Vec::new();
        for ((page, old), claims) in pages.iter().zip(&versions).zip(chosen) {
            let resolvers = (Resolver::new(&now, page), Resolver::new(&before, page));
            let quick = Resolver::new(&now, page).quick();
            for (claim, stands_alone) in claims {
                let is_touched = self.delta.touches(claim) || is_wanted(page, claim);
                let now =
                    if is_touched { resolvers.0.resolve(claim) } else { quick.resolve(claim) };
                let mut case = Case { page, claim, now, broken: None, stands_alone };
                if is_touched {
                    self.compare(code, &mut case, &resolvers.1, old.as_ref());
                }
                cases.push(case);
            }
        }
        crate::past::drop_ignored(code, &mut cases);
        // A line that was written on the branch may have held at one of its commits.
        let mut unexplained: Vec<_> = cases
            .iter_mut()
            .filter(|it| it.stands_alone && it.now.is_suspect() && it.broken.is_none())
            .collect();
        if let Some(base) = self.branch_point.as_ref().filter(|_| !unexplained.is_empty()) {
            Past::read(code, Some(base))?.explain(&mut unexplained, &|_| {});
        }
        Ok(cases)
    }

    /// The earlier text of a page, if it is not the same as today's.
    fn old_version(&self, code: &Code, page: &Page) -> Option<OldText> {
        let old = match self.pair(&page.doc.path) {
            Some(pair) => pair.before.clone(),
            // An editor's text differs from the tree's.
            None => Some(code.file(&page.doc.path)).filter(|it| {
                it.as_ref().is_none_or(|it| it.source().with_lf() != page.doc.source.with_lf())
            })?,
        };
        Some(OldText { squeezed: old.map(|it| squeezed(it.text())).unwrap_or_default() })
    }

    fn is_added(&self, page: &Page, claim: &Claim, old: &OldText) -> bool {
        match page.is_comment || !self.is_changed(&page.doc.path) {
            true => !old.has(page, claim),
            false => self.delta.is_new(claim, page.doc.path.folder()),
        }
    }

    /// A lone name that no commit of the branch can have declared needs no search.
    fn may_fail_alone(&self, page: &Page, claim: &Claim) -> bool {
        self.branch_point.is_some()
            || match &claim.about {
                About::Name(it) => {
                    it.import.is_some()
                        || name::is_upper(&it.text) && it.text.contains('_')
                        || it.list.is_some()
                        || !it.qualifier.is_empty()
                        || it.markup == Markup::Reference
                        || page.audience.works_here()
                            && it.markup == Markup::Span
                            && name::is_compound(&it.text)
                }
                About::Route { method } => method.is_some(),
                About::Program | About::Location { .. } => false,
                _ => true,
            }
    }

    fn compare(&self, code: &Code, case: &mut Case, before: &Resolver, old: Option<&OldText>) {
        let Case { page, claim, .. } = *case;
        let was_said = old.is_none_or(|old| old.has(page, claim));
        if matches!(claim.about, About::Value(_))
            && case.stands_alone
            && self.delta.touches(claim)
            && case.now.anchor.0 == Strength::Strong
        {
            case.now.anchor =
                Anchor(Strength::Explicit, "this change wrote both the default and the line");
        }
        let then = match (&case.now.outcome, &claim.about) {
            (Outcome::Found, About::Location { is_evidence, .. }) => {
                let section = page.doc.blocks[claim.block]
                    .heading
                    .map_or(0..page.doc.text().len(), |it| page.doc.section(it));
                let is_unread = old
                    .is_none_or(|old| old.squeezed.contains(&squeezed(&page.doc.text()[section])));
                // A line that lists several functions says little of what any of them does.
                let start = page.claims.partition_point(|it| {
                    it.range.start < page.doc.blocks[claim.block].range.start
                });
                let near = page.claims[start..].iter().take_while(|it| it.block == claim.block);
                let is_alone =
                    near.filter(|it| matches!(it.about, About::Location { .. })).count() == 1;
                let is_cited = is_unread && (*is_evidence || is_alone);
                if is_cited && is_rewritten(&before.resolve(claim), &case.now, *is_evidence) {
                    case.now.outcome = Outcome::Rewritten;
                }
                return;
            }
            (Outcome::Lacks(members), About::List(_)) => {
                let (added, older): (Vec<_>, Vec<_>) =
                    members.iter().cloned().partition(|it| self.is_added_member(it));
                // A list that is meant to be whole may have lacked others already.
                if added.is_empty()
                    || !older.is_empty()
                        && (case.stands_alone || case.now.anchor.0 < Strength::Strong)
                {
                    return;
                }
                case.now.place = Some(added[0].place.clone());
                case.now.outcome = Outcome::Lacks(added);
                Resolution { outcome: Outcome::Found, ..case.now.clone() }
            }
            (Outcome::NotInOwner, About::Name(it))
                if it.import.is_none() && self.delta.declares(&claim.text) =>
            {
                return;
            }
            _ if case.now.is_suspect() => before.resolve(claim),
            _ => return,
        };
        // What was found in a file that the change left alone is not what the change broke.
        let is_same = matches!(claim.about, About::Task(_))
            && then
                .place
                .as_ref()
                .is_some_and(|it| self.delta.renames().all(|(old, _)| *old != it.file.path));
        if then.held_before(&case.now) && !is_same {
            let home = then.place.as_ref().map(|it| &it.file);
            let after = home.and_then(|it| self.successor_of(it)).cloned();
            let survival = home.map(|it| survival::at_step(code, it, after.as_deref()));
            // A test that calls a removed function is only behind. One that sends a header is not.
            let is_header =
                then.place.as_ref().is_some_and(|it| it.is(|it| it.kind == Kind::Header));
            let survival = survival.max(is_header.then(|| survival::since(code, &claim.text)));
            let moved_to = then
                .path
                .as_deref()
                .and_then(|path| moves::destination(path, self.delta.renames()));
            let is_intact = self.delta.pairs.iter().any(|pair| {
                let sides = pair.before.as_ref().zip(pair.after.as_ref());
                sides.is_some_and(|(a, b)| {
                    moved_to.as_deref() == Some(&b.path) && a.text() == b.text()
                })
            });
            case.broken = Some(Break {
                after,
                said: if was_said { Said::Before } else { Said::After },
                survival: survival.unwrap_or(Survival::None),
                moved_to,
                is_intact,
                ..Break::new(then, None)
            });
        }
    }

    /// What the change made of an old file.
    fn successor_of(&self, old: &SourceFile) -> Option<&Arc<SourceFile>> {
        let is_it = |pair: &&Pair| pair.before.as_ref().is_some_and(|it| it.path == old.path);
        self.delta.pairs.iter().find(is_it)?.after.as_ref()
    }

    fn is_added_member(&self, member: &Member) -> bool {
        let has = |file: &SourceFile| {
            file.facts().words.iter().any(|(word, it)| {
                it.role <= truthmark_facts::Role::Name && name::same(word, &member.name)
            })
        };
        let counts = |file: &Arc<SourceFile>| {
            let is_rival = |it: &crate::code::Place| {
                member.place.owner().is_none_or(|own| it.owner() == Some(own))
            };
            file.declared(&member.name).filter(is_rival).count()
        };
        self.pair(&member.place.file.path).is_some_and(|pair| match &pair.before {
            None => true,
            Some(old) if member.place.span.line == 0 => {
                old.path.folder() != member.place.file.path.folder()
            }
            Some(old) => !has(old) || counts(old) < counts(&member.place.file),
        })
    }
}

struct OldText {
    squeezed: String,
}

impl OldText {
    fn has(&self, page: &Page, claim: &Claim) -> bool {
        memchr::memmem::find(self.squeezed.as_bytes(), page.wording(claim).as_bytes()).is_some()
    }
}

fn is_rewritten(before: &Resolution, now: &Resolution, is_evidence: bool) -> bool {
    let [Some(old), Some(new)] = [before, now].map(|it| it.place.as_ref()?.declaration()) else {
        return false;
    };
    let is_short =
        new.extent.end_line - new.extent.line < MAX_CITED_LINES && new.parameters.is_some();
    before.is_found() && old.body != new.body && (is_evidence || is_short)
}
