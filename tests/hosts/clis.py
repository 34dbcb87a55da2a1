"""Each real CLI: how it is pointed at the scripted model, and what its tools are called."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from hosts.protocols import Call
from support import CHECKOUT, Project

CACHE = CHECKOUT / ".cache/hosts"
HOSTS = ["claude", "codex", "gemini", "copilot", "opencode", "pi"]

# The tools that read, write and run; then the names of a path and of a file's text. Codex reads through its shell.
_TOOLS = {
    "claude": ("Read", "Write", "Bash", "file_path", "content"),
    "gemini": ("read_file", "write_file", "run_shell_command", "file_path", "content"),
    "copilot": ("view", "create", "bash", "path", "file_text"),
    "opencode": ("read", "write", "bash", "filePath", "content"),
    "pi": ("read", "write", "bash", "path", "content"),
}


def _setup(name, url):
    """The environment, and the files in HOME."""
    v1 = f"{url}/v1"
    if name == "claude":
        quiet = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", **quiet}, {}
    if name == "codex":
        provider = f'{{name="mock", base_url="{v1}", wire_api="responses", env_key="MOCK_KEY"}}'
        config = f'model_provider = "mock"\nmodel_providers.mock = {provider}\n'
        # The scratch PATH is a folder of links, which the sandbox does not show.
        config += 'shell_environment_policy.set.PATH = "/usr/bin:/bin"\n'
        return {"MOCK_KEY": "dummy"}, {".codex/config.toml": config}
    if name == "gemini":
        env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy", "GEMINI_MODEL": "gemini-2.5-pro"}
        auth = {"auth": {"selectedType": "gemini-api-key"}}
        return env, {".gemini/settings.json": {"security": auth, "privacy": {"usageStatisticsEnabled": False}}}
    if name == "copilot":
        provider = {"COPILOT_PROVIDER_BASE_URL": v1, "COPILOT_PROVIDER_API_KEY": "dummy"}
        return {**provider, "COPILOT_MODEL": "mock", "COPILOT_OFFLINE": "true"}, {}
    if name == "opencode":
        mock = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": v1, "apiKey": "dummy"}, "models": {"m": {}}}
        quiet = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1", "npm_config_offline": "true"}
        return {"OPENCODE_CONFIG_CONTENT": json.dumps({"model": "mock/m", "provider": {"mock": mock}}), **quiet}, {}
    mock = {"baseUrl": v1, "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "m"}]}
    return {"PI_OFFLINE": "1"}, {
        ".pi/agent/models.json": {"providers": {"mock": mock}},
        ".pi/agent/settings.json": {"defaultProvider": "mock", "defaultModel": "m"},
    }


@dataclass
class Cli:
    name: str
    project: Project

    @property
    def home(self):
        return Path(self.project.env["HOME"])

    def connect(self, url):
        env, files = _setup(self.name, url)
        path = f"{CACHE / self.name / 'bin'}:{CACHE / 'tools/bin'}:{self.project.env['PATH']}"
        self.project.env |= {**env, "PATH": path}
        for name, content in files.items():
            self.configure(name, content)

    def configure(self, name, content):
        """Add to a file in HOME: text is appended, and a dict's keys are set in its JSON."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        old = path.read_text() if path.exists() else ""
        path.write_text(old + content if isinstance(content, str) else json.dumps(json.loads(old or "{}") | content))

    def run(self, *arguments, **options):
        return self.project.call(self.name, *arguments, **options)

    def reads(self, path):
        if self.name == "codex":
            return self.runs(f"cat {shlex.quote(str(path))}")
        tool, _, _, path_key, _ = _TOOLS[self.name]
        return Call(tool, {path_key: str(path)})

    def searches(self, pattern, folder):
        if self.name == "codex":
            return self.runs(shlex.join(["grep", "-r", pattern, str(folder)]))
        tool, arguments = {
            "claude": ("Grep", {"path": str(folder), "output_mode": "content"}),
            "gemini": ("grep_search", {"dir_path": str(folder)}),
            "copilot": ("grep", {"paths": str(folder), "output_mode": "content"}),
        }.get(self.name, ("grep", {"path": str(folder)}))
        return Call(tool, {"pattern": pattern, **arguments})

    def writes(self, path):
        if self.name == "codex":
            return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+written\n*** End Patch\n")
        _, tool, _, path_key, text_key = _TOOLS[self.name]
        return Call(tool, {path_key: str(path), text_key: "written\n"})

    def runs(self, command):
        if self.name == "codex":
            return Call("exec_command", {"cmd": command})
        described = {} if self.name == "pi" else {"description": "A command"}
        return Call(_TOOLS[self.name][2], {"command": command, **described})
