"""Measures 200 MB JUnit files of several shapes, and prints the peak memory. Exits 1 when one takes 200 MB or more."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZE = LIMIT = 200_000_000
CASE = '<testcase classname="tests.big" name="test_{:08}"{}\n'
FAILURE = '><failure message="no">tests/big.py:3: in test</failure></testcase>'


def many(file, ending, attempts=1):
    count = SIZE // len(CASE.format(0, ending)) + 1
    file.write(f'<testsuite name="pytest" tests="{count - attempts + 1}">')
    file.writelines(CASE.format(max(number, attempts - 1), ending) for number in range(count))
    return count - attempts + 1


def huge_outputs(file):
    file.write('<testsuite tests="4">')
    for number, tag in enumerate(["system-out", "system-err", "failure", "error"]):
        before, after = ("<![CDATA[", "]]>") if number % 2 else ("", "")
        file.write(f'<testcase name="test_{number}"><{tag}>{before}')
        file.writelines("x" * 1000 for _ in range(SIZE // 4000))
        file.write(f"{after}</{tag}></testcase>")
    return 4


SHAPES = {
    "tiny passing cases": lambda file: many(file, "/>"),
    "tiny failing cases": lambda file: many(file, FAILURE),
    "tiny cases, one retried": lambda file: many(file, "/>", attempts=2),
    "four huge outputs": huge_outputs,
}


def measure(path):
    """The measures, and the command's peak resident memory in bytes."""
    command = [Path(sys.executable).with_name("wicked-testing"), "measure", "--json", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=path.parent) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(output)["reports"][0]["measures"], usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main():
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "junit.xml")
        for shape, write in SHAPES.items():
            with path.open("w") as file:
                tests = write(file)
                file.write("</testsuite>")
            started = time.monotonic()
            measures, peak = measure(path)
            missed |= peak >= LIMIT or measures.get("tests") != tests
            counted = f"{path.stat().st_size / 1e6:.0f} MB, {measures.get('tests')} of {tests} tests"
            print(f"{shape}: {counted}, peak {peak / 1e6:.0f} MB, {time.monotonic() - started:.0f} s", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
