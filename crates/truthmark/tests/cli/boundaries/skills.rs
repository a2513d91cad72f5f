//! What the installed skills tell an agent to run and to write must work.

use truthmark_testkit::TestRepo;

use super::{project, run};

fn installed() -> TestRepo {
    let repo = project();
    run(&repo, "init --platform claude-code").expect(0);
    repo.commit("install");
    repo
}

fn skill(repo: &TestRepo, workflow: &str) -> String {
    let support = repo.path(&format!(".claude/skills/truthmark-{workflow}/support")).read_dir();
    support.unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

/// The first fenced block that starts with `opening`.
fn example<'t>(text: &'t str, opening: &str) -> &'t str {
    text.split("```")
        .filter_map(|part| part.strip_prefix("text\n"))
        .find(|b| b.starts_with(opening))
        .unwrap()
}

/// The first code span that starts with `opening`, without the program's name.
fn command<'t>(text: &'t str, opening: &str) -> &'t str {
    let mut commands = text.split('`').filter_map(|span| span.strip_prefix("truthmark "));
    commands.find(|command| command.starts_with(opening)).unwrap()
}

#[test]
fn the_example_reports_pass_only_where_they_are_true() {
    for workflow in ["sync", "document"] {
        let repo = installed();
        let skill = skill(&repo, workflow);
        let report = example(&skill, "Truth ");
        let area = if workflow == "sync" { "HTTP" } else { "Export" };
        repo.edit(super::ROUTES, "Billing", area);
        let line = command(&skill, "validate").replace("FILE", "../report.md");
        run(repo.write("../report.md", report), &line).expect(1);
        for path in report.split_whitespace().filter(|w| w.contains('/') && w.contains('.')) {
            if !repo.exists(path) {
                repo.write(path, "written");
            }
        }
        run(&repo, &line).expect(0);
    }
}

#[test]
fn the_lease_commands_accept_the_writers_example() {
    let repo = installed();
    let doc = "docs/retries.md";
    repo.write(doc, "# Retries\n").edit(super::ROUTES, super::OTHER_DOC, doc);
    let (skill, writer) = (skill(&repo, "sync"), repo.read(".claude/agents/truth-doc-writer.md"));
    let issue = command(&skill, "lease issue").replace("NAME", "http").replace("DOC", doc);
    repo.write("../lease.yml", run(&repo, &issue).expect(0).stdout);
    repo.write(doc, "new").write("../report.yml", example(&writer, "status:"));
    let verify = command(&skill, "lease verify").replace("LEASE", "../lease.yml");
    run(&repo, &verify.replace("FILE", "../report.yml")).expect(0);
    run(&repo, command(&skill, "workflow status")).expect(0);
}
