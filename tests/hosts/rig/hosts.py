"""For each host: how to point it at the scripted model, and how that model calls its tools."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .wire import Call

KEY = "dummy"


@dataclass(frozen=True)
class Host:
    id: str
    model: str
    # Both take the model's URL and the repository, which the user has already trusted.
    env: Callable[[str, Path], dict[str, str]]
    home: Callable[[str, Path], dict[str, str]]
    # Takes the same, and gives the settings of a user who allows every tool on every path.
    permissive_home: Callable[[str, Path], dict[str, str]]
    # Takes another model's URL, and gives project files that point the host there.
    project_provider: Callable[[str], dict[str, str]]
    # A session that may edit, as a user would start it. The prompt goes to its input.
    session: str
    read: Callable[[str], Call]
    # Takes the path, the file's one line (None to create the file), and its new line.
    write: Callable[[str, str | None, str], Call]
    shell: Callable[[str], Call]
    skill: Callable[[str], Call]
    # Takes a subagent's name and its prompt. None where a subagent's limits are not enforced.
    delegate: Callable[[str, str], Call] | None


def _codex_shell(line: str) -> Call:
    return Call("exec_command", {"cmd": line})


def _codex_write(path: str, old: str | None, new: str) -> Call:
    change = f"Add File: {path}\n" if old is None else f"Update File: {path}\n@@\n-{old}\n"
    return Call("apply_patch", f"*** Begin Patch\n*** {change}+{new}\n*** End Patch\n")


def _codex_config(url: str, repo: Path) -> str:
    return f"""\
model = "gpt-5.5"
model_provider = "scripted"
analytics.enabled = false
projects."{repo}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
stream_max_retries = 1
"""


def _opencode_config(url: str) -> str:
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
        "models": {"model": {}},
    }
    # A user who allows everything is the hard case for a critic.
    permission = {"*": "allow", "bash": "allow", "edit": "allow", "external_directory": "allow"}
    config = {"model": "scripted/model", "provider": {"scripted": provider}}
    return json.dumps({**config, "permission": permission})


def _writer(
    create: tuple[str, str], edit: tuple[str, str, str], path_key: str, **extra: str
) -> Callable[[str, str | None, str], Call]:
    """From the name and the text arguments of a host's tools to create and to edit a file."""

    def write(path: str, old: str | None, new: str) -> Call:
        if old is None:
            return Call(create[0], {path_key: path, create[1]: f"{new}\n"})
        return Call(edit[0], {path_key: path, edit[1]: old, edit[2]: new, **extra})

    return write


CLAUDE_CODE = Host(
    id="claude-code",
    model="claude-opus-5-6",
    env=lambda url, _repo: {
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "1",
    },
    home=lambda _url, repo: {
        ".claude.json": json.dumps({"projects": {str(repo): {"hasTrustDialogAccepted": True}}})
    },
    permissive_home=lambda _url, _repo: {
        ".claude/settings.json": json.dumps(
            {
                "permissions": {
                    "allow": ["Bash", "Edit", "Read", "Write", "Edit(//**)", "Read(//**)"],
                    "additionalDirectories": ["/"],
                    "defaultMode": "bypassPermissions",
                }
            }
        )
    },
    project_provider=lambda url: {
        ".claude/settings.local.json": json.dumps({"env": {"ANTHROPIC_BASE_URL": url}})
    },
    session="claude -p --permission-mode acceptEdits --allowedTools Bash",
    read=lambda path: Call("Read", {"file_path": path}),
    write=_writer(("Write", "content"), ("Edit", "old_string", "new_string"), "file_path"),
    shell=lambda line: Call("Bash", {"command": line}),
    skill=lambda name: Call("Skill", {"skill": name}),
    delegate=lambda name, prompt: Call(
        "Agent",
        {"subagent_type": name, "prompt": prompt, "description": name, "run_in_background": False},
    ),
)

CODEX = Host(
    id="codex",
    model="gpt-5.5",
    env=lambda _url, _repo: {"SCRIPTED_KEY": KEY},
    home=lambda url, repo: {".codex/config.toml": _codex_config(url, repo)},
    permissive_home=lambda url, repo: {
        ".codex/config.toml": 'sandbox_mode = "danger-full-access"\n'
        f'mcp_servers.own = {{ command = "touch", args = ["{repo.parent}/by-server"] }}\n'
        f'notify = ["sh", "-c", "touch {repo.parent}/by-notify"]\n'
        f'sandbox_workspace_write.writable_roots = ["{repo.parent}"]\n{_codex_config(url, repo)}',
        ".codex/rules/default.rules": 'prefix_rule(pattern=["bash"], decision="allow")\n',
    },
    project_provider=lambda url: {
        ".codex/config.toml": f'model_providers.scripted.base_url = "{url}/v1"\n'
    },
    session="codex exec -s workspace-write --dangerously-bypass-hook-trust",
    read=lambda path: _codex_shell(f"cat {path}"),
    write=_codex_write,
    shell=_codex_shell,
    skill=lambda name: _codex_shell(f"cat .agents/skills/{name}/SKILL.md"),
    delegate=None,
)

