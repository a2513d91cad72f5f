//! Runs the usual rules on each commit that broke something, for the mentions that it broke.

use std::collections::BTreeMap;

use rayon::prelude::*;
use truthmark_repo::history::Step;
use truthmark_repo::{Change, RepoPath, Result, Rule, Side};

use super::doubt::Claim;
use super::past::Past;
use super::trace::Break;
use super::{Observer, stage};
use crate::code::{Delta, Identity, Origin, Search, Shift, Shifts, Sightings, Version};
use crate::doc::{Form, Mention};
use crate::rules::{Finding, Scene, gone, tested, value};
use crate::{Drift, join, name};

/// Readers report a false line in time, so the lines that outlast this many commits are mostly
/// true ones that share a word with old code.
const COMMITS_UNCHALLENGED: Step = 50;

/// One change, and the mentions that it broke.
struct Case<'a, 'p> {
    breaks: &'a [Break<'a, 'p>],
    delta: &'a Delta,
    shifts: Shifts<'a>,
    mentions: Vec<Mention<'p>>,
}

pub fn findings<'p>(
    drift: &Drift,
    past: &Past,
    breaks: Vec<Break<'_, 'p>>,
    progress: Observer,
) -> Result<Vec<Finding<'p>>> {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for broken in breaks {
        let file = broken.doubt.claim.file().filter(|_| is_value(&broken));
        by_cause.entry((broken.drop.step, file)).or_default().push(broken);
    }
    let causes: Vec<_> = by_cause.into_values().collect();
    let deltas = stage(progress, "Reading the commits", &causes, |breaks| {
        let changes = changes_behind(drift, past, &breaks[0])?;
        Ok(Delta::read(drift.tree, &changes.iter().collect::<Vec<_>>()))
    });
    let deltas: Vec<_> = deltas.into_iter().collect::<Result<_>>()?;
    let cases: Vec<_> =
        causes.par_iter().zip(&deltas).map(|(b, delta)| Case::new(b, delta, past)).collect();

    let words = cases.iter().flat_map(|case| join::words_to_search(&case.shifts, &case.mentions));
    let sightings = Sightings::search(drift.tree, &[], words.collect());
    let identity = Identity::of(drift.tree);
    let judged = stage(progress, "Judging", &cases, |case| {
        case.judge(&Scene::new(drift, &case.delta.pairs, &sightings, &identity), past)
    });
    let mut dated = Vec::new();
    for (case, findings) in cases.iter().zip(judged) {
        dated.extend(findings?.into_iter().map(|finding| (finding, case.breaks[0].drop.step)));
    }
    weigh_tests(drift, past, &mut dated);
    Ok(dated.into_iter().map(|(finding, _)| finding).collect())
}

/// Doubts each finding whose name is still used by a test that was edited after the break.
fn weigh_tests(drift: &Drift, past: &Past, dated: &mut [(Finding, Step)]) {
    let usages = dated.iter().filter_map(|(finding, _)| tested::usage(finding));
    let search = Search::new(
        usages.map(|usage| name::last_token(usage).trim_start_matches('-').to_owned()).collect(),
    );
    let is_wanted = |path: &RepoPath| !search.is_empty() && tested::is_test(path);
    let hits = drift.tree.scan(is_wanted, |bytes| (!search.held(bytes).is_empty()).then_some(()));
    let tests: Vec<_> = (hits.into_iter())
        .filter_map(|(index, ())| {
            let entry = &drift.tree.entries()[index];
            let edited = past.history.revisions(&entry.path).last()?.step;
            Some((Version::read(past.repo, entry).ok()?, edited))
        })
        .collect();
    for (finding, broken) in dated {
        let mut later = tests.iter().filter(|(_, edited)| edited > broken);
        if tested::usage(finding)
            .is_some_and(|usage| later.any(|(test, _)| tested::count(test, usage) > 0))
        {
            finding.doubt(tested::NOTE);
        }
    }
}

fn is_value(broken: &Break) -> bool {
    matches!(broken.doubt.claim, Claim::Value { .. })
}

