//! A claim, once it has been checked against the frozen bytes.

use std::ops::Range;

use serde::Serialize;
use truthmark_repo::{LineSpan, Snippet, Source};

use crate::{Claim, Disposition, Proof, Role, Severity};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    #[serde(rename = "ref")]
    pub reference: String,
    pub round: usize,
    /// `None` for outside feedback.
    pub role: Option<Role>,
    /// With its file and line corrected.
    #[serde(flatten)]
    pub claim: Claim,
    /// Whether the quote is in the file. `None` for feedback that quotes nothing.
    pub grounded: Option<bool>,
    #[serde(flatten)]
    pub judgement: Option<Judgement>,
    /// Whether it repeats what was dismissed after an earlier review.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dismissed_earlier: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproducer: Option<Proof>,
    #[serde(skip)]
    pub place: Option<(LineSpan, Snippet)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Judgement {
    pub disposition: Disposition,
    pub evidence: String,
    pub same_cause_as: Option<String>,
    /// What the adjudicator said, if a rule or the operator set it aside.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overruled: Option<Disposition>,
    /// What the finding's author said, if the adjudicator corrected it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported_severity: Option<Severity>,
}

impl Finding {
    /// `source` is the file that the claim names, if the candidate has it.
    pub(crate) fn ground(
        reference: String,
        round: usize,
        role: Option<Role>,
        mut claim: Claim,
        source: Option<&Source>,
    ) -> Self {
        let claimed = claim.line.and_then(|line| usize::try_from(line).ok()).filter(|n| *n > 0);
        let place = source.and_then(|source| {
            claim.file = Some(source.name().to_owned());
            let range = match &claim.quote {
                Some(quote) => locate(source, quote, claimed.unwrap_or(1))?,
                None => source.line_range(claimed.filter(|line| *line <= source.line_count())?),
            };
            Some((source.span(range.clone()), source.snippet(range)))
        });
        if let Some((span, _)) = &place {
            claim.line = span.line.try_into().ok();
        }
        let grounded = (claim.quote.is_some() || place.is_some()).then_some(place.is_some());
        let (judgement, reproducer, dismissed_earlier) = Default::default();
        Self {
            reference,
            round,
            role,
            claim,
            grounded,
            judgement,
            dismissed_earlier,
            reproducer,
            place,
        }
    }

    /// The role that found it, or `feedback`.
    pub fn author(&self) -> String {
        self.role.map_or("feedback".to_owned(), |role| role.to_string())
    }

    pub fn disposition(&self) -> Option<Disposition> {
        self.judgement.as_ref().map(|judgement| judgement.disposition)
    }

    pub fn same_cause_as(&self) -> Option<&String> {
        self.judgement.as_ref()?.same_cause_as.as_ref()
    }

    pub fn is_accepted(&self) -> bool {
        self.disposition() == Some(Disposition::Accept)
    }

    /// Whether it has not been judged yet, or someone must still act on it.
    pub fn is_open(&self) -> bool {
        self.disposition().is_none_or(Disposition::is_open)
    }

    /// Whether it keeps a review from passing.
    pub fn stands_in_the_way(&self) -> bool {
        self.is_open() && self.claim.severity != Severity::Nitpick
    }
}

/// The occurrence of `quote` nearest to a line. Models retype blanks freely, so any run of them
/// matches any other.
fn locate(source: &Source, quote: &str, line: usize) -> Option<Range<usize>> {
    let search = |quote: &str| {
        let words: Vec<_> = quote.split_whitespace().map(regex::escape).collect();
        let pattern = regex::Regex::new(&words.join(r"\s+")).ok().filter(|_| !words.is_empty())?;
        let found = pattern.find_iter(source.text()).map(|found| found.range());
        found.min_by_key(|range| source.line_of(range.start).abs_diff(line))
    };
    search(quote).or_else(|| {
        let unmarked: Option<Vec<_>> = quote.lines().map(|line| line.strip_prefix('+')).collect();
        search(&unmarked?.join("\n"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_found_nearest_to_the_claimed_line() {
        let text = "\u{feff}def f(a):\r\n\treturn a - b\r\n\r\ndef é(a):\r\n\treturn a - b\r\n";
        let source = Source::decode("a.py", text.as_bytes());
        let cases = [
            ("return a - b", 2, Some(2)),
            ("    return a  - b\n", 99, Some(5)),
            ("def é(a):\n    return a - b", 1, Some(4)),
            ("+def f(a):\n+\treturn", 3, Some(1)),
            ("return a + b", 2, None),
            ("return a . b", 2, None),
            (" \n", 3, None),
            ("+", 3, None),
        ];
        for (quote, claimed, expected) in cases {
            let found = locate(&source, quote, claimed).map(|range| source.line_of(range.start));
            assert_eq!(found, expected, "{quote:?}");
        }
    }
}
