//! Reads a host's settings files: JSON with comments, TOML, or lines of `NAME=value`.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use truthmark_repo::{Error, Result, read_named_source};

/// The folder that `variable` names, or else `default` in the home folder.
pub(crate) fn home(variable: &str, default: &str) -> PathBuf {
    let named = env::var_os(variable).filter(|folder| !folder.is_empty());
    named.map_or_else(|| env::home_dir().unwrap_or_default().join(default), PathBuf::from)
}

/// Empty if there is no such file. The variables of a `.env` file come under the key `env`.
pub(crate) fn read(file: &Path) -> Result<Map<String, Value>> {
    if !file.is_file() {
        return Ok(Map::new());
    }
    let source = read_named_source(file)?;
    let parsed = match file.extension().and_then(|extension| extension.to_str()) {
        _ if file.ends_with(".env") => Ok(json!({ "env": variables(source.text()) })),
        Some("toml") => (source.text().parse::<toml_edit::DocumentMut>())
            .map(|document| from_toml(document.as_item()))
            .map_err(|error| {
                let line = source.line_of(error.span().unwrap_or_default().start);
                format!("{} on line {line}", error.message())
            }),
        _ => parse_json(source.text()),
    };
    match parsed {
        Ok(Value::Object(settings)) => Ok(settings),
        Ok(_) => Ok(Map::new()),
        Err(cause) => Err(Error::io("read", file)(std::io::Error::other(cause))),
    }
}

pub(crate) fn parse_json(text: &str) -> Result<Value, String> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| error.to_string())
}

fn variables(text: &str) -> Value {
    let assignments = text.lines().filter_map(|line| line.split_once('='));
    let pairs = assignments.map(|(name, value)| {
        let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
        (name.trim().trim_start_matches("export ").trim(), value)
    });
    pairs.collect()
}

/// Every value but a table becomes text, since these are only compared.
fn from_toml(item: &toml_edit::Item) -> Value {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(key, inner)| (key, from_toml(inner))).collect(),
        None => item.as_str().unwrap_or(item.to_string().trim()).into(),
    }
}
