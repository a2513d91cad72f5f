//! The lists in YAML fences, read so that one bad key loses nothing else.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use truthmark_repo::yaml::{self, Spanned};
use truthmark_repo::{Diagnostic, Rule};

use crate::markdown::{Document, Written, range_in};

/// Keys that are only for people to read.
const REMARK_KEYS: [&str; 7] =
    ["claim", "comment", "description", "note", "notes", "reason", "title"];

/// A list of mappings, as the parser gives it.
pub(crate) type RawEntries = Vec<Spanned<BTreeMap<String, Spanned<Value>>>>;

/// One mapping. Each field that is read is taken out of it.
pub(crate) struct Entry<'a> {
    doc: &'a Document,
    rule: &'static Rule,
    fields: BTreeMap<String, Written<Value>>,
    problems: &'a mut Vec<Diagnostic>,
}

/// Reads each entry of YAML that starts `offset` bytes into `doc`. Flaws are findings of `rule`.
pub(crate) fn read<T>(
    raw: RawEntries,
    place: (&Document, usize),
    flaws: (&'static Rule, &mut Vec<Diagnostic>),
    read_one: impl FnMut(&mut Entry<'_>) -> T,
) -> Vec<(Written<String>, T)> {
    read_by("path", raw, place, flaws, read_one)
}

/// As [`read`], for entries that have the key `main` in place of `path`.
pub(crate) fn read_by<T>(
    main: &str,
    raw: RawEntries,
    (doc, offset): (&Document, usize),
    (rule, problems): (&'static Rule, &mut Vec<Diagnostic>),
    mut read_one: impl FnMut(&mut Entry<'_>) -> T,
) -> Vec<(Written<String>, T)> {
    let shift = |range: Range<usize>| range.start + offset..range.end + offset;
    let read_entry = |mapping: Spanned<BTreeMap<String, Spanned<Value>>>| {
        let start = shift(yaml::range_of(&mapping));
        let fields = mapping.value.into_iter().map(|(key, field)| {
            (key, Written { range: shift(yaml::range_of(&field)), value: field.value })
        });
        let mut entry = Entry { doc, rule, fields: fields.collect(), problems };
        if !entry.fields.contains_key(main) {
            entry.report(rule.error(format!("this entry has no `{main}`")), start);
            return None;
        }
        let (path, rest) = (entry.text(main), read_one(&mut entry));
        for (key, field) in std::mem::take(&mut entry.fields) {
            if !REMARK_KEYS.contains(&key.as_str()) {
                entry.report(rule.error(format!("an entry has no key `{key}`")), field.range);
            }
        }
        Some((path?, rest))
    };
    raw.into_iter().filter_map(read_entry).collect()
}

impl Entry<'_> {
    pub fn text(&mut self, key: &str) -> Option<Written<String>> {
        self.take(key, "text", |value| value.as_str().map(str::to_owned))
    }

    pub fn line_number(&mut self, key: &str) -> Option<Written<usize>> {
        self.take(key, "a line number, without quotes", |value| value.as_u64()?.try_into().ok())
    }

    /// A field that `read` accepts. Otherwise the finding says that it must be `expected`.
    pub fn take<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<Written<T>> {
        let Written { value, range } = self.fields.remove(key)?;
        let Some(value) = read(&value) else {
            self.report(self.rule.error(format!("`{key}` must be {expected}")), range);
            return None;
        };
        // The parser's range takes in the quotes, which an edit should leave.
        let text = self.doc.text();
        let unquoted = text.get(range.clone()).map(|value| value.trim_matches(['"', '\'']));
        Some(Written { value, range: unquoted.map_or(range, |value| range_in(text, value)) })
    }

    pub fn report(&mut self, finding: Diagnostic, range: Range<usize>) {
        self.problems.push(finding.at(&self.doc.source, range));
    }
}
