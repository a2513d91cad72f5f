"""Reads a repository's history: which commits are ordinary, and what each one edited."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .checkout import Checkout

# These tests choose the sample, and every published figure depends on them. They are independent
# of truthmark's own, so that a change to the product cannot choose what it is measured on.
CODE_ENDINGS = (
    *(".rs", ".py", ".go", ".java", ".kt", ".cs", ".rb", ".php", ".swift"),
    *(".c", ".cc", ".cpp", ".h", ".hp", ".hpp"),
    *(f".{module}{script}" for module in ("", "c", "m") for script in ("js", "jsx", "ts", "tsx")),
)
SIDE_FOLDERS = {
    *("test", "tests", "__tests__", "testdata", "benchmark", "benchmarks"),
    *("example", "examples", "playground", "vendor", "doc", "docs", "www"),
}
TEST_FILE = re.compile(r"[._](spec|test|test-d)\.")
ABOUT_THE_PAST = (
    *("adr", "blog", "change", "deprecat", "design/", "history", "licence", "license"),
    *("migrat", "news", "posts/", "release", "rfc/", "rfcs/", "upgrad"),
)
LOCALE_FOLDER = re.compile(r"[a-z]{2,3}-[A-Z]{2}")
LOCALE_ENDING = re.compile(r"_[a-z]{2}(-[A-Z]{2})?\.md$")
NAME = re.compile(r"--[a-z][-a-z0-9]+|[_A-Za-z]\w{3,}", re.ASCII)
MOST_FILES = 80


def is_source(path: str) -> bool:
    is_aside = SIDE_FOLDERS.intersection(path.split("/")[:-1]) or TEST_FILE.search(path)
    return path.endswith(CODE_ENDINGS) and not is_aside


def is_doc(path: str) -> bool:
    folders = path.split("/")[:-1]
    is_translated = LOCALE_ENDING.search(path) or any(map(LOCALE_FOLDER.fullmatch, folders))
    is_history = any(word in path.lower() for word in ABOUT_THE_PAST)
    return path.endswith(".md") and not is_translated and not is_history


def names_in(lines: Iterable[str]) -> set[str]:
    return set(NAME.findall("\n".join(lines)))


@dataclass(frozen=True)
class Commit:
    id: str
    paths: list[str]


def ordinary_commits(checkout: Checkout) -> Iterator[Commit]:
    """Commits with one parent that touch source, and not too many files. The newest is first."""
    options = ["--no-merges", "--min-parents=1", "--no-renames", "--name-only", "--format=%x01%H"]
    for entry in checkout.git("log", *options, checkout.pin.commit).split("\x01")[1:]:
        commit, *paths = (line for line in entry.split("\n") if line)
        if len(paths) <= MOST_FILES and any(is_source(path) for path in paths):
            yield Commit(commit, paths)


@dataclass(frozen=True)
class Edit:
    """Adjacent lines that a commit replaced. `path` and `line` are those of the parent."""

    path: str
    line: int
    removed: list[str]
    added: list[str]


def edits_of(checkout: Checkout, commit: str) -> list[Edit]:
    patch = checkout.git("diff-tree", "-p", "-U0", "-M", f"{commit}^", commit)
    edits = []
    for section in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        header, *hunks = re.split(r"^@@ -", section, flags=re.MULTILINE)
        named = re.search(r"^(?:--- a|\+\+\+ b)/(.*?)\t?$", header, flags=re.MULTILINE)
        for hunk in hunks if named else []:
            position, *lines = hunk.split("\n")
            edits.append(
                Edit(
                    path=named[1] if named else "",
                    line=int(re.split("[, ]", position)[0]),
                    removed=[line[1:] for line in lines if line.startswith("-")],
                    added=[line[1:] for line in lines if line.startswith("+")],
                )
            )
    return edits
