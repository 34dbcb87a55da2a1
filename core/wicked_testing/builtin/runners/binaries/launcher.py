"""The plugins' side: writes the script that a runner starts, and reads what was saved."""

import marshal
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from wicked_testing.api import RunnerReport, RunnerSetup, TestFilter, TestResult
from wicked_testing.builtin.runners.binaries.process import TEST_VARIABLES

_NOT_SOURCE = {"node_modules", "target", "vendor", "testdata"}

_PYTHON = """\
import os, sys
sys.path.append({packages!r})
try:
    from {package}.process import main
    from {package}.{module} import record
except Exception:
    os.execv(sys.argv[3], sys.argv[3:])
main(record)
"""


def write_launcher(setup: RunnerSetup, name: str, module: str, opening: str) -> Path:
    """`opening` is shell code that starts by itself whatever is no test binary."""
    only = setup.only or TestFilter()
    settings = {
        "root": os.path.realpath(setup.root),
        "results": str(setup.results),
        # The test that started us is not one of this run's.
        "outside": {variable: setup.env.get(variable) for variable in TEST_VARIABLES},
        "filtered": setup.only is not None,
        "scratch": str(setup.scratch),
        "stop_at_failure": setup.stop_at_failure,
        "files": list(only.files),
        "names": list(only.names),
    }
    script, saved = setup.scratch / name, setup.scratch / f"{name}.settings"
    saved.write_bytes(marshal.dumps(settings))
    code = _PYTHON.format(packages=str(Path(__file__).parents[4]), package=__package__, module=module)
    start = shlex.join([sys.executable, "-I", "-S", "-c", code, str(saved)])
    text = f'#!/bin/sh\n{opening}\n[ -x {shlex.quote(sys.executable)} ] || exec "$@"\nexec {start} "$LC_CTYPE" "$@"\n'
    script.write_bytes(os.fsencode(text))
    script.chmod(0o700)
    return script


def read_reports(runner: str, results: Path) -> Iterator[tuple[str, RunnerReport]]:
    """Each report, oldest first, with the folder that its binary ran in."""
    for path in sorted(results.glob("*.done")):
        ran_in, folder, rows, finished, nested = marshal.loads(path.read_bytes())
        yield ran_in, RunnerReport(runner, [TestResult(*row) for row in rows], finished, folder, nested)


def near_files(root: Path, depth: int = 2) -> Iterator[str]:
    """What is in the root and in the folders just below it."""
    try:
        entries = list(os.scandir(root))
    except OSError:
        return
    for entry in entries:
        yield entry.path
        if depth and entry.name[0] != "." and entry.name not in _NOT_SOURCE and entry.is_dir(follow_symlinks=False):
            yield from near_files(Path(entry.path), depth - 1)


def read_text(path: str | Path) -> str:
    """Empty for a file that is missing or cannot be read."""
    try:
        return Path(path).read_text(encoding="utf-8", errors="surrogateescape")
    except OSError:
        return ""
