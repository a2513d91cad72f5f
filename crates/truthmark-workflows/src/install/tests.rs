use std::collections::BTreeMap;

use truthmark_docs::markdown::{Document, LocalTarget};
use truthmark_repo::{RepoPath, Source, yaml};
use truthmark_testkit::TestRepo;

use super::render::HostFiles;
use super::*;
use crate::manifest::{self, Invocation, WorkflowId};

fn everything() -> HostFiles {
    let mut config =
        Config { platforms: Platform::ALL.to_vec(), review: true, ..Config::default() };
    config.truthmark.get_or_insert_default().generated.portal.enabled = true;
    HostFiles::render(&config)
}

fn skill(files: &HostFiles, id: WorkflowId) -> String {
    let folder = format!(".agents/skills/{id}");
    files.files.iter().filter(|(path, _)| path.is_under(&folder)).map(|(_, t)| t.as_str()).collect()
}

fn words(text: &str) -> usize {
    text.split_whitespace().count()
}

#[test]
fn the_prose_keeps_to_its_budgets() {
    let files = everything();
    let block = text::block::with(None, None, &files.block, "\n");
    assert!(words(&block) <= 110, "the block has {} words", words(&block));
    assert!(block.contains("`truthmark-sync`"));
    for id in WorkflowId::ALL {
        let (limit, length) =
            (if id == WorkflowId::Sync { 800 } else { 900 }, words(&skill(&files, id)));
        assert!(length <= limit, "{id} has {length} words");
    }
}

#[test]
fn every_form_of_a_workflow_carries_what_the_manifest_says() {
    let files = everything();
    for workflow in manifest::workflows() {
        let (id, description) = (workflow.id, workflow.description());
        let command =
            files.files[format!(".gemini/commands/truthmark/{}.toml", id.short()).as_str()].clone();
        let prompt = files.files[format!(".github/prompts/{id}.prompt.md").as_str()].clone();
        assert!(!command.contains("support/") && !prompt.contains("support/"), "{id}");
        let package = skill(&files, id);
        let is_automatic = workflow.invocation == Invocation::Automatic;
        assert!(package.contains(&format!("allow_implicit_invocation: {is_automatic}")));
        for text in [package, command, prompt] {
            let duties = [&workflow.gates, &workflow.stop_conditions, &workflow.report.sections];
            for part in duties.into_iter().flatten().chain([&description]) {
                assert!(text.contains(part), "{id} lacks {part:?}");
            }
            assert!(text.contains(&format!("\n{}: completed\n", workflow.title)), "{id}");
            assert!(workflow.subagents.iter().all(|agent| text.contains(agent.as_str())), "{id}");
        }
    }
}

#[test]
fn generated_markdown_has_valid_frontmatter_and_live_links() {
    let HostFiles { files, .. } = everything();
    for (path, text) in files.iter().filter(|(path, _)| path.ends_with(".md")) {
        let doc = Document::parse(path.clone(), Source::new(path.as_str(), text));
        let frontmatter = doc.frontmatter().unwrap_or_else(|error| panic!("{path}: {error}"));
        if path.file_name() == "SKILL.md" {
            assert_eq!(frontmatter.text("name"), path.folder().rsplit('/').next());
        }
        for target in doc.links.iter().filter_map(|link| LocalTarget::parse(&link.target)) {
            assert!(files.contains_key(&target.resolve(path).unwrap()), "{path}: {target:?}");
        }
    }
}

#[test]
fn the_writer_is_shown_a_report_with_its_own_fields() {
    let writer = &everything().files[".claude/agents/truth-doc-writer.md"];
    let example: BTreeMap<String, serde_json::Value> =
        yaml::parse(writer.split("```").nth(1).unwrap().trim_start_matches("text")).unwrap();
    let mut fields = manifest::SubagentId::DocWriter.subagent().report_fields.clone();
    fields.sort();
    assert!(example.into_keys().eq(fields));
}

fn files_of(repo: &Repo) -> BTreeMap<RepoPath, String> {
    let read = |path: RepoPath| {
        let text = repo.folder().source(&path).unwrap().unwrap().text().to_owned();
        // The day may end between two runs.
        (path, text.lines().filter(|line| !line.starts_with("last_reviewed")).collect())
    };
    repo.folder().list(None).unwrap().into_iter().map(read).collect()
}

/// Stops a run after each of its edits in turn, and checks that a second run finishes the job.
fn survives_any_kill(files: &[(&str, &str)], run: impl Fn(&Repo, Mode) -> Result<Plan>) {
    let test = TestRepo::with(files);
    let open = || Repo::discover(test.root()).unwrap();
    let edits: Vec<_> = run(&open(), Mode::Apply).unwrap().edits().cloned().collect();
    let finished = files_of(&open());
    for done in 0..edits.len() {
        for edit in edits[done..].iter().cloned() {
            let undo = truthmark_repo::Edit { before: edit.after, after: edit.before, ..edit };
            match (undo.after, test.exists(&undo.path)) {
                (Some(bytes), _) => _ = test.write(&undo.path, bytes),
                (None, true) => _ = test.remove(&undo.path),
                (None, false) => {}
            }
        }
        run(&open(), Mode::Apply).unwrap();
        assert!(files_of(&open()) == finished, "killed before {}", edits[done].path);
    }
}

fn for_claude(repo: &Repo, mode: Mode) -> Result<Plan> {
    init(repo, &Options { platforms: Some(vec![Platform::ClaudeCode]), ..Options::default() }, mode)
}

#[test]
fn a_killed_first_run_is_completed_and_never_adopts_the_users_files() {
    let files = [
        ("src/a.rs", ""),
        ("CLAUDE.md", "Mine.\n"),
        (".claude/agents/truth-doc-writer.md", "Mine.\n"),
    ];
    survives_any_kill(&files, for_claude);
}

#[test]
fn a_killed_migration_is_completed() {
    let files = [
        (
            ".truthmark/config.yml",
            "version: 1\nauthority: [docs/*.md]\ninstruction_targets: [RULES.md]\n",
        ),
        (
            "RULES.md",
            "[r](docs/truthmark/areas.md)\n\n<!-- truthmark:start -->\nOld.\n<!-- truthmark:end -->\n",
        ),
        ("CLAUDE.md", "See [the routes](docs/truthmark/areas.md).\n"),
        (".claude/skills/truthmark-sync/SKILL.md", "Old.\n"),
        (".codex/skills/truthmark-sync/SKILL.md", "Old.\n"),
        ("docs/truthmark/areas.md", "## A\n\nArea files:\n- docs/truthmark/areas/a.md\n"),
        ("docs/truthmark/areas/a.md", "[up](../areas.md) [doc](../../truth/a.md)\n"),
        ("docs/truth/a.md", "---\nsource_of_truth:\n  - ../truthmark/areas/a.md\n---\n"),
    ];
    survives_any_kill(&files, for_claude);
}
