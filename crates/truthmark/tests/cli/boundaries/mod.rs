//! The finish hook, leases, reports and `workflow status`.

mod claims;
mod hook;
mod lease;
mod lease_baseline;
mod lease_report;
mod skills;
mod status;
mod validate;

use truthmark_testkit::{Run, TestRepo};

use crate::Truthmark;

const CODE: &str = "src/auth/session.ts";
const DOC: &str = "docs/truthmark/engineering/auth.md";
const OTHER_CODE: &str = "src/billing/refund.ts";
const OTHER_DOC: &str = "docs/truthmark/engineering/billing.md";
const ROUTES: &str = "docs/truthmark/routes/areas.md";
const CONFIG: &str = ".truthmark/config.yml";
const LEASE: &str = "../lease.yml";

fn area(name: &str, doc: &str, surface: &str) -> String {
    format!(
        "\n## {name}\n\nTruth documents:\n- {doc}\n\nCode surface:\n- {surface}\n\n\
        Update truth when:\n- it changes\n"
    )
}

/// Two areas, Auth and Billing, committed on `main`.
fn project() -> TestRepo {
    let (auth, billing) =
        (area("Auth", DOC, "src/auth/**"), area("Billing", OTHER_DOC, "src/billing/**"));
    TestRepo::with(&[
        (CONFIG, "version: 2\ntruthmark:\n  workspace: docs/truthmark\n"),
        (ROUTES, &format!("# Areas\n{auth}{billing}")),
        (
            CODE,
            "export const SESSION_MINUTES = 30;\nexport function isOver(age) { return age > 0; }\n",
        ),
        (DOC, "# Auth\n\n`SESSION_MINUTES` defaults to 30.\n"),
        (OTHER_CODE, "export function refund(sum) { return -sum; }\n"),
        (OTHER_DOC, "# Billing\n\nA refund returns the whole sum.\n"),
        ("README.md", "# Shop\n"),
        (".gitignore", "*.log\n"),
    ])
}

fn on_branch() -> TestRepo {
    let repo = project();
    repo.git(&["switch", "-qc", "topic"]);
    repo
}

/// Runs a command line whose arguments hold no spaces.
fn run(repo: &TestRepo, line: &str) -> Run {
    repo.truthmark(&line.split_whitespace().collect::<Vec<_>>())
}

/// Issues a Sync lease for the shard `auth`, and saves it beside the repository.
fn issue(repo: &TestRepo, arguments: &str) {
    let line = format!("lease issue --workflow truthmark-sync --shard auth {arguments}");
    repo.write(LEASE, run(repo, &line).expect(0).stdout);
}

fn verify(repo: &TestRepo, arguments: &str) -> Run {
    run(repo, &format!("lease verify {LEASE} --json {arguments}"))
}

fn worker_report(files: &str) -> String {
    format!(
        "status: completed\nworker: truth_doc_writer\nworkflow: truthmark-sync\nshard: auth\n\
        filesChanged: [{files}]\nclaimsChecked: [a claim]\nevidenceChecked: [{CODE}]\n\
        offLeaseChanges: []\nblockers: []\nnotes: []\n"
    )
}
