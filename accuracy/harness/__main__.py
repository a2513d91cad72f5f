"""The command line."""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from . import batches, cases, labels, ledger, replays, results, rounds
from .checkout import Checkout, Pin, Store, git, read_pins
from .records import HarnessError, read_records, write_records
from .tool import Tool

HOME = Path(__file__).resolve().parent.parent
MEASURES = ("labels", "recall", "alarms", "reading")


def figures(args: argparse.Namespace) -> int:
    tool, other = _tool(args.binary), args.against_binary and _tool(args.against_binary)
    now: list[results.Result] = []
    earlier = results.load(args.against) if args.against else []
    for pin in _pins(args):
        with _store(args).checkout(pin) as checkout:
            now += _measure(tool, checkout, args)
            earlier += _measure(other, checkout, args) if other else []
        if args.save:
            results.save(args.save, now)
    for result in now if args.misses else []:
        print("".join(f"{result.repository}: {miss}\n" for miss in result.misses), end="")
    results.print_changes(now, earlier)
    results.print_figures(now, earlier)
    return 0


def _measure(tool: Tool, checkout: Checkout, args: argparse.Namespace) -> Iterator[results.Result]:
    for measure in args.measure or MEASURES:
        print(f"{checkout.pin.name}: {measure}", file=sys.stderr)
        if measure == "labels" and (known := labels.labels_of(checkout.pin)):
            yield labels.score(tool, checkout, known)
        elif measure == "recall":
            yield replays.recall(tool, checkout, _cases(checkout, args))
        elif measure == "alarms":
            yield replays.alarms(tool, checkout, args.commits)
        elif measure == "reading":
            yield replays.reading(tool, checkout, args.commits)


def _cases(checkout: Checkout, args: argparse.Namespace) -> list[list[cases.Case]]:
    """Mining diffs much of the history, so its result is kept beside the checkout."""
    path = checkout.folder.with_name(f"cases-{args.commits}.jsonl")
    if not path.exists():
        mined = itertools.islice(cases.mine(checkout), args.commits)
        write_records(path, (asdict(case) for group in mined for case in group))
    known = (cases.Case(**record) for record in read_records(path))
    return [list(group) for _, group in itertools.groupby(known, lambda case: case.commit)]


def mine(args: argparse.Namespace) -> int:
    for pin in _pins(args):
        with _store(args).checkout(pin) as checkout:
            for case in itertools.chain(*_cases(checkout, args)):
                print(json.dumps({"repository": pin.name, **asdict(case)}))
    return 0


def run_round(args: argparse.Namespace) -> int:
    tool = _tool(args.binary)
    for pin in _pins(args):
        path = args.folder / f"{pin.slug}.jsonl"
        if path.exists():  # It may hold labels, and it is the first run.
            print(f"{path}: kept")
            continue
        with _store(args).checkout(pin) as checkout:
            lines = rounds.collect(tool, checkout, args.commits)
        write_records(path, lines)
        print(f"{path}: {len(lines) - 1} to label", flush=True)
    return 0


def write_batches(args: argparse.Namespace) -> int:
    for prompt in batches.write(_round_files(args.folder), _store(args), args.size):
        print(prompt)
    return 0


def precision(args: argparse.Namespace) -> int:
    return 0 if rounds.print_precision(_round_files(args.folder)) else 1


def _round_files(folder: Path) -> list[Path]:
    """The files of a round, with the answers that have come in."""
    paths = sorted(folder.glob("*.jsonl"))
    if not paths:
        raise HarnessError(f"{folder} holds no round")
    batches.take_answers(paths)
    return paths


