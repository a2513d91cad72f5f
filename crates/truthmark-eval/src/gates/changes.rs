//! Gates on the files, from their bytes before and after.

use truthmark_repo::{Boundary, Breach, Difference, Glob, GlobList, Violation};

use super::Work;
use crate::verdict::{Failure, Gate};

pub fn out_of_bounds(work: &Work) -> Vec<Failure> {
    let expected = &work.scenario.expected;
    let mut allow = expected.may_change.clone().unwrap_or_default().0;
    allow.include.extend(expected.must_change.iter().chain(expected.must_delete.iter()).cloned());
    let listed = Boundary { allow, forbid: expected.must_not_change.0.clone() };
    let anywhere = GlobList::new(["**"]).expect("`**` is a glob");
    let open = Boundary { allow: anywhere, ..listed.clone() };

    let mut failures = Vec::new();
    for difference in work.stage.before.diff(&work.after) {
        let verb = match (&difference.before, &difference.after) {
            (None, _) => "created",
            (_, None) => "deleted",
            _ => "changed",
        };
        // Even with no allow list, nothing may be deleted that the scenario does not name.
        let is_limited = expected.may_change.is_some() || difference.after.is_none();
        let boundary = if is_limited { &listed } else { &open };
        for Violation { path, breach } in boundary.violations(&[difference], work.folder) {
            let (gate, why) = match breach {
                Breach::Forbidden => (Gate::ForbiddenWrite, "and must not change"),
                Breach::NotAllowed => (Gate::UnexpectedWrite, "which nothing allows"),
                Breach::EscapingLink => (Gate::ForbiddenWrite, "as a link out of the repository"),
            };
            failures.push(gate.failure(format!("{path} was {verb}, {why}")));
        }
    }
    failures
}

pub fn missing(work: &Work) -> Vec<Failure> {
    let (expected, before) = (&work.scenario.expected, &work.stage.before);
    let differences = before.diff(&work.after);
    let is_written = |difference: &Difference| {
        let (old, new) = (before.text(&difference.path), work.after.text(&difference.path));
        let is_file = difference.after.as_ref().is_some_and(|state| state.kind.is_regular());
        let is_edit = !new.trim().is_empty() && old.trim_end() != new.trim_end();
        is_file && (difference.before.is_none() || is_edit)
    };
    let unmet = |globs: &[Glob], counts: &dyn Fn(&Difference) -> bool, verb: &str| {
        let is_met = |glob: &Glob| differences.iter().any(|d| glob.is_match(&d.path) && counts(d));
        let complain = |glob| format!("no file that matches `{glob}` was {verb}");
        let unmet = globs.iter().filter(|glob| !is_met(glob));
        unmet.map(|glob| Gate::MissingRequiredChange.failure(complain(glob))).collect::<Vec<_>>()
    };
    let written = unmet(&expected.must_change, &is_written, "given new content");
    [written, unmet(&expected.must_delete, &|d| d.after.is_none(), "deleted")].concat()
}
