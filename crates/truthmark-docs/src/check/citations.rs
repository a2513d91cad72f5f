//! Whether what a doc cites is there.

use truthmark_facts::Role;
use truthmark_repo::{Category, Diagnostic, Glob, RepoPath, Rule, Source, Tree};

use super::docs::DocResult;
use super::hashes;
use super::moves::Moves;
use crate::evidence::{Citation, CitedIn};
use crate::files::{self, Found, IN_SUBMODULE};
use crate::markdown::{Document, Written};

pub(super) fn check(
    tree: &Tree,
    doc: &Document,
    citation: &Citation,
    moves: &Moves<'_>,
    out: &mut DocResult,
) {
    let Written { value: written, range } = &citation.path;
    let at_path = |finding: Diagnostic| describe(finding.at(&doc.source, range.clone()), citation);
    let missing = |flaw| at_path(MISSING.error(format!("`{written}` {flaw}")));
    let places = citation.candidates(&doc.path);
    let matches_a_file =
        |place: &RepoPath| Glob::new(place).is_ok_and(|g| g.select(tree).next().is_some());
    // The first that exists, or else the one that best explains why none does.
    let mut found = places.iter().map(|place| files::find(tree, place)).peekable();
    let rank = |found: &Found| match found {
        Found::File(_) | Found::Folder => 0,
        Found::Unknown => 1,
        Found::Outside => 2,
        Found::Missing => 3,
    };
    let found = found.next_if(|first| rank(first) == 0).or_else(|| found.min_by_key(rank));
    match found.unwrap_or(Found::Outside) {
        Found::File(file) if citation.symbol.is_some() || hashes::is_pinned(citation) => {
            match files::source(tree, &file) {
                Ok(source) => {
                    let symbol =
                        citation.symbol.as_ref().and_then(|s| check_symbol(doc, s, &source));
                    let lines = hashes::check(doc, citation, file, source, &mut out.suspects);
                    out.findings
                        .extend(symbol.into_iter().chain(lines).map(|f| describe(f, citation)));
                }
                Err(error) => {
                    out.findings.push(at_path(files::unverifiable(written, &error.to_string())))
                }
            }
        }
        Found::File(_) | Found::Folder => {}
        Found::Unknown => out.findings.push(at_path(files::unverifiable(written, IN_SUBMODULE))),
        Found::Outside => out.findings.push(missing("is outside the repository")),
        Found::Missing if places.iter().any(matches_a_file) => {}
        Found::Missing if written.contains(['*', '?', '{']) => {
            out.findings.push(missing("matches no file"))
        }
        Found::Missing => {
            let finding = moves.advise(missing("does not exist"), doc, range.clone(), &places);
            out.absent.push((finding, places[0].clone()));
        }
    }
}

pub(super) fn describe(finding: Diagnostic, citation: &Citation) -> Diagnostic {
    let source = match citation.origin {
        CitedIn::Frontmatter | CitedIn::SourceReferences => "source-references",
        CitedIn::EvidenceBlock => "evidence-block",
    };
    finding.with_field("reference", &citation.path.value).with_field("source", source)
}

fn check_symbol(doc: &Document, symbol: &Written<String>, file: &Source) -> Option<Diagnostic> {
    // `Client::send(request)` is there if `send` is: its type may be declared in another file.
    let path = symbol.value.split(['(', '<']).next().unwrap_or_default();
    let name = path.rsplit(|c| !is_name_char(c)).find(|word| !word.is_empty())?;
    let text = file.text();
    let uses: Vec<_> = (text.match_indices(name).map(|(at, _)| at))
        .filter(|&at| !text[..at].ends_with(is_name_char))
        .filter(|&at| !text[at + name.len()..].starts_with(is_name_char))
        .collect();
    // Parsing is dear, so it waits until every use of the name could be in a comment.
    let may_be_comment = |&at: &usize| {
        let before = &text[file.line_range(file.line_of(at)).start..at];
        ["//", "#", "*", "--"].iter().any(|mark| before.contains(mark))
    };
    let role = || truthmark_facts::read(file.name(), text).words.get(name).map(|word| word.role);
    let flaw = match uses.as_slice() {
        [] => "is nowhere in",
        uses if uses.iter().all(may_be_comment) && role() == Some(Role::Comment) => {
            "is only in the comments of"
        }
        _ => return None,
    };
    let finding = SYMBOL_MISSING.error(format!("`{}` {flaw} `{}`", symbol.value, file.name()));
    Some(finding.at(&doc.source, symbol.range.clone()))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) const RULES: &[&Rule] = &[&MISSING, &SYMBOL_MISSING];

const MISSING: Rule = Rule {
    code: "evidence-missing",
    category: Category::SourceTraceability,
    summary: "A doc cites a file that is not there",
    explanation: "Each path in `source_of_truth`, under `Source References` or in an evidence block \
        must exist, read from the top of the repository or from the doc's folder. A glob must match \
        a file.",
    help: "cite the code where it is now, or remove the claim that rested on it",
};

pub const SYMBOL_MISSING: Rule = Rule {
    code: "evidence-symbol",
    category: Category::SourceTraceability,
    summary: "An evidence entry names a symbol that its file does not have",
    explanation: "The `symbol` of an evidence entry must appear in the cited file, outside comments.",
    help: "name the symbol as the code does now, and reread the claim that rests on it",
};
