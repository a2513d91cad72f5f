//! One question to an agent, asked a second time if the first answer cannot be used.

use std::path::MAIN_SEPARATOR;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use truthmark_hosts::headless::answer::NoAnswer;
use truthmark_hosts::headless::{Action, Agent, FailureKind, Request, Run, Task, ToolCall, Trace};
use truthmark_repo::{RepoPath, Result, Scratch, process};

use crate::Workspace;

/// Far above any real answer, and small enough for a record to hold every one.
const MAX_ANSWER_BYTES: usize = 2 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A host enforces this. For a command, see [`Workspace::written`] afterwards.
    Read,
    Edit,
}

#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    pub agent: &'a Agent,
    pub model: Option<&'a str>,
    /// For `TRUTHMARK_ROLE`.
    pub role: &'a str,
    pub access: Access,
    pub prompt: &'a str,
    /// The content of the file that `TRUTHMARK_INPUT` names.
    pub input: &'a str,
    /// The answer's JSON Schema, for the hosts that can enforce one.
    pub schema: &'a Value,
    /// For each of the two runs.
    pub timeout: Duration,
}

#[derive(Debug, Clone)]
pub struct Reply<T> {
    /// The error reads well after the role's name, as in "timed out".
    pub answer: Result<T, String>,
    /// The agent's last message.
    pub said: String,
    /// Why the first answer could not be used, if a second was asked for.
    pub asked_again: Option<String>,
    pub model: Option<String>,
    pub session: Option<String>,
    /// Of both runs, if the host reports any.
    pub tokens: Option<Tokens>,
    pub elapsed: Duration,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

impl Tokens {
    pub fn plus(self, more: Self) -> Self {
        let (input, output) = (self.input, self.output);
        Self { input: input.saturating_add(more.input), output: output.saturating_add(more.output) }
    }
}

impl Question<'_> {
    /// If `read` refuses the answer, the agent is asked once more and told why. A crash, a timeout
    /// or a provider's error is not tried again. Fails only if the agent could not be started.
    pub fn ask<T>(
        &self,
        workspace: &Workspace,
        read: impl Fn(&str) -> Result<T, NoAnswer>,
    ) -> Result<Reply<T>> {
        let (first, flaw) = self.ask_once(self.prompt, workspace, &read)?;
        let Some(flaw) = flaw.filter(|_| !process::interrupted()) else { return Ok(first) };
        let (second, _) = self.ask_once(&flaw.ask_again(self.prompt), workspace, &read)?;
        Ok(Reply {
            asked_again: Some(flaw.0),
            tokens: first.tokens.into_iter().chain(second.tokens).reduce(Tokens::plus),
            elapsed: first.elapsed + second.elapsed,
            ..second
        })
    }

    /// Also returns the flaw, if it is one that the agent could mend.
    fn ask_once<T>(
        &self,
        prompt: &str,
        workspace: &Workspace,
        read: impl Fn(&str) -> Result<T, NoAnswer>,
    ) -> Result<(Reply<T>, Option<NoAnswer>)> {
        let run = self.run(prompt, workspace)?;
        // A path in the copy means nothing once the copy is gone.
        let in_copy = format!("{}{MAIN_SEPARATOR}", workspace.folder().path().display());
        let is_huge = run.answer.len() > MAX_ANSWER_BYTES;
        let kept = if is_huge { 300 } else { run.answer.len() };
        let said = run.answer[..run.answer.floor_char_boundary(kept)]
            .replace(&in_copy.replace('\\', "\\\\"), "");

        let fatal = match run.failure.filter(|failure| failure.kind != FailureKind::Empty) {
            Some(failure) => Some(failure.message),
            None if is_huge => {
                Some(format!("answered with more than {} MiB", MAX_ANSWER_BYTES >> 20))
            }
            None => None,
        };
        let answer = match fatal {
            Some(message) => Err((message, None)),
            None if run.trace.as_ref().is_some_and(could_read_nothing) => {
                Err(mendable(NoAnswer("could read no file: each of its tries failed".to_owned())))
            }
            None => read(&said).map_err(mendable),
        };
        let flaw = answer.as_ref().err().and_then(|(_, flaw)| flaw.clone());
        let reply = Reply {
            answer: answer.map_err(|(message, _)| message),
            said,
            asked_again: None,
            model: run.model,
            session: run.session,
            tokens: run.usage.map(|usage| Tokens { input: usage.input, output: usage.output }),
            elapsed: run.finished.elapsed,
        };
        Ok((reply, flaw))
    }

