use super::*;

#[test]
fn a_config_that_cannot_be_used_stops_each_command_and_says_where() {
    let repo = project();
    let added = |text: &str| format!("{CONFIG_TEXT}{text}");
    for (text, expected) in [
        (
            "version: 1\nauthority: [docs/**]\n".to_owned(),
            "config-outdated .truthmark/config.yml:1",
        ),
        ("version: 3\nnew: key\n".to_owned(), "config-version .truthmark/config.yml:1"),
        (added("platfroms: [codex]\n"), "config-invalid .truthmark/config.yml:7"),
        (added("platforms: [emacs]\n"), "config-invalid .truthmark/config.yml:7"),
        (added("ignore:\n  - **/*.rs\n"), "config-invalid .truthmark/config.yml:8"),
        (added("ignore:\n  - a/**\n  - ../x\n"), "config-invalid .truthmark/config.yml:9"),
        (
            CONFIG_TEXT.replace("docs/truthmark", "../docs"),
            "config-invalid .truthmark/config.yml:3",
        ),
        (
            CONFIG_TEXT.replace("docs/truthmark", "src/docs"),
            "config-invalid .truthmark/config.yml:3",
        ),
        (String::new(), "config-invalid .truthmark/config.yml:1"),
    ] {
        repo.write(CONFIG, &text);
        for command in ["check", "impact", "index"] {
            let run = repo.truthmark(&[command, "--json"]).expect(2);
            assert_eq!(run.findings(), [format!("error {expected}")], "{text}");
        }
    }
}

#[test]
fn with_no_config_or_no_repository_nothing_runs() {
    insta::assert_snapshot!(project().remove(CONFIG).truthmark(&["check"]), @r"
    exit 2
    --- stderr
    error[config-missing]: there is no config; `truthmark init` creates one
    --> .truthmark/config.yml
     = help: run `truthmark init`
    ");
    let outside = TestRepo::without_git().truthmark(&["check", "--json"]).expect(2);
    assert_eq!(outside.findings(), ["error no-repository"]);
}

#[test]
fn a_config_is_read_as_people_save_it() {
    let repo = project();
    for text in [
        format!("{CONFIG_TEXT}platforms: []\n"),
        format!("{CONFIG_TEXT}platforms:\nignore:\n  # - dist/**\nfrontmatter:\n"),
        format!("\u{feff}{}", CONFIG_TEXT.replace('\n', "\r\n")),
        CONFIG_TEXT.replace("docs/truthmark", ".\\docs\\truthmark\\"),
        include_str!("config-v2.yml").to_owned(),
    ] {
        assert_clean(repo.write(CONFIG, text));
    }
    repo.write(CONFIG, format!("{CONFIG_TEXT}instruction_targets: [AGENTS.md]\n"));
    assert_eq!(check(&repo), ["review config-unused-key .truthmark/config.yml:7"]);
}

#[test]
fn a_config_and_routes_that_git_ignores_still_count() {
    let repo = project();
    repo.git(&["rm", "-rq", "--cached", ".truthmark", "docs"]);
    repo.write(".gitignore", ".truthmark\ndocs\n").commit("keep them private");
    assert_clean(&repo);
    repo.remove(CODE).write("src/auth/t.ts", "");
    assert_eq!(check(&repo), ["error evidence-missing engineering/auth.md:11"]);
}

#[test]
fn a_sparse_checkout_need_not_hold_the_config_or_the_docs() {
    let repo = project();
    repo.git(&["sparse-checkout", "set", "src"]);
    assert_clean(&repo);
    repo.edit(CODE, "id.trim()", "id");
    assert_eq!(impact(&repo, &[])["affectedTruthDocs"][0], DOC);
    let stop = ["hook", "stop", "--host", "codex"];
    let run = repo.run(repo.command(env!("CARGO_BIN_EXE_truthmark")).args(stop), "{}");
    assert!(run.stdout.contains(DOC), "{run}");
}

#[test]
fn without_a_config_the_scorecard_passes_nothing() {
    let data =
        project().remove(CONFIG).truthmark(&["check", "--json"]).expect(2).json()["data"].take();
    let dimensions = data["scorecard"]["dimensions"].as_array().unwrap();
    let statuses: Vec<_> = dimensions.iter().map(|dimension| &dimension["status"]).collect();
    assert_eq!(statuses, ["fail", "fail", "not-run", "not-run", "fail", "fail", "not-run"]);
    assert_eq!(data["branchScope"]["branchName"], "main");
}

#[test]
fn a_config_that_only_tunes_the_checks_asks_for_no_routes() {
    for settings in [
        "ignore: [gen/**]\n",
        "docs:\n  living: [notes/**]\n  records:\nrules:\n  drift-gone: review\n",
        "docs:\nrules:\n",
    ] {
        let config = format!("version: 2\n{settings}");
        let repo = TestRepo::with(&[(CONFIG, &config), (CODE, CODE_TEXT)]);
        repo.edit(CODE, "id.trim()", "id");
        for command in ["check --base HEAD", "impact", "index", "workflow status --workflow sync"] {
            let args: Vec<_> = command.split(' ').collect();
            assert_eq!(findings(&repo, &args), [""; 0], "{command} with {settings}");
        }
        repo.truthmark(&["init", "--platform", "codex"]).expect(0);
        assert!(repo.read(CONFIG).contains(settings));
        repo.remove(ROUTES);
        assert!(check(&repo).contains(&"error route-index-missing routes/areas.md".to_owned()));
    }
}

#[test]
fn rules_turns_a_code_off_down_or_up() {
    let repo = project();
    repo.write("lib/new.ts", "export const a = 1;\n")
        .write(DOC, format!("{DOC_TEXT}- src/no.ts\n"));
    let with = |rules: &str| check(repo.write(CONFIG, format!("{CONFIG_TEXT}rules:\n{rules}")));
    assert_eq!(
        with("  code-unrouted: error\n  evidence-missing: review\n"),
        ["error code-unrouted lib/new.ts", "review evidence-missing engineering/auth.md:12"]
    );
    assert_eq!(
        with("  code-unrouted: off\n  evidence-missing: off\n  evidence-mising: off\n"),
        ["review config-unknown-rule .truthmark/config.yml:10"]
    );
    assert_eq!(with("  code-unrouted: loud\n"), ["error config-invalid .truthmark/config.yml:8"]);
}
