//! What the pages show.

use insta::assert_snapshot;
use proptest::prelude::*;
use truthmark_repo::RepoPath;
use truthmark_testkit::{TestRepo, seeded};

use super::{Site, routed};
#[cfg(unix)]
use crate::Truthmark;

#[test]
fn each_doc_for_readers_gets_a_page() {
    let repo = routed();
    for path in ["drafts/a.md", "CLAUDE.md", "vendor/a.md", "docs/truthmark/templates/a.md"] {
        repo.write(path, "# Left out\n");
    }
    repo.write("docs/tests/running.md", "No title.\n");
    assert_snapshot!(Vec::from_iter(Site::render(&repo, &[]).0.into_keys()).join("\n"), @r"
    .gitignore
    assets/filter.js
    assets/map.js
    assets/page.js
    assets/portal.css
    assets/search.js
    assets/truthmark-map.js
    assets/truthmark-search.js
    claims.html
    docs.html
    drift.html
    index.html
    map.html
    pages/area-billing-b-tax-fd35199637.html
    pages/doc-docs-tests-running-md-e1efdae9dc.html
    pages/doc-docs-truthmark-engineering-invoices-md-e2f5644e23.html
    pages/doc-docs-truthmark-product-paying-md-6cf72b2988.html
    pages/doc-docs-truthmark-routes-areas-md-9375503b16.html
    pages/doc-readme-md-b335630551.html
    pages/folder-docs-46b42b4229.html
    pages/folder-top-level-f61dd2542a.html
    pages/lane-engineering-8c85b6639e.html
    pages/lane-product-a8792157cb.html
    ");
}

#[test]
fn a_licence_or_instruction_file_gets_a_page_if_a_doc_links_to_it() {
    let readme = "[a](LICENSE) [b](AGENTS.md)\n";
    let files =
        [("README.md", readme), ("LICENSE", "MIT\n"), ("AGENTS.md", "A\n"), ("CLAUDE.md", "C\n")];
    let site = Site::render(&TestRepo::with(&files), &[]);
    assert_eq!(site.0.keys().filter(|path| path.starts_with("pages/doc-")).count(), 3);
    assert!(!site.article("readme").contains("unlinked"));
}

#[test]
fn a_route_to_a_whole_manual_owns_nothing() {
    let owned = |docs: usize| {
        let repo = routed();
        let listed = (0..docs).map(|index| {
            repo.write(&format!("docs/{index}.md"), "Text.\n");
            format!("  - path: docs/{index}.md\n    kind: engineering-behavior\n")
        });
        let listed = format!("truth_documents:\n{}", listed.collect::<String>());
        repo.edit("docs/truthmark/routes/areas.md", "truth_documents:\n", &listed);
        repo.write("src/billing/tax.py", "");
        Site::render(&repo, &[]).between("map.html", "Owned <b>", "</b>").to_owned()
    };
    // One doc names `invoice.py`, and only the route speaks for `tax.py`.
    assert_eq!([owned(3), owned(30)], ["2", "1"]);
}

#[test]
fn the_lanes_link_to_each_other_and_each_page_names_its_source() {
    let site = Site::render(&routed(), &[]);
    let ties = |doc| site.between(doc, "aria-label=\"Related\">", "</nav>");
    assert_snapshot!(format!("{}\n\n{}", ties("paying"), ties("invoices")), @r#"
    <h2>Realized by</h2>
    <ul>
    <li><a href="../pages/doc-docs-truthmark-engineering-invoices-md-e2f5644e23.html">Invoices</a></li>
    </ul>
    <h2>Linked from</h2>
    <ul>
    <li><a href="../pages/doc-readme-md-b335630551.html">Shop</a></li>
    </ul>
    <h2>Owns the code of</h2>
    <ul>
    <li><a href="../pages/area-billing-b-tax-fd35199637.html">Billing &lt;b&gt;&amp; &quot;tax&quot;</a></li>
    </ul>

    <h2>Keeps the promise of</h2>
    <ul>
    <li><a href="../pages/doc-docs-truthmark-product-paying-md-6cf72b2988.html">Paying</a></li>
    </ul>
    <h2>Owns the code of</h2>
    <ul>
    <li><a href="../pages/area-billing-b-tax-fd35199637.html">Billing &lt;b&gt;&amp; &quot;tax&quot;</a></li>
    </ul>
    "#);
    assert_snapshot!(site.between("paying", "<footer>", "</footer>"), @r"Source: <code>docs/truthmark/product/paying.md</code>. The source is canonical; <code>truthmark portal</code> renders this view of it.");
}

#[test]
fn every_link_leads_to_a_file_of_the_site() {
    let site = Site::render(&routed(), &["--all"]);
    for (path, html) in site.0.iter().filter(|(path, _)| path.ends_with(".html")) {
        for rest in html.split(" href=\"").skip(1).chain(html.split(" src=\"").skip(1)) {
            let file = rest.split(['"', '#']).next().unwrap();
            let target = RepoPath::known(path).sibling(file);
            assert!(file.is_empty() || site.0.contains_key(&*target.unwrap()), "{path}: {file}");
        }
    }
}

#[test]
fn links_and_images_are_followed_inside_the_repository() {
    let repo = TestRepo::with(&[
        ("docs/guide/start.md", "# Start\n\n## Set up {#install}\n\n<a id=\"old\"></a>\n"),
        ("docs/guide/README.md", "# Guide\n"),
        ("docs/logo.png", "bitmap"),
        ("src/main.rs", ""),
        (".gitignore", "secret.png\n"),
    ]);
    repo.write("docs/secret.png", "secret").write(
        "docs/all.md",
        "[file](guide/start.md#install)\n[rooted](/guide/start)\n[folder](guide/)\n[here](#top)\n\
         [code](../src/main.rs#L1)\n`src/`\n[gone](gone.md)\n<https://example.invalid/?a&b>\n\
         ![a *logo*](logo.png)\n![ignored](secret.png)\n<!-- unseen -->\n\n\
         | Left | Right |\n| --- | --: |\n| a | 1 |\n",
    );
    let site = Site::render(&repo, &[]);
    assert_snapshot!(format!("{}\n\n{}", site.article("docs-all"), site.article("start")), @r#"
    <h1>all</h1><p><a href="../pages/doc-docs-guide-start-md-141a8e70d1.html#install">file</a>
    <a href="../pages/doc-docs-guide-start-md-141a8e70d1.html">rooted</a>
    <a href="../pages/doc-docs-guide-readme-md-5e9e6b7c1c.html">folder</a>
    <a href="../pages/doc-docs-all-md-871ef0bd68.html">here</a>
    <a href="../map.html#/src/main.rs">code</a>
    <a href="../map.html#/src"><code>src/</code></a>
    <a class="unlinked" title="Not in this site: gone.md">gone</a>
    <a href="https://example.invalid/?a&amp;b" class="web" rel="noreferrer">https://example.invalid/?a&amp;b</a>
    <img src="../images/portal-c05268503d8aa53b7ff3.png" alt="a logo" loading="lazy">
    <span class="no-image" title="Image not shown: secret.png">ignored</span></p>

    <div class="table" tabindex="0"><table><thead><tr><th>Left</th><th align="right">Right</th></tr>
    </thead><tr><td>a</td><td align="right">1</td></tr>
    </table></div>

    <h1 id="start">Start</h1>
    <h2 id="install">Set up</h2>
    <p><span id="old"></span></p>
    "#);
    assert_eq!(site.file("images/"), "bitmap");
}

#[test]
fn scripts_and_script_links_are_left_out() {
    let text = "# \\<i>Title\n\n<script>alert(1)</script>\n\n<svg onload=alert(1)> \
        [a](javascript:alert(1))\n[b](JaVa&#x09;Script:alert(1))\n[c](data:text/html,x)\n\
        <vbscript:x>\n[d](//example.invalid)\n![e](https://example.invalid/e.png)\n\
        ![\"f](data:image/png,x)\n![g](g.svg)\n\n```\"><b>\n</pre>\n```\n";
    let repo = TestRepo::with(&[("README.md", text), ("g.svg", "<svg><script/></svg>")]);
    assert_snapshot!(Site::render(&repo, &[]).article("readme"), @r#"
    <h1 id="ititle">&lt;i&gt;Title</h1>

    <p> <a class="unlinked" title="Not in this site: javascript:alert(1)">a</a>
    <a class="unlinked" title="Not in this site: JaVa	Script:alert(1)">b</a>
    <a class="unlinked" title="Not in this site: data:text/html,x">c</a>
    <a class="unlinked" title="Not in this site: vbscript:x">vbscript:x</a>
    <a class="unlinked" title="Not in this site: //example.invalid">d</a>
    <span class="no-image" title="Image not shown: https://example.invalid/e.png">e</span>
    <span class="no-image" title="Image not shown: data:image/png,x">"f</span>
    <img src="data:image/svg+xml,%3Csvg%3E%3Cscript/%3E%3C/svg%3E" alt="g" loading="lazy"></p>
    <pre tabindex="0"><code>&lt;/pre&gt;
    </code></pre>
    "#);
}

#[test]
fn a_drawing_above_1_mib_gives_way_to_its_text() {
    for (bytes, is_shown) in [(1 << 20, true), ((1 << 20) + 1, false)] {
        let repo =
            TestRepo::with(&[("README.md", "![plan](a.svg)\n"), ("a.svg", &"x".repeat(bytes))]);
        assert_eq!(Site::render(&repo, &[]).article("readme").contains("<img"), is_shown);
    }
}

#[cfg(unix)]
#[test]
fn names_that_no_file_system_or_page_could_hold_stay_apart_and_stay_text() {
    let long = format!("{}.md", "n".repeat(250));
    let names = ["a.md", "A.md", "aux.md", "指南.md", "\"><xmp>.md", "<xmp>/a?#%.md", &long];
    let repo = TestRepo::with(&names.map(|name| (name, "Some text.\n")));
    let site = Site::render(repo.write("<xmp>/a.js", ""), &[]);
    assert_eq!(site.0.keys().filter(|path| path.starts_with("pages/doc-")).count(), names.len());
    for (path, text) in &site.0 {
        assert!(
            path.len() < 100 && *path == path.to_ascii_lowercase() && path.is_ascii(),
            "{path}"
        );
        assert!(!text.contains("<xmp"), "{path}");
    }
}

#[test]
fn no_markdown_gets_its_own_markup_into_a_page() {
    let pieces = [
        "<xmp>",
        "<div onclick=x>",
        "</div></article>",
        "<a href=javascript:x>",
        "::: tip\n",
        ":::\n",
        "```py\n",
        "\t",
        "'",
        ".. note:: ",
        "\"",
        "[",
        "](",
        ")",
        "![",
        "javascript:x",
        "`",
        "```",
        "\n",
        "\n\n",
        "# ",
        "- ",
        "> ",
        "|",
        "|-|",
        "[^",
        "]",
        "]: ",
        "{#",
        "}",
        "<!--",
        "-->",
        "<a id='",
        "'>",
        "é",
        "&lt;",
        "\\",
        "\r\n",
        "*",
        "    ",
    ];
    let doc = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..40);
    proptest!(seeded(2), |(docs in prop::collection::vec(doc, 300))| {
        let repo = TestRepo::new();
        for (index, doc) in docs.iter().enumerate() {
            let extension = ["md", "md", "md", "rst", "adoc"][index % 5];
            repo.write(&format!("docs/{index}.{extension}"), doc.concat());
        }
        for (path, text) in Site::render(&repo, &[]).0 {
            prop_assert!(!text.contains("<xmp") && !text.contains("href=\"javascript"), "{path}");
            prop_assert!(!text.contains("<div onclick") && text.matches("</article>").count() <= 1, "{path}");
        }
    });
}

#[test]
fn a_page_does_not_grow_with_the_site() {
    let size_among = |docs: usize| {
        let repo = TestRepo::new();
        for index in 0..docs {
            repo.write(&format!("docs/{index:03}.md"), "Text.\n");
            repo.write(&format!("f{index:03}/a.md"), "Text.\n");
        }
        Site::render(&repo, &[]).file("doc-docs-050").len()
    };
    assert_eq!(size_among(100), size_among(200));
}

#[cfg(unix)]
#[test]
fn a_doc_that_cannot_be_read_is_named_and_the_rest_is_rendered() {
    let repo = routed();
    repo.remove("docs/truthmark/product/paying.md");
    repo.symlink("docs/truthmark/engineering/out.md", "../../../../outside.md");
    let run = repo.truthmark(&["portal", "--json"]).expect(0);
    assert_snapshot!(run.findings().join("\n"), @r"
    review portal-doc-skipped docs/truthmark/engineering/out.md
    review route-doc-missing docs/truthmark/routes/areas.md:9
    ");
    assert_eq!(run.json()["data"]["docs"], 3);
}
