//! Runs what the manual shows: its commands, the demo and the GitHub action.

#![cfg(unix)]

mod action;

use std::path::Path;
use std::process::Command;

use truthmark_repo::{Folder, RepoPath};
use truthmark_testkit::{TestRepo, workspace};

use crate::{TRUTHMARK, Truthmark};

const CRITIC: &str = r#"#!/bin/sh
echo '{"findings": [], "falsification_attempts": ["read the diff"]}'
"#;

const MAKE_KEY: &str = r#"mkdir ~/.ssh && ssh-keygen -qt ed25519 -N "" -f ~/.ssh/id_ed25519 &&
echo "NAME $(cat ~/.ssh/id_ed25519.pub)" > ../allowed_signers"#;

/// A review gets scripted critics in place of its host.
fn without_real_agents(line: &str) -> String {
    let mut words: Vec<_> = line.split(' ').collect();
    let starts_agents = line.starts_with("truthmark review") && !line.contains("--dry-run");
    if let Some(at) = words.iter().position(|word| *word == "--host").filter(|_| starts_agents) {
        words.splice(at..at + 2, ["--agent-command", "../critic"]);
    }
    words.join(" ")
}

/// A command that finds `truthmark` on its PATH.
fn with_truthmark(repo: &TestRepo, program: &str) -> Command {
    let path = std::env::var("PATH").unwrap();
    let mut command = repo.command(program);
    command.env("PATH", format!("{}:{path}", Path::new(TRUTHMARK).parent().unwrap().display()));
    command
}

fn copy(repo: &TestRepo, from: &str, to: &str) {
    let folder = Folder::open(&workspace().join(from)).unwrap();
    for path in folder.list(None).unwrap() {
        repo.write(&format!("{to}/{path}"), folder.read(&path).unwrap().unwrap());
    }
}

/// The bundled example, installed and committed, after an agent has changed its constant.
fn example() -> TestRepo {
    let repo = TestRepo::new();
    copy(&repo, "examples/sessions", ".");
    repo.write("README.md", "# Sessions\n").write("issue.md", "Keep users signed in for longer.\n");
    repo.truthmark(&["init"]).expect(0);
    repo.commit("first").edit("src/auth/session.ts", "TIMEOUT = 30", "TIMEOUT = 45");
    repo
}

/// The text of each fence in a language.
fn fences<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced.filter_map(move |fence| fence.strip_prefix(language)?.strip_prefix('\n'))
}

fn pages() -> Vec<(RepoPath, String)> {
    let folder = Folder::open(workspace()).unwrap();
    let mut paths = folder.list(Some(&RepoPath::known("docs"))).unwrap();
    paths.retain(|path| path.folder() == "docs" && path.extension() == Some("md"));
    paths.push(RepoPath::known("README.md"));
    let read = |path: RepoPath| {
        let text = folder.source(&path).unwrap().unwrap().text().replace("\\\n", "");
        (path, text)
    };
    paths.into_iter().map(read).collect()
}

#[test]
fn every_command_runs() {
    run_commands(false);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn every_command_runs_on_the_pages_that_sign() {
    run_commands(true);
}

fn run_commands(with_key: bool) {
    let signs = |page: &str| fences(page, "sh").any(|fence| fence.contains("--signing-key"));
    for (path, page) in pages().into_iter().filter(|(_, page)| signs(page) == with_key) {
        let is_ours = |line: &&str| line.starts_with("truthmark ") || line.contains("| truthmark ");
        let lines: Vec<_> = fences(&page, "sh").flat_map(str::lines).filter(is_ours).collect();
        if lines.is_empty() {
            continue;
        }
        let repo = example();
        if page.contains("plugins/tricritical") {
            copy(&repo, "plugins/tricritical", "plugins/tricritical");
            repo.git(&["add", "plugins"]);
            repo.git(&["commit", "-qm", "plugin"]);
        }
        repo.write("../critic", CRITIC).chmod("../critic", 0o755);
        if with_key {
            repo.run(repo.command("sh").args(["-c", MAKE_KEY]), "").expect(0);
        }
        for line in lines {
            let line = without_real_agents(line);
            let run = repo.run(with_truthmark(&repo, "sh").args(["-c", &line]), "");
            assert!(matches!(run.code, 0 | 1), "{path}: {line}\n{run}");
        }
    }
}

#[test]
fn every_transcript_is_real() {
    let mut checked = 0;
    for (path, page) in pages() {
        for transcript in fences(&page, "console") {
            let (line, shown) = transcript.trim_start_matches("$ ").split_once('\n').unwrap();
            let repo = example();
            let run = repo.run(with_truthmark(&repo, "sh").args(["-c", line]), "");
            // A transcript may stop before the summary.
            assert!(run.stdout.starts_with(shown), "{path}: {line}\n{run}");
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_demo_finds_the_false_lines_and_repairs_them() {
    let repo = TestRepo::without_git();
    let mut demo = repo.command(workspace().join("examples/demo.sh"));
    let run = repo.run(demo.env("TRUTHMARK", TRUTHMARK), "").expect(0);
    let errors: Vec<_> = run.stdout.lines().filter(|line| line.starts_with("error")).collect();
    insta::assert_snapshot!(errors.join("\n"), @"
    error[drift-renamed]: `touchSession` was renamed to `renewSession`
    error[drift-value]: `SESSION_TIMEOUT` is now 45, but this line says 30
    ");
}
