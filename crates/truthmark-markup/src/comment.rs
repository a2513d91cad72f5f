//! Doc comments and docstrings: their marks, and the sections that describe parameters.

use crate::builder::Builder;
use crate::lines::{dedent, hanging, indent, indented, is_blank};
use crate::{BlockKind, Format, InlineKind, markdown, rst};

/// Longest first.
const LINE_MARKS: [&str; 11] =
    ["///", "//!", "//", "#'", "##", "#:", "#", "---", "-- |", "--", ";;"];

/// Sections whose entries each start with a name in the code.
const NAMING_SECTIONS: &str = "Args|Arguments|Parameters|Params|Keyword Args|Keyword Arguments|\
    Other Parameters|Attributes|Fields|Raises";
const OTHER_SECTIONS: &str = "Returns|Yields|Example|Examples|Note|Notes|Warning|See Also";

/// Returns the format that its prose was read as.
pub(crate) fn read<'a>(path: &str, comment: &'a str, out: &mut Builder<'a>) -> Format {
    let is_python = path.ends_with(".py") || path.ends_with(".pyi");
    let is_rst = is_python && !comment.contains("```") && !comment.contains("](");
    let format = if is_rst { Format::ReStructuredText } else { Format::Markdown };
    let (list, lines) = (out.number(), without_marks(comment));
    let mut reader = Reader { out, format, list };
    let (mut start, mut at, mut in_fence) = (0, 0, false);
    while at < lines.len() {
        in_fence ^= lines[at].trim_start().starts_with("```");
        let Some((part, taken)) = part(&lines[at..]).filter(|_| !in_fence) else {
            at += 1;
            continue;
        };
        reader.prose(&lines[start..at]);
        reader.part(part, &lines[at..at + taken]);
        (start, at) = (at + taken, at + taken);
    }
    reader.prose(&lines[start..]);
    format
}

fn without_marks(comment: &str) -> Vec<&str> {
    let comment = comment.trim();
    let quoted = regex!(r#"^(?:@[a-z]*doc +(?:~[sS])?|[rRuU])?("""|'''|"|')"#).captures(comment);
    let block = ["/**", "/*!", "/*"].iter().find_map(|mark| comment.strip_prefix(mark));
    let mut lines: Vec<_> = if let Some(quoted) = quoted {
        let text = &comment[quoted.get_match().end()..];
        text.strip_suffix(&quoted[1]).unwrap_or(text).lines().collect()
    } else if let Some(text) = block {
        let lines = text.strip_suffix("*/").unwrap_or(text).trim_end_matches('*').lines();
        let has_stars =
            lines.clone().skip(1).all(|l| is_blank(l) || l.trim_start().starts_with('*'));
        lines.map(|l| l.trim_start().strip_prefix('*').filter(|_| has_stars).unwrap_or(l)).collect()
    } else if let Some(mark) = LINE_MARKS.iter().find(|mark| comment.starts_with(**mark)) {
        let shorter = LINE_MARKS.iter().filter(|other| mark.starts_with(**other));
        let bare = |line| shorter.clone().find_map(|mark| str::trim_start(line).strip_prefix(mark));
        return dedent(&Vec::from_iter(comment.lines().map(|line| bare(line).unwrap_or(line))));
    } else {
        comment.lines().collect()
    };
    // The first line follows the opening mark, so its indent says nothing.
    let rest = lines.split_off(lines.len().min(1));
    lines.first().map(|first| hanging(first.trim_start(), &rest)).unwrap_or_default()
}

enum Part<'a> {
    /// `Args:` with indented lines, or `Parameters` with a rule below.
    Section { title: &'a str, is_underlined: bool },
    /// `@param x`, `\param x` or `<param name="x">`.
    Tag(&'a str),
    /// `:param x:`
    Fields,
}

/// What starts at the first line, if it is not prose, and how many lines it has.
fn part<'a>(lines: &[&'a str]) -> Option<(Part<'a>, usize)> {
    let line = lines[0].trim_end();
    let is_title = |title| {
        [NAMING_SECTIONS, OTHER_SECTIONS].iter().any(|all| all.split('|').any(|t| t == title))
    };
    let is_underlined = |at: usize| lines.get(at + 1).is_some_and(|rule| rule.starts_with("---"));
    let tag = |line| {
        regex!(r"^(?:@[A-Za-z]+|\\(?:t?param|returns?|brief)|<param)(?:[ \[{]|$)").find(line)
    };
    let is_field = |line| regex!(r"^:[a-z]+(?: [^:`]+)?:(?: |$)").is_match(line);
    if let Some(title) = line.strip_suffix(':').filter(|title| is_title(*title)) {
        let length = indented(&lines[1..]).len();
        (length > 0).then_some((Part::Section { title, is_underlined: false }, 1 + length))
    } else if is_underlined(0) && is_title(line) {
        let end = (2..lines.len()).find(|at| is_underlined(*at)).unwrap_or(lines.len());
        Some((Part::Section { title: line, is_underlined: true }, end))
    } else if let Some(found) = tag(line) {
        let name = found.as_str()[1..].trim_end_matches([' ', '[', '{']);
        let is_own =
            |next: &&&'a str| tag(next).is_none() && (name == "example" || !is_blank(next));
        let closed = line
            .starts_with('<')
            .then(|| lines.iter().take(20).position(|l| l.contains("</param>")));
        Some((
            Part::Tag(name),
            1 + closed.flatten().unwrap_or_else(|| lines[1..].iter().take_while(is_own).count()),
        ))
    } else {
        let is_own = |next: &&&'a str| is_field(next) || is_blank(next) || indent(next) > 0;
        is_field(line).then(|| (Part::Fields, 1 + lines[1..].iter().take_while(is_own).count()))
    }
}

