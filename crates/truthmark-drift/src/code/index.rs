//! Which files hold a word, found without parsing any.

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::{Source, Tree};

use super::Purpose;
use crate::name::{self, Key};

/// How a word stands in a file, at a glance. It chooses the files that are worth parsing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Plain,
    /// Before `=`, `:` or `(`, in quotes, or first on its line.
    Bound,
    /// After a keyword such as `def`.
    Declared,
    /// After a keyword such as `class`.
    Type,
}

/// Past this many searches, or words in one, it is quicker to index every word once.
const MAX_SEARCHES: usize = 6;
const MAX_WORDS: usize = 300;

#[derive(Debug, Default)]
pub struct Index {
    /// Places among the tree's entries.
    holders: FxHashMap<Key, Vec<(u32, Look)>>,
    searches: usize,
    is_whole: bool,
}

impl Index {
    pub fn holders(&mut self, tree: &Tree, word: &str) -> &[(u32, Look)] {
        self.search(tree, &[word]);
        self.holders.get(&Key::of(word)).map_or(&[], Vec::as_slice)
    }

    /// Reads the tree once for all the words that are not known yet.
    pub fn search(&mut self, tree: &Tree, words: &[&str]) {
        let is_new = |word: &&&str| !self.is_whole && !self.holders.contains_key(&Key::of(word));
        let words: FxHashSet<&str> = words.iter().filter(is_new).copied().collect();
        if words.is_empty() {
            return;
        }
        self.searches += 1;
        if self.searches > MAX_SEARCHES || words.len() > MAX_WORDS {
            return self.read_all(tree);
        }
        let keys: FxHashSet<_> = words.iter().map(Key::of).collect();
        let longest =
            words.iter().filter_map(|word| name::parts(word).into_iter().max_by_key(|it| it.len()));
        let screen = AhoCorasick::builder().ascii_case_insensitive(true).build(longest);
        let screen = screen.expect("a few hundred words fit");
        self.holders.extend(keys.iter().map(|key| (*key, Vec::new())));
        self.add(tree, |text| {
            screen.is_match(text).then(|| looks(text, |key| keys.contains(&key)))
        });
    }

    pub fn read_all(&mut self, tree: &Tree) {
        if !self.is_whole {
            (self.is_whole, self.holders) = (true, FxHashMap::default());
            self.add(tree, |text| Some(looks(text, |_| true)));
        }
    }

    fn add(&mut self, tree: &Tree, read: impl Fn(&[u8]) -> Option<FxHashMap<Key, Look>> + Sync) {
        let inspect = |bytes: &[u8]| match bytes {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                read(Source::decode("", bytes).text().as_bytes())
            }
            _ if is_binary(bytes) => None,
            _ => read(bytes),
        };
        for (file, looks) in tree.scan(|path| Purpose::of(path) != Purpose::None, inspect) {
            for (key, look) in looks {
                self.holders.entry(key).or_default().push((file as u32, look));
            }
        }
    }
}

pub fn is_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(8000)]).is_some()
}

pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'/', b'/' | b'*', ..] | [b'#' | b'*', b' ', ..])
}

/// The strongest look of each wanted word of a text.
pub fn looks(text: &[u8], is_wanted: impl Fn(Key) -> bool) -> FxHashMap<Key, Look> {
    let mut found = FxHashMap::default();
    for line in text.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii) {
        let is_comment = is_comment(line);
        name::each_word(line, |word| {
            let key = Key::of(&line[word.clone()]);
            if is_wanted(key) {
                let (before, after) = (&line[..word.start], &line[word.end..]);
                let look = if is_comment { Look::Plain } else { look(before, after) };
                let known = found.entry(key).or_insert(look);
                *known = look.max(*known);
            }
        });
    }
    found
}

fn look(before: &[u8], after: &[u8]) -> Look {
    let keyword = before.strip_suffix(b" ").and_then(|it| it.rsplit(|b| *b == b' ').next());
    match keyword.unwrap_or_default() {
        b"class" | b"struct" | b"interface" | b"enum" | b"type" | b"trait" | b"record"
        | b"module" | b"object" | b"protocol" | b"namespace" => Look::Type,
        b"def" | b"defp" | b"fn" | b"func" | b"fun" | b"function" | b"const" | b"val" | b"sub"
        | b"proc" | b"#define" => Look::Declared,
        // A method in Go: `func (s *Store) Open(`.
        _ if before.starts_with(b"func (") && before.ends_with(b") ") => Look::Declared,
        // A struct tag: `json:"max_size"`.
        _ if before.ends_with(b"on:\"") || before.ends_with(b"ml:\"") => Look::Declared,
        _ if before.is_empty() || before.ends_with(b"--") || before.ends_with(b"\"") => Look::Bound,
        _ => match after.trim_ascii_start() {
            [b'=' | b':' | b'(' | b'"' | b'\'' | b'?' | b'}', ..] => Look::Bound,
            _ => Look::Plain,
        },
    }
}
