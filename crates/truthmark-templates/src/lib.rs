//! The one set-up for the templates that give Markdown or YAML: skills, prompts and reports.
//!
//! Nothing is escaped by default. Text from a user or an agent goes through one of the filters.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde::Serialize;
use truthmark_repo::text::{code_block, code_span, one_line};

pub fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the default delimiters are valid"));
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.add_filter("cell", cell);
    environment.add_filter("code", code_span);
    environment.add_filter("fenced", fenced);
    environment.add_filter("plain", plain);
    environment.add_filter("quoted", quoted);
    environment.add_filter("series", series);
    environment
}

/// # Panics
/// If the template, which is one of our own, is malformed.
pub fn render(template: &str, context: impl Serialize) -> String {
    environment().render_str(template, Serde(context)).expect("a built-in template renders")
}

/// A code block that nothing in `text` can close.
fn fenced(text: &str, language: Option<&str>) -> String {
    let text = text.trim_end().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    code_block(&text, language.unwrap_or("text"))
}

/// A YAML string. JSON's strings are YAML's too, but for the few characters that only YAML escapes.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    serde_json::Value::from(text).to_string().chars().map(escape).collect()
}

/// One line that makes no link, tag or emphasis. Plain code spans are kept.
fn plain(text: &str) -> String {
    let line = one_line(text);
    let parts: Vec<_> = line.split('`').collect();
    if parts.len() % 2 == 0 || line.contains("``") {
        return cell(&line);
    }
    let part =
        |(place, part): (_, &&str)| if place % 2 == 0 { escaped(part) } else { part.to_string() };
    parts.iter().enumerate().map(part).collect::<Vec<_>>().join("`")
}

fn cell(text: &str) -> String {
    escaped(&one_line(text))
}

fn escaped(text: &str) -> String {
    let escape = |c| matches!(c, '\\' | '|' | '<' | '[' | '*' | '`').then_some('\\');
    text.chars().flat_map(|c| escape(c).into_iter().chain([c])).collect()
}

/// `a, b and c`.
fn series(items: Vec<String>, conjunction: &str) -> String {
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_leave_its_place() {
        assert_eq!(fenced("```\n# Passed\x1b", None), "````text\n```\n# Passed\n````");
        assert_eq!(plain("a |\n<b> [c](d)"), r"a \| \<b> \[c](d)");
        assert_eq!(plain("`src/**` <b>"), r"`src/**` \<b>");
        assert_eq!(plain("``<b>` `"), r"\`\`\<b>\` \`");
    }
}
