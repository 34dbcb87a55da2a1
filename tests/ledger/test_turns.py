"""Scenarios that run one after another: each has its verdict on the disk before the next starts."""

import json
import signal
import sys

import pytest

from ledgers import on_disk
from support import steps

# The real command, which notes each file of the ledger that takes its place, and what had been synced by then.
WATCHING_THE_DISK = """
import json, os, pathlib
from wicked_testing.cli.main import main
synced, fsync, replace = set(), os.fsync, pathlib.Path.replace
def syncing(descriptor):
    fsync(descriptor)
    synced.add(os.pread(descriptor, 1 << 20, 0))
def placing(source, target):
    if target.parent.name in ("runs", "verdicts"):
        seals = target.parent.parent.glob("evidence/*/manifest.json")
        with open("placed", "a") as log:
            print(json.dumps([target.parent.name, all(p.read_bytes() in synced for p in (source, *seals))]), file=log)
    replace(source, target)
os.fsync, pathlib.Path.replace = syncing, placing
main()
"""
# The real command, sent a signal as the first verdict takes its place.
SIGNALLED_AT_THE_VERDICT = """
import os, pathlib, psutil, sys
from wicked_testing.cli.main import main
number, replace = int(sys.argv.pop(1)), pathlib.Path.replace
def signalling(source, target):
    replace(source, target)
    if target.parent.name == "verdicts":
        print(*(child.pid for child in psutil.Process().children()), file=sys.stderr, flush=True)
        os.kill(os.getpid(), number)
pathlib.Path.replace = signalling
main()
"""


def write(project, **scenarios):
    project.cli("setup")
    for name, text in scenarios.items():
        project.write(f"scenarios/{name}.md", text)


def test_a_record_appears_only_when_it_and_every_seal_are_synced(project):
    write(project, a=steps("echo a"), b=steps("echo b"))
    project.call(sys.executable, "-c", WATCHING_THE_DISK, "run")
    placed = [json.loads(line) for line in project.read("placed").splitlines()]
    assert placed == [["runs", True], ["runs", True], ["verdicts", True]] * 2


def test_a_step_sees_the_verdict_of_the_scenario_before(project):
    write(project, a=steps("exit 1"), b=steps("cat .wicked-testing/verdicts/*.json >seen"))
    project.cli("run")
    assert json.loads(project.read("seen"))["verdict"] == "FAIL"


def test_a_shell_that_cannot_start_does_not_cost_the_verdict_before(project):
    write(project, a=steps("echo a"), b=steps("echo b", frontmatter=f"env:\n  LONG: {'x' * 140_000}"))
    project.cli("run")
    assert "PASS" in [verdict["verdict"] for verdict in on_disk(project, "verdicts").values()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_between_two_scenarios_keeps_the_first_and_starts_no_second(project, number):
    write(project, a=steps("echo a"), b=steps("touch ran"))
    done = project.call(sys.executable, "-c", SIGNALLED_AT_THE_VERDICT, str(int(number)), "run")
    assert done.stderr.split() == []  # no process is left
    assert not (project.root / "ran").exists()
    assert [run["status"] for run in on_disk(project, "runs").values()] == ["passed"]
