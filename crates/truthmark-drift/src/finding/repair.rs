//! Edits that make a false line true, and that cannot make a true one false.

use std::ops::Range;

use truthmark_docs::classify::is_code;
use truthmark_docs::library::{DocFile, is_doc};
use truthmark_markup::{BlockKind, Link, slug};
use truthmark_repo::{RepoPath, TextEdit, split_name};

use crate::claim::{About, Firmness, Written};
use crate::name;
use crate::verdict::{Case, Said};

type Edits = Vec<(Range<usize>, String)>;

/// What the repair does, and its edits.
pub fn of(case: &Case, renamed: Option<&str>, docs: &[DocFile]) -> Option<(String, Vec<TextEdit>)> {
    let Case { page, claim, now, .. } = case;
    let broken = case.broken.as_ref().filter(|it| it.said != Said::After)?;
    // Code that was edited as it moved may no longer be what the sentence says: it may have been
    // split, if it got another name or went long ago.
    let (old_path, new_path) = (broken.before.path.as_deref(), broken.moved_to.as_deref());
    let is_recast = old_path.zip(new_path).is_some_and(|(old, new)| {
        (split_name(old).1 != split_name(new).1 || broken.commit.is_some())
            && is_code(new)
            && !broken.is_intact
    });
    // A doc that was shelved among the records is no place to send readers.
    let is_shelved = new_path
        .and_then(|it| RepoPath::parse(it).ok())
        .is_some_and(|new| is_doc(&new) && docs.binary_search_by(|it| it.path.cmp(&new)).is_err());
    if is_recast || is_shelved {
        return None;
    }
    // Escapes and entities make the bytes differ from the text.
    let written = page.doc.text().get(claim.range.clone()).filter(|it| *it == claim.text)?;
    let (new, mark) = match &claim.about {
        About::Value(it)
            if it.is_exclusive
                && it.firmness > Firmness::Near
                && now.owner.is_some()
                && !claim.tone.is_unsure =>
        {
            (
                it.literal.rewritten(
                    broken.before.value.as_ref()?,
                    now.value.as_ref()?,
                    &it.name.text,
                )?,
                "",
            )
        }
        About::Path(it) if is_free_standing(case, &it.written) => {
            let has_line = page.doc.text()[claim.range.end..].starts_with([':', '#']);
            (
                moved(
                    written,
                    broken.before.path.as_ref()?,
                    broken.moved_to.as_ref().filter(|_| !has_line)?,
                    "",
                )?,
                "`",
            )
        }
        About::Module => {
            let dotted = |path: &str| {
                Some(path.strip_suffix(".py")?.trim_end_matches("/__init__").replace('/', "."))
            };
            let (old, new) =
                (dotted(broken.before.path.as_ref()?)?, dotted(broken.moved_to.as_ref()?)?);
            (new.strip_prefix(old.strip_suffix(written)?)?.to_owned(), "`")
        }
        About::Link if !written.contains("#L") => {
            let (path, rest) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
            (
                moved(
                    path,
                    broken.before.path.as_ref()?,
                    broken.moved_to.as_ref()?,
                    page.doc.path.folder(),
                )? + rest,
                "`",
            )
        }
        _ => (renamed?.to_owned(), "`"),
    };
    let mut edits = vec![(claim.range.clone(), new.clone())];
    edits.extend(keep_links_in_step(case, &new, docs)?);
    let edits = edits.into_iter().map(|(range, text)| page.doc.source.edit(range, text));
    Some((format!("replace {mark}{written}{mark} with {mark}{new}{mark}"), edits.collect()))
}

/// Whether nothing else in the line depends on where the file is, as a command's flags or a link's
/// own text may.
fn is_free_standing(Case { page, claim, broken, .. }: &Case, written: &Written) -> bool {
    match written {
        Written::Tree(_) => false,
        Written::Argument | Written::Run => {
            let rest =
                page.doc.text()[claim.range.end..].split(['\n', '`']).next().unwrap_or_default();
            rest.trim().is_empty() && broken.as_ref().is_some_and(|it| it.is_intact)
        }
        Written::Forge(_) => {
            let block = &page.doc.blocks[claim.block];
            !block.inlines.iter().any(|it| it.link.is_some() && it.text.contains('/'))
        }
        _ => true,
    }
}

/// `new`, from the folder that `written` gives `old` from. `from` is a link's own folder.
fn moved(written: &str, old: &str, new: &str, from: &str) -> Option<String> {
    let is_inert = new.chars().all(|c| name::in_word(c) || "-./".contains(c));
    let bare = written.trim_start_matches("./").trim_matches('/');
    let (start, end) = written.split_once(bare).filter(|_| is_inert && !bare.contains('*'))?;
    let base = match old.strip_suffix(bare) {
        Some(base) if base.is_empty() || base.ends_with('/') => base.trim_end_matches('/'),
        None if bare.starts_with("..") && !from.is_empty() => from,
        _ => return None,
    };
    let path = RepoPath::parse(new).ok()?.relative_to(format!("{base}/_").trim_start_matches('/'));
    // Only a link is known to start from the doc's folder.
    (!path.starts_with("..") || base == from && start != "/")
        .then(|| format!("{}{path}{end}", if path.starts_with("..") { "" } else { start }))
}

/// The further edits that a link or a heading needs. `None` if some link would be left broken.
fn keep_links_in_step(case: &Case, new: &str, docs: &[DocFile]) -> Option<Edits> {
    let Case { page, claim, .. } = case;
    let (doc, block) = (&page.doc, &page.doc.blocks[claim.block]);
    if matches!(claim.about, About::Link) {
        // `[old.md](old.md)`. A longer path in the text is a claim of its own.
        let (old_name, new_name) = (split_name(&claim.text).1, split_name(new).1);
        let labels = block
            .inlines
            .iter()
            .filter(|it| it.link.as_ref().is_some_and(|it| it.target_range == claim.range));
        return Some(
            labels
                .filter(|it| it.text == old_name && old_name != new_name)
                .map(|it| (it.range.clone(), new_name.to_owned()))
                .collect(),
        );
    }
    let link = block
        .inlines
        .iter()
        .filter(|it| it.range.contains(&claim.range.start))
        .find_map(|it| it.link.as_ref());
    if let Some(link) = link {
        // A link's target is a claim of its own, and is mended only if it led to the file.
        if matches!(claim.about, About::Path(_)) && !link.target_range.contains(&claim.range.start)
        {
            let target = doc.path.sibling(link.target.split(['#', '?']).next()?).ok()?;
            let old = case.broken.as_ref()?.before.path.as_deref()?;
            return (target.as_str() == old).then(Vec::new);
        } else if matches!(claim.about, About::Path(_)) {
            return Some(Vec::new());
        }
        let is_own_label = !link.range.contains(&link.target_range.start)
            && !doc.text()[link.range.clone()].contains("][");
        let names_it = link.target.to_lowercase().contains(&slug(&claim.text))
            && !link.target.starts_with('#');
        return (!is_own_label && !names_it).then(Vec::new);
    }
    let BlockKind::Heading { anchor, .. } = &block.kind else { return Some(Vec::new()) };
    let (old, new) =
        (format!("#{anchor}"), format!("#{}", anchor.replace(&slug(&claim.text), &slug(new))));
    let is_written_out = doc.text()[block.range.clone()].contains(&old);
    if docs.iter().any(|other| other.path != doc.path && other.source.text().contains(&old))
        && !is_written_out
    {
        return None;
    }
    let own = doc.links.iter().filter(|link: &&Link| link.target == old && !is_written_out);
    Some(own.map(|link| (link.target_range.clone(), new.clone())).collect())
}
