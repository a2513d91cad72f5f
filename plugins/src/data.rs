//! The package's JSON and YAML, read strictly, and the places of values in it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use truthmark_repo::{Category, Diagnostic, Result, Rule, Source};

use crate::markdown::split_frontmatter;

pub const MALFORMED: Rule = Rule {
    code: "plugin-malformed",
    category: Category::Plugin,
    summary: "A file of the package does not have its required shape",
    explanation: "The package's JSON, YAML and frontmatter have fixed keys. One that is unknown, \
        repeated or missing could be read differently by each host, so it is refused. So is a \
        `schema_version` other than the one that this release reads.",
    help: "correct the file at the place shown",
};

pub fn json<T: DeserializeOwned>(source: &Source) -> Result<T> {
    // Reading it untyped first bounds the nesting that the syntax tree below will meet.
    typed::<serde_json::Value>(source)?;
    if let Some(key) = syntax_tree(source).as_ref().and_then(repeated_key) {
        let message = format!("the key {} is repeated", &source.text()[key.clone()]);
        return Err(MALFORMED.error(message).at(source, key).into());
    }
    typed(source)
}

/// JSON with a `schema_version`, which is checked first: another version may have other keys.
pub fn versioned_json<T: DeserializeOwned>(source: &Source, version: u32) -> Result<T> {
    let found = schema_version(source)?;
    if found == version {
        return json(source);
    }
    let message = format!("`schema_version` is {found}, but this release reads {version}");
    let problem = Places::of(source).point(MALFORMED.error(message), &["schema_version"]);
    Err(if found > version { problem.with_help("upgrade truthmark") } else { problem }.into())
}

pub fn schema_version(source: &Source) -> Result<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        schema_version: u32,
    }
    Ok(typed::<Versioned>(source)?.schema_version)
}

pub fn yaml<T: DeserializeOwned>(source: &Source) -> Result<T> {
    truthmark_repo::yaml::parse_file(source, &MALFORMED)
}

pub fn frontmatter<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let (yaml, _) = split_frontmatter(source.text());
    if yaml.is_empty() {
        return Err(MALFORMED.error("the file has no frontmatter").at_line(source, 1).into());
    }
    Ok(truthmark_repo::yaml::parse(yaml)
        .map_err(|error| error.diagnostic(&MALFORMED, source, 0))?)
}

/// Where each key of a JSON file is.
#[derive(Debug)]
pub struct Places<'a> {
    source: &'a Source,
    entries: HashMap<Vec<String>, Range<usize>>,
}

impl<'a> Places<'a> {
    /// For a file that [`json`] has read.
    pub fn of(source: &'a Source) -> Self {
        let (tree, mut entries) = (syntax_tree(source), HashMap::new());
        let mut pending = Vec::from_iter(tree.as_ref().map(|top| (Vec::new(), top)));
        while let Some((outer, value)) = pending.pop() {
            for entry in value.as_object().iter().flat_map(|object| &object.properties) {
                let keys = [&outer[..], &[entry.name.as_str().to_owned()]].concat();
                entries.insert(keys.clone(), entry.start()..entry.end());
                pending.push((keys, &entry.value));
            }
        }
        Self { source, entries }
    }

    /// Points a problem at the deepest of these nested keys that is there.
    pub fn point(&self, problem: Diagnostic, keys: &[&str]) -> Diagnostic {
        let keys: Vec<_> = keys.iter().copied().map(String::from).collect();
        let place = (1..=keys.len()).rev().find_map(|depth| self.entries.get(&keys[..depth]));
        problem.at(self.source, place.cloned().unwrap_or_default())
    }
}

fn typed<T: DeserializeOwned>(source: &Source) -> Result<T> {
    serde_json::from_str(source.text()).map_err(|error| {
        let message = error.to_string();
        let what = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
        MALFORMED.error(what).at_line(source, error.line().max(1)).into()
    })
}

fn syntax_tree(source: &Source) -> Option<Value<'_>> {
    jsonc_parser::parse_to_ast(source.text(), &Default::default(), &Default::default()).ok()?.value
}

fn repeated_key(value: &Value) -> Option<Range<usize>> {
    match value {
        Value::Array(array) => array.elements.iter().find_map(repeated_key),
        Value::Object(object) => {
            let mut seen = HashSet::new();
            object.properties.iter().find_map(|entry| {
                if seen.insert(entry.name.as_str()) {
                    repeated_key(&entry.value)
                } else {
                    Some(entry.name.start()..entry.name.end())
                }
            })
        }
        _ => None,
    }
}
