//! Evidence bundles, signed and not.

use serde_json::Value;
use truthmark_repo::{Folder, digest};
use truthmark_testkit::Run;

use super::{CALC, Case, FIXED, ending, shown};
use crate::Truthmark;

const SIGNERS: [&str; 2] = ["--allowed-signers", "../key.allowed"];
const WITNESSED: [&str; 5] = ["--evidence", "../proof", "--witnessed", "--signing-key", "../key"];

impl Case {
    fn validate(&self, folder: &str, more: &[&str]) -> Run {
        self.truthmark(&[&["validate", "review-evidence", folder, "--json"], more].concat())
    }

    /// Makes `../<name>`, and `../<name>.allowed` to vouch for it.
    fn key(&self, name: &str) -> &Self {
        let file = format!("../{name}");
        self.run(
            self.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", &file]),
            "",
        )
        .expect(0);
        let public = self.read(&format!("{file}.pub"));
        self.write(&format!("{file}.allowed"), format!("operator {public}"));
        self
    }

    fn proof_files(&self) -> Vec<String> {
        let files = Folder::open(&self.path("../proof")).unwrap().list(None).unwrap();
        files.iter().map(ToString::to_string).collect()
    }

    /// Edits a file of the bundle, and the manifest's digest of it.
    fn forge(&self, file: &str, old: &str, new: &str) -> &Self {
        let path = format!("../proof/{file}");
        let before = digest::sha256(self.bytes(&path));
        let after = digest::sha256(self.edit(&path, old, new).bytes(&path));
        // Two steps may have the same bytes, and so the same digest.
        let manifest = self.read("../proof/manifest.json");
        let (start, rest) = manifest.split_at(manifest.find(file).unwrap());
        self.write(
            "../proof/manifest.json",
            format!("{start}{}", rest.replacen(&before, &after, 1)),
        );
        self
    }
}

