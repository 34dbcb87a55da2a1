"""Mutants: small bugs that are planted in changed code, to see whether a test fails."""

from typing import Literal, NamedTuple

from attrs import frozen

# hung counts as caught. unreached: no test runs its line. invalid: it does not compile, or only a linter objects.
MutantStatus = Literal["caught", "hung", "survived", "unreached", "invalid", "untried"]


@frozen
class Mutant:
    """One bug, as a language plugin proposes it: the bytes from `start` up to `end` give way to `replacement`."""

    line: int  # the changed line that it is about
    start: int
    end: int
    replacement: str
    kind: str  # such as ConditionalExpression, as Stryker names its mutators


class PlantedMutant(NamedTuple):
    """A mutant in one of the project's files."""

    file: str
    mutant: Mutant
    before: str  # its whole lines, masked
    after: str
    status: MutantStatus = "untried"
    caught_by: str = ""  # a test, when its runner names it
