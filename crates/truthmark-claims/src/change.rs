//! The claims that one change touches. Only their docs are parsed.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_docs::Project;
use truthmark_docs::pins::{Pin, PinState, Sources};
use truthmark_markup::Format;
use truthmark_repo::sharing::Sharing;
use truthmark_repo::{Changes, RepoPath, Result, Side, Source, Tree};

use crate::checked::{PinStates, address};
use crate::docs::DocReader;
use crate::ledger::{Entry, File, Ledger, doc_of};
use crate::{Claim, DocClaims, Judgement, State};

/// The entries that a change made stale, or recorded as false.
pub(crate) struct Touched<'l> {
    checked: PinStates,
    entries: Vec<(&'l RepoPath, &'l Entry)>,
    addresses: FxHashSet<usize>,
}

impl<'l> Touched<'l> {
    pub fn by(changes: &Changes, ledger: &'l Ledger, tree: &Tree, sources: &Sources) -> Self {
        // What was recorded since the base may rest on code that the base never had.
        let recent = recorded_in(changes, ledger, tree);
        let all = || ledger.entries().map(|(_, entry)| entry);
        let is_recent = |entry: &&Entry| recent.contains(&address(entry));
        let older = all().filter(|entry| !is_recent(entry));
        let mut checked = PinStates::new(older, |pins| sources.check_change(changes, pins));
        checked.extend(PinStates::new(all().filter(is_recent), |pins| sources.check(pins)));
        let is_touched = |(_, entry): &(&RepoPath, &Entry)| {
            checked.is_stale(entry) || (entry.verdict == Judgement::False && is_recent(entry))
        };
        let entries: Vec<_> = ledger.entries().filter(is_touched).collect();
        let addresses = entries.iter().map(|(_, entry)| address(entry)).collect();
        Self { checked, entries, addresses }
    }

    /// Leaves `doc` the claims that are touched, and those without a verdict that `is_written` names.
    pub fn keep_in(
        &self,
        doc: &mut DocClaims,
        entries: &[Vec<&Entry>],
        is_written: impl Fn(&Claim) -> bool,
    ) {
        let mut entries = entries.iter();
        doc.claims.retain_mut(|claim| {
            let entries = entries.next().expect("a list for each claim");
            match self.checked.best(entries) {
                None => is_written(claim),
                Some(entry) if self.addresses.contains(&address(entry)) => {
                    self.checked.judge(claim, entries);
                    true
                }
                Some(_) => false,
            }
        });
    }

    /// Whether a set or an absence lapsed, which a file that must stay in the checkout could cause.
    fn rests_on_all_files(&self) -> bool {
        self.entries.iter().any(|(_, entry)| {
            entry.evidence.iter().zip(self.checked.states(entry)).any(|(pin, state)| {
                matches!(
                    (pin, state),
                    (Pin::Set(_) | Pin::Absent(_) | Pin::Missing(_), PinState::Changed(_))
                )
            })
        })
    }
}

/// The addresses of the entries that the base does not have.
fn recorded_in(changes: &Changes, ledger: &Ledger, tree: &Tree) -> FxHashSet<usize> {
    let before = changes.files.par_iter().filter_map(|change| {
        let entry = change.before.as_ref().filter(|entry| doc_of(&entry.path).is_some())?;
        Some(File::decode(tree.repo().content(entry).ok()?).entries)
    });
    let mut known = FxHashMap::<_, Vec<_>>::default();
    for entry in before.flatten_iter().collect::<Vec<_>>() {
        known.entry(entry.key).or_default().push(entry);
    }
    let changed = changes.files.iter().filter_map(|change| ledger.0.get(&doc_of(&change.path)?));
    let entries = changed.flat_map(|file| &file.entries);
    let is_new = |entry: &&Entry| known.get(&entry.key).is_none_or(|known| !known.contains(entry));
    entries.filter(is_new).map(address).collect()
}

/// Tells whether the change wrote a claim's words, which it did not if it only moved them.
pub(crate) fn written_in<'a>(changes: &'a Changes, tree: &Tree) -> impl Fn(&Claim) -> bool + 'a {
    let before = changes.files.par_iter().filter_map(|change| {
        let entry = change.before.as_ref().filter(|entry| Format::of(&entry.path).is_some())?;
        let source = Source::decode(entry.path.as_str(), &tree.repo().content(entry).ok()?);
        Some(DocClaims::parse(entry.path.clone(), source).claims)
    });
    let known: FxHashSet<_> = before.flatten_iter().map(|claim| claim.key.words).collect();
    move |claim| changes.get(&claim.file).is_some() && !known.contains(&claim.key.words)
}

