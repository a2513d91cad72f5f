//! The lines that a change removed and added, and those around them.

use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::{Change, Entry, Error, Repo, Result, Source};

use crate::terms;

/// A larger file is data, and counts only by its path.
const MAX_BYTES: usize = 1 << 20;
const MAX_LINES: usize = 3000;
const MAX_LINE_BYTES: usize = 400;
const CONTEXT_LINES: usize = 6;

/// Both sides of a changed file.
pub struct Sides {
    before: Source,
    after: Source,
}

/// Lines are compared as a bag and without their indentation, so moved code is no change.
#[derive(Debug, Default)]
pub struct Diff<'s> {
    pub removed: Vec<&'s str>,
    pub added: Vec<&'s str>,
    /// The unchanged lines nearby, and the heads of the declarations that enclose a change.
    pub context: Vec<&'s str>,
}

impl Sides {
    pub fn read(repo: &Repo, change: &Change) -> Result<Self> {
        let side = |entry: &Option<Entry>| {
            let bytes = match entry.as_ref().map(|entry| repo.content(entry)) {
                None | Some(Err(Error::TooLarge(_))) => Vec::new(),
                Some(read) => read?,
            };
            let source = Source::decode("", &bytes).with_bare_cr_as_lf();
            let is_text = bytes.len() <= MAX_BYTES && !source.text().contains('\0');
            Ok::<_, Error>(is_text.then_some(source))
        };
        let empty = || (Source::new("", ""), Source::new("", ""));
        let (before, after) = side(&change.before)?.zip(side(&change.after)?).unwrap_or_else(empty);
        Ok(Self { before, after })
    }

    pub fn diff(&self) -> Diff<'_> {
        let [before, after] =
            [&self.before, &self.after].map(|side| Vec::from_iter(side.text().lines()));
        let (gone, new) = (missing_from(&after, &before), missing_from(&before, &after));
        let mut context = surroundings(&after, &new);
        let known: FxHashSet<_> = context.iter().copied().collect();
        context.extend(surroundings(&before, &gone).into_iter().filter(|it| !known.contains(it)));
        Diff {
            removed: clipped(gone.iter().map(|&at| before[at])),
            added: clipped(new.iter().map(|&at| after[at])),
            context: clipped(context.into_iter()),
        }
    }
}

fn clipped<'s>(lines: impl Iterator<Item = &'s str>) -> Vec<&'s str> {
    lines.take(MAX_LINES).map(|line| &line[..line.floor_char_boundary(MAX_LINE_BYTES)]).collect()
}

/// The positions of the `lines` that `other` lacks.
fn missing_from(other: &[&str], lines: &[&str]) -> Vec<usize> {
    // Without the common ends, the surplus copy of a repeated line is found where the edit was.
    let head = other.iter().zip(lines).take_while(|(a, b)| a == b).count();
    let ends = other[head..].iter().rev().zip(lines[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let mut stock = FxHashMap::<&str, isize>::default();
    for line in &other[head..other.len() - tail] {
        *stock.entry(line.trim()).or_default() += 1;
    }
    let mut is_missing = |line| {
        let left = stock.entry(line).or_default();
        *left -= 1;
        *left < 0
    };
    let has_words = |at: &usize| lines[*at].contains(char::is_alphanumeric);
    (head..lines.len() - tail)
        .filter(has_words)
        .filter(|&at| is_missing(lines[at].trim()))
        .collect()
}

/// A line encloses another if it is the last above it with less indentation.
fn surroundings<'s>(lines: &[&'s str], changed: &[usize]) -> Vec<&'s str> {
    let mut is_near = vec![false; lines.len()];
    let mut enclosing: Vec<(usize, usize)> = Vec::new();
    let mut next = 0;
    for &target in changed {
        for (at, line) in lines.iter().enumerate().take(target + 1).skip(next) {
            // `) -> Result<()> {` closes a head that began further up.
            if !line.trim_start().starts_with([')', '{']) && line.contains(char::is_alphanumeric) {
                let indent = line.len() - line.trim_start().len();
                enclosing.truncate(enclosing.partition_point(|&(outer, _)| outer < indent));
                enclosing.push((indent, at));
            }
        }
        next = target + 1;
        enclosing.iter().for_each(|&(_, at)| is_near[at] = true);
        let end = lines.len().min(target + CONTEXT_LINES + 1);
        is_near[target.saturating_sub(CONTEXT_LINES)..end].fill(true);
    }
    changed.iter().for_each(|&at| is_near[at] = false);
    lines.iter().zip(is_near).filter_map(|(line, is_near)| is_near.then_some(*line)).collect()
}

