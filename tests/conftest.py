import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# All that tests may call. No AI CLI of the machine is reachable through it.
TOOLS = """
    awk basename cat chmod cmp cp curl cut date dd diff dirname env expr false find git grep head id kill ln ls make
    mkdir mkfifo mktemp mv node nohup od printf ps readlink rm rmdir sed seq setsid sh sleep sort stat tail tee test
    timeout touch tr true uname uniq wc xargs yes
"""


@pytest.fixture(scope="session")
def scratch_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    for tool in TOOLS.split():
        if found := shutil.which(tool):
            (folder / tool).symlink_to(found)
    (folder / "bash").symlink_to(os.environ.get("TEST_BASH") or shutil.which("bash"))
    return f"{Path(sys.executable).parent}{os.pathsep}{folder}"


@pytest.fixture
def project(tmp_path, scratch_path):
    """An empty folder to run the command in, with a scratch HOME and PATH."""
    return _project_in(tmp_path, scratch_path)


@pytest.fixture(scope="module")
def module_project(tmp_path_factory, scratch_path):
    return _project_in(tmp_path_factory.mktemp("module"), scratch_path)


def _project_in(tmp_path, scratch_path):
    for name in ("project", "home", "tmp"):
        (tmp_path / name).mkdir()
    env = {"PATH": scratch_path, "HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "tmp"), "LANG": "C.UTF-8"}
    return Project(tmp_path / "project", env)
