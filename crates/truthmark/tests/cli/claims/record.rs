//! What `claims record` accepts and refuses.

use super::*;

#[test]
fn each_bad_verdict_is_refused_with_its_reason_and_the_good_ones_are_kept() {
    let repo = project();
    repo.write_all(&[
        ("build/out.py", "A = 1\n"),
        (".env", "KEY=hunter2\n"),
        ("GUIDE.md", "A = 1\n"),
    ]);
    let with = |evidence| holds("README.md", 3, evidence);
    let given = [
        with(quote("src/retry.py", "TIMEOUT = 3")),
        with(quote("src/retry.py", "return False")),
        with(quote("src/retry.py", "A wrong key stays wrong.")),
        with(quote("src/retry.py", "Whether to try again.")),
        with(quote("GUIDE.md", "A = 1")),
        with(quote("build/out.py", "A = 1")),
        with(quote(".env", "KEY=hunter2")),
        with(quote("../outside.py", "A = 1")),
        with(json!({"exists": "scripts/gone.sh"})),
        with(json!({"absent": "should_retry"})),
        with(json!({"missing": "src/tools/"})),
        with(json!({"set": "src/*.rs"})),
        with(json!({"set": ".env", "pattern": "KEY=(.*)"})),
        with(json!({"set": "src/*.py", "pattern": "("})),
        with(json!({"path": "src/retry.py"})),
        holds("README.md", 1, json!({"exists": "src"})),
        holds("MISSING.md", 1, json!({"exists": "src"})),
        json!({"file": "README.md", "line": 3, "verdict": "holds"}),
        json!({"file": "README.md", "line": 3, "verdict": "false", "evidence": [{"exists": "src"}]}),
        json!({"file": "README.md", "line": 3, "verdict": "probably"}),
        json!({"file": "README.md", "line": 6, "verdict": "unknown"}),
        json!({"file": "README.md", "line": 6, "verdict": "not-a-claim"}),
        holds("README.md", 13, json!({"exists": "scripts/release.sh"})),
    ];
    let data = &record(&repo, &given).expect(1).json()["data"];
    let reasons = data["refused"].as_array().unwrap().iter().map(|one| one["reason"].as_str());
    insta::assert_snapshot!(Vec::from_iter(reasons.flatten()).join("\n"), @r"
    the quote `TIMEOUT = 3` is not in `src/retry.py`
    the quote `return False` occurs 2 times in `src/retry.py`, as on lines 8 and 10: quote more
    the quote `A wrong key stays wrong.` is only a comment or a docstring, not code of `src/retry.py`
    the quote `Whether to try again.` is only a comment or a docstring, not code of `src/retry.py`
    `GUIDE.md` is a doc or a folder, not a source file
    `build/out.py` is ignored by git, empty, or part of the ledger
    `.env` may not leave the checkout: it is a file of secrets or a private key
    `../outside.py` is outside the repository
    `scripts/gone.sh` does not exist
    `should_retry` is not absent: `src/retry.py` holds it
    `src/tools` is not missing
    the set is empty: `src/*.rs` matches no file
    the set is empty: `.env` matches no code with `KEY=(.*)`
    `(` is not a regular expression: unclosed group
    give one of `quote`, `exists`, `missing`, `absent` or `set`
    line 1 is in no paragraph, list item, table row or code block
    `MISSING.md` is not a doc that git sees
    `holds` needs evidence, of 1 to 50 pieces
    `false` needs a `why`
    it is no verdict: the verdict must be `holds`, `false`, `not-a-claim` or `unknown`, not `probably`
    another verdict on this claim differs
    another verdict on this claim differs
    ");
    let left = ["new README.md:3", "new README.md:6", "new README.md:7"];
    assert_eq!(next(&repo, &["README.md"]), left);
}

#[test]
fn a_quote_is_stored_as_the_code_spells_it_without_comments() {
    for given in [
        "if status==401: return False",
        "# A wrong key stays wrong.\r\n\tif status == 401:\r\n\t\treturn False\r\n",
        "status == 401:  # mine\n return False",
    ] {
        let repo = project();
        record(&repo, &[holds("README.md", 3, quote("./src/retry.py", given))]).expect(0);
        let stored =
            "quote src/retry.py\n  | if status == 401:\n  |     return False\nby a model\n";
        assert!(repo.read(LEDGER).ends_with(stored), "{given}");
    }
}

#[test]
fn verdicts_are_read_as_models_write_them() {
    let expected = audited().read(LEDGER);
    let lines = verdicts().map(|verdict| verdict.to_string()).join("\n");
    for input in [
        format!("\u{feff}```json\r\n{}\r\n\r\n```", lines.replace('\n', "\r\n")),
        format!("{:#}", json!(verdicts())),
        format!("{:#}", json!({"verdicts": verdicts()})),
        lines.replace("holds", "Holds").replace("\"line\":4", "\"line\":\"3-4\",\"why\":null"),
        format!("{lines}\n{lines}"),
    ] {
        let repo = project();
        repo.truthmark_with_stdin(&["claims", "record", "--by", "a model", "-"], &input).expect(0);
        assert_eq!(repo.read(LEDGER), expected, "{input}");
    }
}

#[test]
fn a_line_that_is_not_json_loses_no_other() {
    let (repo, [a, b, ..]) = (project(), verdicts());
    let twice = r#"{"file": "README.md", "line": 7, "verdict": "false", "verdict": "unknown"}"#;
    repo.write("../verdicts", format!("{a}\n{{\"file\": \"README.md\",\nDone!\n{twice}\n{b}\n"));
    let run = repo.truthmark(&["claims", "record", "--json", "../verdicts"]).expect(1);
    assert_eq!(run.findings(), [2, 3, 4].map(|n| format!("error verdict-refused ../verdicts:{n}")));
    assert_eq!(next(&repo, &[]), ["new README.md:7", "new README.md:13"]);
}

#[test]
fn a_dry_run_checks_and_writes_nothing() {
    let repo = project();
    let args = ["claims", "record", "--dry-run", "-"];
    repo.truthmark_with_stdin(&args, &verdicts()[0].to_string()).expect(0);
    let bad = holds("README.md", 3, quote("src/retry.py", "nothing"));
    repo.truthmark_with_stdin(&args, &bad.to_string()).expect(1);
    assert!(!repo.exists(".truthmark"));
}

#[test]
fn unknown_is_neither_verified_nor_asked_again() {
    let repo = project();
    let verdict = |line, verdict| json!({"file": "README.md", "line": line, "verdict": verdict});
    record(&repo, &[verdict(3, "unknown"), verdict(6, "not-a-claim")]).expect(0);
    assert_eq!(next(&repo, &[]), ["new README.md:7", "new README.md:13"]);
    let total = &repo.truthmark(&["claims", "status", "--json"]).json()["data"]["total"];
    assert_eq!(["claims", "verified", "unknown"].map(|key| total[key].clone()), [3, 0, 1]);
}
