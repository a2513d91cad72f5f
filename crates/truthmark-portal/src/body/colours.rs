//! Colours code.

use std::cell::RefCell;
use std::collections::HashMap;

use synoptic::{Highlighter, TokOpt};

use crate::html::escape;

const TAB_WIDTH: usize = 4;

/// A longer line is data, and costs the square of its length.
const MAX_LINE_BYTES: usize = 1000;

/// The library's name for each language, and the names that docs give it.
const LANGUAGES: [(&str, &str); 25] = [
    ("c", "h"),
    ("cpp", "c++ cc hpp"),
    ("cs", "csharp c#"),
    ("css", "scss less"),
    ("dart", ""),
    ("diff", "patch"),
    ("go", "golang"),
    ("hs", "haskell"),
    ("java", "groovy"),
    ("json", "jsonl"),
    ("kt", "kotlin"),
    ("lua", ""),
    ("php", ""),
    ("py", "python python3 pycon"),
    ("r", ""),
    ("rb", "ruby"),
    ("rs", "rust"),
    ("scala", ""),
    ("sh", "bash zsh shell console shell-session dockerfile"),
    ("sql", ""),
    ("swift", ""),
    ("toml", "ini"),
    ("ts", "typescript tsx js javascript jsx mjs cjs jsonc json5"),
    ("xml", "html vue svelte svg jinja html+jinja"),
    ("yaml", "yml"),
];

thread_local! {
    /// A highlighter gets faster as it is used, so each thread keeps its own.
    static HIGHLIGHTERS: RefCell<HashMap<&'static str, Highlighter>> = RefCell::default();
}

/// Each line as HTML, or `None` if the code is not coloured.
pub fn coloured(language: &str, lines: &[&str]) -> Option<Vec<String>> {
    let is_named = |(own, others): &&(&str, &str)| {
        *own == language || others.split_whitespace().any(|other| other == language)
    };
    let (name, _) = LANGUAGES.iter().find(is_named)?;
    lines.iter().all(|line| line.len() <= MAX_LINE_BYTES).then_some(())?;
    let lines: Vec<_> = lines.iter().map(|line| (*line).to_owned()).collect();
    HIGHLIGHTERS.with_borrow_mut(|known| {
        if !known.contains_key(name) {
            known.insert(name, synoptic::from_extension(name, TAB_WIDTH)?);
        }
        let highlighter = known.get_mut(name)?;
        highlighter.run(&lines);
        let html = |(index, line): (usize, &String)| html_of(highlighter.line(index, line), line);
        Some(lines.iter().enumerate().map(html).collect())
    })
}

/// The tokens have spaces for tabs, so their text is taken from `line`.
fn html_of(tokens: Vec<TokOpt>, line: &str) -> String {
    let (mut html, mut chars, mut columns) = (String::new(), line.chars(), 0);
    for token in tokens {
        columns += token.text().chars().count() as isize;
        let mut text = String::new();
        while columns > 0
            && let Some(c) = chars.next()
        {
            columns -= if c == '\t' { TAB_WIDTH as isize } else { 1 };
            text.push(c);
        }
        html += &span(&token, &text);
    }
    html
}

fn span(token: &TokOpt, text: &str) -> String {
    match token {
        TokOpt::Some(_, kind) if kind != "operator" => {
            format!("<span class=\"code-{kind}\">{}</span>", escape(text))
        }
        _ => escape(text),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(512))]

        #[test]
        fn colours_change_no_text(
            (language, _) in prop::sample::select(&LANGUAGES[..]),
            lines in prop::collection::vec("(if|[-a1 \t\"'`#/*{}$(<>\\\\é漢🙂\u{301}]){0,12}", 1..4),
        ) {
            let lines: Vec<_> = lines.iter().map(String::as_str).collect();
            for (html, line) in coloured(language, &lines).unwrap().iter().zip(lines) {
                let text: String = html.split(['<', '>']).step_by(2).collect();
                prop_assert_eq!(text, escape(line));
            }
        }
    }
}
