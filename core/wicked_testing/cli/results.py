"""The reply of every command that ends in verdicts."""

import sys
from collections.abc import Sequence
from typing import Any

from attrs import asdict

from wicked_testing.cli.output import EXIT_CODES, Reply
from wicked_testing.errors import WickedError
from wicked_testing.model.result import RunResult
from wicked_testing.pipeline.progress import Progress
from wicked_testing.plugins.registry import Registry
from wicked_testing.verdict.rules import worst


class Presenter:
    """Live and in colour on a terminal; Markdown at the end when piped."""

    def __init__(self, registry: Registry, as_json: bool) -> None:
        self._registry = registry
        self._terminal, self._as_json = None, as_json
        self._live = not as_json and sys.stdout.isatty()
        self.runs: list[RunResult] = []
        self.progress = Progress()
        if self._live:
            from wicked_testing.cli.terminal import Terminal

            self.progress = self._terminal = Terminal()

    def __enter__(self) -> "Presenter":
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal:
            self._terminal.stop()

    def add(self, run: RunResult) -> None:
        self.runs.append(run)
        self.progress.scenario_ended(run)

    def reply(self, error: WickedError | None = None, interrupted: bool = False, **more: Any) -> Reply:
        # What did not run is not proven.
        verdict = worst([*(run.verdict for run in self.runs), *(["INCONCLUSIVE"] if error or interrupted else [])])  # type: ignore[list-item]
        data = {"verdict": verdict, "runs": [describe_run(run) for run in self.runs if self._as_json], **more}
        return Reply(data, self._text, 130 if interrupted else 3 if error else EXIT_CODES[verdict], error)

    def _text(self) -> str:
        if self._terminal:
            self._terminal.summary(self.runs)
            return ""
        return self._registry.report("markdown", self.runs) if self.runs else ""


def describe_run(run: RunResult) -> dict[str, Any]:
    """Without what only `show` needs: an agent pays for every token that it reads."""
    data = asdict(run, filter=lambda field, _: field.name != "blocks")
    steps: Sequence[Any] = (data["setup"], *data["steps"], data["cleanup"])
    for step in filter(None, steps):
        step["checks"] = [check for check in step["checks"] if check["status"] != "PASS"]
    return data
