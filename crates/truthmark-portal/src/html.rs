//! The templates, and the ways in which text gets into a page or a script.

use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value};
use serde::Serialize;
use truthmark_repo::text::count;

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../templates/", $name, ".html")))),*] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    templates.set_syntax(syntax.expect("the syntax is valid"));
    // The engine's own escaping spells `/` as an entity, which would hide paths from `grep`.
    templates.set_formatter(|out, _, value| {
        let text = value.to_string();
        Ok(out.write_str(&if value.is_safe() { text } else { escape(&text) })?)
    });
    templates.set_auto_escape_callback(|_| minijinja::AutoEscape::Html);
    templates.add_filter("prose", |text: &str| Value::from_safe_string(with_code_spans(text)));
    templates.add_filter("count", count);
    let all = templates![
        "layout", "parts", "note", "doc", "group", "docs", "home", "map", "drift", "claims"
    ];
    for (name, text) in all {
        templates.add_template(name, text).expect("a built-in template parses");
    }
    templates
});

pub fn render(name: &str, values: Value) -> String {
    let rendered = TEMPLATES.get_template(name).and_then(|template| template.render(values));
    rendered.expect("a built-in template renders")
}

pub fn value(data: impl Serialize) -> Value {
    minijinja::value::Serde(data).into()
}

/// Safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let _ = pulldown_cmark_escape::escape_html(&mut escaped, text);
    escaped
}

/// A page on disk cannot fetch, so data reaches it as a script that sets one global.
pub fn data_script(global: &str, data: impl Serialize) -> String {
    let json = serde_json::to_string(&data).expect("the site's data is plain");
    format!("window.{global} = {};", json.replace('<', "\\u003c"))
}

pub fn with_code_spans(message: &str) -> String {
    let piece = |(index, text): (usize, &str)| match index % 2 {
        0 => escape(text),
        _ => format!("<code>{}</code>", escape(text)),
    };
    message.split('`').enumerate().map(piece).collect()
}
