//! Any bytes, as a file of the claims ledger.

#![no_main]

use std::sync::LazyLock;

use truthmark_claims::Survey;
use truthmark_fuzz::Fixture;

const LEDGER: &str = ".truthmark/claims/README.md.claims";

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let doc = "# Adder\n\nIt sums two numbers.\n\nIt has a limit.\n";
    let code = "LIMIT = 30\ndef add(a, b):\n    return a + b\n";
    Fixture::new(&[("README.md", doc), ("src/calc.py", code), (LEDGER, "")], |_| {})
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    FIXTURE.files.write(LEDGER, bytes);
    let survey = Survey::of(&FIXTURE.tree, None, None, &[], None).unwrap();
    assert_eq!(survey.claims().count(), 2, "the ledger decides which claims there are");
    survey.docs.iter().flat_map(|doc| doc.findings()).for_each(drop);
});
