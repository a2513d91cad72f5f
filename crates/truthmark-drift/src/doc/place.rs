//! Paths as docs write them.

use std::ops::Range;

use truthmark_docs::classify::language;
use truthmark_docs::evidence::Citation;
use truthmark_docs::markdown::LocalTarget;
use truthmark_repo::{RepoPath, Tree};

use super::{Form, Mention, Shape};
use crate::name::{self, in_token};

/// How a doc's text leads to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    FromTop,
    FromDoc,
    /// It gives only the end of the path.
    Ending,
    /// In a drawing of a tree, or a nested list, under its folders.
    Listed,
    /// As Python imports it: `shop.cart`.
    Dotted,
    /// In the URL of a file on a code host.
    Hosted,
}

/// A path in a doc that may mean a given file.
#[derive(Debug, Clone)]
pub struct Place<'p> {
    pub written: Mention<'p>,
    pub route: Route,
}

/// Branches whose files change with ours. A URL with a tag or a commit stays true.
const HOSTED_MARKS: [&str; 6] =
    ["/blob/main/", "/blob/master/", "/blob/HEAD/", "/tree/main/", "/tree/master/", "/tree/HEAD/"];

fn in_path(c: char) -> bool {
    in_token(c) || matches!(c, '/' | '.' | '@' | '+' | '%' | '~' | '$' | '\\')
}

impl<'p> Mention<'p> {
    /// Whether a slash or an extension touches the word.
    pub fn is_in_path(&self) -> bool {
        let (before, after) = self.page.text().split_at(self.range.start);
        let after = &after[self.range.len()..];
        let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(in_token));
        before.ends_with('/') || after.starts_with('/') || has_extension
    }

    /// The paths in its evidence entry, sentence or table row, each as it may be read.
    pub fn paths_beside(&self) -> Vec<RepoPath> {
        let runs = self.page.slice(self.place_bounds()).split(|c| !in_path(c));
        let paths = runs.map(|run| run.trim_end_matches('.')).filter(|run| language(run).is_some());
        let readings = |path| [RepoPath::parse(path), self.page.path().sibling(path)];
        paths.flat_map(readings).flatten().collect()
    }

    fn place_bounds(&self) -> Range<usize> {
        match (self.citation(), &self.block().shape) {
            (Some(citation), _) => citation.path.range.clone(),
            (None, Shape::Row { .. }) => self.block().range.clone(),
            (None, _) => self.sentence(),
        }
    }

    /// The path that this word is part of, if it may mean `file`.
    pub fn as_place(&self, file: &RepoPath) -> Option<Place<'p>> {
        if let Some(written) = self.as_module(file) {
            return Some(Place { written, route: Route::Dotted });
        }
        let (before, after) = (self.before(), self.after());
        let start = self.range.start - (before.len() - before.trim_end_matches(in_path).len());
        let rest = &after[..after.len() - after.trim_start_matches(in_path).len()];
        let end = self.range.end + rest.trim_end_matches(['.', '/']).len();
        let mut written = Self { range: start..end, ..self.clone() };
        if written.text().starts_with('@') && !written.text()[1..].starts_with('/') {
            written.range.start += 1;
        }
        let text = written.text();
        if let Some((at, mark)) =
            HOSTED_MARKS.iter().find_map(|mark| Some((text.find(mark)?, mark)))
        {
            written.range.start += at + mark.len();
            return (written.text() == file.as_str())
                .then_some(Place { written, route: Route::Hosted });
        }
        let path = LocalTarget::parse(text)?.path;
        let from_doc = self.page.path().sibling(&path).is_ok_and(|path| path == *file);
        let from_top =
            RepoPath::parse(path.trim_start_matches('/')).is_ok_and(|path| path == *file);
        let is_link = self.form == Form::Address && !path.starts_with('/');
        let route = match () {
            () if !is_link && written.is_listed_as(file) => Route::Listed,
            () if from_doc && (is_link || !from_top) => Route::FromDoc,
            () if is_link => return None,
            () if from_top => Route::FromTop,
            () if file.strip_suffix(&path).is_some_and(|rest| rest.ends_with('/')) => Route::Ending,
            () => return None,
        };
        Some(Place { written, route })
    }

    /// The dotted name that ends in this word, if Python would find `file` by it.
    fn as_module(&self, file: &RepoPath) -> Option<Self> {
        let mut names = self.qualifiers();
        names.reverse();
        names.push(self.text());
        let (module, path) = (names.join("."), names.join("/"));
        let root = file.strip_suffix(".py")?.strip_suffix(&path)?;
        let is_whole = names.len() > 1
            && matches!(root, "" | "src/" | "lib/")
            && !self.after().starts_with(".py");
        self.spelling(&module).filter(|_| is_whole && self.is_code())
    }

    /// Whether this is an entry of a listing, whose outer entries lead to `file`.
    fn is_listed_as(&self, file: &RepoPath) -> bool {
        let is_drawing = |c: char| c.is_whitespace() || "│├└─|`+-*\\".contains(c);
        let entry = |line: &'p str| {
            let name = line.trim_start_matches(is_drawing);
            let depth = line[..line.len() - name.len()].chars().count();
            (depth, name.split(|c| !in_path(c)).next().unwrap_or_default())
        };
        if !self.before().chars().all(is_drawing) {
            return false;
        }
        let (above, _) = self.sides(
            &self
                .fence()
                .map_or_else(|| self.page.section_at(self.range.start), |it| it.content.clone()),
        );
        let (mut depth, mut path) = (self.before().chars().count(), self.text().to_owned());
        for (outer, name) in
            above.rsplit('\n').skip(1).map(entry).filter(|(_, name)| !name.is_empty())
        {
            if outer < depth {
                (depth, path) = (outer, format!("{}/{path}", name.trim_end_matches('/')));
                if path == file.as_str() {
                    return true;
                }
            }
        }
        false
    }

    /// Where the doc says that this name is in `file`: its evidence entry, sentence or table row.
    pub fn place_of(&self, file: &RepoPath) -> Option<Place<'p>> {
        self.place_in(self.place_bounds(), file)
    }

    /// Where `file` heads the section or the list in which this name has an entry.
    pub fn place_above(&self, file: &RepoPath) -> Option<Place<'p>> {
        let item = self.block().parent.map(|index| &self.page.blocks[index].range);
        let heading = self
            .page
            .headings_over(self.range.start)
            .map(|it| &it.range)
            .find(|it| !it.contains(&self.range.start));
        self.place_in(item.or(heading).filter(|_| self.is_subject())?.clone(), file)
    }

    fn place_in(&self, bounds: Range<usize>, file: &RepoPath) -> Option<Place<'p>> {
        let text = self.page.slice(bounds);
        let first_word = name::tokens(file.file_name()).next()?;
        let places = name::tokens(text).filter(|word| *word == first_word);
        let as_place = |word| Mention::at(self.page, self.page.range_of(word))?.as_place(file);
        // A module may pass on a name that it does not declare.
        places.filter_map(as_place).find(|place| place.route != Route::Dotted)
    }

    /// The evidence entry whose `symbol` this is.
    pub fn citation(&self) -> Option<&'p Citation> {
        let is_here = |citation: &&Citation| {
            citation.symbol.as_ref().is_some_and(|symbol| symbol.range.end == self.range.end)
        };
        let may_be = self.form == Form::Code && self.before().contains("symbol");
        may_be.then(|| self.page.citations().iter().find(is_here))?
    }
}

