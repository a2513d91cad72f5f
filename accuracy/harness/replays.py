"""The measures that need no labels, because the repository's history holds the answer."""

import itertools
import statistics
from collections.abc import Iterator

from .cases import Case
from .checkout import Checkout
from .history import Commit, edits_of, is_doc, names_in, ordinary_commits
from .results import Result
from .tool import Report, Tool

READING_WORDS = 4000
NOT_FOR_READERS = (
    *("archive", "backlog/", "fixture", "plan/", "plans/", "snapshot", "spec/", "specs/"),
    *("task/", "tasks/", "test/", "tests/", "testdata"),
)
# A commit past any of these does several things, so its doc edits may not follow from its code.
FOCUSED_FILES, FOCUSED_DOCS, FOCUSED_EDITS = 25, 4, 8

Place = tuple[str, int]


def recall(tool: Tool, checkout: Checkout, mined: list[list[Case]]) -> Result:
    """Lands each commit without its doc edits. Does drift name the lines that were edited?"""
    result = Result(checkout.pin.name, "recall")
    for cases in mined:
        commit = cases[0].commit
        checkout.show_without_doc_edits(commit)
        found = tool.drift_change(checkout).findings
        result.keep(commit, found)
        for case in cases:
            severities = {f.severity for f in found if (f.file, f.line) == (case.file, case.line)}
            result.count(case.kind)
            result.count(f"{case.kind} reported", bool(severities))
            result.count(f"{case.kind} reported as errors", "error" in severities)
            if not severities:
                place = f"{commit:.10} {case.file}:{case.line}"
                result.misses.append(f"missed {case.kind}: {place} {case.mention}")
        # Reporting every line would find every case, so count the findings that were wanted.
        edits = edits_of(checkout, commit)
        edited = {(e.path, e.line + offset) for e in edits for offset in range(len(e.removed))}
        for finding in found:
            if finding.code != "drift-missing":  # Its repair adds a line, and edits none.
                result.count(finding.severity)
                result.count(f"{finding.severity} on edit", (finding.file, finding.line) in edited)
    return result


def as_landed(tool: Tool, checkout: Checkout, limit: int) -> Iterator[tuple[str, Report]]:
    """What drift says of each of the newest ordinary commits."""
    for commit in itertools.islice(ordinary_commits(checkout), limit):
        checkout.show_uncommitted(commit.id)
        yield commit.id, tool.drift_change(checkout)


def alarms(tool: Tool, checkout: Checkout, limit: int) -> Result:
    result, times = Result(checkout.pin.name, "alarms"), []
    for commit, report in as_landed(tool, checkout, limit):
        found = report.findings
        result.keep(commit, found)
        result.count("commits")
        result.count("commits with error", any(f.severity == "error" for f in found))
        result.counts.update(finding.severity for finding in found)
        result.counts["most findings"] = max(result.counts["most findings"], len(found))
        times.append(report.cpu_ms)
    result.counts["median cpu ms"] = statistics.median_high(times or [0])
    return result


def reading(tool: Tool, checkout: Checkout, limit: int) -> Result:
    """Lands each commit without its doc edits. Are the rewritten lines on the reading list?"""
    result = Result(checkout.pin.name, "reading")
    commits = ((c.id, _rewritten(checkout, c)) for c in ordinary_commits(checkout))
    for commit, rewritten in itertools.islice((pair for pair in commits if pair[1]), limit):
        checkout.show_without_doc_edits(commit)
        listed = set(_listed(tool, checkout))
        result.count("commits")
        for path, line in rewritten:
            result.count("rewritten")
            result.count("listed", (path, line) in listed)
            if (path, line) not in listed:
                result.misses.append(f"not listed: {commit:.10} {path}:{line}")
    return result


def _rewritten(checkout: Checkout, commit: Commit) -> list[Place]:
    docs = [path for path in commit.paths if is_doc(path)]
    docs = [path for path in docs if not any(word in path.lower() for word in NOT_FOR_READERS)]
    if not docs or len(docs) > FOCUSED_DOCS or len(commit.paths) > FOCUSED_FILES:
        return []
    places = [
        (edit.path, edit.line)
        for edit in edits_of(checkout, commit.id)
        if edit.path in docs and names_in(edit.removed) not in (set(), names_in(edit.added))
    ]
    return places if len(places) <= FOCUSED_EDITS else []


def _listed(tool: Tool, checkout: Checkout) -> Iterator[Place]:
    """The list's lines, up to the budget. Words are counted here, not taken on trust."""
    left = READING_WORDS
    for section in tool.reading_list(checkout):
        path, first, last = section["file"], section["line"], section["endLine"]
        lines = (checkout.folder / path).read_text("utf-8", "replace").split("\n")
        left -= sum(len(line.split()) for line in lines[first - 1 : last])
        if left < 0:
            return
        yield from ((path, line) for line in range(first, last + 1))
