//! Recognises secrets, by the name of their file and by their own shape.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

use crate::RepoPath;

const MASK: &str = "[held back]";

fn regex(pattern: &str) -> Regex {
    let built = RegexBuilder::new(pattern).ignore_whitespace(true).build();
    built.expect("the pattern is valid")
}

/// Matched against the path in lower case.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:^|/) [.\#]* (?:
            \.env (?:rc)? (?:[._-][^/]*)? | [^/]+\.env | \.dev\.vars | \.envs/.+
          | id_(?:rsa|dsa|ecdsa|ed25519) (?:_sk)? | \.(?:ssh|gnupg|aws|kube|secrets?)/.+
          | [._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf)
          | \.vault[_-]?(?:pass|token)[^/]* | \.docker/config\.json | kubeconfig | \.[a-z]+_history
          | (?:[^/]*[._-])? (?:secrets?|credentials?|passwords?)
            (?:(?:[._-][^/]*)? \.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv|xml))?
          | (?:service[_-]?account[^/]*|auth|token)\.json
          | [^/]+\.(?:key|p8|p12|pfx|jks|keystore|ppk|kdbx|keytab|ovpn|tfvars|tfvars\.json|tfstate)
        ) (?:~|\#|\.(?:bak|backup|old|orig|save|sw[a-p]))? $",
    )
});

/// Templates, public keys, and code such as `.env.d.ts`.
static HARMLESS_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:^|[/._-]) (?:example|sample|template|tmpl|dist|defaults|schema) (?:\.[^/]*)? $
        | \.(?:pub|[cm]?[jt]sx?|py|rb|go|rs|md) $",
    )
});

static KEY_FILE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\A [\x20\t\r\n]* (?: -{4,5}\x20?BEGIN[A-Z0-9\x20]*PRIVATE\x20KEY | PuTTY-User-Key-File- )",
    )
});

/// Each branch captures its secret. None matches punctuation, so no code can hide under a mask.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?-u:
            PRIVATE\x20KEY (?:\x20BLOCK)? -----
            ( (?: [\x20"'+,]* (?:\r?\n|\\r|\\n) [\x20\t\r\n"'+]* [A-Za-z0-9+/=_]{8,} )+ )
          | \b ( (?:AKIA|ASIA)[A-Z0-9]{16} | AGE-SECRET-KEY-1[A-Z0-9]{20,}
               | (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_live_|sk-(?:ant|proj|or)-|pypi-AgE|AIza)
                 [A-Za-z0-9_-]{20,}
               | (?:sk-|npm_|hf_)[A-Za-z0-9]{32,} )
          | :// [A-Za-z0-9_.-]+ : (?<weak> [A-Za-z0-9_.%+=-]{8,} ) @
          | (?i:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key) [A-Za-z_]{0,20}
            ["']? \x20* [:=] \x20* ["']? (?<weak_too> [A-Za-z0-9+/_=-]{16,} )
        )"#,
    )
});

pub(super) fn is_secret_name(path: &RepoPath) -> bool {
    let path = path.to_ascii_lowercase();
    SECRET_NAME.is_match(&path) && !HARMLESS_NAME.is_match(&path)
}

pub(super) fn is_private_key(text: &str) -> bool {
    KEY_FILE.is_match(text)
}

/// The text with its keys and tokens masked, and its lines in place. `None` if it holds none.
///
/// A secret that is also in `known`, such as the committed version of the file, stays.
pub fn mask(text: &str, known: impl FnOnce() -> String) -> Option<String> {
    let (known, mut masked, mut copied) = (std::cell::LazyCell::new(known), String::new(), 0);
    let mut searched = 0;
    while let Some(found) = SECRET.captures_at(text, searched) {
        let Some(secret) = secret_of(&found) else {
            // In `token = "ghp_…"` the name proves nothing, but the value's own shape may.
            searched = found.get_match().start() + 1;
            continue;
        };
        searched = secret.end();
        if !known.contains(secret.as_str()) {
            masked.extend([&text[copied..secret.start()], MASK]);
            masked.extend(secret.as_str().matches('\n'));
            copied = secret.end();
        }
    }
    (copied > 0).then(|| masked + &text[copied..])
}

fn secret_of<'a>(found: &Captures<'a>) -> Option<regex::Match<'a>> {
    let secret = found.iter().skip(1).flatten().next()?;
    // `token = readBase64Header` is code, and `user:password@host` an example.
    let is_random = secret.as_str().bytes().filter(u8::is_ascii_digit).count() >= 3;
    let needs_proof = found.name("weak").or(found.name("weak_too")).is_some();
    (is_random || !needs_proof).then_some(secret)
}