impl Place<'_> {
    /// Whether the same text could lead to something other than `file`.
    pub fn fits_another(&self, tree: &Tree, file: &RepoPath) -> bool {
        let text = self.written.text();
        let is_exact = self.written.form == Form::Address || text.starts_with(['.', '/']);
        let is_there =
            |path: RepoPath| path != *file && (tree.get(&path).is_some() || tree.is_folder(&path));
        let (ending, inside) = (format!("/{text}"), format!("/{text}/"));
        let fits = |path: &str| path == text || path.ends_with(&ending) || path.contains(&inside);
        match self.route {
            Route::Listed => false,
            // The package may now be a folder, or give the name itself.
            Route::Dotted => {
                let package = file.sibling("__init__.py").ok().and_then(|it| tree.source(&it).ok());
                let name = name::last_token(text);
                tree.is_folder(file.trim_end_matches(".py"))
                    || package.is_some_and(|it| name::occurrences(it.text(), name).next().is_some())
            }
            _ if is_exact => false,
            // A package's own doc gives paths from the package, or else from the top.
            Route::FromDoc if text.contains('/') => RepoPath::parse(text).is_ok_and(is_there),
            Route::FromTop if text.contains('/') => {
                self.written.page.path().sibling(text).is_ok_and(is_there)
            }
            _ => tree.entries().iter().any(|entry| entry.path != *file && fits(&entry.path)),
        }
    }

    /// Another file, written as this one is.
    pub fn respelled(&self, file: &RepoPath) -> Option<String> {
        let old = self.written.text();
        let lead = ["./", "/"].into_iter().find(|lead| old.starts_with(lead)).unwrap_or("");
        let path = match self.route {
            Route::FromDoc => file.relative_to(self.written.page.path()),
            Route::Dotted => {
                let module = file.strip_suffix(".py")?.trim_end_matches("/__init__");
                module.trim_start_matches("src/").trim_start_matches("lib/").replace('/', ".")
            }
            Route::Listed => {
                let in_place = file.sibling(old).is_ok_and(|it| self.written.is_listed_as(&it));
                in_place.then(|| file.file_name().to_owned())?
            }
            Route::Ending if !old.contains('/') => file.file_name().to_owned(),
            Route::FromTop | Route::Hosted | Route::Ending => file.to_string(),
        };
        let lead = if path.starts_with("../") { "" } else { lead };
        let is_inert = path.chars().all(in_path) && !old.contains('\\');
        Some(format!("{lead}{path}")).filter(|new| is_inert && new != old)
    }

    /// As in `auth.ts:12` or `auth.ts#L12`.
    pub fn has_lines(&self) -> bool {
        let after = self.written.after();
        let number = after.strip_prefix("#L").or_else(|| after.strip_prefix(':'));
        number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
    }
}
