//! `truthmark explain`.

use serde_json::json;
use truthmark_repo::text::count;
use truthmark_repo::{Result, Rule, USAGE};

use crate::cli::Context;
use crate::outcome::Outcome;
use crate::rules;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A finding's code, such as drift-value. Without one, every code is listed
    code: Option<String>,
}

pub fn run(args: Args, _: &Context) -> Result<Outcome> {
    let rules = rules::all();
    let Some(code) = args.code.map(|code| code.to_lowercase()) else { return Ok(list(&rules)) };
    let Some(rule) = rules.iter().find(|rule| rule.code == code) else {
        let nearest = rules.iter().min_by_key(|rule| strsim::levenshtein(rule.code, &code));
        let hint = nearest.map_or("", |rule| rule.code);
        return Err((USAGE.error(format!("no rule has the code `{code}`")))
            .with_help(format!("the nearest is `{hint}`; `truthmark explain` lists them all"))
            .into());
    };
    let Rule { category, summary, explanation, help, .. } = rule;
    let next_step = if help.is_empty() { String::new() } else { format!("\nNext step: {help}.\n") };
    let text = format!("{code} ({category}): {summary}.\n\n{explanation}\n{next_step}");
    Ok(Outcome::new(*summary, Vec::new()).data(json!({ "rule": rule })).verbatim(text))
}

fn list(rules: &[&Rule]) -> Outcome {
    let width = rules.iter().map(|rule| rule.code.len()).max().unwrap_or(0);
    let lines = rules.iter().map(|rule| format!("{:width$}  {}\n", rule.code, rule.summary));
    Outcome::new(count(rules.len(), "rule"), Vec::new())
        .data(json!({ "rules": rules }))
        .verbatim(lines.collect::<String>())
}
