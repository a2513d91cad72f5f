//! What the client tells of its files.

use lsp_server::{Notification, Request};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DidSaveTextDocumentParams, Uri,
};
use serde_json::json;
use truthmark_docs::library::is_doc;
use truthmark_repo::Repo;

use super::Server;
use crate::workspace::{Buffer, Workspace};
use crate::{places, wire};

impl Server {
    pub(super) fn take_notice(
        &mut self,
        notice: Notification,
        workspace: Option<&Workspace>,
    ) -> serde_json::Result<()> {
        let Notification { method, params } = notice;
        match method.as_str() {
            "initialized" if self.client_watches => {
                let watchers = json!({ "watchers": [{ "globPattern": "**/*" }] });
                let method = "workspace/didChangeWatchedFiles";
                let params = json!({ "registrations": [{ "id": "files", "method": method, "registerOptions": watchers }] });
                wire::send(Request::new(0.into(), "client/registerCapability".to_owned(), params));
            }
            "textDocument/didOpen" => {
                let file =
                    serde_json::from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                if self.repo.is_none() {
                    self.repo =
                        places::path(&file.uri).and_then(|it| Repo::discover(it.parent()?).ok());
                    self.is_stale = true;
                }
                // It is the only sign that some clients give of changes made elsewhere.
                self.is_stale |= !self.client_watches;
                self.edit(file.uri, file.version, &file.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: file, content_changes } =
                    serde_json::from_value(params)?;
                if let Some(change) = content_changes.last().filter(|it| it.range.is_none()) {
                    self.edit(file.uri, file.version, &change.text);
                }
            }
            "textDocument/didClose" => {
                let file =
                    serde_json::from_value::<DidCloseTextDocumentParams>(params)?.text_document;
                if let Some(path) = self.path(&file.uri) {
                    self.buffers.remove(&path);
                    self.is_stale |= self.saved.contains(&path);
                    self.touched.insert(path);
                }
            }
            "textDocument/didSave" => {
                let file =
                    serde_json::from_value::<DidSaveTextDocumentParams>(params)?.text_document;
                self.note_saved(vec![file.uri], workspace);
            }
            "workspace/didChangeWatchedFiles" => {
                let events = serde_json::from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                self.note_saved(events.into_iter().map(|it| it.uri).collect(), workspace);
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, uri: Uri, version: i32, text: &str) {
        let Some(path) = self.path(&uri) else { return };
        if is_doc(&path) {
            self.touched.insert(path.clone());
        } else if places::path(&uri)
            .is_some_and(|it| truthmark_repo::read_named(&it).is_ok_and(|it| it == text.as_bytes()))
        {
            // Coding hosts write a file first, and tell of it as an edit.
            self.saved.insert(path.clone());
            self.is_stale = true;
        } else {
            // The findings in its doc comments were made in the saved text.
            self.findings.forget_fixes(&path);
        }
        let source = places::source(&path, text);
        self.buffers.insert(path, Buffer { uri, version, source });
    }

    fn note_saved(&mut self, uris: Vec<Uri>, workspace: Option<&Workspace>) {
        let mut paths: Vec<_> = uris.iter().filter_map(|it| self.path(it)).collect();
        if let Some(Workspace { tree, .. }) = workspace.filter(|_| !self.is_stale) {
            // A build writes many files that change nothing.
            let ignored = tree.ignored(paths.iter().filter(|it| tree.get(it).is_none()));
            paths.retain(|it| !ignored.contains(it.as_str()));
        }
        self.is_stale |= paths.iter().any(|it| !(is_doc(it) && self.buffers.contains_key(it)));
        self.saved.extend(paths);
    }
}
