"""Live progress and colour, for a person at a terminal."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Self

from rich.console import Console
from rich.padding import Padding
from rich.status import Status
from rich.text import Text

from wicked_testing.model.result import RunResult, StepResult
from wicked_testing.model.text import inline, one_line, plural, printable, shorten
from wicked_testing.pipeline.progress import Progress

_MOST_TESTS = 10
_LOOKS = {
    "PASS": ("✓", "green"),
    "FAIL": ("✗", "red"),
    "INCONCLUSIVE": ("?", "yellow"),
    "PARTIAL": ("-", "cyan"),
    "SKIPPED": ("-", "cyan"),
    "MANUAL": ("-", "cyan"),
    "UNPROVEN": ("-", "cyan"),
}


class _Activity:
    """What stands beside the spinner: a title, how long it has stood, and the last line of output."""

    def __init__(self) -> None:
        self.title, self.line, self.since = "", "", time.monotonic()

    def __rich__(self) -> Text:
        seconds = int(time.monotonic() - self.since)
        detail = f"  {seconds // 60}:{seconds % 60:02}  {self.line}" if seconds else ""
        parts = (inline(one_line(self.title, 40) if self.line else self.title), (printable(detail), "dim"))
        return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")


class Terminal(Progress):
    is_live = True

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._activity = _Activity()
        self._spinner = Status(self._activity, console=self._console)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        self._spinner.stop()

    def scenario_started(self, name: str) -> None:
        self._say(0, (name, "bold"))

    def step_started(self, name: str) -> None:
        self._activity.title = ""
        self.waiting(name)

    def step_printed(self, line: str) -> None:
        self._activity.line = line.strip()[:200]

    def waiting(self, what: str) -> None:
        if what != self._activity.title:
            super().waiting(what)
            self._activity.title, self._activity.line, self._activity.since = what, "", time.monotonic()
        self._spinner.start()

    def step_ended(self, name: str, status: str, duration_ms: int) -> None:
        self._spinner.stop()
        mark, colour = _LOOKS[status]
        word = "" if status == "PASS" else f"  {status}"
        self._say(2, (f"{mark} ", colour), (name, ""), (word, colour), (f"  {duration_ms / 1000:.2f}s", "dim"))

    def scenario_ended(self, run: RunResult) -> None:
        self._spinner.stop()
        for test in run.failed_tests[:_MOST_TESTS]:
            self._say(2, (f"✗ {test.name}", "bold red"), ("  could not be loaded" if test.broken else "", "red"))
            if test.message:
                self._say(6, ("\n".join(shorten(test.message, 600).splitlines()[:6]), ""), block=True)
        for step in run.sections:
            self._explain(run, step)
        self._say(2, (f"tests: {run.tests or 'none recognised'}", "" if run.tests else "dim"))
        self._review(run)
        if run.unreviewed:
            self._say(2, (f"{plural(run.unreviewed, 'question')} that code cannot decide:", "yellow"))
            for question in run.open_questions:
                self._say(4, (f"{run.scenario_path}:{question.line}  ", "dim"), (question.text, ""))
        for note in run.notes:
            self._say(2, (f"note: {note}", "yellow"))
        explained = any(step.details and step.details in run.reason for step in run.sections)
        colour = _LOOKS[run.verdict][1]
        reason = "" if explained else f" {run.reason}"
        self._say(2, (f" {run.verdict} ", f"bold reverse {colour}"), (reason, ""), (f"  run {run.run_id[:8]}", "dim"))
        self._console.print()

    def summary(self, runs: Sequence[RunResult]) -> None:
        if len(runs) > 1:
            counts = Counter(run.verdict for run in runs).most_common()
            totals = [(f"  {count} {verdict}", _LOOKS[verdict][1]) for verdict, count in counts]
            self._say(0, (f"{len(runs)} scenarios:", "bold"), *totals)
            for run in runs:
                if run.verdict != "PASS":
                    self._say(2, (f"{run.verdict} ", _LOOKS[run.verdict][1]), (run.scenario, ""))

    def _review(self, run: RunResult) -> None:
        for criterion in run.criteria if run.accepted else ():
            mark, colour = _LOOKS[criterion.status]
            self._say(2, (f"{mark} {criterion.id} ", colour), (criterion.text, ""))
            for cited in criterion.evidence:
                self._say(6, (cited, "dim"))
        for answer in run.answers:
            mark, colour = _LOOKS[answer.verdict]
            self._say(2, (f"{mark} {answer.id} ", colour), (answer.reason, ""), (f"  {answer.cause or ''}", colour))
            for quote in answer.quotes:
                self._say(6, (f"{quote.file}: “{quote.text}”", "dim"))
        if run.answers:
            self._say(2, (f"reviewed by {run.reviewer}; isolation {run.isolation}", "dim"))

    def _explain(self, run: RunResult, step: StepResult) -> None:
        place = run.scenario_path or run.scenario
        for check in step.checks:
            if check.status != "PASS":
                self._console.print()
                self._say(2, (f"{place}:{check.line}", f"bold {_LOOKS[check.status][1]}"), (f"  {step.name}", "dim"))
                self._say(
                    4, ("expected  ", "dim"), (check.expected.replace("\n", "\n" + " " * 10), "green"), block=True
                )
                self._say(4, ("found     ", "dim"), (check.found.replace("\n", "\n" + " " * 10), "red"), block=True)
        for doubt in step.doubts:
            self._console.print()
            self._say(2, (f"{place}:{doubt.line or step.line}", "bold yellow"), (f"  {doubt.kind}", "yellow"))
            self._say(4, (doubt.detail, ""))
        if step.status in ("SKIPPED", "MANUAL"):
            self._say(2, (f"{place}:{step.line}  ", "cyan"), (step.details, ""))

    def _say(self, indent: int, *parts: tuple[str, str], block: bool = False) -> None:
        text = Text.assemble(*(((printable if block else inline)(words), style) for words, style in parts))
        self._console.print(Padding(text, (0, 0, 0, indent), expand=False))


class BriefTerminal(Terminal):
    """For `prove`, which lists the verdicts at its end: only the spinner, and what did not pass."""

    _name = ""

    def scenario_started(self, name: str) -> None:
        self._name = name

    def step_started(self, name: str) -> None:
        super().step_started(f"{self._name}: {name}")

    def step_ended(self, name: str, status: str, duration_ms: int) -> None: ...

    def scenario_ended(self, run: RunResult) -> None:
        if run.verdict != "PASS":
            self.stop()
            super().scenario_started(run.scenario)
            super().scenario_ended(run)
