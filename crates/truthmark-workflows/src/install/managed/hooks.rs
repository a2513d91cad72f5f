//! The stop hooks in the hosts' settings files.

use truthmark_hosts::{Platform, StopHook, is_stop_line};
use truthmark_repo::{RepoPath, Source};

use super::{Part, State, Survey, findings};
use crate::install::text::settings;

impl Survey<'_> {
    pub(super) fn hooks(&mut self) {
        let config = self.setup.config;
        let is_wanted = |platform: &Platform| config.hooks && config.platforms.contains(platform);
        let (wanted, unwanted): (Vec<_>, Vec<_>) = Platform::ALL.into_iter().partition(is_wanted);
        for (platforms, wanted) in [(wanted, true), (unwanted, false)] {
            for hook in platforms.iter().filter_map(|platform| platform.host().stop_hook.as_ref()) {
                self.hook(hook, wanted);
            }
        }
    }

    fn hook(&mut self, hook: &StopHook, wanted: bool) {
        let Some(found) = self.open(&RepoPath::known(hook.file), Part::Hook, wanted) else {
            return;
        };
        let absent = Source::new(hook.file, "");
        let source = found.source.as_ref().unwrap_or(&absent);
        let edited = match wanted {
            true if found.source.is_none() => Ok(Some(settings::new_file(hook))),
            true => settings::with(source, hook).map(Some),
            false if is_stop_line(source.text()) => settings::without(source, hook),
            false => return,
        };
        let (state, text) = match edited {
            Err(settings::Unreadable { range, problem }) => {
                let message = format!("the stop hook cannot be edited in this file: {problem}");
                (State::unusable(findings::UNUSABLE.review(message).at(source, range)), None)
            }
            Ok(text) => match (text.as_deref() == Some(source.text()), wanted) {
                (true, true) => (State::Current, text),
                (true, false) => return,
                (false, true) if !is_stop_line(source.text()) => (State::Missing, text),
                (false, _) => (State::Outdated, text),
            },
        };
        self.push(found, Part::Hook, wanted, state, text);
    }
}
