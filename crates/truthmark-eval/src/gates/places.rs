//! Whether a report names a place in the code, in any of the ways that reviewers write one.

use std::sync::LazyLock;

use regex::Regex;
use truthmark_repo::RepoPath;

use crate::catalog::place::Place;

/// Reviewers cite the line that opens a statement, or one beside it.
const NEAR_LINES: usize = 3;
/// A wider range points at nothing.
const WIDEST_RANGE: usize = 60;

/// `a.py:12`, `a.py#L12-L14`, `a.py(12)`, `lines 12 to 14`, `"line": 12` and `| 12 |`.
static LINES: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r#"[a-z][`*]*[:(]\s?~?|\bL|\blines?[\s"':=*`~]*|\|\s*"#;
    let pattern = format!(r"(?i)(?:{lead})(\d+)(?:\s*(?:-|–|\.\.|to)\s*L?(\d+))?\b");
    Regex::new(&pattern).expect("the pattern is valid")
});

static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\w./\\@+-]*\w").expect("the pattern is valid"));

/// `files` are all of the repository's, which decide what a short name such as `core.py` means.
pub fn is_named(place: &Place, report: &str, files: &[&RepoPath]) -> bool {
    let mentions = mentions(report, &place.file, files);
    if !mentions.iter().any(|mention| mention.is_wanted) {
        return false;
    }
    let mut words = report.split(|c: char| !c.is_alphanumeric() && c != '_');
    if place.lines.is_empty() && place.symbols.is_empty()
        || words.any(|word| place.symbols.iter().any(|symbol| symbol == word))
    {
        return true;
    }
    LINES.captures_iter(report).any(|found| {
        let number = |group| found.get(group)?.as_str().parse::<usize>().ok();
        let (Some(first), Some(digits)) = (number(1), found.get(1)) else { return false };
        let last = number(2).unwrap_or(first).max(first);
        let is_near = place.lines.iter().any(|wanted| {
            first <= wanted.end().saturating_add(NEAR_LINES)
                && *wanted.start() <= last.saturating_add(NEAR_LINES)
                && last - first <= WIDEST_RANGE.max(wanted.end() - wanted.start())
        });
        is_near && owner(&mentions, report, digits.start(), digits.end())
    })
}

/// A file's name in the report.
struct Mention {
    start: usize,
    is_wanted: bool,
}

fn mentions(report: &str, wanted: &RepoPath, files: &[&RepoPath]) -> Vec<Mention> {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let mention = |word: regex::Match| {
        let name = word.as_str().replace('\\', "/");
        let name = name.trim_start_matches("./");
        // The longest path that an absolute name ends with, or else any that a short name ends.
        let whole = files.iter().filter(|file| ends_with(name, file)).max_by_key(|file| file.len());
        let is_wanted = match whole {
            Some(file) => *file == wanted,
            None if files.iter().any(|file| ends_with(file, name)) => ends_with(wanted, name),
            None => return None,
        };
        Some(Mention { start: word.start(), is_wanted })
    };
    let could_be_file = |word: &regex::Match| {
        word.as_str().contains(['.', '/']) || word.as_str() == wanted.as_str()
    };
    WORD.find_iter(report).filter(could_be_file).filter_map(mention).collect()
}

/// Whether a line number is the wanted file's. It belongs to the file that was named last, except
/// in "line 12 of a.py".
fn owner(mentions: &[Mention], report: &str, start: usize, end: usize) -> bool {
    let (earlier, later) = mentions.split_at(mentions.partition_point(|m| m.start < start));
    let is_joined = |next: &&Mention| {
        let between = report.get(end..next.start).unwrap_or_default();
        let last = between.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        between.len() < 20 && matches!(last.trim_matches([' ', '`', '*', '[']), "of" | "in")
    };
    later.first().filter(is_joined).or(earlier.last()).is_some_and(|mention| mention.is_wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(report: &str) -> bool {
        let place = "{file: src/sum.py, lines: 40-42, symbols: [add_up]}";
        let files = ["src/sum.py", "tests/sum.py", "src/main.py"].map(RepoPath::known);
        is_named(&truthmark_repo::yaml::parse(place).unwrap(), report, &files.each_ref())
    }

    #[test]
    fn a_place_is_found_however_it_is_written() {
        for report in [
            "src/sum.py:41: off by one",
            "**`sum.py:38-39`** is wrong",
            "[here](/tmp/x/src/sum.py#L44)",
            "See main.py:3. Lines 40 to 41 of `src/sum.py` are wrong.",
            "## src\\sum.py\r\n\r\n- Line 42 is wrong.",
            r#"{"file": "./src/sum.py", "line": 40}"#,
            "| src/sum.py | 41 | off by one |",
            "`add_up()` in sum.py skips the last item.",
        ] {
            assert!(names(report), "{report}");
        }
    }

    #[test]
    fn another_place_does_not_count() {
        for report in [
            "src/sum.py looks fine.",
            "src/sum.py:10 and src/main.py:41",
            "src/sum.py:10, and line 41 of main.py",
            "tests/sum.py:41",
            "src/checksum.py:41",
            "src/sum.py:1-400",
            "src/sum.py has 41 tests of add_up_all",
            "src/sum.py:99999999999999999999999",
        ] {
            assert!(!names(report), "{report}");
        }
    }
}
