//! Literals, roles, emphasis and references.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Reader, is_title};
use crate::mapped::Mapped;
use crate::{InlineKind, Link};

/// What the references of a doc lead to.
#[derive(Default)]
pub(super) struct Targets<'a> {
    /// Each address is a slice of the file. `None` is a place in the doc.
    named: FxHashMap<String, Option<&'a str>>,
    anonymous: VecDeque<&'a str>,
}

impl<'a> Targets<'a> {
    pub fn of(lines: &[&'a str]) -> Self {
        let mut targets = Self::default();
        for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
            let next = lines.get(at + 1).copied().unwrap_or_default();
            let address = |rest: &'a str| match rest.trim() {
                "" => Some(next.trim()).filter(|to| !to.is_empty() && next.starts_with(' ')),
                rest => Some(rest),
            };
            if let Some(rest) = line.strip_prefix("__ ").or(line.strip_prefix(".. __:")) {
                targets.anonymous.extend(address(rest));
            } else if let Some(target) = line.strip_prefix(".. _") {
                let Some((name, rest)) = target.split_once("`:").or(target.split_once(':')) else {
                    continue;
                };
                targets.named.insert(normalized(name), address(rest));
            } else if is_title(line, next) {
                targets.named.entry(normalized(line)).or_default();
            }
        }
        targets
    }
}

fn normalized(name: &str) -> String {
    name.replace('`', "").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl<'a> Reader<'a, '_> {
    pub(super) fn inlines(&mut self, lines: &[&'a str]) {
        let marked = regex!(
            r"(?xs) \\. | ``(?:[^`]|`[^`])+`` | (?::[0-9A-Za-z_.+-]+){1,3}:`[^`]+` | _?`[^`]+`_{0,2}
            | \*\*[^*\ \n][^*]*\*\* | \*[^*`\ \n][^*`]*\* | [0-9A-Za-z]+(?:[.-][0-9A-Za-z]+)*__?(?-u:\b)"
        );
        let text = Mapped::of_lines(self.out.file, lines);
        let (mut copied, mut from) = (0, 0);
        while let Some(found) = marked.find_at(&text.text, from) {
            let is_in_word =
                text.text[..found.start()].ends_with(|c: char| c.is_ascii_alphanumeric());
            if is_in_word && found.as_str().starts_with('*') {
                from = found.start() + 1;
                continue;
            }
            self.out.copy(InlineKind::Text, &text, &text.text[copied..found.start()]);
            self.marked(&text, found.as_str());
            (copied, from) = (found.end(), found.end());
        }
        self.out.copy(InlineKind::Text, &text, &text.text[copied..]);
    }

    fn marked(&mut self, text: &Mapped, marked: &str) {
        let out = &mut *self.out;
        out.cover(text.place(marked));
        match marked.as_bytes() {
            [b'\\', b' ' | b'\n'] => {}
            [b'\\', ..] => out.copy(InlineKind::Text, text, &marked[1..]),
            [b'`', b'`', ..] => out.copy(InlineKind::Code, text, &marked[2..marked.len() - 2]),
            [b':', ..] => {
                let (name, content) =
                    marked[..marked.len() - 1].split_once(":`").unwrap_or_default();
                match name {
                    ":code" | ":literal" => out.copy(InlineKind::Code, text, content),
                    _ => out.role(name, text, content),
                }
            }
            [b'*', ..] => out.stressed(text, marked, marked.starts_with("**")),
            [b'_', ..] => {
                let name = marked.trim_matches(['_', '`']);
                out.label(name, text.place(marked).start);
                out.copy(InlineKind::Text, text, name);
            }
            [.., b'_'] => self.reference(text, marked),
            _ => out.copy(InlineKind::Code, text, marked.trim_matches('`')),
        }
    }

    /// `name_`, `` `a name`_ `` or `` `text <address>`_ ``.
    fn reference(&mut self, text: &Mapped, marked: &str) {
        let (file, range) = (self.out.file, text.place(marked));
        let content = marked.trim_end_matches('_').trim_matches('`');
        let embedded = content.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
        let mut name = embedded.map_or(content, |(title, _)| title.trim_end());
        let shown = embedded.filter(|_| name.is_empty()).map_or(name, |(_, address)| address);
        let mut address = match embedded {
            Some((_, address)) => Some(Some(&file[text.place(address)])),
            None if marked.ends_with("__") => self.targets.anonymous.pop_front().map(Some),
            None => self.targets.named.get(&normalized(name)).copied(),
        };
        if let Some(known) = address.filter(|_| embedded.is_some()) {
            self.targets.named.entry(normalized(name)).or_insert(known);
        }
        // An address that ends in `_` is the name of another target.
        if let Some(other) =
            address.flatten().and_then(|to| to.strip_suffix('_')).filter(|to| !to.contains('/'))
        {
            (name, address) = (other, self.targets.named.get(&normalized(other)).copied());
        }
        let (target, target_range) = match address {
            Some(Some(address)) => (address.split_whitespace().collect(), self.out.place(address)),
            Some(None) => (format!("#{}", normalized(name)), range.clone()),
            None if marked.starts_with('`') => return self.out.copy(InlineKind::Text, text, shown),
            None => return self.out.copy(InlineKind::Text, text, marked),
        };
        self.out.start_link(Link { target, target_range, image: false, range: range.clone() });
        self.out.copy(InlineKind::Text, text, shown);
        self.out.end_link(range.end);
    }
}
