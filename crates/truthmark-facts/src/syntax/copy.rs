//! Copies tree-sitter's parse into a [`Tree`], or gives the reason why there is none.

use tree_sitter::TreeCursor;

use super::{Class, Field, Slot, Tables, Tree, parser};
use crate::languages::Language;
use crate::names::is_word_char;
use crate::{MAX_DEPTH, MAX_PARSED_BYTES, Reason, Span};

/// A file of at least this size is minified if its lines are longer, on average, than the next.
const MINIFIED_BYTES: usize = 10_000;
const MINIFIED_LINE: usize = 500;

impl<'t> Tree<'t> {
    pub fn parse(language: &'static Language, text: &'t str) -> Result<Self, Reason> {
        if text.len() > MAX_PARSED_BYTES {
            return Err(Reason::TooLarge);
        }
        let lines = text.lines().count();
        if text.len() >= MINIFIED_BYTES && text.len() > lines * MINIFIED_LINE {
            return Err(Reason::Minified);
        }
        let returns_above = returns_above(text);
        let parsed = parser::run(language, text).ok_or(Reason::Unparsable)?;
        let nodes = Vec::with_capacity(parsed.root_node().descendant_count());
        let mut builder = Builder {
            tree: Self {
                language,
                text,
                comments: Vec::new(),
                errors: Vec::new(),
                nodes,
                hashes: Vec::new(),
            },
            tables: language.tables(),
            has_errors: parsed.root_node().has_error(),
            returns_above,
            open: Vec::new(),
            last_sibling: 0,
            covered: text.len() - text.trim_start_matches('\u{feff}').len(),
            error_lines: 0,
            last_error_line: 0,
        };
        builder.copy(parsed.walk())?;
        if builder.error_lines * 100 > lines * language.tolerated_errors {
            return Err(Reason::Unparsable);
        }
        let mut tree = builder.tree;
        tree.refine();
        tree.hash_nodes();
        Ok(tree)
    }

    fn refine(&mut self) {
        let Some(refine) = self.language.refine else { return };
        for id in 0..self.nodes.len() as u32 {
            if let Some(class) = refine(self.node(id)) {
                self.nodes[id as usize].class = class;
            }
        }
    }
}

/// For each line, how many of the lines above it end in CRLF, which the parser sees as LF.
fn returns_above(text: &str) -> Vec<usize> {
    let count = |total: &mut usize, line: &str| {
        *total += usize::from(line.ends_with("\r\n"));
        Some(*total)
    };
    std::iter::once(0).chain(text.split_inclusive('\n').scan(0, count)).collect()
}

struct Builder<'t> {
    tree: Tree<'t>,
    tables: &'static Tables,
    has_errors: bool,
    returns_above: Vec<usize>,
    /// The nodes whose children are being copied. A dissolved node repeats its parent.
    open: Vec<u32>,
    last_sibling: u32,
    /// The end of the text that leaves and comments have accounted for.
    covered: usize,
    error_lines: usize,
    last_error_line: usize,
}

