"""Times writing the HTML report of 10,000 sealed runs, and opening it in Chromium. Exits 1 when a target is missed."""

import argparse
import hashlib
import json
import os
import random
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import uuid
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

RUNS = 10_000
SCENARIOS = 50
MOST_BYTES = 10_000_000
MOST_SECONDS = 2.0
SELECTIONS = {"each scenario's latest run": [], "--since, all selected": ["--since", "2000-01-01"]}
CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
SCENARIO = """## Step 1: Open the basket

```bash
seq 300
```

## Step 2: Add it up

```bash
cat total
```

**Assert**: stdout EQUALS "42"
"""


def timed(root, *arguments):
    programs = Path(sys.executable).parent
    env = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(root.parent), "LANG": "C.UTF-8"}
    began = time.perf_counter()
    done = subprocess.run([programs / "wicked-testing", *arguments], cwd=root, env=env, capture_output=True, text=True)
    if done.returncode > 1 or "warning" in done.stderr:
        sys.exit(f"{arguments} in {root}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - began


def png(side, seed=0):
    """Noise, so that it takes three bytes a pixel."""
    chance = random.Random(seed)
    pixels = b"".join(b"\0" + chance.randbytes(3 * side) for _ in range(side))
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(pixels), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def sha(data):
    return hashlib.sha256(data).hexdigest()


def build(root, runs=RUNS):
    """A year of sealed copies of a real pass and a real failure. Each has its own output; a failure has an image."""
    (root / "scenarios").mkdir(parents=True)
    (root / "scenarios/case-00.md").write_text(SCENARIO)
    timed(root, "setup", "--project", "shop")
    for total in ("42", "41"):
        (root / "total").write_text(total)
        timed(root, "run", "scenarios")
    store, chance = root / ".wicked-testing", random.Random(runs)

    def take(table):
        records = [json.loads(path.read_bytes()) for path in (store / table).glob("*.json")]
        for record in records:
            (store / table / f"{record['id']}.json").unlink()
        return records

    def put(table, record):
        (store / table / f"{record['id']}.json").write_text(json.dumps(record))

    def new_id():
        return str(uuid.UUID(int=chance.getrandbits(128), version=4))

    (scenario,), verdicts, models = take("scenarios"), {v["run_id"]: v for v in take("verdicts")}, {}
    for run in take("runs"):
        folder = store / "evidence" / run["id"]
        files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        models[run["status"]] = run, files
        shutil.rmtree(folder)
    cases = [scenario | {"id": new_id(), "name": f"case-{number:02}"} for number in range(SCENARIOS)]
    for case in cases:
        put("scenarios", case | {"source_path": f"scenarios/{case['name']}.md"})
    first = datetime.now(UTC) - timedelta(days=365)
    for number in range(runs):
        case, failed, run_id = cases[number % SCENARIOS], chance.random() < 0.07, new_id()
        run, files = models["failed" if failed else "passed"]
        began = (first + timedelta(days=365 * number / runs)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        swaps = {run["id"]: run_id, scenario["id"]: case["id"], run["started_at"]: began, "case-00": case["name"]}
        files = {name: swapped(data, swaps) for name, data in files.items()}
        files["artifacts/step-1.stdout.txt"] += run_id.encode()
        if failed:
            files["artifacts/step-2.page.png"] = png(100, number)
        seal = write_sealed(store / "evidence" / run_id, files)
        put("runs", json.loads(swapped(json.dumps(run).encode(), swaps)))
        put("verdicts", verdicts[run["id"]] | {"id": new_id(), "run_id": run_id, "manifest_sha256": seal})
    timed(root, "reindex")


def swapped(data, swaps):
    for old, new in swaps.items():
        data = data.replace(old.encode(), new.encode())
    return data


def write_sealed(folder, files):
    manifest = json.loads(files.pop("manifest.json"))
    manifest["artifacts"] = [{"path": name, "bytes": len(data), "sha256": sha(data)} for name, data in files.items()]
    files["manifest.json"] = json.dumps(manifest).encode()
    (folder / "artifacts").mkdir(parents=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return sha(files["manifest.json"])


def seconds_to_open(browser, path):
    """From the start of navigation, in a new profile, until the overview has been painted."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("a.row")
        painted = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
        return page.evaluate(painted) / 1000


def main():
    from playwright.sync_api import sync_playwright

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the large store here, and use one already built")
    parser.add_argument("--rounds", type=int, default=5, help="how many times each report is opened")
    options, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root, report = (options.folder or Path(scratch)).resolve() / f"sealed-{RUNS}", Path(scratch, "report.html")
        if not root.exists():
            build(root)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        print(f"| Of {RUNS:,} runs | Writing | Size | Opening: median | Slowest |\n|---|---|---|---|---|")
        for name, flags in SELECTIONS.items():
            writing, size = timed(root, "report", "-o", report, *flags), report.stat().st_size
            times = [seconds_to_open(browser, report) for _ in range(options.rounds)]
            median = statistics.median(times)
            print(
                f"| {name} | {writing:.1f} s | {size / 1e6:.1f} MB | {median:.2f} s | {max(times):.2f} s |", flush=True
            )
            missed |= size >= MOST_BYTES or median >= MOST_SECONDS
    return "A target is missed." if missed else 0


if __name__ == "__main__":
    sys.exit(main())
