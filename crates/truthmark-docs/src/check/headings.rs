//! The sections that a doc in a lane must have, and must not have.

use truthmark_repo::{Category, Diagnostic, Rule};

use crate::DocKind;
use crate::markdown::Document;

pub(super) fn check(doc: &Document, kind: DocKind) -> Vec<Diagnostic> {
    let sections = || doc.outline.headings.iter().filter(|heading| matches!(heading.level, 2 | 3));
    let lane = kind.lane();
    let banned = sections().filter(|h| lane.banned_headings().iter().any(|b| is_same(&h.text, b)));
    let mut findings: Vec<_> = banned
        .map(|heading| {
            let message =
                format!("`{}` does not belong in the {} lane", heading.text, lane.as_str());
            WRONG_LANE.error(message).at(&doc.source, heading.range.clone())
        })
        .collect();

    let has = |name: &&str| sections().any(|heading| is_same(&heading.text, name));
    let missing = kind.required_headings().filter(|choices| !choices.iter().any(has));
    let missing: Vec<_> = missing.map(|choices| choices.join(" or ")).collect();
    if !missing.is_empty() {
        let noun = if missing.len() == 1 { "section" } else { "sections" };
        let message = format!("this {} doc lacks the {noun} {}", kind.as_str(), missing.join(", "));
        let mut finding = MISSING.review(message);
        finding.data.missing_headings = missing;
        findings.push(finding.at(&doc.source, doc.title_range()));
    }
    findings
}

/// Case, spacing and punctuation do not matter.
fn is_same(written: &str, wanted: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase())
    }
    letters(written).eq(letters(wanted))
}

pub(super) const RULES: &[&Rule] = &[&MISSING, &WRONG_LANE];

const MISSING: Rule = Rule {
    code: "heading-missing",
    category: Category::DocStructure,
    summary: "A truth doc lacks a section that its kind asks for",
    explanation: "Each kind of doc has a few fixed `##` or `###` headings, so that readers and agents \
        know where to look. The templates in the workspace have them all.",
    help: "add the headings; the kind's template says what goes under each",
};

const WRONG_LANE: Rule = Rule {
    code: "heading-wrong-lane",
    category: Category::LaneDrift,
    summary: "A doc has a section that belongs to the other lane",
    explanation: "Product docs say what is promised and why, and engineering docs say how the code \
        does it. A section in the wrong lane is missed when its own lane is updated.",
    help: "move the section to a doc in the other lane, and link to it",
};
