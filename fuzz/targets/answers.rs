//! Any text, as a model's answer and as a file of verdicts.

#![no_main]

use truthmark_claims::Verdict;
use truthmark_hosts::headless::answer;
use truthmark_repo::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    Verdict::read_all(&Source::new("verdicts", text));
    let keys = ["verdicts", "verdict"];
    if let Ok(object) = answer::object(text, &keys) {
        let again = answer::object(&serde_json::to_string(&object).unwrap(), &keys);
        assert!(again.is_ok(), "an answer is refused once it stands alone");
    }
});
