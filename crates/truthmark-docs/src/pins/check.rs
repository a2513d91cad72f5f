//! Whether pins still hold, and what became of those that do not.

use rayon::prelude::*;
use serde::Serialize;
use truthmark_repo::RepoPath;
use truthmark_repo::text::shortened;

use super::search::{MAX_COPIES, Needle};
use super::{Pin, Quote, Set, Sources};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PinState {
    Holds,
    /// A quote that holds, and whose only copy is now in this other file.
    Moved(RepoPath),
    Changed(PinChange),
}

/// How evidence changed. It says nothing of whether the statement is still true.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PinChange {
    pub message: String,
    /// The file that was quoted or named, if the pin has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<RepoPath>,
    /// The old quote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The lines of its file that are now most like it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Excerpt>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Excerpt {
    pub line: usize,
    pub text: String,
}

impl PinState {
    pub fn into_change(self) -> Option<PinChange> {
        match self {
            Self::Changed(lapse) => Some(lapse),
            _ => None,
        }
    }

    pub(super) fn lapsed(message: String, path: Option<&RepoPath>) -> Self {
        Self::Changed(PinChange { message, path: path.cloned(), quote: None, now: None })
    }
}

pub(super) fn quotes_of<'p>(pins: &[&'p Pin]) -> Vec<&'p Quote> {
    let quote = |pin: &&'p Pin| if let Pin::Quote(quote) = pin { Some(quote) } else { None };
    pins.iter().filter_map(quote).collect()
}

pub(super) fn absent_of<'p>(pins: &[&'p Pin]) -> Vec<Needle<'p>> {
    let text =
        |pin: &&'p Pin| if let Pin::Absent(text) = pin { Some(Needle::Text(text)) } else { None };
    pins.iter().filter_map(text).collect()
}

impl Sources<'_> {
    /// How each pin stands.
    pub fn check(&self, pins: &[&Pin]) -> Vec<PinState> {
        let quotes = quotes_of(pins);
        let in_own_file = self.quotes_in_own_file(&quotes);
        let away = quotes.iter().zip(&in_own_file).filter(|(_, home)| **home != PinState::Holds);
        let mut needles = absent_of(pins);
        let absent = needles.len();
        needles.extend(away.map(|(quote, _)| Needle::Quote(quote)));
        let holders = self.holders(&needles, MAX_COPIES);
        let (mut of_absent, mut of_quotes) = (holders[..absent].iter(), holders[absent..].iter());

        let mut in_own_file = in_own_file.into_iter();
        let mut states: Vec<_> = pins.par_iter().map(|pin| self.check_alone(pin)).collect();
        for (pin, state) in pins.iter().zip(&mut states) {
            match pin {
                Pin::Quote(quote) => {
                    *state = in_own_file.next().expect("one for each quote");
                    if *state != PinState::Holds {
                        match of_quotes.next().expect("one for each that is away").as_slice() {
                            found if found.len() <= quote.copies => {}
                            [only] => *state = PinState::Moved((*only).clone()),
                            _ => *state = PinState::Holds,
                        }
                    }
                }
                Pin::Absent(text) => {
                    if let Some(path) = of_absent.next().and_then(|found| found.first()) {
                        *state = appeared(text, path);
                    }
                }
                _ => {}
            }
        }
        states
    }

    /// How each quote stands if no other file is searched.
    pub(super) fn quotes_in_own_file(&self, quotes: &[&Quote]) -> Vec<PinState> {
        let lapse = |quote: &Quote, what: &str, now| {
            let (path, text) = (Some(quote.path.clone()), Some(quote.text.clone()));
            let message = format!("the quoted code in `{}` {what}", quote.path);
            PinState::Changed(PinChange { message, path, quote: text, now })
        };
        let found = self.in_own_file(quotes, |quote, code| {
            if code.find(&quote.text).is_some() {
                return Some(PinState::Holds);
            }
            let now = code.nearest(&quote.text).map(|place| Excerpt {
                line: code.line_of(place.start),
                text: code.excerpt(place),
            });
            let now = now.filter(|now| now.text.len() <= 4 * quote.text.len().max(100));
            Some(lapse(quote, if now.is_some() { "changed" } else { "is gone" }, now))
        });
        let or_unread = |(quote, found): (&&Quote, Option<PinState>)| match found {
            Some(state) => state,
            None if self.has(&quote.path) => lapse(quote, "can no longer be read", None),
            None => lapse(quote, "is gone with its file", None),
        };
        quotes.iter().zip(found).map(or_unread).collect()
    }

    /// What can be told of a pin without a search for code.
    pub(super) fn check_alone(&self, pin: &Pin) -> PinState {
        match pin {
            Pin::Exists(path) if !self.has(path) => {
                PinState::lapsed(format!("`{path}` no longer exists"), Some(path))
            }
            Pin::Missing(path) if self.has(path) => {
                PinState::lapsed(format!("`{path}` now exists"), Some(path))
            }
            Pin::Set(set) => self.check_set(set),
            _ => PinState::Holds,
        }
    }

    fn check_set(&self, set: &Set) -> PinState {
        let now = match self.members(&set.glob, set.pattern.as_deref()) {
            Ok(now) => now,
            Err(flaw) => return PinState::lapsed(flaw, None),
        };
        let part = |verb: &str, these: &[String], others: &[String]| {
            let only = these.iter().filter(|one| others.binary_search(one).is_err());
            let only: Vec<_> = only.map(|one| format!("`{one}`")).collect();
            (!only.is_empty()).then(|| format!("{verb} {}", shortened(&only.join(", "))))
        };
        let parts = [part("gained", &now, &set.members), part("lost", &set.members, &now)];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            return PinState::Holds;
        }
        PinState::lapsed(format!("the set in `{}` {}", set.glob, parts.join(" and ")), None)
    }
}

pub(super) fn appeared(text: &str, path: &RepoPath) -> PinState {
    PinState::lapsed(format!("`{text}` was absent, and is now in `{path}`"), Some(path))
}
