"""Assertion operators, by name."""

from collections.abc import Mapping
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.model.checks import CheckContext, Outcome
from wicked_testing.model.scenario import Operand
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import PluginError, Registry


class Operators:
    def __init__(self, registry: Registry, config: Mapping[str, Any] | None = None) -> None:
        self._registry, self.config = registry, config or {}

    def problem(self, operator: str, operands: tuple[Operand, ...]) -> str | None:
        """What is wrong with this use of an operator, or None."""
        names = self._registry.names("checks")
        if operator.lower() not in names:
            from difflib import get_close_matches

            known = [name.upper() for name in names]
            close = get_close_matches(operator.upper(), [*known, "HUMAN_REVIEW"], n=1)
            advice = f" (did you mean {close[0]}?)" if close else f"; use one of {', '.join(known)}, HUMAN_REVIEW"
            return f"{operator} is not an operator{advice}"
        try:
            return self._registry.call(
                "checks", operator.lower(), "wicked_operand_problem", str, operands=operands, validate=self.problem
            )
        except PluginError:
            return None  # The scenario is not at fault; the check will be INCONCLUSIVE.

    def apply(self, operator: str, subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome:
        expected = f"{operator} to give an answer"
        try:
            outcome = self._registry.require(
                "checks", operator.lower(), "wicked_check", Outcome, subject=subject, operands=operands, context=context
            )
        except WickedError as error:
            return Outcome("INCONCLUSIVE", expected, f"{error.message} {error.hint}")
        if outcome.status not in ("PASS", "FAIL", "INCONCLUSIVE"):
            return Outcome("INCONCLUSIVE", expected, f"the status {outcome.status!r}")
        return outcome
