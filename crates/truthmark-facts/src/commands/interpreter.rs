//! Runs the code that builds parsers: every statement once, and a function once for each set of
//! arguments. Both branches of an `if` are taken.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{Definitions, is_import};
use super::drafts::{Drafts, Library};
use super::has_mark;
use super::site::{Site, Value};
use crate::Kind;
use crate::names::{SELF, among};
use crate::syntax::{Call, Class, Field, Node, Tree};
use crate::walk::Target;

const DEEPEST: usize = 250;
const STEPS_PER_BYTE: usize = 4;

/// A function this short may only pass on what another builds.
const SHORT_FUNCTION: usize = 300;

/// Functions of other packages that are known to leave a command as it is.
const READERS: &str = "print isinstance autocomplete get_command BindPFlags GenManTree GenMarkdownTree \
    generate generate_to Ok Some";

#[derive(Default)]
struct Frame<'t> {
    file: usize,
    parent: Option<usize>,
    variables: FxHashMap<&'t str, Value<'t>>,
    result: Option<Value<'t>>,
}

pub struct Interpreter<'t> {
    files: &'t [(&'t str, Tree<'t>)],
    pub definitions: Definitions<'t>,
    pub drafts: Drafts,
    /// The first ones are those of the files.
    frames: Vec<Frame<'t>>,
    started: Vec<bool>,
    /// Each function that was passed, with the frame that it stands in.
    waiting: Vec<(Node<'t>, usize)>,
    called: FxHashSet<(usize, usize)>,
    results: FxHashMap<u64, Value<'t>>,
    /// The commands that belong to a file, a package or a type.
    pub shared: FxHashMap<u64, usize>,
    running: Vec<(usize, usize)>,
    depth: usize,
    steps: usize,
}

impl<'t> Interpreter<'t> {
    pub fn new(files: &'t [(&'t str, Tree<'t>)]) -> Self {
        Self {
            files,
            definitions: Definitions::new(files),
            drafts: Drafts::new(),
            frames: (0..files.len()).map(|file| Frame { file, ..Frame::default() }).collect(),
            started: vec![false; files.len()],
            waiting: Vec::new(),
            called: FxHashSet::default(),
            results: FxHashMap::default(),
            shared: FxHashMap::default(),
            running: Vec::new(),
            depth: 0,
            steps: files.iter().map(|(_, tree)| (tree.text.len() + 1000) * STEPS_PER_BYTE).sum(),
        }
    }

    pub fn run(&mut self) {
        (0..self.files.len()).for_each(|file| self.run_file(file));
        while !self.waiting.is_empty() {
            let mut functions = std::mem::take(&mut self.waiting);
            // A function that takes arguments should get them from its caller, if it has one.
            functions.sort_by_cached_key(|(function, _)| !parameters(*function).is_empty());
            for (function, frame) in functions {
                if !self.called.contains(&(frame, function.span().start)) {
                    self.invoke(function, frame, &[]);
                }
            }
        }
    }

    fn run_file(&mut self, file: usize) {
        if !std::mem::replace(&mut self.started[file], true) {
            self.evaluate(self.files[file].1.root(), file);
        }
    }

    pub fn file(&self, frame: usize) -> usize {
        self.frames[frame].file
    }

