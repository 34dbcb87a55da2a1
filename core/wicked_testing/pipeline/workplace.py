"""The folder and the shell in which one scenario's steps run."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from wicked_testing.errors import WickedError
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.known_secrets import secret_variables
from wicked_testing.pipeline.test_recording import TestRecording
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.shell import Shell
from wicked_testing.source.git import without_hook_variables

DEPTH = "WICKED_TESTING_DEPTH"
DEEPEST = 5


def next_depth() -> int:
    depth = os.environ.get(DEPTH, "")
    if depth.isdecimal() and int(depth) >= DEEPEST:
        message = f"Scenarios have started other scenarios {DEEPEST} deep."
        raise WickedError("ERR_LIMIT", message, "A scenario probably runs itself: name the files that it should run.")
    return int(depth) + 1 if depth.isdecimal() else 1


class Workplace:
    """bash starts at once, so that it is ready by the first step. Leaving it a second time does nothing."""

    def __init__(
        self, scenario: Scenario, root: Path, interrupts: Interrupts, recording: TestRecording | None = None
    ) -> None:
        self.interrupts, self.recording = interrupts, recording or TestRecording(scenario, root)
        with ExitStack() as stack:
            if scenario.scratch:
                outer = stack.enter_context(TemporaryDirectory(prefix="wicked-", ignore_cleanup_errors=True))
                root = Path(outer, "project").resolve()  # One level down, so that what a page puts in `..` goes too.
                root.mkdir()
            env = {**without_hook_variables(os.environ), **scenario.env, DEPTH: str(next_depth()), "PWD": str(root)}
            env.pop("WICKED_TESTING_POSTGRES_URL", None)  # A step may print its environment.
            code = scenario.code
            shell = Shell(root, env, interrupts, secret_variables(code), self.recording.prepare)
            self.shell = stack.enter_context(shell)
            if code and not scenario.manual:
                shell.warm_up()
            self._opened = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()
