//! One batch: asks the verifier, records its verdicts, and asks once more for those that failed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use truthmark_agent::{Access, Agent, Question, Tokens, Workspace, inert};
use truthmark_claims::{Claim, Recording, Verdict, record};
use truthmark_hosts::headless::answer::{self, lenient};
use truthmark_hosts::headless::schema;
use truthmark_repo::{Repo, RepoPath, Result, process, split_name};

use crate::Request;

const ROLE: &str = "claim-verifier";
const BRIEF: &str = include_str!("verifier.md");

/// What became of a batch.
#[derive(Debug, Default)]
pub struct Judged<'c> {
    pub recorded: usize,
    /// The claims whose verdict was refused or missing, each with the reason.
    pub left: Vec<(&'c Claim, String)>,
    /// Why the agent gave no answer. It reads well after "the verifier".
    pub failure: Option<String>,
    pub tokens: Option<Tokens>,
}

#[derive(Serialize)]
struct Asked<'c> {
    #[serde(flatten)]
    claim: &'c Claim,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
}

#[derive(Deserialize)]
struct Answer {
    #[serde(deserialize_with = "lenient::list")]
    verdicts: Vec<Value>,
}

pub struct Verifier<'a> {
    pub repo: &'a Repo,
    pub request: &'a Request,
    pub agent: &'a Agent,
    pub workspace: &'a Workspace,
}

impl Verifier<'_> {
    /// Fails if the agent cannot be started or the ledger cannot be written.
    pub fn judge<'c>(&self, batch: &[&'c Claim]) -> Result<Judged<'c>> {
        let mut judged = Judged::default();
        let first: Vec<_> = batch.iter().map(|claim| Asked { claim, refused: None }).collect();
        self.ask(&first, &mut judged)?;
        if !judged.left.is_empty() && !process::interrupted() {
            let again =
                judged.left.iter().map(|(claim, why)| Asked { claim, refused: Some(why.clone()) });
            self.ask(&Vec::from_iter(again), &mut judged)?;
        }
        Ok(judged)
    }

    fn ask<'c>(&self, asked: &[Asked<'c>], judged: &mut Judged<'c>) -> Result<()> {
        let lines: Vec<_> =
            asked.iter().map(|one| serde_json::to_string(one).expect("plain data")).collect();
        let question = Question {
            agent: self.agent,
            model: self.request.model.as_deref(),
            role: ROLE,
            access: Access::Read,
            prompt: &format!("{BRIEF}{}\n", lines.join("\n")),
            input: &format!("{{\"claims\": [\n{}\n]}}\n", lines.join(",\n")),
            schema: &answer_schema(),
            timeout: self.request.timeout,
        };
        let read = |said: &str| answer::read::<Answer>(said, &["verdicts", "verdict"]);
        let reply = question.ask(self.workspace, read)?;
        judged.tokens = judged.tokens.into_iter().chain(reply.tokens).reduce(Tokens::plus);
        let answer = match (reply.answer, self.workspace.written()?.first()) {
            // Every batch reads this copy, so no verdict on it can be trusted now.
            (_, Some(path)) => Err(format!("wrote `{path}` in a copy that is only to be read")),
            (answer, None) => answer,
        };
        match answer {
            Ok(answer) => self.save(asked, answer, &self.name(reply.model), judged),
            Err(failure) => {
                judged.failure = Some(failure);
                Ok(())
            }
        }
    }

    fn save<'c>(
        &self,
        asked: &[Asked<'c>],
        answer: Answer,
        by: &str,
        judged: &mut Judged<'c>,
    ) -> Result<()> {
        let (mut places, mut verdicts) = (Vec::new(), Vec::new());
        let mut outcomes = BTreeMap::<usize, Result<(), String>>::new();
        for given in answer.verdicts {
            // A verdict on a claim that was not asked about is passed over.
            let Some(place) = place_of(&given, asked) else { continue };
            match Verdict::from_json(given) {
                Ok(verdict) => {
                    places.push(place);
                    verdicts.push(in_checkout(verdict, asked[place].claim));
                }
                Err(flaw) => _ = outcomes.insert(place, Err(flaw)),
            }
        }
        // The checkout may have changed while the agent worked.
        let now = Repo::discover(self.repo.root())?;
        let recorded = record(&now, &verdicts, Recording { by, dry_run: false })?;
        for (place, result) in places.into_iter().zip(recorded.results) {
            let outcome = outcomes.entry(place).or_insert(Ok(()));
            if let Err(reason) = result {
                *outcome = Err(reason);
            }
        }
        judged.left.clear();
        for (place, one) in asked.iter().enumerate() {
            match outcomes.remove(&place).unwrap_or(Err("the answer left it out".to_owned())) {
                Ok(()) => judged.recorded += 1,
                Err(reason) => judged.left.push((one.claim, reason)),
            }
        }
        Ok(())
    }

    /// Who judged. A command's folder and arguments are private to this machine.
    fn name(&self, observed_model: Option<String>) -> String {
        let agent = match self.agent {
            Agent::Host(platform) => platform.to_string(),
            Agent::Command(words) => split_name(&words[0].replace('\\', "/")).1.to_owned(),
        };
        match observed_model.as_ref().or(self.request.model.as_ref()) {
            Some(model) => format!("{model} through {agent}"),
            None => agent,
        }
    }
}

fn place_of(given: &Value, asked: &[Asked]) -> Option<usize> {
    let written = RepoPath::parse(given["file"].as_str()?).ok()?;
    let (file, line) = (inert::real(&written), lenient::line::<_, usize>(&given["line"]).ok()??);
    let is_meant =
        |claim: &Claim| claim.file == file && (claim.line..=claim.end_line).contains(&line);
    asked.iter().position(|one| is_meant(one.claim))
}

/// The verdict with the names that its files have in the checkout.
fn in_checkout(mut verdict: Verdict, claim: &Claim) -> Verdict {
    for offer in &mut verdict.evidence {
        for path in [&mut offer.path, &mut offer.exists, &mut offer.missing, &mut offer.set]
            .into_iter()
            .flatten()
        {
            if path.contains(".inert")
                && let Ok(shown) = RepoPath::parse(path)
            {
                *path = inert::real(&shown).to_string();
            }
        }
    }
    Verdict { file: claim.file.to_string(), key: Some(claim.key), ..verdict }
}

fn answer_schema() -> Value {
    let object = |properties| schema::object(properties, &[]);
    let (text, optional) = (json!({"type": "string"}), json!({"type": ["string", "null"]}));
    let evidence = [
        object(json!({"path": text, "quote": text})),
        object(json!({"exists": text})),
        object(json!({"missing": text})),
        object(json!({"absent": text})),
        object(json!({"set": text, "pattern": optional})),
    ];
    let verdict = object(json!({
        "file": text,
        "line": {"type": "integer"},
        "verdict": {"type": "string", "enum": ["holds", "false", "not-a-claim", "unknown"]},
        "why": optional,
        "evidence": {"type": "array", "items": {"anyOf": evidence}},
    }));
    object(json!({"verdicts": {"type": "array", "items": verdict}}))
}
