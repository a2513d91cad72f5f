//! The files of a bundle, as a function of a finished run.
//!
//! A bundle is checked by making these bytes again, so any change to them is a new [`VERSION`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use truthmark_repo::{RepoPath, Snapshot, digest};

use super::bundle::Files;
use crate::machine::{Event, Machine};
use crate::{Dispatch, Plan, Role, Summary, Tier};

pub const CONTRACT: &str = "truthmark-review-evidence";
pub const VERSION: u32 = 2;

pub const MANIFEST: &str = "manifest.json";
pub const PLAN: &str = "plan.json";
pub const CANDIDATE: &str = "candidate.json";
pub const STEPS: &str = "steps";
pub const RECEIPTS: &str = "receipts";

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    contract: String,
    schema_version: u32,
    /// The SHA-256 of every other file, signatures apart.
    pub files: BTreeMap<RepoPath, String>,
}

/// The content of `terminal.json`.
#[derive(Debug, Serialize)]
pub struct Projection {
    pub review: Summary,
    /// The last review's executions.
    final_dispatch: Vec<Observed>,
}

#[derive(Debug, Serialize)]
struct Observed {
    #[serde(flatten)]
    dispatch: Dispatch,
    observed_model: Option<String>,
    usable: bool,
    assurance: Assurance,
}

/// Follows from how the facts were obtained, and is never read from a bundle, so it cannot rise.
#[derive(Debug, Clone, Copy, Serialize)]
struct Assurance {
    target: Tier,
    /// Which model was requested.
    model: Tier,
    /// Which model answered. For that there is only the host's word.
    effective_model: Tier,
    topology: Tier,
    authority: Tier,
    execution_result: Tier,
}

const ASSURANCE: Assurance = Assurance {
    target: Tier::ControllerObserved,
    model: Tier::ControllerObserved,
    effective_model: Tier::SelfReported,
    topology: Tier::ControllerObserved,
    authority: Tier::ControllerObserved,
    execution_result: Tier::ControllerObserved,
};

impl Projection {
    /// `None` if the run has not ended.
    pub(super) fn of(machine: &Machine) -> Option<Self> {
        let review = machine.summary()?;
        let last = machine.events().iter().rfind(|event| matches!(event, Event::Reviewed(_)));
        let final_dispatch = (last.into_iter().flat_map(Event::executions))
            .map(|execution| Observed {
                dispatch: execution.dispatch.clone(),
                observed_model: execution.observed_model.clone(),
                usable: execution.fault().is_none(),
                assurance: ASSURANCE,
            })
            .collect();
        Some(Self { review, final_dispatch })
    }
}

/// Every file but the signatures.
pub fn render(machine: &Machine, first: &Snapshot) -> Files {
    let mut files = Files::new();
    let mut add = |path: &str, bytes: Vec<u8>| files.insert(RepoPath::known(path), bytes);
    // A checkout that converted line endings would otherwise break a committed bundle.
    add(".gitattributes", b"* -text\n".into());
    add(PLAN, pretty(machine.plan()));
    add(CANDIDATE, pretty(&first.files));
    add("terminal.json", pretty(&Projection::of(machine)));
    for (index, event) in machine.events().iter().enumerate() {
        let name = format!("{STEPS}/{:04}-{}", index + 1, event.name());
        add(&format!("{name}.json"), pretty(event));
        if let Event::Revised(revision) = event
            && !revision.patch.bytes().is_empty()
        {
            add(&format!("{name}.patch"), revision.patch.bytes().into());
            add(&format!("{name}-undo.patch"), revision.undo.bytes().into());
        }
    }
    if machine.is_witnessed() {
        files.extend(receipts(machine.plan()));
    }
    let digests = files.iter().map(|(path, bytes)| (path.clone(), digest::sha256(bytes))).collect();
    let manifest = Manifest {
        contract: CONTRACT.into(),
        schema_version: machine.plan().version,
        files: digests,
    };
    files.insert(RepoPath::known(MANIFEST), pretty(&manifest));
    files
}

/// The two documents that are signed before anything is dispatched.
pub fn receipts(plan: &Plan) -> Files {
    let roles = plan.routes.iter().map(|(role, route)| {
        json!({
            "access": if *role == Role::Reviser { "edits-a-copy" } else { "read-only" },
            "isolation": "own-process-and-copy",
            "role": role,
            "target": route.target,
        })
    });
    let claims = [
        ("model-selection", json!(plan.routes)),
        ("topology", json!({"allow_write": plan.allow_write, "roles": roles.collect::<Vec<_>>()})),
    ];
    let receipt = |(name, claim)| {
        let mut document = json!({
            "assurance": Tier::ControllerObserved,
            "candidate": plan.candidate,
            "claim": claim,
            "contract": format!("truthmark-{name}-receipt"),
            "plan_sha256": digest::sha256(pretty(plan)),
            "schema_version": plan.version,
        });
        // The bytes must not depend on which features of `serde_json` other crates turn on.
        document.sort_all_objects();
        (RepoPath::known(&format!("{RECEIPTS}/{name}.json")), pretty(&document))
    };
    claims.into_iter().map(receipt).collect()
}

fn pretty(document: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(document).expect("evidence is plain data");
    bytes.push(b'\n');
    bytes
}
