//! Names that come from somewhere else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Walker;
use crate::syntax::{Call, Class, Node, Run};
use crate::{Import, Kind, Visibility};

const PATH_SEPARATORS: &[&str] = &[".", "::", "\\"];

impl<'t> Walker<'t> {
    pub(super) fn import(&mut self, node: Node<'t>) {
        let tokens: Vec<_> = node.tokens().collect();
        // In Python's `import a, b`, each name is its own source.
        let is_list = node.text().starts_with("import") && !tokens.iter().any(|it| it.is_string());
        for tokens in tokens.split(|token| is_list && token.is_token(&[","])) {
            self.import_from_one_source(tokens);
        }
    }

    fn import_from_one_source(&mut self, tokens: &[Node<'t>]) {
        let quoted = tokens.iter().copied().find(|token| token.is_string());
        let source = match quoted {
            Some(quoted) => quoted.name().trim_matches(['<', '>']),
            None => self.path_in(tokens),
        };
        let count = self.facts.imports.len();
        let is_public = tokens.first().is_some_and(|first| first.text() == "pub");
        self.facts.open |= is_public && tokens.iter().any(|it| it.is_token(&["*"]));
        for (index, &name) in tokens.iter().enumerate().filter(|(_, it)| it.is(Class::Name)) {
            let next = tokens.get(index + 1);
            let is_followed_by = |texts| next.is_some_and(|next| next.is_token(texts));
            if is_followed_by(PATH_SEPARATORS)
                || is_followed_by(&["import"])
                || matches!(name.text(), "self" | "crate" | "super")
            {
                continue;
            }
            self.add_import(name.name(), source, name);
            if is_public && !is_followed_by(&["as"]) {
                let alias = self.declare_at(name.name(), Kind::Alias, name.span());
                if tokens[1].is_token(&["("]) {
                    alias.visibility = Visibility::Internal;
                }
            }
        }
        if let Some(quoted) = quoted.filter(|_| self.facts.imports.len() == count) {
            // Go: `"gopkg.in/yaml.v3"` and `"example.com/cli/v2"`.
            let is_version =
                |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok());
            let last = source.rsplit('/').find(|part| !is_version(part)).unwrap_or(source);
            self.add_import(last.split('.').next().unwrap_or(last), source, quoted);
        }
    }

    /// The first path among the tokens, or the one after `=` in `using A = B.C;`.
    fn path_in(&self, tokens: &[Node<'t>]) -> &'t str {
        let start = tokens.iter().position(|it| it.is_token(&["=", "use"])).unwrap_or(0);
        let in_path = |it: &&Node| it.is(Class::Name) || it.is_token(PATH_SEPARATORS);
        let mut path = tokens[start..].iter().skip_while(|it| !in_path(it)).take_while(in_path);
        let Some(first) = path.next() else { return "" };
        let span = first.span().to(path.last().unwrap_or(first).span());
        let path = &self.tree.text[span.start..span.end];
        let trimmed = path.trim_end_matches(['.', ':', '\\']);
        if trimmed.is_empty() { path } else { trimmed }
    }

    /// Takes `name = require("source")` as an import, and says whether it was one.
    pub(super) fn required_module(&mut self, name: Node<'t>, value: Option<Node<'t>>) -> bool {
        let call = value.filter(|value| value.text().starts_with("require("));
        let source = call.and_then(|call| call.tokens().nth(2)?.string());
        source.inspect(|source| self.add_import(name.name(), source, name)).is_some()
    }

    /// Ruby's `require "json"`.
    pub(super) fn required_file(&mut self, call: &Call<'t>, path: Run<'t>) {
        if let Some(source) = path.string().filter(|_| !call.node.text().ends_with(')')) {
            let prefix = if call.callee == "require" { "" } else { "./" };
            let name = source.rsplit('/').next().unwrap_or(source);
            self.add_import(name, &format!("{prefix}{source}"), path.first);
        }
    }

    fn add_import(&mut self, name: &str, source: &str, node: Node) {
        let (name, source) = (name.to_owned(), source.to_owned());
        self.facts.imports.push(Import { name, source, span: node.span() });
    }

    /// `StreamHandler` in `logging.StreamHandler` is as foreign as `logging` is.
    pub(super) fn members_of_imports(&mut self) {
        let imports = self.facts.imports.iter().map(|it| (it.name.as_str(), it.source.as_str()));
        let sources: FxHashMap<_, _> = imports.chain([("std", "std")]).collect();
        let mut seen = FxHashSet::default();
        let mut members = Vec::new();
        let (mut source, mut is_member) = (None, false);
        for token in self.tree.root().tokens() {
            if !token.is(Class::Name) {
                is_member = token.is_token(PATH_SEPARATORS);
                source = source.filter(|_| is_member);
            } else if !is_member {
                source = sources.get(token.text()).copied();
            } else if let Some(source) = source
                && !sources.contains_key(token.text())
                && seen.insert((token.text(), source))
            {
                members.push(Import {
                    name: token.text().to_owned(),
                    source: source.to_owned(),
                    span: token.span(),
                });
            }
        }
        // What is read from the environment is the program's own.
        let variables = self.facts.declarations.iter().filter(|it| it.kind == Kind::Env);
        let variables: FxHashSet<_> = variables.map(|it| it.span).collect();
        members.retain(|member| !variables.contains(&member.span));
        self.facts.imports.append(&mut members);
    }
}
