//! The files that a report names, and whether the checkout bears it out.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use truthmark_docs::classify::is_product_name;
use truthmark_docs::classify::{is_prose, language};
use truthmark_repo::{Category, Folder, RepoPath, Rule};

use super::form::{CHANGED_CODE, DOCS_CREATED, DOCS_UPDATED, MANUAL_REVIEW, OWNERSHIP};
use super::parse::{Report, words};
use super::{Item, Validation, claims};

pub const MISSING: Rule = Rule {
    code: "report-file-missing",
    category: Category::Report,
    summary: "A report cites a file that does not exist",
    explanation: "The files that a report gives as reviewed, written or evidence must be in the \
        working tree, or have been removed by the change.",
    help: "give the path of the file that was read, from the top of the repository",
};

pub const UNCHANGED: Rule = Rule {
    code: "report-doc-unchanged",
    category: Category::Report,
    summary: "A report says that it wrote a doc which did not change",
    explanation: "Each doc or route file that a report gives as updated, created, split or \
        restructured must differ from the base, whether or not the edit is committed.",
    help: "make the edit or take it out of the report; if the base already holds it, pass an \
        earlier `--base`",
};

pub const CODE_UNCHANGED: Rule = Rule {
    code: "report-code-unchanged",
    category: Category::Report,
    summary: "A report gives code as changed which did not change",
    explanation: "Each file under `Changed code reviewed` must differ from the base.",
    help: "list code that was only read under `Evidence checked`; if the base already holds the \
        change, pass an earlier `--base`",
};

const READ: [&str; 4] = [CHANGED_CODE, "Implementation reviewed", OWNERSHIP, MANUAL_REVIEW];
const WRITTEN: [&str; 5] =
    [DOCS_UPDATED, DOCS_CREATED, "Truth docs split", "Truth docs restructured", "Routing updated"];

/// How an entry says that nothing was written, at its start or right after a path.
const DENIALS: [&str; 7] = ["none", "no ", "not ", "nothing", "n a ", "unchanged", "already"];

/// A link's target, a code span or a word.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[[^\]]*\]\(([^)\s]+)\)|`([^`]+)`|([^\s`|]+)").expect("the pattern is valid")
});

/// A line number, anchor or symbol after a path, and punctuation.
static TAIL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:(\.\w+)(?:[:#(@]|['’]s\b).*|[.,;:!?)\]"'”’]+)$"#)
        .expect("the pattern is valid")
});

/// The files as the agent left them.
#[derive(Debug, Clone, Copy)]
pub struct Checkout<'a> {
    pub folder: &'a Folder,
    /// Every path that really changed, with both paths of a rename.
    pub changed: &'a [RepoPath],
}

#[derive(Debug)]
struct Citation<'t> {
    /// From the top of the checkout, unless it is a bare name or lies outside.
    path: String,
    /// Whether only other paths precede it in its entry.
    leads: bool,
    remark: &'t str,
}

pub fn check(report: &Report<'_>, checkout: &Checkout<'_>, validation: &mut Validation) {
    let changed: BTreeSet<_> = checkout.changed.iter().map(RepoPath::as_str).collect();
    // Agents shorten a path that they have already given to its last part.
    let changed_names = names(checkout.changed);
    let all_names = LazyCell::new(|| names(&checkout.folder.list(None).unwrap_or_default()));
    let exists = |path: &str| {
        changed.contains(path)
            || changed_names.contains(path)
            || checkout.has(path)
            || (!path.contains('/') && all_names.contains(path))
    };
    let entries = |labels: &'static [&str]| labels.iter().flat_map(|label| report.section(label));
    let evidence = claims::evidence(report);

    let mut missing = Vec::new();
    for item in entries(&READ).chain(entries(&WRITTEN)).chain(&evidence) {
        let absent = checkout.citations(item).into_iter().filter(|cited| !exists(&cited.path));
        missing.extend(absent.map(|Citation { path, .. }| {
            report.mark(MISSING.error(format!("{path} does not exist")), item)
        }));
    }
    missing.sort_by_key(|finding| finding.line());
    validation.record("every cited file exists", missing);

    let is_changed = |path: &str| {
        let target = RepoPath::parse(path).ok().and_then(|p| checkout.folder.resolve(&p).ok());
        changed.contains(path)
            || target.is_some_and(|target| changed.contains(target.as_str()))
            || (changed_names.contains(path) && !checkout.has(path))
    };
    let unchanged = |labels: &'static [&str], rule: &'static Rule| {
        let mut found = Vec::new();
        for item in entries(labels).filter(|item| !is_denial(&item.text)) {
            // Later paths in a sentence are what the doc now links to or describes.
            let said = (checkout.citations(item).into_iter().enumerate())
                .filter(|(at, cited)| cited.leads || (*at == 0 && is_prose(&cited.path)))
                .filter(|(_, cited)| !is_denial(cited.remark));
            let unfounded =
                said.filter(|(_, cited)| exists(&cited.path) && !is_changed(&cited.path));
            found.extend(unfounded.map(|(_, Citation { path, .. })| {
                report.mark(rule.error(format!("{path} did not change")), item)
            }));
        }
        found
    };
    validation
        .record("every doc that it says it wrote did change", unchanged(&WRITTEN, &UNCHANGED));
    if !report.section(CHANGED_CODE).is_empty() {
        let code = unchanged(&[CHANGED_CODE], &CODE_UNCHANGED);
        validation.record("the code that it gives as changed did change", code);
    }
}

