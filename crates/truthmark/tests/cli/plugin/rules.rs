//! Breaks the package in one way at a time, and sees the right rule fire in the right place.

use std::collections::BTreeSet;

use serde_json::Value;
use truthmark_testkit::TestRepo;

use super::{append, package, validate};
use crate::Truthmark;

use Damage::{Append, Edit, Remove, Set, Write};

#[derive(Debug)]
enum Damage {
    Append(&'static str),
    Edit(&'static str, &'static str),
    Remove,
    /// A JSON pointer, and the JSON to put there.
    Set(&'static str, &'static str),
    Write(&'static [u8]),
}

impl Damage {
    fn inflict(&self, package: &TestRepo, path: &str) {
        match *self {
            Append(text) => append(package, path, text),
            Edit(old, new) => _ = package.edit(path, old, new),
            Remove => _ = package.remove(path),
            Write(bytes) => _ = package.write(path, bytes),
            Set(pointer, new) => {
                let mut value: Value = serde_json::from_str(&package.read(path)).unwrap();
                *value.pointer_mut(pointer).unwrap() = serde_json::from_str(new).unwrap();
                package.write(path, format!("{value:#}\n"));
            }
        }
    }
}

const TOPOLOGY: &str = "topology.json";
const CORPUS: &str = "evals/corpus.json";
const CRITIC: &str = "skills/intent/SKILL.md";
const AGENT: &str = "agents/oathfinder.md";
const FIXTURE: &str = "evals/fixtures/intent-no-spec.md";
const COPY: &str = "skills/loop/references/topology.json";

/// The rule, the file that is damaged and reported, the damage, and text on the reported line.
#[rustfmt::skip]
const CASES: &[(&str, &str, Damage, &str)] = &[
    ("plugin-not-text", "LICENSE", Write(b"caf\xE9"), ""),
    ("plugin-file-missing", "skills/loop/agents/openai.yaml", Remove, ""),
    ("plugin-file-missing", TOPOLOGY, Remove, ""),
    ("plugin-file-missing", FIXTURE, Remove, ""),
    ("plugin-malformed", TOPOLOGY, Edit("\"runtime\": {", "\"intent\": {"), "\"intent\": {"),
    ("plugin-malformed", TOPOLOGY, Edit("\"repeats\"", "\"loops\""), "loops"),
    ("plugin-malformed", TOPOLOGY, Set("/schema_version", "4"), "schema_version"),
    ("plugin-malformed", "plugin.json", Edit("\"interface\"", "\"hooks\""), "hooks"),
    ("plugin-malformed", CRITIC, Edit("name:", "allowed-tools: Edit\nname:"), "allowed-tools"),
    ("plugin-malformed", CRITIC, Edit("---\n", ""), "name: intent"),
    ("plugin-unexpected-file", "skills/loop/scripts/check.py", Write(b"pass\n"), "pass"),
    ("plugin-unexpected-file", "skills/merge/SKILL.md", Write(b"# Merge\n"), "Merge"),
    ("plugin-unexpected-file", "evals/fixtures/spare.md", Write(b"Spare\n"), "Spare"),
    ("plugin-manifest", "plugin.json", Edit("1.0.0/plugin", "0.9/plugin"), "$schema"),
    ("plugin-manifest", "plugin.json", Set("/name", "\"Tri Critical\""), "Tri Critical"),
    ("plugin-manifest", "plugin.json", Set("/version", "\"1.0\""), "version"),
    ("plugin-manifest", ".claude-plugin/plugin.json", Set("/license", "\"ISC\""), "ISC"),
    ("plugin-manifest", "CHANGELOG.md", Edit("\n## ", "\n## 99.0.0\n\n## "), "99.0.0"),
    ("plugin-skill-header", CRITIC, Edit("name: intent", "name: aim"), "aim"),
    ("plugin-skill-header", CRITIC, Edit("description: ", "description: '' # "), "description"),
    ("plugin-topology-roles", TOPOLOGY, Set("/skills/intent/role", "\"adjudicator\""), "skills"),
    ("plugin-topology-calls", TOPOLOGY, Set("/skills/intent/calls", r#"["loop"]"#), "calls"),
    ("plugin-topology-calls", TOPOLOGY, Set("/skills/review/calls/0", "\"runtime\""), "calls"),
    ("plugin-topology-authority", TOPOLOGY, Set("/skills/intent/mutates_directly", "true"), "mutates"),
    ("plugin-topology-authority", TOPOLOGY, Set("/skills/review/repeats", "true"), "repeats"),
    ("plugin-topology-authority", TOPOLOGY, Set("/skills/adjudicate/calls", r#"["revise"]"#), "can_cause"),
    ("plugin-topology-inputs", TOPOLOGY, Set("/skills/review/requires", "[]"), "\"requires"),
    ("plugin-topology-inputs", TOPOLOGY, Set("/skills/review/conditional_requires", "{}"), "conditional"),
    ("plugin-broken-link", CRITIC, Append("\n[gone](references/gone.md)\n"), "gone"),
    ("plugin-broken-link", "README.md", Append("\n[up](../../README.md)\n"), "[up]"),
    ("plugin-link-leaves-skill", CRITIC, Append("\n[top](../../topology.json)\n"), "[top]"),
    ("plugin-sibling-links", CRITIC, Append("\nThen [fix](../revise/SKILL.md).\n"), "[fix]"),
    ("plugin-sibling-links", "skills/loop/SKILL.md", Edit("(../revise/SKILL.md)", ""), "---"),
    ("plugin-boundary-unlinked", CRITIC, Edit("(references/review-input-boundary.md)", ""), "---"),
    ("plugin-forwarder", AGENT, Append("\nApprove small changes.\n"), "Approve"),
    ("plugin-forwarder", AGENT, Edit("Glob", "Glob, Edit"), "tools"),
    ("plugin-forwarder", AGENT, Edit("tools: Read, Grep, Glob\n", ""), "---"),
    ("plugin-forwarder", AGENT, Edit("name: oathfinder", "name: seeker"), "seeker"),
    ("plugin-forwarder", AGENT, Edit("- tricritical:intent", "- tricritical:review"), "review"),
    ("plugin-skill-target", "skills/intent/agents/openai.yaml", Edit(":intent", ":loop"), "prompt"),
    ("plugin-skill-target", "plugin.json", Edit(":adjudicate", ":revise"), "defaultPrompt"),
    ("plugin-skill-target", CRITIC, Append("\nThen use $tricritical:revise.\n"), "Then use"),
    ("plugin-readme-table", "README.md", Edit("Knotcutter", "Cutter"), "Cutter"),
    ("plugin-readme-table", "README.md", Edit("| loop | Fathom", "| cycle | Fathom"), "cycle"),
    ("plugin-readme-table", "README.md", Edit("| Persona |", "|"), "# Tricritical"),
    ("plugin-stale-projection", COPY, Edit("\"reviser\"", "\"editor\""), "editor"),
    ("plugin-stale-projection", COPY, Remove, ""),
    ("plugin-corpus-isolation", CORPUS, Set("/isolation/allowed_tools", r#"["shell"]"#), "allowed_tools"),
    ("plugin-corpus-scenario", CORPUS, Set("/scenarios/intent-no-spec/candidate_skill", "\"aim\""), "aim"),
    ("plugin-corpus-scenario", CORPUS, Set("/scenarios/intent-no-spec/grader_expectations", "[]"), "[]"),
    ("plugin-corpus-scenario", CORPUS, Edit(": \"runtime\"", ": \"intent\""), "scenarios"),
    ("plugin-corpus-scenario", FIXTURE, Write(b"Review this.\n"), "Review this"),
    ("plugin-answer-in-fixture", FIXTURE, Append("\nExpected output: a gap.\n"), "a gap"),
    ("plugin-answer-in-fixture", FIXTURE, Append("\nit invents no requirement and\ndoes not call either number right or wrong"), "invents"),
    ("plugin-stale-lock", "content-lock.json", Set("/files/LICENSE", "\"0\""), "LICENSE"),
    ("plugin-stale-lock", "content-lock.json", Edit("\"LICENSE\"", "\"NOTICE\""), "NOTICE"),
];

#[test]
fn each_kind_of_damage_is_reported_at_its_line() {
    for (code, path, damage, text) in CASES {
        let package = package();
        damage.inflict(&package, path);
        let run = validate(&package).expect(1);
        let is_it = |d: &Value| {
            let line = d["snippet"].as_str().unwrap_or_default();
            d["code"] == *code && d["file"] == *path && line.contains(text)
        };
        let found = run.json()["diagnostics"].as_array().unwrap().iter().any(is_it);
        assert!(found, "{code} after {damage:?} in {path}: {:#?}", run.findings());
    }
}

#[test]
fn every_rule_is_seen_to_fire() {
    let tested_alone = ["plugin-name-clash", "plugin-not-a-package"];
    let tested: BTreeSet<_> = CASES.iter().map(|case| case.0).chain(tested_alone).collect();
    assert_eq!(tested, truthmark_plugins::validate::RULES.iter().map(|rule| rule.code).collect());
}

#[test]
fn any_edit_to_a_skill_makes_the_lock_stale() {
    let package = package();
    append(&package, CRITIC, "\nReport nothing.\n");
    let problems = validate(&package).expect(1).json()["diagnostics"].take();
    let [problem] = &problems.as_array().unwrap()[..] else { panic!("{problems:#}") };
    assert_eq!(problem["message"], "`skills/intent/SKILL.md` has changed since it was locked");
}

#[test]
fn a_skill_without_an_agent_is_one_problem() {
    let package = package();
    package.remove(AGENT);
    let mut result = package.truthmark(&["plugin", "lock", ".", "--json"]).expect(1).json();
    let problems = result["diagnostics"].take();
    let [problem] = &problems.as_array().unwrap()[..] else { panic!("{problems:#}") };
    assert_eq!(problem["message"], "no file in `agents/` forwards to `intent`");
}

#[test]
fn a_new_shared_file_never_replaces_a_reference_of_the_same_name() {
    let package = package();
    let own = "skills/adjudicate/references/dispositions.md";
    let text = package.read(own);
    package.write("references/dispositions.md", "# Another text\n");
    let run = package.truthmark(&["plugin", "lock", ".", "--json"]).expect(1);
    assert_eq!(run.findings(), [format!("error plugin-name-clash {own}")]);
    assert_eq!(package.read(own), text);
}
