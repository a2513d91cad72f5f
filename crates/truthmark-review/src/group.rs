//! Tells which findings report one cause, from where they point. No model is asked.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use truthmark_repo::text::one_line;

use crate::{Claim, Disposition, FaultOrigin, Finding, Reproduction, Role, Severity};

/// One critic quotes a function's first line and another its last. Their words must agree too.
const NEARBY_LINES: usize = 30;

/// The share of the shorter text's words that two texts about one cause have in common, in percent.
const ALIKE: usize = 35;

/// Fewer words in common than this can be chance.
const MIN_SHARED_WORDS: usize = 5;

/// One critic quotes where a wrong value is made, and another where it is used. Between distant
/// places, only long texts with much in common are about one cause.
const FAR_ALIKE: usize = 45;
const FAR_SHARED_WORDS: usize = 12;

const MAX_TITLE_CHARS: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Group {
    pub title: String,
    /// The worst among its findings that still stand.
    pub severity: Severity,
    pub file: Option<String>,
    pub line: Option<i64>,
    /// The first is the finding that is shown.
    pub refs: Vec<String>,
    pub found_by: Vec<String>,
    pub reproduction: Reproduction,
    /// Only a cause that reproduced has one.
    pub origin: Option<FaultOrigin>,
    /// Whether it keeps the review from passing.
    pub stands: bool,
    /// Whether it only repeats what was dismissed after an earlier review.
    pub dismissed_earlier: bool,
}

impl Group {
    pub(crate) fn of(members: &[&Finding]) -> Self {
        let lead = members[0];
        let proof = best_proof(members);
        let found_by: BTreeSet<_> = members.iter().map(|it| (it.role, it.author())).collect();
        Self {
            title: title(&lead.claim),
            severity: lead.claim.severity,
            file: lead.claim.file.clone(),
            line: lead.claim.line,
            refs: members.iter().map(|finding| finding.reference.clone()).collect(),
            found_by: found_by.into_iter().map(|(_, author)| author).collect(),
            reproduction: proof.map_or(Reproduction::NotTried, |proof| proof.reproduction),
            origin: proof.and_then(|proof| proof.origin),
            dismissed_earlier: members.iter().all(|finding| finding.dismissed_earlier),
            stands: lead.stands_in_the_way(),
        }
    }
}

pub(crate) fn best_proof<'a>(members: &[&'a Finding]) -> Option<&'a crate::Proof> {
    members.iter().filter_map(|it| it.reproducer.as_ref()).min_by_key(|proof| proof.reproduction)
}

pub(crate) fn by_cause(findings: &[Finding]) -> Vec<Group> {
    members(findings).iter().map(|members| Group::of(members)).collect()
}

/// The findings of each cause, the main one first. Causes that reproduced come first, then the
/// worst, and last those that did not reproduce.
pub(crate) fn members(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let words: Vec<_> = findings.iter().map(|finding| words(&finding.claim)).collect();
    let mut links = Vec::new();
    for (a, first) in findings.iter().enumerate() {
        for (b, second) in findings.iter().enumerate().skip(a + 1) {
            links.extend(closeness(first, second, [&words[a], &words[b]]).map(|by| (by, a, b)));
        }
    }
    links.sort();

    let mut homes: Vec<_> = (0..findings.len()).collect();
    let mut groups: Vec<_> = homes.iter().map(|index| vec![*index]).collect();
    for (_, a, b) in links {
        let (kept, merged) = (homes[a].min(homes[b]), homes[a].max(homes[b]));
        let has_role = |role| groups[kept].iter().any(|index| findings[*index].role == role);
        if !groups[merged].iter().any(|index| has_role(findings[*index].role)) {
            for index in std::mem::take(&mut groups[merged]) {
                homes[index] = kept;
                groups[kept].push(index);
            }
        }
    }

    let in_order = |group: Vec<usize>| {
        let mut members: Vec<_> = group.into_iter().map(|index| &findings[index]).collect();
        // The runtime critic names the input that fails, which helps the reader and the prover most.
        members
            .sort_by_key(|it| (!it.is_open(), it.claim.severity, it.role != Some(Role::Runtime)));
        members
    };
    let mut causes: Vec<_> = groups.into_iter().filter(|it| !it.is_empty()).map(in_order).collect();
    causes.sort_by_key(|members| {
        let rank = match best_proof(members).map(|proof| proof.reproduction) {
            Some(Reproduction::Reproduced) if members[0].stands_in_the_way() => 0,
            Some(Reproduction::NotReproduced) => 2,
            _ => 1,
        };
        (rank, !members[0].is_open(), members[0].claim.severity)
    });
    causes
}

/// Lower is closer. `None` if the two are about different things.
fn closeness(
    first: &Finding,
    second: &Finding,
    words: [&BTreeSet<String>; 2],
) -> Option<(u8, Reverse<usize>, usize)> {
    if first.round != second.round || first.role == second.role {
        return None;
    }
    let duplicates = |one: &Finding, other: &Finding| {
        one.disposition() == Some(Disposition::Duplicate)
            && one.same_cause_as() == Some(&other.reference)
    };
    let (shared, percent) = overlap(words[0], words[1]);
    if duplicates(first, second) || duplicates(second, first) {
        return Some((0, Reverse(percent), 0));
    }
    let ((a, _), (b, _)) = (first.place.as_ref()?, second.place.as_ref()?);
    let distance = a.line.max(b.line).saturating_sub(a.end_line.min(b.end_line));
    let is_alike = percent >= ALIKE && shared >= MIN_SHARED_WORDS;
    let is_near = distance == 0 || (distance <= NEARBY_LINES && is_alike);
    let is_one_cause = (first.claim.file == second.claim.file && is_near)
        || (percent >= FAR_ALIKE && shared >= FAR_SHARED_WORDS);
    is_one_cause.then_some((1, Reverse(percent), distance))
}

