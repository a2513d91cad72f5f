//! The order in which people see findings.

use std::cmp::Reverse;

use truthmark_docs::library::Audience;
use truthmark_repo::{Category, Diagnostic, RepoPath, Severity};

/// Whether the finding says that a line of a doc may no longer be true.
pub fn is_about_a_doc_line(finding: &Diagnostic) -> bool {
    matches!(finding.category, Category::Drift | Category::Claims)
        && finding.severity >= Severity::Review
        && finding.file.is_some()
}

/// Sorts the findings about doc lines among themselves: agents' instructions, then READMEs, then
/// the rest, with errors first in each. Other findings keep their places.
pub fn for_people(diagnostics: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut lines: Vec<_> = diagnostics.iter().filter(|it| is_about_a_doc_line(it)).collect();
    lines.sort_by_cached_key(|finding| {
        (finding.file.as_deref().map(rank), Reverse(finding.severity))
    });
    let mut lines = lines.into_iter();
    let next = |finding| if is_about_a_doc_line(finding) { lines.next() } else { Some(finding) };
    diagnostics.iter().filter_map(next).collect()
}

fn rank(file: &str) -> u8 {
    let Ok(path) = RepoPath::try_from(file.to_owned()) else { return u8::MAX };
    let is_readme = path.file_name().to_ascii_lowercase().starts_with("readme");
    match Audience::of(&path) {
        Audience::Agents => 0,
        _ if is_readme && path.folder().is_empty() => 1,
        Audience::Skills => 2,
        _ if is_readme => 3,
        _ => 4,
    }
}
