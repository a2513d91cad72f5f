"""Hands a round's findings to a labelling model, and takes its answers back."""

import json
from collections import defaultdict
from pathlib import Path

from .checkout import Store
from .records import HarnessError, Record, read_records, write_records
from .rounds import LABELS, is_labelled

BRIEF = Path(__file__).with_name("labelling.md")
# The labeller is told neither the severity nor the rule, which would sway it.
SHOWN = ("id", "repository", "commit", "file", "line", "text", "message", "notes", "repair")


def write(files: list[Path], store: Store, size: int) -> list[Path]:
    """Writes prompts for the findings that lack a label, beside the round's files."""
    waiting = [r for path in files for r in read_records(path) if r["record"] == "finding"]
    waiting = [finding for finding in waiting if not is_labelled(finding)]
    folder = files[0].parent
    taken = [int(path.name.split("-")[1].split(".")[0]) for path in folder.glob("batch-[0-9]*")]
    prompts = []
    for number, start in enumerate(range(0, len(waiting), size), max(taken, default=0) + 1):
        batch = waiting[start : start + size]
        names = sorted({finding["repository"] for finding in batch})
        clones = "".join(f"- {name}: `{store.clone_of(name)}`\n" for name in names)
        lines = "".join(json.dumps(_shown(f), ensure_ascii=False) + "\n" for f in batch)
        prompt = folder / f"batch-{number}.prompt.md"
        text = f"{BRIEF.read_text('utf-8')}\n## Clones\n\n{clones}\n## Findings\n\n{lines}"
        prompt.write_text(text, "utf-8")
        prompts.append(prompt)
    return prompts


def _shown(finding: Record) -> Record:
    shown = {key: finding[key] for key in SHOWN if finding[key]}
    repairs = [place for place in finding["others"] if place["repair"]]
    return {**shown, "others": repairs} if repairs else shown


def take_answers(files: list[Path]) -> None:
    """Copies the labels of every `*.answer` beside the round's files into them."""
    answers: dict[str, Record] = defaultdict(dict)
    for path in sorted(files[0].parent.glob("*.answer")):
        for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            if line.lstrip().startswith("{"):  # Models add fences and remarks.
                answer = _answer(line, f"{path}:{number}")
                answers[answer.pop("id")].update(answer)
    rounds = {path: read_records(path) for path in files}
    for record in (record for records in rounds.values() for record in records):
        record.update(answers.pop(record.get("id", ""), {}))
    if answers:
        raise HarnessError(f"no finding has the id {min(answers)}")
    for path, records in rounds.items():
        write_records(path, records)


def _answer(line: str, place: str) -> Record:
    try:
        given = json.loads(line.strip().removesuffix(","))
    except ValueError as error:
        raise HarnessError(f"{place}: {error}") from None
    label = str(given.get("label")).lower()  # JSON's `true` means the same as "true".
    if "id" not in given or label not in LABELS:
        raise HarnessError(f"{place}: expected an `id`, and a `label` of {', '.join(LABELS)}")
    return {**{k: given[k] for k in ("id", "why", "repair_ok") if k in given}, "label": label}
