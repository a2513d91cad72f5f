//! Tools, prompts and actions that are registered under a name.

use super::Walker;
use super::parameters::parameters;
use super::schemas::entry_beside;
use super::target::Target;
use crate::names::{among, is_key, restyled};
use crate::setting::Named;
use crate::syntax::{Argument, Call, Node, Run};
use crate::{Kind, Owner};

const REGISTERED: &str = "tool prompt resource action";

impl<'t> Walker<'t> {
    /// `@mcp.tool` registers the function under its own name, unless it is given another.
    pub(super) fn tool_attribute(&mut self, attribute: &Call<'t>, function: Target<'t>) {
        // `@server.call_tool()` handles every tool.
        let word = attribute.name.trim_start_matches("function").trim_start_matches("register");
        if among(word, REGISTERED) {
            let given = attribute.labelled("name").and_then(Run::node).filter(|it| it.is_string());
            let name = given.or_else(|| attribute.key_at(0)).unwrap_or(function.name);
            self.declare_tool(name, function.node, word);
            if let Some(tool) = self.facts.declarations.last_mut() {
                tool.parameters = parameters(function, Kind::Function);
            }
        }
    }

    /// `server.tool("bake", ..)`, `registerPrompt("bake", ..)` and `Tool(name="bake", ..)`.
    pub(super) fn tool_call(&mut self, call: &Call<'t>) {
        let Some(word) = REGISTERED.split(' ').find(|word| call.name.ends_with(word)) else {
            return;
        };
        let spelled = restyled(call.callee, "snake_case");
        let verb = spelled.trim_end_matches(word);
        let registers = matches!(verb, "register_" | "add_")
            || word == "tool" && matches!(verb, "" | "new_" | "define_" | "create_");
        let labelled = || {
            let object = call.positional().next().and_then(Run::node);
            let entries = Argument::list(object.and_then(|it| it.children().next()));
            let mut all = call.arguments.iter().copied().chain(entries);
            all.find(|it| it.has_label("name"))?.value.node().filter(|it| it.is_string())
        };
        let first = call.key_at(0).filter(|_| call.arguments.len() > 1);
        if let Some(name) = first.or_else(labelled).filter(|_| registers) {
            self.declare_tool(name, call.list.unwrap_or(call.node), word);
        }
    }

    /// `{ name: "bake", inputSchema }` and `mcp.Tool{Name: "bake"}`.
    pub(super) fn tool_in_string(&mut self, string: Node<'t>) {
        let scope = self.scopes.innermost();
        if matches!(scope.name, "name" | "Name")
            && scope.value == Some(string)
            && is_key(string.name())
            && (self.scopes.at(scope.parent).name == "Tool"
                || entry_beside(scope.node, "inputSchema input_schema").is_some())
        {
            self.declare_tool(string, scope.node.parent().unwrap_or(string), "tool");
        }
    }

    fn declare_tool(&mut self, name: Node<'t>, extent: Node<'t>, word: &str) {
        if let Some(tool) = self.declare_named(&Named::new(name, Kind::Tool), extent) {
            tool.owner = Owner::from([word.to_owned()]);
        }
    }
}
