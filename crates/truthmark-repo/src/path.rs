//! Paths inside a repository.

use std::borrow::{Borrow, Cow};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A non-empty relative path with `/` separators and no `.` or `..` parts. It sorts as git sorts.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RepoPath(Arc<str>);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("`{0}` names no file")]
    Empty(String),
    #[error("`{0}` is outside the repository")]
    Outside(String),
}

/// A file name's bytes that are not UTF-8 are kept as the private-use characters from here up.
const RAW_BYTE_BASE: u32 = 0x10_FF00;

impl RepoPath {
    /// Reads a path as a person types it: `./` and `..` are folded, and `\` is a separator.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        Self::normalize(&text.replace('\\', "/"))
    }

    fn normalize(text: &str) -> Result<Self, PathError> {
        let outside = || PathError::Outside(text.to_owned());
        let has_drive = matches!(text.as_bytes(), [_, b':', b'/', ..]);
        if text.starts_with('/') || has_drive || (cfg!(windows) && text.contains([':', '\\'])) {
            return Err(outside());
        }
        let mut parts = Vec::new();
        for part in text.split('/') {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop().ok_or_else(outside)?,
                _ => parts.push(part),
            }
        }
        if parts.is_empty() {
            return Err(PathError::Empty(text.to_owned()));
        }
        Ok(Self(parts.join("/").into()))
    }

    /// A path that the program itself spells out.
    ///
    /// # Panics
    /// If the text is not a relative path. Never pass a user's text.
    pub fn known(text: &str) -> Self {
        Self::normalize(text).expect("a built-in path is relative")
    }

    /// A path printed by git, or read from a folder.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(decode_name(bytes).into())
    }

    pub fn from_relative(path: &Path) -> Result<Self, PathError> {
        let parts: Vec<_> = path.iter().map(|part| decode_name(part.as_encoded_bytes())).collect();
        Self::normalize(&parts.join("/"))
    }

    pub(crate) fn child(folder: Option<&Self>, name: &OsStr) -> Self {
        let name = decode_name(name.as_encoded_bytes());
        Self(folder.map_or_else(|| name.as_ref().into(), |dir| [dir, "/", &name].concat().into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `relative`, read from inside this folder.
    pub fn join(&self, relative: &str) -> Result<Self, PathError> {
        Self::parse(&format!("{self}/{relative}"))
    }

    /// `relative`, read from the folder that holds this file.
    pub fn sibling(&self, relative: &str) -> Result<Self, PathError> {
        if relative.starts_with('/') {
            return Err(PathError::Outside(relative.to_owned()));
        }
        self.join(&format!("../{relative}"))
    }

    /// The folder that holds this path; empty at the top.
    pub fn folder(&self) -> &str {
        split_name(self).0
    }

    pub fn file_name(&self) -> &str {
        split_name(self).1
    }

    pub fn extension(&self) -> Option<&str> {
        let (stem, extension) = self.file_name().rsplit_once('.')?;
        (!stem.is_empty()).then_some(extension)
    }

    /// Whether this path lies below `folder`. Everything lies below the empty string.
    pub fn is_under(&self, folder: &str) -> bool {
        folder.is_empty() || self.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    }

    /// How a link in the file `from` spells this path.
    pub fn relative_to(&self, from: &str) -> String {
        let mut here: Vec<_> = from.split('/').collect();
        here.pop();
        let there: Vec<_> = self.split('/').collect();
        let folders = &there[..there.len() - 1];
        let shared = here.iter().zip(folders).take_while(|(a, b)| a == b).count();
        "../".repeat(here.len() - shared) + &there[shared..].join("/")
    }

    /// Where this path is on disk. No link is followed or checked: see [`crate::Folder`].
    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(encode_name(self))
    }

    pub(crate) fn to_os_string(&self) -> OsString {
        encode_name(self).into_owned()
    }
}

#[cfg(unix)]
pub(crate) fn encode_name(name: &str) -> Cow<'_, OsStr> {
    if name.is_ascii() {
        return OsStr::new(name).into();
    }
    let mut bytes = Vec::with_capacity(name.len());
    for c in name.chars() {
        match u32::from(c).checked_sub(RAW_BYTE_BASE + 0x80) {
            Some(offset) => bytes.push(0x80 + offset as u8),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Cow::Owned(std::os::unix::ffi::OsStringExt::from_vec(bytes))
}

#[cfg(not(unix))]
fn encode_name(name: &str) -> Cow<'_, OsStr> {
    Cow::Owned(name.replace('/', std::path::MAIN_SEPARATOR_STR).into())
}

/// The text before and after the last separator. On short paths this is much quicker than `rsplit_once`.
pub fn split_name(path: &str) -> (&str, &str) {
    match path.bytes().rposition(|byte| byte == b'/') {
        Some(at) => (&path[..at], &path[at + 1..]),
        None => ("", path),
    }
}

fn decode_name(bytes: &[u8]) -> Cow<'_, str> {
    let is_plain = |c: char| u32::from(c) < RAW_BYTE_BASE;
    if let Ok(text) = str::from_utf8(bytes)
        && (text.is_ascii() || text.chars().all(is_plain))
    {
        return text.into();
    }
    let raw = |byte: &u8| char::from_u32(RAW_BYTE_BASE + u32::from(*byte));
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_plain(c) {
                name.push(c);
            } else {
                name.extend(c.encode_utf8(&mut [0; 4]).as_bytes().iter().filter_map(raw));
            }
        }
        name.extend(chunk.invalid().iter().filter_map(raw));
    }
    name.into()
}

impl TryFrom<String> for RepoPath {
    type Error = PathError;

    fn try_from(text: String) -> Result<Self, PathError> {
        Self::normalize(&text)
    }
}

impl Deref for RepoPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn typed_paths_are_folded_or_refused() {
        assert_eq!(RepoPath::parse("./a\\b/../c/").unwrap().as_str(), "a/c");
        for outside in ["../a", "a/../../b", "/etc/passwd", "C:\\x", "\\\\server\\x"] {
            assert!(matches!(RepoPath::parse(outside), Err(PathError::Outside(_))), "{outside}");
        }
        assert!(matches!(RepoPath::parse("."), Err(PathError::Empty(_))));
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(256))]

        #[test]
        fn a_relative_link_leads_back(to in "[ab](/[ab]){0,3}", from in "[ab](/[ab]){0,3}") {
            let (to, from) = (RepoPath::known(&to), RepoPath::known(&from));
            prop_assert_eq!(from.sibling(&to.relative_to(&from)).unwrap(), to);
        }

        #[cfg(unix)]
        #[test]
        fn any_file_name_survives(bytes in prop::collection::vec(any::<u8>(), 1..12)) {
            let name = RepoPath::from_bytes(&bytes).to_os_string();
            prop_assert_eq!(name.as_encoded_bytes(), bytes);
        }
    }
}
