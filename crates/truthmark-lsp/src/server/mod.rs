//! The loop that takes messages, and does the work that they leave when no more are waiting.

mod notices;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Request, Response};
use lsp_types::Uri;
use truthmark_docs::Project;
use truthmark_docs::library::is_doc;
use truthmark_repo::{Repo, RepoPath, Result};

use crate::findings::Findings;
use crate::workspace::{self, Buffers, Workspace};
use crate::{places, wire};

/// A checkout or "save all" sends many messages, and one reading should serve them all.
const QUIET: Duration = Duration::from_millis(40);

/// A saved doc can only break the links of others, which can wait until the typing stops.
const PAUSE: Duration = Duration::from_secs(3);

const FAULT: &str = "an internal fault stopped one check; the server's log has the cause";

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Running,
    ShutDown,
}

enum Next {
    Read,
    Exit,
}

pub struct Server {
    inbox: Receiver<io::Result<Message>>,
    /// A request that waits for the repository to be read again.
    held: Option<Request>,
    stage: Stage,
    folder: PathBuf,
    /// Found from the folder or, failing that, from the first file that is opened.
    repo: Option<Repo>,
    client_watches: bool,
    buffers: Buffers,
    findings: Findings,
    /// Files whose findings must be sent anew.
    touched: BTreeSet<RepoPath>,
    /// Files that changed on disk since the last reading.
    saved: BTreeSet<RepoPath>,
    is_stale: bool,
    /// The last one that was shown, which is not shown twice in a row.
    problem: String,
}

impl Server {
    pub fn new(folder: &Path) -> Self {
        Self {
            inbox: wire::listen(),
            held: None,
            stage: Stage::New,
            folder: folder.to_owned(),
            repo: None,
            client_watches: false,
            buffers: Buffers::new(),
            findings: Findings::default(),
            touched: BTreeSet::new(),
            saved: BTreeSet::new(),
            is_stale: false,
            problem: String::new(),
        }
    }

    pub fn run(mut self, base: Option<&str>) -> bool {
        let mut next = self.serve(None);
        while let Next::Read = next {
            let root = self.repo.as_ref().map_or(self.folder.clone(), |it| it.root().to_owned());
            let files = self.attempt(|_| workspace::read(&root, base));
            let project =
                files.as_ref().and_then(|(tree, _)| self.attempt(|_| Project::open(tree)));
            let workspace =
                files.as_ref().zip(project.as_ref()).and_then(|((tree, changes), project)| {
                    self.attempt(|_| Workspace::new(tree, changes, project.as_ref()))
                });
            self.is_stale = false;
            self.touched.extend(
                self.buffers.keys().filter(|it| is_doc(it) || self.saved.contains(*it)).cloned(),
            );
            self.saved.clear();
            self.findings.retain(|_| false);
            if let Some(workspace) = &workspace {
                self.attempt(|server| server.check_saved_docs(workspace));
            }
            self.check_touched(workspace.as_ref());
            next = self.serve(workspace.as_ref());
        }
        self.stage == Stage::ShutDown
    }

    /// A failure or a panic is shown, and ends nothing.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let problem = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(value)) => return Some(value),
            Ok(Err(error)) => format!("did not check: {error}"),
            Err(_) => FAULT.to_owned(),
        };
        if problem != self.problem {
            wire::warn(&problem);
            self.problem = problem;
        }
        None
    }

    fn serve(&mut self, workspace: Option<&Workspace>) -> Next {
        let mut unprepared = workspace;
        loop {
            let may_prepare = unprepared.is_some() && self.buffers.keys().any(is_doc);
            let wait = match (self.is_stale, self.touched.is_empty()) {
                (true, _) => QUIET,
                (false, false) => Duration::ZERO,
                (false, true) if may_prepare => QUIET,
                (false, true) if !self.saved.is_empty() => PAUSE,
                (false, true) => Duration::MAX,
            };
            let held = self.held.take().map(|it| Ok(Ok(it.into())));
            match held.unwrap_or_else(|| self.inbox.recv_timeout(wait)) {
                Err(RecvTimeoutError::Disconnected) => return Next::Exit,
                Err(RecvTimeoutError::Timeout) if wait.is_zero() => self.check_touched(workspace),
                Err(RecvTimeoutError::Timeout) if self.is_stale || !may_prepare => {
                    return Next::Read;
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.attempt(|_| Ok(unprepared.take().map(|it| it.checker.prepare())));
                }
                Ok(Err(error)) => wire::skipped(error),
                Ok(Ok(Message::Response(_))) => {}
                Ok(Ok(Message::Notification(it))) if it.method == "exit" => return Next::Exit,
                Ok(Ok(Message::Notification(it))) if self.stage == Stage::Running => {
                    let taken = self.attempt(|server| Ok(server.take_notice(it, workspace)));
                    if let Some(Err(error)) = taken {
                        wire::skipped(error);
                    }
                }
                Ok(Ok(Message::Notification(_))) => {}
                Ok(Ok(Message::Request(request))) => {
                    // An answer takes every earlier message into account.
                    if request.method.starts_with("textDocument/") {
                        if self.is_stale {
                            self.held = Some(request);
                            return Next::Read;
                        }
                        self.check_touched(workspace);
                    }
                    let id = request.id.clone();
                    let answer = self.attempt(|server| Ok(server.answer(request, workspace)));
                    wire::send(
                        match answer.unwrap_or(Err((ErrorCode::InternalError, FAULT.to_owned()))) {
                            Ok(result) => Response::new_ok(id, result),
                            Err((code, message)) => Response::new_err(id, code as i32, message),
                        },
                    );
                }
            }
        }
    }

    fn check_saved_docs(&mut self, workspace: &Workspace) -> Result<()> {
        let mut by_doc = BTreeMap::<_, Vec<_>>::new();
        for found in workspace.checker.report(&|_| {})?.diagnostics {
            if let Some(doc) = found.file.as_deref().and_then(|it| RepoPath::parse(it).ok()) {
                by_doc.entry(doc).or_default().push(found);
            }
        }
        for (doc, found) in by_doc {
            if let Ok(source) = workspace.tree.source(&doc) {
                let source = source.with_bare_cr_as_lf();
                self.findings.set(&doc, &source, &found, workspace, &self.buffers);
                if self.buffers.get(&doc).is_some_and(|it| it.source.text() != source.text()) {
                    self.findings.forget_fixes(&doc);
                }
            }
        }
        self.problem.clear();
        Ok(())
    }

    fn check_touched(&mut self, workspace: Option<&Workspace>) {
        let touched = std::mem::take(&mut self.touched);
        for (doc, workspace) in
            touched.iter().filter(|it| is_doc(it)).filter_map(|it| Some((it, workspace?)))
        {
            // Findings in an earlier text would point, and repair, in the wrong place.
            self.findings.retain(|it| it != doc);
            self.attempt(|server| {
                if let Some(file) = workspace.doc(doc, &server.buffers) {
                    let found = workspace.checker.check(&file)?;
                    server.findings.set(doc, &file.source, &found, workspace, &server.buffers);
                }
                Ok(())
            });
        }
        self.findings.publish(&touched, workspace, &self.buffers);
    }

    /// `None` for a file outside the repository.
    fn path(&self, uri: &Uri) -> Option<RepoPath> {
        let repo = self.repo.as_ref()?;
        repo.path_of(repo.root(), &places::path(uri)?).ok()?
    }
}
