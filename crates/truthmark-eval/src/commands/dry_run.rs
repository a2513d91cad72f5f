//! `--dry-run`: what a run would send, and to whom.

use truthmark_hosts::Platform;
use truthmark_repo::text::one_line;
use truthmark_repo::{Result, Scratch};

use super::{say, verdict_lines};
use crate::audit::Setup;
use crate::stage::Stage;
use crate::suite::unavailable;
use crate::trial::Slot;
use crate::verdict::{Status, word};

pub fn list(slots: &[Slot], setup: &Setup, host: Option<Platform>) -> Result<Status> {
    let model = |name: &Option<String>| name.clone().unwrap_or("its default model".to_owned());
    let agent = setup.agent_command.as_ref().unwrap_or(&setup.labels.host);
    say(format!("agent: {agent}, with {}", model(&setup.labels.agent_model)));
    if let Some(judge) = setup.judge_command.as_ref().or(setup.judge_host.as_ref()) {
        say(format!("judge: {judge}, with {}", model(&setup.labels.judge_model)));
    }
    let mut status = Status::Passed;
    let is_same = |a: &Slot, b: &Slot| a.arm == b.arm && a.scenario.name() == b.scenario.name();
    for (place, slot) in slots.iter().enumerate() {
        if slots[..place].iter().any(|earlier| is_same(earlier, slot)) {
            continue;
        }
        let title = one_line(&format!("{} ({})", slot.scenario.name(), word(slot.arm)));
        if let Some(cause) = unavailable(slot.scenario) {
            status = Status::NotEvaluable;
            say(verdict_lines(status, &title, &[cause.message]));
            continue;
        }
        let stage = Stage::lay_out(slot.scenario, slot.arm, host, &*Scratch::new()?)?;
        say(title);
        if let Some(history) = &slot.scenario.history {
            say(format!("  sends the history of {}", one_line(&history.commit)));
        }
        stage.before.paths().for_each(|path| say(format!("  sends {}", one_line(path))));
        stage.held_back.iter().for_each(|line| say(format!("  holds back {}", one_line(line))));
    }
    say(format!("{} to run", slots.len()));
    Ok(status)
}
