"""Times questions about single tests as whole commands. Exits 1 when one takes a second or more."""

import argparse
import hashlib
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

QUESTIONS = {
    "which tests are flaky?": "flaky_tests",
    "which tests are failing?": "failing_tests",
    "what are the slowest tests?": "slowest_tests",
    "which tests are skipped?": "skipped_tests",
    "what tests were added in the last 30 days?": "new_tests",
    "which tests disappeared?": "gone_tests",
    "when did test_case_1007 start failing?": "test_history",
}


def timed(root, *arguments):
    """The wall time, the CPU time and the reply."""
    programs = Path(sys.executable).parent
    env = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(root.parent), "LANG": "C.UTF-8"}
    began, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [programs / "wicked-testing", *arguments, "--json"]
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    taken = time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    if done.returncode or "warning" in done.stderr:
        sys.exit(f"{arguments}:\n{done.stdout}{done.stderr}")
    return *taken, json.loads(done.stdout)


def digest(data):
    return hashlib.sha256(data).hexdigest()


class Copier:
    """Makes sealed runs from one real run. The code changes every 4 runs, and one test is replaced each time."""

    def __init__(self, root, runs, tests):
        self.store, self.runs, self.tests = root / ".wicked-testing", runs, tests
        (root / "scenarios").mkdir(parents=True)
        (root / "tap").write_text(f"1..{tests}\n" + "".join(f"ok {n + 1} t{n}\n" for n in range(tests)))
        (root / "runner.sh").write_text("cat tap\n")
        (root / "scenarios/unit.md").write_text("## Steps\n\n### Step 1: Test\n\n```bash\nsh runner.sh\n```\n")
        (self.real,) = timed(root, "run", "--init", "scenarios")[2]["runs"]
        folder = root / self.real["evidence_path"]
        self.files = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}
        (run,), (verdict,) = (list((self.store / table).glob("*.json")) for table in ("runs", "verdicts"))
        self.record, self.verdict = run.read_text(), json.loads(verdict.read_text())
        run.unlink()
        verdict.unlink()
        shutil.rmtree(folder)

    def lines(self, number):
        chance = random.Random(number)
        for test in range(number // 4, number // 4 + self.tests):
            outcome, message = "passed", ""
            if test % 100 == 7 and chance.random() < 0.1:
                outcome, message = "failed", f',"message":"expected 1, found {chance.random()}"'
            elif test % 100 == 9:
                outcome = "skipped"
            file = f"tests/test_part_{test // 20}.py"
            taken = f'"duration_ms":{chance.random() * (test % 50):.1f}'
            yield f'{{"name":"{file}::test_case_{test}","outcome":"{outcome}","file":"{file}",{taken}{message}}}\n'

    def add(self, number):
        run_id, verdict_id = str(uuid.uuid4()), str(uuid.uuid4())
        began = datetime.now(UTC) - timedelta(hours=self.runs - number)
        changes = {
            self.real["run_id"]: run_id,
            self.real["started_at"]: began.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            json.loads(self.record)["source_fingerprint"]: digest(str(number // 4).encode()),
        }

        def copy(text):
            for old, new in changes.items():
                text = text.replace(old, new)
            return text.encode()

        files = {name: copy(text) for name, text in self.files.items()}
        files["tests.jsonl"] = "".join(self.lines(number)).encode()
        manifest = json.loads(files["manifest.json"])
        for artifact in manifest["artifacts"]:
            artifact["sha256"] = digest(files[artifact["path"]])
        files["manifest.json"] = json.dumps(manifest).encode()
        for name, data in files.items():
            (self.store / "evidence" / run_id / name).parent.mkdir(parents=True, exist_ok=True)
            (self.store / "evidence" / run_id / name).write_bytes(data)
        verdict = self.verdict | {"id": verdict_id, "run_id": run_id, "manifest_sha256": digest(files["manifest.json"])}
        (self.store / "runs" / f"{run_id}.json").write_bytes(copy(self.record))
        (self.store / "verdicts" / f"{verdict_id}.json").write_text(json.dumps(verdict))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--tests", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "shop"
        copier = Copier(root, options.runs, options.tests)
        for number in range(options.runs - 1):
            copier.add(number)
        timed(root, "reindex")
        print("| | Wall | CPU | Rows |\n|---|---|---|---|")
        for label in ("build the cache", "catch up by one run"):
            wall, cpu, answer = timed(root, "insight", "--query", "skipped_tests")
            print(f"| {label} | {wall:.2f} s | {cpu:.2f} s | {answer['count']} |", flush=True)
            if label == "build the cache":
                copier.add(options.runs - 1)
        worst = 0
        for question, query in QUESTIONS.items():
            walls, cpus, answers = zip(*(timed(root, "insight", question) for _ in range(options.rounds)), strict=True)
            if answers[0]["query"] != query:
                return f"{question} was answered by {answers[0]['query']}."
            wall, cpu = statistics.median(walls), statistics.median(cpus)
            print(f"| {question} | {wall:.2f} s | {cpu:.2f} s | {answers[0]['count']} |", flush=True)
            worst = max(worst, wall)
        size = sum(path.stat().st_size for path in (copier.store / "local/tests").iterdir())
        print(f"The cache takes {size / 1e6:.1f} MB.")
    return "A target is missed." if worst >= 1 else 0


if __name__ == "__main__":
    sys.exit(main())
