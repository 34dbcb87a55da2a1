"""How a run tells a person what it is doing."""

from wicked_testing import verbose
from wicked_testing.model.result import RunResult


class Progress:
    """Shows the progress of runs. This one is silent. All text that it is given is already masked."""

    is_live = False  # Only then is it given a step's output.

    def scenario_started(self, name: str) -> None: ...

    def step_started(self, name: str) -> None: ...

    def step_printed(self, line: str) -> None: ...

    def waiting(self, what: str) -> None:
        verbose.log(what)

    def step_ended(self, name: str, status: str, duration_ms: int) -> None: ...

    def scenario_ended(self, run: RunResult) -> None: ...

    def replay(self, run: RunResult) -> None:
        """Show a run that another process made."""
        self.scenario_started(run.scenario)
        for step in run.sections:
            self.step_ended(f"{step.number}. {step.name}" if step.number else step.name, step.status, step.duration_ms)
        self.scenario_ended(run)
