//! What the client asks.

use lsp_server::{ErrorCode, Request};
use lsp_types::{CodeActionParams, TextDocumentPositionParams};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use truthmark_repo::Repo;

use super::{Server, Stage};
use crate::navigation::Cursor;
use crate::places;
use crate::workspace::Workspace;

impl Server {
    pub(super) fn answer(
        &mut self,
        request: Request,
        workspace: Option<&Workspace>,
    ) -> Result<Value, (ErrorCode, String)> {
        let Request { method, params, .. } = request;
        match (self.stage, method.as_str()) {
            (Stage::New, "initialize") => Ok(self.initialize(&params)),
            (Stage::New, _) => {
                Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned()))
            }
            (Stage::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                (self.stage, self.is_stale) = (Stage::ShutDown, false);
                self.touched.clear();
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => {
                let CodeActionParams { text_document: file, range, .. } = parse(params)?;
                Ok(json!(
                    self.path(&file.uri).map(|doc| self.findings.fixes(&doc, &file.uri, range))
                ))
            }
            (_, "textDocument/definition" | "textDocument/hover" | "textDocument/references") => {
                let TextDocumentPositionParams { text_document: file, position } = parse(params)?;
                let Some((workspace, path)) = workspace.zip(self.path(&file.uri)) else {
                    return Ok(Value::Null);
                };
                let cursor = Cursor { workspace, buffers: &self.buffers, path, position };
                Ok(match method.as_str() {
                    "textDocument/definition" => json!(cursor.definition()),
                    "textDocument/hover" => json!(cursor.hover()),
                    _ => json!(cursor.references()),
                })
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    /// Only three of the client's settings matter, so a fault in any other is let pass.
    fn initialize(&mut self, params: &Value) -> Value {
        let root = params.pointer("/workspaceFolders/0/uri").unwrap_or(&params["rootUri"]);
        let root = root.as_str().and_then(|it| places::path(&it.parse().ok()?));
        self.repo = Repo::discover(root.as_ref().unwrap_or(&self.folder)).ok();
        let watches =
            params.pointer("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration");
        self.client_watches = watches == Some(&Value::Bool(true));
        (self.stage, self.is_stale) = (Stage::Running, self.repo.is_some());
        json!({
            "serverInfo": { "name": "truthmark", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "definitionProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
            },
        })
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
