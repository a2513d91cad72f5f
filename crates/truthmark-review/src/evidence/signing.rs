//! SSH signatures, made and checked by `ssh-keygen`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use truthmark_repo::process::{Finished, Job};
use truthmark_repo::{
    Category, Diagnostic, Error, RepoPath, Result, Rule, Scratch, read_named_source,
};

use super::bundle::{Bundle, Files, signature_of, signed_files};
use super::documents::{self, MANIFEST};
use crate::Plan;
use crate::answer::excerpt;

/// Keeps a signature for something else, such as a commit, from passing as one of ours.
const NAMESPACE: &str = "truthmark-review";

/// Long enough to touch a hardware key.
const TIMEOUT: Duration = Duration::from_secs(60);

pub const UNSIGNED: Rule = Rule {
    code: "evidence-unauthenticated",
    category: Category::Evidence,
    summary: "Nothing shows who wrote the evidence bundle",
    explanation: "Anyone can write a consistent bundle. It is authenticated only if the review \
        was witnessed and its key is in the file given with `--allowed-signers`. Once that file \
        is given, an unsigned bundle fails.",
    help: "",
};

pub const SIGNATURE: Rule = Rule {
    code: "evidence-signature",
    category: Category::Evidence,
    summary: "A signature could not be made, or does not hold",
    explanation: "A witnessed review's two receipts and its manifest are signed with one SSH key, \
        in the namespace `truthmark-review`. The manifest holds the digest of every other file. \
        A key with a passphrase must be loaded into ssh-agent.",
    help: "",
};

/// A key that has signed a plan's receipts.
#[derive(Debug)]
pub struct Signer {
    key: PathBuf,
    signatures: Files,
}

impl Signer {
    pub fn issue(key: &Path, plan: &Plan) -> Result<Self> {
        let key = absolute(key).map_err(Error::io("open", key))?;
        let mut signer = Self { key, signatures: Files::new() };
        for (path, receipt) in documents::receipts(plan) {
            signer.signatures.insert(signature_of(&path), signer.sign(&receipt)?);
        }
        Ok(signer)
    }

    /// Adds the receipts' signatures, and one over the manifest.
    pub(super) fn seal(&self, files: &mut Files) -> Result<()> {
        files.insert(signature_of(&RepoPath::known(MANIFEST)), self.sign(&files[MANIFEST])?);
        files.extend(self.signatures.clone());
        Ok(())
    }

    fn sign(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        let words = ["sign".as_ref(), "-f".as_ref(), self.key.as_os_str()];
        let signed = keygen(&Scratch::new()?, &words, bytes)?;
        if signed.succeeded() {
            return Ok(signed.stdout.replace("\r\n", "\n").into_bytes());
        }
        let (key, cause) = (self.key.display(), excerpt(&signed.stderr));
        Err(SIGNATURE.error(format!("could not sign with {key}: {cause}")).into())
    }
}

/// The signer's name, if `allowed_signers` is given. Without it the signatures must still hold.
pub fn authenticate(
    bundle: &Bundle,
    allowed_signers: Option<&Path>,
) -> Result<Result<Option<String>, Diagnostic>> {
    let scratch = Scratch::new()?;
    if let Some(file) = allowed_signers {
        scratch
            .write(&RepoPath::known("signers"), read_named_source(file)?.with_lf().as_bytes())?;
    }
    if !bundle.machine.is_witnessed() {
        let unsigned =
            UNSIGNED.error("the bundle is consistent but not authenticated: nobody signed it");
        return Ok(if allowed_signers.is_some() { Err(unsigned) } else { Ok(None) });
    }
    let mut signer = None;
    for path in signed_files(&bundle.files) {
        let signature = &bundle.files[&signature_of(path)];
        scratch.write(&RepoPath::known("sig"), signature)?;
        let ask = |words: &[&str]| {
            keygen(&scratch, &[words, &["-s", "sig"]].concat(), &bundle.files[path])
        };
        if !is_armored(signature) || !ask(&["check-novalidate"])?.succeeded() {
            return Ok(Err(SIGNATURE.error(format!("the signature of {path} does not hold"))));
        }
        if allowed_signers.is_none() {
            continue;
        }
        // Whoever signed the first file must have signed the others.
        let names = match signer.take() {
            Some(name) => name,
            None => ask(&["find-principals", "-f", "signers"])?.stdout,
        };
        let signed_it = |name: &&str| {
            ask(&["verify", "-f", "signers", "-I", name]).is_ok_and(|check| check.succeeded())
        };
        signer = names.lines().find(signed_it).map(str::to_owned);
        if signer.is_none() {
            return Ok(Err(SIGNATURE.error(format!("{path} is not signed by an allowed key"))));
        }
    }
    Ok(Ok(signer))
}

/// `ssh-keygen` passes over blanks and trailing text, which would let an edit go unseen.
fn is_armored(signature: &[u8]) -> bool {
    let body = (signature.strip_prefix(b"-----BEGIN SSH SIGNATURE-----\n"))
        .and_then(|rest| rest.strip_suffix(b"\n-----END SSH SIGNATURE-----\n"));
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    body.is_some_and(|body| {
        body.split(|byte| *byte == b'\n').all(|line| !line.is_empty() && line.iter().all(is_base64))
    })
}

fn keygen(scratch: &Scratch, words: &[impl AsRef<OsStr>], stdin: &[u8]) -> Result<Finished> {
    let start = ["ssh-keygen", "-n", NAMESPACE, "-Y"].map(OsStr::new);
    let job = Job::new(start.into_iter().chain(words.iter().map(AsRef::as_ref)), scratch.path());
    // A job cannot read the terminal, so asking there for a passphrase would hang.
    job.env("SSH_ASKPASS_REQUIRE", "force").stdin(stdin).timeout(TIMEOUT).run()
}
