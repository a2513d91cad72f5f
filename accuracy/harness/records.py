"""JSON lines, and the one error that the harness reports without a traceback."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Record = dict[str, Any]


class HarnessError(Exception):
    """The measurement could not be taken."""


def read_records(path: Path) -> list[Record]:
    records = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise HarnessError(f"{path}:{number}: {error}") from None
    return records


def write_records(path: Path, records: Iterable[Record]) -> None:
    """Writes the whole file or none of it, so that an interrupted run leaves no half result."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8")
    draft.replace(path)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")
