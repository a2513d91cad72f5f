"""Finds doc lines that maintainers changed together with the code, and in the same way."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .checkout import Checkout
from .history import Edit, edits_of, is_doc, is_source, names_in, ordinary_commits

LOOKS_LIKE_CODE = re.compile(r"^--|[a-z][A-Z]|[A-Z]_[A-Z]|[0-9a-z]_[0-9a-z]")
NUMBER_OR_BOOLEAN = re.compile(
    r"(?<![-#./\w])(?:[Ff]alse\b|[Tt]rue\b|\d[_\d]*(?:\.\d+)?(?!\.?\d))",
)
COMMENT_MARKS = ("# ", "//", "/*", "*")
# Without these caps, one sweeping rename would decide the figure.
MOST_OF_ONE_NAME = 2
MOST_OF_ONE_COMMIT = 4
LONGEST_VALUE_EDIT = 19


@dataclass(frozen=True)
class Case:
    commit: str
    kind: str  # gone, scoped or value
    file: str
    line: int
    mention: str


def mine(checkout: Checkout) -> Iterator[list[Case]]:
    """The cases of each commit that has any, newest first."""
    for commit in ordinary_commits(checkout):
        if any(map(is_doc, commit.paths)) and (cases := _cases_of(checkout, commit.id)):
            yield cases


def _cases_of(checkout: Checkout, commit: str) -> list[Case]:
    edits = edits_of(checkout, commit)
    docs = [edit for edit in edits if is_doc(edit.path)]
    code = [_uncommented(edit) for edit in edits if is_source(edit.path)]
    dropped = names_in(line for edit in code for line in edit.removed)
    dropped -= names_in(line for edit in code + docs for line in edit.added)
    dropped = {name for name in dropped if LOOKS_LIKE_CODE.search(name)}
    short = [edit for edit in code if len(edit.removed) <= LONGEST_VALUE_EDIT]
    doc_lines = [(e, n, text) for e in docs for n, text in enumerate(e.removed, e.line)]

    cases: list[Case] = []
    taken: Counter[str] = Counter()
    code_swaps = None  # Costly, and most commits never need it.
    for edit, number, text in doc_lines:
        if len(cases) == MOST_OF_ONE_COMMIT:
            break
        if names := names_in([text]) & dropped:
            mention, is_value = min(names), False
        elif swap := _swap(text, edit.added):
            if code_swaps is None:
                code_swaps = {_swap(line, e.added) for e in short for line in e.removed}
            if swap not in code_swaps:
                continue
            mention, is_value = swap[0], True
        else:
            continue
        taken[mention] += 1
        if taken[mention] <= MOST_OF_ONE_NAME:
            kind = "value" if is_value else _kind_of_removal(checkout, commit, mention)
            cases.append(Case(commit, kind, edit.path, number, mention))
    return cases


def _uncommented(edit: Edit) -> Edit:
    def code(lines: list[str]) -> list[str]:
        return [line for line in lines if not line.lstrip().startswith(COMMENT_MARKS)]

    return Edit(edit.path, edit.line, code(edit.removed), code(edit.added))


def _kind_of_removal(checkout: Checkout, commit: str, name: str) -> str:
    hits = checkout.git("grep", "-l", "-w", "-F", "-e", name, commit, allow=1).splitlines()
    return "scoped" if any(is_source(hit.partition(":")[2]) for hit in hits) else "gone"


def _swap(line: str, rewrites: list[str]) -> tuple[str, str] | None:
    """`("30", "60")` for a line whose nearest rewrite differs in that one literal."""
    old = _literals(line)
    nearest = difflib.get_close_matches(line, rewrites[:40], 1, 0.8) if old else []
    new = _literals(nearest[0]) if nearest else []
    if len(old) != len(new):
        return None
    differences = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    return differences[0] if len(differences) == 1 else None


def _literals(line: str) -> list[str]:
    return [text.replace("_", "").lower() for text in NUMBER_OR_BOOLEAN.findall(line)]
