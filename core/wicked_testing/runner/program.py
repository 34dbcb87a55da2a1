"""Runs one other program, such as a reviewer, and leaves nothing of it behind."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from wicked_testing.runner import processes
from wicked_testing.runner.interrupts import Interrupts

_LARGEST_REPLY = 32 << 20


class Finished(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str
    stopped: str  # why we ended it, if we did


def run_program(
    command: Sequence[str], folder: Path, env: Mapping[str, str], stdin: str, timeout: float, interrupts: Interrupts
) -> Finished:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        family = processes.Family()
        family.adopt_orphans()
        try:
            env = {**env, "PWD": str(folder), processes.MARKER: family.mark}
            process = subprocess.Popen(
                command, cwd=folder, env=env, stdin=given, stdout=out, stderr=errors, start_new_session=True
            )
            family.add(process)
            stopped = _wait(process, timeout, interrupts, (out, errors))
        except OSError as error:
            return Finished(127, "", "", f"could not be started: {error}")
        finally:
            family.close()
        return Finished(process.wait(), _text(out), _text(errors), stopped)


def _wait(process: subprocess.Popen[bytes], timeout: float, interrupts: Interrupts, files: Sequence[IO[bytes]]) -> str:
    deadline = time.monotonic() + timeout
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if any(os.fstat(file.fileno()).st_size > _LARGEST_REPLY for file in files):
            return "printed more than 32 MB"
        if process.returncode is not None:
            return ""
        if interrupts.count:
            return "was interrupted"
        if time.monotonic() > deadline:
            return f"timed out after {timeout:g} s"


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_LARGEST_REPLY).decode(errors="replace")
