//! Live progress on standard error, and the questions that only a person may answer.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use dialoguer::{Confirm, Select};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use truthmark_repo::text::one_line;
use truthmark_review::{Choice, Execution, Finding, Operator, Progress, Question};

use super::report::{route, seconds, tokens};

const VERIFICATION: &str = "verification";

const SETTLEMENTS: [(&str, Choice); 3] = [
    ("Redesign: have the reviser replace the approach", Choice::Redesign),
    ("Accept the risk, and go on without fixing it", Choice::AcceptRisk),
    ("Stop, to change the requirements or fix it myself", Choice::Stop),
];

pub struct Console {
    display: MultiProgress,
    running: Mutex<HashMap<String, ProgressBar>>,
}

impl Console {
    pub fn new() -> Self {
        Self { display: MultiProgress::new(), running: Mutex::default() }
    }

    fn start(&self, name: &str, what: &str) {
        let line = one_line(&format!("{name}: running {what}"));
        if self.display.is_hidden() {
            return self.say(&line);
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        let spinner = self.display.add(spinner.with_message(line));
        spinner.enable_steady_tick(Duration::from_millis(100));
        self.running.lock().unwrap_or_else(PoisonError::into_inner).insert(name.into(), spinner);
    }

    fn finish(&self, name: &str, how: &str) {
        // A spinner clears its line when it is dropped.
        self.running.lock().unwrap_or_else(PoisonError::into_inner).remove(name);
        self.say(&format!("{name}: {how}"));
    }

    fn say(&self, line: &str) {
        let _ = self.display.suspend(|| writeln!(io::stderr(), "{}", one_line(line)));
    }
}

impl Operator for Console {
    fn notice(&self, progress: Progress<'_>) {
        match progress {
            Progress::Started(dispatch) => {
                self.start(&dispatch.execution_id, &route(&dispatch.model_selection));
            }
            Progress::Finished(execution) => {
                self.finish(&execution.dispatch.execution_id, &outcome(execution));
            }
            Progress::Verifying(line) => self.start(VERIFICATION, line),
            Progress::Verified(run) => {
                self.finish(VERIFICATION, &format!("{} ({})", run.ending, seconds(run.elapsed_ms)));
            }
        }
    }

    fn decide(&self, question: Question, findings: &[&Finding]) -> Option<Choice> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        for Finding { claim, .. } in findings {
            let file = claim.file.as_deref().unwrap_or("the change");
            self.say(&format!("  {} in {file}: {}", claim.severity, claim.cause));
        }
        // Neither question has a default, and leaving one with Esc or Ctrl-C stops the loop.
        let chosen = match question {
            Question::BudgetSpent => {
                let prompt = "The revisions are used up, and these remain. Allow as many again?";
                let answer = Confirm::new().with_prompt(prompt).interact_opt();
                matches!(answer, Ok(Some(true))).then_some(Choice::Extend)
            }
            Question::Recurrence => {
                let menu = Select::new().with_prompt("This came back after it was revised");
                let answer = menu.items(SETTLEMENTS.map(|(label, _)| label)).interact_opt();
                answer.ok().flatten().map(|index| SETTLEMENTS[index].1)
            }
        };
        Some(chosen.unwrap_or(Choice::Stop))
    }
}

fn outcome(execution: &Execution) -> String {
    if execution.reused {
        return "answered in an earlier run".to_owned();
    }
    let facts = [
        Some(seconds(execution.elapsed_ms)),
        execution.tokens.map(tokens),
        execution.observed_model.clone(),
        execution.asked_again.as_ref().map(|_| "asked twice".to_owned()),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    format!("{} ({})", execution.fault().as_deref().unwrap_or("answered"), facts.join(", "))
}
