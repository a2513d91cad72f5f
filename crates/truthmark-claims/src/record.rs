//! Checks verdicts, and plans the ledger's new files.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use truthmark_docs::Project;
use truthmark_docs::pins::{Pin, PinState, Sources};
use truthmark_repo::sharing::{Sharing, mask};
use truthmark_repo::text::one_line;
use truthmark_repo::{Diagnostic, Edit, Repo, RepoPath, Result, Side, Tree};

use crate::checked::PinStates;
use crate::docs::{DocReader, Joined};
use crate::ledger::{Entry, File, Flaw, Ledger, Twins, path_of, render};
use crate::{Claim, DocClaims, Judgement, Key, Skipped, Verdict};

const MAX_PINS: usize = 50;
const MAX_WHY_BYTES: usize = 2000;

#[derive(Debug, Clone, Copy)]
pub struct Recording<'a> {
    /// Who judged, such as a model's name.
    pub by: &'a str,
    pub dry_run: bool,
}

#[derive(Debug, Clone)]
pub struct Recorded {
    /// For each verdict, the claim that it is on, or the reason to refuse it.
    pub results: Vec<Result<Accepted, String>>,
    /// The ledger files that were written or removed, or would be.
    pub files: Vec<RepoPath>,
    /// About the files that are still unreadable or in conflict.
    pub problems: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Accepted {
    pub file: RepoPath,
    pub line: usize,
    pub verdict: Judgement,
}

/// A doc's place among the docs, and a claim of it.
type Place = (usize, Key);

/// Stores the good verdicts. It also settles conflicts, moves the entries of claims that moved,
/// and drops those of claims that are gone. `repo` must not have been read yet.
pub fn record(repo: &Repo, verdicts: &[Verdict], recording: Recording) -> Result<Recorded> {
    // A sandbox may keep the git directory read-only. `apply` still notices a second writer.
    let _lock = (!recording.dry_run).then(|| repo.lock().ok());
    let (tree, sharing) = (repo.tree(Side::Worktree)?, Sharing::of(repo)?);
    let (project, mut ledger) = (Project::open(&tree)?, Ledger::read(&tree)?);
    let paths: Vec<_> = verdicts.iter().map(|verdict| doc_path(&tree, &verdict.file)).collect();
    let named: Vec<_> = paths.iter().flatten().cloned().collect();
    let reader = DocReader {
        tree: &tree,
        project: project.as_ref(),
        named: &named,
        sharing: Some(&sharing),
    };
    let (docs, skipped) = reader.all(&ledger, |_| true);
    let sources = Sources::new(&tree, Some(&sharing));

    let offers = verdicts.iter().flat_map(offered);
    let mut pins = sources.pin(&Vec::from_iter(offers)).into_iter();
    let twins = twins_in(&docs);
    let judge = |(verdict, path): (&Verdict, Result<RepoPath, String>)| {
        let pins: Vec<_> = pins.by_ref().take(offered(verdict).len()).collect();
        let doc = find_doc(&docs, &skipped, &ledger, &path?)?;
        let claim = find_claim(&docs[doc], verdict)?;
        Ok((doc, claim, entry_of(verdict, claim, pins, twins(claim), recording.by)?))
    };
    let judged: Vec<Result<_, String>> = verdicts.iter().zip(paths).map(judge).collect();

    let mut fresh = BTreeMap::<Place, Option<Entry>>::new();
    for (doc, _, entry) in judged.iter().flatten() {
        (fresh.entry((*doc, entry.key)))
            .and_modify(|earlier| *earlier = earlier.take().and_then(|it| merge(it, entry)))
            .or_insert_with(|| Some(entry.clone()));
    }
    let result = |judged: Result<(usize, &Claim, Entry), String>| {
        let (doc, claim, entry) = judged?;
        fresh[&(doc, entry.key)].as_ref().ok_or("another verdict on this claim differs")?;
        Ok(Accepted { file: claim.file.clone(), line: claim.line, verdict: entry.verdict })
    };
    let results = judged.into_iter().map(result).collect();

    let fresh = fresh.into_iter().filter_map(|(place, entry)| Some((place, entry?))).collect();
    let edits = plan(reader, &ledger, &docs, &fresh, &sources);
    let files: Vec<_> = edits.iter().map(|edit| edit.path.clone()).collect();
    if !recording.dry_run {
        repo.folder().apply(&edits)?;
        ledger.0.retain(|doc, _| !files.contains(&path_of(doc)));
    }
    Ok(Recorded { results, files, problems: ledger.problems() })
}

fn offered(verdict: &Verdict) -> &[truthmark_docs::pins::Offer] {
    let is_checked = verdict.verdict.needs_evidence() && verdict.evidence.len() <= MAX_PINS;
    if is_checked { &verdict.evidence } else { &[] }
}

fn doc_path(tree: &Tree, written: &str) -> Result<RepoPath, String> {
    let path = RepoPath::parse(written.trim()).map_err(|error| error.to_string())?;
    tree.resolve(&path).map_err(|error| error.to_string())
}

fn find_doc(
    docs: &[DocClaims],
    skipped: &[Skipped],
    ledger: &Ledger,
    path: &RepoPath,
) -> Result<usize, String> {
    if ledger.0.get(path).is_some_and(must_not_rewrite) {
        return Err(format!("`{}` cannot be read, so it is not rewritten", path_of(path)));
    }
    docs.binary_search_by_key(&path, |doc| &doc.doc.path).map_err(|_| {
        match skipped.iter().find(|doc| doc.file == *path) {
            Some(doc) => format!("`{path}` is not read: {}", doc.reason),
            None => format!("`{path}` is not a doc that git sees"),
        }
    })
}

/// Whether rewriting the file could lose entries that are sound.
fn must_not_rewrite(file: &File) -> bool {
    matches!(file.flaw, Some(Flaw::Newer(_) | Flaw::Unreadable(_)))
}

fn find_claim<'d>(doc: &'d DocClaims, verdict: &Verdict) -> Result<&'d Claim, String> {
    let mut claims = doc.claims.iter();
    if let Some(key) = verdict.key {
        return Ok(claims
            .find(|claim| claim.key == key)
            .ok_or("the claim was edited meanwhile")?);
    }
    let line = verdict.line.ok_or("it has no `line`")?;
    claims.find(|claim| (claim.line..=claim.end_line).contains(&line)).ok_or_else(|| {
        format!("line {line} is in no paragraph, list item, table row or code block")
    })
}

