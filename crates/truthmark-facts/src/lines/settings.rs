//! Files of keys and values: INI, Java properties, dotenv, and a Dockerfile's variables.

use super::Entry;
use crate::facts::LONGEST_OWNER;
use crate::names::is_key;
use crate::{Facts, Kind};

/// Each key holds a copy of the names above it.
const LONGEST_HEADING: usize = 200;

/// Each variable of a line hashes the rest of it.
const MOST_VARIABLES: usize = 256;

/// `key = value`, under a `[section]` or in a `block {`. Dots nest, as they do in TOML.
pub fn keys(entries: &[Entry], facts: &mut Facts) -> Option<()> {
    let mut blocks: Vec<&str> = Vec::new();
    let mut unread = 0;
    for entry in entries {
        let head = entry.head();
        let is_short = head.len() <= LONGEST_HEADING;
        let block = head
            .strip_suffix('{')
            .filter(|_| is_short)
            .map(|it| it.trim_end_matches([' ', '=', ':']));
        if let Some(section) =
            head.strip_prefix('[').filter(|_| is_short).and_then(|it| it.strip_suffix(']'))
        {
            nested(entry, &[], section.trim(), "", facts);
            blocks = vec![section.trim()];
        } else if let Some(block) = block.filter(|it| is_key(it)) {
            nested(entry, &blocks, block, "", facts);
            blocks.push(block);
        } else if head == "}" {
            blocks.pop();
        } else if let Some((key, value)) = pair(head, &['=', ':']) {
            nested(entry, &blocks, key, value, facts);
        } else if !head.starts_with(['!', '/']) {
            // Some formats start comments so, and an indented word is an item of the value above.
            unread += usize::from(head.contains(' ') || head == entry.lines[0].code);
        }
    }
    // Many a `.conf` has a syntax of its own.
    (unread * 5 <= entries.len()).then_some(())
}

fn nested(entry: &Entry, blocks: &[&str], path: &str, value: &str, facts: &mut Facts) {
    let outer = blocks.iter().flat_map(|block| block.split('.')).take(LONGEST_OWNER);
    let mut owner: Vec<_> = outer.map(str::to_owned).collect();
    let mut parts = path.splitn(LONGEST_OWNER, '.').filter(|it| !it.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let mut entry = entry.clone();
        entry.owner = owner.as_slice().into();
        entry.setting(part, Kind::Key, if parts.peek().is_none() { value } else { "" }, facts);
        owner.push(part.to_owned());
    }
}

pub fn variables(entries: &[Entry], facts: &mut Facts) -> Option<()> {
    for entry in entries {
        if let Some((name, value)) = pair(entry.head().trim_start_matches("export "), &['=']) {
            entry.setting(name, Kind::Env, value, facts);
        }
    }
    Some(())
}

/// `ENV A=1 B="2 3"`, `ENV A 1` and `ARG A`.
pub fn dockerfile(entries: &[Entry], facts: &mut Facts) -> Option<()> {
    for entry in entries {
        let Some((instruction, first)) = entry.head().split_once([' ', '\t']) else { continue };
        if !["env", "arg"].iter().any(|it| instruction.eq_ignore_ascii_case(it)) {
            continue;
        }
        let (name, value) = first.trim().split_once([' ', '\t']).unwrap_or((first.trim(), ""));
        if is_key(name) {
            entry.setting(name, Kind::Env, value.trim(), facts);
            continue;
        }
        for line in entry.split() {
            for (name, value) in words(line.head()).filter_map(|word| pair(word, &['='])) {
                line.setting(name, Kind::Env, value, facts);
            }
        }
    }
    Some(())
}

fn pair<'t>(text: &'t str, separators: &[char]) -> Option<(&'t str, &'t str)> {
    let (key, value) = text.split_once(separators)?;
    Some((key.trim(), value.trim())).filter(|(key, _)| is_key(key))
}

/// Splits at the spaces outside double quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let parts = move |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    line.split(parts).take(MOST_VARIABLES)
}
