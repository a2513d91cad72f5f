//! Times every command against `git status` in the same repository, and prints Markdown tables.

mod cases;
mod fixture;
mod measure;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Parser;
use truthmark_testkit::TestRepo;

use cases::{CASES, Case, State};
use fixture::{SHAPES, Shape};
use measure::Measure;

const TRUTHMARK: &str = env!("CARGO_BIN_EXE_truthmark");

#[derive(Parser)]
struct Options {
    /// Run only these generated repositories [default: all, or none with --repo]
    #[arg(long = "shape", value_name = "NAME")]
    shapes: Vec<String>,
    /// Also time a clone of this repository, with its last commits as the change
    #[arg(long = "repo", value_name = "DIR")]
    repos: Vec<PathBuf>,
    /// Run only the commands that contain this text; repeatable
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: Vec<String>,
    /// The TypeScript Truthmark's executable, to time beside ours
    #[arg(long, value_name = "PATH")]
    peer: Option<PathBuf>,
    /// Time this build of truthmark
    #[arg(long, value_name = "PATH", default_value = TRUTHMARK)]
    binary: PathBuf,
    /// Leave each repository on disk, for profiling
    #[arg(long)]
    keep: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    if !options.bench {
        return;
    }
    let is_chosen = |shape: &&Shape| match options.shapes.as_slice() {
        [] => options.repos.is_empty(),
        names => names.iter().any(|name| name == shape.name),
    };
    let mut medium = BTreeMap::new();
    for shape in SHAPES.iter().filter(is_chosen) {
        println!("\n### {}: {shape}", shape.name);
        let usual = shape.name.starts_with("10x").then_some(&medium);
        let measured =
            table(&options, shape.generate(&options.binary), |repo| shape.change(repo), usual);
        if shape.name == "medium" {
            medium = measured;
        }
    }
    for source in &options.repos {
        println!("\n### {}", source.display());
        table(&options, fixture::clone_before_change(source), fixture::replay_change, None);
    }
}

fn table(
    options: &Options,
    repo: TestRepo,
    change: impl Fn(&TestRepo),
    usual: Option<&BTreeMap<&'static str, Measure>>,
) -> BTreeMap<&'static str, Measure> {
    let subjects = cases::prepare(&repo, &options.binary);
    let is_chosen = |case: &&Case| options.only.iter().any(|text| case.name.contains(text));
    println!(
        "\n| Command | ms | x git status | CPU ms | x git status | MB | Other ratios (time, memory) |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | --- |");
    let mut measured = BTreeMap::new();
    for state in [State::Clean, State::Changed] {
        if state == State::Changed {
            change(&repo);
        }
        for case in CASES.iter().filter(|case| case.state == state).filter(is_chosen) {
            let arguments = case.arguments(&subjects);
            let time = |program, arguments| measure::median(&repo, program, arguments, case);
            // Timed again beside each case, so that a busy moment slows both sides of the ratio.
            let status = time("git".as_ref(), &["status", "--porcelain"]);
            let ours = time(&options.binary, &arguments);
            let mut others = Vec::new();
            if let Some(usual) = usual.and_then(|usual| usual.get(case.name)) {
                others.push(format!("{} of medium", ours.ratio_to(usual)));
            }
            if let Some(peer) = options.peer.as_ref().filter(|_| case.peer_has_it) {
                let theirs = time(peer, &arguments);
                others.push(format!("the peer takes {}", theirs.ratio_to(&ours)));
            }
            if ours.exit_code > case.worst_exit_code {
                others.push(format!("exit {}", ours.exit_code));
            }
            let Measure { millis, cpu_millis, megabytes, .. } = ours;
            let (ratio, cpu_ratio) = (millis / status.millis, cpu_millis / status.cpu_millis);
            let times = format!("{millis:.0} | {ratio:.1} | {cpu_millis:.0} | {cpu_ratio:.1}");
            println!("| {} | {times} | {megabytes:.0} | {} |", case.name, others.join("; "));
            measured.insert(case.name, ours);
        }
    }
    if options.keep {
        println!("\nKept in {}", repo.root().display());
        std::mem::forget(repo);
    }
    measured
}
