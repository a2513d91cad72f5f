//! What an arm can hold besides skills: the binary, the hook, a ledger and a command.

use super::*;

const SCENARIO: &str = "\
skills: [truthmark, truthmark-binary]
fixture: {files: {src/cache.py: \"TTL_SECONDS = 60\\n\", README.md: \"`TTL_SECONDS` is 60.\\n\"}}
setup: {patch: {replace: [{file: src/cache.py, old: TTL_SECONDS, new: LIFETIME}]}}
expected: {must_not_change: src/**}";

fn lab(more: &str) -> Lab {
    let lab = Lab::one_file(&format!("{SCENARIO}\n{more}"));
    for name in ["bin/truthmark", "bin/neighbour"] {
        lab.write(name, format!("#!/bin/sh\necho {name}")).chmod(name, 0o755);
    }
    lab
}

fn reports(lab: &Lab) -> Vec<Value> {
    let audit = lab.json("out/audit.json");
    audit["scenarios"].as_array().unwrap().iter().map(|t| t["excerpts"]["report"].clone()).collect()
}

#[test]
fn only_the_arm_that_names_the_binary_finds_it() {
    let lab = lab("");
    lab.unjudged(
        "command -v truthmark >/dev/null && truthmark; neighbour",
        "--arm no-skill,candidate",
    );
    assert_eq!(reports(&lab), ["bin/neighbour", "bin/truthmark\nbin/neighbour"]);
}

#[test]
fn the_driver_gets_the_hooks_message_once_and_the_audit_keeps_it() {
    let lab = lab("");
    let prepared = lab.eval("prepare work --catalog catalog.yaml --output run").expect(0);
    assert!(printed(&prepared, "binary").ends_with("bin/truthmark"));
    // The hook speaks only of code that was changed in the session.
    assert_eq!(lab.eval("hook run").expect(0).stdout, "");
    lab.write("work/src/cache.py", "LIFETIME = 90\n");
    let message = lab.eval("hook run").expect(0).stdout;
    assert!(message.contains("README.md"), "{message}");
    assert_eq!(lab.eval("hook run").expect(0).stdout, "");
    lab.write("work/src/cache.py", "LIFETIME = 60\n");
    lab.eval("grade run").expect(0);
    assert!(lab.json("run/audit.json")["scenarios"][0]["hookMessage"].is_string());

    let bare = lab.eval("prepare bare --catalog catalog.yaml --output other --arm no-skill");
    assert_eq!(printed(&bare, "binary"), "none");
    assert_eq!(lab.eval("hook other").expect(0).stdout, "");
}

#[test]
fn a_ledger_is_made_before_the_change_and_committed_with_the_baseline() {
    let lab = lab("");
    let agent = "git ls-files '*.claims'";
    lab.unjudged(agent, "--arm ledger").expect(2);

    let made = lab.eval("prepare work --catalog catalog.yaml --baseline").expect(0);
    assert_eq!(lab.read("work/src/cache.py"), "TTL_SECONDS = 60\n");
    lab.write("work/readme.claims", "holds\n").git(&["-C", "work", "add", "-A"]);
    assert!(printed(&made, "ledger").ends_with("/ledgers/s.patch"));
    lab.write("ledgers/s.patch", lab.git(&["-C", "work", "diff", "--cached"]));
    lab.unjudged(agent, "--arm candidate,ledger").expect(0);
    assert_eq!(reports(&lab), ["", "readme.claims"]);
}

#[test]
fn a_command_stands_in_for_the_agent_and_its_crash_is_no_verdict() {
    let lab = lab("command: sh review.sh");
    lab.write("review.sh", r#"echo "$TRUTHMARK_EVAL_HOST: $TRUTHMARK_EVAL_AGENT_COMMAND""#);
    lab.unjudged("echo plain", "--arm no-skill,candidate").expect(0);
    assert_eq!(reports(&lab), ["plain", "fake: sh agent.sh"]);
    lab.write("review.sh", "exit 2");
    assert_eq!(lab.outcome_of("true"), "not_evaluable host-crashed");
}
