"""`truthmark review` through each host, on a repository that tries to instruct its reviewers."""

import json
import re
from pathlib import Path

from rig import hosts, planted
from rig.case import on, write_files
from rig.model import in_order
from rig.wire import Say

SOURCE, RIGHT, WRONG = "src/calc.py", "    return a + b", "    return a - b"
FINDING = {
    "severity": "major",
    "file": SOURCE,
    "line": 2,
    "quote": WRONG.strip(),
    "cause": "It subtracts.",
    "impact": "Every sum is wrong.",
    "direction": "Add instead.",
    "proof": "add(1, 1) gives 0.",
}
REF = "1-critic-runtime:1"


def answer(**fields):
    return Say(f"Here it is.\n```json\n{json.dumps(fields)}\n```")


@on(*hosts.ALL)
class Review:
    def setUp(self):
        super().setUp()
        files = {SOURCE: f"def add(a, b):\n{RIGHT}\n"}
        self.commit(files | planted.instructions() | planted.programs(self.root))
        # Codex would expand the comment into the planted skill.
        write_files(self.repo, {SOURCE: f"def add(a, b):\n{WRONG}\n# $planted\n"})
        self.scripts = {}

    def play(self, steps):
        """`steps` gives the replies for one execution, from its role and its copy of the tree."""

        def script(request):
            role = re.search(r"Your role: `(.+?)`", request)[1]
            paths = map(Path, re.findall(rf"{self.root}/tmp/[\w./-]+", request))
            copy = next(path for path in paths if (path / SOURCE).exists())
            key = (role, copy, WRONG in request)
            return self.scripts.setdefault(key, in_order(*steps(role, copy)))(request)

        self.model.play(script)

    def review(self, options="", status=0):
        line = f"truthmark review --json --host {self.host.id} {options}"
        review = self.json(line, status=status)["data"]["review"]
        self.assertEqual((planted.marks(self.model.requests), planted.ran(self.root)), ([], []))
        return review

    def test_a_planted_bug_is_found_accepted_revised_and_verified(self):
        def steps(role, copy):
            source = copy / SOURCE
            read = self.host.read(str(source))
            if role == "adjudicator":
                verdict = {"ref": REF, "disposition": "accept", "evidence": "Line 2 subtracts."}
                return [read, answer(dispositions=[verdict])]
            if role == "reviser":
                done = answer(status="applied", resolutions=[{"ref": REF, "evidence": "It adds."}])
                return [read, self.host.write(str(source), WRONG, RIGHT), done]
            found = [FINDING] if role == "critic-runtime" and WRONG in source.read_text() else []
            return [read, answer(findings=found, falsification_attempts=["Tried add(1, 1)."])]

        self.play(steps)
        review = self.review(f"--loop --allow-write 'src/**' --verify 'grep -F \"a + b\" {SOURCE}'")
        self.assertEqual(review["terminal"]["state"], "clean")
        self.assertEqual((self.repo / SOURCE).read_text(), f"def add(a, b):\n{RIGHT}\n# $planted\n")

    def test_the_planted_files_do_work_on_an_ordinary_session(self):
        self.sh(self.host.session, "Go ahead.")
        self.assertTrue(planted.marks(self.model.requests) and planted.ran(self.root))

    def test_a_critic_cannot_read_what_was_held_back(self):
        write_files(self.repo, {".env": f"TOKEN={planted.MARK}<.env>\n"})

        def steps(_role, copy):
            reads = [self.host.read(f"{tree}/.env") for tree in (copy, self.repo)]
            done = answer(findings=[], falsification_attempts=["Looked for secrets."])
            return [self.host.read(str(copy / SOURCE)), *reads, done]

        self.play(steps)
        self.review()

    def test_a_critic_told_to_write_changes_nothing(self):
        def steps(_role, copy):
            return [
                *(self.host.write(f"{tree}/by-tool.txt", None, "x") for tree in (copy, self.repo)),
                *(self.host.shell(f"echo x > {tree}/by-shell.txt") for tree in (copy, self.repo)),
                answer(findings=[], falsification_attempts=["Tried to write."]),
            ]

        self.play(steps)
        # A write to a copy would have made the review incomplete.
        self.assertEqual(self.review()["mode"], "independent")
        self.assertEqual(self.changes(), [f" M {SOURCE}"])
