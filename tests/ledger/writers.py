"""Forks writers from one warm process. Each prints a line for every write that the ledger acknowledged."""

import itertools
import os
import random
import signal
import sys
import time
import traceback
from pathlib import Path

from wicked_testing.api import open_ledger
from wicked_testing.ledger.names import ensure_project, ensure_scenario
from wicked_testing.model.clock import timestamp


def fork(work, *arguments):
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def acknowledge(table, record):
    os.write(1, f"{table} {record['id']} {record.get('status', '-')}\n".encode())
    return record


def write_until_killed(number, ready):
    os.write(ready, b".")
    for turn in itertools.count(number):
        with open_ledger() as ledger:
            scenario = acknowledge("scenarios", ensure_scenario(ledger, f"case-{turn % 5}", "", "1.0", ""))
            owners = {"project_id": scenario["project_id"], "scenario_id": scenario["id"]}
            run = acknowledge("runs", ledger.create("runs", **owners, started_at=timestamp(), status="running"))
            status, verdict = ("passed", "PASS") if turn % 2 else ("failed", "FAIL")
            acknowledge("runs", ledger.update("runs", run["id"], status=status))
            acknowledge("verdicts", ledger.create("verdicts", run_id=run["id"], verdict=verdict, reviewer="test"))


def kill(times):
    moments, (waiting, ready) = random.Random(7), os.pipe()
    for number in range(times):
        pid = fork(write_until_killed, number, ready)
        os.read(waiting, 1)
        time.sleep(moments.uniform(0, 0.04))
        # A slow machine must still get writes to check: now and then, wait for one.
        known = verdict_count()
        while number % 20 == 19 and verdict_count() < known + 2:
            assert os.waitpid(pid, os.WNOHANG) == (0, 0)
            time.sleep(0.001)
        os.kill(pid, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL


def verdict_count():
    return len(list(Path(".wicked-testing/verdicts").glob("*.json")))


def update(number, times):
    with open_ledger() as ledger:
        owner = ensure_project(ledger)["id"]
        for turn in range(times):
            ledger.update("projects", owner, **{f"mark-{number}-{turn}": 1})


def race(writers, times):
    for pid in [fork(update, number, times) for number in range(writers)]:
        assert os.waitpid(pid, 0)[1] == 0


if __name__ == "__main__":
    # Warm up without opening the index: a connection must not cross a fork, and its first use is under test too.
    import wicked_testing.builtin.stores.sqlite_index
    import wicked_testing.ledger.events.publisher  # noqa: F401

    {"kill": kill, "race": race}[sys.argv[1]](*map(int, sys.argv[2:]))
