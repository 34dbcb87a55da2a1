"""One long-lived bash for a scenario. When a block ends it, the next block gets a new one with the saved state."""

import fcntl
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Literal, NamedTuple, Self

from wicked_testing.errors import WickedError
from wicked_testing.model.observation import Observation
from wicked_testing.model.scenario import Block
from wicked_testing.model.subject import Subject
from wicked_testing.runner import bash_commands, processes
from wicked_testing.runner.capture import Capture
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.scripts import read_unwatched, take_watched
from wicked_testing.runner.state import Declarations, ShellState, parse_variables
from wicked_testing.runner.trace import Trace
from wicked_testing.shell_syntax.plain import lone_program

Ending = Literal["finished", "timed-out", "interrupted"]

# What a saved state holds. Other names, such as `app.port`, only pass through bash.
_SAVED_NAME = re.compile(r"[A-Za-z_]\w*|BASH_FUNC_.*", re.ASCII)
# Up to here, empty lines before a block make bash's own messages name the scenario's line.
_MOST_PADDING = 2000
_LONGEST_TICK = 0.02
_MEMORY = "/dev/shm"
_SCRATCH = ".wicked-"  # Hidden, so that it outlives a step's `rm -rf "$TMPDIR"/*`.


class Ran(NamedTuple):
    observation: Observation
    ending: Ending
    duration_ms: int


def find_bash() -> str:
    if bash := shutil.which("bash"):
        return bash
    raise WickedError("ERR_NO_BASH", "bash is not on PATH.", "Install bash; on Windows, use WSL.")


def _out_of_the_way(descriptor: int) -> int:
    """Scripts use the low descriptors for themselves."""
    moved = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 120)
    os.close(descriptor)
    return moved


def _scratch_folder() -> Path:
    """In memory where there is plenty: it holds only scripts and pipes, and a disk is slow to make and remove them."""
    with suppress(OSError):
        if "TMPDIR" not in os.environ and shutil.disk_usage(_MEMORY).free > 1 << 29:
            return Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=_MEMORY))
    return Path(tempfile.mkdtemp(prefix=_SCRATCH))