fn twins_in(docs: &[DocClaims]) -> impl Fn(&Claim) -> Twins {
    let mut homes = FxHashMap::default();
    for claim in docs.iter().flat_map(|doc| &doc.claims) {
        let (first, has_others) = homes.entry(claim.key.words).or_insert((&claim.file, false));
        *has_others |= **first != claim.file;
    }
    move |claim| match homes[&claim.key.words] {
        _ if claim.is_repeated => Twins::InThisDoc,
        (_, true) => Twins::InOtherDocs,
        (_, false) => Twins::None,
    }
}

fn entry_of(
    given: &Verdict,
    claim: &Claim,
    pins: Vec<Result<Pin, String>>,
    twins: Twins,
    by: &str,
) -> Result<Entry, String> {
    let (verdict, why) = (given.verdict, one_line(&given.why));
    // The judge may have read a key in a file that stays in the checkout.
    let masked = |text: &str| mask(text, || claim.text.clone());
    let holds_a_key = |pin: &Pin| matches!(pin, Pin::Absent(text) if masked(text).is_some());
    let flaws: Vec<_> = pins.iter().filter_map(|pin| pin.clone().err()).collect();
    let flaw = if !flaws.is_empty() {
        flaws.join("; ")
    } else if verdict.needs_evidence() && pins.is_empty() {
        format!("`{}` needs evidence, of 1 to {MAX_PINS} pieces", verdict.as_str())
    } else if verdict == Judgement::False && why.is_empty() {
        "`false` needs a `why`".to_owned()
    } else if why.len() > MAX_WHY_BYTES {
        format!("`why` is over {MAX_WHY_BYTES} bytes")
    } else if pins.iter().flatten().any(holds_a_key) {
        "an `absent` text holds a key or token".to_owned()
    } else {
        let mut entry = Entry {
            key: claim.key,
            label: claim.label.clone(),
            twins,
            verdict,
            why: masked(&why).unwrap_or(why),
            evidence: Vec::new(),
            by: Some(one_line(by)).filter(|by| !by.is_empty()).unwrap_or("an agent".to_owned()),
        };
        add_pins(&mut entry, pins.into_iter().flatten());
        return Ok(entry);
    };
    Err(flaw)
}

