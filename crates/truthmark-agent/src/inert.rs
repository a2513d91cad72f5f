//! The files that a coding host obeys or runs get another name in an agent's copy.
//!
//! The agent can still read, quote and edit them, but no host loads them. This holds for a host
//! behind `--agent-command` too, whose flags are not ours to choose.

use std::borrow::Cow;

use truthmark_hosts::is_loaded;
use truthmark_repo::RepoPath;

const SUFFIX: &str = ".inert";

/// Where a file of the candidate lies in a copy. No two files get the same place.
pub fn shown(path: &RepoPath) -> RepoPath {
    rename(path, |name| format!("{name}{SUFFIX}"))
}

/// The reverse of [`shown`].
pub fn real(path: &RepoPath) -> RepoPath {
    rename(path, |name| name.strip_suffix(SUFFIX).unwrap_or(name).to_owned())
}

fn rename(path: &RepoPath, new_name: impl Fn(&str) -> String) -> RepoPath {
    let (mut names, mut parent) = (Vec::<Cow<str>>::new(), "");
    for name in path.split('/') {
        let plain = name.trim_end_matches(SUFFIX);
        names.push(if is_loaded(parent, plain) { new_name(name).into() } else { name.into() });
        parent = plain;
    }
    if names.iter().all(|name| matches!(name, Cow::Borrowed(_))) {
        return path.clone();
    }
    RepoPath::try_from(names.join("/")).unwrap_or_else(|_| path.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_can_be_undone() {
        for (path, expected) in [
            ("src/hooks/use.ts", "src/hooks/use.ts"),
            ("pkg/Claude.md", "pkg/Claude.md.inert"),
            ("CLAUDE.md.inert", "CLAUDE.md.inert.inert"),
            (".claude/settings.json", ".claude.inert/settings.json"),
            (".github/hooks/a.json", ".github/hooks.inert/a.json"),
            ("notes.inert", "notes.inert"),
        ] {
            let path = RepoPath::known(path);
            assert_eq!((shown(&path).as_str(), real(&shown(&path))), (expected, path));
        }
    }
}
