//! Finds a report in an agent's message, however the agent has dressed it in Markdown.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use truthmark_repo::{Diagnostic, Result, Source};

use super::form::{EVIDENCE, MALFORMED};
use super::{Item, ReportKind, Status, claims};

/// What precedes a line's text: quote marks, indentation, a heading's hashes and a bullet.
static MARGIN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:\s*> ?)*(?<indent>\s*)(?<heading>#+\s*)?(?<bullet>(?:[-*+•–]|[0-9]+[.)])(?:\s+|$))?(?:\[[ xX]\]\s+)?";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug)]
pub struct Report<'s> {
    source: &'s Source,
    pub kind: ReportKind,
    pub status: Status,
    pub headline: Item,
    sections: BTreeMap<&'static str, Vec<Item>>,
}

struct Line {
    item: Item,
    is_heading: bool,
    /// The indentation of its bullet, if it has one.
    bullet: Option<usize>,
}

impl<'s> Report<'s> {
    pub fn parse(kind: ReportKind, source: &'s Source) -> Result<Self> {
        let lines: Vec<_> = (1..=source.line_count()).filter_map(|n| line(source, n)).collect();
        let title = &kind.workflow().title;
        let headlines = lines.iter().enumerate().filter_map(|(at, line)| {
            let said = words(&line.item.text).strip_prefix(&title.to_lowercase())?.to_owned();
            let word =
                said.split_whitespace().find(|word| !matches!(*word, "report" | "status"))?;
            let is_said = |status: &&Status| status.as_str() == word;
            Some((at, *kind.statuses().iter().find(is_said)?))
        });
        // A message may also name the outcome in its greeting or its last line.
        let (mut end, mut found) = (lines.len(), None);
        for (at, status) in headlines.rev() {
            let sections = sections(kind, &lines[at + 1..end]);
            let (headline, is_report) = (lines[at].item.clone(), !sections.is_empty());
            found = Some(Self { source, kind, status, headline, sections });
            if is_report {
                break;
            }
            end = at;
        }
        found.ok_or_else(|| {
            let statuses: Vec<_> = kind.statuses().iter().map(|status| status.as_str()).collect();
            let message = format!("the report must open with `{title}: {}`", statuses.join("|"));
            MALFORMED.error(message).at_line(source, 1).into()
        })
    }

    /// Empty if the report has no such section.
    pub fn section(&self, label: &str) -> &[Item] {
        self.sections.get(label).map_or(&[], Vec::as_slice)
    }

    pub fn mark(&self, finding: Diagnostic, item: &Item) -> Diagnostic {
        finding.at(self.source, item.line.clone())
    }
}

/// `None` for a blank line, a rule or a fence.
fn line(source: &Source, number: usize) -> Option<Line> {
    let margin = MARGIN.captures(source.line(number))?;
    let text = source.line(number)[margin[0].len()..].replace("**", "").trim().to_owned();
    let is_fence = text.starts_with("```") || text.starts_with("~~~");
    (!is_fence && text.contains(char::is_alphanumeric)).then(|| Line {
        item: Item { text, line: source.line_range(number) },
        is_heading: margin.name("heading").is_some(),
        bullet: margin.name("bullet").map(|_| margin["indent"].len()),
    })
}

/// Only the words of a text, in lower case.
pub fn words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn sections(kind: ReportKind, lines: &[Line]) -> BTreeMap<&'static str, Vec<Item>> {
    let labels: BTreeMap<_, _> = kind.labels().map(|label| (words(label), label)).collect();
    let mut sections = BTreeMap::<_, Vec<_>>::new();
    let (mut current, mut label_bullet) = (None, None);
    for Line { item, is_heading, bullet } in lines {
        let (head, rest) = item.text.split_once(':').unwrap_or((&item.text, ""));
        // The bullets of `Sync Intent` repeat labels, so a bullet opens a section only in a
        // report that gives all its labels as bullets.
        let may_open =
            *is_heading || bullet.is_none() || *label_bullet.get_or_insert(*bullet) == *bullet;
        let has_rest = rest.contains(char::is_alphanumeric);
        if let Some(label) = labels.get(&words(head)).filter(|_| may_open) {
            label_bullet.get_or_insert(*bullet);
            current = Some(*label);
            let inline = has_rest.then(|| Item { text: rest.trim().to_owned(), ..item.clone() });
            sections.entry(*label).or_default().extend(inline);
            continue;
        }
        if sections.is_empty() {
            label_bullet = None;
        }
        let is_field = current == Some(EVIDENCE) && claims::has_field(&item.text);
        let is_other_label = *is_heading || (bullet.is_none() && item.text.ends_with(':'));
        if is_other_label && !is_field {
            current = None;
        } else if let Some(label) = current {
            sections.entry(label).or_default().push(item.clone());
        }
    }
    sections
}
