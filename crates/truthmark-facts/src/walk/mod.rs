//! One pass over a syntax tree that collects its facts.

mod absence;
mod affixes;
mod aliases;
mod attributes;
mod bindings;
mod calls;
mod choices;
mod commands;
mod declarations;
mod defaults;
mod derived;
mod descriptions;
mod flags;
mod imports;
mod macros;
mod named;
mod parameters;
mod routes;
mod schemas;
mod scopes;
mod strings;
mod tags;
mod target;
mod tools;
mod types;
mod visibility;

use std::cell::OnceCell;

pub use self::attributes::attributes;
pub use self::target::Target;

use self::aliases::Aliases;
use self::bindings::Pending;
use self::calls::ArgumentScope;
use self::routes::Routes;
use self::scopes::Scopes;
use self::types::Types;
use crate::evaluate::Definitions;
use crate::names::is_word_char;
use crate::syntax::{Call, Class, Node, Tree};
use crate::{Depth, Facts, Kind, Role, Span};

pub fn facts<'t>(tree: &'t Tree<'t>, file_name: &'t str) -> Facts {
    let mut walker = Walker {
        tree,
        file_name,
        facts: Facts::new(Some(tree.language.name), Depth::Syntax),
        scopes: Scopes::new(tree.root()),
        test_until: 0,
        test: false,
        definitions: Definitions::default(),
        argument_scopes: Vec::new(),
        pending: Vec::new(),
        aliases: Aliases::default(),
        parses_arguments: OnceCell::new(),
        routes: Routes::default(),
        types: Types::default(),
        prefixes: Vec::new(),
    };
    for node in tree.root().descendants() {
        walker.visit(node);
    }
    walker.finish()
}

struct Walker<'t> {
    tree: &'t Tree<'t>,
    file_name: &'t str,
    facts: Facts,
    scopes: Scopes<'t>,
    /// The end of the latest item that is marked as test code.
    test_until: usize,
    test: bool,
    definitions: Definitions<'t>,
    pending: Vec<Pending<'t>>,
    /// Scopes that open when the walk gets past a call's receiver to its arguments.
    argument_scopes: Vec<ArgumentScope<'t>>,
    aliases: Aliases<'t>,
    parses_arguments: OnceCell<bool>,
    routes: Routes<'t>,
    types: Types<'t>,
    /// Each prefix of environment variables, and where it is given.
    prefixes: Vec<(String, Span)>,
}

impl<'t> Walker<'t> {
    fn visit(&mut self, node: Node<'t>) {
        self.scopes.leave_before(node);
        self.test = node.span().start < self.test_until;
        match node.class() {
            Class::Name => {
                self.word(node);
                self.loose_name(node);
            }
            Class::Quoted | Class::Bare => self.string(node),
            Class::Token if node.is_hidden() => self.add_words(node.span(), Role::Code),
            Class::Prose => self.add_words(node.span(), Role::Message),
            Class::Declare(kind) => self.declaration(node, kind),
            Class::Assign => self.assignment(node),
            Class::Extend => self.extension(node),
            Class::Bases => self.bases(node),
            Class::Opening => self.opening(),
            Class::Lambda => self.lambda(node),
            Class::Record => self.record(node),
            Class::List => self.list(node),
            Class::Import => self.import(node),
            Class::Attribute => self.mark_test(node),
            Class::Call => Call::of(node).into_iter().for_each(|call| self.call(&call)),
            Class::Arguments => self.enter_arguments(node),
            Class::Member | Class::Index => self.environment_member(node),
            Class::Binary => self.fallback_operator(node),
            Class::Ternary => self.ternary(node),
            Class::If => self.early_return(node),
            Class::Otherwise => self.otherwise(node),
            Class::Expansion => self.expansion(node),
            _ => {}
        }
    }

    fn role(&self, role: Role) -> Role {
        if self.test { Role::Test } else { role }
    }

    fn word(&mut self, node: Node<'t>) {
        let name = node.name();
        let is_plain = name.chars().all(is_word_char);
        if !is_plain {
            self.add_words(node.span(), Role::Code);
        }
        if is_plain || name.starts_with(['$', '#']) || name.ends_with(['?', '!']) {
            self.facts.words.add(name, node.span(), self.role(Role::Code));
        }
    }

    fn add_words(&mut self, span: Span, role: Role) {
        self.facts.words.add_text(self.tree.text, span, self.role(role));
    }

    fn finish(mut self) -> Facts {
        for &comment in &self.tree.comments {
            self.facts.words.add_text(self.tree.text, comment, Role::Comment);
        }
        self.usage_text();
        self.members_of_imports();
        self.apply_exports();
        self.open_overloads();
        self.finish_types();
        self.prefix_routes();
        self.variables_of_settings();
        self.evaluate_bindings();
        self.facts.fingerprint = self.tree.root().fingerprint();
        self.facts
    }
}

fn is_function(kind: Kind) -> bool {
    matches!(kind, Kind::Function | Kind::Method)
}
