//! Past a stated limit, input is split, named or refused. It is never cut in silence.

use super::{CALC, Case, FIXED, ending, result};

#[test]
fn a_large_change_is_split_or_refused_but_never_cut() {
    let case = Case::new();
    let lines = |count| (0..count).map(|n| format!("{n:099}\n")).collect::<String>();
    case.write(CALC, FIXED).write("big.txt", lines(2000));
    case.script("critic-intent", "cat \"$here/critic-intent.prompt\" >>\"$here/all\"; report");
    assert_eq!(ending(&case.review(&[])), "0 independent: reported");
    assert_eq!(case.ran().len(), 6);
    assert_eq!(case.read("../agent/all").lines().filter(|l| l.starts_with("+000")).count(), 2000);

    for content in [lines(40_000), "x".repeat(500_000)] {
        case.write("big.txt", content);
        assert_eq!(case.review(&[]).expect(2).findings(), ["error review-too-large"]);
    }
    assert_eq!(case.ran().len(), 6);
}

#[test]
fn routed_docs_past_40_kb_are_only_named() {
    let case = Case::new();
    case.route_to(&["a.md", "b.md"]).write("a.md", "a".repeat(40_000)).write("b.md", "b");
    case.commit("docs").write(CALC, FIXED);
    case.review(&[]).expect(0);
    let docs = &case.input("critic-intent")["truth_docs"];
    assert!(docs[0]["text"].is_string() && docs[1]["path"] == "b.md" && docs[1]["text"].is_null());
}

#[test]
fn drift_findings_past_200_are_counted() {
    let case = Case::new();
    let lines = |line: fn(usize) -> String| (0..203).map(line).collect::<String>();
    case.write("README.md", lines(|n| format!("`LIMIT_{n}` is 30.\n\n")));
    case.write(CALC, lines(|n| format!("LIMIT_{n} = 30\n"))).commit("limits");
    case.edit(CALC, "= 30", "= 45");
    case.review(&[]).expect(0);
    assert_eq!(case.input("critic-intent")["drift"][200], "and 3 more");
}

#[test]
fn an_answer_above_2_mib_fails() {
    let answer = "report \"\" \"\\\"$(head -c 2097152 /dev/zero | tr '\\0' x)\\\"\"";
    let run = Case::new().script("critic-intent", answer).review(&[]).expect(2);
    assert_eq!(result(&run)["executions"][0]["failure"], "answered with more than 2 MiB");
}
