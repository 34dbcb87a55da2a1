"""The gate's answer."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from wicked_testing.model.change import ChangeSummary, Waived


class Objection(NamedTuple):
    """A reason why the gate is closed, a warning or a note."""

    scenario: str | None  # the name of a scenario or suite; None when it is about the whole project
    reason: str
    detail: str
    files: Sequence[str] = ()
    happened: Mapping[str, str] = MappingProxyType({})  # what became of each test or setting that it is about

    @property
    def tests(self) -> list[str]:
        return list(self.happened)

    @property
    def id(self) -> str:
        """The same in every checkout, for as long as it is about the same tests."""
        digest = hashlib.sha256(repr((self.scenario, self.reason, sorted(self.happened))).encode()).hexdigest()
        name = re.sub(r"[^A-Za-z0-9_]+", "-", self.scenario or "").strip("-")[:40]
        return f"{name or 'project'}-{digest[:4]}"

    def only(self, happened: Mapping[str, str]) -> "Objection":
        """The same objection, about these tests."""
        return self._replace(happened=happened)


class Gate(NamedTuple):
    """The gate's answer: whether it is open, and why not."""

    passed: bool
    blockers: list[Objection]
    warnings: list[Objection]
    proven: list[str]
    unproven: list[Any]  # the suites and scenarios that need a run, each with `name` and `path`
    notes: list[Objection]  # they never block
    suites: int = 0  # how many of `proven` are suites
    subject: str = "the code as it is now"
    base: str | None = None  # the commit that the change is compared with
    base_label: str = ""  # how that was chosen, or why there is none
    waived: Sequence[Waived] = ()
    change: ChangeSummary | None = None
    fails_on: Mapping[str, str] = MappingProxyType({})  # by name: the commit that an unproven run had to fail on
    cited: frozenset[str] = frozenset()  # earlier runs that an objection rests on
    commit: str | None = None  # HEAD; the files that were judged may differ from it
    branch: str | None = None
    judged_at: str = ""