struct Reader<'a, 'b> {
    out: &'b mut Builder<'a>,
    format: Format,
    list: usize,
}

impl<'a> Reader<'a, '_> {
    fn prose(&mut self, lines: &[&'a str]) {
        match self.format {
            _ if lines.is_empty() => self.out.close(),
            Format::Markdown => {
                markdown::read(&markdown::Markdown::of_lines(self.out.file, lines, false), self.out)
            }
            _ => rst::read(lines, self.out),
        }
    }

    fn part(&mut self, part: Part<'a>, lines: &[&'a str]) {
        match part {
            Part::Fields => rst::read(lines, self.out),
            Part::Tag(name) => self.tag(name, lines),
            Part::Section { title, is_underlined } => {
                self.out.heading(2, self.out.place(lines[0]));
                self.out.slice(InlineKind::Text, title);
                self.out.close();
                let body = dedent(&lines[1 + usize::from(is_underlined)..]);
                match NAMING_SECTIONS.split('|').any(|known| known == title) {
                    true => self.entries(&body),
                    false => self.prose(&body),
                }
            }
        }
    }

    /// `port (int): text`, or `port : int` with the text below.
    fn entries(&mut self, mut lines: &[&'a str]) {
        let entry = regex!(r"^(?:- )?[\\*`]*([0-9A-Za-z_.]+)`?(?: *$| *: *| +(\(.*))");
        self.list = self.out.number();
        while let Some((line, rest)) = lines.split_first() {
            let below = indented(rest);
            match entry.captures(line).and_then(|found| Some((found.get(1)?, found))) {
                Some((name, found)) => {
                    let text =
                        &line[found.get(2).map_or(found.get_match().end(), |kind| kind.start())..];
                    self.item(line, name.as_str(), &hanging(text, below));
                }
                None => self.prose(&lines[..1 + below.len()]),
            }
            lines = &rest[below.len()..];
        }
    }

    fn tag(&mut self, name: &'a str, lines: &[&'a str]) {
        let (line, below) = (lines[0].trim_end(), &lines[1..]);
        let rest = &line[1 + name.len()..];
        // A type may come first: `{number} [port=80]`, `[Integer] port` or `int $port`.
        let named = regex!(
            r#"(?x) ^\ +name="([^"]+)"\ *> | ^\ +[^\ ]+\ +&?(?:\.\.\.)?\$([0-9A-Za-z_]+)
            | ^(?:\[[a-z,\ ]+\])?\ *(?:\{.*?\}\ +|\[[A-Z][^\]]*\]\ +)?
              (?:\[([0-9A-Za-z_$.]+)[^\]]*\]|\$?([0-9A-Za-z_$.]+))(?:\ +-\ |:)?"#
        );
        let is_naming = ["param", "arg", "argument", "property", "prop", "tparam"].contains(&name);
        if let Some(found) = named.captures(rest).filter(|_| is_naming)
            && let Some(code) = found.iter().skip(1).flatten().next()
        {
            let text = rest[found.get_match().end()..].trim_start();
            return self.item(line, code.as_str(), &hanging(text, below));
        }
        let start = self.out.place(line).start;
        let index =
            self.out.directive(name, self.out.place(rest.trim()), start..start + 1 + name.len());
        let body = hanging(rest.trim_start(), below);
        self.out.parents.push(index);
        match name == "example" && !body.iter().any(|line| line.contains("```")) {
            true => self.out.code_lines("", None, &dedent(&body)),
            false => self.prose(&body),
        }
        self.out.parents.pop();
    }

    fn item(&mut self, line: &'a str, name: &'a str, text: &[&'a str]) {
        let index =
            self.out.open(BlockKind::Item { list: self.list, task: false }, self.out.place(line));
        self.out.slice(InlineKind::Code, name);
        self.out.end_term(text);
        self.out.parents.push(index);
        self.prose(text);
        self.out.parents.pop();
    }
}
