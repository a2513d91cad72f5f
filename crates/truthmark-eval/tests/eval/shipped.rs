//! The catalog, schemas and manual that ship with the harness.

use clap::Parser;
use truthmark_testkit::{assert_generated, workspace};

use super::*;

/// The scenarios run their fixtures' own tests.
#[test]
#[ignore = "needs Python 3.11 and Node 20"]
fn every_scenario_tells_good_work_from_bad() {
    let lab = Lab::new("{}");
    let mut selftest =
        lab.program(&["selftest", "--catalog", "workflow-eval-framwork/catalog.yaml"]);
    for name in ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"] {
        selftest.envs(std::env::var_os(name).map(|value| (name, value)));
    }
    let run = lab.run(selftest.current_dir(workspace()), "").expect(0);
    assert_eq!(run.stderr, "");
    assert!(run.stdout.lines().filter(|line| line.starts_with("passed ")).count() >= 24, "{run}");
}

#[test]
fn the_schemas_are_current() {
    for (name, schema) in truthmark_eval::schemas() {
        let file = format!("workflow-eval-framwork/schemas/{name}.schema.json");
        assert_generated(&file, &format!("{:#}\n", schema.as_value()));
    }
}

#[test]
fn the_schemas_accept_real_files() {
    let lab = Lab::new(SYNC);
    lab.judged(FIX_DOC, "--skills fixture --arm no-skill,candidate").expect(0);
    let example = |path: &str| -> Value {
        let text = std::fs::read_to_string(format!("{CRATE}/tests/example/{path}")).unwrap();
        truthmark_repo::yaml::parse(&text).unwrap()
    };
    let samples = [
        ("catalog", example("catalog.yaml")),
        ("scenario", example("scenarios/stale-doc/scenario.yaml")),
        ("expected", example("scenarios/stale-doc/expected.yaml")),
        ("audit", lab.json("out/audit.json")),
        ("run", lab.trial()),
        ("judge-results", lab.trial()["judge"].take()),
    ];
    let all: std::collections::BTreeMap<_, _> = truthmark_eval::schemas().into_iter().collect();
    for (name, sample) in samples {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("schema.json", all[name].as_value().clone()).unwrap();
        let schema = compiler.compile("schema.json", &mut schemas).unwrap();
        schemas.validate(&sample, schema).unwrap_or_else(|error| panic!("{name}: {error:#}"));
    }
}

fn documented_lines() -> Vec<String> {
    [".", "docs", "workflow-eval-framwork"].map(lines_in).concat()
}

/// Each `truthmark-eval` line in the `sh` and `console` fences of the pages in a folder.
fn lines_in(folder: &str) -> Vec<String> {
    let (folder, mut lines) = (workspace().join(folder), Vec::new());
    for page in names_in(&folder).iter().filter(|name| name.ends_with(".md")) {
        let text = std::fs::read_to_string(folder.join(page)).unwrap().replace("\\\n", "");
        let is_shell = |block: &&str| block.starts_with("sh\n") || block.starts_with("console\n");
        let typed = text.split("```").skip(1).step_by(2).filter(is_shell).flat_map(str::lines);
        let ours =
            typed.filter_map(|l| l.trim_start_matches([' ', '$']).strip_prefix("truthmark-eval "));
        lines.extend(ours.map(str::to_owned));
    }
    lines
}

#[test]
fn documented_commands_parse() {
    let lines = documented_lines();
    assert!(lines.len() >= 10, "{lines:?}");
    for line in lines {
        let words = truthmark_repo::process::split(&format!("truthmark-eval {line}")).unwrap();
        truthmark_eval::Cli::try_parse_from(&words).unwrap_or_else(|e| panic!("{line}: {e}"));
    }
}

#[test]
#[ignore = "needs Node 20"]
fn documented_commands_run_if_they_start_no_agent() {
    let lab = Lab::with_scenarios(3, "{}");
    for run in ["before", "after", "1 --shard 1/3", "2 --shard 2/3", "3 --shard 3/3"] {
        lab.judged("true", &format!("--output runs/{run}")).expect(0);
    }
    lab.symlink(
        "workflow-eval-framwork",
        workspace().join("workflow-eval-framwork").to_str().unwrap(),
    );
    lab.write("message.md", "Done.").write("verdict.json", r#"{"status":"passed"}"#);

    for line in documented_lines() {
        let command = line.split(' ').next().unwrap();
        // `selftest` is slow, and has a test of its own.
        if ["new", "prepare", "hook", "grade", "merge", "compare"].contains(&command)
            && !line.contains("/field/")
        {
            let run = lab.eval(&line);
            assert!(run.code != 2, "{line}: {run}");
        }
    }
}

/// Git is sent to a folder that does not exist, so nothing is fetched.
#[test]
fn the_field_catalog_opens_and_shards_and_gives_no_verdict_offline() {
    let lab = Lab::new("{}");
    let nowhere = lab.path("nowhere").display().to_string();
    lab.git(&["config", "--global", &format!("url.{nowhere}/.insteadOf"), "https://"]);
    let catalog = workspace().join("workflow-eval-framwork/field/catalog.yaml");
    for shard in 1..=2 {
        let run = format!("--catalog '{}' --clones clones --agent-command true", catalog.display());
        lab.eval(&format!("{run} --shard {shard}/2 --output {shard}")).expect(2);
    }
    lab.eval("merge 1 2 --output out").expect(2);
    assert_eq!(lab.outcomes(), ["not_evaluable fixture-unavailable"; 41]);
}
