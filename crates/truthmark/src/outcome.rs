//! What a command found, before it is given a format.

use serde::Serialize;
use truthmark_repo::text::count;
use truthmark_repo::{Diagnostic, Error, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    DidNotRun = 2,
}

pub struct Outcome {
    /// One sentence. People see it last.
    pub summary: String,
    pub diagnostics: Vec<Diagnostic>,
    pub data: Option<Box<dyn erased_serde::Serialize>>,
    pub body: Body,
    pub exit: Exit,
    pub pull_request: PullRequest,
}

/// Where a forge would let a finding stand as a comment.
#[derive(Default)]
pub struct PullRequest {
    pub lines: truthmark_review::DiffLines,
    pub commit: Option<String>,
}

/// What people see in place of the JSON `data`.
pub enum Body {
    /// Printed between the findings and the summary.
    Text(String),
    /// The whole of stdout, for output that another program reads. Findings go to stderr.
    Verbatim(String),
}

impl Outcome {
    /// Fails if any finding is an error.
    pub fn new(summary: impl Into<String>, diagnostics: Vec<Diagnostic>) -> Self {
        let failed = diagnostics.iter().any(Diagnostic::is_error);
        let exit = if failed { Exit::Failed } else { Exit::Passed };
        Self {
            summary: summary.into(),
            diagnostics,
            data: None,
            body: Body::Text(String::new()),
            exit,
            pull_request: PullRequest::default(),
        }
    }

    pub fn failure(error: Error) -> Self {
        Self::new(format!("Did not run: {error}"), error.into_diagnostics()).exit(Exit::DidNotRun)
    }

    /// With `strict`, a review fails too.
    pub fn strict(self, strict: bool) -> Self {
        let has_review = self.diagnostics.iter().any(|d| d.severity == Severity::Review);
        if strict && has_review && self.exit == Exit::Passed {
            self.exit(Exit::Failed)
        } else {
            self
        }
    }

    pub fn exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    /// Sets the JSON `data`, and sorts its keys.
    pub fn data(self, data: impl Serialize) -> Self {
        self.sorted_data(serde_json::to_value(data).expect("results are plain data"))
    }

    /// Sets large JSON `data` whose fields are already declared in order, without copying it.
    pub fn sorted_data(self, data: impl Serialize + 'static) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        Self { body: Body::Text(text.into()), ..self }
    }

    pub fn verbatim(self, text: impl Into<String>) -> Self {
        Self { body: Body::Verbatim(text.into()), ..self }
    }
}

/// `2 errors and 1 review`, or `no findings`.
pub fn tally<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic> + Clone) -> String {
    let counted = [Severity::Error, Severity::Review].into_iter().filter_map(|severity| {
        let number = diagnostics.clone().into_iter().filter(|d| d.severity == severity).count();
        (number > 0).then(|| count(number, severity.as_str()))
    });
    let parts: Vec<_> = counted.collect();
    if parts.is_empty() { "no findings".to_owned() } else { parts.join(" and ") }
}
