//! A skill with everything that it links: all that an agent is told about its job.

use std::collections::{BTreeSet, HashMap};

use truthmark_repo::{Result, Source};

use crate::markdown::{links, split_frontmatter};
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

    /// The files inline, for an agent that cannot open them. Copies of a file are given once.
    pub fn text(&self) -> String {
        let mut first_with_text = HashMap::new();
        let sections = self.files.iter().map(|file| {
            let (path, (_, body)) = (file.name(), split_frontmatter(file.text()));
            match *first_with_text.entry(body).or_insert(path) {
                first if first == path => format!("<file path=\"{path}\">\n{body}</file>\n"),
                first => format!("<file path=\"{path}\" same-as=\"{first}\"/>\n"),
            }
        });
        sections.collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use truthmark_repo::{RepoPath, digest};

    use super::*;

    fn two_skills_that_link_each_other() -> Package {
        let mut package = Package::default();
        for (path, text) in [
            ("skills/a/SKILL.md", "---\r\nname: a\r\n---\r\n[b](../b/SKILL.md) [r](r.md#top)\r\n"),
            ("skills/a/r.md", "`[code](unlinked.md)` [web](https://example.invalid)\n"),
            ("skills/a/unlinked.md", "no\n"),
            ("skills/b/SKILL.md", "[a](../a/SKILL.md) [r](r.md)\n"),
            ("skills/b/r.md", "`[code](unlinked.md)` [web](https://example.invalid)\n"),
        ] {
            package.insert(RepoPath::known(path), text.as_bytes());
        }
        package
    }

    #[test]
    fn the_text_holds_each_linked_text_once() {
        insta::assert_snapshot!(two_skills_that_link_each_other().bundle("a").unwrap().text(), @r#"
        <file path="skills/a/SKILL.md">
        [b](../b/SKILL.md) [r](r.md#top)
        </file>

        <file path="skills/b/SKILL.md">
        [a](../a/SKILL.md) [r](r.md)
        </file>

        <file path="skills/a/r.md">
        `[code](unlinked.md)` [web](https://example.invalid)
        </file>

        <file path="skills/b/r.md" same-as="skills/a/r.md"/>
        "#);
    }

    #[test]
    fn the_identity_covers_paths_and_bytes_in_path_order() {
        let mut package = Package::default();
        package.insert(RepoPath::known("skills/a/SKILL.md"), b"[x](A.md)");
        package.insert(RepoPath::known("skills/a/A.md"), b"x");
        let expected = digest::sha256("skills/a/A.md\0x\0skills/a/SKILL.md\0[x](A.md)\0");
        assert_eq!(package.bundle("a").unwrap().identity(), expected);
    }
}
