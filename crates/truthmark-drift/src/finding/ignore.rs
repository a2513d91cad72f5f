//! `<!-- truthmark-ignore: NAME -->`, which silences one name in its section.

use std::ops::Range;

use truthmark_markup::{BlockKind, InlineKind};
use truthmark_repo::Diagnostic;

use crate::claim::About;
use crate::page::Page;
use crate::verdict::Case;
use crate::{name, rules};

const MARK: &str = "truthmark-ignore:";

struct Ignore {
    name: String,
    range: Range<usize>,
    section: Range<usize>,
}

pub struct Ignores(Vec<Ignore>);

impl Ignores {
    pub fn of(page: &Page) -> Self {
        let (doc, mut found) = (&page.doc, Vec::new());
        for (index, block) in doc.blocks.iter().enumerate() {
            let heading = if matches!(block.kind, BlockKind::Heading { .. }) {
                Some(index)
            } else {
                block.heading
            };
            let comments = block
                .inlines
                .iter()
                .filter(|it| it.kind == InlineKind::Comment || block.kind == BlockKind::Comment);
            for (inline, names) in comments.filter_map(|it| Some((it, it.text.split_once(MARK)?.1)))
            {
                for word in names
                    .split([',', ' '])
                    .map(|it| it.trim_matches(['`', '\n']))
                    .filter(|it| !it.is_empty())
                {
                    let first =
                        doc.blocks.iter().find(|it| matches!(it.kind, BlockKind::Heading { .. }));
                    let section = heading
                        .map_or(0..first.map_or(doc.text().len(), |it| it.range.start), |it| {
                            doc.section(it)
                        });
                    found.push(Ignore {
                        name: word.to_owned(),
                        range: inline.locate(truthmark_markup::range_in(&inline.text, word)),
                        section,
                    });
                }
            }
        }
        Self(found)
    }

    pub fn silences(&self, case: &Case) -> bool {
        self.0.iter().any(|ignore| ignore.covers(case))
    }

    pub fn needless(&self, page: &Page, cases: &[Case]) -> Vec<Diagnostic> {
        let reason = |ignore: &Ignore| {
            let mut covered = cases.iter().filter(|case| ignore.covers(case)).peekable();
            let is_absent =
                name::find(&page.doc.text()[ignore.section.clone()], name::main_word(&ignore.name))
                    .len()
                    < 2;
            match covered.peek() {
                None => is_absent.then_some("is not in this section"),
                Some(_) => covered
                    .all(|case| case.now.is_found())
                    .then_some("is in the code as the doc says"),
            }
        };
        let finding = |ignore: &Ignore| {
            let message = format!("`{}` {}", ignore.name, reason(ignore)?);
            Some(
                rules::NEEDLESS_IGNORE
                    .review(message)
                    .at(&page.doc.source, ignore.range.clone())
                    .about(&ignore.name),
            )
        };
        self.0.iter().filter_map(finding).collect()
    }
}

impl Ignore {
    fn covers(&self, case: &Case) -> bool {
        let is_it = |word: &str| {
            name::same(word, &self.name) || name::same(word, crate::code::last_name(&self.name))
        };
        self.section.contains(&case.claim.range.start)
            && match (&case.claim.about, &case.now.outcome) {
                (About::Value(statement), _) => is_it(&statement.name.text),
                (About::Version { tool, .. }, _) => is_it(tool),
                (About::List(_), crate::resolve::Outcome::Lacks(members)) => {
                    members.iter().any(|it| is_it(&it.name))
                        || case.now.owner.as_deref().is_some_and(is_it)
                }
                (About::List(_), _) => false,
                _ => is_it(&case.claim.text),
            }
    }
}
