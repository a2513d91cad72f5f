//! The flags, variables and keys by which users know a name in the code.

use rustc_hash::FxHashMap;

use super::Walker;
use super::target::Target;
use crate::Kind;
use crate::names::{folded, is_key, restyled, set_by};
use crate::setting::Named;
use crate::syntax::{Class, Node};

/// How much of an `if` is searched for the assignment that it guards.
const MOST_GUARDED_NODES: usize = 96;

/// A variable that is reused for every setting would give each value all their names.
const MOST_ALIASES: usize = 8;

#[derive(Default)]
pub struct Aliases<'t> {
    /// By the name in the code, each with the type or function that holds that name.
    given: FxHashMap<&'t str, FxHashMap<String, Vec<String>>>,
    /// By a variable's name, the flags whose value it takes. `None` if they disagree.
    filled: FxHashMap<&'t str, Option<Vec<String>>>,
    /// By the folded name of what they set.
    setters: FxHashMap<String, &'t str>,
    /// What a library puts before a setting's name to get its environment variable.
    pub environment_prefix: Option<String>,
}

impl<'t> Aliases<'t> {
    pub fn add(&mut self, owner: &[String], name: &'t str, aliases: Vec<String>) {
        let owner = owner.last().cloned().unwrap_or_default();
        let known = self.given.entry(name).or_default().entry(owner).or_default();
        known.extend(aliases.into_iter().take(MOST_ALIASES.saturating_sub(known.len())));
    }

    pub fn of(&self, owner: &[String], name: &str) -> &[String] {
        let found = self.given.get(name).and_then(|by_owner| match owner {
            [] => by_owner.get(""),
            _ => owner.iter().rev().find_map(|owner| by_owner.get(owner)),
        });
        found.map_or(&[], Vec::as_slice)
    }

    /// The flags that fill the variable with this name, in whatever scope.
    pub fn flags_of(&self, name: &str) -> &[String] {
        self.filled.get(name).and_then(Option::as_deref).unwrap_or_default()
    }

    /// `WithPort` or `setPort`, for `port`.
    pub fn setter_of(&self, name: &str) -> Option<String> {
        let setter = Some(&self.setters).filter(|it| !it.is_empty())?.get(&folded(name))?;
        Some((*setter).to_owned())
    }

    pub fn add_function(&mut self, name: &'t str) {
        self.setters.extend(set_by(name).map(|field| (folded(field), name)));
    }

    /// `APP_LOG_LEVEL` for `log.level`.
    pub fn variable_for(&self, key: &str) -> Option<String> {
        let prefix = self.environment_prefix.as_ref()?;
        let key = Some(key.trim_start_matches('-')).filter(|key| is_key(key))?;
        Some(format!("{prefix}{}", restyled(&key.replace('.', "_"), "UPPER_CASE")))
    }
}

impl<'t> Walker<'t> {
    /// After `port = getenv("PORT")`, a default of `port` is one of `PORT` too.
    pub(super) fn note_reader(&mut self, site: Node<'t>, names: &[Named<'t>]) {
        if names.is_empty() {
            return;
        }
        let aliases: Vec<_> = names.iter().map(|it| it.name.clone()).collect();
        if names.iter().all(|it| it.kind == Kind::Env) {
            if let Some(scope) = self.receiving_scope(site).and_then(|it| self.scopes.opened_by(it))
            {
                self.aliases.add(
                    &self.scopes.place(scope.parent).owner,
                    scope.name,
                    aliases.clone(),
                );
            }
            if let Some(target) = self.overridden(site) {
                self.aliases.add(&self.scopes.place_of_call().owner, target.name.name(), aliases);
            }
        } else if self.scopes.innermost().value == Some(site) {
            // C#: `port = new Option<int>("--port")`, with a default in braces or a later call.
            self.note_variable(self.scopes.innermost().name, names);
            self.scopes.innermost_mut().aliases.extend(aliases);
        }
    }

    pub(super) fn note_variable(&mut self, variable: &'t str, flags: &[Named<'t>]) {
        let flags = flags.iter().map(|it| it.name.clone()).filter(|it| it.starts_with("--"));
        let flags: Vec<_> = flags.take(MOST_ALIASES).collect();
        if !flags.is_empty() {
            let known = self.aliases.filled.entry(variable).or_insert_with(|| Some(flags.clone()));
            known.take_if(|known| *known != flags);
        }
    }

    /// `port` in `if v := getenv("PORT"); v != "" { port = parse(v) }`.
    fn overridden(&self, site: Node<'t>) -> Option<Target<'t>> {
        let guard = site.ancestors().take(4).find(|it| it.is(Class::If))?;
        let holder = self.scopes.innermost();
        let holder = guard.contains(holder.node).then_some(holder.name);
        let mut inside = guard.descendants().take(MOST_GUARDED_NODES);
        let assignment =
            inside.find(|it| it.is(Class::Assign) && it.span().start > site.span().end)?;
        let target = *Target::all(assignment).first()?;
        let value = target.value?;
        let reads_it = value.text().contains(site.text())
            || value.tokens().any(|token| Some(token.text()) == holder);
        reads_it.then_some(target)
    }
}
