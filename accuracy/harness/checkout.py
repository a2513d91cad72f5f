"""Pinned repositories, and the working copies in which their commits are replayed."""

import fcntl
import itertools
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .records import HarnessError


@dataclass(frozen=True)
class Pin:
    name: str  # owner/name on GitHub
    commit: str

    @property
    def slug(self) -> str:
        return self.name.replace("/", "+")


def read_pins(path: Path) -> list[Pin]:
    """Reads `owner/name commit` from each line. A `#` starts a comment."""
    pins = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        match line.partition("#")[0].split():
            case []:
                pass
            case [name, commit] if name.count("/") == 1:
                pins.append(Pin(name, commit))
            case _:
                raise HarnessError(f"{path}:{number}: expected `owner/name commit`")
    return pins


def git(folder: Path, *args: str, stdin: str = "", allow: int = 0) -> str:
    """Runs git. `allow` is an exit status besides 0 that is no failure."""
    command = ["git", "-C", str(folder), "-c", "core.quotePath=false", *args]
    done = subprocess.run(command, input=stdin.encode(), capture_output=True, check=False)
    if done.returncode not in (0, allow):
        raise HarnessError(f"git {args[0]} failed in {folder}: {done.stderr.decode().strip()}")
    return done.stdout.decode(errors="replace")


@dataclass(frozen=True)
class Checkout:
    pin: Pin
    folder: Path

    def git(self, *args: str, allow: int = 0) -> str:
        return git(self.folder, *args, allow=allow)

    def show_tip(self) -> None:
        self.show(self.pin.commit)

    def show(self, commit: str) -> None:
        self._show(head=commit, files=commit)

    def show_uncommitted(self, commit: str) -> None:
        """Leaves `commit` as work in progress on top of its parent."""
        self._show(head=f"{commit}^", files=commit)

    def show_without_doc_edits(self, commit: str) -> None:
        """As `show_uncommitted`, but as if the author had forgotten the Markdown."""
        self.show_uncommitted(commit)
        self.git("restore", "--source=HEAD", "--staged", "--worktree", "--", "*.md")

    def _show(self, head: str, files: str) -> None:
        self.git("update-ref", "--no-deref", "HEAD", head)
        self.git("read-tree", "--reset", "-u", files)


@dataclass(frozen=True)
class Store:
    """Where clones come from, and where working copies are kept between runs."""

    cache: Path
    clones: Path | None

    def clone_of(self, name: str) -> Path:
        slug = name.replace("/", "+")
        if self.clones is None:
            clone = self.cache / "clones" / f"{slug}.git"
            if not clone.exists():
                clone.parent.mkdir(parents=True, exist_ok=True)
                git(clone.parent, "clone", "--bare", f"https://github.com/{name}.git", clone.name)
            return clone
        for place in (f"{slug}/repo", slug, name, name.partition("/")[2]):
            clone = self.clones / place
            if (clone / "objects").is_dir() or (clone / ".git").exists():
                return clone
        raise HarnessError(f"{self.clones} holds no clone of {name}")

    @contextmanager
    def checkout(self, pin: Pin) -> Iterator[Checkout]:
        """The first working copy of `pin` that no other run is using."""
        home = self.cache / "checkouts" / f"{pin.slug}@{pin.commit[:12]}"
        home.mkdir(parents=True, exist_ok=True)
        for number in itertools.count():
            with (home / f"{number}.lock").open("w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                folder = home / str(number)
                if not folder.exists():
                    self._create(pin, folder)
                yield Checkout(pin, folder)
                return

    def _create(self, pin: Pin, folder: Path) -> None:
        clone, draft = self.clone_of(pin.name), folder.with_suffix(".part")
        if self.clones is None and not git(clone, "rev-list", "-1", "--ignore-missing", pin.commit):
            git(clone, "fetch", "origin", f"{pin.commit}:refs/tags/pinned-{pin.commit}")
        shutil.rmtree(draft, ignore_errors=True)
        git(folder.parent, "clone", "--shared", "--no-checkout", str(clone), draft.name)
        # A clone made with a size filter lacks its largest files. They are replayed as empty.
        empty = git(draft, "hash-object", "-w", "--stdin").strip()
        objects = git(draft, "rev-list", "--objects", "--quiet", "--missing=print", pin.commit)
        absent = [line[1:] for line in objects.splitlines() if line.startswith("?")]
        updates = "".join(f"update refs/replace/{blob} {empty}\n" for blob in absent)
        git(draft, "update-ref", "--stdin", stdin=updates)
        draft.rename(folder)
