"""Asks the language plugins for mutants, and keeps a few for each changed line."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from wicked_testing.model.lines import LineReport
from wicked_testing.model.mutants import Mutant, PlantedMutant
from wicked_testing.model.text import shorten
from wicked_testing.plugins.registry import Registry

_MOST_IN_A_LINE = 3
_LONGEST_TEXT = 200
_EXEMPTION = re.compile(rb"(?i)pragma:? no mutate")


def plant_mutants(
    root: Path, lines: Mapping[str, Sequence[int]], measured: LineReport, mask: Callable[[str], str]
) -> tuple[list[PlantedMutant], list[str]]:
    """The mutants in the order of their lines, and the files that no plugin knows."""
    registry = Registry()
    planted: list[PlantedMutant] = []
    unsupported = []
    for path, changed in lines.items():
        code = (root / path).read_bytes()
        texts = code.split(b"\n")
        numbers = [number for number in changed if not _EXEMPTION.search(texts[number - 1])]
        answers = (
            registry.call("languages", name, "wicked_mutants", list, path=path, code=code, lines=numbers)
            for name in registry.names("languages")
        )
        proposed = next((answer for answer in answers if answer is not None), None)
        if proposed is None:
            unsupported.append(path)
            continue
        hits = {} if path in measured.unsure else measured.hits.get(path, {})
        for mutant in sorted(_keep_a_few(proposed, hits), key=lambda mutant: mutant.line):
            before, after = (shorten(mask(text), _LONGEST_TEXT) for text in _show(code, mutant))
            is_reached = hits.get(mutant.line, True)
            planted.append(PlantedMutant(path, mutant, before, after, "untried" if is_reached else "unreached"))
    return planted, unsupported


def apply_mutant(code: bytes, mutant: Mutant) -> bytes:
    return code[: mutant.start] + mutant.replacement.encode(errors="surrogateescape") + code[mutant.end :]


def _keep_a_few(proposed: Sequence[Mutant], hits: Mapping[int, bool]) -> Iterator[Mutant]:
    """One is enough for a line that no test runs."""
    counts = Counter[int]()
    for mutant in dict.fromkeys(proposed):
        counts[mutant.line] += 1
        if counts[mutant.line] <= (_MOST_IN_A_LINE if hits.get(mutant.line, True) else 1):
            yield mutant


def _show(code: bytes, mutant: Mutant) -> tuple[str, str]:
    """Its whole lines before and after, each as one line."""
    start = code.rfind(b"\n", 0, mutant.start) + 1
    end = code.find(b"\n", mutant.end)
    opening, ending = code[start : mutant.start], code[mutant.end : end if end >= 0 else None]
    middles = code[mutant.start : mutant.end], mutant.replacement.encode(errors="surrogateescape")
    before, after = (" ".join((opening + middle + ending).decode("utf-8-sig", "replace").split()) for middle in middles)
    return before, after or "(removed)"
