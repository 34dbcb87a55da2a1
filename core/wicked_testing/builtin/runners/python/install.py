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

_HOME = "wicked-python"
_SOURCE = Path(__file__).with_name("injected")
_FILES_WITH_COMMANDS = (
    "GNUmakefile",
    "Makefile",
    "makefile",
    "justfile",
    "package.json",
    ".wicked-testing/config.json",
)
_DEFAULT_FOR_PYTHONPATH = r"PYTHONPATH\s*\?=|\$\{PYTHONPATH:?[-=][^}]|ifndef PYTHONPATH"
# It takes itself off PATH first, so that a version manager's own shim cannot lead back to it.
_SHIM = """\
#!{bash} -p
shims={shims} site={site}
rest=":$PATH:"
while [[ $rest == *":$shims:"* ]]; do rest=${{rest/":$shims:"/:}}; done
rest=${{rest#:}}
PATH=${{rest%:}}
[[ $PYTHONPATH == *"$site"* ]] || export PYTHONPATH="$site${{PYTHONPATH:+:$PYTHONPATH}}"
exec {program} "$@"
"""


def install_recorder(runner: str, setup: RunnerSetup) -> dict[str, str]:
    """Turn recording on for one runner, and return the variables. Both plugins may call it, in any order."""
    home = setup.scratch.absolute() / _HOME
    if os.pathsep in str(home):
        return {}
    if not home.exists():
        _copy_recorder(home)
    _write_settings(home / f"{runner}.json", setup)
    commands = _read_commands(setup.root)
    path = _without_ours(setup.env.get("PATH", ""))
    python_path = _without_ours(setup.env.get("PYTHONPATH", ""))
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
        variables["PATH"] = f"{home / 'bin'}{os.pathsep}{path}" if _write_shims(home, programs, path) else path
    return variables


def _copy_recorder(home: Path) -> None:
    for name in ("recorder", "running", "bin", "site", "site-for-empty"):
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
    }
    path.write_text(json.dumps(settings))


def _read_commands(root: Path) -> str:
    texts = []
    for name in _FILES_WITH_COMMANDS:
        try:
            if (root / name).is_file():
                texts.append((root / name).read_text(errors="replace"))
        except OSError:
            continue
    return "\n".join(texts)


def _without_ours(search_path: str) -> str:
    """Without what the other plugin has added, or a run that started this one."""
    return os.pathsep.join(entry for entry in search_path.split(os.pathsep) if Path(entry).parent.name != _HOME)


def _write_shims(home: Path, programs: list[str], path: str) -> bool:
    """Stand-ins that put the recorder back after `PYTHONPATH=src`. False when there are none that can run."""
    bash = shutil.which("bash", path=path)
    if not bash or not re.fullmatch(r"/\S{1,100}", bash):
        return False
    folders = {"shims": shlex.quote(str(home / "bin")), "site": shlex.quote(str(home / "site"))}
    shims = [home / "bin" / program for program in programs if shutil.which(program, path=path)]
    for shim in shims:
        shim.write_bytes(os.fsencode(_SHIM.format(bash=bash, program=shim.name, **folders)))
        shim.chmod(0o755)
    return bool(shims) and os.access(shims[0], os.X_OK)
