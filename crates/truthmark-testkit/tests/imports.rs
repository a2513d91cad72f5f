//! Inside each crate, imports between the top-level modules run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use truthmark_testkit::workspace;

/// A table's records hold functions, which use the code that reads the table.
const ALLOWED: [(&str, &str, &str); 2] =
    [("truthmark-facts", "languages", "syntax"), ("truthmark-hosts", "platform", "table")];

type Graph = BTreeMap<String, BTreeSet<String>>;

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The code of a module and those below it, without tests and comments.
fn code_of(module: &Path) -> String {
    if module.is_dir() {
        return children(module).iter().map(|path| code_of(path)).collect();
    }
    if module.extension().is_none_or(|it| it != "rs") || stem(module) == "tests" {
        return String::new();
    }
    let text = fs::read_to_string(module).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ")
}

/// For each module of a crate, the others that it uses.
fn imports(source: &Path) -> Graph {
    let [path, word, export, inner] =
        [r"\bcrate::(\{[^;]*\}|\w+)", r"\w+", r"use (\w+)::([^;]*);", r"::(\{[^}]*\}|\w+)"]
            .map(|pattern| Regex::new(pattern).unwrap());
    let (roots, modules): (Vec<_>, Vec<_>) =
        children(source).into_iter().partition(|it| matches!(stem(it), "lib" | "main"));
    let root: String = roots.iter().map(|root| code_of(root)).collect();
    let mut homes = BTreeMap::new();
    for (_, [module, names]) in export.captures_iter(&root).map(|found| found.extract()) {
        homes.extend(word.find_iter(names).map(|name| (name.as_str(), module)));
    }
    homes.extend(modules.iter().map(|module| (stem(module), stem(module))));

    let mut graph = Graph::new();
    for module in &modules {
        let uses = graph.entry(stem(module).to_owned()).or_default();
        for found in path.captures_iter(&code_of(module)) {
            let names = inner.replace_all(&found[1], "");
            let used = word.find_iter(&names).filter_map(|name| homes.get(name.as_str()));
            uses.extend(used.filter(|it| **it != stem(module)).map(ToString::to_string));
        }
    }
    graph
}

/// A way from the last module of `way` back to its first.
fn circle<'a>(graph: &'a Graph, way: &[&'a str], seen: &mut BTreeSet<&'a str>) -> Option<String> {
    graph.get(*way.last()?)?.iter().find_map(|next| {
        let longer = [way, &[next]].concat();
        if next == way[0] {
            return Some(longer.join(" -> "));
        }
        seen.insert(next).then(|| circle(graph, &longer, seen))?
    })
}

#[test]
fn no_modules_import_each_other() {
    let mut circles = Vec::new();
    for folder in children(&workspace().join("crates")).iter().chain([&workspace().join("plugins")])
    {
        let (name, mut graph) = (stem(folder), imports(&folder.join("src")));
        for (_, from, to) in ALLOWED.iter().filter(|(allowed, ..)| *allowed == name) {
            assert!(graph.get_mut(*from).unwrap().remove(*to), "{from} no longer uses {to}");
        }
        let found = graph.keys().find_map(|start| circle(&graph, &[start], &mut BTreeSet::new()));
        circles.extend(found.map(|circle| format!("{name}: {circle}")));
    }
    assert!(circles.is_empty(), "move what they share into a module of its own: {circles:#?}");
}
