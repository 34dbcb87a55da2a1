"""Where the time of the 100x5 suite goes. Timers around a few calls, since a profiler would double it."""

import io
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir, redirect_stdout
from pathlib import Path
from unittest.mock import patch

from runners import build, environment, row, table
from wicked_testing.cli.commands import run as command
from wicked_testing.cli.main import main
from wicked_testing.pipeline import run

BASH = "Start each bash"
PHASES = {
    "Read the scenarios": [(command, "choose")],
    BASH: [(run, "shell_for"), (run.Shell, "warm_up")],
    "Record each run's start": [(run, "begin")],
    "Run, check and judge the steps, and keep their output": [(run, "execute")],
    "Write and seal the results": [(run, "finish")],
    "Record each run's end and verdict": [(run.LiveRun, "__exit__")],
    "Of these, waiting in `fsync`": [(os, "fsync")],
}
taken = Counter()


def time_calls(phase, owner, name):
    original = getattr(owner, name)

    def timed(*arguments, **keywords):
        began, earlier = time.perf_counter(), taken[BASH]
        try:
            return original(*arguments, **keywords)
        finally:
            # The next bash is started while a run's end is recorded.
            taken[phase] += time.perf_counter() - began - (taken[BASH] - earlier)

    setattr(owner, name, timed)


def measured():
    taken.clear()
    with redirect_stdout(io.StringIO()):
        if main(["run"]):
            sys.exit("The suite did not pass.")
    return taken.copy()


if __name__ == "__main__":
    for phase, calls in PHASES.items():
        for call in calls:
            time_calls(phase, *call)
    with tempfile.TemporaryDirectory() as folder:
        root = build(Path(folder), 100, 5)
        with chdir(root), patch.dict(os.environ, environment(root), clear=True):
            middle = sorted((measured() for _ in range(5)), key=Counter.total)[2]
    table("Phase", "Time")
    for phase in PHASES:
        row(phase, f"{middle[phase] * 1000:.0f} ms")
