"""Puts the recorder where any Python that a step starts will load it: a sitecustomize.py on PYTHONPATH.

A command that replaces PYTHONPATH, or that has Python ignore it, runs as it would without us.
"""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

from wicked_testing.api import RunnerSetup, TestFilter
from wicked_testing.builtin.runners.shims import list_commands, path_with_shims, without_folder

_HOME = "wicked-python"
_SOURCE = Path(__file__).with_name("injected")
_DEFAULT_FOR_PYTHONPATH = r"PYTHONPATH\s*\?=|\$\{PYTHONPATH:?[-=][^}]|ifndef PYTHONPATH"


def install_recorder(runner: str, setup: RunnerSetup) -> dict[str, str]:
    """Turn recording on for one runner, and return the variables. Both plugins may call it, in any order."""
    home = setup.scratch.absolute() / _HOME
    if os.pathsep in str(home):
        return {}
    if not home.exists():
        _copy_recorder(home)
        if setup.watch:
            from wicked_testing.builtin.runners.python.lines import watch_lines

            watch_lines(find_lines_folder(setup), setup.root, setup.watch)
    _write_settings(home / f"{runner}.json", setup)
    commands = list_commands(setup)
    path = without_folder(setup.env.get("PATH", ""), _HOME)
    python_path = without_folder(setup.env.get("PYTHONPATH", ""), _HOME)
    variables = {}
    if python_path:
        variables["PYTHONPATH"] = f"{home / 'site'}{os.pathsep}{python_path}"
    elif not re.search(_DEFAULT_FOR_PYTHONPATH, commands):
        variables["PYTHONPATH"] = str(home / "site-for-empty")
    elif "PYTHONPATH" in setup.env:
        variables["PYTHONPATH"] = ""
    # A build may remember where it found Python, and a shim is soon gone. So Python gets one only where it is needed.
    programs = ["pytest", "py.test"]
    if "PYTHONPATH" in commands:
        programs += ["python", "python3", "coverage", "uv", "poetry"]
    if path:
        site = shlex.quote(str(home / "site"))
        restore = f'[[ $PYTHONPATH == *{site}* ]] || export PYTHONPATH={site}"${{PYTHONPATH:+:$PYTHONPATH}}"'
        variables["PATH"] = path_with_shims(home / "bin", programs, path, restore)
    return variables


def find_lines_folder(setup: RunnerSetup) -> Path:
    return setup.scratch.absolute() / _HOME / "lines"


def _copy_recorder(home: Path) -> None:
    for name in ("recorder", "running", "site", "site-for-empty"):
        (home / name).mkdir(parents=True)
    for source in _SOURCE.glob("*.py"):
        shutil.copyfile(source, home / "recorder" / source.name)
    for name in ("site", "site-for-empty"):
        shutil.copyfile(_SOURCE / "startup.py", home / name / "sitecustomize.py")


def _write_settings(path: Path, setup: RunnerSetup) -> None:
    only = setup.only or TestFilter()
    settings = {
        "root": str(setup.root.resolve()),
        "results": str(setup.results.absolute()),
        "filtered": setup.only is not None,
        "files": only.files,
        "names": only.names,
        "stop_at_failure": setup.stop_at_failure,
    }
    path.write_text(json.dumps(settings))
