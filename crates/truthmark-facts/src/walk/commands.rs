//! Subcommands that no call of a parser declares.

use super::Walker;
use super::flags::is_compared;
use super::schemas::entry_beside;
use crate::names::{among, is_key};
use crate::setting::Named;
use crate::syntax::{Class, Field, Node};

/// How the word that chooses a subcommand is spelled where it is compared.
const CHOOSERS: &str = "command cmd subcommand subcmd args.command os.Args[1] args[0] argv[1] \
    sys.argv[1] process.argv[2] ARGV[0] $1 ${1} ${1:-} $command $cmd $COMMAND $CMD";

impl<'t> Walker<'t> {
    /// A string that starts with the name of a subcommand, by where it stands.
    pub(super) fn command_in_string(&mut self, string: Node<'t>) {
        let scope = self.scopes.innermost();
        let is_value = scope.value == Some(string);
        let is_command = match scope.name {
            // `cobra.Command{Use: "serve"}`, or an item of `[]*cli.Command{..}`.
            "Use" | "Name" if is_value => {
                let record = scope.node.ancestors().take(4).find(|it| it.is(Class::Record));
                let kind = record.and_then(|it| it.parts().next()).map_or("", Node::text);
                kind.rsplit(['.', '*', ']']).next() == Some("Command")
            }
            // yargs: `{ command: "serve [dir]", handler }`.
            "command" if is_value => entry_beside(scope.node, "describe builder handler").is_some(),
            // Symfony.
            "configure" => string.ancestors().take(2).any(|it| it.callee() == Some("setName")),
            _ => is_thor_usage(string) || is_dispatched(string),
        };
        if is_command {
            self.declare_all(Named::command(string), if is_value { scope.node } else { string });
        }
    }
}

/// The first string of `desc "serve DIR", "Serve a folder"`.
fn is_thor_usage(string: Node) -> bool {
    string.previous().is_none()
        && string.precedes(&[","])
        && string.parent().and_then(Node::callee) == Some("desc")
        && string.following().nth(1).is_some_and(Node::is_string)
}

/// `command == "serve"`, or a `case "serve"` of a switch on the command.
fn is_dispatched(string: Node) -> bool {
    let is_chooser = |it: Node| among(it.unwrapped().text().trim_matches('"'), CHOOSERS);
    let chooses = |outer: Node| match outer.class() {
        Class::Binary => outer.parts().any(|it| it != string && is_chooser(it)),
        _ => [Field::Value, Field::Condition].into_iter().any(|field| {
            outer.children().take(3).any(|it| it.field() == field && it != string && is_chooser(it))
        }),
    };
    is_compared(string)
        && string.string().is_some_and(is_key)
        && string.ancestors().take(5).any(chooses)
}
