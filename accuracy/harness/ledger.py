"""The claims ledger: what an audit found, and what its pins catch as the history goes on."""

import json
import shutil
from collections import Counter
from pathlib import Path

from .checkout import Checkout
from .labels import Labels
from .records import HarnessError, Record, share
from .tool import Tool

FOLDER = ".truthmark/claims"


def score_audit(tool: Tool, checkout: Checkout, labels: Labels, ledger: Path) -> None:
    """Compares a ledger that was written at the pinned commit with the labels."""
    _install(checkout, checkout.pin.commit, ledger)
    called_false = [claim for claim in _work(tool, checkout) if claim["state"] == "false"]
    missed = [label for label in labels["false-claim"] if not _on(label, called_false)]
    audited = [claim for claim in called_false if _on(claim, labels["audited"])]
    unlabelled = [claim for claim in audited if not _on(claim, labels["false-claim"])]
    for title, records in (("missed", missed), ("no label", unlabelled)):
        print("".join(f"{title}: {r['file']}:{r['line']} {r['why']}\n" for r in records), end="")
    total = len(labels["false-claim"])
    print(f"Labelled claims found: {share(total - len(missed), total)}")
    print(f"False verdicts on a label: {share(len(audited) - len(unlabelled), len(audited))}")


def replay(tool: Tool, checkout: Checkout, labels: Labels, ledger: Path, start: str) -> None:
    """Lands each first-parent commit after `start`, at which the ledger was written."""
    _install(checkout, start, ledger)
    open_then = {_identity(claim) for claim in _work(tool, checkout)}
    span = f"{start}..{checkout.pin.commit}"
    commits = checkout.git("rev-list", "--first-parent", "--reverse", span).split()
    counts: Counter[str] = Counter()
    raised: dict[tuple[str, str], str] = {}
    for commit in commits:
        checkout.show_uncommitted(commit)
        stale = [c for c in _work(tool, checkout, "--base", "HEAD") if c["state"] == "stale"]
        # A team would mend a false claim. Here it stays, and is raised again and again.
        has_sound = any(_identity(claim) not in open_then for claim in stale)
        counts.update({"commits": bool(stale), "sound": has_sound, "claims": len(stale)})
        for claim in stale:
            raised.setdefault(_identity(claim), commit)
            print(f"{commit:.10} {claim['file']}:{claim['line']} {claim['changed'][0]['message']}")
        counts["given up"] += _pin_again(tool, checkout, stale) if stale else 0

    _install(checkout, start, None)
    written_then = {_identity(claim) for claim in _work(tool, checkout)}
    _install(checkout, checkout.pin.commit, None)
    claims = _work(tool, checkout)
    drift = [vars(finding) for finding in tool.drift_all(checkout).findings]
    for label in (label for label in labels["false-claim"] if label["once_true"]):
        known = {_identity(claim) for claim in _on(label, claims)} & written_then
        if known and not known & open_then:
            by = "stale" if known & raised.keys() else "drift" if _on(label, drift) else "missed"
            counts.update(["held", by])
            print(f"{by}: {label['file']}:{label['line']} {label['why']}")
    caught = share(counts["stale"] + counts["drift"], counts["held"])
    print(
        f"Caught, of the labelled claims not judged false then: {caught}, {counts['stale']} stale"
    )
    print(f"Commits that raise a claim: {share(counts['commits'], len(commits))}")
    print(f"  one that was not judged false: {share(counts['sound'], len(commits))}")
    print(f"Claims raised: {counts['claims']}, of which {counts['given up']} got no new pin")


def _install(checkout: Checkout, commit: str, ledger: Path | None) -> None:
    """Git ignores the ledger, so that it counts as part of every base."""
    (checkout.folder / ".git/info").mkdir(exist_ok=True)
    (checkout.folder / ".git/info/exclude").write_text(f"/{FOLDER}\n")
    checkout.show(commit)
    shutil.rmtree(checkout.folder / FOLDER, ignore_errors=True)
    if ledger:
        shutil.copytree(ledger, checkout.folder / FOLDER)


def _work(tool: Tool, checkout: Checkout, *args: str) -> list[Record]:
    report = tool.run(checkout, "claims", "next", "--budget", str(10**9), *args)
    return list(report.envelope["data"]["claims"])


def _pin_again(tool: Tool, checkout: Checkout, stale: list[Record]) -> int:
    """Stands in for the recheck: a lost quote gives way to the lines that are now most like it.

    Returns how many claims had no evidence left.
    """
    tries = []
    for claim in stale:
        now = {c["quote"]: c["now"]["text"] for c in claim["changed"] if "now" in c}
        for pin in claim["evidence"]:
            renewed = {**pin, "quote": now[pin["quote"]]} if pin.get("quote") in now else pin
            tries.append((claim, renewed))
    refused = _record(tool, checkout, [_verdict(c, [pin]) for c, pin in tries], "--dry-run")
    kept = [pair for number, pair in enumerate(tries, 1) if number not in refused]
    verdicts = [_verdict(claim, [pin for c, pin in kept if c is claim]) for claim in stale]
    if _record(tool, checkout, verdicts):
        raise HarnessError("evidence that passed a dry run was refused")
    return sum(not verdict["evidence"] for verdict in verdicts)


def _verdict(claim: Record, evidence: list[Record]) -> Record:
    verdict = "holds" if evidence else "unknown"
    return {"file": claim["file"], "line": claim["line"], "verdict": verdict, "evidence": evidence}


def _record(tool: Tool, checkout: Checkout, verdicts: list[Record], *args: str) -> set[int]:
    """The lines of the input that were refused."""
    lines = "".join(json.dumps(verdict) + "\n" for verdict in verdicts)
    found = tool.run(checkout, "claims", "record", *args, "-", stdin=lines).envelope["diagnostics"]
    return {finding["line"] for finding in found if finding["code"] == "verdict-refused"}


def _identity(claim: Record) -> tuple[str, str]:
    return claim["file"], " ".join(claim["text"].split())


def _on(place: Record, others: list[Record]) -> list[Record]:
    """Those of `others` that share a line with `place`."""

    def last(record: Record) -> int:
        return int(record.get("end_line") or record.get("endLine") or record["line"])

    same_file = (other for other in others if other["file"] == place["file"])
    return [o for o in same_file if o["line"] <= last(place) and place["line"] <= last(o)]
