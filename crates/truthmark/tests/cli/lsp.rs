//! `truthmark lsp`, with a client that speaks the protocol by hand. `tests/editor` uses a real one.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use truthmark_testkit::TestRepo;

use crate::TRUTHMARK;

const CODE: &str = "def bake_loaf(minutes):\n    \"\"\"Bakes.\"\"\"\n    return minutes * 2\n";
const DOC: &str = "# Oven\r\n\r\n🍞 Call `bake_loaf` to bake.\r\n";

struct Client<'a> {
    repo: &'a TestRepo,
    server: Child,
    output: BufReader<ChildStdout>,
    /// By file name: `line:column code`, both from 0.
    marks: BTreeMap<String, Vec<String>>,
    warnings: Vec<String>,
}

impl<'a> Client<'a> {
    fn start(repo: &'a TestRepo) -> Self {
        let mut command = repo.command(TRUTHMARK);
        command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client =
            Self { repo, server, output, marks: BTreeMap::new(), warnings: Vec::new() };
        let watches = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
        client.ask("initialize", json!({ "capabilities": { "workspace": watches } })).unwrap();
        client.tell("initialized", json!({}));
        client
    }

    fn uri(&self, path: &str) -> String {
        format!("file:///{}", self.repo.path(path).display().to_string().trim_start_matches('/'))
            .replace('\\', "/")
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// The result, or the error's code.
    fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.send(Request::new(1.into(), method.to_owned(), params));
        loop {
            match Message::read(&mut self.output).unwrap().expect("the server is alive") {
                Message::Response(Response { response_result, .. }) => {
                    return response_result.map_err(|error| error.code);
                }
                Message::Notification(Notification { params, method })
                    if method.ends_with("Diagnostics") =>
                {
                    let name = params["uri"].as_str().unwrap().rsplit('/').next().unwrap();
                    let mark = |it: &Value| {
                        let start = &it["range"]["start"];
                        format!(
                            "{}:{} {}",
                            start["line"],
                            start["character"],
                            it["code"].as_str().unwrap()
                        )
                    };
                    let marks = params["diagnostics"].as_array().unwrap().iter().map(mark);
                    self.marks.insert(name.to_owned(), marks.collect());
                }
                Message::Notification(it) => self.warnings.push(it.params["message"].to_string()),
                Message::Request(_) => {}
            }
        }
    }

