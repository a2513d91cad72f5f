use super::*;

fn holders(repo: &TestRepo) -> Vec<&'static str> {
    let holds =
        |name: &&str| repo.exists(name) && repo.read(name).contains("## Truthmark Workflow");
    ["AGENTS.md", "CLAUDE.md", "GEMINI.md"].into_iter().filter(holds).collect()
}

#[test]
fn the_users_text_comes_back_byte_for_byte() {
    let quoted = format!("Between `{START}`\n\nmy rules\n\nand `{END}`.\n");
    let fenced = format!("```\n{START}\nmy example\n{END}\n```\n");
    for own in [
        "",
        "No newline",
        "Old\rMac\r",
        "\u{feff}# Mine\r\n\r\nRules\r\n",
        "Blank lines\n\n\n",
        &quoted,
        &fenced,
    ] {
        let repo = project();
        repo.write("CLAUDE.md", own);
        assert_eq!(problems(&init_claude(&repo).expect(0)), [""; 0]);
        assert!(
            repo.read("CLAUDE.md").starts_with(own) && holders(&repo) == ["CLAUDE.md"],
            "{own:?}"
        );
        assert!(changes_nothing(&repo, || init(&repo, &[])), "{own:?}");
        uninstall(&repo);
        assert_eq!(repo.read("CLAUDE.md"), own);
    }
}

#[test]
fn a_file_that_cannot_take_a_block_is_kept_and_named() {
    for (own, severity) in
        [(&b"caf\xE9\n"[..], "review"), (b"\xFF\xFEh\0i\0", "review"), (b"```\nopen\n", "error")]
    {
        let repo = project();
        repo.write("CLAUDE.md", own);
        let run = init(&repo, &["--platform", "claude-code", "--force"]);
        assert_eq!(problems(&run), [format!("{severity} generated-unusable CLAUDE.md")]);
        assert!(repo.bytes("CLAUDE.md") == own && repo.exists(SYNC));
    }
}

#[test]
fn damaged_markers_are_located_and_repaired_only_by_force() {
    for (own, line) in [
        (format!("Mine\n\n{START}\nAlso mine\n"), 3),
        (format!("Mine\nAlso mine\n{END}\n"), 3),
        (format!("Mine\n{START}\na\n{END}\nAlso mine\n{START}\nb\n{END}\n"), 6),
    ] {
        let repo = project();
        repo.write("CLAUDE.md", &own);
        let damaged = [format!("error block-markers CLAUDE.md:{line}")];
        assert_eq!(problems(&init_claude(&repo).expect(1)), damaged);
        assert_eq!((check(&repo), repo.read("CLAUDE.md")), (damaged.to_vec(), own));
        init(&repo, &["--force"]).expect(0);
        let text = repo.read("CLAUDE.md");
        assert!(text.starts_with("Mine\n") && text.contains("Also mine\n"), "{text}");
        assert_eq!(check(&repo), [""; 0]);
    }
}

#[test]
fn markers_without_their_spaces_still_count() {
    let repo = project();
    repo.write("CLAUDE.md", "Top\n\n<!--truthmark:start-->\n<!--truthmark:end-->\n\nBottom\n");
    init_claude(&repo).expect(0);
    let text = repo.read("CLAUDE.md");
    assert_eq!(text.matches("truthmark:start").count(), 1);
    assert!(
        text.starts_with(&format!("Top\n\n{START}"))
            && text.ends_with(&format!("{END}\n\nBottom\n"))
    );
}

