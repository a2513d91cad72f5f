//! Findings as data. Every output format renders these values, and nothing reads their messages.

use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::{Category, LineSpan, Oid, RepoPath, Snippet, Source, TextEdit};

/// One kind of finding. `truthmark explain` and the rule reference print these.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// Stable, in kebab case.
    pub code: &'static str,
    pub category: Category,
    /// One line that says what is wrong.
    pub summary: &'static str,
    /// A paragraph: when the rule fires, and why that matters.
    pub explanation: &'static str,
    /// The next step, shown with each finding that has no advice of its own.
    pub help: &'static str,
}

impl Rule {
    /// For [`crate::join_rules`], which works out `N`.
    #[doc(hidden)]
    pub const fn join<const N: usize>(lists: &[&[&'static Self]]) -> [&'static Self; N] {
        let mut joined = [lists[0][0]; N];
        let (mut lists, mut rest) = (lists, joined.as_mut_slice());
        while let [list, later @ ..] = lists {
            let (part, after) = rest.split_at_mut(list.len());
            part.copy_from_slice(list);
            (lists, rest) = (later, after);
        }
        joined
    }

    /// Something that the program can show to be wrong.
    pub fn error(&'static self, message: impl Into<String>) -> Diagnostic {
        self.finding(Severity::Error, message)
    }

    /// A suspicion, which fails only a strict run.
    pub fn review(&'static self, message: impl Into<String>) -> Diagnostic {
        self.finding(Severity::Review, message)
    }

    pub fn finding(&'static self, severity: Severity, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            area: None,
            category: self.category,
            rule: self,
            data: Details::default(),
            file: None,
            fix: None,
            help: self.help.to_owned(),
            message: message.into(),
            notes: Vec::new(),
            severity,
            snippet: None,
            span: None,
            subject: None,
        }
    }
}

/// Joins the `RULES` of some modules into the one constant that their parent exports.
#[macro_export]
macro_rules! join_rules {
    ($($list:expr),+ $(,)?) => {
        &$crate::Rule::join::<{ 0 $(+ <[&$crate::Rule]>::len($list))+ }>(&[$($list),+])
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A fact about the run, such as a check that was skipped.
    Info,
    /// Something that the command did.
    Action,
    Review,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Action => "action",
            Self::Review => "review",
            Self::Error => "error",
        }
    }
}

/// A certain repair of the finding's file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub description: String,
    pub edits: Vec<TextEdit>,
}

/// The `data` of a finding. Whatever another part of the program reads has a field of its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    /// The commit that made the line false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Oid>,
    /// How many files the finding stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_headings: Vec<String>,
    /// The code that the finding rests on. The file may be gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<usize>,
    /// Fields that are only printed.
    #[serde(flatten)]
    other: serde_json::Map<String, serde_json::Value>,
}

impl Details {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<String>,
    pub category: Category,
    #[serde(rename = "code", serialize_with = "code_of")]
    pub rule: &'static Rule,
    #[serde(skip_serializing_if = "Details::is_empty")]
    pub data: Details,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub help: String,
    pub message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<Snippet>,
    #[serde(flatten)]
    pub span: Option<LineSpan>,
    /// The name that the finding is about. People see the findings of one name together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

fn code_of<S: Serializer>(rule: &&Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.code)
}

impl Diagnostic {
    /// Points at some bytes of a file.
    pub fn at(self, source: &Source, range: Range<usize>) -> Self {
        let (span, snippet) = (source.span(range.clone()), source.snippet(range));
        Self { span: Some(span), snippet: Some(snippet), ..self.in_file(source.name()) }
    }

    /// Points at a whole line, counted from 1.
    pub fn at_line(self, source: &Source, line: usize) -> Self {
        self.at(source, source.line_range(line))
    }

    pub fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub fn in_area(self, area: impl Into<String>) -> Self {
        Self { area: Some(area.into()), ..self }
    }

    /// For a rule whose category depends on the command that reports it.
    pub fn in_category(self, category: Category) -> Self {
        Self { category, ..self }
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn with_fix(self, description: impl Into<String>, edits: Vec<TextEdit>) -> Self {
        Self { fix: Some(Fix { description: description.into(), edits }), ..self }
    }

    /// Names the code that the finding rests on.
    pub fn caused_by(mut self, source: &RepoPath, line: Option<usize>) -> Self {
        (self.data.source, self.data.source_line) = (Some(source.clone()), line);
        self
    }

    /// Adds a field to `data` for the JSON output alone.
    pub fn with_field(mut self, name: &str, value: impl Serialize) -> Self {
        self.data.other.insert(name.to_owned(), serde_json::json!(value));
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn line(&self) -> Option<usize> {
        self.span.map(|span| span.line)
    }

    /// `file:line`, or as much of it as is known.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line().map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}
