//! False lines, marked in place.

use insta::assert_snapshot;
use truthmark_testkit::TestRepo;

use super::{Site, routed};
use crate::Truthmark;

const GUIDE: &str = "# Guide

## Calling `fetch_invoice`

Über all, call fetch_invoice() & wait.

| Name | Use |
| --- | --- |
| `fetch_invoice` | Reads one |

- First `fetch_invoice`
  - Then pay

```python
invoice = fetch_invoice(7)
```

See [the code](src/legacy_tax.py).
";

fn renamed(guide: &str) -> TestRepo {
    let repo = TestRepo::with(&[
        ("README.md", guide),
        ("src/billing.py", "def fetch_invoice(number):\n    return STORE.read(number, True)\n"),
        ("src/legacy_tax.py", "RATE = 20\n"),
    ]);
    repo.edit("src/billing.py", "fetch_invoice", "load_invoice").remove("src/legacy_tax.py");
    repo
}

#[test]
fn prose_tables_headings_lists_fences_and_links_are_marked() {
    let site = Site::render(&renamed(GUIDE), &["--base", "HEAD"]);
    let (proofs, rest): (Vec<_>, Vec<_>) =
        site.article("readme").lines().partition(|line| line.starts_with("<li>proof: "));
    assert_eq!(proofs.len(), 6);
    assert_snapshot!(rest.join("\n"), @r#"
    <h1 id="guide">Guide</h1>
    <h2 id="calling-fetch_invoice">Calling <code><mark class="error" id="finding:1">fetch_invoice</mark></code></h2>
    <div class="finding error" role="note" data-code="drift-renamed">
    <p><b>False</b> <code>fetch_invoice</code> was renamed to <code>load_invoice</code></p>
    <ul>
    <li>line 3</li>
    <li>changed in src/billing.py:1</li>
    <li>to fix, replace <code>fetch_invoice</code> with <code>load_invoice</code></li>
    <li><a href="../map.html#/src/billing.py">on the map</a></li>
    </ul>
    </div>
    <p>Über all, call <mark class="error" id="finding:2">fetch_invoice</mark>() &amp; wait.</p>
    <div class="finding error" role="note" data-code="drift-renamed">
    <p><b>False</b> <code>fetch_invoice</code> was renamed to <code>load_invoice</code></p>
    <ul>
    <li>line 5</li>
    <li>changed in src/billing.py:1</li>
    <li>to fix, replace <code>fetch_invoice</code> with <code>load_invoice</code></li>
    <li><a href="../map.html#/src/billing.py">on the map</a></li>
    </ul>
    </div>
    <div class="table" tabindex="0"><table><thead><tr><th>Name</th><th>Use</th></tr>
    </thead><tr><td><code><mark class="error" id="finding:3">fetch_invoice</mark></code></td><td>Reads one</td></tr>
    <tr class="notes"><td colspan="2"><div class="finding error" role="note" data-code="drift-renamed">
    <p><b>False</b> <code>fetch_invoice</code> was renamed to <code>load_invoice</code></p>
    <ul>
    <li>line 9</li>
    <li>changed in src/billing.py:1</li>
    <li>to fix, replace <code>fetch_invoice</code> with <code>load_invoice</code></li>
    <li><a href="../map.html#/src/billing.py">on the map</a></li>
    </ul>
    </div>
    </td></tr>
    </table></div>
    <ul>
    <li>First <code><mark class="error" id="finding:4">fetch_invoice</mark></code><div class="finding error" role="note" data-code="drift-renamed">
    <p><b>False</b> <code>fetch_invoice</code> was renamed to <code>load_invoice</code></p>
    <ul>
    <li>line 11</li>
    <li>changed in src/billing.py:1</li>
    <li>to fix, replace <code>fetch_invoice</code> with <code>load_invoice</code></li>
    <li><a href="../map.html#/src/billing.py">on the map</a></li>
    </ul>
    </div>
    <ul>
    <li>Then pay</li>
    </ul>
    </li>
    </ul>
    <pre tabindex="0"><code>invoice = <mark class="error" id="finding:5">fetch_invoice</mark>(7)
    </code></pre>
    <div class="finding error" role="note" data-code="drift-renamed">
    <p><b>False</b> <code>fetch_invoice</code> was renamed to <code>load_invoice</code></p>
    <ul>
    <li>line 15</li>
    <li>changed in src/billing.py:1</li>
    <li>to fix, replace <code>fetch_invoice</code> with <code>load_invoice</code></li>
    <li><a href="../map.html#/src/billing.py">on the map</a></li>
    </ul>
    </div>
    <p>See <a href="../map.html#/src/legacy_tax.py">the code</a> <mark class="error" id="finding:6">(link)</mark>.</p>
    <div class="finding error" role="note" data-code="drift-file-gone">
    <p><b>False</b> <code>src/legacy_tax.py</code> no longer exists</p>
    <ul>
    <li>line 18</li>
    <li><a href="../map.html#/src/legacy_tax.py">on the map</a></li>
    </ul>
    </div>
    "#);
}

#[test]
fn a_doc_saved_on_windows_gives_the_same_site() {
    let site = |guide: &str| Site::render(&renamed(guide), &["--base", "HEAD"]);
    assert_eq!(site(&format!("\u{feff}{}", GUIDE.replace('\n', "\r\n"))), site(GUIDE));
}

#[test]
fn an_audit_names_the_commit_and_the_map_shows_the_file() {
    let repo = routed();
    repo.write("docs/terms.md", "`DAYS_TO_PAY` is 30.\n").commit("State the terms");
    repo.edit("src/billing/invoice.py", "30", "14").commit("Ask <b>sooner");
    assert_snapshot!(repo.truthmark(&["portal", "--all", "--json"]), @r#"
    exit 0
    --- stdout
    {
      "command": "portal",
      "data": {
        "base": null,
        "docs": 5,
        "errors": 1,
        "output": "docs/truthmark/generated/portal",
        "pages": 15,
        "removed": 0,
        "reviews": 0,
        "written": 22
      },
      "diagnostics": [],
      "summary": "Rendered 5 docs to docs/truthmark/generated/portal, with 1 error marked."
    }
    "#);
    let site = Site::read(&repo, super::SITE);
    assert!(site.article("terms").contains("Ask &lt;b&gt;sooner"));
    assert_snapshot!(site.between("map.html", "<ul class=\"legend\">", "</ul>"), @r#"
    <li><i class="owned"></i>Owned <b>1</b></li>
    <li><i class="unowned"></i>Unowned <b>1</b></li>
    <li><i class="drifting"></i>Of these, drifting <b>1</b></li>
    "#);
}

#[test]
fn without_a_check_the_site_does_not_claim_that_the_docs_are_true() {
    let site = Site::render(&renamed(GUIDE), &[]);
    assert!(!site.article("readme").contains("<mark"));
    assert!(site.file("drift.html").contains("The docs were not checked."));
}