#[test]
fn a_bundle_can_be_moved_and_says_whether_it_is_current() {
    let case = Case::new();
    case.repair("true", &["--evidence", "../proof"]).expect(0);
    insta::assert_snapshot!(case.proof_files().join("\n"), @r"
    .gitattributes
    candidate.json
    manifest.json
    plan.json
    steps/0001-review.json
    steps/0002-adjudication.json
    steps/0003-verification.json
    steps/0004-revision-undo.patch
    steps/0004-revision.json
    steps/0004-revision.patch
    steps/0005-verification.json
    steps/0006-review.json
    steps/0007-verification.json
    terminal.json
    ");
    let sandbox = case.root().parent().unwrap().to_str().unwrap();
    assert!(
        case.proof_files().iter().all(|f| !case.read(&format!("../proof/{f}")).contains(sandbox))
    );

    case.rename("../proof", "../moved").commit("a commit changes no bytes");
    let validate = ["validate", "review-evidence", "../moved"];
    insta::assert_snapshot!(shown(case.truthmark(&validate)), @r"
    exit 0
    --- stdout
    note[evidence-unauthenticated]: the bundle is not signed, so anyone could have written it

    The evidence is consistent but not authenticated: it records a loop that ended `clean`, and the working tree is the candidate that it reviewed.
    ");
    case.write("new.txt", "x");
    let stale = case.validate("../moved", &[]).expect(0);
    assert_eq!(stale.findings(), ["info evidence-unauthenticated", "review evidence-outdated"]);
    case.validate("../moved", &["--strict"]).expect(1);
    let outside = case.validate("../moved", &["-C", "../home"]).expect(0).json();
    assert_eq!(outside["data"]["current"], Value::Null);
}

#[test]
fn any_change_to_a_bundle_fails_validation() {
    let case = Case::new();
    case.repair("true", &["--evidence", "../proof"]).expect(0);
    edit_remove_and_add_each_file(&case);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn any_change_to_a_signed_bundle_fails_validation() {
    let case = Case::new();
    case.key("key").repair("true", &WITNESSED).expect(0);
    edit_remove_and_add_each_file(&case);
}

fn edit_remove_and_add_each_file(case: &Case) {
    for file in case.proof_files() {
        let path = format!("../proof/{file}");
        let bytes = case.bytes(&path);
        let mut flipped = bytes.clone();
        flipped[bytes.len() / 2] ^= 1;
        for edited in [[&bytes, &b"\n"[..]].concat(), flipped] {
            case.write(&path, edited);
            assert_eq!(case.validate("../proof", &[]).code, 1, "{file}");
        }
        case.remove(&path);
        assert_eq!(case.validate("../proof", &[]).code, 1, "{file}");
        case.write(&path, bytes);
    }
    case.validate("../proof", &[]).expect(0);
    case.write("../proof/extra", "");
    case.validate("../proof", &[]).expect(1);
}

#[test]
fn recomputed_digests_do_not_hide_a_result_that_the_steps_do_not_lead_to() {
    let forgeries = [
        ("terminal.json", "failed_verification", "clean"),
        ("terminal.json", "self-reported", "product-attested"),
        ("steps/0009-verification.json", "\"failed\"", "\"passed\""),
        ("steps/0005-verification.json", "\"line\": \"false\"", "\"line\": \"true\""),
        ("steps/0004-revision.json", "\"src/calc.py\": {", "\"README.md\": {"),
        ("steps/0001-review.json", "\"text\": \"def", "\"text\": \"fed"),
        ("candidate.json", "README.md", "README.txt"),
    ];
    let verdict = |(file, old, new)| {
        let case = Case::new();
        case.repair("false", &["--evidence", "../proof"]).expect(1);
        let honest = case.validate("../proof", &[]).expect(0);
        assert_eq!(
            honest.findings(),
            ["info evidence-unauthenticated", "review evidence-not-passed"]
        );
        let run = case.forge(file, old, new).validate("../proof", &[]).expect(1);
        format!("{}\n", run.json()["diagnostics"][0]["message"].as_str().unwrap())
    };
    insta::assert_snapshot!(forgeries.map(verdict).concat(), @r"
    terminal.json is not what the recorded steps lead to
    terminal.json is not what the recorded steps lead to
    steps ends before the run does
    steps/0005-verification.json cannot have happened: it is not the declared command
    steps/0005-verification.json cannot have happened: it comes after the end of the run
    steps/0001-review.json cannot have happened: a cited file is not the candidate's
    plan.json cannot be followed: the plan is for another candidate
    ");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_witnessed_bundle_is_bound_to_its_key() {
    let case = Case::new();
    case.key("key").key("other").repair("true", &WITNESSED).expect(0);
    assert_eq!(case.validate("../proof", &SIGNERS).expect(0).json()["data"]["signer"], "operator");
    assert_eq!(case.validate("../proof", &[]).expect(0).json()["data"]["authenticated"], false);
    case.validate("../proof", &["--allowed-signers", "../other.allowed"]).expect(1);

    for receipt in
        ["model-selection", "topology"].map(|name| format!("../proof/receipts/{name}.json"))
    {
        let mut verify = case.command("ssh-keygen");
        verify.args(["-Y", "verify", "-f", "../key.allowed", "-I", "operator"]);
        verify.args(["-n", "truthmark-review", "-s", &format!("{receipt}.sig")]);
        case.run(&mut verify, &case.read(&receipt)).expect(0);
    }

    // Nothing is derived from this field, so only the signature can show the edit.
    case.forge("steps/0002-adjudication.json", "\"elapsed_ms\": ", "\"elapsed_ms\": 1");
    assert_eq!(
        case.validate("../proof", &SIGNERS).expect(1).findings(),
        ["error evidence-signature"]
    );
    case.remove("../proof");
    case.repair("true", &["--evidence", "../proof"]).expect(0);
    assert_eq!(
        case.validate("../proof", &SIGNERS).expect(1).findings(),
        ["error evidence-unauthenticated"]
    );
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_witnessed_review_that_cannot_be_signed_or_assured_dispatches_nothing() {
    let case = Case::new();
    case.key("key");
    let lines: [&[&str]; 3] = [
        &[],
        &["--signing-key=../absent"],
        &["--signing-key=../key", "--minimum-assurance=product-attested"],
    ];
    for line in lines {
        let run = case.repair("true", &[&["--witnessed", "--evidence=../proof"], line].concat());
        assert_eq!(ending(&run), "2 incomplete / non-clean: void-plan");
        assert_eq!(
            case.validate("../proof", &[]).expect(0).json()["data"]["review"]["stop"],
            "void-plan"
        );
    }
    assert!(case.ran().is_empty());
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_witnessed_review_reuses_no_answer() {
    let case = Case::new();
    case.key("key").script("critic-intent", "exit 1").review(&[]).expect(2);
    case.review(&WITNESSED).expect(2);
    assert_eq!(case.times("critic-runtime"), 2);
}

#[test]
fn evidence_in_the_tree_is_no_change_and_replaces_only_itself() {
    let case = Case::new();
    case.write(CALC, FIXED);
    for folder in ["proof", "proof", "docs/proof"] {
        case.review(&["--evidence", folder]).expect(0);
        assert_eq!(case.input("critic-intent")["changed_files"].as_array().unwrap().len(), 1);
        assert_eq!(case.validate("proof", &[]).expect(0).json()["data"]["current"], true);
    }
    case.write("proof/mine.py", "x = 1\n");
    for folder in ["proof", "src", "README.md", "."] {
        let run = case.review(&["--evidence", folder]).expect(2);
        assert_eq!(run.findings(), ["error evidence-folder-occupied"]);
    }
    case.review(&[]).expect(0);
    assert!(case.prompt("critic-intent").contains("+x = 1\n"));
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_bundle_of_version_one_stays_valid() {
    let case = Case::new();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/review/sample-v1");
    let signers = format!("{sample}.allowed");
    let run = case.validate(sample, &["--allowed-signers", &signers]).expect(0);
    assert_eq!(run.json()["data"]["review"]["terminal"]["state"], "clean");
}

#[test]
fn a_newer_bundle_is_refused() {
    let case = Case::new();
    case.write(
        "../new/manifest.json",
        r#"{"contract": "truthmark-review-evidence", "schema_version": 3}"#,
    );
    assert_eq!(case.validate("../new", &[]).expect(2).findings(), ["error evidence-too-new"]);
}
