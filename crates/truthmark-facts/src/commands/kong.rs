//! Kong, whose commands are Go structs with tags.

use super::drafts::Library::Kong;
use super::drafts::Opt;
use super::interpreter::Interpreter;
use super::site::Value;
use crate::Kind;
use crate::names::restyled;
use crate::syntax::{Class, Field, Node};

const DEEPEST: usize = 12;

impl<'t> Interpreter<'t> {
    /// A struct with a `cmd` field is a program, unless another struct has it as a command.
    pub(super) fn kong_program(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        if node.text().contains("cmd:\"\"") {
            self.kong_struct(node, self.file(frame), 0);
        }
        Value::Unknown
    }

    fn kong_struct(&mut self, node: Node<'t>, file: usize, depth: usize) -> usize {
        let (count, name) = (self.drafts.all.len(), node.child_in(Field::Name).unwrap_or(node));
        let id = self.shared_command((file, node.span().start), Kong, name, file);
        if id == count {
            self.kong_type(id, node.child_in(Field::Type), file, depth);
        }
        id
    }

    /// Gives a command the fields of a type, which is written out or named.
    fn kong_type(&mut self, id: usize, kind: Option<Node<'t>>, file: usize, depth: usize) {
        let Some(kind) = kind.filter(|_| depth < DEEPEST) else { return self.drafts.open(id) };
        if kind.text().starts_with("struct") {
            let fields = kind.parts().flat_map(Node::parts);
            return fields.for_each(|field| self.kong_field(id, field, file, depth));
        }
        let written = kind.text().trim_start_matches('*');
        let (package, name) =
            written.split_once('.').map_or((None, written), |it| (Some(it.0), it.1));
        match self.definitions.find(file, package, name) {
            Some(found) if found.node.is(Class::Declare(Kind::Type)) => {
                let part = self.kong_struct(found.node, found.file, depth + 1);
                self.drafts.all[id].includes.push(part);
            }
            _ => self.drafts.open(id),
        }
    }

    fn kong_field(&mut self, id: usize, field: Node<'t>, file: usize, depth: usize) {
        let tags = field.parts().last().and_then(Node::string).unwrap_or_default();
        let pieces: Vec<_> = tags.split('"').collect();
        let tag = |key: &str| {
            let mut pairs = pieces.as_chunks().0.iter();
            pairs.find(|[it, _]| it.trim().trim_end_matches(':') == key).map(|it| it[1])
        };
        let has = |key| tag(key).is_some();
        let (name, kind) = (field.child_in(Field::Name), field.child_in(Field::Type));
        if tag("kong") == Some("-") {
            return;
        } else if has("kong") || has("prefix") || has("passthrough") || has("cmd") && has("default")
        {
            self.drafts.open(id);
        }
        let Some(name) = name.filter(|_| !has("embed")) else {
            return self.kong_type(id, kind, file, depth);
        };
        let spelled =
            tag("name").map_or_else(|| restyled(name.name(), "kebab-case"), str::to_owned);
        let aliases = tag("aliases").into_iter().flat_map(|it| it.split(',')).map(str::trim);
        if has("cmd") {
            let child = self.new_command(Kong, name, file);
            let command = &mut self.drafts.all[child].command;
            (command.name, command.hidden) = (spelled, has("hidden"));
            command.aliases = aliases.map(str::to_owned).collect();
            self.kong_type(child, kind, file, depth + 1);
            self.drafts.all[id].children.push(child);
        } else if has("arg") {
            // An argument that is a struct has commands of its own.
            let computed = kind.is_some_and(|it| {
                it.text().starts_with("struct")
                    || self.definitions.find(file, None, it.text()).is_some()
            });
            let required = !has("optional") && !has("default");
            let option = self.new_option(Vec::new(), name, file);
            self.drafts.give(id, Opt { required, computed, ..option });
        } else if name.name().starts_with(char::is_uppercase) {
            let mut names = vec![format!("--{spelled}")];
            names.extend(aliases.map(|it| format!("--{it}")));
            names.extend(tag("short").map(|it| format!("-{it}")));
            names.extend(tag("negatable").map(|it| match it {
                "" => format!("--no-{spelled}"),
                other => format!("--{other}"),
            }));
            let mut option = self.new_option(names, name, file);
            option.flag.hidden = has("hidden");
            option.flag.takes_value =
                kind.is_some_and(|it| it.text().ends_with("bool")).then_some(false);
            self.drafts.give(id, Opt { global: true, ..option });
        }
    }
}
