//! The code that a doc cites: in `source_of_truth`, under Source References, and in evidence blocks.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use truthmark_repo::{Category, Diagnostic, Glob, RepoPath, Rule, Tree, yaml};

use crate::classify::is_product_name;
use crate::classify::language;
use crate::entries::{self, RawEntries};
pub use crate::markdown::Written;
use crate::markdown::{Document, Fence, Frontmatter, LocalTarget, list_item, locate, range_in};
use crate::pins::{Pin, Set};

/// What each of some docs cites.
pub type Citations = FxHashMap<RepoPath, Vec<Citation>>;

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub citations: Vec<Citation>,
    /// The entries of evidence blocks that have no `path`.
    pub pins: Vec<Written<Pin>>,
    /// Entries that could not be read.
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CitedIn {
    Frontmatter,
    SourceReferences,
    EvidenceBlock,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Citation {
    pub origin: CitedIn,
    /// A file, folder or glob, without any `#fragment` or `:line`.
    pub path: Written<String>,
    pub symbol: Option<Written<String>>,
    pub quote: Option<Written<String>>,
    pub start_line: Option<Written<usize>>,
    pub end_line: Option<Written<usize>>,
    pub content_hash: Option<Written<String>>,
}

impl Evidence {
    pub fn of(doc: &Document) -> Self {
        Self::with_frontmatter(doc, &doc.frontmatter().unwrap_or_default())
    }

    pub(crate) fn with_frontmatter(doc: &Document, frontmatter: &Frontmatter) -> Self {
        let mut evidence = Self::default();
        evidence.read_frontmatter(doc, frontmatter);
        evidence.read_source_references(doc);
        for fence in doc.outline.fences.iter().filter(|fence| is_evidence_block(doc, fence)) {
            evidence.read_block(doc, fence);
        }
        evidence
    }

    fn read_frontmatter(&mut self, doc: &Document, frontmatter: &Frontmatter) {
        const KEY: &str = "source_of_truth";
        let items = match frontmatter.get(KEY) {
            Some(Value::Array(items)) => items.as_slice(),
            Some(one) => std::slice::from_ref(one),
            None => return,
        };
        let mut rest = frontmatter.range_of(KEY).start..frontmatter.range.end;
        for item in items.iter().filter_map(Value::as_str) {
            let range = locate(doc.text(), rest.clone(), item);
            rest.start = range.start;
            self.citations.extend(Citation::new(CitedIn::Frontmatter, item, range));
        }
    }

    fn read_source_references(&mut self, doc: &Document) {
        let mut headings = doc.outline.headings.iter();
        let Some(heading) = headings.find(|h| h.text.eq_ignore_ascii_case("Source References"))
        else {
            return;
        };
        let links = &doc.links;
        for (_, line) in doc.live_lines(heading.range.end..heading.section.end) {
            let Some(item) = list_item(line) else { continue };
            let start = range_in(doc.text(), item).start;
            let citation = match links.binary_search_by_key(&start, |link| link.range.start) {
                Ok(index) => LocalTarget::parse(&links[index].target).and_then(|target| {
                    let range = links[index].target_range.clone();
                    Citation::new(CitedIn::SourceReferences, &target.path, range)
                }),
                Err(_) => leading_path(item).and_then(|path| {
                    let unescaped = path.replace("\\*", "*").replace("\\_", "_");
                    Citation::new(CitedIn::SourceReferences, &unescaped, range_in(doc.text(), path))
                }),
            };
            self.citations.extend(citation);
        }
    }

    fn read_block(&mut self, doc: &Document, fence: &Fence) {
        #[derive(Deserialize)]
        struct Block {
            evidence: Option<RawEntries>,
        }
        let offset = fence.content.start;
        let mut raw = match yaml::parse::<Block>(&doc.text()[fence.content.clone()]) {
            Ok(block) => block.evidence.unwrap_or_default(),
            Err(error) => {
                return self.problems.push(error.diagnostic(&INVALID, &doc.source, offset));
            }
        };
        self.read_pins(&mut raw, (doc, offset));
        let read = entries::read(raw, (doc, offset), (&INVALID, &mut self.problems), |entry| {
            let lines = ["start_line", "end_line"].map(|key| entry.line_number(key));
            (entry.text("symbol"), entry.text("quote"), lines, entry.text("content_hash"))
        });
        for (path, (symbol, quote, [start, end], content_hash)) in read {
            let cited = Citation::new(CitedIn::EvidenceBlock, &path.value, path.range);
            self.citations.extend(cited.map(|cited| Citation {
                symbol,
                quote,
                start_line: start.or(cited.start_line),
                end_line: end.or(cited.end_line),
                content_hash,
                ..cited
            }));
        }
    }

    /// Takes the entries that name no `path` out of `raw`.
    fn read_pins(&mut self, raw: &mut RawEntries, place: (&Document, usize)) {
        for key in ["exists", "missing", "absent", "set"] {
            let chosen = raw.extract_if(.., |entry| entry.value.contains_key(key)).collect();
            let flaws = (&INVALID, &mut self.problems);
            let read = entries::read_by(key, chosen, place, flaws, |entry| {
                let texts = |value: &Value| -> Option<BTreeSet<_>> {
                    let text =
                        |one: &Value| one.as_str().map_or_else(|| one.to_string(), str::to_owned);
                    Some(value.as_array()?.iter().map(text).collect())
                };
                (key == "set")
                    .then(|| (entry.text("pattern"), entry.take("members", "a list", texts)))
            });
            for (Written { value, range }, of_set) in read {
                let pin = match of_set {
                    Some((pattern, Some(members))) if !members.value.is_empty() => {
                        Ok(Pin::Set(Set {
                            glob: value,
                            pattern: pattern.map(|pattern| pattern.value),
                            members: Vec::from_iter(members.value),
                        }))
                    }
                    Some(_) => Err("a `set` needs its `members`".to_owned()),
                    None if key != "absent" => {
                        let pin = if key == "exists" { Pin::Exists } else { Pin::Missing };
                        RepoPath::parse(&value).map(pin).map_err(|error| error.to_string())
                    }
                    None if value.contains(char::is_alphanumeric) => Ok(Pin::Absent(value)),
                    None => Err("`absent` needs a word".to_owned()),
                };
                match pin {
                    Ok(value) => self.pins.push(Written { value, range }),
                    Err(flaw) => self.problems.push(INVALID.error(flaw).at(&place.0.source, range)),
                }
            }
        }
    }
}

fn is_evidence_block(doc: &Document, fence: &Fence) -> bool {
    let mut lines = doc.text()[fence.content.clone()].lines();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let top = lines.clone().find(|line| !line.trim().is_empty()).map(indent);
    matches!(fence.language.as_str(), "yaml" | "yml")
        && lines.any(|line| line.trim_start().starts_with("evidence:") && Some(indent(line)) == top)
}

/// The path that opens a bullet, less any remark after it. `None` for prose such as `None.`
fn leading_path(item: &str) -> Option<&str> {
    let bold = item.strip_prefix("**").filter(|rest| !rest.starts_with('/'));
    let item = bold.and_then(|rest| rest.split("**").next()).unwrap_or(item);
    if let Some(quoted) = item.strip_prefix('`') {
        return quoted.split('`').next().filter(|path| path.contains('/') || is_file_name(path));
    }
    let mut words = item.split_whitespace().map(|word| word.trim_end_matches([',', ':', ';', '.']));
    let first = words.next()?;
    let is_alone = words.clone().next().is_none();
    if !first.contains('/') {
        // `Node.js streams` is prose.
        return (is_file_name(first) && (is_alone || !is_product_name(first))).then_some(first);
    }
    if has_extension(first) || first.ends_with(['/', '*']) {
        return Some(first);
    }
    // A path may hold spaces, so it runs to the first word that ends in an extension.
    let mut name_words = words.take(3).take_while(|word| word.starts_with(char::is_alphanumeric));
    match name_words.find(|word| has_extension(word)) {
        Some(last) => Some(&item[..range_in(item, last).end]),
        None => (is_alone && !first.eq_ignore_ascii_case("n/a")).then_some(first),
    }
}

/// Tells `Cargo.toml` from `Session.open`.
fn is_file_name(word: &str) -> bool {
    let name = word.split(['#', ':']).next().unwrap_or(word);
    language(name).is_some()
        || (name.starts_with('.') && has_extension(name))
        || name.ends_with(".txt")
        || name.ends_with(".lock")
}

fn has_extension(word: &str) -> bool {
    let name = word.split(['#', ':']).next().unwrap_or(word);
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
    })
}

