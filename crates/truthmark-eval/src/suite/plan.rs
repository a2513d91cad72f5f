//! Which trials a run is made of.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use truthmark_repo::{Folder, Result, Snapshot, digest, read_named};

use crate::catalog::Scenario;
use crate::fixture::Change;
use crate::skills::{Arm, SkillSource};
use crate::trial::Slot;
use crate::verdict::word;

/// The arms of one scenario are next to each other, so that a slow hour weighs on all alike.
pub fn slots<'a>(scenarios: &'a [Scenario], arms: &BTreeSet<Arm>, repeats: usize) -> Vec<Slot<'a>> {
    let (mut slots, mut counts) = (Vec::new(), BTreeMap::new());
    for scenario in scenarios.iter().flat_map(|scenario| std::iter::repeat_n(scenario, repeats)) {
        // A scenario that is listed twice has twice the repeats.
        let repeat = *counts.entry(scenario.name()).and_modify(|count| *count += 1).or_insert(1);
        for &arm in arms {
            slots.push(Slot { index: slots.len(), scenario, arm, repeat });
        }
    }
    slots
}

/// The same on every machine that has the same catalog and skills.
pub fn identity(slots: &[Slot]) -> Result<String> {
    let (mut lines, mut inputs) = (Vec::new(), BTreeSet::<&Path>::new());
    for Slot { scenario, arm, .. } in slots {
        lines.push(format!("{} {} {}", scenario.name(), word(arm), scenario.digest));
        let changes = [&scenario.fixture, &scenario.baseline, &scenario.setup];
        inputs.extend(changes.into_iter().flatten().filter_map(Change::path));
        inputs.extend(scenario.paths.hidden_tests.as_deref());
        inputs
            .extend(scenario.paths.ledger.as_deref().filter(|p| *arm == Arm::Ledger && p.exists()));
        for source in scenario.skills.of(*arm) {
            match source {
                SkillSource::Folder(path) => _ = inputs.insert(path),
                built_in => lines.push(format!("{built_in:?} {}", env!("CARGO_PKG_VERSION"))),
            }
        }
    }
    let content = |path: &Path| match path.is_dir() {
        true => Ok(Snapshot::of_folder(&Folder::open(path)?)?.identity()),
        false => read_named(path).map(digest::sha256),
    };
    lines.extend(inputs.into_iter().map(content).collect::<Result<BTreeSet<_>>>()?);
    Ok(digest::sha256(lines.join("\n")))
}
