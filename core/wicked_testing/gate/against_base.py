"""Today's suites and scenarios beside the base's: which of them have old tests to run."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from wicked_testing import verbose
from wicked_testing.change.base import Base, find_base
from wicked_testing.change.edits import Change, Edit
from wicked_testing.change.lines import list_product_files
from wicked_testing.errors import WickedError
from wicked_testing.gate.narrow_commands import leaves_tests_out, with_usual_command
from wicked_testing.gate.outlines import parse_text
from wicked_testing.gate.scope import Item, suite_scenario
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.ledger.comparisons import comparison_key
from wicked_testing.ledger.config import Config
from wicked_testing.ledger.suites import read_suites
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.suite import Suite
from wicked_testing.source import git
from wicked_testing.source.globs import Globs

_THRESHOLDS = ("gates", "options")
# These read the tests as they read any other file, so the base's tests are nothing to them.
_CHECKER = re.compile(
    r"(?i)lint|format|\bfmt\b|type-?check|\b(?:ruff|mypy|pyright|flake8|black|isort|prettier|tsc|biome|vet|clippy|build)\b"
)

Place = tuple[str, str]  # a name, and a scenario's path


class OldTests(NamedTuple):
    """One suite or scenario as the base has it, and the edits that today's differs by."""

    old: Scenario
    status: Status | None  # today's; None when it was removed
    edits: Sequence[Edit]
    redefined: bool  # its own definition or its thresholds changed
    key: str
    assumed: bool = False  # the base has no command, so `old` has the usual one

    @property
    def name(self) -> str:
        return self.status.item.name if self.status else self.old.name

    @property
    def alters(self) -> bool:
        return self.redefined or any(edit.alters for edit in self.edits)


class AgainstBase:
    """The project's suites and scenarios beside those of its base."""

    def __init__(self, statuses: Statuses, given: str | None = None) -> None:
        self.statuses, self._ledger, content = statuses, statuses.ledger, statuses.content
        self.base = self.base_for(self._ledger.config.get("base"), given)
        verbose.log(f"the base is {self.base.commit or 'not known'}: {self.base.label}")
        self.change: Change | None = None
        if self.base.commit:
            files, sources = content.project_files(), statuses.reader.sources
            self.change = Change(self._ledger.root, self.base, content.source, files, content.scenario_files, sources)
            outlines = (item.outline for item in statuses.scope.items if item.outline)
            self.change.test_inputs = {path for outline in outlines for path in outline.test_inputs}

    def base_for(self, configured: str | None, given: str | None = None) -> Base:
        source, sources = self.statuses.content.source, self.statuses.reader.sources
        return find_base(self._ledger.root, source, sources, given, configured)

    @cached_property
    def commits(self) -> set[str | None] | None:
        """Those on which this change's runs were made. None without a base, when every run is."""
        if not self.base.commit:
            return None
        root, head = self._ledger.root, self.statuses.content.source.commit
        since = "" if head == self.base.commit else git.answer(root, "rev-list", f"{self.base.commit}..HEAD")
        is_first = not git.answer(root, "rev-parse", "-q", "--verify", f"{self.base.commit}^")
        return {self.base.commit, *(since or "").split(), *([None] if is_first else [])}

    @cached_property
    def old_config(self) -> Config:
        """Where the base has none, today's stands for it."""
        return (self.change and self.change.old_config) or self._ledger.config

    @cached_property
    def old_definitions(self) -> dict[Place, Scenario]:
        """The base's suites, and those of its scenarios whose files the change touched."""
        found: dict[Place, Scenario] = {}
        with suppress(WickedError):
            for suite in read_suites(self.old_config).values():
                found[suite.name, ""] = suite_scenario(self._ledger, suite)
        for edit in self.change.edits if self.change else ():
            if edit.kind == "scenario" and edit.old:
                with suppress(WickedError):
                    scenario = parse_text(self._ledger, edit.old, edit.path)
                    found[scenario.name, edit.path] = scenario
        return found

    @cached_property
    def predecessors(self) -> dict[Place, Scenario]:
        """The base's definition of each of today's items, where it has one that differs. It may have been renamed."""
        items, left = self.statuses.scope.items, dict(self.old_definitions)
        found: dict[Place, Scenario] = {}
        for same in (_same_place, _same_text, _same_name):
            for item in (item for item in items if item.outline and (item.name, item.path) not in found):
                if place := next((place for place, old in left.items() if same(item, old)), None):
                    found[item.name, item.path] = left.pop(place)
        return found

    def find_narrow_suites(self) -> list[Suite]:
        """In a change that brings the first config: the suites, when each one that runs tests leaves some out."""
        suites = [item.suite for item in self.statuses.scope.items if item.suite and not only_checks(item.suite)]
        is_first = self.change and self.change.files and not self.change.old_config
        return suites if is_first and all(map(leaves_tests_out, suites)) else []

    @cached_property
    def edits_old_code(self) -> bool:
        return bool(self.change and any(path in self.change.then for path in list_product_files(self.change)))

    def old_tests(self, found: Sequence[Status], with_removed: bool) -> Iterator[OldTests]:
        """What there is to compare for these statuses."""
        if not self.change:
            return
        edits = [edit for edit in self.change.edits if edit.kind != "scenario"]
        for status in found:
            may_differ = edits or self._thresholds_differ or (status.item.name, status.item.path) in self.predecessors
            today = status.item.scenario if may_differ else None
            if today and status.item.is_runnable:
                old = self.predecessors.get((status.item.name, status.item.path), today)
                own = [edit for edit in edits if _reaches(edit, old, status)]
                redefined = _runs_differently(old, today) or self._has_other_thresholds(old)
                if redefined or any(edit.needs_a_run for edit in own):
                    yield self._old_tests(old, status, own, redefined)
        yield from self._left_out_tests(found, edits)
        kept = {id(old) for old in self.predecessors.values()}
        for old in self.old_definitions.values() if with_removed else ():
            if id(old) not in kept and not any(item.path == old.path != "" for item in self.statuses.scope.items):
                yield self._old_tests(old, None, edits, True)

    def _left_out_tests(self, found: Sequence[Status], edits: Sequence[Edit]) -> Iterator[OldTests]:
        narrow = self.find_narrow_suites()
        for status in found if narrow and self.edits_old_code else ():
            suite = status.item.suite
            if suite and suite in narrow and (usual := with_usual_command(self._ledger.root, suite)):
                old = suite_scenario(self._ledger, usual)
                yield self._old_tests(old, status, edits, True)._replace(assumed=True)

    def _old_tests(self, old: Scenario, status: Status | None, edits: Sequence[Edit], redefined: bool) -> OldTests:
        assert self.change
        content, item = self.statuses.content, status.item if status else None
        edited = {edit.path: self.change.now.get(edit.path) for edit in edits}
        today = item and self.statuses.definition_of(item)
        inputs = {content.fingerprint(old.inputs), content.fingerprint(item.inputs if item else ())}
        key = comparison_key(self.change.commit, old.name, old.sha256, today, sorted(inputs), edited)
        return OldTests(old, status, edits, redefined, key)

    def _has_other_thresholds(self, old: Scenario) -> bool:
        return self._thresholds_differ and any(check.operator == "SATISFIES" for check in old.all_checks)

    @cached_property
    def _thresholds_differ(self) -> bool:
        old, new = self.old_config, self._ledger.config
        return any((old.get(key) or None) != (new.get(key) or None) for key in _THRESHOLDS)


