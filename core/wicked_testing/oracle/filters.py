"""Checks a question's filters against what the ledger holds. A bad one is an error, never an empty answer."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.records import RUN_STATUSES, TASK_STATUSES
from wicked_testing.model.index import Record
from wicked_testing.oracle.catalogue import ALL_QUERIES, BOOTSTRAP, Filters
from wicked_testing.oracle.scenario_files import find_unregistered
from wicked_testing.oracle.view import View

if TYPE_CHECKING:
    from wicked_testing.ledger.test_history import TestHistory

_STATUS_SPELLINGS = {"pass": "passed", "fail": "failed", "error": "errored", "skip": "skipped"}


def invalid(message: str, hint: str) -> WickedError:
    return WickedError("ERR_FILTER_INVALID", message, hint)


class Known:
    """The projects and scenarios that there are, including scenario files that have never been run."""

    def __init__(self, ledger: Ledger, team: bool = False) -> None:
        self._ledger, self.view = ledger, View(ledger, team)
        self.configured: str = ledger.config["project"]

    @cached_property
    def projects(self) -> list[str]:
        return sorted({self.configured, *(row["name"] for row in self.view.query("project_names", {}))})

    @cached_property
    def scenarios(self) -> list[Record]:
        registered = self.view.query("scenario_names", {})
        own = [row for row in registered if row["project_name"] == self.configured]
        files = find_unregistered(self._ledger.root, {row["source_path"] for row in registered})
        taken = {row["scenario_name"] for row in own}
        return registered + [
            {"scenario_name": name, "project_name": self.configured, "source_path": path, "has_run": 0}
            for path, name in files
            if name not in taken
        ]

    @cached_property
    def retired(self) -> set[tuple[str, str]]:
        """By project and name. Their runs are history, and no part of how things stand."""
        records = self._ledger.list("scenarios")
        names = {record["name"] for record in records if record.get("retired_at")}
        names -= {record["name"] for record in records if not record.get("retired_at")}
        return {(self.configured, name) for name in names}

    @cached_property
    def test_history(self) -> "TestHistory":
        from wicked_testing.ledger.test_history import TestHistory

        return TestHistory(self._ledger)

    @cached_property
    def test_names(self) -> set[str]:
        """Those that a run in this machine's ledger has named."""
        history = self.test_history
        runs = self._ledger.query("recent_runs", {}) if history.runs else []
        return history.names_in(run["id"] for run in runs)

    @cached_property
    def scenario_names(self) -> list[str]:
        return sorted({row["scenario_name"] for row in self.scenarios})


def resolve(query: str, filters: Filters, known: Known) -> Filters:
    takes, needs = ALL_QUERIES[query].takes, ALL_QUERIES[query].needs
    for name, value in filters._asdict().items():
        if value is not None and name not in takes:
            raise invalid(f"{query} takes no {name}.", f"It takes: {', '.join(takes) or 'no filter'}.")
        if value is None and name in needs:
            raise invalid(f"{query} needs a {name}.", f"Add --{name}.")
    if filters.limit is not None and not 0 < filters.limit < 1 << 31:
        raise invalid(f"{filters.limit} cannot be a limit.", "Give a whole number from 1 up.")
    if filters.since and filters.until and filters.since >= filters.until:
        raise invalid(f"Nothing is both since {filters.since} and before {filters.until}.", "Swap the two.")
    if filters.status is not None:
        typed = filters.status.strip().lower().replace("-", "_").replace(" ", "_")
        statuses = TASK_STATUSES if query == "tasks_by_status" else RUN_STATUSES
        filters = filters._replace(status=_one_of("status", _STATUS_SPELLINGS.get(typed, typed), statuses))
    if filters.project is not None:
        filters = filters._replace(project=_one_of("project", filters.project, known.projects))
    if filters.test is not None:
        filters = filters._replace(test=_test_named(filters.test, known))
    return filters if filters.scenario is None else _with_scenario(filters, filters.scenario, known)


def _with_scenario(filters: Filters, typed: str, known: Known) -> Filters:
    rows = [row for row in known.scenarios if filters.project in (None, row["project_name"])]
    names = {row["scenario_name"] for row in rows}
    is_bootstrap = typed not in names and typed.lower() in ("bootstrap", BOOTSTRAP)
    name = BOOTSTRAP if is_bootstrap else _one_of("scenario", typed, sorted(names))
    owners = sorted({row["project_name"] for row in rows if row["scenario_name"] == name})
    if len(owners) < 2:
        return filters._replace(scenario=name)
    if known.configured not in owners:
        raise invalid(f"{' and '.join(owners)} each have a scenario named {name}.", "Add --project.")
    return filters._replace(scenario=name, project=known.configured)


def _test_named(typed: str, known: Known) -> str:
    if typed in known.test_names:
        return typed
    part = typed.strip().casefold()
    holding = sorted(name for name in known.test_names if part and part in name.casefold())
    # test_tax means a.py::test_tax, even beside a.py::test_tax_rate.
    ending = [name for name in holding if re.search(rf"(?:^|[:./]|> ){re.escape(part)}$", name.casefold())]
    found = ending or holding
    if len(found) == 1:
        return found[0]
    if found:
        raise invalid(
            f"{len(found)} tests have {typed!r} in their names.", f"Give one, such as {', '.join(found[:5])}."
        )
    if not known.test_names:
        raise invalid(f"There is no test {typed!r}.", "No run has named its tests yet.")
    from difflib import get_close_matches

    endings = {re.split("::| > ", name)[-1] for name in known.test_names}
    close = get_close_matches(typed, [*endings, *known.scenario_names])
    hint = f"Did you mean {', '.join(close)}?" if close else "Give a test's whole name, or a part of it."
    raise invalid(f"There is no test {typed!r}.", hint)


def _one_of(kind: str, typed: str, choices: Collection[str]) -> str:
    alike = [choice for choice in choices if choice.casefold() == typed.strip().casefold()]
    if typed in choices or len(alike) == 1:
        return typed if typed in choices else alike[0]
    from difflib import get_close_matches

    close = get_close_matches(typed, choices) or list(choices)[:12]
    hint = f"Did you mean {', '.join(close)}?" if close else f"There is no {kind} yet."
    raise invalid(f"There is no {kind} {typed!r}.", hint)
