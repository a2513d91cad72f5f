//! The code, by folder and by owner.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use truthmark_docs::classify::{FileClass, classify};
use truthmark_reading::best_docs_of_each;
use truthmark_repo::{RepoPath, split_name};

use crate::groups::{GroupKind, Groups};
use crate::library::Library;
use crate::{Portal, html};

#[derive(Debug)]
pub struct CodeMap {
    /// Sorted by path.
    files: Vec<File>,
    /// The positions of the files that have each name.
    by_name: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
struct File {
    path: RepoPath,
    /// Positions among the areas of the routes.
    areas: Vec<usize>,
    /// Best first.
    docs: Vec<usize>,
    is_owned: bool,
    is_drifting: bool,
}

/// Each file is owned or unowned, and either may be drifting too.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub files: usize,
    pub owned: usize,
    pub unowned: usize,
    pub drifting: usize,
}

impl Tally {
    fn add(&mut self, file: &File) {
        self.files += 1;
        self.owned += usize::from(file.is_owned);
        self.unowned += usize::from(!file.is_owned);
        self.drifting += usize::from(file.is_drifting);
    }
}

impl CodeMap {
    /// What should have an owner, and each file behind a finding, even if it is now deleted.
    pub fn of(portal: &Portal<'_>) -> Self {
        let drifting: BTreeSet<_> =
            portal.findings().filter_map(|found| found.data.source.clone()).collect();
        let is_left_out = portal.leaves_out();
        let is_code = |path: &&RepoPath| match portal.project {
            Some(project) => project.needs_route(path),
            None => classify(path) == FileClass::Code,
        };
        let code = portal.tree.entries().par_iter().map(|entry| &entry.path).filter(is_code);
        let mut paths: Vec<_> = code.filter(|path| !is_left_out(path)).collect();
        paths.extend(&drifting);
        paths.sort();
        paths.dedup();
        let file = |path: &RepoPath| {
            let routes = portal.project.iter().map(|project| &project.routes);
            let owners = routes.flat_map(|routes| {
                let owners = routes.owners(path).into_iter();
                owners.map(|owner| routes.areas.partition_point(|area| area.key < owner.key))
            });
            File {
                path: path.clone(),
                areas: owners.collect(),
                docs: Vec::new(),
                is_owned: false,
                is_drifting: drifting.contains(path),
            }
        };
        let files: Vec<_> = paths.into_par_iter().map(file).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (position, file) in files.iter().enumerate() {
            by_name.entry(file.path.file_name().to_owned()).or_default().push(position);
        }
        Self { files, by_name }
    }

    /// A file is owned if it has a doc and, where there are routes, a route.
    pub fn find_docs(&mut self, portal: &Portal<'_>, library: &Library<'_>) {
        let paths: Vec<_> = self.files.iter().map(|file| &file.path).collect();
        let found = best_docs_of_each(portal.tree, portal.project, &paths);
        self.files.par_iter_mut().zip(found).for_each(|(file, docs)| {
            file.docs = docs.iter().filter_map(|found| library.position(&found.doc)).collect();
            let is_routed = portal.areas().is_empty() || !file.areas.is_empty();
            file.is_owned = is_routed && !file.docs.is_empty();
        });
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// The place with this path, or the only file whose path ends so.
    pub fn named_by<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        if self.shows(path) {
            return Some(path);
        }
        let (namesakes, ending) = (self.by_name.get(split_name(path).1)?, format!("/{path}"));
        let mut paths =
            namesakes.iter().map(|at| &self.files[*at].path).filter(|p| p.ends_with(&ending));
        paths.next().filter(|_| paths.next().is_none()).map(RepoPath::as_str)
    }

    /// Whether a path is a file or a folder on the map.
    pub fn shows(&self, path: &str) -> bool {
        let first_from = |start: &str| {
            self.files.get(self.files.partition_point(|file| file.path.as_str() < start))
        };
        let folder = format!("{path}/");
        first_from(path).is_some_and(|file| file.path.as_str() == path)
            || first_from(&folder).is_some_and(|file| file.path.starts_with(&folder))
    }

    pub fn total(&self) -> Tally {
        let mut tally = Tally::default();
        self.files.iter().for_each(|file| tally.add(file));
        tally
    }

    /// For each of the first `areas`, its files and the deepest folder that holds them all.
    pub fn by_area(&self, areas: usize) -> Vec<(Tally, &str)> {
        let mut found = vec![(Tally::default(), ""); areas];
        for file in &self.files {
            for &owner in &file.areas {
                let (tally, folder) = &mut found[owner];
                if tally.files == 0 {
                    *folder = file.path.folder();
                }
                while !file.path.is_under(folder) {
                    *folder = folder.rsplit_once('/').map_or("", |(above, _)| above);
                }
                tally.add(file);
            }
        }
        found
    }

    /// The folders at the top. The files that lie there themselves are under the empty name.
    pub fn by_top_folder(&self) -> BTreeMap<&str, Tally> {
        let mut found: BTreeMap<_, Tally> = BTreeMap::new();
        for file in &self.files {
            found
                .entry(file.path.split_once('/').map_or("", |(top, _)| top))
                .or_default()
                .add(file);
        }
        found
    }

    /// The data of `assets/map.js`, which describes its shape.
    pub fn script<'m>(
        &self,
        library: &Library<'_>,
        mentions: impl Iterator<Item = &'m BTreeSet<String>>,
        groups: &Groups<'_>,
    ) -> String {
        let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in &self.files {
            let entry = (file.path.file_name(), &file.areas, &file.docs, u8::from(file.is_owned));
            folders.entry(file.path.folder()).or_default().push(entry);
        }
        let areas = groups.all[groups.on(GroupKind::Areas)].iter();
        let areas = areas.map(|area| json!({ "name": area.name, "url": area.url }));
        let docs = library.docs.iter().zip(mentions).map(
            |(doc, mentions)| json!({ "name": doc.title, "url": doc.url, "mentions": mentions, "isRecord": doc.is_record }),
        );
        let findings = library.docs.iter().flat_map(|doc| {
            doc.findings.iter().filter_map(move |found| {
                Some(json!({
                    "source": found.diagnostic.data.source.as_ref()?,
                    "message": found.diagnostic.message,
                    "name": format!("{}, line {}", doc.title, found.diagnostic.line()?),
                    "url": format!("{}#{}", doc.url, found.anchor),
                }))
            })
        });
        let data = (
            Vec::from_iter(folders),
            Vec::from_iter(areas),
            Vec::from_iter(docs),
            Vec::from_iter(findings),
        );
        html::data_script("truthmarkMap", data)
    }
}
