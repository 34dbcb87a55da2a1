"""Gates such as score>=80: reading them, and choosing which apply."""

import operator
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from wicked_testing.assess.families import list_measures
from wicked_testing.errors import WickedError
from wicked_testing.model.assessment import Assessment

_COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}
_GATE = re.compile(
    r"[\s,]*([a-z_][a-z0-9_]*)\s*(>=|<=|==|=|>|<|≥|≤)\s*(-?(?:\d+(?:\.\d+)?|\.\d+))%?(?![^\s,]|,\d)[\s,]*"
)
_SPELLINGS = {"=": "==", "≥": ">=", "≤": "<="}


class Threshold(NamedTuple):
    measure: str
    comparison: str
    limit: float
    missed: Literal["FAIL", "INCONCLUSIVE"] = "FAIL"
    default: bool = False

    def __str__(self) -> str:
        return f"{self.measure} {self.comparison} {self.limit:.10g}"

    def holds(self, value: float) -> bool:
        return bool(_COMPARISONS[self.comparison](value, self.limit))


def known_measures(assessment: Assessment) -> list[str]:
    families = (*assessment.reads, *assessment.also_reads)
    return list(dict.fromkeys([*(name for family in families for name in list_measures(family)), *assessment.measures]))


def parse_thresholds(texts: Iterable[str], assessment: Assessment) -> list[Threshold]:
    known, gates = known_measures(assessment), []
    for text in texts:
        rest = text.lower()
        while True:
            if not (found := _GATE.match(rest)):
                hint = "Write MEASURE>=N, with one of >= <= == > <. In a shell, quote it."
                raise WickedError("ERR_USAGE", f"{text!r} is not a gate.", hint)
            if found[1] not in known:
                hint = f"The measures are: {', '.join(known)}."
                raise WickedError("ERR_MEASURE_UNKNOWN", f"There is no measure {found[1]}. {hint}", "Use one of them.")
            gates.append(Threshold(found[1], _SPELLINGS.get(found[2], found[2]), float(found[3])))
            if not (rest := rest[found.end() :]):
                break
    return gates


def choose_thresholds(
    assessment: Assessment, families: Collection[str], *overrides: Sequence[Threshold]
) -> list[Threshold]:
    """The defaults for the reports that were given. Each override replaces the earlier gates on its measure."""
    given = {*assessment.measures, *(name for family in families for name in list_measures(family))}
    floors = [gate._replace(missed="INCONCLUSIVE") for gate in parse_thresholds(assessment.floors, assessment)]
    gates = [
        g._replace(default=True)
        for g in (*parse_thresholds(assessment.gates, assessment), *floors)
        if g.measure in given
    ]
    for override in overrides:
        replaced = {gate.measure for gate in override}
        gates = [*(gate for gate in gates if gate.measure not in replaced), *override]
    return gates
