//! Where git moved a file or a folder.

use truthmark_repo::RepoPath;

/// `renames` has each file that was there, with its new path unless it was deleted. A folder moved
/// if most of its files went to one other folder, each under its old name.
pub fn destination<'a>(
    path: &str,
    renames: impl Iterator<Item = (&'a RepoPath, Option<&'a RepoPath>)>,
) -> Option<String> {
    let inside: Vec<_> =
        renames.filter(|(old, _)| old.as_str() == path || old.is_under(path)).collect();
    let moved = inside.iter().filter_map(|(old, new)| (*new)?.strip_suffix(&old[path.len()..]));
    let moved: Vec<_> = moved.filter(|new| *new != path).collect();
    let first = moved.first().filter(|first| moved.iter().all(|it| it == *first))?;
    (moved.len() * 2 > inside.len() && !first.is_empty()).then(|| (*first).to_owned())
}
