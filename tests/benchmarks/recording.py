"""What it costs to record each test. Give a project's folder and its test command to time that suite instead."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 7
PROGRAM = str(Path(sys.executable).with_name("wicked-testing"))
# Python's own tests are a real suite that every machine has.
OWN_SUITE = f"{shlex.quote(sys.executable)} -m unittest test.test_argparse test.test_set test.test_email"
MANY = """\
import unittest
for group in range(1000):
    tests = {f"test_case_{number}": lambda self: None for number in range(100)}
    globals()[f"Group{group}"] = type(f"Group{group}", (unittest.TestCase,), tests)
"""
# The peak of our own process, without the runner's.
PEAK = """\
import atexit, resource, sys
from wicked_testing.cli.main import main
atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, file=sys.stderr))
main()
"""


def timed(folder, *command):
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - began, done


def overhead_holds(folder, suite):
    capture = (PROGRAM, "capture", "--init", "--json", "--")
    commands = (("bash", "-c", suite), (*capture, suite), (*capture, "true"))
    turns = [[timed(folder, *command) for command in commands] for _ in range(ROUNDS + 1)][1:]
    added = statistics.median((ours - start) / plain - 1 for (plain, _), (ours, _), (start, _) in turns)
    plain = statistics.median(turn[0][0] for turn in turns)
    (run,) = json.loads(turns[-1][1][1].stdout)["runs"]
    print(f"| {sum(run['tests'].values()):,} tests | {plain:.1f} s | {added:+.1%} |")
    return added <= 0.05


def memory_holds(folder):
    Path(folder, "test_many.py").write_text(MANY)
    suite = f"{shlex.quote(sys.executable)} -m unittest test_many"
    _, done = timed(folder, sys.executable, "-c", PEAK, "capture", "--init", "--json", "--", suite)
    (run,) = json.loads(done.stdout)["runs"]
    with Path(folder, run["evidence_path"], "tests.jsonl").open() as lines:
        named = sum(1 for _ in lines)
    peak = int(done.stderr.split()[-1])
    print(f"| {named:,} tests on record | {peak} MB |")
    return named >= 100_000 and peak < 150


def main():
    if sys.argv[1:]:
        return overhead_holds(*sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = str(Path(folder, "home"))
        (project := Path(folder, "project")).mkdir()
        return all([overhead_holds(project, OWN_SUITE), memory_holds(project)])


if __name__ == "__main__":
    sys.exit(not main())
