//! The named things around the node that is being visited.

use std::cell::OnceCell;
use std::iter::successors;

use super::is_function;
use crate::facts::LONGEST_OWNER;
use crate::names::{among, mentions};
use crate::syntax::{Class, Node};
use crate::{Kind, Owner};

/// Where a fact stands.
#[derive(Clone)]
pub struct Place {
    pub owner: Owner,
    pub local: bool,
}

/// A position in the stack of scopes.
#[derive(Clone, Copy, PartialEq)]
pub struct Level(usize);

pub struct Scope<'t> {
    pub node: Node<'t>,
    /// Empty for a function without a name.
    pub name: &'t str,
    /// `None` where nothing is declared: an assignment, a call, a qualifier.
    pub kind: Option<Kind>,
    pub value: Option<Node<'t>>,
    /// The flags and variables that attributes tie to this name.
    pub aliases: Vec<String>,
    /// Usually the scope below, but `self.x` belongs to the type and not to the method.
    pub parent: Level,
    /// Whether what is inside is inside a function.
    pub local: bool,
    /// Most scopes never own anything, so this is built on demand.
    chain: OnceCell<Owner>,
}

pub struct Scopes<'t>(Vec<Scope<'t>>);

impl<'t> Scopes<'t> {
    const FILE: Level = Level(0);

    pub fn new(root: Node<'t>) -> Self {
        let mut scopes = Self(Vec::new());
        scopes.enter(Self::FILE, root, "", None);
        scopes
    }

    pub fn enter(
        &mut self,
        parent: Level,
        node: Node<'t>,
        name: &'t str,
        kind: Option<Kind>,
    ) -> &mut Scope<'t> {
        let local =
            self.0.get(parent.0).is_some_and(|it| it.local) || kind.is_some_and(is_function);
        let (aliases, chain) = (Vec::new(), OnceCell::new());
        self.0.push_mut(Scope { node, name, kind, value: None, aliases, parent, local, chain })
    }

    pub fn leave_before(&mut self, node: Node<'t>) {
        while self.0.pop_if(|scope| !scope.node.contains(node)).is_some() {}
    }

    pub fn top(&self) -> Level {
        Level(self.0.len() - 1)
    }

    pub fn at(&self, level: Level) -> &Scope<'t> {
        &self.0[level.0]
    }

    pub fn innermost(&self) -> &Scope<'t> {
        self.at(self.top())
    }

    pub fn innermost_mut(&mut self) -> &mut Scope<'t> {
        let Level(top) = self.top();
        &mut self.0[top]
    }

    /// The innermost scope that `node` opened.
    pub fn opened_by(&self, node: Node<'t>) -> Option<&Scope<'t>> {
        self.0.iter().rfind(|scope| scope.node == node)
    }

    /// `level` and the scopes that own it, innermost first.
    pub fn outward(&self, level: Level) -> impl Iterator<Item = (Level, &Scope<'t>)> {
        let parent = |level: &Level| (level.0 != 0).then(|| self.at(*level).parent);
        successors(Some(level), parent).map(|level| (level, self.at(level)))
    }

    /// What `self` refers to: the nearest type or, failing that, a constructor function.
    pub fn of_self(&self) -> Level {
        let nearest = |wanted: fn(Kind) -> bool| {
            self.outward(self.top()).find(|(_, scope)| scope.kind.is_some_and(wanted))
        };
        let found = nearest(|kind| kind == Kind::Type).or_else(|| nearest(is_function));
        found.map_or(Self::FILE, |(level, _)| level)
    }

    /// Whether the parameters or fields of `level` are local. They are as visible as it is.
    pub fn hides_members(&self, level: Level) -> bool {
        let owner = self.at(level);
        owner.name.is_empty() && owner.kind.is_some() || self.at(owner.parent).local
    }

    pub fn is_in_constructor(&self) -> bool {
        let function = self.0.iter().rfind(|scope| scope.kind.is_some_and(is_function));
        function.is_some_and(|function| {
            among(function.name, "__init__ __construct constructor init initialize")
                || function.name == self.at(self.of_self()).name && !function.name.is_empty()
        })
    }

    /// Whether this is a field of what `Config::new`, `NewServer` or `config_init` builds.
    pub fn is_in_factory(&self) -> bool {
        let holder = self.at(self.innermost().parent);
        let function = self.0.iter().rfind(|scope| scope.kind.is_some_and(is_function));
        let name = function.map_or("", |it| it.name);
        let built = name.strip_prefix("New").or_else(|| name.strip_prefix("new"));
        let is_in_record = self.innermost().node.ancestors().take(2).any(|it| it.is(Class::Record));
        built.is_some_and(|it| is_in_record && (it.is_empty() || mentions(holder.name, it)))
            || name.ends_with("_init") && holder.kind.is_none()
    }

    /// The place of things directly inside `level`.
    pub fn place(&self, level: Level) -> Place {
        let scope = self.at(level);
        let chain = scope.chain.get_or_init(|| {
            let names = self.outward(level).map(|(_, scope)| scope.name);
            let mut names: Vec<_> = names
                .filter(|name| !name.is_empty())
                .take(LONGEST_OWNER)
                .map(str::to_owned)
                .collect();
            names.reverse();
            names.into()
        });
        Place { owner: chain.clone(), local: scope.local }
    }

    /// The place of a name that a call gives. It does not belong to the variable that the call's
    /// result happens to be kept in.
    pub fn place_of_call(&self) -> Place {
        let owns = |kind| is_function(kind) || matches!(kind, Kind::Type | Kind::Module);
        // A variant that has fields is a type to them, as a subcommand is to its flags.
        let is_around = |level, kind| kind == Kind::Variant && level != self.top();
        let owner = self.outward(self.top()).find(|(level, scope)| {
            scope.kind.is_some_and(|kind| owns(kind) || is_around(*level, kind))
        });
        self.place(owner.map_or(Self::FILE, |(level, _)| level))
    }
}
