import os
from pathlib import Path

import pytest

from support import CHECKOUT

CACHE = CHECKOUT.resolve() / ".cache" / "runners" / "python"


@pytest.fixture(scope="session")
def pythons():
    """The folders of programs of two Pythons that have nothing of ours: "new", and "old" with 3.8 and pytest 6."""
    if not all((CACHE / name / "installed").exists() for name in ("new", "old")):
        pytest.fail(f"Run {Path(__file__).with_name('install.sh')} first.")
    return {name: CACHE / name / "bin" for name in ("new", "old")}


@pytest.fixture
def new(project, pythons):
    return project.with_env(PATH=f"{pythons['new']}{os.pathsep}{project.env['PATH']}")


@pytest.fixture
def old(project, pythons):
    return project.with_env(PATH=f"{pythons['old']}{os.pathsep}{project.env['PATH']}")


@pytest.fixture(params=["new", "old"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def record(tmp_path_factory):
    """Runs a command with both plugins and without the CLI. Returns how it ended, and the reports."""
    from wicked_testing.api import RunnerSetup
    from wicked_testing.plugins.runners import installed_runners

    def run(project, command, only=None):
        scratch, env, runners = tmp_path_factory.mktemp("scratch"), dict(project.env), installed_runners()
        for name in ("pytest", "unittest"):
            (scratch / name).mkdir()
            env |= runners.prepare(name, RunnerSetup(project.root, env, scratch, scratch / name, only))
        done = project.with_env(**env).call("bash", "-c", command)
        found = [runners.collect(name, scratch / name, project.root) for name in ("pytest", "unittest")]
        return done, found[0] + found[1]

    return run
