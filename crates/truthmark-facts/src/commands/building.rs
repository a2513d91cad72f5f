//! The steps that every library's calls come down to.

use std::hash::Hash;

use super::Flag;
use super::drafts::{Library, Opt};
use super::interpreter::{Interpreter, key};
use super::site::{Site, Value};
use crate::syntax::Node;

impl Interpreter<'_> {
    pub fn new_command(&mut self, library: Library, node: Node, frame: usize) -> usize {
        let first = node.tokens().take(16).find(|it| it.is_string()).or(node.tokens().next());
        self.drafts.add(library, self.path(frame), first.unwrap_or(node).span())
    }

    pub fn shared_command(
        &mut self,
        owner: impl Hash,
        library: Library,
        node: Node,
        frame: usize,
    ) -> usize {
        let key = key((owner, library as usize));
        let id = self.shared.get(&key).copied();
        let id = id.unwrap_or_else(|| self.new_command(library, node, frame));
        *self.shared.entry(key).or_insert(id)
    }

    pub fn new_option(&self, names: Vec<String>, node: Node, frame: usize) -> Opt {
        let (file, span) = (self.path(frame).to_owned(), node.span());
        Opt { flag: Flag { names, file, span, ..Flag::default() }, ..Opt::default() }
    }

    /// The same, placed at the first string of a call.
    pub fn option_at(&self, names: Vec<String>, site: &Site) -> Opt {
        let list = site.call.list.unwrap_or(site.call.node);
        self.new_option(names, list.parts().find(|it| it.is_string()).unwrap_or(list), site.frame)
    }

    pub fn add_options(&mut self, id: usize, options: &Value) {
        for item in options.items() {
            match item {
                Value::Option(option) => self.drafts.all[id].options.push(*option),
                _ => self.drafts.all[id].command.flags_open = true,
            }
        }
    }

    pub fn add_children(&mut self, id: usize, children: &Value) {
        for item in children.items() {
            match item {
                Value::Command(child) => self.drafts.all[id].children.push(*child),
                _ => self.drafts.all[id].command.subcommands_open = true,
            }
        }
    }

    pub fn include(&mut self, id: usize, others: &Value) {
        for item in others.items() {
            match item.command() {
                Some(other) => self.drafts.all[id].includes.push(other),
                None => self.drafts.all[id].command.flags_open = true,
            }
        }
    }

    /// An alias that we cannot read leaves the command without a name, which opens its parent.
    pub fn add_aliases(&mut self, id: usize, aliases: &Value) {
        let command = &mut self.drafts.all[id].command;
        for alias in aliases.items() {
            match alias.text() {
                Some(alias) => command.aliases.push(alias.to_owned()),
                None => command.name.clear(),
            }
        }
    }
}