impl Builder<'_> {
    fn copy(&mut self, mut cursor: TreeCursor) -> Result<(), Reason> {
        loop {
            if self.enter(&cursor) {
                if self.open.len() > MAX_DEPTH {
                    return Err(Reason::TooDeep);
                }
                if cursor.goto_first_child() {
                    continue;
                }
                self.close();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(());
                }
                self.close();
            }
        }
    }

    /// Copies the node under the cursor, and says whether it is left open for children.
    fn enter(&mut self, cursor: &TreeCursor) -> bool {
        let node = cursor.node();
        let (kind, span) = (node.kind_id(), self.span(node));
        let class = self.tables.classes.get(usize::from(kind)).copied().unwrap_or(Class::Other);
        let field =
            cursor.field_id().map_or(Field::Other, |id| self.tables.fields[usize::from(id.get())]);
        if self.has_errors && (node.is_error() || node.is_missing()) {
            self.tree.errors.push(span.start);
            self.error_lines +=
                span.end_line.saturating_sub(self.last_error_line.max(span.line - 1));
            self.last_error_line = self.last_error_line.max(span.end_line);
        }
        let Some(&parent) = self.open.last() else {
            self.open_node(Class::Other, field, kind, span);
            return true;
        };
        if matches!(self.tree.nodes[parent as usize].class, Class::Quoted | Class::Bare) {
            if matches!(class, Class::Other | Class::Token) {
                return false;
            }
            self.covered = span.start;
        }
        self.cover_hidden_tokens(span.start, span.line);
        let text = &self.tree.text[span.start..span.end];
        let is_docstring = || self.tree.language.is_docstring.is_some_and(|test| test(node, text));
        match class {
            // These comments instruct the system or the compiler.
            Class::Comment if text.starts_with("#!") || text.starts_with("//go:") => {
                self.leaf(Class::Prose, field, kind, span);
            }
            Class::Comment => self.tree.comments.push(span),
            Class::Wrapper if is_docstring() => self.tree.comments.push(span),
            Class::Dissolved => {
                self.open.push(parent);
                return true;
            }
            Class::Unparsed => self.split_unparsed(field, span),
            Class::Token | Class::Name | Class::Number | Class::Prose => {
                self.leaf(class, field, kind, span)
            }
            _ if node.child_count() > 0 => {
                self.open_node(class, field, kind, span);
                return true;
            }
            // C# leaves the inactive branch of an `#if` in one piece.
            Class::Other if span.end_line > span.line => self.split_unparsed(field, span),
            Class::Other if text.contains(is_word_char) => {
                self.leaf(Class::Name, field, kind, span)
            }
            Class::Other => self.leaf(Class::Token, field, kind, span),
            _ => self.leaf(class, field, kind, span),
        }
        self.covered = self.covered.max(span.end);
        false
    }

    fn span(&self, node: tree_sitter::Node) -> Span {
        let (row, end_row) = (node.start_position().row, node.end_position().row);
        let offset =
            |byte, row: usize| self.tree.text.floor_char_boundary(byte + self.returns_above[row]);
        let (start, end) = (offset(node.start_byte(), row), offset(node.end_byte(), end_row));
        Span { line: row + 1, end_line: end_row + 1, start, end }
    }

    fn open_node(&mut self, class: Class, field: Field, kind: u16, span: Span) {
        let id = self.tree.nodes.len() as u32;
        let (parent, previous) = (self.open.last().copied().unwrap_or(0), self.last_sibling);
        self.tree.nodes.push(Slot { class, field, kind, span, parent, previous, after: id + 1 });
        self.open.push(id);
        self.last_sibling = 0;
    }

    fn close(&mut self) {
        let Some(&id) = self.open.last() else { return };
        if self.open.iter().rev().nth(1) == Some(&id) {
            return self.open.truncate(self.open.len() - 1);
        }
        let Slot { class, span, .. } = self.tree.nodes[id as usize];
        if !matches!(class, Class::Quoted | Class::Bare) {
            self.cover_hidden_tokens(span.end, span.end_line);
        }
        self.covered = self.covered.max(span.end);
        self.tree.nodes[id as usize].after = self.tree.nodes.len() as u32;
        self.open.pop();
        self.last_sibling = id;
    }

    fn leaf(&mut self, class: Class, field: Field, kind: u16, span: Span) {
        let is_blank = || self.tree.text[span.start..span.end].trim_ascii().is_empty();
        if !(matches!(class, Class::Token | Class::Prose) && is_blank()) {
            self.covered = self.covered.max(span.end);
            self.open_node(class, field, kind, span);
            self.close();
        }
    }

    /// Some grammars keep tokens out of the tree. They must still count in the fingerprint.
    fn cover_hidden_tokens(&mut self, end: usize, line: usize) {
        if self.covered < end {
            let gap = &self.tree.text[self.covered..end];
            let hidden = gap.trim_matches([' ', '\t', '\r', '\n', '\\', ';']);
            self.covered = end;
            if !hidden.is_empty() {
                let Span { start, .. } = Span::of(hidden, self.tree.text, line);
                let line = line - self.tree.text[start..end].matches('\n').count();
                self.leaf(Class::Token, Field::Other, 0, Span::of(hidden, self.tree.text, line));
            }
        }
    }

    fn split_unparsed(&mut self, field: Field, span: Span) {
        let text = self.tree.text;
        self.open_node(Class::Unparsed, field, 0, span);
        for (line, number) in text[span.start..span.end].lines().zip(span.line..) {
            let mut rest = line.trim().trim_end_matches('\\');
            while !rest.is_empty() {
                let (class, length) = first_token(rest);
                let token = Span::of(&rest[..length], text, number);
                match class {
                    Class::Comment => self.tree.comments.push(token),
                    _ => self.leaf(class, Field::Other, 0, token),
                }
                rest = rest[length..].trim_start();
            }
        }
        self.covered = span.end;
        self.close();
    }
}

/// The class and length of the C token that starts `text`.
fn first_token(text: &str) -> (Class, usize) {
    let until = |ends: fn(char) -> bool| text.find(ends).unwrap_or(text.len());
    match text.as_bytes() {
        [b'/', b'/', ..] => (Class::Comment, text.len()),
        [b'/', b'*', ..] => (Class::Comment, text.find("*/").map_or(text.len(), |end| end + 2)),
        [b'"', ..] => (Class::Quoted, text[1..].find('"').map_or(text.len(), |end| end + 2)),
        [b'0'..=b'9', ..] => (Class::Number, until(|c| !is_word_char(c) && c != '.')),
        [b'<', b'<', ..] | [b'>', b'>', ..] | [b'#', b'#', ..] => (Class::Token, 2),
        _ if text.starts_with(is_word_char) => (Class::Name, until(|c| !is_word_char(c))),
        _ => (Class::Token, text.ceil_char_boundary(1)),
    }
}
