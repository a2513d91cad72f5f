"""Scores drift against the labels in `labels/`."""

from collections import defaultdict
from pathlib import Path

from .checkout import Checkout, Pin
from .records import Record, read_records
from .results import Result
from .tool import Finding, Tool

FOLDER = Path(__file__).parent.parent / "labels"
# "The types are:" may stand this many lines above the list that lacks one.
INTRODUCTION_LINES = 3

Labels = dict[str, list[Record]]


def labels_of(pin: Pin) -> Labels | None:
    for path in sorted(FOLDER.glob("*.jsonl")):
        records = read_records(path)
        if (records[0]["name"], records[0]["commit"]) == (pin.name, pin.commit):
            labels: Labels = defaultdict(list)
            for record in records:
                labels[record["record"]].append(record)
            return labels
    return None


def score(tool: Tool, checkout: Checkout, labels: Labels) -> Result:
    result = Result(checkout.pin.name, "labels")
    checkout.show_tip()
    report = tool.drift_all(checkout)
    found = report.findings
    result.counts["cpu ms"] = report.cpu_ms
    result.keep("--all", found)
    _score_recall(result, found, labels["false-claim"])
    _score_precision(result, found, labels)
    _score_old_findings(result, found, labels["tip-finding"])
    for wrong in labels["wrong-fix"]:
        kept = any(_is_on(f, wrong) and f.replacements == wrong["replacements"] for f in found)
        result.count("wrong repairs")
        result.count("wrong repairs kept", kept)
        result.misses += [f"wrong repair kept: {_place(wrong)} {wrong['replacements']}"] * kept

    commits = {old["commit"] for old in labels["commit-finding"]}
    for commit in checkout.git("rev-list", "--no-walk", *commits).split() if commits else []:
        checkout.show_uncommitted(commit)
        found = tool.drift_change(checkout).findings
        result.keep(commit, found)
        olds = [old for old in labels["commit-finding"] if commit.startswith(old["commit"])]
        _score_old_findings(result, found, olds)
    return result


def _score_recall(result: Result, found: list[Finding], claims: list[Record]) -> None:
    for claim in claims:
        is_found = any(_answers(finding, claim) for finding in found)
        for group in ["claims", *(["mechanical", claim["kind"]] if claim["mechanical"] else [])]:
            result.count(group)
            result.count(f"{group} found", is_found)
        if claim["mechanical"] and not is_found:
            result.misses.append(f"missed {claim['kind']}: {_place(claim)} {claim['why']}")


def _score_precision(result: Result, found: list[Finding], labels: Labels) -> None:
    for finding in found:
        audited, unsure = (
            any(_is_on(finding, r) for r in labels[k]) for k in ("audited", "unsure")
        )
        if audited and not unsure:
            is_labelled = any(_answers(finding, claim) for claim in labels["false-claim"])
            result.count(finding.severity)
            result.count(f"{finding.severity} on label", is_labelled)
            if not is_labelled:
                place = f"{finding.file}:{finding.line}"
                result.misses.append(f"no label for {finding.severity}: {place} {finding.message}")


def _score_old_findings(result: Result, found: list[Finding], olds: list[Record]) -> None:
    for old in olds:
        is_kept, is_true = any(_is_on(finding, old) for finding in found), old["label"] == "true"
        result.count("old true" if is_true else "old noise")
        result.count("old true kept", is_true and is_kept)
        result.count("old noise gone", not is_true and not is_kept)
        if is_kept != is_true:
            what = "true finding lost" if is_true else "noise kept"
            when = old.get("commit", "--all")
            result.misses.append(f"{what}: {when} {_place(old)} {old.get('name')}")


def _answers(finding: Finding, claim: Record) -> bool:
    """Whether the finding is about this false claim, and not another matter on the same line."""
    says_missing = finding.code == "drift-missing"
    if claim["kind"] == "omission":
        return says_missing and _is_on(finding, claim, above=INTRODUCTION_LINES)
    return _is_on(finding, claim) and (claim["kind"] == "count" or not says_missing)


def _is_on(finding: Finding, label: Record, above: int = 0) -> bool:
    lines = range(label["line"] - above, (label.get("end_line") or label["line"]) + 1)
    return finding.file == label["file"] and finding.line in lines


def _place(label: Record) -> str:
    return f"{label['file']}:{label['line']}"
