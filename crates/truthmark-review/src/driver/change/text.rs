//! Turns a file's bytes into text that a diff can show, wherever they are text at all.

use truthmark_docs::classify;
use truthmark_repo::Source;

/// A program, by its name or by its first line.
pub fn is_program(path: &str, bytes: &[u8]) -> bool {
    classify::is_code(path) || bytes.starts_with(b"#!")
}

/// `None` for a binary file. Git takes UTF-16, and a script with one NUL, for binary too.
pub fn readable(path: &str, bytes: Vec<u8>) -> Option<Vec<u8>> {
    let has_mark = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    if !has_mark && !bytes.contains(&0) {
        return Some(bytes);
    }
    let start = &bytes[..bytes.len().min(8000)];
    let zeros_from = |first| start.iter().skip(first).step_by(2).filter(|b| **b == 0).count();
    let is_mostly = |count: usize| count * 3 > start.len();
    let mark: &[u8] = match (zeros_from(0), zeros_from(1)) {
        (0, odd) if is_mostly(odd) && !has_mark => b"\xff\xfe",
        (even, 0) if is_mostly(even) && !has_mark => b"\xfe\xff",
        _ => b"",
    };
    let is_noise = |c: char| (c.is_control() && !c.is_whitespace()) || c == '\u{fffd}';
    let sample = Source::decode("", &[mark, start].concat());
    let noise = sample.text().chars().filter(|c| is_noise(*c)).count();
    let tolerated_percent = if is_program(path, &bytes) { 20 } else { 1 };
    (noise * 100 <= sample.text().chars().count() * tolerated_percent).then(|| {
        Source::decode("", &[mark, &bytes].concat()).text().replace('\0', "␀").into_bytes()
    })
}

/// Under `core.autocrlf` every line on disk differs from git's, which would bury the edit.
pub fn match_line_endings(old: &[u8], new: &mut Vec<u8>) {
    if !old.contains(&b'\r')
        && let Ok(text) = str::from_utf8(new)
    {
        let with_lf = text.replace("\r\n", "\n").into_bytes();
        if with_lf != old {
            *new = with_lf;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_git_calls_binary_is_still_text() {
        let little: Vec<_> = "rm é\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<_> = "\u{feff}rm é\n".encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big] {
            assert_eq!(readable("a.ps1", bytes).unwrap(), "rm é\n".as_bytes());
        }
        assert_eq!(readable("a.js", b"run() //\0\n".into()).unwrap(), "run() //␀\n".as_bytes());
        assert_eq!(readable("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".into()), None);
    }
}
