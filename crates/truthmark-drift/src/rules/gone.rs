//! A doc names something that the code no longer has anywhere.

use truthmark_facts::Kind;
use truthmark_repo::{Category, Rule};

use super::meaning::meaning;
use super::remains::{Remains, remains};
use super::{Finding, Scene, report_loss};
use crate::code::{Loss, Origin, Standing, is_member};
use crate::doc::Mention;
use crate::guard::{Belief, argument, built, example, foreign, mirror, passed, positional, reader};
use crate::name;

pub const GONE: Rule = Rule {
    code: "drift-gone",
    category: Category::Drift,
    summary: "A doc names something that is gone from the code",
    explanation: "A symbol, flag, environment variable, config key or target left the code. A \
        name that survives only in comments, messages or tests is gone. It is a review if the code \
        only used the name, or if the word lives on without its declaration.",
    help: "",
};

pub const RENAMED: Rule = Rule {
    code: "drift-renamed",
    category: Category::Drift,
    summary: "A doc uses the old name of something",
    explanation: "A declaration left the code, and the same declaration came under another name.",
    help: "",
};

pub fn check<'p>(scene: &Scene, mention: &Mention<'p>, losses: &[Loss]) -> Option<Finding<'p>> {
    let meant = losses.iter().filter_map(|loss| Some((loss, meaning(mention, loss)?)));
    let (loss, (mention, fit)) = meant.rev().max_by_key(|(_, (_, fit))| *fit)?;
    let old = &loss.pair.before;
    let is_declared = loss.origin() == Origin::Declared && old.standing == Standing::Code;
    let is_member = loss.declaration.is_some_and(is_member);
    let is_renamed = || loss.successor(scene.pairs).is_some_and(|new| new.is_certain);
    let (belief, what) = match remains(scene, &mention, loss) {
        Remains::Nothing => (Belief::Sure, "is gone from the code"),
        Remains::Settings => (Belief::sure_if(is_declared), "is gone from the code"),
        Remains::Uses if is_declared && (!is_member || name::is_code_shaped(loss.name)) => {
            (Belief::sure_if(!is_member && is_renamed()), "is no longer declared anywhere")
        }
        Remains::Uses | Remains::Declaration => return None,
    };
    let ownership = match loss.kind() {
        Some(Kind::Target) => Belief::only_if(!reader::is_readers_script(&mention)),
        Some(Kind::Command) => argument::belief(&mention, old, scene.identity()),
        _ if example::defines_itself(&mention) && !example::supplies(&mention, loss) => Belief::No,
        _ => foreign::belief(&mention, old, scene.identity()),
    };
    let is_distinct = name::is_code_shaped(loss.name);
    let may_hold = || {
        built::is_fragment(&mention)
            || example::declares_flag(&mention)
            || example::reads_variable(&mention)
            || mirror::is_mirrored(&mention, loss, scene.identity())
    };
    let belief = (fit.and(belief)?.and(ownership)?.and(passed::belief(&mention, losses)))?
        .and(if is_distinct { Belief::Sure } else { positional::belief(&mention, loss) })?
        .and(Belief::sure_if(!may_hold()))?
        .and(scene.against_other_sources(&mention, loss))?;
    report_loss(scene, &mention, loss, belief, &GONE, what)
}