fn add_pins(entry: &mut Entry, pins: impl Iterator<Item = Pin>) {
    for pin in pins {
        if !entry.evidence.contains(&pin) {
            entry.evidence.push(pin);
        }
    }
}

/// Two verdicts on one claim, as on two lines of a code block, are one if they agree.
fn merge(mut first: Entry, second: &Entry) -> Option<Entry> {
    add_pins(&mut first, second.evidence.iter().cloned());
    if !first.why.contains(&second.why) {
        first.why = one_line(&format!("{} {}", first.why, second.why));
    }
    (first.verdict == second.verdict).then_some(first)
}

/// A file that gains entries is written before one that loses them, so that a kill loses none.
fn plan(
    reader: DocReader,
    ledger: &Ledger,
    docs: &[DocClaims],
    fresh: &BTreeMap<Place, Entry>,
    sources: &Sources,
) -> Vec<Edit> {
    let Joined { entries, orphans } = reader.join(ledger, docs);
    let is_judged = |doc: usize| {
        let first = (doc, Key { words: 0, context: 0 });
        fresh.range(first..).next().is_some_and(|((judged, _), _)| *judged == doc)
    };
    let in_doubt = entries.iter().enumerate().flat_map(|(doc, claims)| {
        let is_judged = is_judged(doc);
        claims.iter().filter(move |rivals| is_judged || rivals.len() > 1).flatten().copied()
    });
    let checked = PinStates::new(in_doubt, |pins| sources.check(pins));

    let mut wanted: BTreeMap<_, _> = ledger
        .0
        .keys()
        .filter(|doc| reader.is_gone(doc))
        .map(|doc| (doc, (vec![], false)))
        .collect();
    for (index, (doc, entries)) in docs.iter().zip(&entries).enumerate() {
        let keep = |(claim, rivals): (&Claim, &Vec<&Entry>)| {
            let old = checked.best(rivals).map(|entry| following_moves(entry, &checked));
            match (fresh.get(&(index, claim.key)), old) {
                // The same verdict again changes no byte, even where the claim has moved.
                (Some(new), Some(old)) if Entry { key: old.key, ..new.clone() } == old => Some(old),
                (new, old) => new.cloned().or(old),
            }
        };
        let mut kept: Vec<_> = doc.claims.iter().zip(entries).filter_map(keep).collect();
        // Conflict markers split claims for now. Their verdicts are needed again after the merge.
        if doc.doc.text().lines().any(|line| line.starts_with("<<<<<<< ")) {
            let own = orphans.iter().filter(|(path, _)| **path == doc.doc.path);
            kept.extend(own.map(|(_, entry)| (*entry).clone()));
        }
        kept.sort_by_key(|entry| entry.key);
        kept.dedup_by_key(|entry| entry.key);
        wanted.insert(&doc.doc.path, (kept, is_judged(index)));
    }

    let (none, mut edits) = (File::default(), Vec::new());
    for (doc, (kept, is_judged)) in wanted {
        let file = ledger.0.get(doc).unwrap_or(&none);
        let had: rustc_hash::FxHashSet<_> = file.entries.iter().map(|entry| entry.key).collect();
        let gains = kept.iter().any(|entry| !had.contains(&entry.key));
        let is_due = match file.flaw {
            None => file.is_in_conflict || kept != file.entries,
            Some(_) => !must_not_rewrite(file) && (is_judged || gains || file.is_in_conflict),
        };
        if is_due {
            let after = (!kept.is_empty()).then(|| render(&kept).into_bytes());
            edits.push((!gains, Edit { path: path_of(doc), before: file.bytes.clone(), after }));
        }
    }
    edits.sort_by_key(|(only_loses, _)| *only_loses);
    edits.into_iter().map(|(_, edit)| edit).collect()
}

/// The entry with each quote that moved under its new path.
fn following_moves(entry: &Entry, checked: &PinStates) -> Entry {
    let mut moved = entry.clone();
    for (pin, state) in moved.evidence.iter_mut().zip(checked.states(entry)) {
        if let (Pin::Quote(quote), PinState::Moved(path)) = (pin, state) {
            quote.path = path.clone();
        }
    }
    moved
}
