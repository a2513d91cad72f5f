//! Any bytes, as a workflow's report, a worker's report, a lease and a list of changed files.

#![no_main]

use std::sync::LazyLock;

use truthmark_fuzz::Fixture;
use truthmark_repo::{RepoPath, Source};
use truthmark_workflows::lease;
use truthmark_workflows::report::{self, Checkout, ReportKind};

const FILES: [&str; 2] = ["docs/auth.md", "src/auth.ts"];

static FIXTURE: LazyLock<Fixture> =
    LazyLock::new(|| Fixture::new(&FILES.map(|path| (path, "one\ntwo\n")), |_| {}));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::decode("report", bytes);
    let changed = FILES.map(RepoPath::known);
    let checkout = Checkout { folder: FIXTURE.tree.repo().folder(), changed: &changed };
    for kind in [ReportKind::Sync, ReportKind::Document] {
        report::validate(kind, &source, Some(&checkout));
    }
    let _ = lease::Lease::read(&source);
    let _ = lease::validate(None, &source, &Source::new("list", FILES.join("\n")));
    let _ = lease::validate(None, &source, &source);
});