class Shell:
    def __init__(
        self,
        root: Path,
        env: Mapping[str, str],
        interrupts: Interrupts,
        followed: Sequence[str] = (),
        prepare: Callable[[Path, Mapping[str, str]], Mapping[str, str]] | None = None,
    ) -> None:
        """`on_variable` is told of every value that a variable in `followed` ever has, and of others' last values."""
        self._bash, self._followed = find_bash(), followed
        self._root, self._env, self._interrupts = root, env, interrupts
        self.on_variable: Callable[[str, str], None] = lambda name, value: None
        self.folder = _scratch_folder()
        self._prepare = prepare  # given the scratch folder, it adds to the environment
        self._family = processes.Family(self.folder)
        self._capture = Capture(self.folder)
        self._process: subprocess.Popen[bytes] | None = None
        self._state: ShellState | None = None
        self._sources: dict[str, Block] = {}
        self._offsets: dict[str, int] = {}
        self._declarations = Declarations()
        self._closed = self._starting = False
        self._trace = Trace(self._offsets, self._note_variables, self.folder)
        self._answer = b""
        self._answers = self._pipe(self._hear)
        self._traces = self._pipe(lambda data: self._trace.feed(data))
        self._saved = _out_of_the_way(os.open(self.folder / "state", os.O_RDWR | os.O_CREAT | os.O_APPEND))
        (self.folder / "state").unlink()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self.stop()
        self._capture.close()
        for descriptor in (self._answers, self._traces, self._saved):
            os.close(descriptor)
        shutil.rmtree(self.folder, ignore_errors=True)

    def warm_up(self) -> None:
        """Let bash start while the caller does something else."""
        self._start()

    def stop(self) -> None:
        """End the shell and all that it started. What was recorded can still be read."""
        if self._process and self._process.stdin:
            self._process.stdin.close()
            if not self._process.poll():
                self._process.kill()
            self._process.wait()
        self._process = None
        self._family.close(self._capture.pump)

    @property
    def directory(self) -> Path:
        return Path(os.fsdecode(self._state.directory)) if self._state and self._state.directory else self._root

    @property
    def variables(self) -> Mapping[str, str]:
        return dict(parse_variables(self._state.variables)) if self._state else self._env

    @property
    def background_output(self) -> Subject:
        return self._capture.background.subject()

    def file_time(self, distinct: bool) -> int:
        """Now, by the clock that dates files. It moves in ticks, and a `distinct` time waits for the next."""
        self.folder.touch()
        first = now = self.folder.stat().st_mtime_ns
        deadline = time.monotonic() + _LONGEST_TICK
        while distinct and now == first and time.monotonic() < deadline:
            time.sleep(0.001)
            self.folder.touch()
            now = self.folder.stat().st_mtime_ns
        return now

    def listen(self, on_output: Callable[[bytes], None]) -> None:
        """Pass on what blocks print, as it comes and not masked."""
        self._capture.on_output = on_output

    def idle(self, seconds: float) -> None:
        """Wait, without letting a server block on its output."""
        self._capture.pump(seconds)

    def has_command(self, name: str) -> bool:
        return self._ask(f"builtin command -v -- {quote(name)} >/dev/null") == 0

    def parse_messages(self, code: str) -> str:
        """What bash says of `code`, running none of it. Line 2 of the messages is its first line."""
        script, messages = self.folder / "parse", self.folder / "messages"
        script.write_bytes(f"set -n\n{code}\n".encode())
        self._ask(bash_commands.check_syntax(script, messages))
        return messages.read_text(errors="replace").replace(f"{script}: ", "")

    def run(self, block: Block, timeout: float) -> Ran:
        process, folder = self._alive(), self.directory
        watching = self._needs_watching(block)
        script = self._write(block, watching)
        self._trace = Trace(self._offsets, self._note_variables, self.folder)
        earlier, started = processes.all_ids(), time.monotonic()
        self._capture.begin()
        self._send(bash_commands.run_script(script, watching, block.code))
        ending, status = self._wait(process, started + timeout)
        state = self._take_state() if watching and ending == "finished" else None
        if state and (traps := state.own_traps()) and process.poll() is None:
            self._send(bash_commands.drop_traps(traps, state.flags, status))
            ending, status = self._wait(process, started + timeout)
        if ending != "finished":
            self._family.end_since(earlier, process.pid, self._capture.pump)
            # Cleanup needs what the block had set by then, such as the name of its scratch folder.
            state = self._take_state() or state
        self._state = state or self._state
        script.unlink(missing_ok=True)  # The folder is listed after each block, so it must not grow.
        duration_ms = round((time.monotonic() - started) * 1000)
        stdout, stderr = self._capture.end()
        watched = (not state or state.watched or ending != "finished") and not self._trace.overflowed
        seen = Observation(
            *(block, status, stdout, stderr, (), self._trace.transitions, self._sources, watched),
            scripts=tuple(take_watched(self.folder)),
            unwatched=tuple(read_unwatched(block.code, folder)) if block.kind == "bash" else (),
        )
        return Ran(self._trace.with_statuses(seen) if watching else seen, ending, duration_ms)

    def _needs_watching(self, block: Block) -> bool:
        name = lone_program(block.code)
        if not name or name == "curl":  # Only the watcher sees the status that the server gave.
            return True
        if self._state:
            return os.fsencode(f"{name} ()") in self._state.functions
        return "BASH_ENV" in self._env or any(variable.startswith("BASH_FUNC_") for variable in self._env)

    def _write(self, block: Block, watching: bool) -> Path:
        padding = min(max(block.line - 1, 1), _MOST_PADDING)
        script = self._register(block, padding)
        code = block.code
        if watching and re.search(r"[<>]\(", code) and self._ask("((BASH_VERSINFO > 3))"):
            code = bash_commands.with_watched_substitutions(code)
        script.write_bytes(bash_commands.build_script(code, padding, watching))
        return script

    def _register(self, block: Block, padding: int) -> Path:
        name = f"block-{len(self._sources) + 1}"
        self._sources[name], self._offsets[name] = block, block.line - 1 - padding
        return self.folder / name

    def _alive(self) -> subprocess.Popen[bytes]:
        self._family.adopt_orphans()
        process = self._process if self._process and self._process.poll() is None else self._start()
        self._await_start(process)
        return process

    def _await_start(self, process: subprocess.Popen[bytes]) -> None:
        if self._starting:
            self._await_answer(process)
            self._starting = False

    def _start(self) -> subprocess.Popen[bytes]:
        if self._process and self._process.stdin:
            self._process.stdin.close()
        if self._prepare:
            self._env, self._prepare = self._prepare(self.folder, self._env), None
        env = {name: value for name, value in self._env.items() if not (self._state and _SAVED_NAME.fullmatch(name))}
        env[processes.MARKER] = self._family.mark
        # If the saved directory is gone, a later `rm -r ./*` must not find itself in the project.
        start = Path(tempfile.mkdtemp(dir=self.folder)) if self._state else self._root
        self._process = subprocess.Popen(
            [self._bash, "--noprofile", "--norc", "-s"],
            cwd=start,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            pass_fds=(self._answers, self._traces, self._saved),
            start_new_session=True,
        )
        self._family.add(self._process)
        restore = self._restoring(self._state) if self._state else ""
        self._send(
            restore
            + bash_commands.start_watcher(
                self.folder, self._root, self._traces, self._saved, self._answers, self._followed
            )
        )
        self._starting = True
        if self._state:
            self._await_start(self._process)
            (self.folder / "variables").unlink()
            start.rmdir()
        return self._process

    def _restoring(self, state: ShellState) -> str:
        variables = self.folder / "variables"
        variables.write_bytes(state.restoring_variables())
        functions = self._register(Block("bash", state.functions.decode(errors="replace"), 2), 1)
        functions.write_bytes(b"\n" + state.functions)
        return bash_commands.restore_state(variables, functions)

    def _send(self, lines: str) -> None:
        self._answer = b""
        assert self._process and self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(os.fsencode(lines))

    def _ask(self, command: str) -> int:
        process = self._alive()
        self._send(bash_commands.with_answer(command))
        return self._await_answer(process)

    def _await_answer(self, process: subprocess.Popen[bytes]) -> int:
        while not self._answer.endswith(b"\n"):
            self._capture.pump(0.01)
            if process.poll() is not None and not self._answer:
                raise WickedError("ERR_NO_BASH", f"{self._bash} ended by itself.", "Check BASH_ENV and your bash.")
        return int(self._answer)

    def _wait(self, process: subprocess.Popen[bytes], deadline: float) -> tuple[Ending, int]:
        interrupts = self._interrupts.count
        while not self._answer.endswith(b"\n"):
            self._capture.pump(0.01)
            if process.poll() is not None and not self._answer:
                return "finished", process.returncode if process.returncode >= 0 else 128 - process.returncode
            if self._interrupts.count > interrupts:
                return "interrupted", 130
            if time.monotonic() > deadline and not self._answer:
                return "timed-out", 124
        return "finished", int(self._answer)

    def _take_state(self) -> ShellState | None:
        state = ShellState.parse(os.pread(self._saved, os.fstat(self._saved).st_size, 0))
        os.ftruncate(self._saved, 0)
        if state:
            self._note_variables(state.variables)
        return state

    def _note_variables(self, declarations: bytes) -> None:
        for name, value in self._declarations.new_in(declarations):
            self.on_variable(name, value)

    def _hear(self, data: bytes) -> None:
        self._answer += data

    def _pipe(self, reader: Callable[[bytes], None]) -> int:
        reading, writing = os.pipe()
        self._capture.listen(reading, reader)
        return _out_of_the_way(writing)
