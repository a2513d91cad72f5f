//! Path patterns, as routes, leases and scenarios write them.

use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::{Entry, PathError, RepoPath, Tree};

const SPECIAL: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A glob, a file or a folder. Wildcards match dot-names, and a folder stands for its contents.
///
/// Brackets match both as a class and as themselves, since `app/[id]/page.tsx` is a real path.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Glob {
    text: String,
    prefix_length: usize,
    shape: Shape,
}

#[derive(Debug, Clone)]
enum Shape {
    Literal,
    /// `folder/**`, the usual surface, which needs no regex.
    Subtree,
    Wildcard {
        readings: Vec<globset::Glob>,
        compiled: OnceLock<Option<globset::GlobSet>>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GlobError {
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("`{0}` is an extended glob; write alternatives as `{{a,b}}` and exclusions as `!glob`")]
    Extended(String),
    #[error("`{pattern}` is not a glob: {cause}")]
    Invalid { pattern: String, cause: String },
}

/// Far above any real pattern, and low enough that compiling one is quick.
const MAX_PATTERN_BYTES: usize = 4096;

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, GlobError> {
        let invalid = |cause| GlobError::Invalid { pattern: pattern.to_owned(), cause };
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(invalid(format!("it is longer than {MAX_PATTERN_BYTES} bytes")));
        }
        let pattern = &with_braces(pattern);
        let is_range = |braces: &str| braces.split('}').next().is_some_and(|b| b.contains(".."));
        if ["@(", "+(", "!(", "?(", "*("].iter().any(|opening| pattern.contains(opening))
            || pattern.split('{').skip(1).any(is_range)
        {
            return Err(GlobError::Extended(pattern.to_owned()));
        }
        let text = normalize(pattern)?;
        let special = text.find(SPECIAL);
        let shape = match special {
            None => Shape::Literal,
            Some(at) if matches!(&text[at..], "**" | "**/*") && opens_a_name(&text, at) => {
                Shape::Subtree
            }
            Some(_) => {
                let literal_brackets = text.replace('[', "\\[").replace(']', "\\]");
                let mut readings = match build(&text).map_err(|error| error.kind().clone()) {
                    Ok(glob) => vec![glob],
                    // As a class, `[user-id]` would run backwards. It can only be a name.
                    Err(globset::ErrorKind::InvalidRange(..)) => Vec::new(),
                    Err(cause) => return Err(invalid(cause.to_string())),
                };
                if literal_brackets != text {
                    for reading in [literal_brackets.clone(), literal_brackets + "/**"] {
                        readings.extend(build(&reading));
                    }
                }
                Shape::Wildcard { readings, compiled: OnceLock::new() }
            }
        };
        Ok(Self { prefix_length: special.unwrap_or(text.len()), text, shape })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether this names one file or folder, with no wildcard.
    pub fn is_literal(&self) -> bool {
        matches!(self.shape, Shape::Literal)
    }

    /// The text that every matching path starts with.
    pub fn prefix(&self) -> &str {
        &self.text[..self.prefix_length]
    }

    pub fn is_match(&self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(self.prefix()) else { return false };
        match &self.shape {
            Shape::Literal => rest.is_empty() || rest.starts_with('/'),
            Shape::Subtree => true,
            Shape::Wildcard { readings, compiled } => compiled
                .get_or_init(|| globset::GlobSet::new(readings).ok())
                .as_ref()
                .is_some_and(|set| set.is_match(path)),
        }
    }

    /// Byte regexes that together match what [`Self::is_match`] does, for comparing two globs.
    pub fn regexes(&self) -> Vec<String> {
        let readings = match &self.shape {
            Shape::Wildcard { readings, .. } => readings.clone(),
            Shape::Subtree => Vec::from_iter(build(&self.text)),
            Shape::Literal => {
                let text = globset::escape(&self.text);
                build(&text).into_iter().chain(build(&format!("{text}/**"))).collect()
            }
        };
        readings.iter().map(|reading| reading.regex().to_owned()).collect()
    }

    /// The matching files. Only those that share the pattern's prefix are tried.
    pub fn select<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = &'a Entry> {
        tree.starting_with(self.prefix()).iter().filter(|entry| self.is_match(&entry.path))
    }
}

