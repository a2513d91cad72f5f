//! The areas of one route file, as they are written.
//!
//! Items are read from the source and not from the parser's events, which would take the stars
//! of `pkg/*/*.py` for emphasis.

use std::ops::Range;

use crate::markdown::{Document, Fence, Heading, LocalTarget, Written, list_item, range_in};

pub(super) const ALSO_CHECKED: &str = "Also Checked";
pub(super) const NOT_DOCUMENTED: &str = "Not Documented";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    TruthDocuments,
    AreaFiles,
    CodeSurface,
    UpdateTruthWhen,
}

#[derive(Debug)]
pub(super) struct WrittenArea<'a> {
    pub heading: &'a Heading,
    items: [Vec<&'a str>; 4],
    /// The YAML under `Truth documents`, which overrides the bullets there.
    pub fence: Option<&'a Fence>,
}

impl Label {
    const ALL: [Self; 4] =
        [Self::TruthDocuments, Self::AreaFiles, Self::CodeSurface, Self::UpdateTruthWhen];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::TruthDocuments => "Truth documents",
            Self::AreaFiles => "Area files",
            Self::CodeSurface => "Code surface",
            Self::UpdateTruthWhen => "Update truth when",
        }
    }

    /// The label that opens a line, in any case or emphasis, and what follows it.
    fn parse(line: &str) -> Option<(Self, &str)> {
        let (name, rest) = line.split_once(':').unwrap_or((line, ""));
        let marks = ['*', '_', '#', ' ', '\t'];
        let is_emphasised = name.starts_with(['*', '_']) && !name.ends_with(['*', '_']);
        let rest = if is_emphasised { rest.trim_start_matches(['*', '_']) } else { rest };
        let words: Vec<_> = name.trim_matches(marks).split_whitespace().collect();
        let name = words.join(" ").to_ascii_lowercase().replace("docs", "documents");
        let name = name.trim_end_matches('s');
        let is_named =
            |label: &Self| label.as_str().trim_end_matches('s').eq_ignore_ascii_case(name);
        Some((Self::ALL.into_iter().find(is_named)?, rest.trim()))
    }
}

impl<'a> WrittenArea<'a> {
    pub fn items(&self, label: Label) -> &[&'a str] {
        &self.items[label as usize]
    }
}

/// A `##` section with no label, such as `## Notes`, is not an area.
pub(super) fn areas(doc: &Document) -> Vec<WrittenArea<'_>> {
    let headings = doc.outline.headings.iter().filter(|heading| heading.level == 2);
    headings.filter_map(|heading| area(doc, heading)).collect()
}

/// Each `Code surface:` with no `##` heading of its own, as after `##Name` or `### Name`.
pub(super) fn headless_surfaces(doc: &Document) -> impl Iterator<Item = Range<usize>> {
    let headings: Vec<_> = doc.outline.headings.iter().filter(|h| h.level == 2).collect();
    let mut claimed = 0;
    doc.live_lines(doc.body_start..doc.text().len()).filter_map(move |(offset, line)| {
        Label::parse(line)
            .filter(|label| list_item(line).is_none() && *label == (Label::CodeSurface, ""))?;
        let above = headings.partition_point(|heading| heading.range.start < offset);
        (std::mem::replace(&mut claimed, above) == above).then(|| offset..offset + line.len())
    })
}

/// The items under a heading that opens no area, such as `## Also Checked`.
pub(super) fn items_under<'a>(doc: &'a Document, title: &str) -> impl Iterator<Item = &'a str> {
    let sections = doc
        .outline
        .headings
        .iter()
        .filter(|h| h.text.eq_ignore_ascii_case(title) && area(doc, h).is_none());
    let lines = sections.flat_map(|heading| doc.live_lines(heading.range.end..heading.section.end));
    lines.filter_map(|(_, line)| list_item(line))
}

fn area<'a>(doc: &'a Document, heading: &'a Heading) -> Option<WrittenArea<'a>> {
    let mut area = WrittenArea { heading, items: Default::default(), fence: None };
    let mut opened: Vec<(usize, Label)> = Vec::new();
    for (offset, line) in doc.live_lines(heading.range.end..heading.section.end) {
        let mut item = list_item(line);
        let could_be_label = item.is_none_or(|item| item.contains(':'));
        if let Some((label, rest)) = Label::parse(item.unwrap_or(line)).filter(|_| could_be_label) {
            opened.push((offset, label));
            item = Some(rest);
        }
        if let (Some(item), Some((_, label))) = (item.filter(|i| !i.is_empty()), opened.last()) {
            let quoted = item.split_inclusive("`, ").map(str::trim);
            match *label != Label::UpdateTruthWhen && quoted.clone().all(|one| one.starts_with('`'))
            {
                true => area.items[*label as usize].extend(quoted),
                false => area.items[*label as usize].push(item),
            }
        }
    }
    let label_at = |offset| opened.iter().rev().find(|(at, _)| *at < offset).map(|(_, l)| *l);
    let fences = &doc.outline.fences;
    area.fence = fences
        [fences.partition_point(|fence| fence.range.start < heading.section.start)..]
        .iter()
        .take_while(|fence| fence.range.start < heading.section.end)
        .filter(|fence| matches!(fence.language.as_str(), "" | "yaml" | "yml"))
        .find(|fence| label_at(fence.range.start) == Some(Label::TruthDocuments));
    (!opened.is_empty()).then_some(area)
}

/// The path or glob in an item, without backticks, escapes or a comment.
///
/// A link is read from the route file's folder if that leads to a file.
pub(super) fn pattern(
    doc: &Document,
    item: &str,
    exists: impl Fn(&str) -> bool,
) -> Written<String> {
    let whole = range_in(doc.text(), item);
    if let Some(written) = linked(doc, &whole, exists) {
        return written;
    }
    let (negation, rest) = match item.strip_prefix("\\!").or_else(|| item.strip_prefix('!')) {
        Some(rest) => ("!", rest.trim_start()),
        None => ("", item),
    };
    let (text, value) = match rest.chars().next() {
        Some(quote @ ('`' | '"' | '\'')) => {
            let inner = rest.trim_start_matches(quote).split(quote).next().unwrap_or(rest).trim();
            (inner, inner.to_owned())
        }
        _ => {
            let remarks = [" #", "\t#", "<!--", " — ", " – "];
            // A file name may hold these, so they open a remark only after a wildcard.
            let after_glob = ["* - ", "*: "].iter().filter_map(|mark| Some(rest.find(mark)? + 1));
            let in_brackets = rest.find(" (").filter(|_| rest.ends_with(')'));
            let end = remarks
                .iter()
                .filter_map(|mark| rest.find(mark))
                .chain(in_brackets)
                .chain(after_glob)
                .min();
            let bare = rest[..end.unwrap_or(rest.len())].trim_end();
            (bare, bare.replace("\\*", "*").replace("\\_", "_"))
        }
    };
    Written { value: format!("{negation}{value}"), range: range_in(doc.text(), text) }
}

fn linked(
    doc: &Document,
    item: &Range<usize>,
    exists: impl Fn(&str) -> bool,
) -> Option<Written<String>> {
    let links = &doc.links;
    let link = &links[links.binary_search_by_key(&item.start, |link| link.range.start).ok()?];
    let target = LocalTarget::parse(&link.target)?;
    let is_relative = target.path.starts_with(['.', '/']);
    let beside = target.resolve(&doc.path).ok().filter(|path| is_relative || exists(path));
    let value = beside.map_or(target.path, |path| path.to_string());
    Some(Written { value, range: link.target_range.clone() })
}
