//! Reads a ledger file. A bad line loses its own entry and no other.

use truthmark_docs::pins::{Pin, Quote, Set};
use truthmark_repo::RepoPath;

use super::{Entry, File, HEADER, Twins, VERSION};
use crate::{Judgement, Key};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Flaw {
    /// The first bad line, and words that follow "line 7".
    Line(usize, String),
    Newer(u32),
    Unreadable(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Both,
    Ours,
    Ancestor,
    Theirs,
}

pub fn parse(text: &str) -> File {
    let mut file = File::default();
    let has_conflict = read_side(text, Side::Ours, &mut file);
    if has_conflict {
        let mut theirs = File::default();
        read_side(text, Side::Theirs, &mut theirs);
        let ours: rustc_hash::FxHashMap<_, _> = file.entries.iter().map(|e| (e.key, e)).collect();
        theirs.entries.retain(|entry| ours.get(&entry.key) != Some(&entry));
        file.entries.append(&mut theirs.entries);
        let is_newer = |flaw: &&mut Flaw| matches!(flaw, Flaw::Newer(_));
        let newer = theirs.flaw.as_mut().filter(is_newer).cloned();
        file.flaw = newer.or(file.flaw).or(theirs.flaw);
    }
    if matches!(file.flaw, Some(Flaw::Newer(_))) {
        file.entries.clear();
    }
    File { is_in_conflict: has_conflict, ..file }
}

/// Reads the file as one side of a merge wrote it, and returns whether it has conflict markers.
fn read_side(text: &str, wanted: Side, file: &mut File) -> bool {
    let (mut side, mut has_conflict) = (Side::Both, false);
    let mut lines = text.lines().zip(1..).filter(|(line, _)| {
        side = match line.get(..7) {
            Some("<<<<<<<") => Side::Ours,
            Some("|||||||") => Side::Ancestor,
            Some("=======") => Side::Theirs,
            Some(">>>>>>>") => Side::Both,
            _ => return (side == Side::Both || side == wanted) && !line.trim().is_empty(),
        };
        has_conflict = true;
        false
    });
    let (header, number) = lines.next().unwrap_or(("", 1));
    let mut complain = |number, cause: &str| {
        file.flaw.get_or_insert_with(|| Flaw::Line(number, cause.to_owned()));
    };
    let mut entries = Vec::new();
    match header.trim().strip_prefix(HEADER).and_then(|version| version.trim().parse().ok()) {
        Some(VERSION) => {
            let (mut draft, mut last) = (None, number);
            for (line, number) in lines {
                last = number;
                if line.starts_with("claim ") && draft.is_some() {
                    complain(number, "starts a claim before the one above has its `by`");
                }
                match read_line(line, &mut draft) {
                    Ok(finished) => entries.extend(finished),
                    Err(cause) => {
                        complain(number, cause);
                        draft = None;
                    }
                }
            }
            if draft.is_some() {
                complain(last, "ends the file in the middle of a claim");
            }
        }
        Some(version) if version > VERSION => file.flaw = Some(Flaw::Newer(version)),
        _ => complain(number, &format!("is not `{HEADER} {VERSION}`")),
    }
    file.entries = entries;
    has_conflict
}

struct Draft {
    entry: Entry,
    has_verdict: bool,
}

/// Adds a line to the entry that is being read, and returns the entry once it is whole.
fn read_line(line: &str, draft: &mut Option<Draft>) -> Result<Option<Entry>, &'static str> {
    let (word, raw) = line.trim_start().split_once(' ').ok_or("is not a word and its value")?;
    let value = raw.trim();
    if word == "claim" {
        let entry = start(value).ok_or("has no valid key")?;
        *draft = Some(Draft { entry, has_verdict: false });
        return Ok(None);
    }
    let Draft { entry, has_verdict } = draft.as_mut().ok_or("belongs to no claim")?;
    let path = || RepoPath::try_from(value.to_owned()).map_err(|_| "has no valid path");
    match (word, entry.evidence.last_mut()) {
        _ if value.is_empty() => return Err("has no value"),
        ("|", Some(Pin::Quote(quote))) => {
            quote.text.extend([if quote.text.is_empty() { "" } else { "\n" }, raw.trim_end()]);
        }
        ("|", Some(Pin::Set(set))) => set.members.push(value.to_owned()),
        ("copies", Some(Pin::Quote(quote))) => {
            quote.copies = value.parse().map_err(|_| "has no number")?;
        }
        ("pattern", Some(Pin::Set(set))) => set.pattern = Some(value.to_owned()),
        ("quote", _) => {
            entry.evidence.push(Pin::Quote(Quote {
                path: path()?,
                text: String::new(),
                copies: 0,
            }));
        }
        ("exists", _) => entry.evidence.push(Pin::Exists(path()?)),
        ("missing", _) => entry.evidence.push(Pin::Missing(path()?)),
        ("absent", _) => entry.evidence.push(Pin::Absent(value.to_owned())),
        ("set", _) => {
            let set = Set { glob: value.to_owned(), pattern: None, members: Vec::new() };
            entry.evidence.push(Pin::Set(set));
        }
        ("twins", _) if value == "in other docs" => entry.twins = Twins::InOtherDocs,
        ("twins", _) if value == "in this doc" => entry.twins = Twins::InThisDoc,
        ("verdict", _) if !*has_verdict => {
            let known = Judgement::ALL.into_iter().find(|known| known.as_str() == value);
            (entry.verdict, *has_verdict) = (known.ok_or("has no known verdict")?, true);
        }
        ("why", _) => value.clone_into(&mut entry.why),
        ("by", _) if !*has_verdict => return Err("ends a claim that has no verdict"),
        ("by", _) => {
            value.clone_into(&mut entry.by);
            return draft.take().map(|draft| finish(draft.entry)).transpose();
        }
        _ => return Err("does not belong here"),
    }
    Ok(None)
}

fn start(value: &str) -> Option<Entry> {
    let (key, label) = value.split_once(' ').unwrap_or((value, ""));
    let (words, context) = key.split_once('.').filter(|(a, b)| (a.len(), b.len()) == (16, 8))?;
    Some(Entry {
        key: Key {
            words: u64::from_str_radix(words, 16).ok()?,
            context: u32::from_str_radix(context, 16).ok()?,
        },
        label: label.to_owned(),
        twins: Twins::None,
        verdict: Judgement::Unknown,
        why: String::new(),
        evidence: Vec::new(),
        by: String::new(),
    })
}

fn finish(mut entry: Entry) -> Result<Entry, &'static str> {
    let is_empty = |pin: &mut Pin| match pin {
        Pin::Quote(quote) => quote.text.is_empty(),
        Pin::Set(set) => {
            set.members.sort();
            set.members.is_empty()
        }
        _ => false,
    };
    let lacks_evidence = entry.verdict.needs_evidence() && entry.evidence.is_empty();
    if lacks_evidence || entry.evidence.iter_mut().any(is_empty) {
        return Err("ends a claim whose evidence is missing");
    }
    Ok(entry)
}
