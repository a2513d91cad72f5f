//! Reads one YAML file of a catalog, and finds the paths that it names.

use std::ops::Range;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::Value;
use truthmark_repo::{Category, Diagnostic, Error, Result, Rule, Source, read_named, yaml};

use super::format::{Given, Named};
use super::inline::TextOr;
use super::read_text;
use crate::skills::SkillSource;

pub const CATALOG_INVALID: Rule = Rule {
    code: "catalog-invalid",
    category: Category::Eval,
    summary: "A catalog, scenario or answer key cannot be used",
    explanation: "Every file of a suite is read before the first agent starts, so a mistake costs \
        no tokens. A key that nearly spells a known one is refused, since it would silently \
        switch a gate off.",
    help: "compare the file with its schema in workflow-eval-framwork/schemas",
};

/// How many wrong letters still make a key a misspelling.
const TYPO_DISTANCE: usize = 2;

#[derive(Debug, Clone)]
pub struct File {
    pub source: Source,
    pub path: PathBuf,
    /// Where its relative paths may start, in the order tried.
    roots: Vec<PathBuf>,
}

impl File {
    /// `path` is absolute. Messages show it from `root`.
    pub fn read<T: DeserializeOwned + JsonSchema>(path: &Path, root: &Path) -> Result<(Self, T)> {
        let shown = path.strip_prefix(root).unwrap_or(path).display().to_string();
        let source = Source::decode(shown, &read_named(path)?);
        let WithUnknownKeys(value, unknown) = yaml::parse_file(&source, &CATALOG_INVALID)?;
        if !unknown.is_empty() {
            refuse_typos(&source, &unknown, schemars::schema_for!(T).as_value())?;
        }
        let roots = path.parent().map(Path::to_owned).into_iter().collect();
        Ok((Self { source, path: path.to_owned(), roots }, value))
    }

    /// Lets this file's paths start at `root` before its own folder.
    pub fn rooted_at(mut self, root: &Path) -> Self {
        self.roots.insert(0, root.to_owned());
        self
    }

    fn find(&self, named: &Named) -> Result<PathBuf, Box<Diagnostic>> {
        self.find_at(&named.value.to_string_lossy(), yaml::range_of(named))
    }

    fn find_at(&self, path: &str, range: Range<usize>) -> Result<PathBuf, Box<Diagnostic>> {
        // A catalog written on Windows runs elsewhere too.
        let relative = path.replace('\\', "/");
        let mut places = self.roots.iter().map(|root| root.join(&relative));
        places.find(|place| place.exists()).ok_or_else(|| {
            let missing = CATALOG_INVALID.error(format!("`{relative}` does not exist"));
            Box::new(missing.at(&self.source, range))
        })
    }

    pub fn require(&self, named: &Named) -> Result<PathBuf> {
        self.find(named).map_err(|missing| (*missing).into())
    }

    pub fn require_some(&self, named: Option<&Named>) -> Result<Option<PathBuf>> {
        named.map(|named| self.require(named)).transpose()
    }

    /// The path that the value names, or else what is written in its place.
    pub fn path_or_keys<T>(&self, given: Given<T>) -> Result<Result<PathBuf, T>> {
        let range = yaml::range_of(&given);
        match given.value {
            TextOr::Text(path) => Ok(Ok(self.find_at(&path, range).map_err(|missing| *missing)?)),
            TextOr::Keys(keys) => Ok(Err(keys)),
        }
    }

    /// The text of the file that the value names, with its path, or else the value itself.
    pub fn text(&self, named: &Named) -> Result<(String, Option<PathBuf>)> {
        let value = named.value.to_string_lossy();
        // `promt.md` and `my prompt.md` are mistakes, and `Done.` is not.
        let has_extension = value.rsplit_once('.').is_some_and(|(_, end)| {
            !end.is_empty() && end.chars().all(|c| c.is_ascii_alphanumeric())
        });
        let is_like_path = match value.split(char::is_whitespace).count() {
            1 => has_extension || !value.ends_with(['.', '!', '?']),
            2 => has_extension,
            _ => false,
        };
        match self.find(named) {
            Ok(path) => Ok((read_text(&path)?, Some(path))),
            Err(missing) if is_like_path => Err((*missing).into()),
            Err(_) => Ok((value.into_owned(), None)),
        }
    }

    /// The text of each rubric. A missing one is only a warning.
    pub fn rubrics(&self, names: &[Named], warnings: &mut Vec<Diagnostic>) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for named in names {
            match self.find(named) {
                Ok(path) => texts.push(read_text(&path)?),
                Err(missing) => warnings.push(*missing),
            }
        }
        Ok(texts)
    }

    pub fn skills(&self, names: Option<&Vec<Named>>) -> Result<Option<Vec<SkillSource>>> {
        let source = |named: &Named| match SkillSource::from(named.value.clone().into_os_string()) {
            SkillSource::Folder(_) => self.require(named).map(SkillSource::Folder),
            built_in => Ok(built_in),
        };
        names.map(|names| names.iter().map(source).collect()).transpose()
    }

    pub fn invalid(&self, message: impl Into<String>) -> Error {
        CATALOG_INVALID.error(message).in_file(self.source.name()).into()
    }
}

/// Other keys are allowed, for notes such as `priority`.
struct WithUnknownKeys<T>(T, Vec<String>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for WithUnknownKeys<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown = Vec::new();
        let value = serde_ignored::deserialize(deserializer, |path| {
            if let serde_ignored::Path::Map { key, .. } = path {
                unknown.push(key);
            }
        })?;
        Ok(Self(value, unknown))
    }
}

fn refuse_typos(source: &Source, unknown: &[String], schema: &Value) -> Result<()> {
    let nested = schema["$defs"].as_object().into_iter().flat_map(|types| types.values());
    let types = std::iter::once(schema).chain(nested);
    let known: Vec<_> =
        types.filter_map(|t| t["properties"].as_object()).flat_map(|keys| keys.keys()).collect();
    for key in unknown.iter().filter(|key| !known.contains(key)) {
        let tolerance = TYPO_DISTANCE.min(key.len() / 4);
        let typed = key.to_lowercase();
        let is_near = |name: &&&String| strsim::osa_distance(&typed, name) <= tolerance;
        if let Some(meant) = known.iter().find(is_near) {
            let at = source.text().find(&format!("{key}:")).unwrap_or(0);
            let typo = CATALOG_INVALID.error(format!("unknown key `{key}`; is it `{meant}`?"));
            return Err(typo.at(source, at..at + key.len()).into());
        }
    }
    Ok(())
}