/// The docs with claims that the change made stale or recorded as false, with only those claims.
pub(crate) fn touched_docs(
    reader: DocReader,
    ledger: &Ledger,
    changes: &Changes,
) -> Result<Vec<DocClaims>> {
    let tree = reader.tree;
    let mut touched = Touched::by(changes, ledger, tree, &Sources::new(tree, None));
    // `Sharing::of` costs as much as `git status`, so it is called only if it can change the
    // result.
    if touched.rests_on_all_files() && tree.side() == Some(Side::Worktree) {
        let sharing = Sharing::of(tree.repo())?;
        touched = Touched::by(changes, ledger, tree, &Sources::new(tree, Some(&sharing)));
    }
    let keep = |(mut doc, entries): (DocClaims, Vec<Vec<&Entry>>)| {
        touched.keep_in(&mut doc, &entries, |_| false);
        doc
    };
    Ok(docs_of(reader, ledger, &touched.entries).into_iter().map(keep).collect())
}

/// The verified claims whose quote stayed while the function around it changed. They are not
/// stale, but they are the first to read.
pub fn near_change(
    tree: &Tree,
    project: Option<&Project>,
    changes: &Changes,
) -> Result<Vec<Claim>> {
    let ledger = Ledger::read(tree)?;
    let held = ledger.entries().filter(|(_, entry)| entry.verdict == Judgement::Holds);
    let (owners, pins): (Vec<_>, Vec<_>) =
        held.flat_map(|owner| owner.1.evidence.iter().map(move |pin| (owner, pin))).unzip();
    let are_near = Sources::new(tree, None).are_near(changes, &pins);
    let near: Vec<_> =
        owners.into_iter().zip(are_near).filter_map(|(o, is)| is.then_some(o)).collect();
    let addresses: FxHashSet<_> = near.iter().map(|(_, entry)| address(entry)).collect();

    let docs = docs_of(DocReader { tree, project, named: &[], sharing: None }, &ledger, &near);
    let claims = docs.into_iter().flat_map(|(doc, entries)| doc.claims.into_iter().zip(entries));
    let is_near = |entries: &[&Entry]| entries.iter().any(|e| addresses.contains(&address(e)));
    let near = claims.filter(|(_, entries)| is_near(entries));
    Ok(near.map(|(claim, _)| Claim { state: State::Verified, ..claim }).collect())
}

/// The docs that have the claims of `wanted`, with the entries of each of their claims.
fn docs_of<'l>(
    reader: DocReader,
    ledger: &'l Ledger,
    wanted: &[(&RepoPath, &Entry)],
) -> Vec<(DocClaims, Vec<Vec<&'l Entry>>)> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut paths: Vec<_> = wanted.iter().map(|(path, _)| *path).collect();
    paths.dedup();
    let parse = |path: &&RepoPath| Some(DocClaims::parse((*path).clone(), reader.one(path)?));
    let mut docs: Vec<_> = paths.par_iter().filter_map(parse).collect();
    let mut joined = reader.join(ledger, &docs);

    let wanted: FxHashSet<_> = wanted.iter().map(|(_, entry)| address(entry)).collect();
    let lost = joined.orphans.iter().filter(|(_, entry)| wanted.contains(&address(entry)));
    let lost: Vec<_> = lost.map(|(_, entry)| label_words(entry)).collect();
    if !lost.is_empty() {
        // Markup may split one word, as in "`Job`s".
        let may_have = |text: &str, words: &[&str]| {
            words.iter().filter(|word| !text.contains(**word)).nth(1).is_none()
        };
        let (mut others, _) = reader.all(ledger, |text| lost.iter().any(|w| may_have(text, w)));
        others.retain(|other| paths.binary_search(&&other.doc.path).is_err());
        docs.append(&mut others);
        joined = reader.join(ledger, &docs);
    }
    docs.into_iter().zip(joined.entries).collect()
}

/// The few longest words of a claim, by which a doc that it may have moved to is known.
fn label_words(entry: &Entry) -> Vec<&str> {
    let mut words: Vec<_> = entry.label.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    words.sort_by_key(|word| (std::cmp::Reverse(word.len()), *word));
    words.dedup();
    words.truncate(6);
    words
}
