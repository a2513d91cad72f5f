//! Values that stand in when something is not given, and the keys they belong to.

use super::Walker;
use super::bindings::Source;
use super::calls::environment_variable;
use crate::evaluate::{is_conversion, literal};
use crate::names::{among, is_upper};
use crate::setting::Named;
use crate::setting::libraries::{is_default_argument, is_for_settings};
use crate::syntax::{Call, Class, Field, Node, Run};
use crate::{Kind, Value};

const FALLBACK_OPERATORS: &[&str] = &["??", "||", "or", "?:"];

/// How much of a condition is searched for the setting that it reads.
const MOST_TESTED_NODES: usize = 32;

impl<'t> Walker<'t> {
    /// `port ?? 3000`.
    pub(super) fn fallback_operator(&mut self, node: Node<'t>) {
        let Some(operator) = fallback_operator(node) else { return self.strict_comparison(node) };
        // `${config.editor || "(not set)"}` is for show.
        let is_shown = node
            .ancestors()
            .take(2)
            .any(|it| it.is_string() && it.pieces().any(|(text, _)| text.contains(' ')));
        if let Some((left, right)) = operator.previous().zip(operator.next())
            && !is_shown
            && self.is_constant(right)
        {
            self.bind_default(Some(node), self.subjects(left), right.into());
        }
    }

    /// `options.color !== false` is true unless it is set, and `options.color === true` is false.
    fn strict_comparison(&mut self, node: Node<'t>) {
        let Some(operator) = node.children().nth(1) else { return };
        let Some((option, literal)) = operator.previous().zip(operator.next()) else { return };
        let default = match (operator.text(), literal.text()) {
            ("!==", "false") => true,
            ("===", "true") => false,
            _ => return,
        };
        let holder = option.last_name().and_then(|it| it.qualifier(option)?.last_name());
        if holder.is_some_and(|it| is_for_settings(it.name())) {
            let source = Source::Known(Value::Bool(default), node.span());
            self.bind_source(Some(node), self.subjects(option), source);
        }
    }

    /// `port != null ? port : 3000`. With a constant on both sides, neither is the default.
    pub(super) fn ternary(&mut self, node: Node<'t>) {
        let parts: Vec<_> = node.parts().collect();
        let (condition, a, b) = match parts[..] {
            [a, condition, b] if a.precedes(&["if"]) => (condition, a, b),
            [condition, a, b] => (condition, a, b),
            // PHP: `$port ?: 3000`.
            [condition, b] => (condition, condition, b),
            _ => return,
        };
        if self.is_constant(a) && self.is_constant(b) {
            let count = self.pending.len();
            for value in [a, b] {
                self.bind_default(Some(node), Vec::new(), value.into());
            }
            return self.pending[count..].iter_mut().for_each(|it| it.default = false);
        }
        self.choice_of_default(Some(node), condition, [a, b]);
    }

    /// `if port == 0 { return 3000 }`, and then `return port`.
    pub(super) fn early_return(&mut self, guard: Node<'t>) {
        let returned = |it: Node<'t>| it.only_part().filter(|_| it.text().starts_with("return "));
        if let Some(later) = guard.next().and_then(returned)
            && let Some(condition) = guard.child_in(Field::Condition)
            && let Some(early) = guard.descendants().take(MOST_TESTED_NODES).find(|it| it.follows(&["return"]))
            // A guard that gives up, as with `null` or `false`, has no default to state.
            && [early, later].iter().all(|it| !among(it.text(), "0 -1 \"\" ''") && literal::keyword(it.text()).is_none())
        {
            self.choice_of_default(None, condition, [early, later]);
        }
    }