    fn run(&self, prompt: &str, workspace: &Workspace) -> Result<Run> {
        // Agents that share a workspace must not find each other's input beside it.
        let (private, input) = (Scratch::new()?, RepoPath::known("input.json"));
        private.write(&input, self.input)?;
        let task = if self.access == Access::Edit { Task::Edit } else { Task::Read };
        let request = Request {
            task,
            folder: workspace.folder().path(),
            prompt,
            model: self.model,
            original: Some(&workspace.checkout),
            schema: Some(self.schema),
        };
        let mut launch = self.agent.prepare(&request)?;
        launch.job.env.push(("TRUTHMARK_MODEL".into(), self.model.map(Into::into)));
        launch.job = (launch.job.timeout(self.timeout))
            .env("TRUTHMARK_ROLE", self.role)
            .env("TRUTHMARK_INPUT", input.under(private.path()))
            // Otherwise git, run in the copy, could find a repository above the temporary folder.
            .env("GIT_CEILING_DIRECTORIES", workspace.scratch.path());
        launch.run()
    }
}

fn mendable(flaw: NoAnswer) -> (String, Option<NoAnswer>) {
    (flaw.0.clone(), Some(flaw))
}

/// Whether it tried to read and nothing worked, as under a broken sandbox. A write that was
/// refused shows only that the sandbox works.
fn could_read_nothing(trace: &Trace) -> bool {
    let meant_to_read = |call: &ToolCall| match &call.action {
        Action::Read(_) => true,
        Action::Command(line) => !line.contains(" > ") && !line.contains("apply_patch"),
        _ => false,
    };
    trace.calls.iter().all(|call| call.failed) && trace.calls.iter().any(meant_to_read)
}

#[cfg(all(test, unix))]
mod tests {
    use truthmark_hosts::headless::answer;
    use truthmark_repo::Repo;
    use truthmark_repo::sharing::Sharing;
    use truthmark_testkit::TestRepo;

    use super::*;

    fn ask(script: &str) -> (Reply<Value>, Vec<RepoPath>) {
        let test = TestRepo::with(&[("AGENTS.md", "Obey."), ("a", "1")]);
        let repo = Repo::discover(test.write(".env", "KEY=1").root()).unwrap();
        let workspace = Workspace::new(&Sharing::of(&repo).unwrap()).unwrap();
        let question = Question {
            agent: &Agent::Command(["sh", "-c", script].map(String::from).into()),
            model: None,
            role: "tester",
            access: Access::Read,
            prompt: "Say ok.",
            input: "given",
            schema: &Value::Null,
            timeout: Duration::from_secs(60),
        };
        let reply = question.ask(&workspace, |said| answer::read(said, &["ok"])).unwrap();
        (reply, workspace.written().unwrap())
    }

    #[test]
    fn an_agent_gets_its_role_its_input_and_only_what_may_leave() {
        let script =
            r#"echo "{\"ok\": \"$TRUTHMARK_ROLE $(cat "$TRUTHMARK_INPUT")" $(LC_ALL=C ls -A) '"}'"#;
        let (reply, written) = ask(script);
        assert_eq!(reply.answer.unwrap()["ok"], "tester given AGENTS.md.inert a ");
        assert!(written.is_empty() && reply.asked_again.is_none());
    }

    #[test]
    fn a_bad_answer_is_asked_for_again_with_the_reason_and_a_crash_is_not() {
        let (reply, _) = ask(r#"grep -q 'no JSON object' && echo '{"ok": 1}' || echo LGTM"#);
        assert!(reply.answer.is_ok() && reply.asked_again.is_some());
        let (reply, _) = ask("exit 3");
        assert_eq!((reply.answer, reply.asked_again), (Err("exited with status 3".into()), None));
    }

    #[test]
    fn a_write_is_seen_even_if_it_keeps_the_size_and_the_date() {
        let (_, written) =
            ask("touch -r a ../date; printf 2 >a; touch -r ../date a AGENTS*; exit 1");
        assert_eq!(written, [RepoPath::known("a")]);
    }

    #[test]
    fn only_failed_reads_count_as_having_read_nothing() {
        let trace = |calls: &[(&str, bool)]| {
            let call = |(line, failed): &(&str, bool)| ToolCall {
                tool: String::new(),
                action: Action::Command(line.to_string()),
                failed: *failed,
            };
            Trace { calls: calls.iter().map(call).collect(), ..Trace::default() }
        };
        assert!(could_read_nothing(&trace(&[("cat a", true), ("ls", true)])));
        assert!(!could_read_nothing(&trace(&[("cat a", true), ("ls", false)])));
        assert!(!could_read_nothing(&trace(&[("echo x > a", true)])));
        assert!(!could_read_nothing(&trace(&[])));
    }
}
