//! Any text, as what each host prints when run headless, and as what it gives a stop hook.

#![no_main]

use std::path::Path;
use std::time::Duration;

use truthmark_hosts::headless::Run;
use truthmark_hosts::{Platform, Stop};
use truthmark_repo::process::{Ending, Finished};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for platform in Platform::ALL {
        Stop::parse(platform, text);
        let (ending, elapsed) = (Ending::Exited(0), Duration::ZERO);
        let finished = Finished { ending, stdout: text.into(), stderr: text.into(), elapsed };
        let Some(run) = Run::replay(platform, finished, Path::new("/repo")) else { continue };
        let _ = run.usage.map(|usage| usage.total());
        let _ = run.trace.map(|trace| trace.has_run("cargo test"));
    }
});
