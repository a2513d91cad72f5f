//! What must hold for any change and any doc.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use truthmark_testkit::{TestRepo, seeded};

use super::{audit, drift};

const PARTS: [&str; 4] = [
    "IDLE_WAIT = 30\n",
    "def load_user(id, fresh=True):\n    return id\n",
    "class Cache:\n    def drop_all(self):\n        return 1\n",
    "token = os.environ['OVEN_TOKEN']\n",
];
const DOC: &str = "`IDLE_WAIT` defaults to 30.\n\nCall `load_user(id, fresh)`.\n\n\
    Call `Cache.drop_all()`.\n\nSet `OVEN_TOKEN`.\n";
const PIECES: &[&str] = &[
    "`",
    "```sh\n",
    "```py\n",
    "```yaml\n",
    "```\n",
    "\n",
    "\n\n",
    " ",
    "- ",
    "## ",
    "| ",
    "|-|-|\n",
    "é",
    "默认",
    "IDLE_WAIT",
    "load_user",
    "(",
    ")",
    "=",
    ".",
    ", ",
    "'",
    "\"",
    " defaults to ",
    "(default)",
    "30",
    "--",
    "-x",
    "oven ",
    "src/a.py",
    "├── ",
    "[a](",
    "#",
    "/",
    "*",
    "@",
    ": ",
    "import ",
    "class ",
    "Python 3.",
    "npm run ",
    "GET ",
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn unrelated_edits_change_no_verdict(kept in subsequence(PARTS.to_vec(), 0..4), others in 1..120usize) {
        let repo = TestRepo::with(&[("app.py", &PARTS.concat()), ("README.md", DOC)]);
        let alone = drift(repo.write("app.py", kept.concat()));
        let filler: String = (0..others).map(|n| format!("STEP_{n} = {n}\ndef step_{n}(): pass\n")).collect();
        repo.write("app.py", kept.concat() + &filler);
        (0..others / 4).for_each(|n| _ = repo.write(&format!("more/m{n}.py"), format!("SIZE_{n} = 30\n")));
        prop_assert_eq!(drift(&repo), alone);
    }

    #[test]
    fn a_move_or_a_reformat_gives_no_finding(parts in Just(PARTS.to_vec()).prop_shuffle(), cut in 0..=4usize, indent in select(vec!["\t", "  "])) {
        let repo = TestRepo::with(&[("app.py", &PARTS.concat()), ("README.md", DOC)]);
        let restyled = |parts: &[&str]| parts.join("\n# Next.\n").replace("    ", indent).replace('\'', "\"").replace('\n', "\r\n");
        repo.write("app.py", restyled(&parts[..cut])).write("lib/rest.py", restyled(&parts[cut..]));
        prop_assert_eq!(drift(&repo), "");
    }

    #[test]
    fn an_audit_agrees_with_the_change(kept in subsequence(PARTS.to_vec(), 0..4)) {
        let repo = TestRepo::with(&[("app.py", &PARTS.concat()), ("README.md", DOC), ("package.json", r#"{"name": "oven"}"#)]);
        let found = drift(repo.write("app.py", kept.concat()));
        prop_assert_eq!(audit(repo.commit("change")), found);
    }

    #[test]
    fn no_doc_makes_it_panic(docs in prop::collection::vec(prop::collection::vec(select(PIECES), 0..30), 150)) {
        let repo = TestRepo::with(&[("app.py", &PARTS.concat()), ("package.json", r#"{"name": "oven"}"#)]);
        docs.iter().enumerate().for_each(|(n, doc)| _ = repo.write(&format!("dev/d{n}.md"), doc.concat()));
        repo.commit("docs").write("app.py", "IDLE_WAIT = 45\n");
        prop_assert!(drift(&repo).len() + audit(&repo).len() > 0);
    }
}

#[test]
fn source_that_is_too_large_to_read_is_refused_and_a_large_asset_is_not() {
    let code = "def load_user():\n    return 1\n";
    let repo = TestRepo::with(&[("users.py", code), ("README.md", "Call `load_user()`.\n")]);
    let grow = |path: &str| {
        let file = std::fs::File::options().write(true).open(repo.root().join(path)).unwrap();
        file.set_len(truthmark_repo::MAX_FILE_BYTES + 1).unwrap();
    };
    repo.write("intro.mp4", "");
    grow("intro.mp4");
    assert_eq!(super::drift(&repo), "");

    grow("users.py");
    let view = truthmark_repo::View::Since(Some("HEAD"));
    let (tree, changes) = truthmark_repo::Repo::discover(repo.root()).unwrap().view(view).unwrap();
    let drift = truthmark_drift::Drift::new(&tree, None);
    let refusal = truthmark_drift::Checker::new(drift, changes.as_ref()).err().unwrap();
    assert_eq!(refusal.to_string(), "users.py is larger than the limit of 64 MiB");
}
