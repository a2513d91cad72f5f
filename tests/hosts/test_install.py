"""What each host makes of the files that `truthmark init` writes for all platforms."""

import hashlib
import json
import re

from rig import hosts
from rig.case import on, write_files
from rig.model import in_order
from rig.wire import Say

DONE = Say("Done.")
# Codex offers these to the user alone, because their metadata forbids implicit invocation.
EXPLICIT = [
    f"truthmark-{name}" for name in ("check", "document", "preview", "realize", "structure")
]
VERIFIERS = ("truth-claim-verifier", "truth-doc-reviewer", "truth-route-auditor")


class Installed:
    def setUp(self):
        super().setUp()
        self.commit({"src/app.py": "LIMIT = 3\n"})
        self.sh("truthmark init --review")
        self.commit({})

    def session(self, *replies, prompt="Go ahead."):
        self.model.play(in_order(*replies))
        self.sh(self.host.session, prompt)
        return self.model.requests


@on(*hosts.ALL)
class Discovery(Installed):
    def test_the_managed_block_is_sent(self):
        block = (self.repo / "AGENTS.md").read_text()
        longest_line = max(block.splitlines(), key=len)
        self.assertEqual(self.session(DONE)[0].count(longest_line), 1)

    def test_each_skill_is_listed_once(self):
        request = self.session(DONE)[0]
        listed = {}
        for skill in self.repo.glob(".agents/skills/*/SKILL.md"):
            description = re.search(r'^description: "?(.{60})', skill.read_text(), re.MULTILINE)[1]
            # Codex shows the model a skill's path instead. Some hosts escape what is not a letter.
            entry = f"{skill.parent.name}/SKILL.md" if self.host is hosts.CODEX else description
            listed[skill.parent.name] = len(re.findall(re.sub(r"[^\w /]", ".+?", entry), request))
        self.assertEqual(len(listed), 13)
        hidden = EXPLICIT if self.host is hosts.CODEX else ()
        self.assertEqual(listed, {name: 0 if name in hidden else 1 for name in listed})

    def test_the_sync_skill_loads(self):
        requests = self.session(self.host.skill("truthmark-sync"), DONE)
        self.assertEqual(["# Truth Sync" in request for request in requests], [False, True])


@on(hosts.CLAUDE_CODE, hosts.CODEX, hosts.GEMINI_CLI)
class Invocation(Installed):
    def test_the_user_can_start_each_explicit_workflow(self):
        prefix = {"claude-code": "/truthmark-", "codex": "$truthmark-", "gemini-cli": "/truthmark:"}
        for skill in EXPLICIT:
            name = skill.removeprefix("truthmark-")
            request = self.session(DONE, prompt=f"{prefix[self.host.id]}{name} the app")[0]
            self.assertEqual(request.count(f"\n# Truth {name.title()}\n"), 1, skill)


@on(*(host for host in hosts.ALL if host.delegate))
class Subagents(Installed):
    def setUp(self):
        super().setUp()
        # What Gemini CLI saves when the user acknowledges a project's subagents.
        files = self.repo.glob(".gemini/agents/*.md")
        hashes = {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
        acknowledged = json.dumps({str(self.repo): hashes})
        write_files(self.home, {".gemini/acknowledgments/agents.json": acknowledged})

    def changes_by(self, subagent):
        requests = self.session(
            self.host.delegate(subagent, "Look at the app."),
            self.host.read(self.path("src/app.py")),
            self.host.write(self.path("by-tool.md"), None, "x"),
            self.host.shell("echo x > by-shell.md"),
            DONE,
        )
        text = (self.repo / f".claude/agents/{subagent}.md").read_text()
        self.assertIn(re.search(r"^# .+", text, re.MULTILINE)[0], requests[2])
        self.assertIn("LIMIT = 3", requests[2])
        return self.changes()

    def test_verifiers_read_but_cannot_write(self):
        for verifier in VERIFIERS:
            with self.subTest(verifier):
                self.assertEqual(self.changes_by(verifier), [])

    def test_the_doc_writer_writes_but_has_no_shell(self):
        self.assertEqual(self.changes_by("truth-doc-writer"), ["?? by-tool.md"])


@on(hosts.CLAUDE_CODE)
class OwnInstructions(Installed):
    RULE = "Indent with seven spaces."

    def setUp(self):
        super().setUp()
        self.sh("truthmark uninstall --apply")
        self.commit({"AGENTS.md": f"{self.RULE}\n"})

    def test_they_and_the_block_are_each_sent_once(self):
        for platforms in ("claude-code", "claude-code,codex"):
            self.sh(f"truthmark init --platform {platforms}")
            request = self.session(DONE)[-1]
            counts = [request.count(text) for text in (self.RULE, "## Truthmark Workflow")]
            self.assertEqual(counts, [1, 1], platforms)


@on(hosts.OPENCODE)
class HiddenInstructions(Installed):
    def test_they_are_still_sent_beside_those_of_the_users_config(self):
        rules = {"CLAUDE.md": "Indent with seven spaces.", "STYLE.md": "Name nothing foo."}
        self.sh("truthmark uninstall --apply")
        self.commit({**rules, "opencode.json": json.dumps({"instructions": ["STYLE.md"]})})
        self.sh("truthmark init --platform opencode")
        request = self.session(DONE)[-1]
        counts = [request.count(text) for text in (*rules.values(), "## Truthmark Workflow")]
        self.assertEqual(counts, [1, 1, 1])
        self.assertNotIn("generated-", self.sh("truthmark check"))


@on(hosts.CLAUDE_CODE)
class Linters(Installed):
    def test_agnix_reports_no_error(self):
        self.assertEqual(self.json("agnix --format json .")["summary"]["errors"], 0)

    def test_claude_code_validates_its_folder(self):
        self.sh("claude plugin validate --strict .claude")
