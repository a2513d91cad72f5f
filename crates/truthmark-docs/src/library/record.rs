//! Records: tickets, plans, logs and old copies. They are right to name what is gone.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use truthmark_repo::RepoPath;

/// What shows a doc to be a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    DatedName,
    KindOfDoc,
    Head,
    TaskBoxes,
    WorkReport,
    AmongRecords,
    OldCopy,
}

/// A status or a date further down belongs to a section, not to the doc.
const HEAD_LINES: usize = 16;
const MIN_TASK_BOXES: usize = 3;
const MIN_DEEDS: usize = 6;
const MAX_LINES_PER_BOX: usize = 30;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// `2024-05-01-launch`, `0007-queues`, `task-112`. A manual orders its pages as `050_usage`.
static DATE_OR_ID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)20\d\d[-_/]?[01]\d[-_/]?[0-3]\d|^\d{4,}[-_ ][a-z]|^[a-z]+-\d{3,}\b|^[a-z]+-\d+ ")
});

/// The words of a file's name or title that say what kind of doc it is.
static KIND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)
        change\s?log | release\s?notes | what'?\s?s\s?new | breaking\schanges | post\s?mortem
        | \b(migrat|upgrad)(e|ing|ion)\s(guide|notes|from|to|v?\d) | \d\s(migration|upgrade)
        | \b(adr|rfc|prd|roadmap|proposal|announc\w+|handoff|retrospective)\b
        | \w\s(plan|audit|analysis|investigation|findings|research|summary|progress|notes)$
        | ^(changes|history|news|releases|todo|plan|migration|migrating|upgrading|licen[sc]e)$",
    )
});

/// A folder that is a series of records, whatever each one looks like.
static SERIES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^[._]?(
        (archive|change(log|set)|release[-_]?note|adr|decision|rfc|proposal|plan|spec|design|blog|post)(s|d|ning|\.d)?
        |changes|releases|history|research|versioned_docs)$",
    )
});

static HEAD_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^[-*>_\#:|\s]*(
        status[*_\s]*[:|](?u:[^a-z])*(draft|propos|accept|approv|implement|complet|done|in[-_\s]progress|to\s?do|open|closed|supersed|reject|plan|ready|resolved|archiv)
        | (date|created\w*|published|completed|generated)[*_\s]*[:|](?u:.)*20\d\d)",
    )
});

static TASK_BOX: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*[-*+] \[[ xX]\] "));
static VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(version-|v)\d+(\.[\dx]+)*$|^\d+(\.[\dx]+)+$"));

/// Of a README or an instruction, only a folder that holds it and others of its kind counts.
pub(super) fn by_path(path: &RepoPath, is_standing: bool) -> Option<Sign> {
    let mut folders = path.folder().split('/');
    if is_standing {
        // `packages/blog/README.md` describes a package, and `archive/v1/README.md` is archived.
        let is_shelved = folders.any(|it| it.starts_with("archive") || it == "versioned_docs");
        return is_shelved.then_some(Sign::KindOfDoc);
    }
    let stem = path.file_name().rsplit_once('.').map_or(path.file_name(), |(stem, _)| stem);
    if DATE_OR_ID.is_match(stem) || folders.clone().any(|folder| DATE_OR_ID.is_match(folder)) {
        return Some(Sign::DatedName);
    }
    // `docs/commands/history.md` describes a command.
    let is_reference = folders.clone().any(|it| matches!(it, "api" | "cli" | "commands"));
    let is_kind = !is_reference && KIND.is_match(&stem.replace(['-', '_'], " "));
    (is_kind || folders.any(|folder| SERIES.is_match(folder))).then_some(Sign::KindOfDoc)
}

