use super::*;

const INDEX: &str = "docs/truthmark/routes/areas.md";

/// Each proposed area on a line. A file is `path` or `path=text`. The result must pass `check`.
fn proposal(files: &str) -> String {
    let repo = TestRepo::new();
    for file in files.split_whitespace() {
        let empty = if file.ends_with(".json") { "{}" } else { "" };
        let (path, text) = file.split_once('=').unwrap_or((file, empty));
        repo.write(path, text.replace('+', " "));
    }
    init(&repo, &["--clear-platforms"]).expect(0);
    repo.truthmark(&["check", "--strict"]).expect(0);
    let area = |text: &str| {
        let items = |part: &str| part.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ");
        let (name, rest) = text.split_once('\n').unwrap();
        match rest.split_once("Code surface:") {
            Some((docs, surface)) => format!("{name}: {} -> {}\n", items(surface), items(docs)),
            None => format!("{name}: {}\n", items(rest)),
        }
    };
    repo.read(INDEX).split("\n## ").skip(1).map(area).collect()
}

#[test]
fn a_package_gets_the_docs_beside_it_or_named_after_it() {
    insta::assert_snapshot!(proposal(
        "Cargo.toml build.rs README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md LICENSE-MIT.md
        crates/cli/Cargo.toml crates/cli/src/main.rs crates/cli/README.md crates/cli/CHANGELOG.md
        crates/history/Cargo.toml crates/history/src/lib.rs crates/history/README.md
        crates/store/Cargo.toml crates/store/src/lib.rs crates/store/tests/fixtures/x/package.json
        docs/store.md docs/security.md docs/conf.py docs/blog/store.md assets/README.md
        scripts/release.sh scripts/known.md .github/workflows/ci.yml vendor/zlib/a.c vendor/zlib/README.md"
    ), @r"
    cli: crates/cli/** -> crates/cli/README.md
    history: crates/history/** -> crates/history/README.md
    store: crates/store/** -> docs/store.md
    Not Documented: *.rs .github/workflows/** docs/**/*.py scripts/**
    ");
}

#[test]
fn a_doc_is_routed_to_the_code_that_it_mentions_unless_it_is_a_record_or_a_translation() {
    insta::assert_snapshot!(proposal(
        "README.md=Welcome src/a/x.py=def+open_session():+pass src/b/y.py=def+add_tax():+pass
        src/c/z.py docs/login.md=Call+`open_session`. docs/ja/login.md=`open_session`
        docs/prices.md=See+src/b/y.py docs/adr/0001-tax.md=`add_tax` CHANGELOG.md=`add_tax`"
    ), @r"
    a: src/a/** -> docs/login.md
    b: src/b/** -> docs/prices.md
    Not Documented: src/c/**
    ");
}

#[test]
fn a_large_package_is_divided_and_its_readme_keeps_the_parts_that_it_names() {
    let part = |name| (0..12).map(|n| format!(" shop/{name}/m{n}.py")).collect::<String>();
    let files = [
        "shop/README.md=Users+fill+a+cart. docs/tax.md",
        &part("cart"),
        &part("tax"),
        &part("users"),
        &part("wire"),
    ];
    insta::assert_snapshot!(proposal(&files.concat()), @r"
    shop: shop/cart/** shop/users/** -> shop/README.md
    tax: shop/tax/** -> docs/tax.md
    Not Documented: shop/wire/**
    ");
    let files = ["docs/shop.md=Users+fill+a+cart.", &part("cart"), &part("users"), &part("wire")];
    insta::assert_snapshot!(proposal(&files.concat()), @r"
    shop: shop/cart/** shop/users/** -> docs/shop.md
    Not Documented: shop/wire/**
    ");
}

#[test]
fn code_with_no_docs_is_shown_as_such_and_holds_up_nothing() {
    insta::assert_snapshot!(proposal("main.go cmd/api/a.go"), @"Not Documented: *.go cmd/api/**");
    assert_eq!(proposal("README.md"), "");

    let repo = project();
    init_claude(&repo).expect(0);
    repo.commit("install").edit("src/auth/session.ts", "30", "45");
    let found = repo.truthmark(&["check", "--strict", "--base", "HEAD", "--json"]).expect(0);
    assert_eq!(found.findings(), [format!("info code-undocumented {INDEX}")]);
    assert_eq!(check(repo.write("lib/new.ts", "")), ["review code-unrouted lib/new.ts"]);
}

#[test]
fn odd_folder_names_are_routed() {
    let folders = "app/(shop) app/[id] app/{x} app/a_b app/a-b app/认证 app/__ !x".split(' ');
    let files = folders.map(|folder| format!("{folder}/a.ts {folder}/README.md={folder} "));
    insta::assert_snapshot!(proposal(&files.collect::<String>()), @r"
    x: ?x/** -> ?x/README.md
    shop: app/(shop)/** -> app/(shop)/README.md
    id: app/[id]/** -> app/[id]/README.md
    Code: app/__/** -> app/__/README.md
    a-b: app/a-b/** -> app/a-b/README.md
    a b 2: app/a_b/** -> app/a_b/README.md
    x 2: app/?x?/** -> app/?x?/README.md
    认证: app/认证/** -> app/认证/README.md
    ");
}

#[test]
fn a_doc_made_from_any_template_passes_check() {
    let repo = project();
    init(&repo, &["--clear-platforms"]);
    repo.edit(CONFIG, "required: []", "required: [owner, truth_kind, truth_lane]").remove("docs");
    init(&repo, &[]).expect(0);
    let templates = contents(&repo).into_keys().filter(|path| path.contains("/templates/"));
    let save_where_it_says = |(number, template): (usize, String)| {
        let text = repo.read(&template);
        let doc = format!("{}{number}.md", text.split('`').nth(1).unwrap());
        repo.write(&doc, text);
        format!(
            "## {number}\n\nTruth documents:\n- {doc}\n\n\
            Code surface:\n- src/auth/**\n\nUpdate truth when:\n- it changes\n\n"
        )
    };
    let areas: Vec<_> = templates.enumerate().map(save_where_it_says).collect();
    assert_eq!(areas.len(), 7);
    repo.write(INDEX, areas.concat());
    assert_eq!(check(&repo), [""; 0]);
}
