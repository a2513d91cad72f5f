//! The join of what a change did with what the docs mention. Each kind of finding has a file.

pub mod body;
pub mod edited;
pub mod gone;
pub mod ignore;
mod meaning;
pub mod member;
pub mod moved;
pub mod path;
mod remains;
pub mod tested;
pub mod value;
pub mod waning;

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use truthmark_docs::Project;
use truthmark_docs::markdown::Heading;
use truthmark_repo::{Diagnostic, RepoPath, Rule, Severity, TextEdit, Tree};

use crate::code::{Identity, Loss, Pair, Shift, Sightings, Successor, Survey, Version};
use crate::doc::{Mention, Page};
use crate::guard::{Belief, built, dependency, namesake, wording};
use crate::{Drift, name};

/// What the rules know of the code.
pub struct Scene<'a> {
    tree: &'a Tree,
    project: Option<&'a Project<'a>>,
    pairs: &'a [Pair],
    survey: Survey<'a>,
    identity: &'a Identity<'a>,
    ignored: Mutex<FxHashMap<RepoPath, bool>>,
}

impl<'a> Scene<'a> {
    pub fn new(
        drift: &Drift<'a>,
        pairs: &'a [Pair],
        sightings: &'a Sightings<'a>,
        identity: &'a Identity<'a>,
    ) -> Self {
        let (tree, project) = (drift.tree, drift.project);
        Self {
            tree,
            project,
            pairs,
            survey: Survey::new(sightings, pairs),
            identity,
            ignored: Mutex::default(),
        }
    }

    fn identity(&self) -> &Identity<'a> {
        self.identity
    }

    /// Whether a lost name may be built at run time, come from a dependency, or be another's.
    fn against_other_sources(&self, mention: &Mention, loss: &Loss) -> Belief {
        built::belief(loss, self.pairs, &self.survey)
            .min(dependency::belief(loss, self.pairs))
            .min(namesake::belief(mention, loss, self.tree, self.identity))
    }

    /// Git is asked once for each path.
    fn is_ignored(&self, path: &RepoPath) -> bool {
        let mut known = self.ignored.lock().unwrap_or_else(PoisonError::into_inner);
        *known
            .entry(path.clone())
            .or_insert_with(|| !self.tree.ignored([path].into_iter()).is_empty())
    }
}

#[derive(Debug)]
pub struct Finding<'p> {
    pub page: &'p Page,
    /// The byte that it points at.
    pub at: usize,
    /// Whether its heading, list item or row is about the name.
    pub is_entry: bool,
    pub diagnostic: Diagnostic,
}

impl<'p> Finding<'p> {
    fn new(mention: &Mention<'p>, subject: &str, diagnostic: Diagnostic) -> Self {
        let diagnostic = diagnostic.at(&mention.page.doc.source, mention.range.clone());
        let (page, at, is_entry) = (mention.page, mention.range.start, mention.is_subject());
        Self { page, at, is_entry, diagnostic: diagnostic.about(subject) }
    }

    /// Makes a review of an error, and says why.
    pub fn doubt(&mut self, reason: &str) {
        self.diagnostic.severity = Severity::Review;
        self.diagnostic.fix = None;
        self.diagnostic.notes.push(reason.to_owned());
    }
}

/// What is wrong with one mention, given all that happened to its name.
pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, shifts: &[Shift]) -> Vec<Finding<'p>> {
    let mut losses: Vec<_> = (shifts.iter())
        .filter_map(|shift| if let Shift::Loss(loss) = shift { Some(*loss) } else { None })
        .collect();
    let is_in_code = losses.iter().any(|loss| !loss.is_typing() && loss.name == mention.text());
    losses.iter_mut().for_each(|loss| loss.is_in_code_too = is_in_code);
    losses
        .sort_by_cached_key(|loss| std::cmp::Reverse((loss.name == mention.text(), loss.origin())));
    let of_losses = [gone::check, moved::check, member::check, waning::check]
        .into_iter()
        .filter_map(|rule| rule(scene, mention, &losses));
    let of_others = shifts.iter().filter_map(|shift| match shift {
        Shift::Unbound(unbound) => value::check(scene, mention, unbound),
        Shift::RareValue(unbound) => value::check_rare(scene, mention, unbound),
        Shift::Relocation(relocation) => path::check(scene, mention, relocation),
        Shift::Edit(edit) => body::check(scene, mention, edit),
        Shift::EditedFile(pair) => body::check_evidence(mention, pair),
        Shift::Loss(_) => None,
    });
    strongest(of_losses).into_iter().chain(of_others).collect()
}

