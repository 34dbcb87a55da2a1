"""Times whole commands on large stores against a store with no runs. Exits 1 when a target is missed."""

import argparse
import hashlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

SIZES = (0, 10_000, 100_000)
SCENARIOS = 50
MOST_SLOWDOWN = 2.0
MOST_GROWTH_PER_RUN = 1.5
# The writes come last, so that the queries meet the baseline with no runs.
COMMANDS = {
    "last verdict": ["insight", "what was the last verdict for case-07?"],
    "recent runs": ["insight", "show the last 10 runs"],
    "health": ["insight", "is my suite healthy?"],
    "flaky": ["insight", "which tests are flaky?"],
    "regressions": ["insight", "what was passing and now fails?"],
    "last week": ["insight", "what happened in the last 7 days?"],
    "write a task": ["tasks", "add", "Cover refunds"],
    "write a run": ["run", "scenarios/case-07.md"],
}


def timed(root, *arguments):
    programs = Path(sys.executable).parent
    env = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(root.parent), "LANG": "C.UTF-8"}
    began = time.perf_counter()
    done = subprocess.run([programs / "wicked-testing", *arguments], cwd=root, env=env, capture_output=True, text=True)
    taken = time.perf_counter() - began
    if done.returncode or done.stderr.startswith("warning"):
        sys.exit(f"{arguments} in {root}:\n{done.stdout}{done.stderr}")
    return taken


def stamp(moment):
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def build(root, runs):
    """A year in which the whole suite runs twice on each version of the code. One scenario in ten is flaky."""
    (root / "scenarios").mkdir(parents=True)
    timed(root, "setup", "--project", "shop")
    chance, first = random.Random(runs), datetime.now(UTC) - timedelta(days=365)

    def record(table, moment, **fields):
        name, at = str(uuid.UUID(int=chance.getrandbits(128), version=4)), stamp(moment)
        common = {"id": name, "created_at": at, "updated_at": at, "deleted": 0, "deleted_at": None}
        (root / ".wicked-testing" / table / f"{name}.json").write_text(json.dumps(common | fields, indent=2))
        return name

    for table in ("projects", "scenarios", "runs", "verdicts"):
        (root / ".wicked-testing" / table).mkdir(exist_ok=True)
    project, scenarios = record("projects", first, name="shop"), []
    for number in range(SCENARIOS):
        path = Path(f"scenarios/case-{number:02}.md")
        (root / path).write_text("## Steps\n\n### Step 1: greet\n\n```bash\necho hello | grep hello\n```\n")
        scenarios.append(record("scenarios", first, project_id=project, name=path.stem, source_path=str(path)))
    for number in range(runs):
        case, version = number % SCENARIOS, number // (2 * SCENARIOS)
        broken = random.Random(f"{case} {version}").random() < 0.05
        failed = broken or (case % 10 == 0 and chance.random() < 0.2)
        began = first + timedelta(days=365 * number / runs)
        ended = began + timedelta(milliseconds=chance.randrange(100, 9000))
        run = record(
            "runs",
            began,
            project_id=project,
            scenario_id=scenarios[case],
            started_at=stamp(began),
            finished_at=stamp(ended),
            status="failed" if failed else "passed",
            source_fingerprint=sha(f"source {version}"),
            scenario_sha256=sha(f"scenario {case}"),
        )
        record("verdicts", ended, run_id=run, verdict="FAIL" if failed else "PASS", reviewer="benchmark")
    timed(root, "reindex")


def interleaved(roots, arguments, rounds):
    """Each store's times. The stores take turns, so that a change in the machine's load meets them all."""
    return list(zip(*([timed(root, *arguments) for root in roots] for _ in range(rounds)), strict=True))


def commands_hold(roots, rounds):
    print("| Command | No runs |", " | ".join(f"{size:,} runs" for size in SIZES[1:]), "|\n|---|---|---|---|")
    worst = 0
    for name, arguments in COMMANDS.items():
        empty, *large = interleaved(roots, arguments, rounds)
        cells = [f"{statistics.median(empty) * 1000:.0f} ms"]
        for times in large:
            ratio = statistics.median(taken / base for taken, base in zip(times, empty, strict=True))
            cells.append(f"{statistics.median(times) * 1000:.0f} ms ({ratio:.2f}x)")
            worst = max(worst, ratio)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return worst <= MOST_SLOWDOWN


def reindex_holds(roots, rounds):
    empty, *large = map(min, interleaved(roots, ["reindex"], rounds))
    each = [(taken - empty) / size for taken, size in zip(large, SIZES[1:], strict=True)]
    for size, taken, per_run in zip(SIZES[1:], large, each, strict=True):
        print(f"reindex of {size:,} runs: {taken:.1f} s, {per_run * 1e6:.0f} µs a run")
    print(f"growth of the time for each run: {each[1] / each[0]:.2f}x")
    return each[1] / each[0] <= MOST_GROWTH_PER_RUN


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the large stores here, and use those already built")
    parser.add_argument("--rounds", type=int, default=9, help="0 leaves the commands out")
    parser.add_argument("--reindex-rounds", type=int, default=2, help="0 leaves reindex out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        roots = [Path(options.folder if size and options.folder else scratch) / f"runs-{size}" for size in SIZES]
        for root, size in zip(roots, SIZES, strict=True):
            if not root.exists():
                build(root, size)
        parts = {commands_hold: options.rounds, reindex_holds: options.reindex_rounds}
        missed = [part for part, rounds in parts.items() if rounds and not part(roots, rounds)]
    return "A target is missed." if missed else 0


if __name__ == "__main__":
    sys.exit(main())
