"""Separate processes that play a role: an AI CLI, or any program as the reviewer."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from wicked_testing import verbose
from wicked_testing.errors import WickedError
from wicked_testing.model.hosts import ROLE_VARIABLE, Launch, Role
from wicked_testing.model.review import Review
from wicked_testing.model.text import shorten
from wicked_testing.pipeline.acceptance.packet import REQUEST, Packet
from wicked_testing.pipeline.acceptance.prompts import build_prompt
from wicked_testing.plugins.registry import Registry
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.program import Finished, run_program
from wicked_testing.source.git import without_hook_variables

_PROBE_SECONDS = 120


class Reviewer(Protocol):
    def review(self, packet: Packet, interrupts: Interrupts) -> Review: ...


def _environment() -> dict[str, str]:
    """Without what points back at the project."""
    return {name: value for name, value in without_hook_variables(os.environ).items() if name != "OLDPWD"}


def _trouble(done: Finished) -> str:
    if done.stopped or not done.exit_code:
        return done.stopped
    return f"exited {done.exit_code}: {shorten((done.stderr or done.stdout).strip(), 300)}".rstrip(": ")


class CommandReviewer:
    """A reviewer that is any command. It gets only the packet, but nothing stops it from looking elsewhere."""

    def __init__(self, command: str, base: Path, timeout: float) -> None:
        self._name, self._timeout = f"command: {command}", timeout

        def anchored(word: re.Match[str]) -> str:
            # It runs in the packet, and `python review.py` means the file beside the user.
            own = word[0] not in (REQUEST, "scenario.md", "plan.json") and os.path.isfile(base / word[0])  # noqa: PTH113
            return shlex.quote(str(base / word[0])) if own and re.search(r"[./]", word[0]) else word[0]

        self._command = re.sub(r"""'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'";|&<>()]+""", anchored, command)

    def review(self, packet: Packet, interrupts: Interrupts) -> Review:
        prompt = build_prompt("reviewer", packet.request)
        command = ["/bin/sh", "-c", self._command]
        verbose.log(f"the reviewer's command, in {packet.path}")
        done = run_program(command, Path(packet.path), _environment(), prompt, self._timeout, interrupts)
        trouble = _trouble(done)
        return Review(self._name, "advisory", done.stdout, trouble and f"The reviewer {trouble}")


class HostProcess:
    """Starts an AI CLI for each role."""

    def __init__(self, registry: Registry, name: str, timeout: float) -> None:
        self.name = name.strip().lower()
        self._registry, self._timeout = registry, timeout

    def require_usable(self, roles: tuple[Role, ...]) -> None:
        """Before anything runs: an old CLI may ignore a flag that isolation rests on."""
        helps: dict[tuple[str, ...], str] = {}
        for role in roles:
            with self._launch(role) as (launch, scratch):
                if not shutil.which(program := launch.command[0]):
                    raise WickedError(
                        "ERR_HOST_NOT_FOUND",
                        f"{program} is not on PATH.",
                        f"Install {self.name}, or choose another --host.",
                    )
                if launch.needed_flags and launch.help_command not in helps:
                    done = run_program(launch.help_command, scratch, _environment(), "", _PROBE_SECONDS, Interrupts())
                    helps[launch.help_command] = done.stdout + done.stderr
                shown = helps.get(launch.help_command, "")
                if lacking := [f for f in launch.needed_flags if not re.search(rf"{re.escape(f)}(?![\w-])", shown)]:
                    message = f"This {program} is too old: its help does not list {', '.join(lacking)}."
                    raise WickedError("ERR_HOST_TOO_OLD", message, f"Upgrade {self.name}: the {role} needs that flag.")

    def ask(self, role: Role, prompt: str, folder: Path, interrupts: Interrupts) -> Review:
        with self._launch(role) as (launch, _):
            command = [*launch.command, *([prompt] if launch.prompt_as_argument else [])]
            stdin = "" if launch.prompt_as_argument else prompt
            env = {**_environment(), **launch.env, ROLE_VARIABLE: role}
            verbose.log(f"the {role}, in {folder}: {shlex.join(launch.command)}")
            done = run_program(command, folder, env, stdin, self._timeout, interrupts)
        reply, trouble = "", _trouble(done)
        try:
            if not done.stopped:
                streams = {"stdout": done.stdout, "stderr": done.stderr}
                reply = self._registry.require("installers", self.name, "wicked_read_reply", str, **streams)
        except WickedError as error:
            trouble = f"failed: {shorten(error.message, 400)}"
        return Review(self.name, launch.isolation, reply, trouble and f"The {role} ({self.name}) {trouble}")

    def review(self, packet: Packet, interrupts: Interrupts) -> Review:
        return self.ask("reviewer", build_prompt("reviewer", packet.request), Path(packet.path), interrupts)

    @contextmanager
    def _launch(self, role: Role) -> Iterator[tuple[Launch, Path]]:
        with tempfile.TemporaryDirectory(prefix="wicked-host-") as name:
            scratch = Path(name).resolve()
            launch = self._registry.require(
                "installers", self.name, "wicked_launch", Launch, role=role, scratch=scratch
            )
            for relative, text in launch.files.items():
                (scratch / relative).parent.mkdir(parents=True, exist_ok=True)
                (scratch / relative).write_text(text, encoding="utf-8")
            yield launch, scratch
