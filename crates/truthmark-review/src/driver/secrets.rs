//! Keeps keys out of the text that we collect ourselves, such as a test's output.

use std::env;

use truthmark_repo::RepoPath;
use truthmark_repo::sharing::{self, Reason, Sharing};

/// Usually ignored by git, and loaded by test runners all the same.
const ENV_FILES: [&str; 4] = [".env", ".env.local", ".env.test", ".envrc"];

/// A shorter value, such as `test`, would be masked in every word that holds it.
const MIN_SECRET_BYTES: usize = 8;

/// The text without whatever has the shape of a key.
pub fn masked(text: &str) -> String {
    sharing::mask(text, String::new).unwrap_or_else(|| text.to_owned())
}

/// The secrets that a command in the user's tree can read, and so may print in any shape.
pub struct KnownSecrets(Vec<String>);

impl KnownSecrets {
    pub fn of(sharing: &Sharing) -> Self {
        let held = sharing.held().iter().filter(|held| held.reason != Reason::SecretInText);
        let paths = held.map(|held| held.path.clone()).chain(ENV_FILES.map(RepoPath::known));
        let mut settings: Vec<_> = (env::vars_os())
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect();
        for source in paths.filter_map(|path| sharing.folder().source(&path).ok()?) {
            let lines = source.text().lines().filter_map(|line| line.split_once(['=', ':']));
            settings.extend(lines.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        let secret = |(name, value): (String, String)| {
            let (name, value) = (name.to_lowercase(), value.trim().trim_matches(['"', '\'', ',']));
            let is_secret = ["key", "token", "secret", "passw"].iter().any(|it| name.contains(it));
            (is_secret && value.len() >= MIN_SECRET_BYTES).then(|| value.to_owned())
        };
        let mut secrets: Vec<_> = settings.into_iter().filter_map(secret).collect();
        // One secret may be part of another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(masked(text), |text, secret| text.replace(secret, "[held back]"))
    }
}
