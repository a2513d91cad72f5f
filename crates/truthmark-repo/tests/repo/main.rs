//! The crate against real repositories, folders and processes.

mod base;
mod changes;
mod folder;
mod layouts;
mod process;
mod repair;
mod sharing;
mod snapshot;

use truthmark_repo::{Repo, Side};
use truthmark_testkit::TestRepo;

fn open(repo: &TestRepo) -> Repo {
    Repo::discover(repo.root()).unwrap()
}

/// Each change as `Status path`, or `Renamed old -> new`.
fn changed(repo: &Repo, base: Option<&str>, side: Side) -> Vec<String> {
    let (_, changes) = repo.compare(base, side).unwrap();
    let describe = |change: &truthmark_repo::Change| {
        let from = change.previous_path().map(|path| format!("{path} -> ")).unwrap_or_default();
        format!("{:?} {from}{}", change.status(), change.path)
    };
    changes.files.iter().map(describe).collect()
}
