//! The `Truth documents` of an area, from bullets or from YAML.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;
use truthmark_repo::{Glob, RepoPath, yaml};

use super::load::Reader;
use super::rules::{DOC_MISSING, ENTRY_INVALID};
use super::scan::{Label, WrittenArea};
use super::{Basis, RoutedDoc};
use crate::classify::is_prose;
use crate::entries::{self, Entry, RawEntries};
use crate::files::{self, Found};
use crate::markdown::{Fence, Written};
use crate::{DocKind, Lane, spelling};

#[derive(Deserialize)]
struct Block {
    truth_documents: RawEntries,
}

/// What an entry says of each doc that its path matches.
#[derive(Default)]
struct Stated {
    kind: Option<DocKind>,
    lane: Option<Lane>,
    realized_by: Vec<RepoPath>,
    realizes: Vec<RepoPath>,
    depends_on: Vec<RepoPath>,
}

impl Stated {
    fn read(entry: &mut Entry<'_>) -> Self {
        let [realized_by, realizes, depends_on] =
            ["realized_by", "realizes", "depends_on"].map(|key| {
                let paths = entry.take(key, "a list of paths inside the repository", paths_in);
                paths.map(|paths| paths.value).unwrap_or_default()
            });
        let kind = named(entry, "kind", DocKind::parse, &DocKind::ALL.map(DocKind::as_str));
        let lane = named(entry, "lane", Lane::parse, &Lane::ALL.map(Lane::as_str));
        Self { kind, lane, realized_by, realizes, depends_on }
    }
}

fn paths_in(value: &Value) -> Option<Vec<RepoPath>> {
    let items = match value {
        Value::Null => &[],
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    items.iter().map(|item| RepoPath::parse(item.as_str()?).ok()).collect()
}

fn named<T>(
    entry: &mut Entry<'_>,
    key: &str,
    parse: fn(&str) -> Option<T>,
    choices: &[&str],
) -> Option<T> {
    let Written { value, range } = entry.text(key)?;
    let parsed = parse(&value);
    if parsed.is_none() {
        let finding = ENTRY_INVALID.error(format!("`{value}` is not a {key}"));
        entry.report(finding.with_help(spelling::advice(&value, choices)), range);
    }
    parsed
}

impl Reader<'_> {
    pub(super) fn routed_docs(&mut self, area: &WrittenArea<'_>) -> Vec<RoutedDoc> {
        let entries = match area.fence {
            Some(fence) => self.block(fence),
            None => (self.patterns(area, Label::TruthDocuments).into_iter())
                .map(|pattern| (pattern, Stated::default()))
                .collect(),
        };
        let mut docs = Vec::new();
        for (pattern, stated) in entries {
            for path in self.matching_docs(&pattern) {
                docs.push(self.routed_doc(path, &stated, pattern.range.clone()));
            }
        }
        docs
    }

    fn block(&mut self, fence: &Fence) -> Vec<(Written<String>, Stated)> {
        let offset = fence.content.start;
        let entries = match yaml::parse::<Block>(&self.doc.text()[fence.content.clone()]) {
            Ok(block) => block.truth_documents,
            Err(error) => {
                self.problems.push(error.diagnostic(&ENTRY_INVALID, &self.doc.source, offset));
                return Vec::new();
            }
        };
        if entries.is_empty() {
            self.report(ENTRY_INVALID.error("`truth_documents` is empty"), fence.content.clone());
        }
        entries::read(
            entries,
            (self.doc, offset),
            (&ENTRY_INVALID, &mut self.problems),
            Stated::read,
        )
    }

    /// A missing file is still routed, so that deleting a doc affects its area.
    fn matching_docs(&mut self, pattern: &Written<String>) -> Vec<RepoPath> {
        let Written { value, range } = pattern;
        let Some(path) = self.accept(RepoPath::parse(value), range) else { return Vec::new() };
        let (docs, flaw) = match files::find(self.tree, &path) {
            Found::File(_) | Found::Unknown => return vec![path],
            Found::Folder => {
                (Vec::new(), format!("is a folder; `{path}/**/*.md` names the docs in it"))
            }
            Found::Outside => (Vec::new(), "leads out of the repository".to_owned()),
            Found::Missing => match self.accept(Glob::new(value), range) {
                None => return Vec::new(),
                Some(glob) if glob.is_literal() => (vec![path], "does not exist".to_owned()),
                Some(glob) => {
                    let matches = glob.select(self.tree).map(|entry| entry.path.clone());
                    let docs: Vec<_> = matches.filter(|path| is_prose(path)).collect();
                    if !docs.is_empty() {
                        return docs;
                    }
                    (docs, "matches no doc".to_owned())
                }
            },
        };
        self.report(
            DOC_MISSING.error(format!("the truth document `{value}` {flaw}")),
            range.clone(),
        );
        docs
    }

    fn routed_doc(&self, path: RepoPath, stated: &Stated, range: Range<usize>) -> RoutedDoc {
        let (kind, kind_source) = match (stated.kind, DocKind::of_path(self.workspace, &path)) {
            (Some(kind), _) => (kind, Basis::Explicit),
            (None, Some(kind)) => (kind, Basis::Inferred),
            (None, None) if stated.lane == Some(Lane::Product) => {
                (DocKind::Capability, Basis::Inferred)
            }
            (None, None) => (DocKind::Behavior, Basis::Defaulted),
        };
        let lane_source = match (stated.lane, kind_source) {
            (Some(_), _) => Basis::Explicit,
            (None, Basis::Defaulted) => Basis::Defaulted,
            (None, _) => Basis::Inferred,
        };
        RoutedDoc {
            depends_on: stated.depends_on.clone(),
            kind,
            kind_source,
            lane: stated.lane.unwrap_or(kind.lane()),
            lane_source,
            path,
            realized_by: stated.realized_by.clone(),
            realizes: stated.realizes.clone(),
            place: self.place(range),
        }
    }
}