/// The first error, or else the first review.
fn strongest<'p>(findings: impl Iterator<Item = Finding<'p>>) -> Option<Finding<'p>> {
    let mut first = None;
    for finding in findings {
        if finding.diagnostic.is_error() {
            return Some(finding);
        }
        first = first.or(Some(finding));
    }
    first
}

/// Reports that a name went, in the words of `what`, or else what it became.
fn report_loss<'p>(
    scene: &Scene,
    mention: &Mention<'p>,
    loss: &Loss,
    belief: Belief,
    rule: &'static Rule,
    what: &str,
) -> Option<Finding<'p>> {
    let old = mention.text();
    // An audit looks at an old commit, whose new name may have gone in turn.
    let is_current = |new: &Successor| {
        let source = scene.tree.source(&new.file.path);
        source.is_ok_and(|now| now.text() == new.file.text() || now.text().contains(new.name))
    };
    let successor = loss.successor(scene.pairs).filter(is_current);
    let Some(Successor { name, file, line, is_certain }) = successor else {
        let found = belief.report(rule, format!("`{old}` {what}"));
        return Some(Finding::new(
            mention,
            old,
            noting(found, "was in", &loss.pair.before, loss.span.line),
        ));
    };
    // A variant `AuthorDate` is declared as `author-date` too.
    let is_derived = old != loss.name
        || (old.contains('-') && !old.starts_with('-') && name::is_code_shaped(name));
    let respelled = if is_derived { name::respell(name, old) } else { Some(name.to_owned()) };
    let new = respelled.as_deref().unwrap_or(name);
    if new == old || wording::gives(mention, new) {
        return None;
    }
    let found = match is_certain {
        true => belief.report(&gone::RENAMED, format!("`{old}` was renamed to `{new}`")),
        false => belief.report(rule, format!("`{old}` {what}; it may have become `{new}`")),
    };
    let found = noting(found, "changed in", file, line);
    let found = match respelled.as_deref().filter(|_| is_certain && belief == Belief::Sure) {
        Some(new) => replacing(found, mention, new),
        None => found,
    };
    Some(Finding::new(mention, old, found))
}

/// Points at the code behind a finding, for people and for programs.
fn noting(found: Diagnostic, verb: &str, file: &Version, line: usize) -> Diagnostic {
    found.with_note(format!("{verb} {}:{line}", file.path)).caused_by(&file.path, Some(line))
}

fn replacing(found: Diagnostic, mention: &Mention, new: &str) -> Diagnostic {
    let is_escaped = mention.range.len() > mention.text().len();
    let written = if is_escaped { new.replace('_', "\\_") } else { new.to_owned() };
    let edit = mention.page.doc.source.edit(mention.range.clone(), written);
    let edits = [edit].into_iter().chain(relinked(mention, new)).collect();
    found.with_fix(format!("replace `{}` with `{new}`", mention.text()), edits)
}

/// A heading's anchor changes with its words, so the doc's own links to it must follow.
fn relinked(mention: &Mention, new: &str) -> Vec<TextEdit> {
    let (doc, at) = (&mention.page.doc, mention.range.start);
    let is_its =
        |heading: &&Heading| heading.range.contains(&at) && !mention.after().contains("{#");
    let Some(heading) = doc.heading_at(at).filter(is_its) else { return Vec::new() };
    let anchor =
        format!("#{}", heading.anchor.replace(&mention.text().to_lowercase(), &new.to_lowercase()));
    let links = doc.outline.links.iter().map(|link| link.target_range.clone());
    let leads_here = |target: &_| {
        mention.page.slice(Clone::clone(target)).strip_prefix('#') == Some(&heading.anchor)
    };
    links.filter(leads_here).map(|target| doc.source.edit(target, &anchor)).collect()
}
