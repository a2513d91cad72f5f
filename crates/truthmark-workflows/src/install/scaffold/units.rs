//! Divides code along the seams that its layout shows: packages and top source folders.

use std::collections::{BTreeSet, HashMap};

use truthmark_repo::{RepoPath, split_name};

use super::patterns::literal;

/// Top folders that hold a project's parts, rather than being one.
const CONTAINERS: &str = "app apps cmd crates internal lib libs modules packages pkg plugins services source sources src";

/// Top folders whose code builds, tries or shows the project.
const TOOLING: &str = "bench benches benchmark benchmarks ci contrib demo doc docs example \
    examples fuzz hack samples script scripts tools";

/// A folder with more code files than this is divided into its subfolders, if those hold most.
const MAX_UNIT_FILES: usize = 25;

type Files<'a> = Vec<&'a RepoPath>;

#[derive(Debug)]
pub struct Unit<'a> {
    /// Empty for the top.
    pub folder: &'a str,
    pub files: Files<'a>,
    depth: Depth,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// Only the files directly in the folder. Its subfolders are other units.
    Shallow,
    Deep,
}

/// `code` is sorted. Each file ends up in one unit.
pub fn divide<'a>(code: &[&'a RepoPath], packages: &BTreeSet<&str>) -> Vec<Unit<'a>> {
    let (mut units, mut pending) = (Vec::new(), vec![("", code.to_vec())]);
    while let Some((parent, files)) = pending.pop() {
        let (files, children) = split(parent, &files);
        units.extend((!files.is_empty()).then_some(Unit {
            folder: parent,
            files,
            depth: Depth::Shallow,
        }));
        for (child, files) in children {
            let inside = format!("{child}/");
            let holds_packages =
                packages.range(inside.as_str()..).next().is_some_and(|p| p.starts_with(&inside));
            // As in `src/main/java/com/acme`, the parts may begin several folders down.
            let core = common_folder(&files);
            let is_large = files.len() > MAX_UNIT_FILES
                && !is_tooling(child)
                && split(core, &files).0.len() * 4 <= files.len() * 3;
            let (folder, has_parts) = match child {
                _ if is_large => (core, true),
                _ if packages.contains(child) => (child, false),
                _ if holds_packages => (child, true),
                _ if is_one_of(CONTAINERS, child) => {
                    (core, split(core, &files).0.len() * 2 <= files.len())
                }
                _ if child.starts_with('.') => (core, false),
                _ => (child, false),
            };
            match has_parts {
                true => pending.push((folder, files)),
                false => units.push(Unit { folder, files, depth: Depth::Deep }),
            }
        }
    }
    units.sort_by_key(|unit| unit.folder);
    units
}

fn is_tooling(folder: &str) -> bool {
    let top = folder.split('/').next().unwrap_or_default();
    top.starts_with('.') || is_one_of(TOOLING, top)
}

fn is_one_of(names: &str, folder: &str) -> bool {
    names.split(' ').any(|name| name.eq_ignore_ascii_case(folder))
}

/// The files directly in a folder, and those below each of its subfolders.
fn split<'a>(folder: &str, files: &[&'a RepoPath]) -> (Files<'a>, Vec<(&'a str, Files<'a>)>) {
    let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
    let child = |file: &'a RepoPath| file[start..].find('/').map(|at| &file[..start + at]);
    let (mut loose, mut children) = (Vec::new(), Vec::new());
    for run in files.chunk_by(|a, b| child(a) == child(b)) {
        match child(run[0]) {
            Some(child) => children.push((child, run.to_vec())),
            None => loose.extend(run),
        }
    }
    (loose, children)
}

fn common_folder<'a>(sorted: &[&'a RepoPath]) -> &'a str {
    let (first, last) = (sorted[0], sorted[sorted.len() - 1]);
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..at]);
    folders.find(|folder| last.is_under(folder)).unwrap_or_default()
}

/// A name for each folder: its last part, or all of it where that would say too little.
pub fn names<'a>(folders: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut uses = HashMap::<_, usize>::new();
    for folder in folders.clone() {
        *uses.entry(split_name(folder).1).or_default() += 1;
    }
    let name = |folder: &str| {
        let last = split_name(folder).1;
        let is_telling = uses[last] == 1 && !is_tooling(folder) && !is_one_of(CONTAINERS, last);
        let name = if is_telling { last } else { folder };
        // Other characters would be read as Markdown.
        let words = name.split(|c: char| !c.is_alphanumeric() && !"-./".contains(c));
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        match folder {
            "" => "Top level".to_owned(),
            _ if name.contains(char::is_alphanumeric) => name,
            _ => "Code".to_owned(),
        }
    };
    folders.map(name).collect()
}

impl Unit<'_> {
    /// A script that builds the manual does not own the manual.
    pub fn holds_its_docs(&self) -> bool {
        !matches!(self.folder.split('/').next(), Some("" | "doc" | "docs"))
    }

    pub fn surface(&self) -> Vec<String> {
        let prefix = match self.depth {
            Depth::Shallow if self.folder.is_empty() => String::new(),
            Depth::Shallow => literal(self.folder) + "/",
            Depth::Deep if self.holds_its_docs() => return vec![literal(self.folder) + "/**"],
            Depth::Deep => literal(self.folder) + "/**/",
        };
        let pattern = |file: &&RepoPath| match file.extension() {
            Some(extension) => format!("{prefix}*.{}", literal(extension)),
            None => literal(file),
        };
        self.files.iter().map(pattern).collect::<BTreeSet<_>>().into_iter().collect()
    }
}
