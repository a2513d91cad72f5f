//! The answers of a run that did not finish, so that the next one pays only for the rest.
//!
//! They are throwaway notes: one that cannot be saved or read only costs its execution.

use truthmark_repo::{Folder, Repo, RepoPath, digest};

use crate::{Dispatch, Execution};

const FOLDER: &str = "review/answers";

pub struct KeptAnswers<'a>(pub &'a Repo);

impl KeptAnswers<'_> {
    /// The prompt holds the role, the candidate's identity and all the input.
    fn path(dispatch: &Dispatch, prompt_sha256: &str) -> RepoPath {
        let route = serde_json::to_string(&dispatch.model_selection).expect("it is plain data");
        RepoPath::known(&format!("{FOLDER}/{}.json", digest::sha256(route + prompt_sha256)))
    }

    fn notes(&self) -> Option<Folder> {
        self.0.notes().ok()
    }

    pub fn find(&self, dispatch: &Dispatch, prompt_sha256: &str) -> Option<Execution> {
        let bytes = self.notes()?.read(&Self::path(dispatch, prompt_sha256)).ok()??;
        let kept: Execution = serde_json::from_slice(&bytes).ok()?;
        let dispatch = dispatch.clone();
        let reused = Execution { dispatch, reused: true, tokens: None, elapsed_ms: 0, ..kept };
        reused.fault().is_none().then_some(reused)
    }

    pub fn keep(&self, execution: &Execution) {
        if let Some(notes) = self.notes().filter(|_| execution.fault().is_none()) {
            let bytes = serde_json::to_vec(execution).expect("it is plain data");
            let _ = notes.write(&Self::path(&execution.dispatch, &execution.prompt_sha256), bytes);
        }
    }

    /// After a complete run, a rerun is a request for a fresh opinion.
    pub fn forget(&self) {
        let Some(notes) = self.notes() else { return };
        for path in notes.list(Some(&RepoPath::known(FOLDER))).unwrap_or_default() {
            let _ = notes.remove(&path);
        }
    }
}