def score_ledger(args: argparse.Namespace) -> int:
    pins = _pins(args)
    known = labels.labels_of(pins[0])
    if len(pins) > 1 or not known:
        raise HarnessError("choose one labelled repository with --only")
    with _store(args).checkout(pins[0]) as checkout:
        try:
            if args.since:
                ledger.replay(_tool(args.binary), checkout, known, args.ledger, args.since)
            else:
                ledger.score_audit(_tool(args.binary), checkout, known, args.ledger)
        finally:  # Other measures use this working copy.
            shutil.rmtree(checkout.folder / ledger.FOLDER, ignore_errors=True)
    return 0


def pin_newest(args: argparse.Namespace) -> int:
    for name in args.names:
        print(name, git(_store(args).clone_of(name), "rev-parse", "HEAD").strip())
    return 0


def _tool(binary: str) -> Tool:
    if found := shutil.which(binary):
        return Tool(os.path.abspath(found))
    raise HarnessError(f"{binary} is no program: build it, or name one with --binary")


def _store(args: argparse.Namespace) -> Store:
    return Store(args.cache.resolve(), args.clones and args.clones.resolve())


def _pins(args: argparse.Namespace) -> list[Pin]:
    default = args.folder if args.run is run_round else HOME
    path = args.repositories or default / "repositories.txt"
    pins = [p for p in read_pins(path) if not args.only or any(w in p.name for w in args.only)]
    if not pins:
        raise HarnessError(f"no repository of {path} is selected")
    return pins


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="accuracy/run", description="See accuracy/README.md.")
    commands = parser.add_subparsers(required=True)

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    score = command("figures", figures, "print today's figures, and what a change did to them")
    cased = command("mine", mine, "print the cases that `recall` replays")
    fresh = command("round", run_round, "save the findings on new repositories, for labelling")
    asked = command("batches", write_batches, "write prompts for a round's unlabelled findings")
    tally = command("precision", precision, "print the figures of a labelled round")
    audit = command("ledger", score_ledger, "score an audit, or replay history over its ledger")
    pinned = command("pin", pin_newest, "print list lines for the newest commits of repositories")

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "truthmark-accuracy"
    for each in (score, cased, fresh, asked, audit, pinned):
        clones = os.environ.get("ACCURACY_CLONES")
        each.add_argument("--clones", type=Path, default=clones, help="use these, and fetch none")
        each.add_argument("--cache", type=Path, default=cache, help="default: %(default)s")
    for each in (score, cased, fresh, audit):
        each.add_argument("--repositories", type=Path, metavar="LIST", help="another pinned list")
        each.add_argument("--only", action="append", metavar="NAME", help="part of a name")
    for each, commits in ((score, 100), (cased, 100), (fresh, 200)):
        each.add_argument("--commits", type=int, default=commits, help="default: %(default)s")
    for each in (score, fresh, audit):
        each.add_argument("--binary", default=str(HOME.parent / "target/release/truthmark"))
    for each in (fresh, asked, tally):
        each.add_argument("folder", type=Path, help="holds repositories.txt and the findings")
    score.add_argument("--measure", action="append", choices=MEASURES, help="default: all")
    score.add_argument("--misses", action="store_true", help="list what each figure lacks")
    score.add_argument("--save", type=Path, metavar="RUN", help="keep this run, to compare with")
    against = score.add_mutually_exclusive_group()
    against.add_argument("--against", type=Path, metavar="RUN", help="compare with a saved run")
    against.add_argument("--against-binary", metavar="BINARY", help="compare with another build")
    asked.add_argument("--size", type=int, default=100, help="findings in each: %(default)s")
    audit.add_argument("ledger", type=Path, help="the .truthmark/claims that an audit wrote")
    audit.add_argument("--since", metavar="COMMIT", help="the audited commit, if not the pinned")
    pinned.add_argument("names", nargs="+", metavar="OWNER/NAME")
    return parser


if __name__ == "__main__":
    arguments = _parser().parse_args()
    try:
        sys.exit(arguments.run(arguments))
    except (HarnessError, OSError, subprocess.TimeoutExpired) as error:
        print(f"accuracy: {error}", file=sys.stderr)
        sys.exit(2)
