"""The objections `untested` and `survivors`. They are warnings, unless the config lists them under `blockers`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from wicked_testing.gate.objection import about_files
from wicked_testing.gate.strength import TestStrength
from wicked_testing.model.change import ChangeSummary, Line, Survivor
from wicked_testing.model.gate import Objection
from wicked_testing.model.text import plural

_NOT_MEASURED = (
    "it is not known which changed lines ran in {}. If `prove` cannot measure them, give the suite a `coverage` report"
)


def find_weak_tests(strength: TestStrength, change: ChangeSummary) -> Iterator[Objection]:
    """Where one of them blocks, so does not knowing."""
    lines, mutants = change.lines, change.mutants
    if lines and lines.missed:
        yield _about_missed_lines(lines.missed)
    if mutants and mutants.survivors:
        yield _about_survivors(mutants.survivors)
    if not strength.is_known or not strength.product_files:
        return
    unknown = lines.unknown if lines else strength.product_files
    if "untested" in strength.blocking and unknown:
        yield about_files(None, "untested", _NOT_MEASURED, unknown)
    if "survivors" in strength.blocking and not mutants:
        yield Objection(None, "survivors", "`prove` has not planted mutants in this code")
    elif "survivors" in strength.blocking and mutants and mutants.untried:
        why = mutants.obstacle or "the time ran out. `prove` goes on where it stopped"
        yield Objection(None, "survivors", f"{plural(mutants.untried, 'mutant')} untried, since {why}")


def _about_missed_lines(missed: Sequence[Line]) -> Objection:
    places = {}
    # Lines that follow each other have the same distance from their place in the list.
    for _, group in groupby(enumerate(missed), key=lambda pair: (pair[1].file, pair[1].line - pair[0])):
        first, *rest = (line for _, line in group)
        places[f"{first.file}:{first.line}" + (f"-{rest[-1].line}" if rest else "")] = ""
    files = list(dict.fromkeys(line.file for line in missed))
    return Objection(None, "untested", f"no test runs {plural(len(missed), 'changed line')}", files, places)


def _about_survivors(survivors: Sequence[Survivor]) -> Objection:
    """Those on a line that no test runs come last, since `untested` names them too."""
    places: dict[str, str] = {}
    for each in sorted(survivors, key=lambda each: each.reached is False):
        place = f"{each.file}:{each.line}"
        places[place] = f"{places[place]}  or  {each.after}" if place in places else f"{each.before}  →  {each.after}"
    files = list(dict.fromkeys(each.file for each in survivors))
    return Objection(None, "survivors", f"the tests pass with {plural(len(survivors), 'planted bug')}", files, places)
