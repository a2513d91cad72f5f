//! The value that a block or a span of code gives a name.

use super::{DEFAULT_WORDS, OVERRIDING_WORDS, Reader, Statement, Voice};
use crate::doc::literal::{Literal, literals};
use crate::doc::{Form, Mention};
use crate::name::{self, Prose};

/// Words that open a declaration, so that a line of code is a copy and not a use.
const DECLARING_WORDS: &str =
    "class const static final def fn fun func function define readonly val";

impl<'p> Reader<'_, 'p> {
    /// `name = value`, as far as the next argument or the end of the line.
    fn assignment(&self) -> Option<Vec<Literal<'p>>> {
        let (before, after) = self.mention.code_sides();
        let line = after.lines().next()?;
        let is_macro = before.trim_end().ends_with("#define");
        let clause = line.split(", ").next().filter(|_| self.mention.is_assigned() || is_macro)?;
        Some(literals(clause.split_once('=').map_or(clause, |(_, value)| value)))
    }

    fn copies_declaration(&self) -> bool {
        let line = self.mention.code_sides().0.rsplit('\n').next().unwrap_or_default();
        let is_argument = self.mention.callee().is_some();
        let declares = |word: &str| {
            name::among(word, DECLARING_WORDS) && !(is_argument && name::among(word, "const val"))
        };
        // Only a signature gives an argument both a type and a value.
        let argument = self.mention.after().split([',', ')']).next().unwrap_or_default();
        let is_typed = is_argument && argument.starts_with(':') && argument.contains(" = ");
        is_typed || name::tokens(line).any(declares)
    }

    pub(super) fn in_code(&self) -> Option<Statement<'p>> {
        let mention = self.mention;
        let line = mention.after();
        // As in the help text of a flag, or in `size: 3 # default`.
        let remark = Prose::new(line.rsplit(['#', '/']).next().unwrap_or(line));
        let is_help = !mention.is_assigned() || mention.text().starts_with('-');
        if remark.has(DEFAULT_WORDS)
            && (is_help || remark.without("the").starts_with(DEFAULT_WORDS))
        {
            return Some(self.read(mention.page.range_of(line)));
        }
        let voice = if self.is_among_defaults() || self.copies_declaration() {
            Voice::Default
        } else {
            Voice::Example
        };
        Some(Statement::new(self.assignment()?, voice))
    }

    /// Whether the heading, or the sentence that leads to the block, announces defaults.
    pub(super) fn is_among_defaults(&self) -> bool {
        let mention = self.mention;
        let intro = mention.leads().last().map(|lead| lead.trim_end().rsplit(". ").next());
        mention
            .page
            .headings_over(mention.range.start)
            .take(1)
            .map(|heading| heading.text.as_str())
            .chain(intro.flatten())
            .map(Prose::new)
            .any(|prose| prose.has("default, defaults") && !prose.has(OVERRIDING_WORDS))
    }

    /// A default in the comment above the mention's line, or in the help text that hangs under it.
    pub(super) fn in_help(&self) -> Option<Statement<'p>> {
        let (page, (before, after)) = (self.mention.page, self.mention.code_sides());
        let mut above = before.rsplit('\n');
        let lead = above.next().filter(|lead| name::tokens(lead).all(|it| it.starts_with('-')))?;
        let is_comment = |line: &&str| line.trim_start().starts_with(['#', '/', ';']);
        let is_deeper = |line: &&str| {
            let text = line.trim_start();
            let hangs = line.len() - text.len() > lead.len() && !text.starts_with('-');
            text.is_empty() || hangs && !self.mention.is_assigned()
        };
        // Above a setting that is commented out, other settings look like its comment.
        let comments =
            above.take_while(is_comment).take(if is_comment(&lead) { 1 } else { usize::MAX });
        let mut lines = comments.chain(after.lines().skip(1).take_while(is_deeper));
        let line = lines.find(|line| Prose::new(line).has("default, defaults"))?;
        self.about_it(page.range_of(line))
    }

    /// An assignment inside the mention's own span, as in a signature.
    pub(super) fn in_span(&self) -> Option<Statement<'p>> {
        let Form::Span(span) = &self.mention.form else { return None };
        let opening = name::tokens(self.text(span.clone())).next()?;
        let start = self.mention.page.range_of(opening);
        let is_entry = Mention::at(self.mention.page, start).is_some_and(|m| m.is_subject());
        let is_signature = self.mention.callee().is_some() && is_entry;
        let is_declared = is_signature || self.copies_declaration();
        Some(Statement::new(self.assignment()?, Voice::Default)).filter(|_| is_declared)
    }
}
