"""Times whole commands beside cram and Robot Framework, in a git repository. Exits 1 when a target is missed."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAMS = Path(sys.executable).parent
# Files, steps in each, and the most that we may take of Robot's time.
SUITES = ((1, 1, 1.0), (1, 200, 0.5), (100, 5, 0.6))
MOST_GROWTH_PER_STEP = 1.25
RUN = ("wicked-testing", "run")
RUNNERS = {
    "wicked-testing": RUN,
    "-j 2": (*RUN, "-j", "2"),
    "cram": ("cram", "cram"),
    "Robot": ("robot", "--outputdir", "logs", "robot"),
    "Lean Robot": ("robot", "--outputdir", "logs", "lean"),
}
# The same work as ours: each step runs in bash, has a status of its own, and has its exit code and stdout checked.
ROBOT_STEP = """WORD
    ${ran}=    Run Process    bash    -c    echo WORD
    Should Be Equal As Integers    ${ran.rc}    0
    Should Be Equal    ${ran.stdout}    WORD
"""
# The least that Robot can do: one test for each file, /bin/sh, and only the output checked.
LEAN_STEP = "    ${out}=    Run    echo WORD\n    Should Be Equal    ${out}    WORD\n"
ROBOT_HEAD = "*** Settings ***\nLibrary    {}\n\n*** Test Cases ***\n"


def environment(root):
    # Without SHELL, each bash looks the user up.
    return {"PATH": f"{PROGRAMS}:{os.defpath}", "HOME": str(root.parent), "LANG": "C.UTF-8", "SHELL": "/bin/sh"}


def timed(root, command):
    """Seconds, and the peak megabytes of its largest process. Every runner exits 0 only when every check held."""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=root, env=environment(root), stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        taken, process.returncode = time.perf_counter() - began, status
        if status:
            output.seek(0)
            sys.exit(f"{command} in {root}:\n{output.read().decode()}")
    return taken, usage.ru_maxrss / 1024


def build(folder, files, steps):
    """The same suite for each runner: every step echoes its own word in a shell, and the output is checked."""
    root = folder / f"{files}x{steps}"
    for name in ("scenarios", "cram", "robot", "lean"):
        (root / name).mkdir(parents=True)
    for file in range(files):
        words = [f"word-{file}-{step}" for step in range(steps)]
        ours = [
            f"## Step {number}: echo\n\n```bash\necho {word}\n```\n\n**Assert**: stdout EQUALS `{word}`\n\n"
            for number, word in enumerate(words, 1)
        ]
        robot, lean = ("".join(step.replace("WORD", word) for word in words) for step in (ROBOT_STEP, LEAN_STEP))
        (root / f"scenarios/case-{file}.md").write_text(f"---\nname: case-{file}\n---\n\n" + "".join(ours))
        (root / f"cram/case-{file}.t").write_text("".join(f"  $ echo {word}\n  {word}\n" for word in words))
        (root / f"robot/case-{file}.robot").write_text(ROBOT_HEAD.format("Process") + robot)
        (root / f"lean/case-{file}.robot").write_text(ROBOT_HEAD.format("OperatingSystem") + "Echo\n" + lean)
    (root / ".gitignore").write_text("/logs/\n")
    timed(root, ("wicked-testing", "setup"))
    author = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "First")):
        timed(root, (shutil.which("git"), *arguments))
    return root


def interleaved(root, commands, rounds):
    """Each command's results. They take turns, so that a change in the load meets them all. The first turn warms up."""
    turns = [{name: timed(root, command) for name, command in commands.items()} for _ in range(rounds + 1)][1:]
    return {name: [turn[name][0] for turn in turns] for name in commands}, turns[-1]


def ratio(times, others):
    return statistics.median(taken / other for taken, other in zip(times, others, strict=True))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def milliseconds(times):
    return f"{statistics.median(times) * 1000:,.0f} ms"


def suites_hold(folder, rounds):
    table("Files x steps", *RUNNERS, "To Robot", "At most", "-j 2 to cram", "Peak memory")
    holds = True
    for files, steps, most in SUITES:
        times, last = interleaved(build(folder, files, steps), RUNNERS, rounds)
        to_robot, to_cram = ratio(times["wicked-testing"], times["Robot"]), ratio(times["-j 2"], times["cram"])
        memory = f"{last['wicked-testing'][1]:.0f} MB"
        row(f"{files}x{steps}", *map(milliseconds, times.values()), f"{to_robot:.2f}", most, f"{to_cram:.1f}", memory)
        holds &= to_robot <= most
    return holds


def growth_holds(folder, _rounds):
    table("Files x steps", "Ten times as large", "Time", "Growth", "Peak memory")
    holds = True
    for small, large in (((1, 1), (1, 10)), ((1, 200), (1, 2000)), ((100, 5), (1000, 5))):
        (before, _), (after, last) = (interleaved(build(folder, *size), {"run": RUN}, 3) for size in (small, large))
        growth = ratio(after["run"], before["run"])
        sizes = (f"{files}x{steps}" for files, steps in (small, large))
        row(*sizes, milliseconds(after["run"]), f"{growth:.1f}", f"{last['run'][1]:.0f} MB")
        holds &= growth <= 10 * MOST_GROWTH_PER_STEP
    return holds


def main():
    parts = {"suites": suites_hold, "growth": growth_holds}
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
