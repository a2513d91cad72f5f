//! Which lines a diff shows.

use std::collections::BTreeMap;
use std::ops::Range;

/// The lines of one hunk, its context included, before and after.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The hunks of each file. A file whose name git has to quote has none.
#[derive(Debug, Clone, Default)]
pub struct DiffLines(BTreeMap<String, Vec<Hunk>>);

impl DiffLines {
    pub(crate) fn parse(diff: &str) -> Self {
        let mut files = BTreeMap::new();
        for section in diff.split("\ndiff --git ") {
            let mut header = section.lines().take_while(|line| !line.starts_with("@@"));
            let path = header.find_map(|line| line.strip_prefix("+++ b/"));
            let hunks = section.split('\n').filter_map(hunk).collect();
            files.extend(path.map(|path| (path.trim_end_matches('\t').to_owned(), hunks)));
        }
        Self(files)
    }

    pub(crate) fn hunks(&self, path: &str) -> &[Hunk] {
        self.0.get(path).map_or(&[], Vec::as_slice)
    }

    /// Whether the diff shows this line of the candidate.
    pub fn shows(&self, path: &str, line: usize) -> bool {
        self.hunks(path).iter().any(|hunk| hunk.new.contains(&line))
    }
}

/// `@@ -3,7 +3 @@`
fn hunk(line: &str) -> Option<Hunk> {
    let (old, new) = line.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let range = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let start: usize = start.parse().ok()?;
        Some(start..start + length.parse::<usize>().ok()?)
    };
    Some(Hunk { old: range(old)?, new: range(new)? })
}
