//! `truthmark index`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use truthmark_docs::Project;
use truthmark_docs::index::{Index, RouteMap};
use truthmark_repo::text::count;
use truthmark_repo::{Result, Side};

use super::impact::list;
use crate::cli::Context;
use crate::outcome::Outcome;

#[derive(Debug, clap::Args)]
pub struct Args {}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    repo_index: Index,
    route_map: RouteMap,
}

pub fn run(_: Args, context: &Context) -> Result<Outcome> {
    let tree = context.repo()?.tree(Side::Worktree)?;
    let index = Index::of(&Project::require(&tree)?);
    let summary = format!(
        "Indexed {}, {}, {} and {}.",
        count(index.files.len(), "file"),
        count(index.docs.len(), "doc"),
        count(index.packages.len(), "package"),
        count(index.route_map.routes.len(), "area"),
    );
    let outcome = Outcome::new(summary, index.diagnostics.clone()).text(render(&index));
    Ok(outcome.sorted_data(Data { route_map: index.route_map.clone(), repo_index: index }))
}

fn render(index: &Index) -> String {
    let mut text = String::new();
    for route in &index.route_map.routes {
        let _ = writeln!(text, "{} ({})", route.name, route.source_path);
        list(&mut text, "code", &route.code_surface);
        list(&mut text, "docs", &route.truth_docs);
        text.push('\n');
    }
    let mut kinds = BTreeMap::<_, usize>::new();
    for file in &index.files {
        *kinds.entry(file.kind).or_default() += 1;
    }
    let counts: Vec<_> = kinds.iter().map(|(kind, number)| format!("{number} {kind}")).collect();
    text + "Files: " + &counts.join(", ")
}
