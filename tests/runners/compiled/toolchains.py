"""Where go and cargo are, as variables for a project with a scratch HOME and PATH."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from support import CHECKOUT
from wicked_testing.api import RunnerSetup
from wicked_testing.plugins.runners import Runners

CACHE = CHECKOUT / ".cache" / "runners"
MISSING = "run tests/runners/compiled/install.sh"


def go_variables(path):
    if not (CACHE / "go/bin/go").exists():
        pytest.skip(MISSING)
    return {
        "PATH": f"{path}{os.pathsep}{CACHE / 'go/bin'}",
        "GOCACHE": str(CACHE / "go-cache"),
        "CGO_ENABLED": "0",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
    }


def cargo_variables(path, folder):
    """`folder` is given the linker, which the scratch PATH lacks."""
    tools = CACHE / "rust/bin" if (CACHE / "rust/bin/cargo").exists() else _machines_rust()
    folder.mkdir()
    for name in ("cc", "ld"):
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    return {"PATH": os.pathsep.join(map(str, [path, tools, folder])), "CARGO_NET_OFFLINE": "true"}


@cache
def _machines_rust():
    """The toolchain itself, which needs no rustup and so no HOME."""
    if not shutil.which("cargo"):
        pytest.skip(MISSING)
    return Path(subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()) / "bin"


def capture(project, *command):
    (run,) = project.json("capture", "--init", "--name", "unit", "--", *command)["runs"]
    return run


def outcomes(project, run):
    return {name: test.outcome for name, test in project.recorded(run).items()}


def run_recorded(project, runner, command, only=None, scratch="scratch"):
    """Run a command with what one plugin adds, and return how it ended and its reports."""

    folder = project.root.parent / scratch
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "results").mkdir(parents=True)
    added = Runners().prepare(runner, RunnerSetup(project.root, project.env, folder, folder / "results", only))
    done = project.with_env(**added).call("bash", "-c", command)
    return done, Runners().collect(runner, folder / "results", project.root)


def names_in(reports):
    return sorted(test.name for report in reports if not report.nested for test in report.tests)
