"""The stop hook that `truthmark init` installs, with all platforms' settings in place."""

import json
import shlex
import socket
import subprocess
import threading
import time
from urllib.request import Request, urlopen

from rig import hosts
from rig.case import on, write_files
from rig.model import in_order
from rig.wire import Say

# A read, an edit, and an attempt to finish.
UNINTERRUPTED = 3


class Installed:
    def setUp(self):
        super().setUp()
        self.commit(
            {
                "src/client.py": "MAX_RETRIES = 3\n",
                "README.md": "# Client\n\nIt gives up after `MAX_RETRIES` (3) attempts.\n",
            }
        )
        self.sh("truthmark init")
        self.commit({})

    def change_and_finish(self):
        source = self.path("src/client.py")
        edit = self.host.write(source, "MAX_RETRIES = 3", "MAX_RETRIES = 5")
        return [self.host.read(source), edit, Say("Done.")]

    def pin_a_rule(self):
        """Gives the calls that change a rule which the README states without any name."""
        rule = "def retry(status):\n    return status != 401\n"
        write_files(self.repo, {"src/rule.py": rule, "README.md": "# A\n\nA refusal is final.\n"})
        evidence = [{"path": "src/rule.py", "quote": "return status != 401"}]
        verdict = {"file": "README.md", "line": 3, "verdict": "holds", "evidence": evidence}
        self.sh("truthmark claims record -", json.dumps(verdict))
        self.commit({})
        source = self.path("src/rule.py")
        edit = self.host.write(source, "    return status != 401", "    return status >= 400")
        return [self.host.read(source), edit, Say("Done.")]

    def assert_heard_of_a_stale_claim(self, requests):
        self.assertEqual(self.changes(), [" M src/rule.py"])
        self.assert_heard_once(requests)
        self.assertEqual(requests[-1].count("they are stale"), requests[-1].count("README.md:3"))
        self.assertEqual(requests[-1].count("lines are false"), 0)

    def change_the_constant(self, command=None):
        self.model.play(in_order(*self.change_and_finish()))
        self.sh(command or self.host.session, "Retry five times.")
        self.assertEqual(self.changes(), [" M src/client.py"])
        return self.model.requests

    def assert_heard_once(self, requests):
        # Claude Code puts the reason of any blocking hook into the one request twice.
        copies = 2 if self.host is hosts.CLAUDE_CODE else 1
        heard = [request.count("README.md:3") for request in requests]
        self.assertEqual(heard, [0] * UNINTERRUPTED + [copies])


@on(*(host for host in hosts.ALL if host is not hosts.OPENCODE))
class StopHook(Installed):
    def test_the_false_line_arrives_once_and_the_turn_ends(self):
        self.assert_heard_once(self.change_the_constant())

    def test_a_changed_rule_brings_its_stale_claim_once(self):
        self.model.play(in_order(*self.pin_a_rule()))
        self.sh(self.host.session, "Retry every failure.")
        self.assert_heard_of_a_stale_claim(self.model.requests)

    def test_an_eval_agent_hears_it_too(self):
        requests = self.change_the_constant(f"headless {self.host.id} work-unsandboxed 120")
        self.assert_heard_once(requests)

    def test_without_the_binary_the_turn_ends_at_once(self):
        self.env["PATH"] = self.path_without_product
        self.assertEqual(len(self.change_the_constant()), UNINTERRUPTED)

    def test_with_a_binary_that_fails_the_turn_ends_at_once(self):
        write_files(self.root, {"old/truthmark": "#!/bin/sh\necho unknown command >&2\nexit 2\n"})
        (self.root / "old/truthmark").chmod(0o755)
        self.env["PATH"] = f"{self.root}/old:{self.path_without_product}"
        self.assertEqual(len(self.change_the_constant()), UNINTERRUPTED)


