//! The repositories that are timed.

use std::fmt::{self, Write};
use std::path::Path;

use serde_json::json;
use truthmark_repo::digest::sha256;
use truthmark_testkit::TestRepo;

const CONFIG: &str = "version: 2\nplatforms: [claude-code]\ntruthmark:\n  \
    workspace: docs/truthmark\n  generated:\n    portal:\n      enabled: false\n";

const FILES_PER_FOLDER: usize = 25;

/// A real repository's change is its last commits, up to the first that brings this many files.
const REAL_CHANGE_FILES: usize = 10;

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    files: usize,
    areas: usize,
    docs: usize,
    changed: usize,
    commits: usize,
    /// The size of one extra doc.
    long_doc_bytes: usize,
    /// The size of one minified script, which the change touches.
    bundle_bytes: usize,
    /// How many extra claims the docs make. The ledger has a verdict on each.
    claims: usize,
}

const MEDIUM: Shape = Shape {
    name: "medium",
    files: 5_000,
    areas: 20,
    docs: 100,
    changed: 10,
    commits: 200,
    long_doc_bytes: 0,
    bundle_bytes: 0,
    claims: 0,
};

pub const SHAPES: &[Shape] = &[
    Shape { name: "small", files: 300, areas: 4, docs: 12, ..MEDIUM },
    MEDIUM,
    Shape { name: "large", files: 50_000, areas: 200, docs: 1_000, ..MEDIUM },
    Shape { name: "ledger", files: 50_000, areas: 200, docs: 1_000, claims: 20_000, ..MEDIUM },
    Shape { name: "10x-files", files: 50_000, ..MEDIUM },
    Shape { name: "10x-docs", docs: 1_000, ..MEDIUM },
    Shape { name: "10x-areas", areas: 200, ..MEDIUM },
    Shape { name: "10x-changed", changed: 100, ..MEDIUM },
    Shape { name: "10x-history", commits: 2_000, ..MEDIUM },
    Shape { name: "wide-change", changed: 5_000, ..MEDIUM },
    Shape { name: "long-doc", long_doc_bytes: 10_000_000, ..MEDIUM },
    Shape { name: "minified", bundle_bytes: 10_000_000, ..MEDIUM },
    Shape { name: "long-history", commits: 100_000, ..MEDIUM },
];

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { files, areas, docs, changed, commits, .. } = self;
        write!(f, "{files} files, {areas} areas, {docs} docs, {changed} changed, {commits} commits")
    }
}

/// File `n` is in area `n % areas`, and doc `n` describes file `n`.
impl Shape {
    pub fn generate(&self, binary: &Path) -> TestRepo {
        let mut history = String::new();
        begin_commit(&mut history, 0);
        put(&mut history, ".truthmark/config.yml", CONFIG);
        put(&mut history, "docs/truthmark/routes/areas.md", &self.routes());
        for n in 0..self.files {
            put(&mut history, &self.source_path(n), &source(n, 0));
        }
        for n in 0..self.docs {
            put(&mut history, &self.doc_path(n), &self.doc(n));
        }
        if self.long_doc_bytes > 0 {
            put(&mut history, "docs/reference.md", &repeat(self.long_doc_bytes, reference_entry));
        }
        if self.bundle_bytes > 0 {
            let function = |n| format!("function f{n}(a,b){{return a?b+{n}:f{}(b,a)}};", n / 2);
            put(&mut history, "src/area0/bundle.js", &repeat(self.bundle_bytes, function));
        }
        for commit in 1..self.commits {
            // A stride that shares no factor with the counts spreads the edits over all files.
            let n = commit * 7919 % self.files;
            begin_commit(&mut history, commit);
            put(&mut history, &self.source_path(n), &source(n, commit));
        }
        // One stale line for `drift --all` to trace.
        let last = self.docs - 1;
        begin_commit(&mut history, self.commits);
        put(&mut history, &self.source_path(last), &source(last, 0).replace("= 30;", "= 60;"));

        let repo = TestRepo::new();
        repo.run(repo.command("git").args(["fast-import", "--quiet"]), &history).expect(0);
        repo.git(&["reset", "-q", "--hard"]);
        if self.claims > 0 {
            self.record_claims(&repo, binary);
        }
        repo
    }

    /// Claim `n` quotes file `n`. Every twentieth also pins a set, and every fiftieth an absence.
    fn record_claims(&self, repo: &TestRepo, binary: &Path) {
        let mut verdicts = String::new();
        for doc in 0..self.docs {
            let (file, mut text) = (self.doc_path(doc), self.doc(doc));
            for n in (doc..self.claims).step_by(self.docs) {
                let _ = write!(text, "\nModule {n} cuts a request short when it is too long.\n");
                let path = self.source_path(n);
                let quote = format!("const text = input.trim().slice(0, MODULE{n}_TIMEOUT");
                let mut evidence = vec![json!({"path": path, "quote": quote})];
                if n % 20 == 0 {
                    let glob = path.replace(&format!("module{n}"), "*");
                    evidence.push(json!({"set": glob, "pattern": r"function (\w+)"}));
                }
                if n % 50 == 0 {
                    evidence.push(json!({"absent": format!("legacyRequest{n}")}));
                }
                let line = text.lines().count();
                let verdict =
                    json!({"file": file, "line": line, "verdict": "holds", "evidence": evidence});
                let _ = writeln!(verdicts, "{verdict}");
            }
            repo.write(&file, text);
        }
        let mut record = repo.command(binary);
        repo.run(record.args(["claims", "record", "-"]), &verdicts).expect(0);
        repo.commit("Audit the docs");
    }