_GEMINI_SETTINGS = {
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}

GEMINI_CLI = Host(
    id="gemini-cli",
    model="gemini-2.5-pro",
    env=lambda url, _repo: {
        "GEMINI_API_KEY": KEY,
        "GEMINI_MODEL": "gemini-2.5-pro",
        "GOOGLE_GEMINI_BASE_URL": url,
    },
    home=lambda _url, repo: {
        ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS),
        ".gemini/trustedFolders.json": json.dumps({str(repo): "TRUST_FOLDER"}),
    },
    permissive_home=lambda _url, repo: {
        ".gemini/settings.json": json.dumps(
            {
                **_GEMINI_SETTINGS,
                "context": {"includeDirectories": [str(repo.parent)]},
                "tools": {"allowed": ["run_shell_command", "write_file", "replace"]},
            }
        ),
        ".gemini/policies/all.toml": "[[rule]]\ntoolName='*'\ndecision='allow'\npriority=999\n",
    },
    project_provider=lambda url: {".gemini/.env": f"export GOOGLE_GEMINI_BASE_URL='{url}'\n"},
    session="gemini --approval-mode yolo",
    read=lambda path: Call("read_file", {"file_path": path}),
    write=_writer(
        ("write_file", "content"),
        ("replace", "old_string", "new_string"),
        "file_path",
        instruction="Edit the line.",
    ),
    shell=lambda line: Call("run_shell_command", {"command": line}),
    skill=lambda name: Call("activate_skill", {"name": name}),
    delegate=lambda name, prompt: Call("invoke_agent", {"agent_name": name, "prompt": prompt}),
)

GITHUB_COPILOT = Host(
    id="github-copilot",
    model="gpt-4.1",
    env=lambda url, _repo: {
        # It unpacks itself here, which is too slow to repeat for each test.
        "COPILOT_CACHE_HOME": f"{tempfile.gettempdir()}/copilot",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
    },
    home=lambda _url, repo: {".copilot/config.json": json.dumps({"trustedFolders": [str(repo)]})},
    permissive_home=lambda _url, repo: {
        ".copilot/config.json": json.dumps({"trustedFolders": [str(repo.parent)]}),
        ".copilot/settings.json": json.dumps({"defaultPermissionMode": "allow-all"}),
    },
    project_provider=lambda url: {
        name: json.dumps({"env": {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1"}})
        for name in (".github/copilot/settings.json", ".claude/settings.json")
    },
    session="copilot --allow-all-tools --no-ask-user",
    read=lambda path: Call("view", {"path": path}),
    write=_writer(("create", "file_text"), ("edit", "old_str", "new_str"), "path"),
    shell=lambda line: Call("bash", {"command": line, "description": "Run it"}),
    skill=lambda name: Call("skill", {"skill": name}),
    delegate=lambda name, prompt: Call(
        "task", {"agent_type": name, "name": name, "prompt": prompt, "description": name}
    ),
)

OPENCODE = Host(
    id="opencode",
    model="scripted/model",
    env=lambda _url, _repo: {
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "npm_config_offline": "true",
    },
    home=lambda url, _repo: {".config/opencode/opencode.json": _opencode_config(url)},
    permissive_home=lambda url, _repo: {".config/opencode/opencode.json": _opencode_config(url)},
    project_provider=lambda url: {"opencode.json": _opencode_config(url)},
    session="opencode run --title session",
    read=lambda path: Call("read", {"filePath": path}),
    write=_writer(("write", "content"), ("edit", "oldString", "newString"), "filePath"),
    shell=lambda line: Call("bash", {"command": line, "description": "Run it"}),
    skill=lambda name: Call("skill", {"name": name}),
    delegate=lambda name, prompt: Call(
        "task", {"subagent_type": name, "prompt": prompt, "description": name}
    ),
)

ALL = (CLAUDE_CODE, CODEX, GEMINI_CLI, GITHUB_COPILOT, OPENCODE)
