"""Reads what a verbose Go test binary prints, and works out what it would have printed without -v."""

from wicked_testing.builtin.runners.binaries.process import LONGEST_MESSAGE, Lines, Row, describe_exit

_MARK = b"\x16"  # With -test.v=test2json, it starts each of the testing package's own lines.
_INDENT = b"    "
_OUTCOMES = {b"--- PASS: ": "passed", b"--- FAIL: ": "failed", b"--- SKIP: ": "skipped"}
_WORST_FIRST = ("failed", "passed", "skipped")


class _Test:
    def __init__(self) -> None:
        self.log: list[bytes] = []  # as it is printed under the test's FAIL line
        self.paused = False
        self.subtests: set[str] = set()  # their outcomes


class GoOutput:
    """Subtests are folded into their test, as they are in the console's counts."""

    def __init__(self, marked: bool, quiet: bool) -> None:
        self._marked, self._quiet = marked, quiet
        self._lines = Lines()
        self._running: dict[bytes, _Test] = {}
        self._waiting: dict[bytes, tuple[str, float | None, bytes]] = {}
        self._current = b""
        self._in_log = False
        self._results: dict[bytes, tuple[str, float | None, bytes]] = {}
        self._last_failed = b""
        self._printed = b""  # by anything but the testing package, since its last line
        self._crash = b""
        self.begun = False
        self.ended = False

    def read(self, chunk: bytes) -> bytes:
        shown = b"".join(map(self._read_line, self._lines.split(chunk)))
        return shown if self._quiet else chunk

    def rows(self, package: str, code: int) -> list[Row]:
        self._close_waiting_tests()
        cause = self._crash or self._printed
        if code and self._last_failed and self._crash:
            self._add_to_last_failure(self._crash)
        for name, test in self._running.items():
            if code and b"/" not in name and not test.paused:
                message = b"".join(test.log) + cause + describe_exit(code).encode()
                self._results[name] = ("failed", None, message)
        rows: list[Row] = [
            (f"{package}.{_text(name)}", outcome, "", time, _text(message), False)
            for name, (outcome, time, message) in self._results.items()
        ]
        if code and all(row[1] != "failed" for row in rows):
            rows.append((package, "failed", "", None, _text(cause + describe_exit(code).encode()), True))
        return rows

    def _read_line(self, line: bytes) -> bytes:
        if self._waiting and not (line.startswith(_INDENT) and line.lstrip()[:10] in _OUTCOMES):
            self._close_waiting_tests()
        start = self._find_own_text(line)
        if start < 0:
            return self._read_output(line)
        before = self._read_output(line[:start]) if start else b""
        shown = self._read_own_text(line[start:].removeprefix(_MARK))
        if shown is None:
            return before + self._read_output(line[start:])
        self._in_log = False
        return before + shown

    def _find_own_text(self, line: bytes) -> int:
        """It follows on the same line when a test has printed something without a newline."""
        if self._marked:
            return line.rfind(_MARK)
        if line.endswith((b"PASS\n", b"FAIL\n")) and not self._running:
            return len(line) - len(b"PASS\n")
        if _is_log(line) or (self._in_log and line.startswith(_INDENT * 2)):
            return -1
        return max(line.rfind(b"=== "), line.rfind(b"--- "))

    def _read_own_text(self, text: bytes) -> bytes | None:
        if text in (b"PASS\n", b"FAIL\n"):
            self._add_to_last_failure(self._printed if self._last_failed.startswith(b"Example") else b"")
            self.ended, self._current, self._last_failed, self._printed, self._crash = True, b"", b"", b"", b""
            return text
        if text.startswith(b"=== "):
            word, _, name = text[4:].rstrip().partition(b" ")
            return b"" if self._change_test(word, name.strip()) else None
        if text[:10] in _OUTCOMES:
            name, _, time = text[10:].rstrip().rpartition(b" (")
            return self._end_test(name, _OUTCOMES[text[:10]], _milliseconds(time), text)
        return None

    def _change_test(self, word: bytes, name: bytes) -> bool:
        if word == b"RUN":
            # Tests start one at a time, so any other start is the output of a program that a test runs.
            if not self._marked and not self._parent_of(name) and self._is_busy():
                return False
            # An example says what it got after its FAIL line.
            self._add_to_last_failure(self._printed if self._last_failed.startswith(b"Example") else b"")
            self._running[name] = _Test()
            self.begun, self.ended, self._last_failed, self._printed, self._crash = True, False, b"", b"", b""
        elif word in (b"PAUSE", b"CONT") and name in self._running:
            self._running[name].paused = word == b"PAUSE"
        elif word != b"NAME":
            return self._marked
        self._current = name
        return True

    def _is_busy(self) -> bool:
        # The newest is looked at first, as thousands of older ones may be paused.
        return any(not test.paused for _, test in zip(range(100), reversed(self._running.values()), strict=False))

    def _end_test(self, name: bytes, outcome: str, time: float | None, line: bytes) -> bytes | None:
        if name not in self._running:
            return None
        if self._marked:
            return self._close_test(name, outcome, time, line)
        self._waiting[name] = (outcome, time, line)
        return b""

    def _close_waiting_tests(self) -> None:
        """Plain -v gives a test's result before those of its subtests."""
        for name in sorted(self._waiting, key=lambda each: -each.count(b"/")):
            self._close_test(name, *self._waiting.pop(name))

    def _close_test(self, name: bytes, outcome: str, time: float | None, line: bytes) -> bytes:
        test, parent = self._running.pop(name), self._parent_of(name)
        if outcome == "passed" and test.subtests == {"skipped"}:
            outcome = "skipped"
        if not parent:
            self._keep(name, outcome, time, test)
            return b"".join([line, *test.log]) if outcome == "failed" else b""
        self._running[parent].subtests.add(outcome)
        if outcome == "failed":
            self._running[parent].log += [_INDENT + each for each in (line, *test.log)]
        return b""

    def _keep(self, name: bytes, outcome: str, time: float | None, test: _Test) -> None:
        """With -count, a test ends several times."""
        self._last_failed, self._printed = name if outcome == "failed" else b"", b""
        earlier = self._results.get(name)
        if not earlier or _WORST_FIRST.index(outcome) < _WORST_FIRST.index(earlier[0]):
            self._results[name] = (outcome, time, b"" if outcome == "passed" else b"".join(test.log)[:LONGEST_MESSAGE])

    def _add_to_last_failure(self, text: bytes) -> None:
        if text:
            outcome, time, message = self._results[self._last_failed]
            self._results[self._last_failed] = (outcome, time, message + text)

    def _parent_of(self, name: bytes) -> bytes:
        while name := name.rpartition(b"/")[0]:
            if name in self._running:
                break
        return name

    def _read_output(self, line: bytes) -> bytes:
        test = self._running.get(self._current)
        self._in_log = bool(test) and (_is_log(line) or (self._in_log and line.startswith(_INDENT * 2)))
        if test and self._in_log:
            test.log.append(line)
            return b""
        if (self._crash or line.startswith((b"panic: ", b"fatal error: "))) and len(self._crash) < LONGEST_MESSAGE:
            self._crash += line
        if len(self._printed) < LONGEST_MESSAGE:
            self._printed += line
        return line


def _is_log(line: bytes) -> bool:
    """Whether it looks like "    cart_test.go:12: text"."""
    if not line.startswith(_INDENT) or line[4:5] == b" ":
        return False
    file, _, number = line[4:].partition(b": ")[0].rpartition(b":")
    return number.isdigit() and (b"." in file or file == b"???")


def _milliseconds(text: bytes) -> float | None:
    try:
        return round(float(text.removesuffix(b"s)")) * 1000, 3)
    except ValueError:
        return None


def _text(data: bytes) -> str:
    text = data[:LONGEST_MESSAGE].decode(errors="replace")
    return "\n".join(line.removeprefix("    ") for line in text.splitlines()).strip()
