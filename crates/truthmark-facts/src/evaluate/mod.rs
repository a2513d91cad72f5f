//! The values of constant expressions.
//!
//! Expressions are read from their tokens. Languages write constants much alike, and grammars leave
//! attributes and macros as tokens anyway.

mod expression;
mod input;
pub mod literal;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Value;
use crate::names::{SELF, among};
use crate::syntax::{Class, Node, Run};

/// How many operands one value may have, counting those of the constants it names. This also ends
/// cycles, and bounds the depth of recursion.
const MOST_OPERANDS: u32 = 128;

/// What the names in a file's expressions may refer to.
#[derive(Default)]
pub struct Definitions<'t> {
    pub constants: Table<'t>,
    /// Functions that only return one expression.
    pub functions: Table<'t>,
    /// The types and modules of the file, which may qualify its constants.
    pub namespaces: FxHashSet<&'t str>,
}

impl<'t> Definitions<'t> {
    pub fn evaluate(&self, run: Run<'t>) -> Option<Value> {
        Evaluation { definitions: self, operands: 0 }.run(run)
    }

    /// `PORT` in `PORT`, `self.PORT` and `Defaults.PORT`.
    pub fn own_name(&self, reference: Node<'t>) -> Option<&'t str> {
        let name = reference.last_name().filter(|it| it.is(Class::Name))?;
        self.is_own(name.qualifier(reference).map(Node::name)).then(|| name.name())
    }

    fn is_own(&self, qualifier: Option<&str>) -> bool {
        qualifier.is_none_or(|it| SELF.contains(&it) || self.namespaces.contains(it))
    }
}

/// Expressions by name. Scopes are not resolved, so a name with two meanings has no entry.
#[derive(Default)]
pub struct Table<'t>(FxHashMap<&'t str, Option<Run<'t>>>);

impl<'t> Table<'t> {
    pub fn define(&mut self, name: &'t str, value: Run<'t>) {
        self.0.entry(name).and_modify(|known| *known = None).or_insert(Some(value));
    }

    pub fn shadow(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn get(&self, name: &str) -> Option<Run<'t>> {
        *self.0.get(name)?
    }
}

/// Whether a call by this folded name returns its argument or receiver in another type.
pub fn is_conversion(name: &str) -> bool {
    const TYPES: &str = "int uint integer long float double bool boolean str string unicode number \
        bigint decimal duration timeinterval path frozenset set tuple";
    const WRAPPERS: &str = "self some ok from new newunchecked of ofnullable just borrowed ptr to toptr \
        ptrto ib attrib input signal ref mutablestateof atomicinteger atomiclong atomicboolean";
    const CONVERTERS: &str = "valueof parse parseint parselong parsefloat parsedouble parseboolean \
        parseduration atoi intval ms staticcast toint tolong toi tof tos tostring toowned tovec \
        into clone unwrap expect freeze presence tag";
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    [TYPES, WRAPPERS, CONVERTERS].iter().any(|names| among(name, names))
}

struct Evaluation<'c, 't> {
    definitions: &'c Definitions<'t>,
    operands: u32,
}

impl<'t> Evaluation<'_, 't> {
    fn run(&mut self, run: Run<'t>) -> Option<Value> {
        self.spend()?;
        match run.node() {
            Some(list) if list.is(Class::List) => self.list(list),
            Some(record) if record.is(Class::Record) => self.list(record.child(Class::List)?),
            Some(node) => self.tokens(node.into()),
            None => self.tokens(run),
        }
    }

    fn list(&mut self, list: Node<'t>) -> Option<Value> {
        if list.children().any(|child| child.is_token(&[":", ";"])) {
            return None;
        }
        list.parts().map(|item| self.run(item.into())).collect::<Option<_>>().map(Value::List)
    }

    fn spend(&mut self) -> Option<()> {
        self.operands += 1;
        (self.operands <= MOST_OPERANDS).then_some(())
    }
}
