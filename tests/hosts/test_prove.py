"""`truthmark review --prove` through each host: a prover's test is run in the tree and at the base."""

import re
from pathlib import Path

from rig import hosts
from rig.case import on, write_files
from rig.model import in_order
from test_review import FINDING, REF, RIGHT, SOURCE, WRONG, answer

TEST = {
    "ref": REF,
    "path": "tests/test_sum.py",
    "content": 'from calc import add\n\nassert add(1, 2) == 3, "wrong sum"\n',
    "expect": "AssertionError: wrong sum",
}


@on(*hosts.ALL)
class Prove:
    def test_a_provers_test_reproduces_a_regression_and_the_prover_writes_nothing(self):
        self.commit({SOURCE: f"def add(a, b):\n{RIGHT}\n"})
        write_files(self.repo, {SOURCE: f"def add(a, b):\n{WRONG}\n"})
        scripts = {}

        def steps(role, copy):
            if role != "prover":
                found = [FINDING] if role == "critic-runtime" else []
                return [answer(findings=found, falsification_attempts=["Tried add(1, 1)."])]
            return [
                self.host.read(str(copy / SOURCE)),
                self.host.write(str(copy / "by-prover.py"), None, "x"),
                answer(reproducers=[TEST]),
            ]

        def script(request):
            role = re.search(r"Your role: `(.+?)`", request)[1]
            paths = map(Path, re.findall(rf"{self.root}/tmp/[\w./-]+", request))
            copy = next(path for path in paths if (path / SOURCE).exists())
            return scripts.setdefault(role, in_order(*steps(role, copy)))(request)

        self.model.play(script)
        line = (
            f"truthmark review --json --host {self.host.id} --prove 'PYTHONPATH=src python3 {{}}'"
        )
        (group,) = self.json(line, status=1)["data"]["review"]["groups"]
        self.assertEqual((group["reproduction"], group["origin"]), ("reproduced", "regression"))
        self.assertEqual(self.changes(), [f" M {SOURCE}"])
