//! Evidence as someone offers it, and the checks that make a pin of it.

use std::ops::Range;

use rayon::prelude::*;
use serde::Deserialize;
use truthmark_facts::bare::{BareCode, without_comments, words};
use truthmark_repo::RepoPath;
use truthmark_repo::text::{one_line, printable_line, shortened};

use super::check::quotes_of;
use super::search::{MAX_COPIES, Needle};
use super::sources::may_be_evidence;
use super::{Pin, Quote, Set, Sources};

/// These keep a ledger legible in a pull request.
const MAX_QUOTE_LINES: usize = 60;
const MAX_TEXT_BYTES: usize = 4000;
const MAX_MEMBERS: usize = 500;

/// One of `path` with `quote`; `exists`; `missing`; `absent`; or `set`, with or without `pattern`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Offer {
    #[serde(alias = "file")]
    pub path: Option<String>,
    pub quote: Option<String>,
    pub exists: Option<String>,
    pub missing: Option<String>,
    pub absent: Option<String>,
    pub set: Option<String>,
    pub pattern: Option<String>,
}

/// Models that follow a schema fill the keys that they do not need with empty text.
fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.trim().is_empty())
}

impl Sources<'_> {
    /// A pin for each offer, or the reason to refuse it.
    pub fn pin(&self, offers: &[&Offer]) -> Vec<Result<Pin, String>> {
        let mut pins: Vec<_> = offers.par_iter().map(|offer| self.read(offer)).collect();
        let quotes = pins.iter().flatten().filter_map(|pin| match pin {
            Pin::Quote(quote) => Some(quote),
            _ => None,
        });
        let mut exact =
            self.in_own_file(&Vec::from_iter(quotes), |q, code| Some(self.exact(q, code)));
        exact.reverse();
        for pin in &mut pins {
            if let Ok(Pin::Quote(Quote { path, .. })) = pin {
                let unread = || Err(no_source(path));
                *pin = exact.pop().flatten().unwrap_or_else(unread).map(Pin::Quote);
            }
        }

        let needles = pins.iter().flatten().filter_map(|pin| match pin {
            Pin::Quote(quote) => Some(Needle::Quote(quote)),
            Pin::Absent(text) => Some(Needle::Text(text)),
            _ => None,
        });
        let mut holders = self.holders(&Vec::from_iter(needles), MAX_COPIES).into_iter();
        for pin in &mut pins {
            match pin {
                Ok(Pin::Quote(quote)) => quote.copies = holders.next().unwrap_or_default().len(),
                Ok(Pin::Absent(text)) => {
                    if let Some(path) = holders.next().unwrap_or_default().first() {
                        *pin = Err(format!("`{text}` is not absent: `{path}` holds it"));
                    }
                }
                _ => {}
            }
        }
        pins
    }

    /// For each pin, why it would be refused if it is a quote.
    pub(crate) fn quote_flaws(&self, pins: &[&Pin]) -> Vec<Option<String>> {
        let checked =
            self.in_own_file(&quotes_of(pins), |quote, code| Some(self.exact(quote, code)));
        let mut checked = checked.into_iter();
        let flaw = |pin: &&Pin| {
            let Pin::Quote(Quote { path, .. }) = pin else { return None };
            checked.next().flatten().map_or_else(|| Some(no_source(path)), Result::err)
        };
        pins.iter().map(flaw).collect()
    }

    /// All checks that need neither a parse of the quoted file nor a search of the tree.
    fn read(&self, offer: &Offer) -> Result<Pin, String> {
        let Offer { path, quote, exists, missing, absent, set, pattern } = offer;
        match [quote, exists, missing, absent, set].map(given) {
            [Some(text), None, None, None, None] => {
                let path = self.file(given(path).ok_or("a quote needs a `path`")?)?;
                if self.tree.get(&path).is_none() || !may_be_evidence(&path) {
                    return Err(format!("`{path}` is a doc or a folder, not a source file"));
                }
                Ok(Pin::Quote(Quote { path, text: with_words(text)?.to_owned(), copies: 0 }))
            }
            [None, Some(path), None, None, None] => self.file(path).map(Pin::Exists),
            [None, None, Some(path), None, None] => match self.place(path)? {
                path if self.has(&path) => Err(format!("`{path}` is not missing")),
                path => Ok(Pin::Missing(path)),
            },
            [None, None, None, Some(text), None] => Ok(Pin::Absent(one_line(with_words(text)?))),
            [None, None, None, None, Some(glob)] => {
                self.set(glob.trim(), given(pattern)).map(Pin::Set)
            }
            _ => Err("give one of `quote`, `exists`, `missing`, `absent` or `set`".to_owned()),
        }
    }

    /// Where `written` leads, if this checkout can tell what is there.
    fn place(&self, written: &str) -> Result<RepoPath, String> {
        let path = RepoPath::parse(written.trim()).map_err(|error| error.to_string())?;
        let path = self.tree.resolve(&path).map_err(|error| error.to_string())?;
        let flaw = if let Some(held) = self.sharing.and_then(|sharing| sharing.why_held(&path)) {
            format!("may not leave the checkout: {}", held.reason)
        } else if printable_line(&path) != path.trim() {
            "has a name that cannot be stored".to_owned()
        } else if self.has(&path) {
            return Ok(path);
        } else if self.tree.submodule_of(&path).is_some() {
            "is in a submodule".to_owned()
        } else if self.tree.repo().folder().exists(&path) {
            "is ignored by git, empty, or part of the ledger".to_owned()
        } else {
            return Ok(path);
        };
        Err(format!("`{path}` {flaw}"))
    }

    fn file(&self, written: &str) -> Result<RepoPath, String> {
        let path = self.place(written)?;
        if self.has(&path) { Ok(path) } else { Err(format!("`{path}` does not exist")) }
    }

    fn set(&self, glob: &str, pattern: Option<&str>) -> Result<Set, String> {
        if printable_line(glob) != glob || pattern.is_some_and(|p| p.len() > MAX_TEXT_BYTES) {
            return Err("the set's glob or pattern cannot be stored".to_owned());
        }
        // It is stored on one line, whose ends an editor may trim.
        let pattern = pattern.map(|pattern| pattern.replace('\n', "\\n").replace('\r', "\\r"));
        let pattern = pattern.map(|p| if p.trim() == p { p } else { format!("(?:{p})") });
        let members = self.members(glob, pattern.as_deref())?;
        if members.is_empty() {
            let part = pattern.map_or("no file".to_owned(), |p| format!("no code with `{p}`"));
            return Err(format!("the set is empty: `{glob}` matches {part}"));
        }
        if members.len() > MAX_MEMBERS || members.iter().any(|one| one.len() > MAX_TEXT_BYTES) {
            return Err(format!(
                "a set has at most {MAX_MEMBERS} members, of at most {MAX_TEXT_BYTES} bytes"
            ));
        }
        Ok(Set { glob: glob.to_owned(), pattern, members })
    }

    /// The quote as the file spells it.
    fn exact(&self, quote: &Quote, code: &BareCode) -> Result<Quote, String> {
        let Quote { path, text, .. } = quote;
        let refuse = |flaw: &str| Err(format!("the quote `{}` {flaw}", shortened(text)));
        let mut places: Vec<_> = code.occurrences(text).collect();
        if places.is_empty() {
            let bare = match self.with_comments(quote) {
                Some(place) => code.excerpt(place),
                None => without_comments(path, text),
            };
            if words(&bare).next().is_none() {
                return refuse(&format!("is only a comment or a docstring, not code of `{path}`"));
            }
            places = code.occurrences(&bare).collect();
        }
        let is_whole = |place: &Range<usize>| code.widened(place.clone()) == *place;
        if places.iter().any(is_whole) {
            places.retain(is_whole);
        }
        let text = match places.as_slice() {
            [] => return refuse(&format!("is not in `{path}`")),
            [place] => code.excerpt(code.widened(place.clone())),
            [first, second, ..] => {
                let (count, lines) = (places.len(), [first, second].map(|p| code.line_of(p.start)));
                return refuse(&format!(
                    "occurs {count} times in `{path}`, as on lines {} and {}: quote more",
                    lines[0], lines[1]
                ));
            }
        };
        if text.lines().count() > MAX_QUOTE_LINES || text.len() > MAX_TEXT_BYTES {
            return refuse(&format!("is over {MAX_QUOTE_LINES} lines or {MAX_TEXT_BYTES} bytes"));
        }
        Ok(Quote { path: path.clone(), text, copies: 0 })
    }

    /// Where the quote is in its file when comments count.
    fn with_comments(&self, quote: &Quote) -> Option<Range<usize>> {
        let source = self.text(self.get(&quote.path)?)?;
        BareCode::verbatim(source.text().to_owned()).occurrences(&quote.text).next()
    }
}

fn no_source(path: &RepoPath) -> String {
    format!("`{path}` is not a source file that can be read as text")
}

fn with_words(text: &str) -> Result<&str, String> {
    // A quote may hold comments that the stored one will not.
    if text.len() > 4 * MAX_TEXT_BYTES {
        return Err(format!("`{}` is over {MAX_TEXT_BYTES} bytes", shortened(text)));
    }
    words(text).next().map(|_| text).ok_or_else(|| format!("`{}` has no word", shortened(text)))
}