impl Citation {
    /// `None` for a URL or a placeholder.
    fn new(origin: CitedIn, written: &str, range: Range<usize>) -> Option<Self> {
        let (address, fragment) = written.split_once('#').unwrap_or((written, ""));
        let (path, suffix) = match address.split_once(':') {
            Some((path, suffix)) if has_extension(path) || language(path).is_some() => {
                (path, suffix)
            }
            _ => (address, ""),
        };
        if path.is_empty() || LocalTarget::parse(path).is_none() {
            return None;
        }
        let lines = line_span(fragment).or_else(|| line_span(&format!("L{suffix}")));
        let line = |value| Written { value, range: range.clone() };
        let is_verbatim = range.len() == written.len();
        let end = if is_verbatim { range.start + path.len() } else { range.end };
        Some(Self {
            origin,
            path: Written { value: path.to_owned(), range: range.start..end },
            symbol: None,
            quote: None,
            start_line: lines.map(|(start, _)| line(start)),
            end_line: lines.map(|(_, end)| line(end)),
            content_hash: None,
        })
    }

    /// The places that the path may mean, the likelier first. Empty if it leaves the repository.
    pub fn candidates(&self, doc: &RepoPath) -> Vec<RepoPath> {
        let path = self.path.value.as_str();
        if let Some(from_top) = path.strip_prefix('/') {
            return RepoPath::parse(from_top).into_iter().collect();
        }
        let mut places = [RepoPath::parse(path), doc.sibling(path)];
        if path.starts_with("./") || !path.contains('/') {
            places.reverse();
        }
        let mut places: Vec<_> = places.into_iter().flatten().collect();
        places.dedup();
        places
    }