/// The code that a Sync report gives as changed.
pub fn changed_code(report: &Report<'_>, folder: &Folder) -> Vec<String> {
    let checkout = Checkout { folder, changed: &[] };
    let cited = report.section(CHANGED_CODE).iter().flat_map(|item| checkout.citations(item));
    cited.map(|cited| cited.path).collect()
}

fn names(paths: &[RepoPath]) -> BTreeSet<String> {
    paths.iter().map(|path| path.file_name().to_owned()).collect()
}

pub fn is_denial(text: &str) -> bool {
    let words = words(text) + " ";
    let opens_with_path = text.split_whitespace().next().is_some_and(is_prose);
    !opens_with_path && DENIALS.iter().any(|denial| words.starts_with(denial))
}

impl Checkout<'_> {
    fn has(&self, path: &str) -> bool {
        RepoPath::parse(path).is_ok_and(|path| self.folder.exists(&path))
    }

    /// The words of an entry that can only be paths. Any other word is left alone.
    fn citations<'t>(&self, item: &'t Item) -> Vec<Citation<'t>> {
        // A path with spaces and no backticks is known by the file being there.
        if let Some(end) = self.spaced_path(&item.text) {
            let (path, remark) = item.text.split_at(end);
            return vec![Citation { path: path.to_owned(), leads: true, remark }];
        }
        let (mut citations, mut leads) = (Vec::new(), true);
        for token in TOKEN.captures_iter(&item.text) {
            let (Some(whole), (_, [text])) = (token.get(0), token.extract()) else { continue };
            let path = self.plain(text);
            let is_command = path.contains(' ') && !self.has(&path);
            // Further on, `process.env` is more likely to be code than a file.
            let is_alone = leads && citations.is_empty() && !is_product_name(&path);
            if is_file(&path) && !is_command && (path.contains('/') || is_alone) {
                citations.push(Citation { path, leads, remark: &item.text[whole.end()..] });
            } else {
                leads &= matches!(words(text).as_str(), "" | "and");
            }
        }
        citations
    }

    /// Where a path with spaces ends, if the text starts with one.
    fn spaced_path(&self, text: &str) -> Option<usize> {
        const MAX_WORDS: usize = 12;
        let ends = text.match_indices([' ', ':', ',']).map(|(at, _)| at).chain([text.len()]);
        ends.take(MAX_WORDS).find(|&end| text[..end].contains(' ') && self.has(&text[..end]))
    }

    /// A word without what people put around a path.
    fn plain(&self, word: &str) -> String {
        let word = word.trim_start_matches(['(', '"', '\'', '“', '‘']).replace('\\', "/");
        let word = TAIL.replace(word.trim_start_matches("file://"), "$1");
        let path = Path::new(&*word);
        let inside = path.strip_prefix(self.folder.path()).unwrap_or(path).to_string_lossy();
        RepoPath::parse(&inside)
            .ok()
            .filter(|_| !word.contains("://"))
            .map_or_else(|| word.to_string(), |path| path.to_string())
    }
}

fn is_file(path: &str) -> bool {
    let is_pattern = path.contains(['*', '{', '<', '…']) || path.contains("...");
    let is_extension = path.starts_with('.') && !path.contains('/');
    language(path).is_some() && !path.contains("://") && !is_pattern && !is_extension
}
