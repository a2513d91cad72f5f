//! A review's result and its plan, for people.

use serde_json::json;
use truthmark_repo::text::{count, printable_line};
use truthmark_repo::{Diagnostic, RepoPath, Severity};
use truthmark_review::{Goal, Group, Preview, Reproduction, Role, Route, Run, Tokens, Verdict};

use crate::cli::Format;
use crate::outcome::{Exit, Outcome, PullRequest};

/// For a pipe or a log, and for a terminal so wide that a line would be hard to follow.
const MAX_WIDTH: usize = 120;

pub fn of_run(mut run: Run, format: Format) -> Outcome {
    let summary = &run.summary;
    let exit = match summary.verdict {
        Verdict::Passed => Exit::Passed,
        Verdict::Failed => Exit::Failed,
        Verdict::Incomplete => Exit::DidNotRun,
    };
    let costs = [
        summary.terminal.as_ref().map(|_| count(summary.rounds, "round")),
        Some(count(run.executions.len(), "execution")),
        (!run.reused.is_empty()).then(|| format!("{} of them reused", run.reused.len())),
        run.tokens.map(tokens),
        Some(seconds(run.elapsed_ms)),
    ];
    let costs = costs.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let scope = run.plan.scope.describe().map(|scope| format!(", {scope}")).unwrap_or_default();
    let sentence = format!("{} (against {}{scope}; {costs}).", ending(&run), run.plan.base);
    let places = table([
        ("Undo the revisions", run.undo_command.clone()),
        ("Edit not applied", run.unapplied_patch.clone()),
        ("Evidence", run.evidence.clone()),
        ("Reused answers", (!run.reused.is_empty()).then(|| run.reused.join(", "))),
    ]);
    let width = width();
    let parts = [causes(&run, width), roles(&run, width), places];
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");

    let mut diagnostics = std::mem::take(&mut run.diagnostics);
    if format == Format::Text {
        diagnostics.iter_mut().for_each(|diagnostic| wrap(diagnostic, width));
    }
    let commit = run.commit.as_ref().map(ToString::to_string);
    let pull_request = PullRequest { lines: std::mem::take(&mut run.diff_lines), commit };
    let outcome = Outcome::new(sentence, diagnostics).text(text).data(json!({"review": run}));
    Outcome { pull_request, ..outcome.exit(exit) }
}

fn ending(run: &Run) -> String {
    let summary = &run.summary;
    let groups: Vec<_> = shown_groups(run).collect();
    let open = groups.iter().filter(|group| group.stands).count();
    let findings = match groups.len() {
        0 => "no findings".to_owned(),
        all if all == open => count(all, "finding"),
        all => format!("{}, of which {open} must be dealt with", count(all, "finding")),
    };
    let unread = "Only lock, generated, minified, ignored or binary files changed, so no agent ran";
    match (&summary.terminal, summary.verdict) {
        (Some(terminal), Verdict::Passed) if run.plan.nothing_to_read => {
            format!("{unread}. The loop ended `{}`", terminal.state)
        }
        (Some(terminal), _) => format!("The loop ended `{}`", terminal.state),
        (None, Verdict::Incomplete) => "The review is incomplete".to_owned(),
        (None, _) if run.plan.nothing_to_read => unread.to_owned(),
        (None, _) => format!("The review is {} and has {findings}", summary.mode),
    }
}

fn shown_groups(run: &Run) -> impl Iterator<Item = &Group> {
    run.summary.groups.iter().flatten().filter(|group| !group.dismissed_earlier)
}

fn causes(run: &Run, width: usize) -> String {
    let row = |group: &Group| {
        let line = group.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = group.file.as_ref().map(|file| printable_line(file).into_owned() + &line);
        let test = match group.reproduction {
            Reproduction::NotTried if run.plan.prove.is_none() => String::new(),
            reproduction => reproduction.to_string(),
        };
        let found_by = group.found_by.join(", ").replace("critic-", "").replace("specialist-", "");
        [group.severity.to_string(), place.unwrap_or_default(), test, found_by]
    };
    let test = if run.plan.prove.is_some() { "Test" } else { "" };
    columns(["Severity", "Cause at", test, "Found by"], shown_groups(run).map(row).collect(), width)
}

/// What each role cost, over all its executions.
fn roles(run: &Run, width: usize) -> String {
    let row = |role: &Role| {
        let own: Vec<_> = run.executions.iter().filter(|it| it.dispatch.role == *role).collect();
        let time = seconds(own.iter().map(|execution| execution.elapsed_ms).sum());
        let tokens = own.iter().filter_map(|execution| execution.tokens).reduce(Tokens::plus);
        let tokens =
            tokens.map_or("-".to_owned(), |it| format!("{} in, {} out", it.input, it.output));
        (!own.is_empty()).then(|| [role.to_string(), own.len().to_string(), time, tokens])
    };
    columns(
        ["Role", "Runs", "Time", "Tokens"],
        run.plan.routes.keys().filter_map(row).collect(),
        width,
    )
}

