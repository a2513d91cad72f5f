use serde_json::json;

use super::*;

#[test]
fn headings_are_read_as_markdown() {
    let repo = project();
    let replace = |old: &str, new: &str| DOC_TEXT.replace(old, new);
    for (text, expected) in [
        (replace("Implementation Behavior", "implementation behavior"), None),
        (replace("## Scope", "## Scope ##"), None),
        (replace("## Scope", "##\u{a0}Scope"), None),
        (replace("Truth Links", "Truth\u{a0}Links"), None),
        (replace("## Scope", "\n**Scope**\n-----"), None),
        (replace("\n", "\r\n"), None),
        (replace("Sessions expire.", "```\n## Product Decisions\n```"), None),
        (
            replace("## Scope", "```\n## Scope\n```"),
            Some("review heading-missing engineering/auth.md:1"),
        ),
        (
            replace("Sessions expire.", "## Product Decisions"),
            Some("error heading-wrong-lane engineering/auth.md:6"),
        ),
    ] {
        assert_eq!(check(repo.write(DOC, &text)), Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn frontmatter_is_checked_in_the_lanes() {
    let repo = project();
    for (line, expected) in [
        ("last_reviewed: 2026-02-01", None),
        ("truth_kind: engineering-behavior", None),
        ("# nothing yet", None),
        ("last_reviewed: banana", Some("review frontmatter-value")),
        ("truth_kind: novel", Some("error frontmatter-value")),
        ("truth_kind: engineering-contract", Some("error frontmatter-conflict")),
        ("truth_lane: product", Some("error frontmatter-conflict")),
        ("realizes: [a.md]", Some("error frontmatter-relation")),
        ("title: a: b", Some("error frontmatter-invalid")),
        ("source_of_truth: [gone.ts]", Some("error evidence-missing")),
    ] {
        let expected = expected.map(|finding| format!("{finding} engineering/auth.md:2"));
        repo.write(DOC, format!("---\n{line}\n---\n{DOC_TEXT}"));
        assert_eq!(check(&repo), Vec::from_iter(expected), "{line}");
    }
    repo.write(DOC, DOC_TEXT);
    repo.write(
        CONFIG,
        format!("{CONFIG_TEXT}frontmatter:\n  required: [owner]\n  recommended: [status]\n"),
    );
    let missing =
        ["error", "review"].map(|s| format!("{s} frontmatter-missing engineering/auth.md:1"));
    assert_eq!(check(&repo), missing);
}

#[test]
fn existing_docs_are_routed_where_they_lie() {
    let repo = project();
    repo.write(CONFIG, format!("{CONFIG_TEXT}frontmatter:\n  required: [owner]\n"));
    repo.remove(DOC).edit(ROUTES, DOC, "README.md\n- docs/*.rst");
    repo.write("README.md", "---\n[not yaml\n---\n## Product Decisions\n")
        .write("docs/api.rst", "API\n");
    assert_clean(&repo);
}

#[test]
fn a_doc_that_no_area_lists_is_named_and_still_checked() {
    let repo = project();
    repo.write("docs/truthmark/engineering/README.md", "# Engineering\n");
    repo.write("docs/truthmark/engineering/lost.md", DOC_TEXT.replace(CODE, "src/gone.ts"));
    assert_eq!(
        check(&repo),
        [
            "review doc-orphan engineering/lost.md:1",
            "error evidence-missing engineering/lost.md:11"
        ]
    );
}

#[test]
fn the_scorecard_shows_every_finding() {
    let repo = project();
    let product = "docs/truthmark/product/login.md";
    repo.write(product, "# Login\n\n## Execution Model\n").edit(
        ROUTES,
        DOC,
        &format!("{DOC}\n- {product}"),
    );
    let run = repo.truthmark(&["check", "--json"]).expect(1);
    let codes: Vec<_> =
        run.findings().iter().map(|f| f.split(' ').nth(1).unwrap().to_owned()).collect();
    assert_eq!(codes, ["relation-missing", "heading-missing", "heading-wrong-lane"]);
    let dimensions = run.json()["data"]["scorecard"]["dimensions"].take();
    let row = |d: &Value| json!([d["id"], d["status"], d["diagnosticIndexes"]]).to_string();
    let rows: Vec<_> = dimensions.as_array().unwrap().iter().map(row).collect();
    insta::assert_snapshot!(rows.join("\n"), @r#"
    ["routing-coverage","pass",[]]
    ["ownership-clarity","warn",[0]]
    ["source-traceability","pass",[]]
    ["branch-freshness","not-run",[]]
    ["generated-surface-freshness","pass",[]]
    ["truth-doc-structure","fail",[1,2]]
    ["decision-rationale-preservation","warn",[1]]
    "#);
}

#[test]
fn the_report_names_its_checkout() {
    let repo = project();
    repo.git(&["worktree", "add", "-q", "-b", "topic", "../linked"]);
    let data =
        repo.truthmark(&["check", "--json", "-C", "../linked/src"]).expect(0).json()["data"].take();
    let (scope, head) = (&data["branchScope"], repo.git(&["rev-parse", "HEAD"]));
    assert_eq!(scope["identity"], format!("topic@{}", head.trim()));
    assert_eq!(scope["repositoryRoot"], json!(repo.root()));
    assert_ne!(scope["worktreePath"], scope["repositoryRoot"]);
    assert_eq!(scope["relevantFileHashes"][ROUTES], truthmark_repo::digest::sha256(ROUTES_TEXT));
    assert_eq!(
        data["truthVisibility"]["routePrecision"],
        json!({"broadAreaCount": 0, "leafAreaCount": 1})
    );
}

#[test]
fn a_doc_made_from_any_template_passes() {
    let repo = project();
    repo.truthmark(&["init", "--platform", "codex"]).expect(0);
    repo.remove(DOC);
    for kind in truthmark_docs::DocKind::ALL {
        let (name, lane) = (kind.as_str(), kind.lane().as_str());
        let path = format!("docs/truthmark/{lane}/new.md");
        repo.write(&path, repo.read(&format!("docs/truthmark/templates/{name}.md")));
        let entry = format!("```yaml\ntruth_documents:\n  - path: {path}\n    kind: {name}\n```");
        assert_eq!(
            check(repo.write(ROUTES, ROUTES_TEXT.replace(&format!("- {DOC}"), &entry))),
            [""; 0],
            "{name}"
        );
        repo.remove(&path);
    }
}

#[test]
fn a_link_either_way_ties_a_doc_to_its_product_doc() {
    let product = "docs/truthmark/product/login.md";
    for (there, back, is_tied) in [
        ("[how](../engineering/auth.md)", "", true),
        ("", "[why](../product/login.md#login)", true),
        ("", "[code](/src/auth/s.ts)", false),
    ] {
        let repo = project();
        repo.write(product, format!("# Login\n\n{there}\n")).edit(DOC, "Sessions expire.", back);
        repo.edit(ROUTES, DOC, &format!("{DOC}\n- {product}"));
        assert_eq!(check(&repo).iter().all(|found| !found.contains("relation-missing")), is_tied);
    }
}

#[test]
fn a_placeholder_in_frontmatter_is_text() {
    let repo = project();
    let keys = "title: {{title}} for {{team}}\ntags: [{{tag}}]\nlast_reviewed: {{date}}";
    repo.write(DOC, format!("---\n{keys}\n---\n{DOC_TEXT}"));
    assert_eq!(check(&repo), ["review frontmatter-value engineering/auth.md:4"]);
    assert!(repo.truthmark(&["check"]).stdout.contains("is `{{date}}`, which is not a date"));
}