@on(hosts.CLAUDE_CODE)
class SharedLine(Installed):
    """Copilot and Cursor run Claude Code's line in their own ways, which are replayed here."""

    def test_it_works_in_each_shell(self):
        settings = json.loads((self.repo / ".claude/settings.json").read_text())
        line = settings["hooks"]["Stop"][0]["hooks"][0]["command"]
        payload = json.dumps({"session_id": "s", "cwd": str(self.repo)})
        ways = [
            (["bash", "-c", f"{line} <<'END'\n{payload}\nEND"], ""),
            (["pwsh", "-NoProfile", "-Command", f"@'\n{payload}\n'@ | & {line}"], ""),
            (["pwsh", "-NoProfile", "-Command", line], payload),
        ]
        write_files(self.repo, {"src/client.py": "MAX_RETRIES = 5\n"})
        self.env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
        for words, stdin in ways:
            self.sh("rm -rf .git/truthmark")
            self.assertIn("README.md:3", self.json(shlex.join(words), stdin)["reason"], words)
        self.env["PATH"] = self.path_without_product
        for words, stdin in ways:
            self.assertEqual(self.sh(shlex.join(words), stdin), "")


@on(hosts.OPENCODE)
class StopPlugin(Installed):
    """Under `opencode serve`, which is what its terminal UI talks to."""

    def serve(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        words = ["opencode", "serve", "--port", str(port)]
        server = subprocess.Popen(words, cwd=self.repo, env=self.env, stdout=subprocess.PIPE)
        self.enterContext(server)
        self.addCleanup(server.kill)
        while b"listening" not in server.stdout.readline():
            self.assertIsNone(server.poll())
        self.url = f"http://127.0.0.1:{port}/session"
        self.url += "/" + self.post("", title="session")["id"]

    def post(self, path, **body):
        headers = {"content-type": "application/json"}
        with urlopen(Request(self.url + path, json.dumps(body).encode(), headers), None, 200) as it:
            return json.loads(it.read() or "null")

    def prompt(self, path="/message"):
        self.post(path, parts=[{"type": "text", "text": "Retry five times."}])

    def settled_requests(self, expected):
        """Waits for that many requests, and then long enough for one more to show."""
        deadline = time.monotonic() + 60
        while len(self.model.requests) < expected and time.monotonic() < deadline:
            time.sleep(0.1)
        time.sleep(5)
        return self.model.requests

    def test_the_false_line_arrives_once_and_not_in_a_subagent(self):
        delegate = self.host.delegate("general", "Retry five times.")
        self.model.play(in_order(delegate, *self.change_and_finish()))
        self.serve()
        self.prompt()
        # The delegation and the parent's own attempt to finish come on top.
        heard = [request.count("README.md:3") for request in self.settled_requests(6)]
        self.assertEqual(heard, [0] * (UNINTERRUPTED + 2) + [1])

    def test_a_changed_rule_brings_its_stale_claim_once(self):
        self.model.play(in_order(*self.pin_a_rule()))
        self.serve()
        self.prompt()
        self.assert_heard_of_a_stale_claim(self.settled_requests(UNINTERRUPTED + 1))

    def test_a_cancelled_turn_stays_ended(self):
        script, cancelled = in_order(*self.change_and_finish()), threading.Event()
        self.addCleanup(cancelled.set)

        def stall_at_the_end(request):
            if len(self.model.requests) == UNINTERRUPTED:
                cancelled.wait()
            return script(request)

        self.model.play(stall_at_the_end)
        self.serve()
        self.prompt("/prompt_async")
        self.settled_requests(UNINTERRUPTED)
        self.post("/abort")
        cancelled.set()
        self.assertEqual(len(self.settled_requests(UNINTERRUPTED)), UNINTERRUPTED)

    def test_without_the_binary_the_turn_ends_at_once(self):
        self.env["PATH"] = self.path_without_product
        self.model.play(in_order(*self.change_and_finish()))
        self.serve()
        self.prompt()
        self.assertEqual(len(self.settled_requests(UNINTERRUPTED)), UNINTERRUPTED)

    def test_a_run_that_exits_first_leaves_the_message_to_be_said(self):
        self.assertEqual(len(self.change_the_constant()), UNINTERRUPTED)
        reply = self.json("truthmark hook stop --host opencode", "{}")
        self.assertIn("README.md:3", reply["reason"])