/// Whether an edit to a doc may answer a change to some code: it changes what a passage says, and
/// that passage shares a word with the code. A typo, a new date or rewrapping does not.
pub fn is_related_edit(repo: &Repo, doc: &Change, code: &[&Change]) -> Result<bool> {
    let sides = Sides::read(repo, doc)?;
    let Diff { mut removed, mut added, .. } = sides.diff();
    for lines in [&mut removed, &mut added] {
        lines
            .retain(|line| !line.starts_with("last_reviewed:") && !line.trim().starts_with("<!--"));
    }
    if says_the_same(&removed, &added) {
        return Ok(false);
    }
    let edited: FxHashSet<_> =
        removed.iter().chain(&added).flat_map(|line| telling_words(line)).collect();
    for change in code {
        let sides = Sides::read(repo, change)?;
        let Diff { removed, added, context } = sides.diff();
        let name = change.path.file_name().split('.').take(1);
        let mut words =
            [removed, added, context].into_iter().flatten().chain(name).flat_map(telling_words);
        if words.any(|word| edited.contains(&word)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Less the words that any sentence shares with a comment or a keyword.
fn telling_words(line: &str) -> impl Iterator<Item = terms::Term> {
    const COMMON: [&str; 12] =
        ["the", "and", "for", "not", "this", "that", "with", "from", "are", "new", "use", "all"];
    let tokens = terms::tokens(line).map(|token| &line[token]);
    let is_telling = |token: &&str| match token.parse::<u64>() {
        Ok(_) => true,
        Err(_) => {
            token.len() > 2 && !COMMON.iter().any(|common| common.eq_ignore_ascii_case(token))
        }
    };
    tokens.filter(is_telling).flat_map(terms::words)
}

/// The same words, but for letter case, punctuation and one misspelling.
fn says_the_same(removed: &[&str], added: &[&str]) -> bool {
    let [old, new] = [removed, added].map(|lines| lines.join(" ").to_lowercase());
    let [old, new] = [&old, &new].map(|text| {
        text.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
    });
    let is_typo = |old: &str, new: &str| {
        let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        is_word(old) && is_word(new) && strsim::osa_distance(old, new) == 1
    };
    match (&missing_from(&new, &old)[..], &missing_from(&old, &new)[..]) {
        ([], []) => true,
        (&[gone], &[came]) => is_typo(old[gone], new[came]),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distant_head_is_context_and_moved_lines_are_no_change() {
        let text = |top: &str, limit| {
            let body = "        step()\n".repeat(20);
            format!(
                "{top}class Oven:\n    def heat(self):\n        pass\n    def bake(self):\n{body}        wait({limit})\n"
            )
        };
        let (before, after) = (text("a = 1\nb = 2\n", 30), text("b = 2\na = 1\n", 45));
        let sides = Sides { before: Source::new("", before), after: Source::new("", after) };
        let Diff { removed, added, mut context } = sides.diff();
        assert_eq!((removed, added), (vec!["        wait(30)"], vec!["        wait(45)"]));
        context.dedup();
        assert_eq!(context, ["class Oven:", "    def bake(self):", "        step()"]);
    }
}
