//! The frontmatter of a doc in a lane.

use serde_json::Value;
use truthmark_repo::yaml::YamlError;
use truthmark_repo::{Category, Diagnostic, Rule};

use crate::markdown::{Document, Frontmatter};
use crate::{DocKind, FrontmatterKeys, Lane, Project, spelling};

const RELATIONS: [&str; 3] = ["realized_by", "realizes", "depends_on"];

pub(super) fn check(
    project: &Project<'_>,
    doc: &Document,
    parsed: &Result<Frontmatter, YamlError>,
) -> Vec<Diagnostic> {
    let frontmatter = match parsed {
        Ok(frontmatter) => frontmatter,
        Err(error) => return vec![error.diagnostic(&INVALID, &doc.source, 0)],
    };
    let mut findings = missing_keys(&project.config.frontmatter, doc, frontmatter);
    let routed = project.routes.kind_of(&doc.path);
    let kind = routed
        .or_else(|| DocKind::parse(frontmatter.text("truth_kind")?))
        .or_else(|| DocKind::of_path(project.workspace(), &doc.path));
    let mut judge = |key: &str, verdict: &dyn Fn(&str) -> Option<Diagnostic>| {
        let text = frontmatter.get(key).map(|value| match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        let finding = text.and_then(|text| verdict(&text));
        findings.extend(finding.map(|finding| finding.at(&doc.source, frontmatter.range_of(key))));
    };
    judge("truth_kind", &|stated| check_kind(stated, routed));
    judge("truth_lane", &|stated| check_lane(stated, kind));
    judge("last_reviewed", &check_date);
    for key in RELATIONS {
        judge(key, &|_| Some(RELATION.error(format!("`{key}` has no effect in frontmatter"))));
    }
    findings
}

/// Each required key is a debt of its own, which `--new-only` can see paid.
fn missing_keys(
    keys: &FrontmatterKeys,
    doc: &Document,
    frontmatter: &Frontmatter,
) -> Vec<Diagnostic> {
    let is_absent = |key: &&String| frontmatter.get(key).is_none();
    let lacks = |keys: &str| format!("the frontmatter lacks `{keys}`");
    let required = keys.required.iter().filter(is_absent).map(|key| KEY_MISSING.error(lacks(key)));
    let recommended =
        keys.recommended.iter().filter(is_absent).filter(|key| !keys.required.contains(key));
    let recommended: Vec<_> = recommended.map(String::as_str).collect();
    let review =
        (!recommended.is_empty()).then(|| KEY_MISSING.review(lacks(&recommended.join("`, `"))));
    required.chain(review).map(|finding| finding.at_line(&doc.source, 1)).collect()
}

fn check_kind(stated: &str, routed: Option<DocKind>) -> Option<Diagnostic> {
    let Some(kind) = DocKind::parse(stated) else {
        let advice = spelling::advice(stated, &DocKind::ALL.map(DocKind::as_str));
        return Some(VALUE.error(format!("`{stated}` is not a kind")).with_help(advice));
    };
    let routed = routed.filter(|routed| *routed != kind)?.as_str();
    Some(CONFLICT.error(format!("the doc says `{stated}`, but its route makes it `{routed}`")))
}

fn check_lane(stated: &str, kind: Option<DocKind>) -> Option<Diagnostic> {
    let Some(lane) = Lane::parse(stated) else {
        let advice = spelling::advice(stated, &Lane::ALL.map(Lane::as_str));
        return Some(VALUE.error(format!("`{stated}` is not a lane")).with_help(advice));
    };
    let kind = kind.filter(|kind| kind.lane() != lane)?.as_str();
    let finding = CONFLICT.error(format!("a doc of kind `{kind}` is not in the {stated} lane"));
    Some(finding.with_help("remove `truth_lane`: the kind decides the lane"))
}

fn check_date(stated: &str) -> Option<Diagnostic> {
    let day = stated.split(['T', ' ']).next().unwrap_or_default();
    let parts: Vec<_> = day.split('-').map(|part| part.parse::<u16>().ok()).collect();
    let is_date = matches!(parts[..], [Some(1970..=9999), Some(1..=12), Some(1..=31)]);
    let finding = VALUE.review(format!("`last_reviewed` is `{stated}`, which is not a date"));
    (!is_date).then(|| finding.with_help("write the date as YYYY-MM-DD"))
}

pub(super) const RULES: &[&Rule] = &[&INVALID, &KEY_MISSING, &VALUE, &CONFLICT, &RELATION];

const INVALID: Rule = Rule {
    code: "frontmatter-invalid",
    category: Category::Frontmatter,
    summary: "A doc's frontmatter is not a YAML mapping",
    explanation: "The text between the two `---` lines at the top of a truth doc must be YAML keys \
        and values. Otherwise its kind and its sources cannot be read.",
    help: "correct the YAML",
};

const KEY_MISSING: Rule = Rule {
    code: "frontmatter-missing",
    category: Category::Frontmatter,
    summary: "A doc lacks a frontmatter key that the config asks for",
    explanation: "In the two lanes, a key under `frontmatter.required` that is absent is an error, \
        and one under `frontmatter.recommended` a review.",
    help: "add the key, or remove it from `frontmatter` in the config",
};

const VALUE: Rule = Rule {
    code: "frontmatter-value",
    category: Category::Frontmatter,
    summary: "A frontmatter key has a value that it cannot take",
    explanation: "`truth_kind` must be one of the seven kinds, `truth_lane` one of the two lanes, \
        and `last_reviewed` a date.",
    help: "correct the value",
};

const CONFLICT: Rule = Rule {
    code: "frontmatter-conflict",
    category: Category::Frontmatter,
    summary: "A doc's kind or lane contradicts its route",
    explanation: "A route states a doc's kind, or infers it from the doc's folder, and the kind \
        decides the lane. Frontmatter that says otherwise leaves readers and tools at odds.",
    help: "change `truth_kind`, or give the route's entry this `kind`",
};

const RELATION: Rule = Rule {
    code: "frontmatter-relation",
    category: Category::Frontmatter,
    summary: "A doc declares a relation in its frontmatter",
    explanation: "`realized_by`, `realizes` and `depends_on` are read only from route files, so that \
        there is one place to look.",
    help: "move the key to the doc's entry in the route file",
};