    /// Changes a constant, renames a function and edits bodies, in turn.
    pub fn change(&self, repo: &TestRepo) {
        for n in 0..self.changed {
            let (old, new) = match n % 5 {
                0 => ("_TIMEOUT = ", "_TIMEOUT = 1"),
                1 => ("function handle", "function serve"),
                _ => ("input.trim()", "input.trimStart()"),
            };
            repo.edit(&self.source_path(n), old, new);
        }
        if self.bundle_bytes > 0 {
            repo.edit("src/area0/bundle.js", "f1(", "g1(");
        }
    }

    fn source_path(&self, n: usize) -> String {
        let (area, folder) = (n % self.areas, n / self.areas / FILES_PER_FOLDER);
        format!("src/area{area}/part{folder}/module{n}.ts")
    }

    fn doc_path(&self, n: usize) -> String {
        format!("docs/truthmark/engineering/area{}/topic{n}.md", n % self.areas)
    }

    fn routes(&self) -> String {
        let mut text =
            "---\nstatus: active\nlast_reviewed: 2026-01-01\n---\n\n# Areas\n".to_owned();
        for area in 0..self.areas {
            let _ = write!(text, "\n## Area {area}\n\nTruth documents:\n");
            // With more areas than docs, areas share them.
            for n in (area % self.docs..self.docs).step_by(self.areas) {
                let _ = writeln!(text, "- {}", self.doc_path(n));
            }
            let _ = write!(text, "\nCode surface:\n- src/area{area}/**\n");
            text += "\nUpdate truth when:\n- its behaviour changes\n";
        }
        text
    }

    fn doc(&self, n: usize) -> String {
        let first_line = source(n, 0).lines().next().unwrap_or_default().to_owned();
        let path_of = |step| self.source_path((n + step * self.areas) % self.files);
        let filler = "Requests are checked, then queued in the order in which they arrive. ";
        include_str!("doc.md.in")
            .replace("{n}", &n.to_string())
            .replace("{own}", &path_of(0))
            .replace("{second}", &path_of(1))
            .replace("{third}", &path_of(2))
            .replace("{hash}", &sha256(first_line))
            .replace("{prose}", filler.repeat(8).trim_end())
    }
}

fn source(n: usize, revision: usize) -> String {
    format!(
        "// Module {n}.\nexport const MODULE{n}_TIMEOUT = 30;\n\n\
         export function handleRequest{n}(input: string, retries = 3): string {{\n  \
         const text = input.trim().slice(0, MODULE{n}_TIMEOUT + {revision});\n  \
         return retries > 0 ? text : \"\";\n}}\n"
    )
}

fn reference_entry(n: usize) -> String {
    let module = n % MEDIUM.files;
    format!("## Entry {n}\n\nCall `handleRequest{module}` as in [the first entry](#entry-0).\n\n")
}

fn repeat(bytes: usize, part: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for n in 0.. {
        if text.len() >= bytes {
            break;
        }
        text += &part(n);
    }
    text
}

fn begin_commit(history: &mut String, number: usize) {
    let time = 1_700_000_000 + number;
    let _ = write!(history, "commit refs/heads/main\ncommitter Test <> {time} +0000\ndata 0\n");
}

fn put(history: &mut String, path: &str, content: &str) {
    let _ = writeln!(history, "M 644 inline {path}\ndata {}\n{content}", content.len());
}

/// A clone whose `main` stops just short of the source's last few commits.
pub fn clone_before_change(source: &Path) -> TestRepo {
    let repo = TestRepo::without_git();
    repo.git(&["clone", "-q", "--shared", "--no-checkout", source.to_str().unwrap(), "."]);
    repo.git(&["tag", "-f", "tip"]);
    let changed_since = |base: &String| repo.git(&["diff", "--name-only", base, "tip"]);
    let mut bases = (1..).map(|back| format!("tip~{back}"));
    let base = bases.find(|base| changed_since(base).lines().count() >= REAL_CHANGE_FILES).unwrap();
    repo.git(&["checkout", "-qfB", "main", &base]);
    repo
}

pub fn replay_change(repo: &TestRepo) {
    repo.git(&["merge", "-q", "--squash", "-Xtheirs", "tip"]);
    repo.git(&["reset", "-q"]);
}
