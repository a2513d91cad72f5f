//! Markdown and YAML from templates, in which an agent's words stay text.

use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde::Serialize;

/// # Panics
/// If the template, which is one of our own, is malformed.
pub fn render(template: &str, context: impl Serialize) -> String {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
    environment.set_syntax(syntax.expect("the delimiters are the default ones"));
    environment.add_filter("fenced", fenced);
    environment.add_filter("plain", plain);
    environment.add_filter("cell", cell);
    environment.add_filter("quoted", quoted);
    environment.render_str(template, Serde(context)).expect("a built-in template renders")
}

/// A code block that nothing in `text` can close.
fn fenced(text: &str, language: Option<&str>) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let text = text.trim_end().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    format!("{fence}{}\n{text}\n{fence}", language.unwrap_or("text"))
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

/// Safe to print on a terminal.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// About `limit` bytes from the two ends of `text`, with a note of what is left out.
pub fn excerpt(text: &str, limit: usize) -> String {
    let text = text.trim_end();
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(limit / 2);
    let tail = text.ceil_char_boundary(text.len() - limit / 2);
    format!("{}\n[{} bytes left out]\n{}", &text[..head], tail - head, &text[tail..])
}

/// A patch of about `limit` bytes. Files share the room, so a large one hides no other.
pub fn patch_excerpt(patch: &str, limit: usize) -> String {
    const HEADER: &str = "\ndiff --git ";
    let files: Vec<_> = patch.split(HEADER).collect();
    let mut sizes: Vec<_> = files.iter().map(|file| file.len()).collect();
    sizes.sort_unstable();
    let (mut room, mut share) = (limit, limit);
    for (done, size) in sizes.iter().enumerate() {
        share = room / (sizes.len() - done);
        if *size > share {
            break;
        }
        room -= size;
    }
    let cut: Vec<_> = files.iter().map(|file| excerpt(file, share.max(200))).collect();
    excerpt(&cut.join(HEADER), limit * 2)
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

    #[test]
    fn a_large_file_hides_no_other() {
        let file = |name, lines| format!("diff --git {name}\n{}", "+é\n".repeat(lines));
        let cut = patch_excerpt(&[file("a", 9000), file("b", 3), file("c", 9000)].concat(), 2000);
        assert!(cut.contains(&file("b", 3)) && cut.len() < 2200, "{cut}");
    }
}
