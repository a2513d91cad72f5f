//! The `rules` key, which turns a rule off, down or up.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truthmark_repo::{Category, Diagnostic, Rule, Severity, Source};

use super::{Config, key_range};
use crate::markdown::locate;
use crate::spelling;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Review,
    Error,
}

impl Config {
    /// Drops the findings of rules that are off, and gives the others their chosen severity.
    pub fn apply_rules(&self, findings: &mut Vec<Diagnostic>) {
        findings.retain_mut(|finding| {
            match self.rules.get(finding.rule.code) {
                Some(Level::Off) => return false,
                Some(Level::Review) => finding.severity = Severity::Review,
                Some(Level::Error) => finding.severity = Severity::Error,
                None => {}
            }
            true
        });
    }

    pub(crate) fn unknown_rules(&self, source: &Source, known: &[&Rule]) -> Vec<Diagnostic> {
        let codes = || known.iter().map(|rule| rule.code);
        let below_key = key_range(source, "rules").end..source.text().len();
        let finding = |code: &String| {
            let finding = (UNKNOWN_RULE.review(format!("no rule has the code `{code}`")))
                .at(source, locate(source.text(), below_key.clone(), code));
            match spelling::nearest(code, codes()) {
                Some(near) => finding.with_help(format!("did you mean `{near}`?")),
                None => finding,
            }
        };
        self.rules.keys().filter(|code| codes().all(|known| known != *code)).map(finding).collect()
    }
}

pub(super) const UNKNOWN_RULE: Rule = Rule {
    code: "config-unknown-rule",
    category: Category::Config,
    summary: "The config sets the level of a rule that does not exist",
    explanation: "A code under `rules` is misspelt, or belongs to another release. It has no effect.",
    help: "correct or remove it; `truthmark explain` lists the codes",
};
