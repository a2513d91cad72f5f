"""Runs the binary under test, and reads its findings."""

import json
import resource
import subprocess
from dataclasses import dataclass

from .checkout import Checkout
from .records import HarnessError, Record

TIME_LIMIT = 900


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    severity: str
    code: str
    subject: str
    message: str
    text: str
    notes: list[str]
    repair: Record | None

    @property
    def replacements(self) -> list[str]:
        return [edit["replacement"] for edit in self.repair["edits"]] if self.repair else []


@dataclass(frozen=True)
class Report:
    envelope: Record
    cpu_ms: int

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(
                file=found["file"],
                line=found["line"],
                severity=found["severity"],
                code=found["code"],
                subject=found.get("subject") or f"{found['file']}:{found['line']}",
                message=found["message"],
                text=found.get("snippet", ""),
                notes=found.get("notes", []),
                repair=found.get("fix"),
            )
            for found in self.envelope["diagnostics"]
            if found["severity"] in ("error", "review") and "line" in found
            if found["category"] == "drift"
        ]


@dataclass(frozen=True)
class Tool:
    binary: str

    def drift_all(self, checkout: Checkout) -> Report:
        return self.run(checkout, "drift", "--all")

    def drift_change(self, checkout: Checkout) -> Report:
        return self.run(checkout, "drift", "--base", "HEAD")

    def reading_list(self, checkout: Checkout) -> list[Record]:
        data = self.run(checkout, "impact", "--base", "HEAD").envelope.get("data") or {}
        return list(data.get("sections", []))

    def run(self, checkout: Checkout, *args: str, stdin: str = "") -> Report:
        command, before = [self.binary, *args, "--json"], _cpu_seconds()
        done = subprocess.run(
            command,
            input=stdin.encode(),
            cwd=checkout.folder,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=False,
        )
        spent = round(1000 * (_cpu_seconds() - before))
        # A run that failed found nothing, and must not be counted as one without false alarms.
        if done.returncode not in (0, 1):
            said = (done.stderr + done.stdout).decode(errors="replace")[:800]
            raise HarnessError(
                f"`{' '.join(command)}` exited {done.returncode} in {checkout.folder}: {said}"
            )
        return Report(json.loads(done.stdout), spent)


def _cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
