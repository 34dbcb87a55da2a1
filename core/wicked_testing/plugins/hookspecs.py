"""The hooks, one class for each entry-point group. A plugin is a module, an object or a class."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from wicked_testing.model.checks import CheckContext, OperandValidator, Outcome
    from wicked_testing.model.index import Index
    from wicked_testing.model.result import RunResult
    from wicked_testing.model.scenario import Operand
    from wicked_testing.model.subject import Subject

PROJECT = "wicked_testing"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


class CheckHooks:
    """wicked_testing.checks: an assertion operator, named by its entry point."""

    @hookspec(firstresult=True)
    def wicked_operand_problem(self, operands: tuple[Operand, ...], validate: OperandValidator) -> str | None:
        """Called as a scenario is read. Say what is wrong with the operands, to make the scenario malformed."""

    @hookspec(firstresult=True)
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome | None:
        """Called after a block has run, with its unmasked text. An exception makes the check INCONCLUSIVE."""


class StoreHooks:
    """wicked_testing.stores: an index of the ledger, chosen by `store` in the config."""

    @hookspec(firstresult=True)
    def wicked_open_index(self, folder: Path) -> Index | None:
        """Called once a command, when it first needs the index of the ledger in `folder`."""


class ReporterHooks:
    """wicked_testing.reporters: an output format."""

    @hookspec(firstresult=True)
    def wicked_report(self, runs: Sequence[RunResult]) -> str | None:
        """Called with finished runs. Return the whole document."""


GROUPS: dict[str, type] = {"checks": CheckHooks, "stores": StoreHooks, "reporters": ReporterHooks}
