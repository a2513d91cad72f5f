//! Makes text from a repository or an agent safe to print, or to put in Markdown.

use std::borrow::Cow;

/// `text` on one line, with a single space for each run of white space and control characters.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_terminal_control(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The start of `text`, on one line. `…` marks a cut.
pub fn start_of(text: &str, max_chars: usize) -> String {
    let line = one_line(text);
    match line.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

/// As much of `text` as suits a quote in a message.
pub fn shortened(text: &str) -> String {
    start_of(text, 120)
}

/// `1 doc`, `2 docs`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` as a Markdown code span that it cannot close.
pub fn code_span(text: &str) -> String {
    let longest = longest_backticks(text);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// `text` as a Markdown code block that it cannot close.
pub fn code_block(text: &str, language: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// `text` with U+FFFD for each control character, except new lines and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    replace(text, |c| is_terminal_control(c) && !matches!(c, '\n' | '\t'))
}

/// As [`printable`], but a new line is replaced too. For a path or a quote, whose spaces matter.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    replace(text, |c| is_terminal_control(c) && c != '\t')
}

/// `text` with a space in whatever a CI runner would take for a command: `::` at the start of a
/// line, and `##[` or `##vso[` anywhere.
pub fn log_safe(text: &str) -> String {
    // No command's name starts with a colon, and `:::` introduces a file in our own output.
    let defuse = |line: &str| match line.trim_start().strip_prefix("::") {
        Some(name) if !name.starts_with(':') => line.replacen("::", ": :", 1),
        _ => line.to_owned(),
    };
    let lines: String = text.split_inclusive('\n').map(defuse).collect();
    lines.replace("##[", "## [").replace("##vso[", "## vso[")
}

fn replace(text: &str, is_unsafe: impl Fn(char) -> bool + Copy) -> Cow<'_, str> {
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{FFFD}").into() } else { text.into() }
}

/// Whether a terminal or a log would obey the character: a control, a line separator, or an
/// override of the writing direction.
fn is_terminal_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_steers_a_terminal_is_left() {
        let text = " é\x1b[2J\u{9b}\r\n\tb\u{202E}  c";
        assert_eq!(one_line(text), "é [2J b c");
        assert_eq!(printable(text), " é�[2J��\n\tb�  c");
        assert_eq!(printable_line(text), " é�[2J���\tb�  c");
    }

    #[test]
    fn nothing_that_steers_a_ci_runner_is_left() {
        let text = "a::b\n  ::error::x ##[group] ##vso[task]";
        assert_eq!(log_safe(text), "a::b\n  : :error::x ## [group] ## vso[task]");
    }
}
