use super::*;

fn top_level(repo: &TestRepo) -> String {
    let entries = std::fs::read_dir(repo.root()).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn a_first_run_says_what_it_wrote_and_what_is_left_to_do() {
    let run = project().truthmark(&["init", "--platform", "codex", "--platform", "opencode"]);
    let lines = run.to_string();
    let lines = lines.lines().filter(|l| !l.contains("/skills/") || l.contains("truthmark-sync"));
    insta::assert_snapshot!(lines.collect::<Vec<_>>().join("\n"), @r"
    exit 0
    --- stdout
    created .truthmark/config.yml
    created .agents/skills/truthmark-sync/SKILL.md
    created .agents/skills/truthmark-sync/agents/openai.yaml
    created .agents/skills/truthmark-sync/support/procedure.md
    created .agents/skills/truthmark-sync/support/report-template.md
    created .agents/skills/truthmark-sync/support/subagents-and-leases.md
    created .codex/agents/truth-claim-verifier.toml
    created .codex/agents/truth-doc-reviewer.toml
    created .codex/agents/truth-doc-writer.toml
    created .codex/agents/truth-route-auditor.toml
    created .opencode/agents/truth-claim-verifier.md
    created .opencode/agents/truth-doc-reviewer.md
    created .opencode/agents/truth-doc-writer.md
    created .opencode/agents/truth-route-auditor.md
    created .opencode/plugins/truthmark.js
    created AGENTS.md
    created .codex/hooks.json
    created docs/truthmark/templates/product-capability.md
    created docs/truthmark/templates/engineering-behavior.md
    created docs/truthmark/templates/engineering-contract.md
    created docs/truthmark/templates/engineering-workflow.md
    created docs/truthmark/templates/engineering-architecture.md
    created docs/truthmark/templates/engineering-operations.md
    created docs/truthmark/templates/engineering-test-behavior.md
    created docs/truthmark/product/README.md
    created docs/truthmark/engineering/README.md
    created docs/truthmark/routes/areas.md

    note[areas-proposed]: proposed areas: none, since no doc describes any code yet
    --> docs/truthmark/routes/areas.md
     = help: read them, and correct what is wrong

    note[host-note]: Codex: trust the project, so that it loads the subagents. Also note that it cannot stop a read-only subagent from writing. Also approve the stop hook in `/hooks`; until then it is skipped without a warning

    51 files created. Platforms: codex, opencode.
    ");
}

#[test]
fn with_no_flags_all_hosts_are_installed_and_pass_our_own_check() {
    let repo = project();
    let data = init(&repo, &[]).expect(0).json();
    assert_eq!(
        data["data"]["platforms"].as_array().unwrap().len(),
        truthmark_hosts::Platform::ALL.len()
    );
    insta::assert_snapshot!(top_level(&repo), @".agents .claude .codex .cursor .gemini .git .github .opencode .truthmark AGENTS.md CLAUDE.md GEMINI.md README.md docs src");
    assert_eq!(check(&repo), [""; 0]);
    assert!(changes_nothing(&repo, || init(&repo, &[]).expect(0)));
    insta::assert_snapshot!(repo.truthmark(&["init"]), @r"
    exit 0
    --- stdout
    Nothing to change. Platforms: codex, opencode, claude-code, github-copilot, gemini-cli, antigravity, cursor.
    ");
}

#[test]
fn a_dry_run_prints_the_same_plan_and_writes_nothing() {
    let repo = project();
    let plan = init(&repo, &["--dry-run"]).expect(0).json();
    assert_eq!(top_level(&repo), ".git README.md src");
    assert_eq!(plan["diagnostics"], init(&repo, &[]).json()["diagnostics"]);
    assert!(changes_nothing(&repo, || repo.truthmark(&["uninstall", "--dry-run"]).expect(0)));
}

#[test]
fn a_new_list_replaces_the_saved_one_and_names_what_goes() {
    let repo = project();
    init_claude(&repo);
    repo.edit(CONFIG, "platforms:\n", "# Ask before changing.\r\nplatforms: # ours\n");
    let removed = format!("action file-removed {SYNC}");
    assert!(init(&repo, &["--platform", "cursor"]).findings().contains(&removed));
    init(&repo, &[]).expect(0);
    assert_eq!(top_level(&repo), ".agents .cursor .git .truthmark AGENTS.md README.md docs src");
    assert!(
        repo.read(CONFIG)
            .contains("# Ask before changing.\r\nplatforms: # ours\n  - cursor\ntruthmark:")
    );

    init(&repo, &["--clear-platforms"]).expect(0);
    assert_eq!(top_level(&repo), ".git .truthmark README.md docs src");
    assert!(changes_nothing(&repo, || init(&repo, &[]).expect(0)));
}

#[test]
fn uninstall_leaves_the_docs_and_nothing_for_check_to_miss() {
    let repo = project();
    repo.write("AGENTS.md", "Be kind.").write(".gemini/settings.json", "{}\n").commit("own files");
    init(&repo, &["--review"]).expect(0);
    let plan = &uninstall(&repo).json()["data"]["lifecyclePlan"];
    assert_eq!((&plan["mode"], &plan["applied"]), (&"apply".into(), &true.into()));
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .truthmark/\n?? docs/");
    assert_eq!(top_level(&repo), ".gemini .git .truthmark AGENTS.md README.md docs src");
    assert_eq!(check(&repo), [""; 0]);
}

#[test]
fn review_skills_and_the_portal_skill_follow_the_config() {
    let repo = project();
    let (review, portal) = (".claude/skills/tricritical-loop", ".claude/skills/truthmark-portal");
    init(&repo, &["--platform", "claude-code", "--review"]).expect(0);
    repo.edit(CONFIG, "enabled: false", "enabled: true");
    init(&repo, &[]).expect(0);
    assert!(repo.exists(review) && repo.exists(portal));
    assert_eq!(check(&repo), [""; 0]);

    repo.edit(CONFIG, "enabled: true", "enabled: false");
    init(&repo, &["--no-review"]).expect(0);
    assert!(!repo.exists(review) && !repo.exists(portal) && !repo.read(CONFIG).contains("review:"));
}

#[test]
fn it_works_from_a_subfolder_and_before_the_first_commit() {
    let repo = TestRepo::new();
    repo.write("src/auth/a.ts", "");
    let data = &repo.truthmark(&["init", "--json", "-C", "src/auth"]).expect(0).json()["data"];
    assert_eq!(data["repositoryRoot"], repo.root().to_str().unwrap());
    assert_eq!((&data["isUnborn"], &data["branchName"]), (&true.into(), &"main".into()));
    assert_eq!(check(&repo), [""; 0]);
}

#[test]
fn what_cannot_run_exits_2_and_writes_nothing() {
    assert_eq!(init(&TestRepo::without_git(), &[]).expect(2).findings(), ["error no-repository"]);
    let flow = "{version: 2, truthmark: {workspace: docs/x}}\n";
    for (config, args, code) in [
        (None, &["init", "--platform", "vim"][..], "usage"),
        (None, &["init", "--platform", "codex", "--clear-platforms"], "usage"),
        (None, &["uninstall"], "usage"),
        (None, &["uninstall", "--apply", "--dry-run"], "usage"),
        (None, &["uninstall", "--apply"], "config-missing"),
        (Some("version: 1\n"), &["uninstall", "--apply"], "config-outdated"),
        (Some("version: 3\n"), &["init"], "config-version"),
        (Some("version: 2\nplatforms: [\n"), &["init"], "config-invalid"),
        (Some(flow), &["init", "--platform", "codex"], "config-uneditable"),
    ] {
        let repo = project();
        config.map(|text| repo.write(CONFIG, text));
        let before = contents(&repo);
        let run = repo.truthmark(&[args, &["--json"]].concat()).expect(2);
        assert_eq!(run.json()["diagnostics"][0]["code"], code, "{args:?}");
        assert!(before == contents(&repo), "{args:?}");
    }
}

#[test]
fn a_file_in_the_place_of_a_folder_is_found_before_anything_is_written() {
    for file in ["docs", "docs/truthmark/routes", ".truthmark"] {
        for args in [&["--dry-run"][..], &[]] {
            let repo = project();
            let before = contents(repo.write(file, "Mine\n"));
            let said = init(&repo, args).expect(2).json()["summary"].to_string();
            assert!(said.contains(&format!(": {file} is not a folder")), "{said}");
            assert!(before == contents(&repo), "{file}");
        }
    }
}

#[test]
fn two_runs_at_once_both_succeed() {
    let repo = project();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| init(&repo, &[]).expect(0));
        }
    });
    assert_eq!(check(&repo), [""; 0]);
}

#[test]
fn a_sparse_checkout_is_not_taken_for_missing_files() {
    let repo = project();
    init_claude(&repo);
    repo.commit("install").git(&["sparse-checkout", "set", "src", ".truthmark"]);
    assert!(changes_nothing(&repo, || init(&repo, &[]).expect(0)));
    let run = init(&repo, &["--no-hooks"]).expect(2);
    assert_eq!(run.findings(), ["error outside-checkout .claude/settings.json"]);
}