#[test]
fn a_file_that_imports_another_gets_no_second_copy() {
    for (claude, gemini, expected) in [
        ("@AGENTS.md\n", "See @./AGENTS.md.\n", &["AGENTS.md"][..]),
        ("AGENTS.md", "Mine\n", &["AGENTS.md", "GEMINI.md"]),
        (
            "Write `@AGENTS.md` to import.\n",
            "```\n@AGENTS.md\n```\n",
            &["AGENTS.md", "CLAUDE.md", "GEMINI.md"],
        ),
        ("@GEMINI.md\n", "@CLAUDE.md\n", &["AGENTS.md", "CLAUDE.md"]),
        ("@GEMINI.md\n", "@AGENTS.md\n", &["AGENTS.md"]),
    ] {
        let repo = project();
        repo.write("CLAUDE.md", claude).write("GEMINI.md", gemini);
        init(&repo, &[]).expect(0);
        assert_eq!(holders(&repo), expected, "{claude:?} {gemini:?}");
        assert!(changes_nothing(&repo, || init(&repo, &[])));
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_written_once_and_keeps_its_link_and_mode() {
    let repo = project();
    repo.write("AGENTS.md", "Mine\n").chmod("AGENTS.md", 0o755).symlink("CLAUDE.md", "AGENTS.md");
    repo.commit("link");
    init(&repo, &[]).expect(0);
    assert_eq!(repo.read("AGENTS.md").matches(START).count(), 1);
    assert_eq!(check(&repo), [""; 0]);
    init_claude(&repo).expect(0);
    assert_eq!(repo.read("CLAUDE.md").matches(START).count(), 1);
    uninstall(&repo);
    assert_eq!(repo.git(&["diff"]), "");
}

#[test]
fn a_new_claude_file_imports_the_one_that_it_would_hide() {
    let repo = project();
    repo.write("AGENTS.md", "Mine\n");
    let (alone, shared) = (&["--platform", "claude-code"][..], ["--platform", "codex"]);
    let both = &[alone, &shared].concat()[..];
    for (platforms, holder) in [(both, "AGENTS.md"), (alone, "CLAUDE.md"), (both, "AGENTS.md")] {
        assert_eq!(problems(&init(&repo, platforms).expect(0)), [""; 0]);
        assert_eq!(repo.read("CLAUDE.md").matches("\n@AGENTS.md\n").count(), 1);
        assert_eq!((holders(&repo), check(&repo)), (vec![holder], vec![]));
        assert!(changes_nothing(&repo, || init(&repo, &[])));
    }
    uninstall(&repo);
    assert!(!repo.exists("CLAUDE.md") && repo.read("AGENTS.md") == "Mine\n");
}

#[test]
fn the_import_stays_until_the_user_writes_it_or_removes_its_file() {
    let imports = |repo: &TestRepo| {
        init_claude(repo).expect(0);
        repo.read("CLAUDE.md").matches("@AGENTS.md").count()
    };
    for (own, agents_stays, expected) in
        [("More\n", true, 1), ("@AGENTS.md\n", true, 1), ("More\n", false, 0)]
    {
        let repo = project();
        assert_eq!(imports(repo.write("AGENTS.md", "Mine\n")), 1);
        repo.write("CLAUDE.md", format!("{own}\n{}", repo.read("CLAUDE.md")));
        if !agents_stays {
            repo.remove("AGENTS.md");
        }
        assert_eq!((imports(&repo), holders(&repo)), (expected, vec!["CLAUDE.md"]));
        uninstall(&repo);
        assert_eq!(repo.read("CLAUDE.md"), own);
    }
}

const OPENCODE_SETTINGS: &str = ".opencode/opencode.jsonc";

#[test]
fn opencode_keeps_reading_the_claude_file_that_a_new_agents_file_would_hide() {
    let repo = project();
    let before = contents(repo.write("CLAUDE.md", "Mine\n")).into_keys().collect::<Vec<_>>();
    assert_eq!(problems(&init(&repo, &["--platform", "opencode"]).expect(0)), [""; 0]);
    assert!(repo.read(OPENCODE_SETTINGS).contains(r#""instructions": ["CLAUDE.md"]"#));
    assert!(check(&repo).is_empty() && changes_nothing(&repo, || init(&repo, &[])));
    uninstall(&repo);
    let is_left = |path: &String| !path.starts_with("docs/") && path != CONFIG;
    assert_eq!(contents(&repo).into_keys().filter(is_left).collect::<Vec<_>>(), before);
}

#[test]
fn opencode_gets_no_settings_where_nothing_is_hidden() {
    for files in [&[][..], &[("CLAUDE.md", "Mine\n"), ("AGENTS.md", "Also mine\n")]] {
        let repo = project();
        init(repo.write_all(files), &[]).expect(0);
        repo.write("CLAUDE.md", format!("Later\n{}", repo.read("CLAUDE.md")));
        assert!(changes_nothing(&repo, || init(&repo, &[])) && !repo.exists(OPENCODE_SETTINGS));
    }
}

#[test]
fn the_users_own_opencode_settings_are_named_and_never_replaced() {
    let repo = project();
    repo.write("CLAUDE.md", "Mine\n").write(OPENCODE_SETTINGS, "{}\n");
    let run = init(&repo, &["--platform", "opencode", "--force"]).expect(0);
    assert!(run.stdout.contains("the new AGENTS.md hides CLAUDE.md"), "{run}");
    assert_eq!((repo.read(OPENCODE_SETTINGS).as_str(), check(&repo)), ("{}\n", vec![]));
}
