//! Things of ours that only share a name with what was lost.

use truthmark_repo::Tree;

use super::Belief;
use crate::code::{Identity, Loss, Standing};
use crate::doc::{Form, Mention};

pub fn belief(mention: &Mention, loss: &Loss, tree: &Tree, identity: &Identity) -> Belief {
    let old = &loss.pair.before;
    // A tool that is used on itself has a settings file like any of its users'.
    let is_own_use = old.standing == Standing::Data
        && old.path.folder().is_empty()
        && identity.is_called(old.module());
    // As in the package `Shop.Storage`, which had a class `Storage`.
    let is_package = || {
        let name = mention.qualifiers().first().map(|outer| format!("{outer}.{}", mention.text()));
        let mut folders = old.path.match_indices('/').map(|(end, _)| &old.path[..end]);
        name.is_some_and(|name| folders.any(|it| it.ends_with(&name) && tree.is_folder(it)))
    };
    let is_project =
        || mention.form == Form::Prose && !mention.is_call() && identity.is_called(mention.text());
    Belief::only_if(!is_own_use && !is_package() && !is_project())
}
