"""Drives the installed command as a user would."""

import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

import warm_start
from wicked_testing.api import read_tests

CHECKOUT = Path(__file__).parent.parent
LONGEST_CALL = 180


def steps(*bodies, frontmatter="", setup="", cleanup=""):
    """A scenario's text. Each body is a command, or (command, the Markdown under it)."""
    text = f"---\n{frontmatter}\n---\n\n" if frontmatter else ""
    if setup:
        text += f"## Setup\n\n```bash\n{setup}\n```\n\n"
    text += "## Steps\n\n"
    for number, body in enumerate(bodies, 1):
        code, below = (body, "") if isinstance(body, str) else body
        text += f"### Step {number}: check\n\n```bash\n{code}\n```\n\n{below}\n\n"
    if cleanup:
        text += f"## Cleanup\n\n```bash\n{cleanup}\n```\n"
    return text


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@dataclass
class Project:
    root: Path
    env: dict

    @property
    def store(self):
        return self.root / ".wicked-testing"

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.root / name).read_text()

    def call(self, *command, stdin="", cwd="."):
        return subprocess.run(
            command,
            cwd=self.root / cwd,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=LONGEST_CALL,
        )

    def cli(self, *arguments, stdin="", cwd="."):
        is_ours = shutil.which("wicked-testing", path=self.env["PATH"]) == warm_start.PROGRAM
        if is_ours and not stdin and warm_start.can_start(self.env):
            done = warm_start.run(arguments, self.root / cwd, self.env, LONGEST_CALL)
        else:
            done = self.call("wicked-testing", *arguments, stdin=stdin, cwd=cwd)
        assert "ERR_INTERNAL" not in done.stdout + done.stderr, done.stdout + done.stderr
        return done

    def json(self, command, *arguments, exit_code=None, **options):
        done = self.cli(command, "--json", *arguments, **options)
        assert exit_code in (None, done.returncode), done.stdout + done.stderr
        return json.loads(done.stdout)

    def start(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(["wicked-testing", *arguments], cwd=self.root, env=self.env, text=True, **pipes)

    def run(self, text, *flags, name="case"):
        """Run one scenario's text and return its run."""
        self.write(f"scenarios/{name}.md", text)
        result = self.json("run", "--init", f"scenarios/{name}.md", *flags)
        assert result["ok"], result
        (run,) = result["runs"]
        return run

    def git(self, *arguments):
        done = self.call("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "change", "--allow-empty")

    @property
    def config(self):
        return json.loads((self.store / "config.json").read_bytes())

    def configure(self, **settings):
        self.write(".wicked-testing/config.json", json.dumps(self.config | settings))

    def objections(self, *flags, command="gate", key="blockers", **options):
        return [(each["scenario"], each["reason"]) for each in self.json(command, *flags, **options)[key]]

    def recorded(self, run):
        """Each test of a run, by name."""
        return {test.name: test for test in read_tests(self.root / run["evidence_path"])}

    def with_env(self, **variables):
        return Project(self.root, self.env | variables)

    def add_plugin(self, package, group, entries, code):
        """Put a package with entry points on the path, as pip would."""
        site, module = self.root.parent / "site", package.replace("-", "_")
        info = site / f"{module}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        lines = [f"{name} = {module}{f':{target}' if target else ''}" for name, target in entries.items()]
        (info / "entry_points.txt").write_text("\n".join([f"[wicked_testing.{group}]", *lines]))
        (site / f"{module}.py").write_text(code)
        self.env["PYTHONPATH"] = str(site)
