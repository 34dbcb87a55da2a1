"""Times a step that prints a log of 10 MB and of 100 MB. Give other wicked-testing programs to compare them too."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
SECRETS = {"API_TOKEN": "made-up-0123456789", "DB_PASSWORD": "zq81xv7Lp02mmade"}


def write_log(path, megabytes, header=""):
    numbers, size = random.Random(1), 0
    with path.open("w") as file:
        while size < megabytes * 10**6:
            request = f"GET https://shop.example/api/orders/{numbers.randint(1, 10**6)}?page=2 status=200"
            extra = header.format(numbers.getrandbits(128))
            size += file.write(f"12:00:01 INFO {request} cache_key=o7 id {numbers.getrandbits(64):x}{extra}\n")


def seconds(program, folder, log, variables):
    project = Path(tempfile.mkdtemp(dir=folder))
    env = {"PATH": os.defpath, "HOME": str(folder), **variables}
    started = time.perf_counter()
    subprocess.run(
        [program, "capture", "--init", "--", "cat", log], cwd=project, env=env, check=True, capture_output=True
    )
    taken = time.perf_counter() - started
    shutil.rmtree(project)
    return taken


def main():
    programs = [Path(sys.executable).with_name("wicked-testing"), *sys.argv[1:]]
    kinds = (
        ("no secret", "", {}),
        ("two secret variables", "", SECRETS),
        ("an Authorization header on every line", " Authorization: Bearer {:x}", {}),
        ("`token=` on every line", " token={:x}", {}),
    )
    with tempfile.TemporaryDirectory() as folder:
        for label, header, variables in kinds:
            for megabytes in (10, 100):
                write_log(log := Path(folder, "log"), megabytes, header)
                rounds = [[seconds(each, folder, log, variables) for each in programs] for _ in range(ROUNDS)]
                medians = " | ".join(f"{statistics.median(times):.2f} s" for times in zip(*rounds, strict=True))
                print(f"| {megabytes} MB, {label} | {medians} |", flush=True)


if __name__ == "__main__":
    main()
