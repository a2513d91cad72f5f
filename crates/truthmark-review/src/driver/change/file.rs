//! What reviewers get of one changed file.

use truthmark_repo::patch::{Content, FilePatch};
use truthmark_repo::sharing::{Held, Reason, mask};
use truthmark_repo::{Change, Entry, Error, FileKind, Repo, Result};

use super::noise::{Noise, count_lines};
use super::text::{is_program, match_line_endings, readable};

#[derive(Debug)]
pub enum Shown {
    Diff(FilePatch),
    /// Only its name and this summary, as in "a lock file, +12 -3 lines".
    Summary(String),
    /// It may not leave the checkout.
    HeldBack,
    /// It is source, but its text cannot be shown, for this reason.
    Unseen(String),
    Submodule,
}

pub fn show(repo: &Repo, change: &Change, held: Option<&Held>, noise: &Noise) -> Result<Shown> {
    let path = &change.path;
    if change.before.iter().chain(&change.after).any(|entry| entry.kind == FileKind::Submodule) {
        return Ok(Shown::Submodule);
    }
    let mut stand_in = None;
    if let (Some(held), Some(entry)) = (held, &change.after) {
        match held.reason {
            // The link's target is only a name, and a file that is too large is dealt with below.
            Reason::LinkOut | Reason::Unreadable => {}
            Reason::SecretInText | Reason::LocalEdit => stand_in.clone_from(&held.stand_in),
            Reason::Filtered if entry.oid.is_some() => stand_in.clone_from(&held.stand_in),
            reason => {
                let is_shared = !change.untracked || reason == Reason::Filtered;
                let is_code = is_program(path, b"") && path.extension() != Some("tfvars");
                let unseen = (is_shared && is_code).then(|| Shown::Unseen(reason.to_string()));
                return Ok(unseen.unwrap_or(Shown::HeldBack));
            }
        }
    }
    let read = |entry: &Entry| repo.content(entry).map(|bytes| (entry.kind, bytes));
    let read_after =
        |entry: &Entry| stand_in.map_or_else(|| read(entry), |it| Ok((entry.kind, it)));
    let before = change.before.as_ref().map(read).transpose();
    let (before, after) = match (before, change.after.as_ref().map(read_after).transpose()) {
        (Err(Error::TooLarge(_)), _) | (_, Err(Error::TooLarge(_))) => {
            return Ok(match noise.kind(change, None, None) {
                Some(kind) => Shown::Summary(format!("{kind}, and too large to read")),
                None if is_program(path, b"") => Shown::Unseen("it is too large to read".into()),
                None => Shown::Summary("too large to read".into()),
            });
        }
        (before, after) => (before?, after?),
    };

    let (old, new) = (bytes(&before), bytes(&after));
    if let Some(kind) = noise.kind(change, old, new) {
        let lines = count_lines(old.unwrap_or_default(), new.unwrap_or_default());
        return Ok(Shown::Summary(format!("{kind}, {lines}")));
    }
    let is_program = new.is_some_and(|new| is_program(path, new)) && !noise.is_marked_binary(path);
    let size = new.or(old).unwrap_or_default().len().div_ceil(1000);
    let was_deleted = after.is_none();
    let as_text = |side: Content| side.and_then(|(kind, it)| Some((kind, readable(path, it)?)));
    let (before, mut after) = (as_text(before), as_text(after));
    if after.is_none() && (!was_deleted || before.is_none()) {
        return Ok(match is_program {
            true => Shown::Unseen("its bytes are not text".into()),
            false => Shown::Summary(format!("binary, {size} kB")),
        });
    }
    if let Some((_, new)) = &mut after {
        let old = bytes(&before).unwrap_or_default();
        match_line_endings(old, new);
        // Text that had to be decoded has not been searched for secrets yet.
        hide_secrets(new, old);
    }
    Ok(Shown::Diff(FilePatch { path: path.clone(), before, after }))
}

fn bytes(content: &Content) -> Option<&[u8]> {
    content.as_ref().map(|(_, bytes)| bytes.as_slice())
}

fn hide_secrets(text: &mut Vec<u8>, known: &[u8]) {
    let known = || String::from_utf8_lossy(known).into_owned();
    if let Some(masked) = mask(&String::from_utf8_lossy(text), known) {
        *text = masked.into_bytes();
    }
}

/// The patch from an earlier commit of the branch, whose secrets are no more public than today's.
pub fn since(repo: &Repo, whole: &FilePatch, earlier: Option<&Entry>) -> Result<FilePatch> {
    let stored = earlier.map(|entry| repo.content(entry).map(|it| (entry.kind, it))).transpose()?;
    let mut before = stored.and_then(|(kind, it)| Some((kind, readable(&whole.path, it)?)));
    if let Some((_, old)) = &mut before {
        hide_secrets(old, bytes(&whole.before).unwrap_or_default());
    }
    Ok(FilePatch { before, ..whole.clone() })
}
