//! The few docs to open first for each file on the map.
//!
//! `truthmark impact` also parses the code for names. A site is made for every file at once, so this
//! goes by paths and routes alone.

use std::collections::{BTreeMap, HashMap, HashSet};

use truthmark_docs::Area;
use truthmark_repo::{RepoPath, split_name};

use crate::body::Body;
use crate::library::Library;

const MAX_DOCS: usize = 5;

/// An area with more living docs than this lists a whole manual, which says nothing of one file.
const MAX_DOCS_OF_AREA: usize = 20;

const NAMES_FILE: f32 = 4.0;
const ROUTED: f32 = 3.0;
const SHARES_NAME: f32 = 2.0;
const LIES_BESIDE: f32 = 2.0;
const NAMES_FOLDER: f32 = 1.0;

/// Records are left out: a ticket that names a file does not describe it.
pub struct Owners<'a> {
    library: &'a Library<'a>,
    /// By file or folder: each doc that names it, and its share of that doc's attention.
    named_in: HashMap<&'a str, Vec<(usize, f32)>>,
    by_name: HashMap<String, Vec<usize>>,
    of_areas: Vec<Vec<usize>>,
}

impl<'a> Owners<'a> {
    pub fn new(library: &'a Library<'a>, bodies: &'a [Body], areas: &[Area]) -> Self {
        // A route file names every folder, and describes none.
        let routes: HashSet<_> =
            areas.iter().filter_map(|area| library.position(&area.file)).collect();
        let is_living = |doc: &usize| !library.docs[*doc].is_record && !routes.contains(doc);
        let (mut named_in, mut by_name) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for doc in (0..bodies.len()).filter(is_living) {
            let share = 1.0 / (1.0 + (bodies[doc].mentions.len() as f32).ln() / 4.0);
            for path in &bodies[doc].mentions {
                named_in.entry(path.as_str()).or_default().push((doc, share));
            }
            let path = library.docs[doc].path();
            match name_of(path).as_str() {
                "readme" => {}
                "index" => by_name.entry(name_of(path.folder())).or_default().push(doc),
                name => by_name.entry(name.to_owned()).or_default().push(doc),
            }
        }
        let of_area = |area: &Area| {
            let docs = area.doc_paths().filter_map(|path| library.position(path)).filter(is_living);
            Some(docs.collect::<Vec<_>>())
                .filter(|docs| docs.len() <= MAX_DOCS_OF_AREA)
                .unwrap_or_default()
        };
        Self { library, named_in, by_name, of_areas: areas.iter().map(of_area).collect() }
    }

    /// Best first. `areas` are positions among the routes' areas.
    pub fn of(&self, file: &RepoPath, areas: &[usize]) -> Vec<usize> {
        let mut scores = BTreeMap::<usize, f32>::new();
        let mut add = |doc: usize, score: f32| *scores.entry(doc).or_default() += score;
        let naming = |path: &str| self.named_in.get(path).into_iter().flatten();
        naming(file).for_each(|(doc, share)| add(*doc, NAMES_FILE * share));
        for docs in areas.iter().map(|area| &self.of_areas[*area]) {
            docs.iter().for_each(|doc| add(*doc, ROUTED / (docs.len() as f32).sqrt()));
        }
        for name in
            [file.as_str(), file.folder()].map(name_of).iter().filter(|name| !name.is_empty())
        {
            let namesakes = self.by_name.get(name).filter(|docs| docs.len() <= MAX_DOCS);
            namesakes.into_iter().flatten().for_each(|doc| add(*doc, SHARES_NAME));
        }
        // What speaks of a folder speaks of the files in it, but hardly of those far below.
        let above = file.rmatch_indices('/').map(|(end, _)| &file[..end]);
        for (folder, distance) in above.zip([1.0, 2.0]) {
            let front =
                self.library.front_of(folder).filter(|doc| !self.library.docs[*doc].is_record);
            front.into_iter().for_each(|doc| add(doc, LIES_BESIDE / distance));
            let docs = naming(folder).filter(|_| distance == 1.0 && folder.contains('/'));
            docs.for_each(|(doc, share)| add(*doc, NAMES_FOLDER * share));
        }
        let mut docs: Vec<_> = scores.into_iter().collect();
        docs.sort_by(|a, b| b.1.total_cmp(&a.1));
        docs.into_iter().take(MAX_DOCS).map(|(doc, _)| doc).collect()
    }
}

/// `_rate_limits.py` and `rate-limits.md` have the same name.
fn name_of(path: &str) -> String {
    let stem = split_name(path).1.split('.').next().unwrap_or_default();
    stem.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