    fn ask_at(&mut self, method: &str, path: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri(path) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [] },
        });
        self.ask(&format!("textDocument/{method}"), params).unwrap()
    }

    /// A request is answered after all that the earlier messages caused.
    fn marks(&mut self, name: &str) -> Vec<String> {
        self.ask_at("codeAction", name, 0, 0);
        self.marks.get(name).cloned().unwrap_or_default()
    }

    fn open(&mut self, path: &str, text: &str) {
        let file = json!({ "uri": self.uri(path), "languageId": "", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": file }));
    }

    fn write(&mut self, path: &str, text: &str) {
        self.repo.write(path, text);
        let changes = json!([{ "uri": self.uri(path), "type": 2 }]);
        self.tell("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    fn exit(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

fn bakery() -> TestRepo {
    TestRepo::with(&[("oven.py", CODE), ("README.md", DOC)])
}

#[test]
fn saved_code_marks_docs_that_are_not_open_until_it_is_put_back() {
    let repo = bakery();
    let mut client = Client::start(&repo);
    assert_eq!(client.marks("README.md"), [""; 0]);
    client.write("oven.py", &CODE.replace("bake_loaf", "bake_bread"));
    assert_eq!(client.marks("README.md"), ["2:9 drift-renamed"]);
    assert_eq!(client.marks("oven.py"), ["0:0 drift-renamed"]);

    let fixes = client.ask_at("codeAction", "README.md", 2, 0);
    let range =
        json!({ "start": { "line": 2, "character": 9 }, "end": { "line": 2, "character": 18 } });
    let edits = &fixes[0]["edit"]["changes"][client.uri("README.md")];
    assert_eq!(*edits, json!([{ "range": range, "newText": "bake_bread" }]));

    client.write("oven.py", CODE);
    assert_eq!([client.marks("README.md"), client.marks("oven.py")], [[""; 0]; 2]);
    assert_eq!(client.ask("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn the_text_in_the_editor_counts_until_the_doc_is_closed() {
    let repo = bakery();
    repo.edit("oven.py", "bake_loaf", "bake_bread");
    let mut client = Client::start(&repo);
    client.open("README.md", &format!("\n\n{DOC}"));
    assert_eq!(client.marks("README.md"), ["4:9 drift-renamed"]);
    let file = json!({ "textDocument": { "uri": client.uri("README.md") } });
    client.tell("textDocument/didClose", file);
    assert_eq!(client.marks("README.md"), ["2:9 drift-renamed"]);
    client.exit();
}

#[test]
fn a_doc_and_a_declaration_lead_to_each_other() {
    let repo = bakery();
    let mut client = Client::start(&repo);
    let declaration = client.ask_at("definition", "README.md", 2, 12);
    assert_eq!(declaration["range"]["start"], json!({ "line": 0, "character": 4 }));
    assert_eq!(client.ask_at("definition", "README.md", 2, 24), Value::Null);

    client.open("oven.py", &format!("import time\n{CODE}"));
    assert_eq!(
        client.ask_at("hover", "oven.py", 1, 6)["contents"]["value"],
        "Doc lines that rely on this:\n\n- `README.md:3` `` 🍞 Call `bake_loaf` to bake. ``\n"
    );
    assert_eq!(client.ask_at("references", "oven.py", 1, 6)[0]["range"]["start"]["line"], 2);
    assert_eq!(client.ask_at("hover", "oven.py", 900, 900), Value::Null);
    client.exit();
}

#[test]
fn bad_messages_end_nothing() {
    let repo = bakery();
    let mut client = Client::start(&repo);
    let frames: [&[u8]; 5] = [
        b"Content-Length: 5\r\n\r\n{oops",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"Content-Length: 2\r\nno header\r\n\r\n{}",
        b"no frame at all\n",
    ];
    for frame in frames {
        client.server.stdin.as_mut().unwrap().write_all(frame).unwrap();
    }
    client.tell("textDocument/didOpen", json!({ "textDocument": 3 }));
    client.open("../outside.md", "text");
    assert_eq!(client.ask("textDocument/hover", json!([])), Err(-32602));
    assert_eq!(client.ask("textDocument/bake", json!({})), Err(-32601));
    assert_eq!(client.ask("initialize", json!({})), Err(-32600));
    assert_eq!(client.warnings.len(), 5, "{:#?}", client.warnings);
    assert!(client.ask_at("definition", "README.md", 2, 12).is_object());
    assert_eq!(client.exit(), Some(1));
}

#[test]
fn a_broken_config_is_named_once_and_checks_resume_when_it_is_mended() {
    let repo = bakery();
    repo.edit("oven.py", "bake_loaf", "bake_bread").write(".truthmark/config.yml", "version: [");
    let mut client = Client::start(&repo);
    assert_eq!(client.marks("README.md"), [""; 0]);
    client.write(".truthmark/config.yml", "version: [[");
    client.marks("README.md");
    assert!(client.warnings[0].contains("config.yml"), "{:?}", client.warnings);
    client.write(".truthmark/config.yml", "version: 2\n");
    assert_eq!(client.marks("README.md"), ["2:9 drift-renamed"]);
    client.exit();
}

#[test]
fn an_invented_flag_is_marked_in_a_new_doc_but_not_in_a_record() {
    let plan = "---\nstatus: done\n---\n\n# Plan\n\n- [x] Mix\n- [x] Knead\n- [x] Bake\n";
    let repo = TestRepo::with(&[
        ("pyproject.toml", "[project]\nname = 'oven'\n[project.scripts]\noven = 'cli:main'\n"),
        (
            "cli.py",
            "import argparse\nargparse.ArgumentParser(prog='oven').add_argument('--heat')\n",
        ),
        ("README.md", "# Oven\n"),
        ("2026-01-05-plan.md", plan),
    ]);
    repo.write("README.md", "# Oven\n\nIt bakes.\n");
    let mut client = Client::start(&repo);
    for (doc, start, count) in
        [("README.md", "", 1), ("NEW.md", "", 1), ("2026-01-05-plan.md", plan, 0)]
    {
        client.open(doc, &format!("{start}\nRun `oven --roast`.\n"));
        assert_eq!(client.marks(doc).len(), count, "{doc}");
    }
    client.exit();
}
