"""The set-up that all the runs of one command share."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Self

from attrs import frozen

from wicked_testing.evidence.secrets import Secrets
from wicked_testing.gate.scope import hash_definition, hash_settings
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.agent_steps import StepAgent
from wicked_testing.pipeline.known_secrets import project_secrets, with_scenario
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.source_watch import SourceWatch
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.shell_syntax.plain import may_run_code
from wicked_testing.source.git import resolve_commit
from wicked_testing.source.kinds import is_env_file

if TYPE_CHECKING:
    from wicked_testing.change.lines import ChangedCode
    from wicked_testing.model.plan import Plan


class Session:
    """While it is entered, Ctrl-C is a request to stop.

    `fails_on` is a ref on which each run must fail, and `base` the one that the user gave to compare with.
    """

    def __init__(
        self,
        ledger: Ledger,
        scenarios: Iterable[Scenario] = (),
        progress: Progress | None = None,
        fails_on: str | None = None,
        base: str | None = None,
    ) -> None:
        self.ledger, self._base = ledger, base
        self.progress = progress or Progress()
        self.settings = hash_settings(ledger.config)
        self.interrupts = Interrupts()
        self.watch = SourceWatch(ledger, [scenario.path for scenario in scenarios])
        self.old_commit = resolve_commit(ledger.root, fails_on) if fails_on else None
        self._changed: dict[str, ChangedCode | None] = {}

    def __enter__(self) -> Self:
        self.interrupts.__enter__()
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.interrupts.__exit__()
        if kind is None:
            self.watch.stop()
        self.watch.close()

    @property
    def interrupted(self) -> bool:
        return self.interrupts.count > 0

    @cached_property
    def secrets(self) -> Secrets:
        """The project's. They are shared, so a run learns into a copy."""
        return project_secrets(self.ledger.root, filter(is_env_file, self.watch.start().source.files))

    def find_changed_code(self, scenario: Scenario) -> "ChangedCode | None":
        """The lines that its next run is to measure. None with no base, no changed code, or nothing that runs code."""
        content = self.watch.start()
        if not may_run_code(scenario):
            return None
        if content.source.commit and content.fingerprint() not in self._changed:
            from wicked_testing.pipeline.changed_code import find_lines_to_measure

            self._changed = {
                content.fingerprint(): find_lines_to_measure(self.ledger, content, self.watch.sources, self._base)
            }
        return self._changed.get(content.fingerprint())

    def facts_of(self, scenario: Scenario) -> RunFacts:
        """What is known of a run before it starts."""
        content = self.watch.start()
        return RunFacts(
            kind=scenario.kind,
            scenario_path=scenario.path,
            scenario_sha256=hash_definition(scenario, self.settings),
            settings_sha256=self.settings,
            inputs=scenario.inputs,
            source_fingerprint=content.fingerprint(scenario.inputs),
            commit=content.source.commit,
        )


@frozen
class Job:
    """One run that is to be made."""

    session: Session
    scenario: Scenario
    plan: "Plan | None" = None  # set for `accept`, even when it adds nothing
    agent: StepAgent | None = None
    notes: tuple[str, ...] = ()
    fails_on: str | None = None  # a commit, in place of the session's

    @property
    def old_commit(self) -> str | None:
        return self.fails_on or self.session.old_commit

    @cached_property
    def secrets(self) -> Secrets:
        return with_scenario(self.session.secrets, self.scenario)
