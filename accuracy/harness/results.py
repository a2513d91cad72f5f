"""What one run measured: its counts, its findings, and how they differ from another run's."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .records import Record, read_records, share, write_records
from .tool import Finding

# Each figure: its measure, its title, the count, and the count that it is a share of.
FIGURES = [
    ("labels", "False claims found", "claims found", "claims"),
    ("labels", "  of those a parser could prove", "mechanical found", "mechanical"),
    ("labels", "Errors on a labelled false claim", "error on label", "error"),
    ("labels", "Reviews on a labelled false claim", "review on label", "review"),
    ("labels", "True findings of 3.0.0 kept", "old true kept", "old true"),
    ("labels", "Noise of 3.0.0 gone", "old noise gone", "old noise"),
    ("labels", "Wrong repairs of 3.0.0 kept", "wrong repairs kept", "wrong repairs"),
    ("labels", "CPU ms of `--all`", "cpu ms", None),
    *(
        ("recall", f"`{kind}` lines {how}", f"{kind} {how}", kind)
        for kind in ("gone", "scoped", "value")
        for how in ("reported", "reported as errors")
    ),
    ("recall", "Errors on a line that was edited", "error on edit", "error"),
    ("recall", "Reviews on a line that was edited", "review on edit", "review"),
    ("alarms", "Commits with an error", "commits with error", "commits"),
    ("alarms", "Errors", "error", None),
    ("alarms", "Reviews", "review", None),
    ("alarms", "Most findings on one commit", "most findings", None),
    ("alarms", "Median CPU ms of `--base`", "median cpu ms", None),
    ("reading", "Rewritten lines on the reading list", "listed", "rewritten"),
    ("reading", "Commits", "commits", None),
]
# The total of these is the worst repository's, not a sum.
WORST_OF = {"cpu ms", "most findings", "median cpu ms"}


@dataclass
class Result:
    """One measure on one repository."""

    repository: str
    measure: str
    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Record] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)

    def count(self, name: str, condition: bool = True) -> None:
        self.counts[name] += condition

    def keep(self, commit: str, findings: list[Finding]) -> None:
        self.findings += [{"commit": commit, **asdict(finding)} for finding in findings]


def save(path: Path, results: list[Result]) -> None:
    write_records(path, map(vars, results))


def load(path: Path) -> list[Result]:
    return [Result(**{**r, "counts": Counter(r["counts"])}) for r in read_records(path)]


def print_figures(results: list[Result], earlier: list[Result]) -> None:
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[result.repository].append(result)
    if len(groups) > 1:
        groups["All repositories"] = results
    for title, group in groups.items():
        print(f"\n{title}")
        peers = [peer for result in group if (peer := _peer(result, earlier))]
        for measure, name, part, whole in FIGURES:
            now, before = ([r for r in runs if r.measure == measure] for runs in (group, peers))
            if now:
                figure = _figure(now, part, whole)
                was = _figure(before, part, whole) if len(before) == len(now) else figure
                print(f"  {measure:8}{name:38}{figure}" + f"   was {was}" * (was != figure))


def print_changes(results: list[Result], earlier: list[Result]) -> None:
    """Findings are compared without their messages, so that rewording one is no change."""
    for result in results:
        if peer := _peer(result, earlier):
            now, before = ({_identity(f): f for f in run.findings} for run in (result, peer))
            lines = [f"- {_describe(before[key])}" for key in sorted(before.keys() - now.keys())]
            lines += [f"+ {_describe(now[key])}" for key in sorted(now.keys() - before.keys())]
            print(f"\n{result.repository}, {result.measure}: {len(lines)} added or removed")
            print("".join(f"  {line}\n" for line in lines), end="")


def _peer(result: Result, others: list[Result]) -> Result | None:
    key = (result.repository, result.measure)
    return next((other for other in others if (other.repository, other.measure) == key), None)


def _figure(results: list[Result], part: str, whole: str | None) -> str:
    total = (max if part in WORST_OF else sum)([result.counts[part] for result in results])
    return share(total, sum(result.counts[whole] for result in results)) if whole else str(total)


def _identity(finding: Record) -> tuple[object, ...]:
    place = (finding[key] for key in ("commit", "file", "line", "severity", "code", "subject"))
    return (*place, _repair(finding))


def _repair(finding: Record) -> str:
    edits = finding["repair"]["edits"] if finding["repair"] else []
    return "".join(f" [repair: {edit['replacement']}]" for edit in edits)


def _describe(finding: Record) -> str:
    text = "{commit:.10} {file}:{line} {severity} {code}: {message}".format(**finding)
    return text + _repair(finding)
