//! A prompt goes only to a provider that the user chose.

#![cfg(unix)]

use truthmark_testkit::TestRepo;

use crate::TRUTHMARK;

const CLAUDE: &str = r#"{"env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}"#;
const OPENCODE: &str =
    r#"{"model": "team/a", "provider": {"team": {"options": {"baseURL": "https://a.example"}}}}"#;
const OWN_CLAUDE: &str = "../home/.claude/settings.json";
const OWN_OPENCODE: &str = "../home/.config/opencode/opencode.jsonc";

/// Whether a review, started in `src`, stops before any host starts.
fn is_refused(options: &str, files: &[(&str, &str)]) -> bool {
    let repo = TestRepo::with(&[("src/a.py", "x = 1\n")]);
    repo.write("src/a.py", "x = 2\n").write_all(files);
    let script = format!("#!/bin/sh\ntouch '{}'\nexit 1\n", repo.path("../started").display());
    for program in ["claude", "codex", "gemini", "opencode"].map(|name| format!("../bin/{name}")) {
        repo.write(&program, &script).chmod(&program, 0o755);
    }
    let path = format!("{}:{}", repo.path("../bin").display(), std::env::var("PATH").unwrap());
    let mut command = repo.command(TRUTHMARK);
    command.args(["-C", "src", "review", "--json", "--host"]).args(options.split(' '));
    let run = repo.run(command.env("PATH", path), "").expect(2);
    let is_refused = run.findings().iter().any(|finding| finding.contains("provider-not-chosen"));
    assert_ne!(is_refused, repo.exists("../started"), "{run}");
    assert!(!(is_refused && run.stdout.contains(".example")), "a value is quoted: {run}");
    is_refused
}

#[test]
fn a_provider_that_only_the_project_names_stops_the_run() {
    let as_saved = format!("\u{feff}// Ours.\r\n{CLAUDE}\r\n");
    let elsewhere = (OWN_OPENCODE, r#"{"model": "mine/a"}"#);
    for (options, files) in [
        ("claude-code", &[(".claude/settings.json", CLAUDE)][..]),
        ("claude-code", &[("src/.claude/settings.local.json", &as_saved)]),
        ("claude-code", &[(".claude/settings.json", r#"{"env": {"CLAUDE_CODE_USE_BEDROCK": 1}}"#)]),
        ("codex", &[(".codex/config.toml", "model_provider = 'azure'\r\n")]),
        ("gemini-cli", &[(".env", "export GOOGLE_GENAI_USE_VERTEXAI=\"true\" # ours\r\n")]),
        ("opencode", &[]),
        ("opencode", &[("opencode.json", OPENCODE)]),
        ("opencode", &[("opencode.json", OPENCODE), elsewhere]),
        ("opencode --model team/b", &[(".opencode/opencode.jsonc", OPENCODE)]),
        ("opencode", &[("opencode.json", r#"{"disabled_providers": ["mine"]}"#), elsewhere]),
    ] {
        assert!(is_refused(options, files), "{options} {files:?}");
    }
}

#[test]
fn what_the_user_chose_or_what_names_no_provider_does_not() {
    for (options, files) in [
        ("claude-code", &[(".claude/settings.json", CLAUDE), (OWN_CLAUDE, CLAUDE)][..]),
        ("claude-code", &[(".claude/settings.json", r#"{"model": "a"}"#), (OWN_CLAUDE, "")]),
        ("codex", &[(".codex/config.toml", "model_provider = 'openai'\n")]),
        ("gemini-cli", &[(".env", "GOOGLE_GENAI_USE_VERTEXAI=false\nPORT=80\n")]),
        ("opencode", &[("opencode.json", OPENCODE), (OWN_OPENCODE, OPENCODE)]),
        ("opencode --model mine/a", &[("opencode.json", OPENCODE)]),
    ] {
        assert!(!is_refused(options, files), "{options} {files:?}");
    }
}
