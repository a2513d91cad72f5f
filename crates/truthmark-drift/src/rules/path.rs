//! A doc gives the path of a file or a folder that was deleted or moved.

use truthmark_docs::classify::{Class, classify};
use truthmark_repo::{Category, RepoPath, Rule, Side};

use super::moved::MOVED;
use super::{Finding, Scene, replacing};
use crate::code::{Relocation, Standing};
use crate::doc::{Form, Mention, Place, Route};
use crate::guard::{Belief, reader, wording};
use crate::name;

pub const FILE_GONE: Rule = Rule {
    code: "drift-file-gone",
    category: Category::Drift,
    summary: "A doc names a file or a folder that was deleted",
    explanation: "The path, in prose, code or a link, led to a file that the change deleted. A \
        file that the doc tells its reader to create is not ours, and is left alone.",
    help: "",
};

pub fn check<'p>(scene: &Scene, word: &Mention<'p>, moved: &Relocation) -> Option<Finding<'p>> {
    let place = word.as_place(&moved.old)?;
    let written = &place.written;
    let belief = Belief::Sure.and(meaning(scene, &place, moved))?;
    // A file that git now ignores is still there for those who build it.
    let (tree, old) = (scene.tree, &moved.old);
    let disk = tree.repo().folder();
    let is_on_disk = tree.side() == Some(Side::Worktree)
        && disk.exists(old)
        && !(moved.is_folder && disk.list(Some(old)).is_ok_and(|files| files.is_empty()));
    let is_built = || written.form == Form::Address && scene.is_ignored(old);
    if is_on_disk || place.fits_another(tree, old) || wording::is_past(written) || is_built() {
        return None;
    }
    let exists = |new: &&RepoPath| scene.tree.get(new).is_some() || scene.tree.is_folder(new);
    let Some(new) = moved.new.as_ref().filter(exists) else {
        let found = belief.report(&FILE_GONE, format!("`{old}` no longer exists"));
        return Some(Finding::new(written, old, found.caused_by(old, None)));
    };
    let found = belief.report(&MOVED, format!("`{old}` moved to `{new}`"));
    let found = found.caused_by(new, None);
    let found = match place.respelled(new).filter(|_| belief == Belief::Sure) {
        Some(path) => replacing(found, written, &path),
        None => found,
    };
    Some(Finding::new(written, old, found))
}

/// How surely the text means our file.
fn meaning(scene: &Scene, place: &Place, moved: &Relocation) -> Belief {
    let (written, old) = (&place.written, &moved.old);
    let has_folder = written.text().trim_start_matches(['.', '/']).contains('/');
    let is_path = has_folder
        || if moved.is_folder {
            written.after().starts_with('/')
        } else {
            old.extension().is_some()
        };
    let is_cited = || written.page.citations().iter().any(|c| c.path.range == written.range);
    let is_source = !written.is_shell();
    let is_product = Standing::of(old) == Standing::Code || classify(old) == Class::Doc;
    match place.route {
        Route::Hosted => {
            // The sentence around a link often names us, whoever's repository it leads to.
            let address = written.before().rsplit("://").next().unwrap_or_default();
            let is_ours = name::tokens(address).any(|w| scene.identity().is_called(w));
            if is_ours { Belief::Sure } else { Belief::maybe_if(!scene.identity().is_named()) }
        }
        _ if written.form == Form::Address || is_cited() => Belief::Sure,
        Route::Dotted => Belief::only_if(is_product),
        Route::Listed => Belief::only_if(!reader::is_readers_file(written)),
        _ if !is_path && (moved.is_folder || !written.fills_span()) => Belief::No,
        // A launcher is often named after the program that it starts.
        _ if !is_path && scene.identity().is_called(written.text()) => Belief::No,
        _ if reader::is_readers_file(written) || written.after().starts_with("/<") => Belief::No,
        // Nothing says whose folder `<project>/` is.
        _ if written.before().ends_with(['>', '}']) && written.text().starts_with('/') => {
            Belief::No
        }
        // `v1.0:src/main.rs` and `host:src/main.rs` are in another tree.
        _ if written.before().ends_with(':') && written.command().len() > 1 => Belief::Maybe,
        // An example's `./utils.js` is beside the example.
        Route::FromDoc | Route::Ending if is_source => Belief::No,
        Route::FromTop if is_source => Belief::maybe_if(has_folder),
        Route::FromTop | Route::FromDoc => {
            Belief::sure_if(has_folder || is_product || moved.is_folder)
        }
        Route::Ending if !is_product || moved.is_folder => Belief::No,
        Route::Ending => Belief::sure_if(has_folder || written.is_code()),
    }
}