/// Spells the extended globs `@(a|b)` and `?(a|b)` as the braces that mean the same.
fn with_braces(pattern: &str) -> String {
    let mut text = pattern.to_owned();
    for (opening, brace) in [("@(", "{"), ("?(", "{,")] {
        while let Some((before, rest)) = text.split_once(opening)
            && let Some((choices, after)) = rest.split_once(')')
            && !choices.contains(['(', ','])
        {
            text = format!("{before}{brace}{}}}{after}", choices.replace('|', ","));
        }
    }
    text
}

fn opens_a_name(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with('/')
}

fn normalize(pattern: &str) -> Result<String, PathError> {
    // A backslash escapes a bracket or a brace. Before anything else it is Windows' separator.
    let mut slashed = String::with_capacity(pattern.len());
    for (at, c) in pattern.char_indices() {
        let separates = c == '\\' && !pattern[at + 1..].starts_with(['[', ']', '{', '}']);
        slashed.push(if separates { '/' } else { c });
    }
    RepoPath::parse(&slashed.replace('\\', ""))?;
    if slashed.split('/').any(|part| part == "..") {
        return Err(PathError::Outside(pattern.to_owned()));
    }
    let parts: Vec<_> = slashed.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let is_wild_folder = slashed.ends_with('/') && slashed.contains(['*', '?', '{']);
    Ok(parts.join("/") + if is_wild_folder { "/**" } else { "" })
}

fn build(pattern: &str) -> Result<globset::Glob, globset::Error> {
    globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .empty_alternates(true)
        .backslash_escape(true)
        .build()
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Glob {}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl std::str::FromStr for Glob {
    type Err = GlobError;

    fn from_str(pattern: &str) -> Result<Self, GlobError> {
        Self::new(pattern)
    }
}

impl TryFrom<String> for Glob {
    type Error = GlobError;

    fn try_from(pattern: String) -> Result<Self, GlobError> {
        Self::new(&pattern)
    }
}

impl From<Glob> for String {
    fn from(glob: Glob) -> Self {
        glob.text
    }
}

/// Patterns of which one must match, less those written with a leading `!`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GlobList {
    pub include: Vec<Glob>,
    pub exclude: Vec<Glob>,
}

impl GlobList {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, GlobError> {
        let mut list = Self::default();
        for pattern in patterns {
            list.push(pattern.as_ref())?;
        }
        Ok(list)
    }

    pub fn push(&mut self, pattern: &str) -> Result<(), GlobError> {
        match pattern.strip_prefix('!') {
            Some(excluded) => self.exclude.push(Glob::new(excluded)?),
            None => self.include.push(Glob::new(pattern)?),
        }
        Ok(())
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.include.iter().any(|glob| glob.is_match(path)) && !self.excludes(path)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|glob| glob.is_match(path))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn patterns_match_as_people_mean_them() {
        for (pattern, path, expected) in [
            ("src/auth", "src/auth/a.ts", true),
            ("./src/auth/", "src/auth/a.ts", true),
            ("src/auth", "src/authz/a.ts", false),
            ("src\\auth\\**", "src/auth/.hidden/h.ts", true),
            ("src/*.rs", "src/a/b.rs", false),
            ("packages/*/", "packages/a/b.js", true),
            ("app/(shop)/[id]/**", "app/(shop)/[id]/page.tsx", true),
            ("app/\\[id\\]/*", "app/[id]/page.tsx", true),
            ("app/[user-id]/[...rest]", "app/[user-id]/[...rest]/page.tsx", true),
            ("v[12]/*", "v1/a", true),
            ("src/*.?(m)@(ts|js)", "src/a.mjs", true),
            ("src/*.?(m)@(ts|js)", "src/a.ts", true),
            ("src/*.?(m)@(ts|js)", "src/a.cjs", false),
            ("**", ".github/x", true),
        ] {
            assert_eq!(Glob::new(pattern).unwrap().is_match(path), expected, "{pattern} {path}");
        }
        for refused in ["../x/**", "/etc/**", "src/+(a|b)/**", "v{1..3}/**", "a/{b"] {
            assert!(Glob::new(refused).is_err(), "{refused}");
        }
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn shortcuts_agree_with_the_library(
            pattern in r"([ab]{1,2}/){0,2}(\*\*|\*\*/\*|a\*|\*/b|a\*\*|\*\*/a)",
            path in "[ab]{1,2}(/[ab]{1,2}){0,3}",
        ) {
            let expected = build(&pattern).unwrap().compile_matcher().is_match(&path);
            prop_assert_eq!(Glob::new(&pattern).unwrap().is_match(&path), expected);
        }
    }
}
