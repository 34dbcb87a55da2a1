"""Runs a test binary so that its caller sees what it would have seen, and saves what its tests did."""

# ruff: noqa: PTH104, PTH109, PTH118, PTH123  # pathlib is slow to import.

import _signal  # type: ignore[import-not-found]  # `signal` takes as long to import as Python takes to start.
import marshal
import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

INSIDE = "WICKED_TESTING_IN_TEST_BINARY"
# Each is set while a test runs.
TEST_VARIABLES = (
    INSIDE,
    "WICKED_TESTING_INSIDE_RUNNER",
    "PYTEST_CURRENT_TEST",
    "JEST_WORKER_ID",
    "VITEST_WORKER_ID",
    "NODE_TEST_CONTEXT",
)
LONGEST_MESSAGE = 8000

Row = tuple[str, str, str, float | None, str, bool]  # the fields of a TestResult

_IGNORED_BY_PYTHON = (_signal.SIGPIPE, _signal.SIGXFSZ)
_PASSED_ON = (_signal.SIGHUP, _signal.SIGINT, _signal.SIGQUIT, _signal.SIGTERM)


class Job:
    """One start of a test binary."""

    def __init__(self, settings: str, locale: str, command: list[str]) -> None:
        self.command = command
        self.started = False
        self._time = time.time_ns()
        with open(settings, "rb") as file:
            saved = marshal.load(file)
        self.root: str = saved["root"]
        self.results: str = saved["results"]
        self.nested = any(os.environ.get(name) not in (None, was) for name, was in saved["outside"].items())
        self.filtered: bool = saved["filtered"] and not self.nested
        self.scratch: str = saved["scratch"]
        self.stops_at_failure: bool = saved["stop_at_failure"] and not self.nested
        self.files = set[str](saved["files"])
        self.names = set[str](saved["names"])
        # Python sets this variable for itself in the C locale.
        os.environ.pop("LC_CTYPE", None)
        if locale:
            os.environ["LC_CTYPE"] = locale
        os.environ[INSIDE] = self.results

    def from_root(self, path: str) -> str:
        """Empty for a file outside the project."""
        relative = os.path.relpath(os.path.realpath(path), self.root)
        return "" if relative.startswith("../") else relative

    def binary_has(self, text: bytes) -> bool:
        with open(self.command[0], "rb") as file:
            held = b""
            while chunk := file.read(1 << 18):
                if text in held + chunk:
                    return True
                held = chunk[-len(text) :]
        return False

    def run(self, arguments: list[str], readers: "dict[tuple[int, ...], Callable[[bytes], bytes]]") -> int:
        """Return the binary's exit code, which is negative for a signal.

        Each reader is given what the binary writes to its descriptors, then b"". It returns what to print.
        """
        pipes = {descriptors: os.pipe() for descriptors in readers}
        actions = [(os.POSIX_SPAWN_DUP2, pipes[each][1], target) for each in readers for target in each]
        binary = self.command[0]
        pid = os.posix_spawn(
            binary, [binary, *arguments], os.environ, file_actions=actions, setsigdef=_IGNORED_BY_PYTHON
        )
        self.started = True
        for number in _PASSED_ON:
            _signal.signal(number, lambda received, _: _pass_on(pid, received))
        for _, writing in pipes.values():
            os.close(writing)
        return _copy_until_exit(pid, {pipes[each][0]: (each[0], read) for each, read in readers.items()})

    def ask(self, arguments: list[str]) -> list[str]:
        """The lines that the binary prints for arguments that run no test."""
        reading, writing = os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
        pid = os.posix_spawn(self.command[0], [self.command[0], *arguments], os.environ, file_actions=actions)
        os.close(writing)
        with open(reading, encoding="utf-8", errors="replace") as file:
            lines = file.read().splitlines()
        if os.waitpid(pid, 0)[1]:
            raise ChildProcessError(arguments)
        return lines

    def save(self, folder: str, rows: list[Row], finished: bool) -> None:
        path = os.path.join(self.results, f"{self._time}-{os.getpid()}")
        try:
            with open(f"{path}.part", "wb") as file:
                marshal.dump((os.getcwd(), folder, rows, finished, self.nested), file)
            os.rename(f"{path}.part", f"{path}.done")
        except OSError:
            pass  # The console still tells what happened.


class Lines:
    """Cuts a stream into lines, each with its newline."""

    def __init__(self) -> None:
        self._held: list[bytes] = []

    def split(self, chunk: bytes) -> list[bytes]:
        self._held.append(chunk)
        if chunk and b"\n" not in chunk and len(self._held) < 1000:
            return []
        *whole, rest = b"".join(self._held).split(b"\n")
        lines = [line + b"\n" for line in whole]
        self._held = [rest] if whole else []
        return lines if whole or not rest else [rest]


def main(record: "Callable[[Job], int | None]") -> "NoReturn":
    """`record` returns the exit code, or None to have the binary run as if we were not here."""
    command, job, code = sys.argv[3:], None, None
    try:
        job = Job(sys.argv[1], sys.argv[2], command)
        code = record(job)
    except Exception:
        if job and job.started:
            raise
    for number in _IGNORED_BY_PYTHON:
        _signal.signal(number, _signal.SIG_DFL)
    if code is None:
        os.execv(command[0], command)
    if code < 0:
        if -code != _signal.SIGKILL:
            _signal.signal(-code, _signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)


def describe_exit(code: int) -> str:
    return f"the test binary was ended by signal {-code}" if code < 0 else f"the test binary exited with code {code}"


def write(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def _pass_on(pid: int, number: int) -> None:
    try:  # noqa: SIM105
        os.kill(pid, number)
    except ProcessLookupError:
        pass


def _copy_until_exit(pid: int, streams: "dict[int, tuple[int, Callable[[bytes], bytes]]]") -> int:
    status = None
    last_reads = 32  # enough for what a pipe can hold
    while streams and last_reads:
        ready = select.select(list(streams), [], [], 0.1 if status is None else 0)[0]
        for pipe in ready:
            target, read = streams[pipe]
            chunk = os.read(pipe, 1 << 16)
            try:
                write(target, read(chunk))
            except BrokenPipeError:
                chunk = b""  # The binary finds out as it would have: its own pipe closes.
            if not chunk:
                os.close(pipe)
                del streams[pipe]
        if status is not None:
            last_reads = last_reads - 1 if ready else 0
        elif (ended := os.waitpid(pid, os.WNOHANG))[0]:
            status = ended[1]
    for pipe, (target, read) in streams.items():
        # A process that a test left behind has the pipe open. It may go on printing, and nobody need wait for it.
        write(target, read(b""))
        actions = [(os.POSIX_SPAWN_DUP2, pipe, 0), (os.POSIX_SPAWN_DUP2, target, 1)]
        os.posix_spawn("/bin/sh", ["sh", "-c", "command -p cat"], {}, file_actions=actions)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1] if status is None else status)