/// Whether two claims about one place say much the same.
pub(crate) fn are_alike(first: &Claim, second: &Claim) -> bool {
    first.cause == second.cause || overlap(&words(first), &words(second)).1 >= ALIKE
}

/// Whether a finding is at the place of one that was dismissed, and says much the same.
pub(crate) fn repeats(finding: &Finding, dismissed: &Claim) -> bool {
    let (claim, Some((span, _))) = (&finding.claim, &finding.place) else { return false };
    let is_same_place = match (&claim.quote, &dismissed.quote) {
        (Some(new), Some(old)) => {
            let (new, old) = (one_line(new), one_line(old));
            new.contains(&old) || old.contains(&new)
        }
        _ => (dismissed.line.and_then(|line| usize::try_from(line).ok()))
            .is_some_and(|line| (span.line..=span.end_line).contains(&line)),
    };
    claim.file == dismissed.file && is_same_place && are_alike(claim, dismissed)
}

/// Words of up to three letters are mostly grammar.
fn words(claim: &Claim) -> BTreeSet<String> {
    let text = format!("{} {}", claim.title.as_deref().unwrap_or_default(), claim.cause);
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| it.len() > 3);
    words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
}

/// How many words two texts share, and what percent of the shorter that is.
fn overlap(first: &BTreeSet<String>, second: &BTreeSet<String>) -> (usize, usize) {
    let shared = first.intersection(second).count();
    (shared, shared * 100 / first.len().min(second.len()).max(1))
}

/// The author's title, or else the start of the cause.
pub(crate) fn title(claim: &Claim) -> String {
    let given = claim.title.as_deref().filter(|title| !title.trim().is_empty());
    let text = one_line(given.unwrap_or(&claim.cause));
    let sentence = text.split_inclusive(". ").next().unwrap_or_default().trim_end();
    match sentence.char_indices().nth(MAX_TITLE_CHARS) {
        Some((end, _)) => format!("{}…", &sentence[..sentence[..end].rfind(' ').unwrap_or(end)]),
        None => sentence.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use truthmark_repo::Source;

    use super::*;
    use crate::feedback::from_text;

    const FLOORS: &str = "Floor division drops the last partial page when exporting orders.";
    const ROUNDS: &str = "Exporting orders loses a partial page, because the division floors.";
    const NAMING: &str = "The variable name hides what it counts.";

    fn findings(reports: &[(usize, usize, &str)]) -> Vec<Finding> {
        let source = Source::new("a.py", (1..100).map(|n| format!("l{n};\n")).collect::<String>());
        let finding = |(index, (critic, line, cause)): (usize, &(usize, usize, &str))| {
            let claim = Claim { quote: Some(format!("l{line};")), ..from_text(cause) };
            let role = Some(Role::CRITICS[*critic]);
            Finding::ground(index.to_string(), 1, role, claim, Some(&source))
        };
        reports.iter().enumerate().map(finding).collect()
    }

    fn grouped(reports: &[(usize, usize, &str)]) -> Vec<String> {
        by_cause(&findings(reports)).iter().map(|group| group.refs.concat()).collect()
    }

    #[test]
    fn findings_are_one_cause_on_one_line_or_nearby_in_like_words() {
        assert_eq!(grouped(&[(0, 5, FLOORS), (1, 5, NAMING), (2, 9, ROUNDS)]), ["102"]);
        assert_eq!(grouped(&[(0, 5, FLOORS), (1, 6, NAMING), (2, 90, ROUNDS)]), ["0", "1", "2"]);
        let two_on_a_line = [(0, 5, FLOORS), (0, 5, NAMING), (2, 5, NAMING), (2, 5, ROUNDS)];
        assert_eq!(grouped(&two_on_a_line), ["03", "12"]);
    }

    #[test]
    fn distant_findings_are_one_cause_only_if_long_texts_agree() {
        let harm = "Customers then receive invoices without their newest purchases.";
        let (first, second) = (format!("{FLOORS} {harm}"), format!("{harm} {ROUNDS}"));
        assert_eq!(grouped(&[(0, 5, &first), (2, 90, &second), (1, 50, FLOORS)]), ["01", "2"]);
    }

    #[test]
    fn a_title_is_one_short_line() {
        assert_eq!(title(&from_text("It fails\nat 0. Then more.")), "It fails at 0.");
        assert_eq!(title(&from_text(&"é ".repeat(80))).chars().count(), MAX_TITLE_CHARS);
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(64))]

        #[test]
        fn each_finding_is_in_one_group_and_no_critic_twice(
            reports in vec((0..3usize, 1..4usize, prop::sample::select(&[FLOORS, ROUNDS, NAMING][..])), 0..9),
        ) {
            let groups = by_cause(&findings(&reports));
            let refs: BTreeSet<_> = groups.iter().flat_map(|group| &group.refs).collect();
            prop_assert_eq!(refs.len(), reports.len());
            prop_assert_eq!(groups.iter().map(|it| it.found_by.len()).sum::<usize>(), reports.len());
        }
    }
}
