//! The copies of the shared files under each skill, which let a skill be installed alone.

use truthmark_repo::{Category, Edit, RepoPath, Rule, Source};

use super::lock::Digests;
use super::snapshot::PackageCopy;
use super::{Problems, topology};
use crate::Package;

pub const STALE_PROJECTION: Rule = Rule {
    code: "plugin-stale-projection",
    category: Category::Plugin,
    summary: "A skill's copy of a shared file is missing or different",
    explanation: "`topology.json` and the files in `references/` are written once, and copied \
        into each skill's own `references/` folder.",
    help: "make any edit in the shared file, not in a copy, then run `truthmark plugin lock`",
};

pub const NAME_CLASH: Rule = Rule {
    code: "plugin-name-clash",
    category: Category::Plugin,
    summary: "A new shared file has the name of a skill's own reference",
    explanation: "Copying the shared file under that skill would destroy text that is written \
        nowhere else, so nothing was written.",
    help: "rename one of the two files",
};

pub struct Projection<'a> {
    pub shared: &'a Source,
    pub copy: RepoPath,
}

pub fn all(package: &Package) -> Vec<Projection<'_>> {
    let is_shared =
        |path: &RepoPath| path.folder() == "references" || path.as_str() == topology::FILE;
    let mut projections = Vec::new();
    for (path, shared) in package.files().filter(|(path, _)| is_shared(path)) {
        let copy_for = |skill| format!("skills/{skill}/references/{}", path.file_name());
        let copies = package.skills().filter_map(|skill| copy_for(skill).try_into().ok());
        projections.extend(copies.map(|copy| Projection { shared, copy }));
    }
    projections
}

fn stale(package: &Package) -> impl Iterator<Item = Projection<'_>> {
    let is_stale = |p: &Projection| package.get(&p.copy).map(Source::text) != Some(p.shared.text());
    all(package).into_iter().filter(is_stale)
}

pub fn check(package: &Package, problems: &mut Problems) {
    for Projection { shared, copy } in stale(package) {
        let name = shared.name();
        let problem = match package.get(&copy) {
            Some(source) => {
                let pairs = source.text().split('\n').zip(shared.text().split('\n'));
                let same_lines = pairs.take_while(|(ours, theirs)| ours == theirs).count();
                let problem = STALE_PROJECTION.error(format!("a copy differs from `{name}`"));
                problem.at_line(source, same_lines + 1)
            }
            None => STALE_PROJECTION.error(format!("a copy of `{name}` is missing")).in_file(&copy),
        };
        problems.add(problem.about(name));
    }
}

/// `locked` is the previous lock, which tells an old copy from a skill's own file.
pub fn refresh(snapshot: &mut PackageCopy, locked: &Digests) -> Vec<Edit> {
    let (package, mut edits) = (snapshot.package.clone(), Vec::new());
    for Projection { shared, copy } in stale(&package) {
        let was_own = locked.contains_key(copy.as_str()) && !locked.contains_key(shared.name());
        if was_own && package.get(&copy).is_some() {
            let message = format!("`{}` would replace this file", shared.name());
            snapshot.problems.add(NAME_CLASH.error(message).in_file(&copy));
        }
        let bytes = snapshot.bytes(shared.name()).unwrap_or_default().to_vec();
        edits.push(snapshot.replace(copy, bytes));
    }
    edits
}
