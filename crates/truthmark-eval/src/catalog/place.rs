//! A place in the code that a report must name.

use std::fmt;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;
use truthmark_repo::RepoPath;

use super::inline::TextOr;

/// `src/sum.py:12-14`, or the same as keys.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "TextOr<PlaceKeys>")]
#[schemars(with = "TextOr<PlaceKeys>")]
pub struct Place {
    pub file: RepoPath,
    pub lines: Vec<RangeInclusive<usize>>,
    pub symbols: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct PlaceKeys {
    file: String,
    /// Lines or ranges, such as `12-14, 30`. Any one will do.
    lines: Option<String>,
    /// Names, such as the function's, of which any one will do in place of a line.
    #[serde(default)]
    symbols: Vec<String>,
}

impl TryFrom<TextOr<PlaceKeys>> for Place {
    type Error = String;

    fn try_from(written: TextOr<PlaceKeys>) -> Result<Self, String> {
        let (file, lines, symbols) = match written {
            TextOr::Keys(PlaceKeys { file, lines, symbols }) => (file, lines, symbols),
            TextOr::Text(text) => match text.rsplit_once(':') {
                Some((file, lines)) => (file.to_owned(), Some(lines.to_owned()), Vec::new()),
                None => (text, None, Vec::new()),
            },
        };
        let lines = lines.iter().flat_map(|list| list.split(',')).map(|text| {
            range(text).ok_or_else(|| format!("`{text}` is not a line or a range such as 12-14"))
        });
        Ok(Self {
            file: RepoPath::parse(&file).map_err(|error| error.to_string())?,
            lines: lines.collect::<Result<_, _>>()?,
            symbols,
        })
    }
}

fn range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
    (!range.is_empty()).then_some(range)
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines.iter().map(|range| format!("{}-{}", range.start(), range.end()));
        let parts: Vec<_> = lines.chain(self.symbols.iter().cloned()).collect();
        match parts.is_empty() {
            true => self.file.fmt(f),
            false => write!(f, "{} at {}", self.file, parts.join(" or ")),
        }
    }
}
