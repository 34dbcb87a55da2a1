"""Times the commands that agents call at every turn, when there is nothing to run. Exits 1 when a target is missed."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from runners import build, environment, milliseconds, ratio, row, table, timed

PYTHON = ("python", "-c", "pass")
GATE, HOOK = ("wicked-testing", "gate"), ("wicked-testing", "gate", "--hook")
# Each with the most that it may take, in multiples of PYTHON.
COMMANDS = {
    "A hook with nothing to say": (HOOK, 6),
    "`gate`": (GATE, 12),
    "`prove` with nothing stale": (("wicked-testing", "prove"), 14),
    "`insight --query suite_health`": (("wicked-testing", "insight", "--query", "suite_health"), 7),
    "`insight` with a question": (("wicked-testing", "insight", "did case-0 pass?"), None),
    "`help`": (("wicked-testing", "help"), None),
}
MANY_FILES, MOST_GIT_STATUSES = 50_000, 2
TEST = "import unittest, shop\nclass Shop(unittest.TestCase):\n    def test_it(self): assert shop.total() == 1\n"


def make_project(folder, more_files=0):
    """A suite and 20 scenarios, committed and proven."""
    root = build(folder, 20, 1)
    (root / "shop.py").write_text("def total():\n    return 1\n")
    (root / "test_shop.py").write_text(TEST)
    for number in range(more_files):
        (root / f"src/{number // 100}").mkdir(parents=True, exist_ok=True)
        (root / f"src/{number // 100}/module_{number}.py").write_text(f"NUMBER = {number}\n")
    timed(root, ("wicked-testing", "capture", "--name", "unit", "--", "python -B -m unittest test_shop"))
    timed(root, ("git", "add", "."))
    author = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
    timed(root, ("git", *author, "-c", "gc.auto=0", "commit", "-qm", "Second"))
    timed(root, ("wicked-testing", "prove"))
    return root


def time_in_turns(commands, rounds):
    """`commands` are pairs of a project and a command. Each must exit 0, and the hook must print nothing."""
    times = [[] for _ in commands]
    for _ in range(rounds + 2):
        for taken, (root, command) in zip(times, commands, strict=True):
            event = {"hook_event_name": "Stop", "session_id": "one", "cwd": str(root), "stop_hook_active": False}
            given = json.dumps({**event, "last_assistant_message": str(time.time())}).encode()
            began = time.perf_counter()
            done = subprocess.run(command, cwd=root, env=environment(root), input=given, capture_output=True)
            taken.append(time.perf_counter() - began)
            if done.returncode or (command == HOOK and done.stdout):
                sys.exit(f"{command} in {root}:\n{done.stdout.decode()}{done.stderr.decode()}")
    return [taken[2:] for taken in times]


def small_project_holds(folder, rounds):
    committed, edited = make_project(folder / "committed"), make_project(folder / "edited")
    (edited / "shop.py").write_text("def total():\n    return 2 - 1\n")
    timed(edited, ("wicked-testing", "prove"))
    commands = [(root, command) for command, _ in COMMANDS.values() for root in (committed, edited)]
    python, *times = time_in_turns([(committed, PYTHON), *commands], rounds)
    table("Command", "Time", f"To `python -c pass`, at {milliseconds(python)}", "Target", "With an uncommitted edit")
    holds = True
    for (name, (_, most)), taken, after_edit in zip(COMMANDS.items(), times[::2], times[1::2], strict=True):
        row(name, milliseconds(taken), f"{ratio(taken, python):.1f}", most or "", f"{ratio(after_edit, python):.1f}")
        holds &= not most or ratio(taken, python) <= most
    return holds


def large_project_holds(folder, rounds):
    small, large = make_project(folder / "small"), make_project(folder / "large", MANY_FILES)
    before, after, git = time_in_turns([(small, GATE), (large, GATE), (large, ("git", "status"))], rounds)
    added = [long - short for short, long in zip(before, after, strict=True)]
    table("Files", "`gate`", "Added", "`git status`", "Added, to `git status`", "Target")
    row(f"{MANY_FILES:,}", *map(milliseconds, (after, added, git)), f"{ratio(added, git):.1f}", MOST_GIT_STATUSES)
    return statistics.median(added) <= MOST_GIT_STATUSES * statistics.median(git)


def main():
    parts = {"small": small_project_holds, "large": large_project_holds}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--rounds", type=int, default=35)
    options, missed = parser.parse_args(), []
    for name in options.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            missed += [] if parts[name](Path(folder), options.rounds) else [name]
    return f"A target is missed: {', '.join(missed)}." if missed else 0


if __name__ == "__main__":
    sys.exit(main())