    pub fn path(&self, frame: usize) -> &'t str {
        self.files[self.file(frame)].0
    }

    pub fn evaluate(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        if self.depth == DEEPEST || self.steps == 0 {
            self.drafts.give_up(node.language());
            return Value::Unknown;
        }
        (self.depth, self.steps) = (self.depth + 1, self.steps - 1);
        let value = match node.class() {
            _ if is_import(node) => Value::Unknown,
            Class::Attribute | Class::Token => Value::Unknown,
            // A literal is the same in every call, so the calls that it is passed to run once.
            Class::Quoted | Class::Number => Value::Code(node, self.file(frame)),
            Class::Name => {
                self.variable(node.name(), frame).unwrap_or_else(|| self.library_name(node, frame))
            }
            Class::Member => self.member(node, frame),
            Class::Call => Call::of(node).map(|it| self.call(it, frame)).unwrap_or_default(),
            Class::Lambda | Class::Declare(Kind::Function) => self.function(node, frame),
            Class::Declare(Kind::Type) if node.language().name == "Rust" => {
                self.derived_program(node, frame)
            }
            Class::Declare(Kind::Type | Kind::Variable)
                if node.child_in(Field::Type).is_some_and(|it| it.kind() == "struct_type") =>
            {
                self.kong_program(node, frame)
            }
            Class::Declare(Kind::Variable | Kind::Constant) | Class::Assign => {
                self.assign(node, frame)
            }
            Class::List => Value::List(node.parts().map(|it| self.evaluate(it, frame)).collect()),
            Class::Record => self.record(node, frame),
            // `#[cfg(test)] mod tests`.
            Class::Declare(Kind::Module)
                if node.previous().is_some_and(|it| it.text() == "#[cfg(test)]") =>
            {
                Value::Unknown
            }
            _ if node.children().next().is_some_and(|it| it.is_token(&["for"])) => {
                self.repeat(node, frame)
            }
            _ => self.sequence(node, frame),
        };
        self.depth -= 1;
        value
    }

    fn sequence(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        let (mut first, mut last) = (None, Value::Unknown);
        for part in node.parts() {
            last = self.evaluate(part, frame);
            first.get_or_insert_with(|| last.clone());
        }
        let first = first.unwrap_or_default();
        let mut marks = node.children().take(2).filter(|it| it.is(Class::Token)).map(Node::text);
        match marks.next() {
            Some("return") => {
                // Of two commands, the caller may get either.
                if let Some(other) = self.frames[frame].result.take().filter(|it| *it != first) {
                    [&other, &first].into_iter().for_each(|it| self.escape(it));
                }
                self.frames[frame].result = Some(first);
                Value::Unknown
            }
            Some("*") if let Value::Command(id) = first => self.copy_of(id, node, frame),
            Some("{") if node.language().name == "Rust" => last,
            Some("&" | "as" | "satisfies") => first,
            _ if matches!(node.class(), Class::Wrapper | Class::Group) => first,
            _ => Value::Code(node, frame),
        }
    }

    /// A loop over a list that we know runs for each item.
    fn repeat(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        let head = node.child_in(Field::Value).map_or_else(|| node.parts().next(), |_| Some(node));
        let parts = head.and_then(|it| it.child_in(Field::Name).zip(it.child_in(Field::Value)));
        let (Some((names, list)), Some(body)) = (parts, node.child_in(Field::Body)) else {
            return self.sequence(node, frame);
        };
        let items = match self.evaluate(list, frame) {
            Value::List(items) if !items.is_empty() => items,
            _ => [Value::Unknown].into(),
        };
        let names: Vec<_> = names.tokens().filter(|it| it.is(Class::Name)).collect();
        for item in items.iter() {
            // Go gives the index first.
            let skipped = usize::from(node.language().name == "Go");
            let values =
                if names.len() > skipped + 1 { item.items() } else { std::slice::from_ref(item) };
            for (index, name) in names.iter().enumerate() {
                let value = index.checked_sub(skipped).and_then(|index| values.get(index));
                self.frames[frame]
                    .variables
                    .insert(name.name(), value.cloned().unwrap_or_default());
            }
            self.evaluate(body, frame);
        }
        Value::Unknown
    }

    fn holder(&self, name: &str, frame: usize) -> Option<usize> {
        let mut frames = std::iter::successors(Some(frame), |it| self.frames[*it].parent);
        frames.find(|it| self.frames[*it].variables.contains_key(name))
    }

    pub fn variable(&mut self, name: &str, frame: usize) -> Option<Value<'t>> {
        match self.holder(name, frame) {
            Some(holder) => self.frames[holder].variables.get(name).cloned(),
            None => self.defined(None, name, frame),
        }
    }

    fn defined(&mut self, qualifier: Option<&str>, name: &str, frame: usize) -> Option<Value<'t>> {
        let found = self.definitions.find(self.file(frame), qualifier, name)?;
        self.run_file(found.file);
        let value = self.frames[found.file].variables.get(found.name);
        let is_function = found.node.is(Class::Declare(Kind::Function));
        let value = value.filter(|it| !is_function || it.command().is_some()).cloned();
        value.or(is_function.then_some(Value::Code(found.node, found.file)))
    }

    fn member(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        let name = node.last_name();
        let Some((name, qualifier)) = name.and_then(|it| Some((it, it.qualifier(node)?))) else {
            return Value::Unknown;
        };
        let owner = self.evaluate(qualifier, frame);
        // Python can change a command's lists directly: `serve.params.append(debug)`.
        if node.language().name == "Python"
            && among(name.name(), "params commands registered_commands registered_groups")
        {
            self.escape(&owner);
        }
        let is_module = owner == Value::Unknown;
        let qualifier = qualifier.last_name().filter(|_| is_module).map(Node::name);
        qualifier.and_then(|it| self.defined(Some(it), name.name(), frame)).unwrap_or_default()
    }

    fn assign(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        if node.is(Class::Assign) && !node.children().any(|it| it.is_token(&["="])) {
            self.sequence(node, frame);
            return Value::Unknown;
        }
        let targets = Target::all(node);
        if targets.is_empty() {
            self.sequence(node, frame);
        }
        let mut value = Value::Unknown;
        for target in targets {
            let name = target.name.name();
            if let Some(owner) =
                target.name.qualifier(target.reference).filter(|_| target.reference != target.name)
            {
                match (self.evaluate(owner, frame), target.value) {
                    (Value::Command(id), Some(value)) => self.set_field(id, name, value, frame),
                    (_, value) => drop(value.map(|it| self.evaluate(it, frame))),
                }
                continue;
            }
            value = target.value.map(|it| self.assigned(it, frame)).unwrap_or_default();
            let holder = self.holder(name, frame).filter(|_| node.is(Class::Assign));
            self.frames[holder.unwrap_or(frame)].variables.insert(name, value.clone());
        }
        value
    }

    /// Typer reads a parameter's `Option(..)` where the function is declared.
    fn assigned(&mut self, value: Node<'t>, frame: usize) -> Value<'t> {
        match self.evaluate(value, frame) {
            Value::Unknown if value.text().starts_with("typer.") => Value::Code(value, frame),
            value => value,
        }
    }

    fn function(&mut self, node: Node<'t>, frame: usize) -> Value<'t> {
        self.waiting.push((node, frame));
        let function = Value::Code(node, frame);
        let name = node.child_in(Field::Name).filter(|_| !node.is(Class::Lambda));
        let Some(name) = name else { return function };
        let decorated = self.decorate(node, frame);
        if decorated.is_some() || self.frames[frame].parent.is_some() {
            self.frames[frame].variables.insert(name.name(), decorated.unwrap_or(function));
        }
        Value::Unknown
    }

    pub fn call(&mut self, call: Call<'t>, frame: usize) -> Value<'t> {
        let receiver = call.receiver.map(|it| self.evaluate(it, frame)).unwrap_or_default();
        let nodes = call.arguments.iter().map(|it| it.value.node());
        let values =
            nodes.map(|it| it.map(|it| self.evaluate(it, frame)).unwrap_or_default()).collect();
        let site = Site { call, frame, receiver, values };
        let known = match site.call.node.language().name {
            "Python" => self.python_call(&site),
            "Go" => self.go_call(&site),
            "Rust" => self.rust_call(&site),
            _ => self.javascript_call(&site),
        };
        if let Some(value) = known {
            return value;
        }
        let Site { call, values, .. } = site;
        let function = match (call.callee, call.receiver) {
            ("", _) => call.node.parts().next().map(|it| self.evaluate(it, frame)),
            (name, None) => self.variable(name, frame),
            (name, Some(_)) => self.defined(Some(call.receiver_name()), name, frame),
        };
        if function.is_none() && among(call.callee, READERS) {
            return Value::Unknown;
        }
        let arguments: Vec<_> = call.arguments.iter().map(|it| it.label).zip(values).collect();
        self.apply(&function.unwrap_or_default(), &arguments)
    }

    pub fn apply(
        &mut self,
        function: &Value<'t>,
        arguments: &[(Option<&'t str>, Value<'t>)],
    ) -> Value<'t> {
        let first = arguments.first().map(|it| it.1.clone()).unwrap_or_default();
        match (function, first) {
            (&Value::Code(node, frame), _)
                if matches!(node.class(), Class::Lambda | Class::Declare(Kind::Function)) =>
            {
                let mut items = arguments.iter().flat_map(|it| it.1.items());
                let matters = items.any(|it| it.command().is_some())
                    || node.text().len() < SHORT_FUNCTION
                    || builds(node);
                return if matters { self.invoke(node, frame, arguments) } else { Value::Unknown };
            }
            // Python's decorators can be called like any function.
            (&Value::Command(id), Value::Code(node, frame))
                if node.is(Class::Declare(Kind::Function)) =>
            {
                self.attach(id, node, frame);
                return Value::Command(id);
            }
            (Value::Option(_), target) => {
                self.add_options(target.command().unwrap_or(Drafts::any(Library::Click)), function);
                return target;
            }
            (&Value::Command(id), Value::Unknown)
                if self.drafts.all[id].library == Library::Typer && arguments.len() == 1 =>
            {
                self.drafts.open(id);
            }
            _ => arguments.iter().for_each(|it| self.escape(&it.1)),
        }
        Value::Unknown
    }

    fn escape(&mut self, value: &Value) {
        value.items().iter().filter_map(Value::command).for_each(|id| self.drafts.open(id));
    }

    fn invoke(
        &mut self,
        function: Node<'t>,
        parent: usize,
        arguments: &[(Option<&'t str>, Value<'t>)],
    ) -> Value<'t> {
        let key = key((parent, function.span(), arguments));
        if let Some(result) = self.results.get(&key) {
            return result.clone();
        }
        let place = (self.file(parent), function.span().start);
        if self.running.contains(&place) {
            arguments.iter().for_each(|it| self.escape(&it.1));
            return Value::Unknown;
        }
        self.results.insert(key, Value::Unknown);
        self.running.push(place);
        self.called.insert((parent, function.span().start));
        let mut frame = Frame { file: self.file(parent), parent: Some(parent), ..Frame::default() };
        let mut positional = arguments.iter().filter(|it| it.0.is_none());
        for parameter in parameters(function) {
            let name = parameter.name.name();
            let labelled = arguments.iter().find(|it| it.0 == Some(name));
            let given =
                labelled.or_else(|| if SELF.contains(&name) { None } else { positional.next() });
            let is_variadic =
                parameter.node.text().contains("...") || parameter.node.text().starts_with('*');
            let value = given.filter(|_| !is_variadic).map(|it| it.1.clone());
            frame.variables.insert(name, value.unwrap_or_default());
        }
        self.frames.push(frame);
        let frame = self.frames.len() - 1;
        let body = function.child_in(Field::Body).map(|it| self.evaluate(it, frame));
        let result = self.frames[frame].result.take().or(body).unwrap_or_default();
        self.running.pop();
        self.results.insert(key, result.clone());
        result
    }
}

pub fn key(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Whether a function may make a command or an option.
fn builds(function: Node) -> bool {
    let text = function.text();
    has_mark(function.language(), text.as_bytes())
        || ["Command", "Option(", "option(", "Parser(", "Typer(", "FlagSet", "cli."]
            .iter()
            .any(|it| text.contains(it))
}

pub fn parameters(function: Node) -> Vec<Target> {
    let is_list = |it: &Node| it.is(Class::Parameters) && it.field() != Field::Receiver;
    let parts: Vec<_> = match function.parts().find(is_list) {
        Some(list) => list.parts().collect(),
        None => function.parts().filter(|it| it.precedes(&["=>"])).collect(),
    };
    let targets = |part| {
        Some(Target::all(part)).filter(|it| !it.is_empty()).unwrap_or(vec![Target::bare(part)])
    };
    parts.into_iter().filter(|it| !matches!(it.text(), "*" | "/")).flat_map(targets).collect()
}
