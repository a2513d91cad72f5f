//! `<!-- truthmark-ignore: NAME -->`, which silences one name in its section.

use std::ops::Range;

use truthmark_repo::{Category, Diagnostic, Rule};

use super::Finding;
use crate::doc::Page;
use crate::name::{self, Key};

pub const MARK: &str = "truthmark-ignore";

pub const NEEDLESS: Rule = Rule {
    code: "drift-needless-ignore",
    category: Category::Drift,
    summary: "An ignore comment silences nothing",
    explanation: "A `truthmark-ignore` comment silences one name in its section. This one's name \
        is not in the section, or what the section says of it holds. Left in place, it would hide \
        the next real drift.",
    help: "remove the comment",
};

#[derive(Debug)]
pub struct Ignore<'p> {
    pub page: &'p Page,
    pub name: &'p str,
    /// With its subsections.
    pub section: Range<usize>,
    comment: Range<usize>,
}

pub fn all(page: &Page) -> Vec<Ignore<'_>> {
    let mut found = Vec::new();
    for comment in &page.doc.outline.comments {
        let Some(rest) = page.slice(comment.content.clone()).trim().strip_prefix(MARK) else {
            continue;
        };
        let heading = page.headings_over(comment.range.start).next();
        // A title's section is the whole doc, which is more than a comment below it means.
        let section = match heading.filter(|heading| heading.level > 1) {
            Some(heading) => heading.section.clone(),
            None => page.section_at(comment.range.start),
        };
        // What follows a name and a space is a reason.
        for listed in rest.trim_start_matches([':', ' ']).split(',') {
            let mut words = listed.split_whitespace();
            let name = words.next().unwrap_or(listed).trim_matches('`');
            found.push(Ignore {
                page,
                name,
                section: section.clone(),
                comment: comment.range.clone(),
            });
            if words.next().is_some() {
                break;
            }
        }
    }
    found
}

impl Ignore<'_> {
    pub fn silences(&self, finding: &Finding) -> bool {
        let found = &finding.diagnostic;
        let shown = found.snippet.as_ref().map(|s| &s.text[s.highlight.clone()]);
        let name = self.name.trim_end_matches(['(', ')', '/']);
        let is_it = |other: &str| {
            other == name
                || (!other.contains('/')
                    && Key::of_end(other) == Key::of_end(name)
                    && !name.contains('/'))
        };
        self.section.contains(&finding.at)
            && found.subject.as_deref().into_iter().chain(shown).any(is_it)
    }

    /// Whether the section, apart from the comment, has the name.
    pub fn is_mentioned(&self) -> bool {
        let key = Key::of_end(self.name);
        let sides = [self.section.start..self.comment.start, self.comment.end..self.section.end];
        let mut words = sides.into_iter().flat_map(|side| name::tokens(self.page.slice(side)));
        !self.name.is_empty() && words.any(|word| Key::of(word) == key)
    }

    pub fn needless(&self) -> Diagnostic {
        let message = match self.name {
            "" => format!("this comment names nothing; write `{MARK}: NAME`"),
            name => format!("ignoring `{name}` is needless: nothing here is reported for it"),
        };
        NEEDLESS.review(message).at(&self.page.doc.source, self.comment.clone()).about(self.name)
    }
}