pub(super) fn by_content(text: &str) -> Option<Sign> {
    let head = || text.lines().take(HEAD_LINES);
    let title = head().find_map(|line| line.strip_prefix("# "));
    // "Implementation Plan: queues"
    let names_kind = |part: &str| part.trim().contains(' ') && KIND.is_match(part.trim());
    if head().any(|line| HEAD_FIELD.is_match(line)) {
        Some(Sign::Head)
    } else if title.is_some_and(|title| title.split(':').any(names_kind)) {
        Some(Sign::KindOfDoc)
    } else if is_task_list(text) {
        Some(Sign::TaskBoxes)
    } else {
        is_work_report(text).then_some(Sign::WorkReport)
    }
}

/// Many of its items tell what was done: "Added a cache", but not "Used by the server".
fn is_work_report(text: &str) -> bool {
    static ITEM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^[ \t]*(?:[-*+]|\d+\.) (?:✅ )?([A-Z][a-z]{2,}ed (?:[`A-Z]|[a-z]{5}))?")
    });
    let items = text.split("```").step_by(2).flat_map(|prose| ITEM.captures_iter(prose));
    let (all, done) =
        items.fold((0, 0), |(all, done), it| (all + 1, done + usize::from(it.get(1).is_some())));
    done >= MIN_DEEDS && done * 4 >= all
}

/// A long guide may hold a short checklist, or show task boxes in its examples.
fn is_task_list(text: &str) -> bool {
    let outside_fences = text.split("```").step_by(2);
    let boxes: usize = outside_fences.map(|prose| TASK_BOX.find_iter(prose).count()).sum();
    boxes >= MIN_TASK_BOXES && boxes * MAX_LINES_PER_BOX >= text.lines().count()
}

/// For each doc, given with whether it is a record by itself, what its neighbours show.
pub(super) fn by_neighbours<'a>(
    docs: impl Iterator<Item = (&'a RepoPath, bool)> + Clone,
) -> Vec<Option<Sign>> {
    let mut folders: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    let mut trees: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    let mut newest: FxHashMap<String, Vec<u64>> = FxHashMap::default();
    let paths: FxHashSet<&str> = docs.clone().map(|(path, _)| path.as_str()).collect();
    for (path, is_record) in docs.clone() {
        let (records, all) = folders.entry(path.folder()).or_default();
        (*records, *all) = (*records + usize::from(is_record), *all + 1);
        for folder in std::iter::successors(Some(path.folder()), |it| Some(it.rsplit_once('/')?.0))
        {
            let (records, all) = trees.entry(folder).or_default();
            (*records, *all) = (*records + usize::from(is_record), *all + 1);
        }
        if let Some((unversioned, version)) = without_version(path) {
            let known = newest.entry(unversioned).or_default();
            *known = version.max(std::mem::take(known));
        }
    }
    let sign = |(path, _): (&RepoPath, bool)| {
        let (records, all) = folders[path.folder()];
        let is_old =
            |(twin, version): (String, _)| paths.contains(&*twin) || newest[&twin] > version;
        // The papers of one piece of work lie together: its plan, its tasks and its evidence.
        let mut above =
            std::iter::successors(Some(path.folder()), |it| Some(it.rsplit_once('/')?.0));
        let is_among_papers = above.any(|it| {
            let (records, all) = trees[it];
            it.contains('/')
                && !it.split('/').any(|part| matches!(part, "doc" | "docs" | "content"))
                && records >= 3
                && records * 5 >= all * 2
        });
        if without_version(path).is_some_and(is_old) {
            return Some(Sign::OldCopy);
        }
        let is_series = !matches!(path.folder(), "" | "docs") && records >= 3 && records * 2 > all;
        (is_series || is_among_papers).then_some(Sign::AmongRecords)
    };
    docs.map(sign).collect()
}

/// `docs/v1.2/api.md` is `docs/api.md` at `[1, 2]`.
fn without_version(path: &RepoPath) -> Option<(String, Vec<u64>)> {
    let folder = path.folder().split('/').find(|folder| VERSION.is_match(folder))?;
    let numbers = folder.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
    Some((path.replacen(&format!("{folder}/"), "", 1), numbers.collect()))
}

/// Whether a heading opens a record inside a living doc, as "Migrating from v1" or "[1.2.0]" do.
pub fn is_past_heading(heading: &str) -> bool {
    static RELEASE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^(version |release )?\[?(v\d+\.\d|\d+\.\d+\.\d+\]?(?u:[^a-z0-9])*(20\d\d(?u:.)*)?$)|^removed",
        )
    });
    RELEASE.is_match(heading) || KIND.is_match(heading) && !heading.ends_with("otes")
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DatedName => "its path holds a date or an id",
            Self::KindOfDoc => "its path or title names a log, a plan or a decision",
            Self::Head => "its head gives a status or a date",
            Self::TaskBoxes => "it is a list of task boxes",
            Self::WorkReport => "its items tell what was done",
            Self::AmongRecords => "most docs in its folder are records",
            Self::OldCopy => "a newer version of it is kept",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_shows_a_record_only_by_its_date_id_or_kind() {
        let is_record = |path| by_path(&RepoPath::known(path), false).is_some();
        let records = "CHANGELOG.md docs/Migration-Guide-V4.md UPGRADE-3.0.md docs/adr/queues.md \
            notes/2024-01-05-launch.md .changeset/odd-owls.md work/back-112.md docs/cache-plan.md";
        records.split_whitespace().for_each(|path| assert!(is_record(path), "{path}"));
        let living = "docs/api/v1/auth.md docs/api/posts.md docs/cli/upgrade.md docs/plans.md \
            docs/database-migrations.md docs/050_intro.md docs/commands/history.md docs/utf-16.md";
        living.split_whitespace().for_each(|path| assert!(!is_record(path), "{path}"));
    }

    #[test]
    fn a_head_or_task_boxes_show_a_record() {
        assert_eq!(by_content("# Queues\r\n\r\n**Status:** Accepted\r\n"), Some(Sign::Head));
        assert_eq!(by_content("---\ndate: 2024-01-01\n---\n"), Some(Sign::Head));
        assert_eq!(by_content("* [x] a\n* [ ] b\n* [X] c\n"), Some(Sign::TaskBoxes));
        assert_eq!(by_content("```\n- [x] a\n- [ ] b\n- [ ] c\n```\n"), None);
        assert_eq!(by_content(&format!("{}{}", "Text.\n".repeat(99), "- [ ] a\n".repeat(3))), None);
        assert_eq!(by_content("# Jobs\n\n- status: what the job does now\n"), None);
    }

    #[test]
    fn a_list_of_deeds_is_a_record() {
        assert_eq!(by_content(&"- Added `cache` to the store\n".repeat(6)), Some(Sign::WorkReport));
        assert_eq!(by_content(&"- Used by the store\n".repeat(6)), None);
    }

    #[test]
    fn only_a_version_with_a_newer_twin_is_an_old_copy() {
        let paths = ["api/v1/a.md", "api/v1/b.md", "api/v10/a.md"].map(RepoPath::known);
        let signs = by_neighbours(paths.iter().map(|path| (path, false)));
        assert_eq!(signs, [Some(Sign::OldCopy), None, None]);
    }

    #[test]
    fn a_doc_among_the_plans_of_some_work_is_a_record() {
        let docs = [
            "work/items/a/plan.md",
            "work/items/b/plan.md",
            "work/items/c/plan.md",
            "work/items/c/proof.md",
            "work/guide.md",
        ];
        let paths = docs.map(RepoPath::known);
        let signs = by_neighbours(paths.iter().map(|path| (path, path.ends_with("plan.md"))));
        assert_eq!(signs[3..], [Some(Sign::AmongRecords), None]);
    }

    #[test]
    fn a_section_may_be_a_record() {
        for heading in ["Migrating from v1", "[1.2.0] - 2024-01-01", "v2.0", "History"] {
            assert!(is_past_heading(heading), "{heading}");
        }
        for heading in ["2.1 Options", "Command history", "Running migrations", "1.2.3 Limits"] {
            assert!(!is_past_heading(heading), "{heading}");
        }
    }
}
