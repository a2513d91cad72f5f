//! Routing, tested with a stand-in for the model that picks by shared words.
//!
//! This shows that the descriptions tell the workflows apart, not that a model will choose well.

use std::collections::BTreeSet;

use super::*;

fn stems(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3);
    let stem = |word: &str| word.to_lowercase().chars().take(5).collect();
    words.map(stem).collect()
}

/// The workflow whose trigger has the most words of the request that no other trigger has.
fn route(request: &str) -> Option<WorkflowId> {
    let is_telling = |stem: &&String| {
        !["that", "this", "with", "what", "truth", "docs"].contains(&stem.as_str())
            && workflows().iter().filter(|w| stems(&w.use_when).contains(*stem)).count() == 1
    };
    let score = |workflow: &Workflow| {
        stems(&workflow.use_when).intersection(&stems(request)).filter(is_telling).count()
    };
    let best = workflows().iter().map(score).max().filter(|&best| best > 0)?;
    let winners: Vec<_> = workflows().iter().filter(|w| score(w) == best).map(|w| w.id).collect();
    assert_eq!(winners.len(), 1, "{request:?} fits {winners:?} equally");
    Some(winners[0])
}

#[test]
fn each_example_reaches_its_workflow() {
    for Workflow { id, examples, .. } in workflows() {
        assert!(!examples.positive.is_empty() && !examples.negative.is_empty(), "{id}");
        for request in &examples.positive {
            assert_eq!(route(request), Some(*id), "{request}");
        }
        for Misroute { request, instead } in &examples.negative {
            assert_ne!(*instead, Some(*id), "{request}");
            assert_eq!(route(request), *instead, "{request}");
        }
    }
}

#[test]
fn each_neighbour_is_ruled_out_by_the_description_and_an_example() {
    for workflow in workflows() {
        for Neighbour { workflow: neighbour, .. } in &workflow.neighbours {
            assert!(workflow.description().contains(neighbour.as_str()));
            assert!(workflow.examples.negative.iter().any(|n| n.instead == Some(*neighbour)));
        }
    }
}

#[test]
fn authority_is_as_documented() {
    let row = |w: &Workflow| format!("{} {:?} {:?} {:?}", w.id, w.invocation, w.mode, w.writes);
    insta::assert_snapshot!(workflows().iter().map(row).collect::<Vec<_>>().join("\n"), @r"
    truthmark-sync Automatic TruthDocWrite [TruthDocs, LivingDocs, Routes, Claims]
    truthmark-document RequestOrHandover TruthDocWrite [TruthDocs, Routes, Claims]
    truthmark-structure RequestOrHandover RouteWrite [Routes, TruthDocs]
    truthmark-realize Request CodeWrite [Code]
    truthmark-check Request ReadOnly []
    truthmark-preview Request ReadOnly []
    truthmark-portal Request PortalWrite [Portal]
    ");
}

#[test]
fn no_subagent_may_write_more_than_its_parent() {
    for workflow in workflows() {
        let mut classes = workflow.subagents.iter().flat_map(|id| &id.subagent().writes);
        assert!(classes.all(|class| workflow.may_write(*class)), "{}", workflow.id);
    }
}

#[test]
fn ids_are_spelled_one_way() {
    assert!(workflows().iter().map(|workflow| workflow.id).eq(WorkflowId::ALL));
    for id in WorkflowId::ALL {
        assert_eq!(serde_json::json!(id), id.as_str());
        assert_eq!(WorkflowId::parse(id.short()), Some(id));
    }
    for Subagent { id, .. } in subagents() {
        assert_eq!(serde_json::json!(id), id.as_str());
    }
}
