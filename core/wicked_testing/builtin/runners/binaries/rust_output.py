"""Reads what a Rust test binary prints."""

from wicked_testing.builtin.runners.binaries.process import LONGEST_MESSAGE, Lines

_OUTCOMES = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}


class RustOutput:
    """What tests print may be mixed into the lines about them. The list of failures and the totals come whole."""

    def __init__(self, names: set[str]) -> None:
        self._names = names
        self._stdout, self._stderr = Lines(), Lines()
        self._speaker = ""  # the test whose captured output is being shown
        self._panicked = ""
        self._captured: dict[str, str] = {}
        self._panics: dict[str, str] = {}
        self._in_failures = False
        self.outcomes: dict[str, str] = {}  # by each test's own line
        self.reasons: dict[str, str] = {}
        self.failed: set[str] = set()
        self.totals: tuple[int, ...] = ()  # passed, failed and ignored

    def read(self, chunk: bytes) -> bytes:
        for line in self._stdout.split(chunk):
            text = _plain(line)
            self._read_line(text)
            self._read_panic(text)
        return chunk

    def read_errors(self, chunk: bytes) -> bytes:
        for line in self._stderr.split(chunk):
            self._read_panic(_plain(line))
        return chunk

    def message(self, name: str) -> str:
        """The panic comes before whatever else the test printed."""
        return (self._panics.get(name) or self._captured.get(name, "")).strip()

    def _read_line(self, line: str) -> None:
        if line.startswith("test result: "):
            numbers = [int(word) for word in line.split() if word.isdecimal()]
            self.totals = tuple(numbers[:3])
        elif line in ("failures:", "successes:"):
            self._in_failures, self._speaker = line == "failures:", ""
            self.failed.clear()
        elif line.startswith("---- ") and line[5:].removesuffix(" stdout ----") in self._names:
            self._speaker = line[5:].removesuffix(" stdout ----")
        elif self._speaker:
            _append(self._captured, self._speaker, line)
        elif self._in_failures and line.startswith("    ") and line[4:] in self._names:
            self.failed.add(line[4:])
        elif line.startswith("test "):
            name, _, result = line[5:].partition(" ... ")
            name = name.removesuffix(" - should panic")
            word, _, reason = result.partition(", ")
            if name in self._names:
                self.totals = ()  # Any so far came from a program that a test ran.
                if word in _OUTCOMES:
                    self.outcomes[name], self.reasons[name] = _OUTCOMES[word], reason

    def _read_panic(self, line: str) -> None:
        if line.startswith("thread '") and " panicked at " in line:
            name = line.split("'")[1]
            self._panicked = self._speaker or (name if name in self._names else "")
            line = line[line.index("panicked at ") :]  # A thread's number differs in each run.
        elif line.startswith(("note: run with `RUST_BACKTRACE", "stack backtrace:", "---- ", "failures:", "test ")):
            self._panicked = ""
        elif line.startswith("note: panic did not contain"):
            self._panicked = self._speaker
        if self._panicked:
            _append(self._panics, self._panicked, line)


def _append(texts: dict[str, str], name: str, line: str) -> None:
    if len(texts.get(name, "")) < LONGEST_MESSAGE:
        texts[name] = f"{texts.get(name, '')}{line[:LONGEST_MESSAGE]}\n"


def _plain(line: bytes) -> str:
    first, *coloured = line.decode(errors="replace").rstrip("\r\n").replace("\x1b(B", "").split("\x1b[")
    return "".join([first, *(part.partition("m")[2] for part in coloured)]).replace("\x0f", "")