/// Nothing if there are no rows. An empty column is left out.
fn columns(headings: [&str; 4], mut rows: Vec<[String; 4]>, width: usize) -> String {
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, headings.map(String::from));
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = [0, 1, 2, 3].map(|column| widest(column).unwrap_or(0));
    let line = |row: &[String; 4]| {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        let line: String = cells.map(|(cell, width)| format!("{cell:width$}  ")).collect();
        fill(line.trim_end(), width) + "\n"
    };
    rows.iter().map(line).collect()
}

fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(it, _)| it.0.into());
    asked.or_else(measured).unwrap_or(MAX_WIDTH).clamp(40, MAX_WIDTH)
}

/// Blocks of code, and what was done to the tree, keep their lines so that they can be copied.
fn wrap(diagnostic: &mut Diagnostic, width: usize) {
    if diagnostic.severity == Severity::Action {
        return;
    }
    let heading = format!("review[{}]: ", diagnostic.rule.code);
    diagnostic.message = fill(&diagnostic.message, width.saturating_sub(heading.len()).max(20));
    let gutter = diagnostic.line().unwrap_or(1).to_string().len() + " = ".len();
    for note in diagnostic.notes.iter_mut().filter(|note| !note.contains('\n')) {
        *note = fill(note, width - gutter);
    }
    diagnostic.help = fill(&diagnostic.help, width - gutter - "help: ".len());
}

/// A path or a name is never broken, so that it can be searched for.
fn fill(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).break_words(false);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub fn of_preview(mut preview: Preview) -> Outcome {
    let plan = &preview.plan;
    let parts = preview.dispatches.last().and_then(|dispatch| dispatch.part);
    let change = format!(
        "{} against {}, {} kB of diff{}",
        count(preview.changed_files.len(), "file"),
        plan.base,
        preview.diff_bytes.div_ceil(1000),
        parts.map(|parts| format!(" in {parts} parts")).unwrap_or_default(),
    );
    let mut rows = vec![
        ("candidate".to_owned(), Some(plan.candidate.clone())),
        ("change".to_owned(), Some(change)),
        ("scope".to_owned(), plan.scope.describe()),
        ("sends the diff of".to_owned(), listing(&preview.diff_files)),
        ("and lines of".to_owned(), listing(&preview.context_files)),
        ("lets agents open".to_owned(), Some(readable(&preview))),
    ];
    rows.extend(plan.routes.iter().map(|(role, chosen)| {
        let reason = plan.specialists.get(role).map(|reason| format!(" ({reason})"));
        let model = if chosen.requested_model.is_none() { " with its default model" } else { "" };
        let own = preview.dispatches.iter().filter(|dispatch| dispatch.role == *role);
        let bytes: usize = own.map(|dispatch| preview.prompt_bytes[&dispatch.execution_id]).sum();
        let size = if bytes > 0 { format!(", {} kB", bytes.div_ceil(1000)) } else { String::new() };
        let reason = reason.unwrap_or_default();
        (role.to_string(), Some(format!("{}{model}{size}{reason}", route(chosen))))
    }));
    let revises = plan.goal == Goal::Loop && !plan.allow_write.is_empty();
    let total = preview.prompt_bytes.values().sum::<usize>().div_ceil(1000);
    let executions = count(preview.dispatches.len(), "execution");
    let limits = [
        ("first review", Some(format!("{executions}, {total} kB of prompts"))),
        ("feedback", (!plan.feedback.is_empty()).then(|| count(plan.feedback.len(), "comment"))),
        ("may write", Some(if revises { plan.allow_write.join(" ") } else { "nothing".into() })),
        ("budget", revises.then(|| count(plan.risk.budget(), "revision"))),
        ("verify", plan.verify.clone()),
        ("prove", plan.prove.clone()),
        ("witnessed", plan.witnessed.map(|minimum| format!("at least {minimum}"))),
    ];
    rows.extend(limits.map(|(label, value)| (label.to_owned(), value)));
    let diagnostics = std::mem::take(&mut preview.diagnostics);
    (Outcome::new("This is the plan. No agent was started.", diagnostics))
        .text(table(rows))
        .data(json!({"plan": preview}))
}

fn listing<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Option<String> {
    let lines: Vec<_> = paths.into_iter().map(|path| printable_line(path)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn readable(preview: &Preview) -> String {
    format!("{}, which --json lists", count(preview.readable_files.len(), "file"))
}

/// Aligned rows. One without a value is left out.
fn table(rows: impl IntoIterator<Item = (impl AsRef<str>, Option<String>)>) -> String {
    let rows: Vec<_> =
        rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect();
    let width = rows.iter().map(|(label, _)| label.as_ref().len()).max().unwrap_or(0);
    let below = format!("\n{:width$}  ", "");
    let row = |(label, value): &(_, String)| {
        format!("{:width$}  {}\n", AsRef::<str>::as_ref(label), value.replace('\n', &below))
    };
    rows.iter().map(row).collect()
}

pub fn route(Route { target, requested_model }: &Route) -> String {
    let model = requested_model.as_ref().map(|model| format!(" with {model}"));
    format!("{}{}", target.name(), model.unwrap_or_default())
}

pub fn seconds(milliseconds: u64) -> String {
    format!("{:.1} s", milliseconds as f64 / 1000.0)
}

pub fn tokens(Tokens { input, output }: Tokens) -> String {
    format!("{input} tokens in and {output} out")
}