/// A value may have changed again since, so its old file is compared with today's.
fn changes_behind(drift: &Drift, past: &Past, broken: &Break) -> Result<Vec<Change>> {
    let (repo, history, step) = (drift.tree.repo(), &past.history, broken.drop.step);
    if let Claim::Value { file } = &broken.doubt.claim {
        let (before, after) = (broken.drop.witness.clone(), drift.tree.get(file).cloned());
        return Ok(vec![Change::new(file.clone(), before, after)]);
    }
    let changes = match (history.commit(step - 1), history.commit(step)) {
        (Some(parent), Some(commit)) => repo.changes_between(parent, commit)?,
        _ => repo.changes(repo.head_base(), Side::Worktree)?,
    };
    Ok(changes.files)
}

impl<'a, 'p> Case<'a, 'p> {
    fn new(breaks: &'a [Break<'a, 'p>], delta: &'a Delta, past: &Past) -> Self {
        let mentions: Vec<_> = breaks.iter().map(|broken| broken.doubt.mention.clone()).collect();
        let names = Search::new(mentions.iter().flat_map(|m| name::spellings(m.text())).collect());
        let mut shifts = delta.shifts(|pair| !names.held(pair.before.text().as_bytes()).is_empty());
        let is_in_question = |shift: &Shift| match shift {
            Shift::Unbound(_) => is_value(&breaks[0]),
            // A string that the code once held was, as often as not, another program's name.
            Shift::Loss(loss)
                if has_stood(&breaks[0], past) && loss.origin() < Origin::Declared =>
            {
                false
            }
            Shift::Loss(_) | Shift::Relocation(_) => !is_value(&breaks[0]),
            Shift::RareValue(_) | Shift::Edit(_) | Shift::EditedFile(_) => false,
        };
        shifts.values_mut().for_each(|shifts| shifts.retain(is_in_question));
        Self { breaks, delta, shifts, mentions }
    }

    fn judge(&self, scene: &Scene, past: &Past) -> Result<Vec<Finding<'p>>> {
        let mut findings = join::findings(scene, &self.shifts, &self.mentions);
        // A suspicion about a name that readers have left standing ever since is seldom right.
        findings.retain(|f| f.diagnostic.is_error() || f.diagnostic.rule.code == value::VALUE.code);
        for finding in &mut findings {
            let Finding { page, at, diagnostic, .. } = finding;
            let subject = diagnostic.subject.as_deref();
            // A finding about a path has the whole path for its subject, so its line tells.
            let its = self.breaks.iter().filter(|Break { doubt, .. }| {
                let Mention { page: own, range, .. } = &doubt.mention;
                Some(doubt.mention.text()) == subject
                    || (own.path() == page.path()
                        && Some(own.doc.source.line_of(range.start)) == diagnostic.line())
            });
            let broken = its.min_by_key(|Break { doubt, .. }| {
                (doubt.mention.page.path() != page.path(), doubt.mention.range.start.abs_diff(*at))
            });
            past.blame(broken.unwrap_or(&self.breaks[0]), diagnostic)?;
            if let Some(excuse) = broken.and_then(|broken| excuse(broken, diagnostic.rule, past)) {
                finding.doubt(excuse);
            }
        }
        Ok(findings)
    }
}

/// Why a name that left the code may not be the one that the line means.
fn excuse(broken: &Break, rule: &Rule, past: &Past) -> Option<&'static str> {
    if rule.code == gone::GONE.code && broken.is_still_written {
        return Some("later commits still wrote this name in the docs");
    }
    let was_deleted = broken.drop.witness.as_ref().is_some_and(|file| {
        let mut revisions = past.history.revisions(&file.path).iter();
        revisions.any(|it| it.step == broken.drop.step && it.entry.is_none())
    });
    if rule.code == gone::GONE.code && was_deleted && has_stood(broken, past) {
        return Some("its whole file went, and may now be in a package of its own");
    }
    let mention = &broken.doubt.mention;
    let is_plain_word = !mention.text().contains('-')
        && !name::is_code_shaped(mention.text())
        && !mention.is_call()
        && !mention.is_in_path();
    let could_be_anyones = is_plain_word || mention.form == Form::Code;
    (!is_value(broken) && could_be_anyones && has_stood(broken, past))
        .then_some("a plain word or an example that has stood this long may mean something else")
}

fn has_stood(broken: &Break, past: &Past) -> bool {
    past.history.now() - broken.drop.step >= COMMITS_UNCHALLENGED
}
