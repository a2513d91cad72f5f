//! Asks for the judgement that no gate can supply.

mod evidence;
mod verdict;

use std::time::Duration;

pub use evidence::{Evidence, PROMPT_FILE};
use truthmark_hosts::headless::answer::NoAnswer;
use truthmark_hosts::headless::{Request, Task};
use truthmark_repo::{Folder, RepoPath, Result, Scratch, process};
pub use verdict::{JudgeStatus, Verdict};

use crate::catalog::Scenario;
use crate::program::{Call, Program};
use crate::usage::Phase;

const USAGE_FILE: &str = "judge-usage.json";

#[derive(Debug)]
pub enum Judge {
    Program {
        program: Program,
        model: Option<String>,
        timeout: Duration,
    },
    /// What someone answered to the prompt.
    Answer(String),
}

impl Judge {
    /// `folder` holds the evidence. It was made after the agent ended, so nothing in it is planted.
    /// A judge whose answer cannot be read is asked once more, and told why.
    pub fn ask(
        &self,
        scenario: &Scenario,
        prompt: &str,
        folder: &Folder,
    ) -> Result<(Verdict, Phase)> {
        let (program, model, timeout) = match self {
            Self::Program { program, model, timeout } => (program, model.as_deref(), *timeout),
            Self::Answer(text) => {
                return Ok((
                    Verdict::read(text).unwrap_or_else(Verdict::unread),
                    Phase::unavailable("the verdict was a file"),
                ));
            }
        };
        let empty = Scratch::new()?;
        let (paths, schema) = (&scenario.paths, verdict::answer_schema());
        let ask = |prompt: &str| -> Result<(Result<Verdict, NoAnswer>, Phase)> {
            folder.write(&RepoPath::known(PROMPT_FILE), prompt)?;
            folder.remove(&RepoPath::known(USAGE_FILE))?;
            let output = program.run(Call {
                request: Request {
                    task: Task::Answer,
                    folder: program.home().unwrap_or(empty.path()),
                    prompt,
                    model,
                    original: None,
                    schema: Some(&schema),
                },
                sidecar: (folder, USAGE_FILE),
                variables: vec![
                    ("EXPECTED", paths.expected.clone().unwrap_or_default().into()),
                    ("SCENARIO", paths.scenario.clone().unwrap_or_default().into()),
                    ("WORKFLOW", scenario.workflow.clone().into()),
                    ("RUN_DIR", folder.path().into()),
                    ("JUDGE_PROMPT", folder.path().join(PROMPT_FILE).into()),
                    ("JUDGE_MODEL", model.unwrap_or_default().into()),
                    ("JUDGE_USAGE", folder.path().join(USAGE_FILE).into()),
                ],
                search_path: None,
                timeout,
            });
            folder.append(&RepoPath::known("judge-output.txt"), &output.stdout)?;
            folder.append(&RepoPath::known("judge-error.txt"), &output.stderr)?;
            let verdict = match (Verdict::read(&output.message), output.cause) {
                // A judge may well exit with 1 to say that the work failed.
                (Ok(verdict), _) if verdict.status == JudgeStatus::Failed => Ok(verdict),
                (_, Some(cause)) => Ok(Verdict::unread(NoAnswer(cause.message))),
                (read, None) => read,
            };
            Ok((verdict, output.usage))
        };
        match ask(prompt)? {
            (Err(flaw), first) if !process::interrupted() => {
                let (verdict, second) = ask(&flaw.ask_again(prompt))?;
                let mut verdict = verdict.unwrap_or_else(Verdict::unread);
                verdict.other.insert("askedAgain".to_owned(), flaw.0.into());
                Ok((verdict, first.and(second)))
            }
            (verdict, usage) => Ok((verdict.unwrap_or_else(Verdict::unread), usage)),
        }
    }
}
