//! Docs that record the past. They are right to name what is gone.

use truthmark_docs::classify::{Class, classify};
use truthmark_docs::markdown::Document;
use truthmark_repo::RepoPath;

use crate::name::{self, Prose, among};

/// A whole file or folder name, in words.
const RECORD_NAMES: &str = "changes, history, news, releases, release, whatsnew, decisions, \
    decision, rfc, rfcs, proposals, blog, posts, archive, archived, changeset, changesets, license, \
    licence, migration, migrating, upgrade, upgrading, deprecations, versions, plans, \
    announcement, announcements, todo, todos";

/// Anywhere in a file name, a folder name or a heading.
const RECORD_PHRASES: &str = "changelog, changelogs, change log, release notes, releasenotes, \
    release history, version history, revision history, what s new, whats new, breaking changes, \
    migration guide, migration guides, migration notes, migrating from, migration from, \
    migrate from, migrating to, migration to, migrate to, upgrade guide, upgrading from, \
    upgrading to, upgrade from, upgrade to, upgrade notes, adr, adrs, decision record, \
    decision records, decision log, versioned docs, previous versions, older versions, postmortem, postmortems";

const PAST_HEADINGS: &str = "history, migration, migrating, upgrading, removed, renamed, \
    unreleased, alternatives considered, rejected alternatives";

/// Whether the path shows a changelog, a migration guide, a decision or a versioned copy.
pub fn is_record(path: &RepoPath) -> bool {
    let stem = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
    let is_of_the_past = |part: &str| {
        let words = name::parts(part);
        let is_versioned = words.iter().any(|word| is_version(word, true));
        let plain: Vec<_> = words.iter().filter(|word| !is_version(word, true)).cloned().collect();
        let prose = Prose::new(&plain.join(" "));
        prose.has(RECORD_PHRASES)
            || prose.is(RECORD_NAMES)
            || (is_versioned && prose.has(RECORD_NAMES))
            || is_version(part.trim_start_matches("version-"), false)
            || is_dated(part)
    };
    // Source folders have such names for other reasons, as in `pkg/history/README.md`.
    let is_module = (path.file_name() == "README.md"
        && path.split('/').any(|p| among(p, "src pkg")))
        || (path.file_name() == "history.md"
            && path.split('/').any(|p| among(p, "api commands cli reference")));
    let is_proposal =
        path.folder().split('/').any(|folder| among(folder, "design designs design-docs"));
    classify(path) == Class::Vendored
        || is_proposal
        || (!is_module && stem.split('/').any(is_of_the_past))
}

/// `v2`, `1.4` or `3.x`. A bare number counts only `among_words`.
fn is_version(text: &str, among_words: bool) -> bool {
    let number = text.strip_prefix('v').unwrap_or(text);
    number.starts_with(|c: char| c.is_ascii_digit())
        && number.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | 'x'))
        && (among_words || number.len() < text.len() || number.contains('.'))
}

fn is_dated(name: &str) -> bool {
    let digits: Vec<_> = name.split(|c: char| !c.is_ascii_digit()).take(3).map(str::len).collect();
    digits == [4, 2, 2]
}

pub fn opens_past(heading: &str) -> bool {
    let words = heading.split([' ', '[', ']', '(', ')']).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| among(word, "version release"));
    let is_release = words.next().is_some_and(|first| {
        let is_section_number = !first.starts_with('v') && first.matches('.').count() < 2;
        let is_bare = words.all(|word| !word.contains(char::is_alphabetic));
        is_version(first, false) && (is_bare || (!is_section_number && first.starts_with('v')))
    });
    let prose = Prose::new(heading);
    is_release
        || prose.has(RECORD_PHRASES)
        || prose.is(PAST_HEADINGS)
        || prose.starts_with("removed")
        || (prose.has("upgrade, upgrading, migrate, migrating, migration")
            && name::tokens(heading).any(|it| is_version(it, false)))
}

/// A decision record by its form, wherever it is kept.
pub fn is_decision(doc: &Document) -> bool {
    let has = |title| doc.outline.headings.iter().any(|h| h.text.eq_ignore_ascii_case(title));
    has("Decision") && (has("Context") || has("Consequences"))
}

/// A copy that is kept as it was released, while its twin in a folder such as `docs-next`
/// follows the code.
pub fn is_frozen_twin(path: &RepoPath, exists: impl Fn(&str) -> bool) -> bool {
    let Some((folder, rest)) = path.split_once('/') else { return false };
    let twins = ["master", "main", "next", "dev"].map(|edge| format!("{folder}-{edge}/{rest}"));
    twins.iter().any(|twin| exists(twin))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_known_by_their_paths() {
        let records = "CHANGELOG.md HISTORY.md docs/Migration-Guide-V4.md docs/migrating-to-2.md \
            UPGRADE-3.0.md docs/adr/0001-queues.md docs/decisions/queues.md docs/v1/api.md \
            website/versioned_docs/version-1.2/api.md docs/2.x/api.md notes/2024-01-05-launch.md \
            .changeset/odd-owls.md vendor/lib/README.md docs/release-notes/next.md \
            docs/3.0-announcement.md";
        for path in records.split_whitespace() {
            assert!(is_record(&RepoPath::known(path)), "{path}");
        }
        let living = "README.md docs/release-process.md docs/database-migrations.md docs/http2.md \
            docs/exchange.md docs/01-intro.md docs/1/intro.md src/history/README.md";
        for path in living.split_whitespace() {
            assert!(!is_record(&RepoPath::known(path)), "{path}");
        }
    }

    #[test]
    fn sections_are_known_by_their_headings() {
        for heading in ["Migrating from v1", "[1.2.0] - 2024-01-01", "v2.0", "History"] {
            assert!(opens_past(heading), "{heading}");
        }
        for heading in ["2.1 Options", "Command history", "Running migrations", "1.2.3 Limits"] {
            assert!(!opens_past(heading), "{heading}");
        }
    }
}
