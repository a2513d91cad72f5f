//! Words that are typed on a command line: subcommands and targets.

use crate::code::{Loss, runners};
use crate::doc::Mention;
use crate::name::{Prose, among};

pub fn is_subcommand(mention: &Mention) -> bool {
    let words = mention.command();
    // Indented prose reads as code, and its first word is no program.
    let follows_program = (1..=3).contains(&words.len())
        && !words[0].starts_with(char::is_uppercase)
        && words.iter().skip(1).all(|word| !word.starts_with('-'))
        && mention.before().ends_with(' ');
    let is_called_so =
        mention.after().starts_with("` command") || mention.after().starts_with("` subcommand");
    (follows_program && mention.is_shell())
        || (mention.fills_span() && (is_called_so || mention.is_subject()))
}

pub fn is_target(mention: &Mention, loss: &Loss) -> bool {
    if mention.after().starts_with([':', '/', '=']) || mention.before().ends_with([':', '/']) {
        return false;
    }
    let words = mention.command();
    let runner = words.iter().position(|word| among(word, runners(&loss.pair.before.path)));
    match runner.map(|at| &words[at..]) {
        Some(["npm"]) => among(loss.name, "test start"),
        Some(["npm", rest @ ..]) => rest.iter().any(|word| word.starts_with("run")),
        Some(["make" | "gmake" | "just", ..]) => true,
        // What follows these is a package.
        Some(command) => !command.iter().any(|word| among(word, "add install i exec dlx create")),
        None => {
            let sentence = mention.page.slice(mention.sentence());
            let mut context = std::iter::once(sentence).chain(mention.headings().take(1));
            let is_called_so =
                |text| Prose::new(text).has("target, targets, script, scripts, recipe, recipes");
            mention.fills_span() && (loss.name.contains(':') || context.any(is_called_so))
        }
    }
}
