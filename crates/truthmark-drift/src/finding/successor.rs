//! The name that took the place of one that went.

use std::collections::BTreeSet;

use truthmark_facts::{Declaration, Kind};

use crate::claim::About;
use crate::code::{Code, Place, SourceFile, last_name};
use crate::name::{self, among};
use crate::resolve::Outcome;
use crate::verdict::Case;

/// A name that gains or loses one of these words means the opposite of what it did.
const NEGATIONS: &str = "no not non un dis without skip ignore force";
const OPPOSITES: &str = "enable/disable enabled/disabled allow/deny include/exclude min/max on/off \
    show/hide start/stop open/close read/write add/remove get/set";

pub struct Successor {
    /// As the doc would write it.
    pub spelled: String,
    pub place: Place,
    /// It is the same declaration, described or used in the same way.
    pub is_certain: bool,
}

pub fn of(case: &Case, code: &Code) -> Option<Successor> {
    let broken = case.broken.as_ref().filter(|_| {
        matches!(case.now.outcome, Outcome::Missing | Outcome::NotInOwner | Outcome::Faded)
    })?;
    let is_named = matches!(
        case.claim.about,
        About::Name(_) | About::Argument(..) | About::Location { .. } | About::Task(_)
    );
    let (place, after) =
        (broken.before.place.as_ref().filter(|_| is_named)?, broken.after.as_ref()?);
    let old = place
        .file
        .declared(&case.claim.text)
        .find(|it| it.span.line == place.span.line)
        .unwrap_or(place.clone());
    let old = old.declaration()?;
    let is_alike =
        |it: &Declaration| it.kind == old.kind && it.owner == old.owner && it.local == old.local;
    let has = |file: &std::sync::Arc<SourceFile>, name: &str| {
        file.declared(name).any(|it| it.is(|it| it.name == name && is_alike(it)))
    };
    let came: Vec<_> = after
        .declarations()
        .filter(|it| it.is(|it| is_alike(it) && !has(&place.file, &it.name)))
        .collect();
    let went = place
        .file
        .facts()
        .declarations
        .iter()
        .filter(|it| is_alike(it) && it.shape == old.shape && !has(after, &it.name));
    let same: Vec<_> = came.iter().filter(|it| it.is(|it| it.shape == old.shape)).collect();
    let is_one_to_one = same.len() == 1 && went.count() == 1;
    let likeness = |it: &&Place| {
        it.declaration().map_or(0, |it| (strsim::jaro_winkler(&it.name, &old.name) * 100.0) as u32)
    };
    let found = if is_one_to_one {
        same[0]
    } else {
        came.iter().filter(|it| likeness(it) >= 85).max_by_key(likeness)?
    };
    let new = found.declaration()?;
    let (old_name, new_name) = (last_name(&old.name), last_name(&new.name));
    let is_described = old.description.is_some() && old.description == new.description;
    let has_body =
        (old.body.is_some() || old.kind == Kind::Target) && old.description == new.description;
    let is_same = is_described
        || has_body
        || is_substituted(&place.file, after, old_name, new_name) && old.kind != Kind::Parameter;
    // In an audit, the new name may have gone since.
    let is_current = code.file(&after.path).is_some_and(|it| has(&it, &new.name));
    Some(Successor {
        spelled: name::respelled(&case.claim.text, old_name, new_name).filter(|_| is_current)?,
        place: found.clone(),
        is_certain: is_one_to_one && is_same && !may_be_opposite(old_name, new_name),
    })
}

/// Whether the declaration and at least one use read the same, but for the name.
fn is_substituted(before: &SourceFile, after: &SourceFile, old: &str, new: &str) -> bool {
    let lines = |file: &SourceFile, word: &str| -> Vec<String> {
        let blanked = |line: &str| {
            let found = name::find(line, word);
            let cut = |line: String, at: &std::ops::Range<usize>| {
                format!("{}{}", &line[..at.start], &line[at.end..])
            };
            (!found.is_empty()).then(|| found.iter().rev().fold(line.to_owned(), cut))
        };
        file.text().lines().filter_map(blanked).collect()
    };
    let old = lines(before, old);
    old.len() > 1 && old == lines(after, new)
}

fn may_be_opposite(old: &str, new: &str) -> bool {
    let parts =
        |name| name::parts(name).into_iter().map(str::to_lowercase).collect::<BTreeSet<_>>();
    let (old, new) = (parts(old), parts(new));
    let differing: Vec<_> = old.symmetric_difference(&new).collect();
    let is_opposite = |a: &String, b: &String| {
        among(&format!("{a}/{b}"), OPPOSITES)
            || a.strip_suffix(b.as_str()).is_some_and(|it| among(it, "un in dis de non no"))
    };
    differing
        .iter()
        .any(|it| among(it, NEGATIONS) || differing.iter().any(|other| is_opposite(it, other)))
}
