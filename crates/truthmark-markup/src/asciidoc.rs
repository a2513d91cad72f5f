//! AsciiDoc.

use crate::builder::Builder;
use crate::lines::{MAX_DEPTH, dedent, indent, is_blank};
use crate::mapped::Mapped;
use crate::{BlockKind, InlineKind, Link, is_call_out};

pub(crate) fn read<'a>(lines: &[&'a str], out: &mut Builder<'a>) {
    Reader::within(out, 0).blocks(lines);
}

struct Reader<'a, 'b> {
    out: &'b mut Builder<'a>,
    depth: usize,
    /// What `[source,js]` and `.A title` say of the next block.
    attributes: &'a str,
    title: Option<&'a str>,
    /// The lists that are open, outermost first: each one's mark, number and last item.
    lists: Vec<(&'a str, usize, usize)>,
    /// Whether a `+` has tied the next block to the last item.
    is_attached: bool,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn within(out: &'b mut Builder<'a>, depth: usize) -> Self {
        Self { out, depth, attributes: "", title: None, lists: Vec::new(), is_attached: false }
    }

    fn blocks(&mut self, lines: &[&'a str]) {
        let (mut rest, outer) = (lines, self.out.parents.len());
        while let Some(line) = rest.first() {
            let taken = if self.preamble(line.trim_end()) { 1 } else { self.block(rest) };
            self.out.close();
            self.out.parents.truncate(outer);
            rest = &rest[taken..];
        }
    }

    /// Takes a line that shows nothing by itself.
    fn preamble(&mut self, line: &'a str) -> bool {
        let range = self.out.place(line);
        if let Some(inner) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let id = regex!(r#"^\[([^,\]]+)|^[a-z]*#([^,.%]+)|^id="?([^,"]+)"#).captures(inner);
            if let Some(id) = id.and_then(|id| id.iter().skip(1).flatten().next()) {
                self.out.label(id.as_str(), range.start);
            }
            self.attributes = if inner.starts_with('[') { self.attributes } else { inner };
        } else if regex!(r"^\.[^. ]").is_match(line) {
            self.title = Some(&line[1..]);
        } else if line.starts_with("//") && !line.starts_with("////") {
            self.out.comment(range.start + 2..range.end, range);
        } else if line == "+" {
            self.is_attached = true;
        } else {
            return regex!(
                r"^(?:$|:!?[0-9A-Za-z_-]+!?:(?: |$)|ifn?def::|ifeval::|endif::|'''$|<<<$)"
            )
            .is_match(line);
        }
        true
    }

    /// Returns how many lines it took.
    fn block(&mut self, lines: &[&'a str]) -> usize {
        let (line, range) = (lines[0].trim_end(), self.out.place(lines[0].trim_end()));
        let (attributes, title) = (std::mem::take(&mut self.attributes), self.title.take());
        let continues = |next: &&&str| !is_blank(next) && !starts_block(next);
        let length = || 1 + lines[1..].iter().take_while(continues).count();
        let is_attached = std::mem::take(&mut self.is_attached);
        if let Some((mark, term, text)) = item(line) {
            let length = length();
            self.item(mark, term, &[&[text], &lines[1..length]].concat(), line);
            return length;
        }
        match self.lists.last().filter(|_| is_attached) {
            Some((_, _, item)) => self.out.parents.push(*item),
            None => self.lists.clear(),
        }
        let style = attributes.split([',', '#', '%', '.']).next().unwrap_or_default();
        let mut language = attributes.split(',').nth(1).unwrap_or_default().trim();
        if is_call_out(&style.to_lowercase()) {
            let argument = self.out.place(title.unwrap_or(&line[..0]));
            let index = self.out.directive(style, argument, range.start..range.start);
            self.out.parents.push(index);
        }
        if is_delimiter(line) && self.depth < MAX_DEPTH {
            let mark = if line.starts_with("```") { &line[..3] } else { line };
            let end = lines[1..].iter().position(|next| next.trim_end() == mark);
            let body = &lines[1..end.map_or(lines.len(), |end| end + 1)];
            language = Some(&line[mark.len()..]).filter(|own| !own.is_empty()).unwrap_or(language);
            match line.as_bytes() {
                [b'|', ..] => self.table(body, attributes),
                [b'/', ..] => {
                    let end = body.last().map_or(range.end, |last| self.out.place(last).end);
                    self.out.comment(range.end..end, range.start..end);
                }
                [b'-' | b'.' | b'`' | b'+', _, _, ..] => {
                    self.out.code_lines(
                        if style == "mermaid" { style } else { language },
                        title,
                        body,
                    );
                }
                _ => Reader::within(self.out, self.depth + 1).blocks(body),
            }
            return lines.len().min(body.len() + 2);
        }
        if let Some(marks) = regex!(r"^(?:={1,6}|#{1,6}) +").find(line) {
            self.out.heading(marks.as_str().trim_end().len(), range);
            self.inlines(&[&line[marks.end()..]]);
            return 1;
        }
        if regex!(r"^[a-z]+::[^ \[]*\[.*\]$").is_match(line) && !line.starts_with("image::") {
            let (name, rest) = line.split_once("::").unwrap_or_default();
            self.out.directive(name, self.out.place(&rest[..rest.find('[').unwrap_or(0)]), range);
            return 1;
        }
        let mut text = lines[..length()].to_vec();
        if indent(line) > 0 || style == "source" {
            self.out.code_lines(language, title, &dedent(&text));
            return text.len();
        }
        if let Some((name, rest)) = line.split_once(": ")
            && ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"].contains(&name)
        {
            let index = self.out.directive(name, range.start..range.start, self.out.place(name));
            self.out.parents.push(index);
            text[0] = rest;
        }
        self.inlines(&text);
        text.len()
    }

    fn item(&mut self, mark: &'a str, term: Option<&'a str>, text: &[&'a str], line: &'a str) {
        let open = self.lists.iter().position(|(known, ..)| *known == mark);
        let list = open.map_or_else(|| self.out.number(), |depth| self.lists[depth].1);
        self.lists.truncate(open.unwrap_or(MAX_DEPTH));
        self.out.parents.extend(self.lists.last().map(|(_, _, item)| item));
        let mut text = text.to_vec();
        let task = ["[ ] ", "[x] ", "[*] "].iter().find_map(|mark| text[0].strip_prefix(mark));
        text[0] = task.unwrap_or(text[0]);
        let index =
            self.out.open(BlockKind::Item { list, task: task.is_some() }, self.out.place(line));
        self.lists.push((mark, list, index));
        if let Some(term) = term {
            self.inlines(&[term]);
            self.out.end_term(&text);
        }
        self.inlines(&text);
    }

    /// A cell starts at a bar and may take many lines. The first line, or `cols`, gives the width.
    fn table(&mut self, body: &[&'a str], attributes: &str) {
        let mut cells: Vec<Vec<&'a str>> = Vec::new();
        let mut first_line = 0;
        for line in body {
            let mut parts = regex!(r"(?:^|[ \t])(?:[0-9.+*<>^]*[adehlms]?)\||\|").split(line);
            cells.last_mut().into_iter().zip(parts.next()).for_each(|(cell, more)| cell.push(more));
            cells.extend(parts.map(|part| vec![part]));
            first_line = if first_line == 0 { cells.len() } else { first_line };
        }
        let stated =
            regex!(r#"cols=(?:"([^"]*)"|([^,]*))"#).captures(attributes).and_then(|found| {
                let columns = found.get(1).or(found.get(2))?.as_str();
                let count = |spec: &str| {
                    spec.split_once('*').and_then(|(n, _)| n.trim().parse::<u8>().ok())
                };
                Some(columns.parse().unwrap_or(
                    columns.split(',').map(|c| usize::from(count(c).unwrap_or(1))).sum(),
                ))
            });
        let has_header = attributes.contains("header") || body.get(1).is_some_and(|l| is_blank(l));
        let table = self.out.number();
        for (index, row) in cells.chunks(stated.unwrap_or(first_line).max(1)).enumerate() {
            let kind =
                BlockKind::Row { table, header: has_header && index == 0, cells: Vec::new() };
            self.out.open(kind, self.out.place(row[0][0]));
            for cell in row {
                self.inlines(cell);
                self.out.end_cell();
            }
        }
    }

    fn inlines(&mut self, lines: &[&'a str]) {
        let marked = regex!(
            r"(?x) ``[^`]+`` | `[^`]+` | <<[^<>]+>> | \[\[[^\[\]]+\]\] | \*\*[^*]+\*\*
            | (?-u:\B)\*[^*\ \n][^*]*\*(?-u:\B) | (?-u:\b)_[^_`\ \n][^_`]*_(?-u:\b)
            | (?:link:|xref:|image::?|mailto:|https?://)[^\ \n\[]+\[[^\[\]]*\]"
        );
        let lines = lines.iter().map(|line| line.trim().trim_end_matches(" +"));
        let text =
            Mapped::of_lines(self.out.file, &Vec::from_iter(lines.filter(|l| !l.is_empty())));
        let (out, mut copied) = (&mut *self.out, 0);
        for found in marked.find_iter(&text.text) {
            out.copy(InlineKind::Text, &text, &text.text[copied..found.start()]);
            copied = found.end();
            let marked = found.as_str();
            out.cover(text.place(marked));
            match marked.as_bytes()[0] {
                b'`' => {
                    let code = marked.trim_matches('`');
                    let plain = code.strip_prefix('+').and_then(|rest| rest.strip_suffix('+'));
                    out.copy(InlineKind::Code, &text, plain.unwrap_or(code));
                }
                b'[' => {
                    let id = marked.trim_matches(['[', ']']).split(',').next().unwrap_or_default();
                    out.label(id, text.place(marked).start);
                }
                mark @ (b'*' | b'_') => out.stressed(&text, marked, mark == b'*'),
                _ => link(out, &text, marked),
            }
        }
        out.copy(InlineKind::Text, &text, &text.text[copied..]);
    }
}

/// `<<id,text>>`, `xref:file.adoc#id[text]`, `link:path[text]`, `image:path[text]` or `url[text]`.
fn link(out: &mut Builder<'_>, text: &Mapped, marked: &str) {
    let is_short = marked.starts_with('<');
    let inner = if is_short { &marked[2..marked.len() - 2] } else { &marked[..marked.len() - 1] };
    let (to, shown) = inner.split_once(if is_short { ',' } else { '[' }).unwrap_or((inner, ""));
    let macros = ["link:", "xref:", "image::", "image:"];
    let to = macros.iter().find_map(|name| to.strip_prefix(name)).unwrap_or(to);
    let is_id =
        (is_short || marked.starts_with("xref:")) && !to.contains('#') && !to.ends_with(".adoc");
    let (target, range) = (format!("{}{to}", if is_id { "#" } else { "" }), text.place(marked));
    let image = marked.starts_with("image:");
    out.start_link(Link { target, target_range: text.place(to), image, range: range.clone() });
    let shown = shown.trim().trim_end_matches('^');
    out.copy(InlineKind::Text, text, if shown.is_empty() { to } else { shown });
    out.end_link(range.end);
}

fn is_delimiter(line: &str) -> bool {
    regex!(r"^(?:-{4,}|\.{4,}|={4,}|\*{4,}|_{4,}|\+{4,}|/{4,}|--|\|={3,}|```[a-z]*)$")
        .is_match(line.trim_end())
}

fn starts_block(line: &str) -> bool {
    let line = line.trim_end();
    is_delimiter(line)
        || item(line).is_some()
        || regex!(r"^(?:\+$|//|\[.*\]$|:[0-9A-Za-z_-]+:(?: |$)|[a-z]+::[^ ]*\[)").is_match(line)
}

/// The mark of a list item, its term if it is a definition, and its text.
fn item(line: &str) -> Option<(&str, Option<&str>, &str)> {
    let line = line.trim_start();
    if let Some(mark) = regex!(r"^(?:\*{1,5}|\.{1,5}|-|[0-9]+\.|<[0-9]+>) +").find(line) {
        let is_numbered = line.starts_with(|c: char| c.is_ascii_digit() || c == '<');
        return Some((
            if is_numbered { "1." } else { mark.as_str().trim_end() },
            None,
            &line[mark.end()..],
        ));
    }
    let mark = regex!(r":{2,4}(?: +|$)").find(line).filter(|mark| mark.start() > 0)?;
    Some((mark.as_str().trim_end(), Some(&line[..mark.start()]), &line[mark.end()..]))
}
