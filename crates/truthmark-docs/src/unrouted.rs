//! Reports code that no area owns, a folder at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use truthmark_repo::{Diagnostic, RepoPath, Rule};

use crate::Project;

const FILES_NAMED: usize = 3;
const FILES_IN_DATA: usize = 100;

/// One finding for each of the widest folders that hold some of the sorted files and no owned code.
pub(crate) fn by_folder(
    project: &Project<'_>,
    files: &[RepoPath],
    rule: &'static Rule,
) -> Vec<Diagnostic> {
    let mut has_owned_code = FxHashMap::default();
    let mut groups = BTreeMap::<&str, Vec<&RepoPath>>::new();
    for file in files {
        let is_free = |folder: &&str| {
            let is_owned = |path: &str| project.routes.is_owned(path) && project.needs_route(path);
            let holds_some =
                || project.tree.under(folder).iter().any(|entry| is_owned(&entry.path));
            !*has_owned_code.entry(folder.to_string()).or_insert_with(holds_some)
        };
        let widest = file.match_indices('/').map(|(end, _)| &file[..end]).find(is_free);
        groups.entry(widest.unwrap_or(file.folder())).or_default().push(file);
    }
    groups.values().map(|group| finding(group, rule)).collect()
}

fn finding(files: &[&RepoPath], rule: &'static Rule) -> Diagnostic {
    let (first, last, count) = (files[0], files[files.len() - 1], files.len());
    let review = |message: String| {
        let mut finding = rule.review(message);
        finding.data.count = Some(count);
        finding.with_field("files", &files[..count.min(FILES_IN_DATA)])
    };
    if count == 1 {
        let message = format!("no area owns `{first}`");
        return review(message).in_file(first);
    }
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..end]);
    let folder = folders.find(|folder| last.is_under(folder));
    let place = folder.map_or("at the top".to_owned(), |folder| format!("in `{folder}/`"));
    let named: Vec<_> = files.iter().take(FILES_NAMED).map(|file| file.as_str()).collect();
    let rest = if count > FILES_NAMED {
        format!(" and {} more", count - FILES_NAMED)
    } else {
        String::new()
    };
    review(format!("no area owns {count} code files {place}"))
        .in_file(folder.unwrap_or(first))
        .with_note(named.join(", ") + &rest)
}
