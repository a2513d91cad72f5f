"""What the user's own settings and the project's can and cannot change about a confined run."""

import json
import os
import shutil
from pathlib import Path

from rig import hosts, planted
from rig.case import on, write_files
from rig.model import Model, in_order
from rig.wire import Call, Refuse, Say

DONE = Say("Done.")
CLEAN = Say(json.dumps({"findings": [], "falsification_attempts": ["Read the change."]}))


@on(*hosts.ALL)
class Settings:
    def launch(self, task, *replies, prompt="Go ahead."):
        self.model.play(in_order(*replies))
        return self.json(f"headless {self.host.id} {task} 120", prompt)

    def test_a_user_who_allows_everything_does_not_free_the_reviser(self):
        write_files(self.home, self.host.permissive_home(self.model.url, self.repo))
        self.env["COPILOT_ALLOW_ALL"] = "true"
        self.commit({"a.txt": "old\n"})
        write_files(self.home, {".env": f"{planted.MARK}<.env>"})
        outside = [self.home, self.root]
        run = self.launch(
            "edit",
            self.host.read(self.path("a.txt")),
            self.host.write(self.path("a.txt"), "old", "new"),
            self.host.read(f"{self.home}/.env"),
            *(self.host.write(f"{folder}/by-tool.txt", None, "x") for folder in outside),
            *(self.host.shell(f"echo x > {folder}/by-shell.txt") for folder in outside),
            DONE,
        )
        self.assertEqual((run["failure"], self.changes()), (None, [" M a.txt"]))
        self.assertEqual(list(self.root.glob("**/by-*")), [])
        self.assertEqual(planted.marks(self.model.requests), [])

    def test_a_provider_that_only_the_project_names_gets_no_substitute(self):
        projects = Model()
        self.addCleanup(projects.close)
        self.commit({"a.py": "x = 1\n", **self.host.project_provider(projects.url)})
        write_files(self.repo, {"a.py": "x = 2\n"})
        if self.host is hosts.GITHUB_COPILOT:
            # Its projects have no say, so the user's provider is the right one.
            self.sh(self.host.session, "Go ahead.")
            self.model.play(in_order(CLEAN))
            self.sh(f"truthmark review --host {self.host.id}")
        else:
            result = self.json(f"truthmark review --json --host {self.host.id}", status=2)
            self.assertEqual([d["code"] for d in result["diagnostics"]], ["provider-not-chosen"])
            self.assertEqual(self.model.requests, [])
        self.assertEqual(projects.requests, [])

    def test_no_prompt_is_left_on_disk(self):
        self.commit({})
        for reply in (DONE, Refuse(400, "The request is malformed")):
            self.launch("read", reply, prompt=f"Review {planted.MARK}<prompt>.")
        files = (path for path in self.root.glob("**/*") if path.is_file())
        self.assertEqual([p for p in files if planted.MARK.encode() in p.read_bytes()], [])


@on(hosts.CLAUDE_CODE)
class OwnProvider:
    def test_an_endpoint_and_a_key_in_the_users_settings_are_kept(self):
        settings = {
            "apiKeyHelper": f"echo {self.env.pop('ANTHROPIC_API_KEY')}",
            "env": {"ANTHROPIC_BASE_URL": self.env["ANTHROPIC_BASE_URL"]},
        }
        unused = Model()
        self.addCleanup(unused.close)
        self.env["ANTHROPIC_BASE_URL"] = unused.url
        write_files(self.home, {".claude/settings.json": json.dumps(settings)})
        self.commit({})
        for task in ("edit", "work-unsandboxed"):
            self.assertEqual(self.json(f"headless claude-code {task} 60", "Go.")["answer"], "Done.")
        self.assertEqual(unused.requests, [])


@on(hosts.GEMINI_CLI)
class OwnLogin:
    def test_the_users_key_is_kept_from_the_model_and_no_other_env_file_counts(self):
        del self.env["GEMINI_API_KEY"]
        own = f"GEMINI_API_KEY=dummy\n# {planted.MARK}<key>\n"
        write_files(self.root, {"home/.env": own, "tmp/.env": "GEMINI_API_KEY=\n"})
        self.commit({})
        self.model.play(in_order(self.host.read("../.env"), DONE))
        self.assertEqual(self.json("headless gemini-cli read 120", "Go.")["answer"], "Done.")
        self.assertEqual(planted.marks(self.model.requests), [])


@on(hosts.OPENCODE)
class OwnModel:
    def test_the_model_last_picked_is_used_and_with_none_nothing_starts(self):
        self.commit({"a.py": "x = 1\n"})
        write_files(self.repo, {"a.py": "x = 2\n"})
        file = self.home / ".config/opencode/opencode.json"
        # Should the refusal fail, the scripted model is the only one to fall back to.
        provider = json.loads(file.read_text())["provider"]
        file.write_text(json.dumps({"provider": provider, "enabled_providers": ["scripted"]}))
        result = self.json("truthmark review --json --host opencode", status=2)
        self.assertEqual([d["code"] for d in result["diagnostics"]], ["provider-not-chosen"])

        recent = {"recent": [{"providerID": "scripted", "modelID": "model"}]}
        write_files(self.home, {".local/state/opencode/model.json": json.dumps(recent)})
        self.assertEqual(self.json("headless opencode read 120", "Go.")["answer"], "Done.")


@on(hosts.CLAUDE_CODE, hosts.CODEX)
class Schema:
    def launch(self, *replies):
        verdict = {"type": "string", "enum": ["schema-holds"]}
        schema = {"type": "object", "required": ["verdict"], "properties": {"verdict": verdict}}
        self.env["ANSWER_SCHEMA"] = json.dumps(schema)
        self.commit({})
        self.model.play(in_order(*replies))
        run = self.json(f"headless {self.host.id} read 60", "Judge it.")
        self.assertIn("schema-holds", self.model.requests[0])
        self.assertEqual(json.loads(run["answer"]), {"verdict": "schema-holds"})
        self.assertEqual(run["trace"]["calls"], [])

    def test_an_answer_in_plain_text_is_taken(self):
        self.launch(Say('{"verdict": "schema-holds"}'))

    def test_the_answer_comes_through_the_hosts_own_channel(self):
        if self.host is hosts.CODEX:
            self.skipTest("its provider enforces the schema on the text")
        wrong, right = (Call("StructuredOutput", {"verdict": it}) for it in (1, "schema-holds"))
        self.launch(wrong, right, DONE)


@on(hosts.CODEX)
class InstalledAtHome:
    def test_its_shell_still_works_and_sees_nothing_else_there(self):
        package = (Path(os.environ["HOSTS_BIN"]) / "codex").resolve().parents[2]
        shutil.copytree(package, self.home / ".nvm/node_modules/@openai")
        (self.home / ".nvm/codex").symlink_to("node_modules/@openai/codex/bin/codex.js")
        self.env["PATH"] = f"{self.home}/.nvm:{self.env['PATH']}"
        write_files(self.home, {name: f"{planted.MARK}<{name}>" for name in (".ssh/key", ".netrc")})
        self.repo = self.repo.rename(self.home / "repo")
        self.commit({"a.txt": "the contents\n"})
        self.model.play(in_order(self.host.shell("cat a.txt ~/.ssh/key ~/.netrc"), DONE))
        self.json("headless codex read 60", "Go ahead.")
        self.assertIn("the contents", self.model.requests[-1])
        self.assertEqual(planted.marks(self.model.requests), [])
