//! The commit that a change is measured from.

use super::{Oid, Repo};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Base {
    /// As the user gave it, or the default that was chosen.
    pub name: String,
    /// Its merge base with HEAD. `None`, before the first commit, stands for the empty tree.
    pub commit: Option<Oid>,
}

impl Repo {
    /// Resolves the given base, or else the default branch.
    pub fn base(&self, name: Option<&str>) -> Result<Base> {
        match name {
            Some("HEAD") => Ok(self.head_base()),
            Some(name) => match self.commit(name)? {
                Some(tip) => self.merge_base(name, &tip),
                None if self.head().is_none() && self.branch() == Some(name) => {
                    Ok(Base { name: name.to_owned(), commit: None })
                }
                None => {
                    let default = self.default_branch()?.map(|(name, _)| name);
                    Err(Error::UnknownBase { name: name.to_owned(), default })
                }
            },
            None => match self.default_branch()? {
                Some((name, tip)) => self.merge_base(&name, &tip),
                None if self.head().is_none() || self.is_lone_branch_in_progress()? => {
                    Ok(self.head_base())
                }
                None => Err(Error::NoDefaultBase),
            },
        }
    }

    /// HEAD itself, which is what staged changes are compared with.
    pub fn head_base(&self) -> Base {
        Base { name: "HEAD".to_owned(), commit: self.head().cloned() }
    }

    fn merge_base(&self, name: &str, tip: &Oid) -> Result<Base> {
        let commit = match self.head() {
            Some(head) if head != tip => {
                // In the middle of a merge, the working tree already holds the other side's work.
                let merging = self.commit("MERGE_HEAD")?;
                let found = (self.git(["merge-base", tip.as_str(), head.as_str()]))
                    .args(merging.as_ref().map(Oid::as_str))
                    .allow_status(1)
                    .text()?;
                Some(Oid::try_from(found).map_err(|_| Error::NoMergeBase(name.to_owned()))?)
            }
            head => head.cloned(),
        };
        Ok(Base { name: name.to_owned(), commit })
    }
}