def only_checks(suite: Suite) -> bool:
    """True for a linter, a type checker or a build, by the look of its command."""
    return bool(_CHECKER.search(suite.run)) and "test" not in suite.run


def _same_place(item: Item, old: Scenario) -> bool:
    return item.path == old.path and (bool(item.path) or item.name == old.name)


def _same_text(item: Item, old: Scenario) -> bool:
    return bool(item.outline and item.outline.sha256 == old.sha256)


def _same_name(item: Item, old: Scenario) -> bool:
    return item.name == old.name and bool(item.path) == bool(old.path)


def _runs_differently(old: Scenario, today: Scenario) -> bool:
    """Its name, description, inputs and timeout may change freely, and so may a scenario's prose."""

    def essence(scenario: Scenario) -> object:
        steps = [
            (
                [(block.kind, block.code, [check.text for check in block.checks]) for block in step.blocks],
                [question.text for question in step.questions],
                step.allow,
                "" if step.blocks else step.text,
            )
            for step in scenario.sections
        ]
        settings: Mapping[str, object] = {
            **scenario.env,
            "": (scenario.manual, scenario.suite and scenario.suite.report),
        }
        return steps, settings, [each.text for each in scenario.criteria]

    return old is not today and essence(old) != essence(today)


def _reaches(edit: Edit, old: Scenario, status: Status) -> bool:
    """Whether this suite or scenario may run or read the edited file."""
    if old.inputs and not Globs(old.inputs).match(edit.path):
        return False
    if posixpath.basename(edit.path) in old.text or (status.run and status.run.facts.tests):
        return True
    if old.suite:
        return not only_checks(old.suite) or edit.kind == "settings"
    folder = posixpath.dirname(edit.path)
    return bool(folder and folder in old.text) or (
        edit.kind == "settings" and bool(re.search(r"\b(?:make|p?npm|yarn)\b", old.text))
    )
