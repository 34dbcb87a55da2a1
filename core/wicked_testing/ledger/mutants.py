"""The mutants of one change, as they are kept among the comparisons."""

from collections import Counter
from typing import NamedTuple

from attrs import astuple

from wicked_testing.ledger.comparisons import Fields
from wicked_testing.model.change import MutantCounts, Survivor
from wicked_testing.model.lines import LineReport
from wicked_testing.model.mutants import Mutant, PlantedMutant


class MutantResults(NamedTuple):
    key: str
    planted: list[PlantedMutant]
    unsupported: list[str]  # changed files in a language that no plugin knows
    obstacle: str = ""  # why none could be tried

    def stored(self) -> Fields:
        rows = [{**each._asdict(), "mutant": list(astuple(each.mutant))} for each in self.planted]
        return {**self._asdict(), "planted": rows}

    @classmethod
    def read(cls, stored: Fields) -> "MutantResults":
        planted = [PlantedMutant(**{**row, "mutant": Mutant(*row["mutant"])}) for row in stored["planted"]]
        return cls(**{**stored, "planted": planted})

    def summarise(self, measured: LineReport | None = None) -> MutantCounts:
        def is_reached(each: PlantedMutant) -> bool | None:
            seen = measured and measured.hits.get(each.file, {}).get(each.mutant.line)
            return False if each.status == "unreached" else seen or None

        counts = Counter(each.status for each in self.planted)
        survivors = tuple(
            Survivor(each.file, each.mutant.line, each.before, each.after, is_reached(each))
            for each in self.planted
            if each.status in ("survived", "unreached")
        )
        return MutantCounts(
            planted=len(self.planted),
            caught=counts["caught"] + counts["hung"],
            untried=counts["untried"],
            invalid=counts["invalid"],
            survivors=survivors,
            obstacle=self.obstacle,
            unsupported=tuple(self.unsupported),
        )
