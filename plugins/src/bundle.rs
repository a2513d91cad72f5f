//! A skill with everything that it links: all that an agent is told about its job.

use std::collections::BTreeSet;

use truthmark_repo::{Result, Source};

use crate::markdown::links;
use crate::package::{Package, identity, skill_path};

pub(crate) const SPECIALIST_PREFIX: &str = "skills/review/references/specialist-";

/// The first file, then the others in the order in which links reach them.
#[derive(Debug, Clone)]
pub struct Bundle<'a> {
    files: Vec<&'a Source>,
}

impl Package {
    pub fn bundle(&self, skill: &str) -> Result<Bundle<'_>> {
        self.bundle_from(&skill_path(skill))
    }

    pub fn specialists(&self) -> impl Iterator<Item = &str> {
        self.files()
            .filter_map(|(path, _)| path.strip_prefix(SPECIALIST_PREFIX)?.strip_suffix(".md"))
    }

    /// A link that leads nowhere adds nothing here; the validator reports it.
    fn bundle_from(&self, start: &str) -> Result<Bundle<'_>> {
        let mut files = vec![self.require(start)?];
        let (mut seen, mut next) = (BTreeSet::from([start]), 0);
        while let Some(file) = files.get(next) {
            let linked = links(file).into_iter().filter_map(|link| self.get(&link.target.ok()?));
            files.extend(linked.filter(|file| seen.insert(file.name())));
            next += 1;
        }
        Ok(Bundle { files })
    }
}

impl<'a> Bundle<'a> {
    /// Each path from the top of the package, with its bytes.
    pub fn files(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.files.iter().map(|file| (file.name(), file.text().as_bytes()))
    }

    pub fn identity(&self) -> String {
        identity(self.files.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use truthmark_repo::{RepoPath, digest};

    use super::*;

    #[test]
    fn the_identity_covers_paths_and_bytes_in_path_order() {
        let mut package = Package::default();
        package.insert(RepoPath::known("skills/a/SKILL.md"), b"[x](A.md)");
        package.insert(RepoPath::known("skills/a/A.md"), b"x");
        let expected = digest::sha256("skills/a/A.md\0x\0skills/a/SKILL.md\0[x](A.md)\0");
        assert_eq!(package.bundle("a").unwrap().identity(), expected);
    }
}
