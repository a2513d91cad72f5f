//! Which file's definition a name refers to.

use rustc_hash::FxHashMap;

use crate::Kind;
use crate::names::is_word_char;
use crate::syntax::{Class, Field, Node, Tree};
use crate::walk::Target;

#[derive(Clone, Copy)]
pub struct Definition<'t> {
    pub file: usize,
    pub node: Node<'t>,
    pub name: &'t str,
    is_method: bool,
}

pub struct Definitions<'t> {
    files: &'t [(&'t str, Tree<'t>)],
    by_name: FxHashMap<&'t str, Vec<Definition<'t>>>,
    /// By a file and a name in it: the name where it comes from, and the statement that imports it.
    imports: FxHashMap<(usize, &'t str), (&'t str, Node<'t>)>,
}

impl<'t> Definitions<'t> {
    pub fn new(files: &'t [(&'t str, Tree<'t>)]) -> Self {
        let mut all = Self { files, by_name: FxHashMap::default(), imports: FxHashMap::default() };
        for (file, (_, tree)) in files.iter().enumerate() {
            let mut function_end = 0;
            for node in tree.root().descendants() {
                if is_import(node) {
                    all.import(file, node);
                } else if node.span().start >= function_end {
                    all.define(file, node);
                    if matches!(node.class(), Class::Lambda | Class::Declare(Kind::Function)) {
                        function_end = node.span().end;
                    }
                }
            }
        }
        all
    }

    fn define(&mut self, file: usize, node: Node<'t>) {
        use Kind::{Constant, Function, Type, Variable};
        if let Class::Declare(kind @ (Function | Type | Variable | Constant)) = node.class() {
            let is_type = |it: Node| matches!(it.class(), Class::Declare(Type) | Class::Extend);
            let is_method =
                node.child_in(Field::Receiver).is_some() || node.ancestors().any(is_type);
            for target in Target::all(node).into_iter().filter(|_| kind == Function || !is_method) {
                let name = target.name.name();
                self.by_name.entry(name).or_default().push(Definition {
                    file,
                    node,
                    name,
                    is_method,
                });
            }
        }
    }

    fn import(&mut self, file: usize, statement: Node<'t>) {
        let mut previous = "";
        for token in statement.tokens().filter(|it| !it.is(Class::Token)) {
            let original = if token.follows(&["as", ":"]) { previous } else { token.name() };
            previous = token.name();
            // In `from oven.cli import app`, neither `oven` nor `cli` is imported.
            let is_path = token
                .tokens_after()
                .next()
                .is_some_and(|it| it.is_token(&[".", "::", "import", "as"]));
            if !is_path {
                self.imports.insert((file, token.name()), (original, statement));
            }
        }
    }

    /// What `name` or `qualifier.name` means in a file. `None` if that is in doubt.
    pub fn find(&self, file: usize, qualifier: Option<&str>, name: &str) -> Option<Definition<'t>> {
        let (path, tree) = &self.files[file];
        let import = self.imports.get(&(file, qualifier.unwrap_or(name)));
        let name = import.filter(|_| qualifier.is_none()).map_or(name, |it| it.0);
        let (is_go, is_rust) = (tree.language.name == "Go", tree.language.name == "Rust");
        let is_near = |it: &Definition| {
            it.file == file || is_go && folder(self.files[it.file].0) == folder(path)
        };
        let all = self.by_name.get(name)?.iter().copied();
        let all = all.filter(|it| self.files[it.file].1.language.comment == tree.language.comment);
        let near: Vec<_> = all.clone().filter(|it| is_near(it) && !it.is_method).collect();
        if qualifier.is_none() && (is_go || !near.is_empty() && (import.is_none() || is_rust)) {
            return near.iter().find(|it| it.file == file).or(near.first()).copied();
        }
        let source = import.map_or("", |it| it.1.text());
        let hints: Vec<_> =
            source.split(|c| !is_word_char(c) && c != '-').chain(qualifier).collect();
        // `mod.rs`, `index.ts` and a Go file are known by their folder.
        let likeness = |it: &Definition| {
            let path = self.files[it.file].0;
            let mut parts =
                path.rsplit('/').map(|it| it.split('.').next().unwrap_or(it)).peekable();
            parts.next_if(|it| {
                is_go
                    || matches!(*it, "mod" | "__init__")
                    || *it == "index" && tree.language.bare_keys
            });
            let own = parts.next().unwrap_or_default();
            let is_named = hints.contains(&own)
                && qualifier
                    .is_none_or(|it| it == own || import.is_some_and(|it| it.0 == own || is_go));
            let shared = path
                .split('/')
                .zip(self.files[file].0.split('/'))
                .take_while(|(a, b)| a == b)
                .count();
            (is_named, parts.take_while(|it| hints.contains(it)).count(), shared)
        };
        let mut found: Vec<_> = all
            .clone()
            .filter(|it| !it.is_method && (it.file != file || import.is_none()))
            .map(|it| (likeness(&it), it))
            .collect();
        found.sort_by_key(|(likeness, _)| std::cmp::Reverse(*likeness));
        // The only one of its name may come through a glob, or a package that exports it again.
        let module = source
            .split(" import ")
            .next()
            .unwrap_or(source)
            .trim_end_matches(['"', '\'', ';', ')']);
        let module = module.rsplit(['.', '/']).next().unwrap_or(module);
        let is_passed_on = |it: &Definition| {
            module.is_empty() || is_rust || self.files[it.file].0.split('/').any(|it| it == module)
        };
        match found[..] {
            [(best, it), (second, other), ..]
                if best.0 && (best > second || it.file == other.file) =>
            {
                Some(it)
            }
            [(likeness, it)] if likeness.0 || qualifier.is_none() && is_passed_on(&it) => Some(it),
            _ => {
                let mut methods =
                    all.filter(|it| it.is_method && qualifier.is_some() && import.is_none());
                methods.next().filter(|_| methods.next().is_none())
            }
        }
    }
}

pub fn is_import(node: Node) -> bool {
    node.is(Class::Import)
        || node.is(Class::Declare(Kind::Variable))
            && node.child_in(Field::Value).is_some_and(|it| {
                let text = it.text().trim_start_matches("await ");
                (text.starts_with("require(") || text.starts_with("import("))
                    && text.matches('(').count() == 1
            })
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