    /// The file or folder that is cited, if the tree has it.
    pub fn resolve(&self, doc: &RepoPath, tree: &Tree) -> Option<RepoPath> {
        let exists = |place: &RepoPath| tree.get(place).is_some() || tree.is_folder(place);
        self.candidates(doc).into_iter().find(exists)
    }

    /// What the citation covers: the path that exists, or else each way to read it.
    pub fn globs(&self, doc: &RepoPath, tree: &Tree) -> Vec<Glob> {
        let places = self.resolve(doc, tree).map_or_else(|| self.candidates(doc), |one| vec![one]);
        places.iter().filter_map(|place| Glob::new(place).ok()).collect()
    }
}

/// The lines that `L3` or `L3-L9` names.
pub(crate) fn line_span(fragment: &str) -> Option<(usize, usize)> {
    let lines = fragment.strip_prefix('L')?;
    let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
    let number = |text: &str| text.trim_start_matches('L').split(['C', ':']).next()?.parse().ok();
    Some((number(start)?, number(end)?))
}

pub(crate) const INVALID: Rule = Rule {
    code: "evidence-invalid",
    category: Category::SourceTraceability,
    summary: "An evidence block cannot be read",
    explanation: "A `yaml` fence with the key `evidence` is not YAML, or one of its entries has no \
        `path`, an unknown key or a value of the wrong kind. Such an entry would prove nothing.",
    help: "an entry has `exists`, `missing`, `absent`, `set` with `members`, or a `path`, which may \
        add `quote`, `symbol`, `start_line`, `end_line` and `content_hash`",
};
