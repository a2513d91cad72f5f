"""A round: drift's findings on repositories that it has never seen, labelled afterwards."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from .checkout import Checkout
from .records import HarnessError, Record, read_records, share
from .replays import as_landed
from .tool import Finding, Tool

LABELS = ("true", "false", "record")


def collect(tool: Tool, checkout: Checkout, limit: int) -> list[Record]:
    """A line that describes the run, and then one for each commit and name."""
    pin = checkout.pin
    checkout.show_tip()
    whole = tool.drift_all(checkout)
    lines = list(_by_name(checkout, pin.commit, "all", whole.findings))
    commits = 0
    for commit, report in as_landed(tool, checkout, limit):
        commits += 1
        lines += _by_name(checkout, commit, "base", report.findings)
    lines = [{"id": f"{pin.name}#{number}", **line} for number, line in enumerate(lines, 1)]
    run = {"repository": pin.name, "commit": pin.commit, "commits": commits}
    return [{"record": "repository", **run, "all_cpu_ms": whole.cpu_ms}, *lines]


def _by_name(checkout: Checkout, commit: str, mode: str, found: list[Finding]) -> Iterator[Record]:
    groups = defaultdict(list)
    for finding in found:
        groups[finding.subject].append(finding)
    for subject, group in groups.items():
        first, *rest = sorted(group, key=lambda f: (f.severity != "error", f.repair is None))
        yield {
            "record": "finding",
            "repository": checkout.pin.name,
            "commit": commit,
            "mode": mode,
            "subject": subject,
            **_place(checkout, first),
            "severity": first.severity,
            "code": first.code,
            "message": first.message,
            "notes": first.notes,
            "others": [_place(checkout, finding) for finding in rest],
        }


def _place(checkout: Checkout, finding: Finding) -> Record:
    repair = _repaired(checkout, finding.file, finding.repair) if finding.repair else None
    return {"file": finding.file, "line": finding.line, "text": finding.text, "repair": repair}


def _repaired(checkout: Checkout, path: str, repair: Record) -> Record:
    """The lines that a repair touches, before and after it."""
    edits = sorted(repair["edits"], key=lambda edit: (edit["line"], edit["column"]))
    first, last = edits[0]["line"], max(edit["endLine"] for edit in edits)
    lines = (checkout.folder / path).read_text("utf-8-sig", "replace").split("\n")[first - 1 : last]

    def offset(line: int, column: int) -> int:
        return sum(len(text) + 1 for text in lines[: line - first]) + column - 1

    after = before = "\n".join(lines)
    for edit in reversed(edits):
        start = offset(edit["line"], edit["column"])
        end = offset(edit["endLine"], edit["endColumn"])
        after = after[:start] + edit["replacement"] + after[end:]
    return {"before": before, "after": after}


def has_repair(finding: Record) -> bool:
    return any(place["repair"] for place in [finding, *finding["others"]])


def is_labelled(finding: Record) -> bool:
    return "label" in finding and ("repair_ok" in finding or not has_repair(finding))


def print_precision(paths: list[Path]) -> bool:
    """Prints a labelled round's figures, and returns whether every line had its labels."""
    records = [record for path in paths for record in read_records(path)]
    findings = [record for record in records if record.get("record") == "finding"]
    commits = sum(r["commits"] for r in records if r.get("record") == "repository")
    labels: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    repairs: Counter[object] = Counter()
    unlabelled = 0
    for finding in findings:
        if has_repair(finding):
            repairs[str(finding.get("repair_ok")).lower()] += 1
        if finding.get("label") is None:
            unlabelled += 1
            continue
        label = str(finding["label"]).lower()  # JSON's `true` means the same as "true".
        if label not in LABELS:
            raise HarnessError("{repository} {file}:{line}: bad label {label!r}".format(**finding))
        for group in ("", f"--{finding['mode']}", finding["code"], finding["repository"]):
            labels[finding["severity"], group][label] += 1

    for (severity, group), count in sorted(labels.items()):
        title = f"  {group}" if group else f"{severity.capitalize()}s that are true"
        print(f"{title:44}{share(count['true'], count.total()):20}{count['record']} in records")
    reviews = sum((f["severity"], f["mode"]) == ("review", "base") for f in findings)
    print(f"{'Reviews a commit':44}{reviews / max(commits, 1):.3f} ({reviews} in {commits})")
    judged = repairs["true"] + repairs["false"]
    print(f"{'Wrong repairs':44}{share(repairs['false'], judged)}")
    unjudged = repairs.total() - judged
    if unlabelled or unjudged:
        print(f"Incomplete: {unlabelled} lines lack `label`, and {unjudged} lack `repair_ok`")
    return not unlabelled and not unjudged