    fn choice_of_default(
        &mut self,
        site: Option<Node<'t>>,
        condition: Node<'t>,
        [a, b]: [Node<'t>; 2],
    ) {
        let (given, fallback) = match (self.is_constant(a), self.is_constant(b)) {
            (false, true) => (a, b),
            (true, false) => (b, a),
            _ => return,
        };
        // `on ? size : 0` chooses; only a test of the value itself, or of its presence, falls back.
        let mut subjects = self.subjects(given);
        let tests_subject = subjects.iter().any(|name| condition.text().contains(name.as_str()));
        let tested = given.tokens().filter(|it| it.is(Class::Name)).last();
        if tests_subject
            || tested.is_some_and(|name| condition.tokens().any(|it| it.text() == name.text()))
        {
            // `if let Ok(text) = var("PORT")` and `TryParse(getenv("PORT"), out port)`.
            let calls = condition.descendants().take(MOST_TESTED_NODES).filter_map(Call::of);
            subjects.extend(calls.flat_map(|call| self.setting(&call).all_names()));
            self.bind_default(site, subjects, fallback.into());
        }
    }

    /// `match port { Some(port) => port, None => 3000 }`.
    pub(super) fn otherwise(&mut self, arm: Node<'t>) {
        let choice = arm.ancestors().nth(1);
        let subject = choice.and_then(|choice| choice.child_in(Field::Value));
        if let Some((subject, value)) = subject.zip(arm.child_in(Field::Value)) {
            self.bind_default(choice, self.subjects(subject), value.into());
        }
    }

    /// `$PORT` and `${PORT:-3000}`.
    pub(super) fn expansion(&mut self, node: Node<'t>) {
        let Some(name) = node.child(Class::Name) else { return };
        if is_upper(name.text()) {
            self.declare_named(&Named::new(name, Kind::Env), node);
        }
        let operator = name.next().filter(|it| it.is_token(&[":-", ":=", "-", "="]));
        let Some(value) = operator.and_then(Node::next).filter(|it| !it.is(Class::Token)) else {
            return;
        };
        if !value.text().contains(['$', '`']) {
            let known = literal::text(value.string().unwrap_or(value.text()));
            let names = is_upper(name.text()).then(|| name.text().to_owned());
            let names = names
                .or_else(|| self.receiving_scope(node).is_none().then(|| name.text().to_owned()));
            self.bind_source(
                Some(node),
                names.into_iter().collect(),
                Source::Known(known, value.span()),
            );
        }
    }

    pub(super) fn bind_default(
        &mut self,
        site: Option<Node<'t>>,
        names: Vec<String>,
        value: Run<'t>,
    ) {
        self.bind_source(site, names, Source::Code(produced(value)));
    }

    /// Binds a default to the name that receives the result of `site`, with `names` as aliases, or
    /// else to the first of `names`.
    pub(super) fn bind_source(
        &mut self,
        site: Option<Node<'t>>,
        mut names: Vec<String>,
        source: Source<'t>,
    ) {
        let receiver = site.and_then(|site| self.receiving_scope(site));
        let (key, place) = match receiver.and_then(|node| self.scopes.opened_by(node)) {
            Some(mut scope) => {
                // In `default=getenv("PORT", 80)`, the value goes to what the label describes.
                if matches!(scope.kind, None | Some(Kind::Key)) && is_default_argument(scope.name) {
                    scope = self.scopes.at(scope.parent);
                    if scope.node.is(Class::Arguments) {
                        names.splice(0..0, scope.aliases.iter().cloned());
                        return self.bind_source(scope.node.parent(), names, source);
                    }
                }
                names.extend(scope.aliases.iter().cloned());
                (scope.name.to_owned(), self.scopes.place(scope.parent))
            }
            // `return limit().orElse(3)` is about the function.
            None if names.is_empty() => match site.filter(|site| is_returned(*site)) {
                Some(_) if !self.scopes.innermost().name.is_empty() => {
                    let function = self.scopes.innermost();
                    (function.name.to_owned(), self.scopes.place(function.parent))
                }
                _ => return,
            },
            None => (names.remove(0), self.scopes.place_of_call()),
        };
        if !key.is_empty() {
            self.bind(&key, place, source, true).aliases = names;
        }
    }

    /// The declaration or assignment that gets the value of `site`, converted at most.
    pub(super) fn receiving_scope(&self, site: Node<'t>) -> Option<Node<'t>> {
        let mut inner = site;
        for outer in site.ancestors().take(32) {
            let passes_on = match outer.class() {
                Class::Declare(_) | Class::Assign => {
                    let scope = self.scopes.opened_by(outer)?;
                    let receives = scope.value.is_some_and(|value| value.contains(site));
                    return (receives && !scope.name.is_empty()).then_some(outer);
                }
                Class::Group | Class::Wrapper | Class::Member | Class::Arguments => true,
                Class::Quoted => outer.pieces().all(|(piece, _)| piece.is_empty()),
                Class::Binary => fallback_operator(outer).is_some(),
                Class::Call if inner.unwrapped().is(Class::Arguments) => {
                    Call::of(outer).is_some_and(|it| is_conversion(&it.name))
                }
                Class::Call => true,
                // A cast, or Go's `&x`.
                Class::Other => {
                    outer.child_in(Field::Type).is_some() && inner.field() == Field::Value
                }
                _ => false,
            };
            if !passes_on {
                break;
            }
            inner = outer;
        }
        None
    }

    /// The names of what an expression reads: `port` for `options.port`, `PORT` for
    /// `int(getenv("PORT"))`.
    pub(super) fn subjects(&self, expression: Node<'t>) -> Vec<String> {
        let mut names = Vec::new();
        let mut queue = vec![expression];
        for _ in 0..16 {
            let Some(node) = queue.pop().map(Node::unwrapped) else { break };
            if let Some(operator) = fallback_operator(node) {
                queue.extend(operator.next().into_iter().chain(operator.previous()));
            } else if let Some(call) = Call::of(node) {
                let own = self.setting(&call).all_names();
                let argument = call.positional().next().filter(|_| is_conversion(&call.name));
                let is_value =
                    |it: &Node| !it.text().starts_with(char::is_uppercase) || !it.is(Class::Name);
                let next = argument.and_then(Run::node).or(call.receiver.filter(is_value));
                queue.extend(next.filter(|_| own.is_empty()));
                names.extend(own);
            } else if node.text().starts_with('+') {
                queue.extend(node.only_part());
            } else if let Some(variable) = environment_variable(node) {
                names.push(variable.name);
            } else if let Some(name) = node.last_name() {
                // Ruby's `ENV["PORT"].to_i` has no parentheses.
                match name.qualifier(node) {
                    Some(receiver) if name.name().starts_with("to_") => queue.push(receiver),
                    _ => names.push(name.name().to_owned()),
                }
            }
        }
        names.retain(|name| !matches!(name.as_str(), "" | "self" | "this"));
        names
    }

    pub(super) fn is_constant(&self, node: Node<'t>) -> bool {
        self.definitions.evaluate(node.into()).is_some()
    }
}

/// The value, or what a closure that stands for it returns: `|| 80`, `-> { 80 }`.
pub(super) fn produced(value: Run) -> Run {
    let closure = value.node().filter(|node| node.is(Class::Lambda));
    let body = closure.and_then(|it| it.child_in(Field::Body).or_else(|| it.parts().last()));
    let inner = body.filter(|it| it.text().starts_with('{')).and_then(Node::only_part);
    inner.or(body).map_or(value, Run::from)
}

fn is_returned(expression: Node) -> bool {
    let is_tail = expression.parent().is_some_and(|it| it.field() == Field::Body)
        && expression.precedes(&["}"]);
    is_tail || expression.follows(&["return"])
}

fn fallback_operator(node: Node) -> Option<Node> {
    node.children()
        .nth(1)
        .filter(|it| node.is(Class::Binary) && FALLBACK_OPERATORS.contains(&it.text()))
}
