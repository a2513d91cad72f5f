//! Whether the checkout bears out a report that says `completed`.

use truthmark_check::Scope;
use truthmark_docs::Project;
use truthmark_repo::{Category, Changes, Diagnostic, Result, Rule};

use super::form::OWNERSHIP;
use super::parse::{Report, words};
use super::{Validation, cited};
use crate::install;

pub const UNFINISHED: Rule = Rule {
    code: "report-unfinished",
    category: Category::Report,
    summary: "Truth Sync is reported as completed while an error of the change stands",
    explanation: "The change leaves a doc line false, or brings another error of `truthmark \
        check`, such as a broken link. Errors that the base has too do not count.",
    help: "mend it and validate again, or report `blocked` with the reason",
};

pub const UNKNOWN_AREA: Rule = Rule {
    code: "report-area-unknown",
    category: Category::Report,
    summary: "A report cites an area that does not exist",
    explanation: "An entry under `Ownership reviewed` opens with a name that no route file gives \
        to an area.",
    help: "give the area's heading in the routes, or write `None` if no area owns the code",
};

/// A longer start is a sentence, and names nothing.
const MAX_NAME_WORDS: usize = 4;

/// Words around an area's name, as in "the Auth area" and "Routes reviewed".
const FILLERS: [&str; 12] = [
    "the",
    "area",
    "areas",
    "route",
    "routes",
    "routing",
    "index",
    "owner",
    "ownership",
    "reviewed",
    "checked",
    "confirmed",
];

pub fn check_change(
    report: &Report<'_>,
    project: &Project<'_>,
    changes: &Changes,
    validation: &mut Validation,
) -> Result<()> {
    let findings =
        truthmark_check::findings(project, Scope::NewOnly(changes), install::findings)?.reported;
    let unfinished = |error: &Diagnostic| {
        let fault =
            if error.category == Category::Drift { "is still false" } else { "has an error" };
        let message = format!("{} {fault}: {}", error.place().unwrap_or_default(), error.message);
        report.mark(UNFINISHED.error(message), &report.headline)
    };
    let errors = findings.iter().filter(|finding| finding.is_error());
    validation.record("the change leaves no false line and no new error", errors.map(unfinished));
    validation.diagnostics.extend(
        findings.into_iter().filter(|it| !it.is_error() && it.category == Category::Claims),
    );
    Ok(())
}

pub fn check_areas(report: &Report<'_>, project: &Project<'_>, validation: &mut Validation) {
    let areas = project.routes.areas.iter();
    let names = areas.flat_map(|area| [Some(&area.name), Some(&area.key), area.parent.as_ref()]);
    let names: Vec<_> = names.flatten().map(|name| format!(" {} ", words(name))).collect();
    let is_unknown = |name: &&str| {
        let plain = words(name);
        let telling = plain.split_whitespace().filter(|word| !FILLERS.contains(word)).count();
        let is_path = name.contains(['/', '.']);
        (1..=MAX_NAME_WORDS).contains(&telling)
            && !is_path
            && !cited::is_denial(name)
            && !plain.contains("documented")
            && !names.iter().any(|known| format!(" {plain} ").contains(known))
    };
    let mut unknown = Vec::new();
    for item in report.section(OWNERSHIP) {
        let mut starts =
            item.text.split([':', '(', ';', '—', '–', '→']).flat_map(|it| it.split(" - "));
        // "Area: Auth" names it after the colon.
        let start =
            starts.find(|it| words(it).split_whitespace().any(|word| !FILLERS.contains(&word)));
        let listed = start.into_iter().flat_map(|start| start.split(',').take(1));
        let listed = listed.map(|name| name.trim_matches([' ', '`', '*', '"', '.']));
        unknown.extend(listed.filter(is_unknown).map(|name| {
            report.mark(UNKNOWN_AREA.error(format!("there is no area `{name}`")), item)
        }));
    }
    validation.record("every area that it cites exists", unknown);
}
