//! Paths: in prose, on command lines, in links and in drawn trees.

use std::ops::Range;
use std::sync::Arc;

use truthmark_docs::classify::language;
use truthmark_markup::Link;
use truthmark_repo::split_name;

use super::list::ListKind;
use super::text::Text;
use super::{About, Reader, Tone};
use crate::name::in_word;

#[derive(Debug, Clone)]
pub struct PathClaim {
    /// With the folders above it, if it is in a drawn tree.
    pub path: String,
    pub written: Written,
    /// Where an earlier `cd` led.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Written {
    Prose,
    Span,
    Argument,
    /// The script that a command runs.
    Run,
    /// `@path` in an agent's instructions.
    Import,
    /// With the paths of the whole drawing.
    Tree(Arc<[String]>),
    /// In a link to a file on a forge, with the repository's name there.
    Forge(String),
}

pub fn has_extension(word: &str) -> bool {
    let name = split_name(word).1;
    name.contains('.') && language(name).is_some()
}

/// Whether a word may be a path of a repository, and not a URL, a placeholder or the reader's home.
pub fn is_path(word: &str) -> bool {
    let file = without_place(word);
    let is_plain = file.chars().all(|c| in_word(c) || "-./*+".contains(c)) && !file.contains("...");
    is_plain && file.contains(char::is_alphabetic) && (file.contains('/') || has_extension(file))
}

/// `a.py` for `a.py:12`, `a.py#L3` and `a.py::test_it`.
fn without_place(word: &str) -> &str {
    word.split_once([':', '#']).map(|it| it.0).filter(|it| has_extension(it)).unwrap_or(word)
}

impl Reader<'_> {
    pub(super) fn add_path(
        &mut self,
        text: &Text,
        word: &str,
        written: Written,
        folder: Option<&str>,
    ) {
        let (path, tone) = (without_place(word), text.tone(text.range_of(word).start));
        let link = text.piece_at(text.range_of(word).start).and_then(|it| it.inline?.link.as_ref());
        if !is_path(word) || link.is_some_and(|it| it.target.contains("://")) {
            return;
        }
        let symbol = word.rsplit([':', '#']).next().filter(|_| path.len() < word.len());
        let is_name = |it: &&str| crate::name::is_compound(it) && it.chars().all(in_word);
        if let Some(symbol) = symbol.filter(is_name) {
            let about = About::Location { path: path.to_owned(), is_evidence: false };
            self.add(about, symbol, text.locate(text.range_of(symbol)), tone);
        }
        let claim = PathClaim { path: path.to_owned(), written, folder: folder.map(str::to_owned) };
        let is_folder = claim.written == Written::Span && !has_extension(path);
        self.add(About::Path(claim), path, text.locate(text.range_of(path)), tone);
        if is_folder {
            self.read_folder_count(text, word, path);
        }
    }

    pub(super) fn read_link(&mut self, link: &Link) {
        let range = link.target_range.clone();
        if self
            .claims
            .last()
            .is_some_and(|claim| claim.range.start >= range.start && claim.range.end <= range.end)
        {
            return;
        }
        match link.target.contains("://") {
            true => self.read_url(&link.target, range),
            false => self.add(About::Link, &link.target, range, Tone::default()),
        }
    }

    /// `host/owner/name/blob/main/src/a.py` follows the branch, as a link to a commit does not.
    pub(super) fn read_url(&mut self, url: &str, range: Range<usize>) {
        let address = url.split_once("://").map_or(url, |it| it.1);
        let parts: Vec<_> =
            address.split(['#', '?']).next().unwrap_or(address).splitn(6, '/').collect();
        if let [_, _, name, "blob" | "tree", "main" | "master" | "HEAD", path] = parts[..]
            && let Some(at) = self.doc.text()[range.clone()]
                .rfind(path)
                .filter(|_| !path.is_empty() && !path.contains('%'))
        {
            let claim = PathClaim {
                path: path.to_owned(),
                written: Written::Forge(name.to_owned()),
                folder: None,
            };
            self.add(
                About::Path(claim),
                path,
                range.start + at..range.start + at + path.len(),
                Tone::default(),
            );
        }
    }

    /// Reads a block as a drawing of folders, if it is one.
    pub(super) fn read_tree(&mut self, text: &Text) -> bool {
        let is_branch =
            |line: &&str| ["├─", "└─", "|--", "`-- "].iter().any(|it| line.contains(it));
        let branches = text.text.lines().filter(is_branch).count();
        // Without lines, only its indents and its names make it a drawing.
        let is_entry = |line: &&str| {
            line.split_whitespace().next().is_some_and(|it| {
                it.ends_with('/') && it.len() > 1
                    || has_extension(it) && is_path(it) && !it.starts_with("./")
            })
        };
        let lines = || text.text.lines().filter(|it| !it.trim().is_empty());
        let is_indented = lines().filter(is_entry).count() * 4 >= lines().count().max(5) * 3
            && lines().any(|it| it.split_whitespace().next().is_some_and(|it| it.ends_with('/')));
        let is_lined = branches >= 2 && branches * 3 >= text.pieces.len();
        if !is_lined && !is_indented {
            return false;
        }
        let is_branch = |line: &&str| if is_lined { is_branch(line) } else { is_entry(line) };
        let (mut parents, mut entries) = (Vec::<(usize, String)>::new(), Vec::new());
        for line in text.text.lines() {
            let rest = line.trim_start_matches(|c: char| {
                !in_word(c) && !matches!(c, '.' | '#' | '<' | '[' | '{' | '*')
            });
            let word = rest.split_whitespace().next().unwrap_or_default();
            let depth = line[..line.len() - rest.len()].chars().count();
            if word.is_empty() || word.starts_with('#') || depth > 0 && !is_branch(&line) {
                continue;
            }
            parents.retain(|(above, _)| *above < depth);
            let parent = parents.last().map_or("", |it| it.1.as_str()).to_owned();
            let path = format!("{parent}/{word}").trim_matches('/').to_owned();
            parents.push((depth, path.clone()));
            entries.push((word, parent, path));
        }
        let all: Arc<[String]> = entries.iter().map(|it| it.2.clone()).collect();
        // A single root may be any name for the checkout.
        let has_roots = entries.iter().filter(|it| it.1.is_empty()).count() > 2;
        for (word, _, path) in entries.iter().filter(|it| {
            (has_roots || !it.1.is_empty())
                && (is_path(&it.2) || it.0.ends_with('/') && is_path(it.0))
        }) {
            let (range, written) = (text.range_of(word), Written::Tree(all.clone()));
            let claim = PathClaim { path: path.clone(), written, folder: None };
            self.add(About::Path(claim), *word, text.locate(range.clone()), text.tone(range.start));
            if !has_extension(word) {
                self.read_folder_count(text, word, path);
            }
        }
        entries.sort_by(|a, b| a.1.cmp(&b.1));
        for children in
            entries.chunk_by(|a, b| a.1 == b.1).filter(|it| it.iter().all(|it| is_path(&it.2)))
        {
            let first = text.locate(text.range_of(children[0].0));
            self.add_list(
                ListKind::Paths,
                children.iter().map(|it| it.2.clone()).collect(),
                self.block,
                first,
            );
        }
        true
    }
}
