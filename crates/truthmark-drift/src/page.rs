//! A doc, or a doc comment, with its claims.

use std::sync::Arc;

use truthmark_docs::library::{Audience, DocFile};
use truthmark_facts::Kind;
use truthmark_markup::Doc;

use crate::claim::{self, About, Claim};
use crate::code::{Purpose, SourceFile};

pub struct Page {
    pub doc: Doc,
    pub audience: Audience,
    pub claims: Vec<Claim>,
    /// A doc comment speaks only of its own file.
    pub is_comment: bool,
}

/// How doc comments list parameters and defaults.
const COMMENT_MARKS: [&str; 6] =
    [":param ", "@param ", "@default", "Args:", "---\n", "# Arguments"];

impl Page {
    pub fn of(file: &DocFile) -> Self {
        let doc = file.parse();
        Self { claims: claim::read(&doc, None), doc, audience: file.audience, is_comment: false }
    }

    pub fn may_have_comments(file: &SourceFile) -> bool {
        let has =
            |mark: &&str| memchr::memmem::find(file.text().as_bytes(), mark.as_bytes()).is_some();
        let has_underline = || file.text().contains("Parameters");
        file.purpose == Purpose::Product
            && COMMENT_MARKS.iter().any(|mark| has(mark) && (*mark != "---\n" || has_underline()))
    }

    /// The doc comments of a file that list parameters or state defaults.
    pub fn of_comments(file: &Arc<SourceFile>) -> Vec<Self> {
        let read = |item: &truthmark_facts::Declaration| {
            let span = item.doc.filter(|_| !item.test)?;
            let text = file.text().get(span.start..span.end)?;
            let is_callable = matches!(item.kind, Kind::Function | Kind::Method | Kind::Type);
            if !text.contains("efault") && !COMMENT_MARKS.iter().any(|mark| text.contains(mark)) {
                return None;
            }
            let doc =
                Doc::parse_comment(file.path.clone(), file.source().clone(), span.start..span.end);
            let mut claims = claim::read(&doc, Some(&item.name));
            claims.retain_mut(|claim| match &mut claim.about {
                About::Value(statement) if is_callable => statement.name.is_subject,
                About::Value(statement) => {
                    statement.name.qualifier = item.owner.to_vec();
                    statement.name.text == item.name
                }
                About::Name(name)
                    if name.is_subject && name.text.starts_with(char::is_lowercase) =>
                {
                    name.qualifier =
                        item.owner.last().into_iter().chain([&item.name]).cloned().collect();
                    (name.is_argument, name.list) = (true, None);
                    is_callable
                }
                _ => false,
            });
            Some(Self { doc, audience: Audience::Contributors, claims, is_comment: true })
        };
        file.facts()
            .declarations
            .iter()
            .filter_map(read)
            .filter(|it| !it.claims.is_empty())
            .collect()
    }

    pub fn line(&self, claim: &Claim) -> usize {
        self.doc.source.line_of(claim.range.start)
    }

    /// The claim's line, as [`squeezed`] gives it.
    pub fn wording(&self, claim: &Claim) -> String {
        squeezed(self.doc.source.line(self.line(claim)))
    }
}

/// A text with one space between its words, so that rewrapping changes nothing.
pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
