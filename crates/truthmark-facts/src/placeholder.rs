//! `${PORT:-80}` and `${server.port:80}`, in text that another program expands.

use crate::Kind;
use crate::names::{is_key, is_upper};

pub struct Placeholder<'t> {
    pub name: &'t str,
    pub default: Option<&'t str>,
    length: usize,
}

impl<'t> Placeholder<'t> {
    pub fn all(text: &'t str) -> impl Iterator<Item = Self> {
        text.split("${").skip(1).filter_map(|rest| Self::of(rest.split_once('}')?.0))
    }

    /// The placeholder that is all of `text`. Kotlin escapes its dollar sign.
    pub fn only(text: &'t str) -> Option<Self> {
        Self::all(text).next().filter(|it| it.fills(text.trim_start_matches('\\')))
    }

    fn of(inside: &'t str) -> Option<Self> {
        let without_colon = || inside.split_once('-').filter(|(name, _)| is_upper(name));
        let (name, default) = inside.split_once(':').or_else(without_colon).unzip();
        // `${A:?message}` and `${A:+other}` give no default.
        let default = default.filter(|it| !it.starts_with(['?', '+']) && !it.contains('$'));
        let placeholder = Self {
            name: name.unwrap_or(inside),
            default: default.map(|it| it.strip_prefix(['-', '=']).unwrap_or(it)),
            length: inside.len() + "${}".len(),
        };
        is_key(placeholder.name).then_some(placeholder)
    }

    pub fn kind(&self) -> Kind {
        if is_upper(self.name) { Kind::Env } else { Kind::ConfigKey }
    }

    /// Whether it is all of the `text` that it was found in.
    pub fn fills(&self, text: &str) -> bool {
        self.length == text.len()
    }
}
