//! From shifts and pages to a short list of findings.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use truthmark_facts::Value;
use truthmark_repo::{Diagnostic, Severity};

use crate::code::{Shift, Shifts};
use crate::doc::{Mention, Page};
use crate::guard::{built, wording};
use crate::name::{self, Key};
use crate::rules::{self, Finding, Scene, body, ignore, value};

/// More reviews of one name would tell a reader nothing new.
const MAX_REVIEWS_OF_A_NAME: usize = 5;

/// The mention at a hit, unless it is no claim about the code as it is.
pub fn claim(page: &Page, range: Range<usize>) -> Option<Mention<'_>> {
    let mention = Mention::at(page, range).filter(|m| !page.tells_of_past(m.range.start))?;
    (!wording::is_placeholder(&mention)).then_some(mention)
}

fn shifts_of<'s, 'd>(shifts: &'s Shifts<'d>, mention: &Mention) -> &'s [Shift<'d>] {
    shifts.get(&Key::of(mention.text())).map_or(&[], Vec::as_slice)
}

/// What the tree must be searched for before these mentions can be judged.
pub fn words_to_search(shifts: &Shifts, mentions: &[Mention]) -> BTreeSet<String> {
    let names = mentions.par_iter().flat_map_iter(|mention| {
        shifts_of(shifts, mention).iter().flat_map(|shift| to_search(mention, shift))
    });
    names.collect::<FxHashSet<_>>().into_iter().flat_map(forms).collect()
}

pub fn findings<'p>(scene: &Scene, shifts: &Shifts, mentions: &[Mention<'p>]) -> Vec<Finding<'p>> {
    let check = |mention: &Mention<'p>| {
        let found = rules::check(scene, mention, shifts_of(shifts, mention));
        if found.is_empty() || wording::is_past(mention) { Vec::new() } else { found }
    };
    mentions.par_iter().flat_map_iter(check).collect()
}

/// The names whose other holders decide whether this mention is wrong.
fn to_search<'a>(mention: &Mention<'a>, shift: &Shift<'a>) -> Vec<&'a str> {
    match shift {
        Shift::Loss(loss) if mention.is_code() || mention.is_marked() => {
            vec![name::last_token(loss.name), mention.text()]
        }
        Shift::Unbound(unbound) if value::stated(mention, unbound.binding).is_some() => {
            let mut words = vec![mention.text(), name::last_token(&unbound.binding.key)];
            if let Value::Text(text) = &unbound.binding.value {
                words.push(name::last_token(text));
            }
            words
        }
        Shift::RareValue(_) => vec![mention.text()],
        _ => Vec::new(),
    }
}

fn forms(name: &str) -> Vec<String> {
    let mut forms = name::spellings(name);
    forms.extend(name.strip_prefix("--no-").into_iter().flat_map(name::spellings));
    forms.extend(built::stems(name).map(str::to_owned));
    forms.extend(built::property(name));
    forms
}

/// Applies the ignore comments. Returns those that silenced nothing.
pub fn silence<'p>(pages: &'p [Page], findings: &mut Vec<Finding>) -> Vec<ignore::Ignore<'p>> {
    let mut by_doc: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for ignore in pages.iter().flat_map(ignore::all) {
        by_doc.entry(ignore.page.path()).or_default().push((ignore, false));
    }
    findings.retain(|finding| {
        let ignores = by_doc.get_mut(finding.page.path()).into_iter().flatten();
        let silencing = ignores.filter(|(ignore, _)| ignore.silences(finding));
        silencing.map(|(_, is_used)| *is_used = true).count() == 0
    });
    let ignores = by_doc.into_values().flatten();
    ignores.filter(|(_, is_used)| !is_used).map(|(ignore, _)| ignore).collect()
}

/// One finding for a name on a line, one body review for a section, and few reviews for a name.
pub fn condense(mut findings: Vec<Finding>) -> Vec<Diagnostic> {
    let is_body = |found: &Diagnostic| found.rule.code == body::BODY.code;
    findings.sort_by_key(|Finding { page, at, is_entry, diagnostic }| {
        (!diagnostic.is_error(), is_body(diagnostic) || !is_entry, page.path(), *at)
    });
    let mut kept: Vec<Diagnostic> = Vec::new();
    let (mut places, mut sections) = (FxHashMap::default(), FxHashSet::default());
    let mut reviews: FxHashMap<_, usize> = FxHashMap::default();
    for Finding { page, at, diagnostic: found, .. } in findings {
        // A section with an error will be edited anyway.
        let is_new_section = (is_body(&found) || found.is_error())
            && sections.insert((page.path(), page.section_at(at)));
        let place = match found.rule.code == value::VALUE.code {
            true => (page.path(), Some(at), None),
            false => (page.path(), found.line(), found.subject.clone()),
        };
        if let Some(&earlier) = places.get(&place) {
            merge(&mut kept[earlier], found);
        } else if is_new_section || !is_body(&found) {
            let count = reviews.entry(found.subject.clone()).or_default();
            *count += usize::from(found.severity == Severity::Review);
            if found.is_error() || *count <= MAX_REVIEWS_OF_A_NAME {
                places.insert(place, kept.len());
                kept.push(found);
            }
        }
    }
    kept
}

/// One repair mends every place on the line.
fn merge(kept: &mut Diagnostic, other: Diagnostic) {
    if let (Some(fix), Some(more)) = (&mut kept.fix, other.fix) {
        let new: Vec<_> = more.edits.into_iter().filter(|edit| !fix.edits.contains(edit)).collect();
        fix.edits.extend(new);
    }
}
