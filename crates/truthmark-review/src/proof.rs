//! What the run of a prover's test shows.

use serde::Serialize;
use truthmark_repo::digest::Algorithm;
use truthmark_repo::text::one_line;
use truthmark_repo::{FileKind, FileState, RepoPath};

use crate::answer::Reproducer;
use crate::display::display_as_serialized;
use crate::{Verification, VerificationStatus, inert};

/// Strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reproduction {
    /// The test failed, and printed what its author expected.
    Reproduced,
    /// The test passed.
    NotReproduced,
    Inconclusive,
    NotTried,
}

/// What the same test does at the base.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultOrigin {
    Regression,
    OldFault,
    Unknown,
}

/// A prover's test, and what came of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Proof {
    pub reproduction: Reproduction,
    /// Only a finding that reproduced has one.
    pub origin: Option<FaultOrigin>,
    pub path: String,
    pub content: String,
    pub expect: String,
    /// As in "exited with status 1", or why it was not run.
    pub ending: String,
    pub output: String,
}

/// A test that reproduced a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Test {
    pub path: RepoPath,
    pub content: String,
}

impl Test {
    pub fn state(&self) -> FileState {
        FileState { kind: FileKind::File, id: Algorithm::Sha256.blob_id(self.content.as_bytes()) }
    }
}

impl Proof {
    pub(crate) fn test(&self) -> Option<Test> {
        let path = RepoPath::parse(&self.path).ok()?;
        (self.reproduction == Reproduction::Reproduced)
            .then(|| Test { path, content: self.content.clone() })
    }
}

impl Reproducer {
    /// The test, unless it is one that must not be run in any tree.
    pub fn test(&self) -> Result<Test, String> {
        let path = RepoPath::parse(&self.path).map_err(|error| error.to_string())?;
        // The user may have put `{}` in quotes of their own, so quoting alone is not enough.
        let is_plain = |c: char| c.is_alphanumeric() || "/._-+@[]() ".contains(c);
        if !path.chars().all(is_plain) || path.starts_with(['-', '@']) || path.contains(" -") {
            return Err("a shell or a test runner would misread the path".to_owned());
        }
        let is_gits = |name: &str| name.to_lowercase().starts_with(".git");
        if path.split('/').any(is_gits) || inert::shown(&path) != path {
            return Err("the path is one that git or a coding agent obeys".to_owned());
        }
        if self.expect.trim().is_empty() {
            return Err("`expect` is empty".to_owned());
        }
        Ok(Test { path, content: self.content.clone() })
    }

    pub fn judge(&self, run: &Verification) -> Reproduction {
        match run.status {
            _ if !run.moved.is_empty() => Reproduction::Inconclusive,
            VerificationStatus::Passed => Reproduction::NotReproduced,
            VerificationStatus::Failed if self.is_met_by(&run.output) => Reproduction::Reproduced,
            _ => Reproduction::Inconclusive,
        }
    }

    pub fn is_met_by(&self, output: &str) -> bool {
        let printed: Vec<_> = output.lines().filter(|line| !self.is_quoted_in(line)).collect();
        one_line(&printed.join("\n")).contains(&one_line(&self.expect))
    }

    /// A compiler quotes the line that it stumbles on, and that line may hold the expected text.
    pub fn is_quoted_in(&self, printed: &str) -> bool {
        let expect = self.expect.trim();
        let mut lines = self.content.lines().map(str::trim);
        printed.contains(expect)
            && lines.any(|line| line != expect && line.contains(expect) && printed.contains(line))
    }
}

display_as_serialized!(Reproduction, FaultOrigin);

#[cfg(test)]
mod tests {
    use super::*;

    fn reproducer(path: &str) -> Reproducer {
        Reproducer {
            reference: String::new(),
            path: path.to_owned(),
            content: "def test_sum():\n    assert add(1, 2) == 3, 'wrong sum'\n".to_owned(),
            expect: "wrong sum".to_owned(),
        }
    }

    #[test]
    fn a_quoted_source_line_is_not_the_expected_failure() {
        let quoted = "2 |     assert add(1, 2) == 3, 'wrong sum'\n";
        assert!(!reproducer("t.py").is_met_by(&format!("{quoted}NameError: add\n")));
        assert!(reproducer("t.py").is_met_by(&format!("{quoted}AssertionError: wrong  sum\r\n")));
    }

    #[test]
    fn only_a_plain_path_in_the_tree_can_be_a_test() {
        for path in ["tests/test_é.py", "./app/[id]/(a) b.test.ts"] {
            assert!(reproducer(path).test().is_ok(), "{path}");
        }
        let refused = ["../t.py", "/t.py", "a;b.py", "$(x).py", "a'b", "-rf", ".git/hooks/x", ""];
        for path in refused.into_iter().chain(["t/.gitignore", "t/AGENTS.md", "a\nb"]) {
            assert!(reproducer(path).test().is_err(), "{path}");
        }
    }
}
