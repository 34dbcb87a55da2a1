"""pytest fixtures. Import them from wicked_testing.testing into a conftest.py."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest


class Project:
    """A project of its own, driven through the real command with a scratch HOME."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "project"
        for name in ("project", "home"):
            (folder / name).mkdir()
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LANG") if name in os.environ}
        self.env = {**kept, "HOME": str(folder / "home")}
        self.json("setup", "--here")

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def json(self, command: str, *arguments: str) -> Any:
        """What `wicked-testing COMMAND --json …` prints."""
        words = [sys.executable, "-P", "-m", "wicked_testing", command, "--json", *arguments]
        done = subprocess.run(words, cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        return json.loads(done.stdout)


@pytest.fixture
def wicked_project(tmp_path: Path) -> Project:
    return Project(tmp_path)
