//! The command line as users meet it, in one test binary.

mod boundaries;
mod check;
mod claims;
mod drift;
mod install;
mod lsp;
mod manual;
mod output;
mod plugin;
mod portal;
mod review;

use truthmark_testkit::{Run, TestRepo};

const TRUTHMARK: &str = env!("CARGO_BIN_EXE_truthmark");

trait Truthmark {
    fn truthmark_with_stdin(&self, args: &[&str], stdin: &str) -> Run;

    fn truthmark(&self, args: &[&str]) -> Run {
        self.truthmark_with_stdin(args, "")
    }
}

impl Truthmark for TestRepo {
    fn truthmark_with_stdin(&self, args: &[&str], stdin: &str) -> Run {
        self.run(self.command(TRUTHMARK).args(args), stdin)
    }
}
