//! Any text, as the command lines that an agent ran. `mentions` reads them as a doc's examples.

#![no_main]

use truthmark_hosts::headless::Trace;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let trace = Trace { commands: vec![text.to_owned()], ..Trace::default() };
    for wanted in [text, "make test"] {
        trace.has_run(wanted);
    }
});
