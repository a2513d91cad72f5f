//! A tree's files, and in the working tree also those that git ignores.

use truthmark_repo::{
    Category, Diagnostic, Error, RepoPath, Result, Rule, Severity, Side, Source, Tree,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Found {
    /// Where the file is, once links are followed.
    File(RepoPath),
    Folder,
    Missing,
    /// A link leads out of the repository.
    Outside,
    /// In a submodule whose files are not at hand.
    Unknown,
}

pub(crate) fn find(tree: &Tree, path: &RepoPath) -> Found {
    if tree.get(path).is_some_and(|entry| entry.kind.is_regular()) {
        return Found::File(path.clone());
    }
    let real = match tree.resolve(path) {
        Ok(real) => real,
        Err(Error::Escapes(_)) => return Found::Outside,
        Err(_) => return Found::Unknown,
    };
    match tree.get(&real) {
        Some(entry) if entry.kind.is_regular() => return Found::File(real),
        Some(_) => return Found::Folder,
        None if tree.is_folder(&real) => return Found::Folder,
        None => {}
    }
    let disk = tree.repo().folder();
    let is_on_disk = tree.side() == Some(Side::Worktree);
    if is_on_disk && disk.exists(&real) {
        return if disk.is_folder(&real) { Found::Folder } else { Found::File(real) };
    }
    match tree.submodule_of(&real) {
        Some(inner) if !is_on_disk || !inner.path.under(disk.path()).join(".git").exists() => {
            Found::Unknown
        }
        _ => Found::Missing,
    }
}

/// A doc that is only read. Lines that end in a bare carriage return are lines too.
pub(crate) fn doc_source(tree: &Tree, path: &RepoPath) -> Result<Source> {
    let mut source = source(tree, path)?.with_bare_cr_as_lf();
    // On some keyboards the key held for `#` turns the next space into a no-break space.
    if source.text().contains("#\u{a0}") {
        source = Source::new(source.name(), source.text().replace("#\u{a0}", "#  "));
    }
    Ok(source)
}

pub(crate) fn source(tree: &Tree, path: &RepoPath) -> Result<Source> {
    if tree.side() == Some(Side::Worktree)
        && tree.get(path).is_none()
        && let Some(ignored) = tree.repo().folder().source(path)?
    {
        return Ok(ignored);
    }
    tree.source(path)
}

pub(crate) const IN_SUBMODULE: &str = "its submodule is not checked out";

pub(crate) fn unverifiable(path: &str, cause: &str) -> Diagnostic {
    UNVERIFIABLE.finding(Severity::Info, format!("cannot verify `{path}`: {cause}"))
}

pub(crate) const UNVERIFIABLE: Rule = Rule {
    code: "path-unverifiable",
    category: Category::SourceTraceability,
    summary: "A path could not be checked",
    explanation: "The path lies in a submodule that is not checked out, or git ignores it and no \
        build has made it, or it may be in another branch, or its file cannot be read. \
        It may well be right, so this fails nothing.",
    help: "to have it checked, run again once the file is on disk",
};
