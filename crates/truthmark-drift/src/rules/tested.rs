//! Tests that were edited, and go on using a name, show that it still works somehow: through
//! inheritance, delegation or a dependency.

use truthmark_docs::classify::{Class, classify, is_code};
use truthmark_repo::{Changes, Entry, Repo};

use super::{Finding, gone, member};
use crate::code::Version;
use crate::name;

pub const NOTE: &str = "tests that were edited since still use this name";

pub fn is_test(path: &str) -> bool {
    classify(path) == Class::Test && is_code(path)
}

/// The text that a test would hold if it relied on what the doc says.
pub fn usage<'f>(finding: &'f Finding) -> Option<&'f str> {
    let name = finding.diagnostic.subject.as_deref().filter(|_| finding.diagnostic.is_error())?;
    match finding.diagnostic.rule.code {
        code if code == gone::GONE.code && name::is_code_shaped(name) => {
            let dot = usize::from(finding.page.text()[..finding.at].ends_with('.'));
            Some(finding.page.slice(finding.at - dot..finding.at + name.len()))
        }
        // The word alone lives on in any case, so it takes the qualifier to tell.
        code if code == gone::GONE.code || code == member::MEMBER.code => {
            let (page, at) = (finding.page, finding.at);
            let qualifier = page.text()[..at].strip_suffix('.')?;
            let start = qualifier.trim_end_matches(name::in_word).len();
            (start < qualifier.len()).then(|| page.slice(start..at + name.len()))
        }
        _ => None,
    }
}

pub fn count(test: &Version, usage: &str) -> usize {
    let count = name::occurrences(test.text(), usage).count();
    if count > 0 && test.uses(name::last_token(usage)) > 0 { count } else { 0 }
}

pub fn weigh(repo: &Repo, changes: &Changes, findings: &mut [Finding]) {
    const MAX_TESTS_READ: usize = 200;
    if !findings.iter().any(|finding| usage(finding).is_some()) {
        return;
    }
    let read = |side: &Option<Entry>| Version::read(repo, side.as_ref()?).ok();
    let edited = changes.files.iter().filter(|change| is_test(&change.path)).take(MAX_TESTS_READ);
    let tests: Vec<_> =
        edited.filter_map(|it| Some((read(&it.before)?, read(&it.after)?))).collect();
    for finding in findings {
        let is_used = usage(finding).is_some_and(|usage| {
            let counts = tests.iter().map(|(old, new)| (count(old, usage), count(new, usage)));
            let (before, after) = counts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            0 < before && before <= after
        });
        if is_used {
            finding.doubt(NOTE);
        }
    }
}
