//! Any bytes, as the route index, as an area file and as a truth doc.

#![no_main]

use std::sync::LazyLock;

use truthmark_docs::evidence::Evidence;
use truthmark_docs::markdown::{Document, LocalTarget};
use truthmark_docs::{Config, Routes};
use truthmark_fuzz::Fixture;
use truthmark_repo::{RepoPath, Source};

const INDEX: &str = "docs/truthmark/routes/areas.md";
const CHILD: &str = "docs/truthmark/routes/areas/auth.md";
const DOC: &str = "docs/truthmark/engineering/auth.md";
const CODE: &str = "src/auth/session.ts";

static FIXTURE: LazyLock<Fixture> =
    LazyLock::new(|| Fixture::new(&[INDEX, CHILD, DOC, CODE].map(|path| (path, "")), |_| {}));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    FIXTURE.files.write(INDEX, bytes).write(CHILD, bytes);
    let routes = Routes::load(&FIXTURE.tree, Config::default().workspace());
    let owners = routes.areas.iter().filter(|area| area.surface.is_match(CODE));
    assert_eq!(routes.owners(CODE).len(), owners.count(), "the lookup table misses an owner");

    let doc = Document::parse(RepoPath::known(DOC), Source::decode(DOC, bytes));
    let _ = (doc.frontmatter(), Evidence::of(&doc));
    for link in &doc.links {
        assert!(doc.text().get(link.target_range.clone()).is_some());
        LocalTarget::parse(&link.target);
    }
});
