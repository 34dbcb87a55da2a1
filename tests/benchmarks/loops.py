"""How much slower a shell loop is under the watcher. Exits 1 above ten times plain bash."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
PROGRAM = Path(sys.executable).with_name("wicked-testing")
LOOPS = {
    "Arithmetic only": "for ((i = 0; i < 50000; i++)); do if ((i % 2)); then sum=$((sum + i)); fi; done",
    "Tests and assignments": 'n=0; while [ $n -lt 50000 ]; do x="item $n"; n=$((n + 1)); done',
    "A program each time": "for i in $(seq 500); do basename /a/b; done",
}


def ratio(folder, code):
    began = time.perf_counter()
    subprocess.run(["bash", "-c", code], check=True, capture_output=True)
    plain = time.perf_counter() - began
    done = subprocess.run(
        [PROGRAM, "capture", "--init", "--json", "--", code], cwd=folder, check=True, capture_output=True
    )
    return json.loads(done.stdout)["runs"][0]["steps"][0]["duration_ms"] / 1000 / plain


def main():
    with tempfile.TemporaryDirectory() as folder:
        found = {name: statistics.median(ratio(folder, code) for _ in range(ROUNDS)) for name, code in LOOPS.items()}
    for name, times in found.items():
        print(f"| {name} | {times:.1f} |")
    return max(found.values()) > 10


if __name__ == "__main__":
    sys.exit(main())
