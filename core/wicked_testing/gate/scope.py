"""What there is to prove: scenario files and suites. Also what was run beside them."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.gate.outlines import Outline, Outlines, find_operand_problem, make_outline
from wicked_testing.ledger.config import Config
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import active_scenarios
from wicked_testing.ledger.suites import invalid_suite, read_suites
from wicked_testing.model.index import Record
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.suite import Suite
from wicked_testing.model.text import MASK
from wicked_testing.scenario.capture import as_scenario, join_command
from wicked_testing.scenario.faults import NotAScenario
from wicked_testing.scenario.files import DEFAULT_FOLDER, list_files

_SETTINGS = ("gates", "options", "not_source")


class Item(NamedTuple):
    """A scenario file or a suite, with the ledger's records of it. An `other` is not in the gate."""

    kind: Literal["scenario", "suite", "other"]
    name: str
    path: str = ""  # of a scenario's file
    outline: Outline | None = None
    records: tuple[str, ...] = ()
    problem: str = ""  # why it cannot be read
    in_config: bool = False  # A suite that is not is known only from the history.

    @property
    def scenario(self) -> Scenario | None:
        """This may parse the file, so ask the outline where it can answer."""
        return self.outline.get_scenario() if self.outline else None

    @property
    def suite(self) -> Suite | None:
        return self.outline.suite if self.outline else None

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.outline.inputs if self.outline else ()

    @property
    def is_runnable(self) -> bool:
        """False too for a suite whose command is known only with a secret masked."""
        if not self.outline:
            return False
        return self.in_config or bool(self.path) or MASK not in self.outline.get_scenario().text

    @property
    def needs_agent(self) -> bool:
        return bool(self.scenario and any(step.type in ("skill", "prose") for step in self.scenario.steps))

    @property
    def has_questions(self) -> bool:
        from wicked_testing.verdict.rules import open_questions

        return bool(self.scenario and open_questions(self.scenario))


class GateScope(NamedTuple):
    """What the gate covers, and what else the history holds."""

    items: list[Item]  # what the gate covers
    others: list[Item]  # unnamed captures, assessments, and what has been removed


def hash_settings(config: Config) -> str:
    """Of the settings that can change a verdict. Empty when there are none."""
    settings = {key: config[key] for key in _SETTINGS if config.get(key)}
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest() if settings else ""


def hash_definition(scenario: Scenario | Outline, settings: str) -> str:
    return hashlib.sha256(f"{scenario.sha256} {settings}".encode()).hexdigest() if settings else scenario.sha256


def read_scope(ledger: Ledger, paths: Sequence[str] = ()) -> GateScope:
    """With `paths`, only the scenarios there. Otherwise scenarios/, other files that have been run, and the suites."""
    records = active_scenarios(ledger)
    items = _read_files(ledger, paths or _everywhere(ledger, records), is_whole=not paths)
    if not paths:
        items += _suites(ledger, records)
    by_place: dict[tuple[str, str], list[str]] = {}
    for record in records:
        by_place.setdefault((record["name"], record.get("source_path") or ""), []).append(record["id"])
    claimed = {(item.name, item.path) for item in items}
    unclaimed = {place: ids for place, ids in by_place.items() if place not in claimed}
    gone = [(name, path) for name, path in unclaimed if path and not (ledger.root / path).exists()]
    for position, item in enumerate(items):
        ids = list(by_place.get((item.name, item.path), ()))
        # A file that has moved takes its history along.
        ids += (each for place in gone if item.path and place[0] == item.name for each in unclaimed.pop(place, ()))
        items[position] = item._replace(records=tuple(ids))
    others = [Item("other", name, path, records=tuple(ids)) for (name, path), ids in unclaimed.items()]
    if paths:
        folders = [Path(path).resolve() for path in paths]
        others = [o for o in others if o.path and any((ledger.root / o.path).is_relative_to(f) for f in folders)]
    return GateScope(items, others)


def suite_scenario(ledger: Ledger, suite: Suite) -> Scenario:
    try:
        return as_scenario(suite, partial(find_operand_problem, ledger))
    except ValueError as error:
        raise invalid_suite(f"{suite.name}.asserts", f"cannot be read: {error}") from None


def capture_words(suite: Suite, mask: Callable[[str], str]) -> tuple[str, ...]:
    """How the history holds a suite that the config does not: its folder, then the arguments that run it."""
    flags = [*(f"--assert={mask(each)}" for each in suite.asserts), *(f"--allow={kind}" for kind in suite.allow)]
    return (suite.dir, "capture", f"--name={suite.name}", *flags, f"--timeout={suite.timeout:g}", "--", mask(suite.run))


def _read_files(ledger: Ledger, paths: Sequence[str], is_whole: bool) -> list[Item]:
    outlines, sound, malformed = Outlines(ledger), [], []
    for file in list_files(paths, ledger.root, notes=[]):
        try:
            outline = outlines.read(file)
        except WickedError as error:
            if file.is_named or not isinstance(error, NotAScenario):
                malformed.append(Item("scenario", Path(file.shown).stem, file.shown, problem=error.message))
        else:
            sound.append(Item("scenario", outline.name, file.shown, outline))
    if is_whole:
        outlines.save()
    return [*sound, *malformed]


def _everywhere(ledger: Ledger, records: Sequence[Record]) -> list[str]:
    known = {record.get("source_path") or "" for record in records}
    outside = sorted(path for path in known if path and not path.startswith(("..", f"{DEFAULT_FOLDER}/")))
    return [str(path) for name in (DEFAULT_FOLDER, *outside) if (path := ledger.root / name).exists()]


def _suites(ledger: Ledger, records: Sequence[Record]) -> Iterator[Item]:
    declared = read_suites(ledger.config)
    for name, suite in declared.items():
        yield Item("suite", name, outline=make_outline(suite_scenario(ledger, suite)), in_config=True)
    newest_last = sorted(records, key=lambda record: str(record.get("updated_at")))
    captured = {
        each["name"]: each["capture"] for each in newest_last if each.get("capture") and not each.get("source_path")
    }
    for name in (name for name in captured if name not in declared):
        item = Item("suite", name, problem=f"its record cannot be read. Run `capture --name {name}` again")
        with suppress(ValueError, TypeError, LookupError, AttributeError, WickedError):
            scenario = suite_scenario(ledger, _suite_from_words(name, captured[name]))
            item = Item("suite", name, outline=make_outline(scenario))
        yield item


def _suite_from_words(name: str, words: Sequence[str]) -> Suite:
    split = words.index("--")
    flags = [word.partition("=") for word in words[2:split]]
    suite = Suite(
        name,
        join_command(words[split + 1 :]),
        words[0],
        asserts=tuple(value for flag, _, value in flags if flag == "--assert"),
        allow=tuple(value for flag, _, value in flags if flag == "--allow"),
    )
    return next((evolve(suite, timeout=float(value)) for flag, _, value in flags if flag == "--timeout"), suite)
