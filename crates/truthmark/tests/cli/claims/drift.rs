//! What drift reports of the ledger, and what it tells the judge.

use super::*;

#[test]
fn a_stale_claim_is_a_review_that_never_says_false() {
    let repo = audited();
    repo.edit("src/retry.py", "== 401", "== 407");
    assert_eq!(repo.truthmark(&["drift", "--staged", "--json"]).expect(0).findings(), NONE);
    repo.git(&["add", "-A"]);
    repo.truthmark(&["drift", "--staged", "--strict"]).expect(1);
    insta::assert_snapshot!(repo.truthmark(&["drift"]).expect(0).stdout, @r"
    review[claim-stale]: recheck this claim: the quoted code in `src/retry.py` changed
     --> README.md:3:1
      |
    3 | A request that is refused with 401
      | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = it was: if status == 401: return False
      = last judged by a model
      = help: reread it against the code, mend the doc if needed, and run `truthmark claims record`

    Checked 1 doc against 1 changed file since main: 1 review.
    ");
    repo.write(".truthmark/config.yml", "version: 2\nrules:\n  claim-stale: error\n");
    repo.truthmark(&["drift"]).expect(1);
}

#[test]
fn a_false_claim_is_reported_by_the_change_that_recorded_it_and_by_an_audit() {
    let (repo, [mut wrong, ..]) = (audited(), verdicts());
    (wrong["verdict"], wrong["why"]) = (json!("false"), json!("It is."));
    record(&repo, &[wrong]).expect(0);
    let drift = |scope| repo.truthmark(&["drift", "--json", scope]).expect(0).findings();
    assert_eq!(drift("--base=HEAD"), ["review claim-false README.md:3"]);
    repo.commit("audit");
    assert_eq!(drift("--base=HEAD"), NONE);
    assert_eq!(drift("--all"), ["review claim-false README.md:3"]);
}

#[test]
fn a_quote_in_the_ledger_keeps_no_name_alive() {
    let repo = project();
    repo.write("GUIDE.md", "Call `should_retry()` first.\n");
    record(&repo, &[holds("GUIDE.md", 1, quote("src/retry.py", "def should_retry"))]).expect(0);
    repo.commit("audit").write("src/retry.py", "TIMEOUT = 30\n");
    repo.truthmark(&["drift"]).expect(1);
}

#[test]
fn drift_settles_what_it_checks_whole_and_gives_leads_on_the_rest() {
    let guide = "| Setting | Default |\n| --- | --- |\n| `MAX_RETRIES` | `3` |\n\n\
        `MAX_RETRIES` is 3 for each host.\n\n`POOL_SIZE` defaults to 8.\n";
    let code = "MAX_RETRIES = 3\nPOOL_SIZE = 8\n";
    let repo = TestRepo::with(&[("GUIDE.md", guide), ("src/limits.py", code)]);
    repo.edit("src/limits.py", "8", "16").commit("more");
    insta::assert_snapshot!(repo.truthmark(&["claims", "next"]).expect(0).stdout, @r"
    GUIDE.md:5 new
      > `MAX_RETRIES` is 3 for each host.
      declared: MAX_RETRIES at src/limits.py:1

    GUIDE.md:7 new
      > `POOL_SIZE` defaults to 8.
      drift: `POOL_SIZE` is now 16, but this line says 8
      declared: POOL_SIZE at src/limits.py:2

    2 claims to look at.
    ");
    assert_eq!(
        repo.truthmark(&["claims", "status", "--json"]).json()["data"]["total"]["resolved"],
        1
    );
}
