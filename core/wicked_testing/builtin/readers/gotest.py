"""The events of `go test -json`, streamed. A test with subtests counts only when it fails and none of them does."""

import json
import re
from collections.abc import Iterator
from typing import Any

from attrs import define, field

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, clean_message, milliseconds
from wicked_testing.builtin.readers.frames import LONGEST_TRACE, find_place

_Event = dict[str, Any]
_FIELD = r'"[A-Z]\w+": ?(?:"(?:[^"\\\n]|\\.)*+"|[\d.]+), ?'
_EVENT = re.compile(rf'^\{{(?:{_FIELD})*"Action": ?"(?:start|run|output|pass|fail|skip|build-\w+)"', re.M)
_FRAMING = re.compile(r"\s*(?:=== [A-Z]+ |--- (?:PASS|FAIL|SKIP): |(?:PASS|FAIL)$)")
# Before Go 1.24, this line is plain text among the events.
_NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")
_CACHED = re.compile(r"ok\s+\S+\s+\(cached\)")
_ENDS = ("pass", "fail", "skip")


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if file.xml_root or not _EVENT.search(file.head):
        return None
    tally = CaseCounter()
    for case in _Stream(tally).read(file):
        tally.add(case)
    return tally.report("gotest", lambda: _Stream(CaseCounter()).read(file))


@define
class _Running:
    """A test or a package that has not ended."""

    output: str = ""
    has_tests: bool = False
    has_failure: bool = False

    def add_output(self, text: str) -> None:
        if len(self.output) < LONGEST_TRACE and not _FRAMING.match(text):
            self.output += text


@define
class _Package(_Running):
    tests: dict[str, _Running] = field(factory=dict)


class _Stream:
    def __init__(self, tally: CaseCounter) -> None:
        self._tally = tally
        self._packages: dict[str, _Package] = {}
        self._builds: dict[str, _Running] = {}
        self._failed_builds: set[str] = set()  # that no package has named yet

    def read(self, file: ReportFile) -> Iterator[Case]:
        for number, line in enumerate(file.lines(), 1):
            if line.startswith("{"):
                yield from self._read_event(_parse(line, number))
            elif found := _NOT_BUILT.match(line):
                yield Case(found[1], "error", message=line)
        for name in self._packages:
            self._tally.problem(f"it is cut short: the package {name} has no result")
        for name in sorted(self._failed_builds):
            yield Case(name, "error", message=clean_message(self._builds[name].output))

    def _read_event(self, event: _Event) -> Iterator[Case]:
        action, name, test = event["Action"], event.get("Package", ""), event.get("Test")
        if action in ("build-output", "build-fail"):
            build = self._builds.setdefault(event["ImportPath"], _Running())
            if action == "build-fail":
                self._failed_builds.add(event["ImportPath"])
            elif not event["Output"].startswith("# "):
                build.add_output(event["Output"])
            return
        package = self._packages.setdefault(name, _Package())
        if action == "output":
            package.tests.get(test or "", package).add_output(event.get("Output", ""))
            if not test and _CACHED.match(event.get("Output", "")):
                self._tally.problem(f"the tests of {name} did not run: Go used its cache. Add -count=1")
        elif action == "run" and test:
            package.tests[test] = _Running()
        elif action in _ENDS and test:
            yield from _end_test(name, package, test, event)
        elif action in _ENDS:
            yield from self._end_package(name, event)

    def _end_package(self, name: str, event: _Event) -> Iterator[Case]:
        package = self._packages.pop(name)
        # A benchmark that passes has no event for its end.
        unfinished = [test for test in package.tests if not test.startswith("Benchmark")]
        if event["Action"] != "fail":
            for test in unfinished:
                self._tally.problem(f"{test} in {name} did not finish")
            return
        # A timeout or a crash ends the package in the middle of its tests.
        for test in reversed(unfinished):
            yield from _end_test(name, package, test, {"Action": "fail"})
        if not package.has_failure:
            build = event.get("FailedBuild", "")
            self._failed_builds.discard(build)
            message = clean_message(self._builds.get(build, package).output)
            file, line = find_place(message, name) or (None, None)
            yield Case(name, "error", False, file, line, message=message)


def _parse(line: str, number: int) -> _Event:
    try:
        event: _Event = json.loads(line)
    except ValueError:
        raise ValueError(f"it is cut short or damaged: line {number} is not an event of go test") from None
    return event


def _end_test(package_name: str, package: _Package, name: str, event: _Event) -> Iterator[Case]:
    test = package.tests.pop(name, _Running())
    failed = event["Action"] == "fail"
    package.has_failure |= failed
    # A subtest's own name can have a slash, so each start of the name may be a parent.
    for slash in re.finditer("/", name):
        if parent := package.tests.get(name[: slash.start()]):
            parent.has_tests = True
            parent.has_failure |= failed
    full_name = f"{package_name}::{name}" if package_name else name
    duration = milliseconds(event.get("Elapsed"), unit=1000)
    if failed and not test.has_failure:
        # Go names a file without its folder, so the place stays in the message.
        yield Case(full_name, "failed", duration_ms=duration, message=clean_message(test.output))
    elif not failed and not test.has_tests:
        yield Case(full_name, "passed" if event["Action"] == "pass" else "skipped", duration_ms=duration)
