"""What a change did to the tests, and how well they test it."""

from collections import Counter
from typing import Literal

from attrs import frozen

from wicked_testing.model.text import plural

OnBase = Literal["fails", "passes", "cannot-run"]


@frozen
class NewTest:
    """A new or edited test, and what it does on the base's code."""

    name: str
    on_base: OnBase


@frozen
class Line:
    """One line of one of the project's files."""

    file: str
    line: int


@frozen
class ChangedLines:
    """The changed lines that hold code, and those that no test ran."""

    changed: int
    ran: int
    missed: tuple[Line, ...]
    unknown: tuple[str, ...] = ()  # changed files that could not be measured. Their lines are not counted.


@frozen
class Survivor:
    """A planted bug with which every test passes."""

    file: str
    line: int
    before: str
    after: str
    reached: bool | None  # whether a test runs its line; None when that was not measured


@frozen
class MutantCounts:
    """What became of the bugs that were planted in the changed lines."""

    planted: int
    caught: int
    untried: int
    invalid: int  # These do not compile, or only a linter objects to them.
    survivors: tuple[Survivor, ...]
    obstacle: str = ""  # why the untried ones could not be tried, when it was not for lack of time
    unsupported: tuple[str, ...] = ()  # changed files of code in which no plugin can plant any


@frozen(kw_only=True)
class ChangeSummary:
    """A change against its base. A test is named by its file and its own name there."""

    code_files: int
    test_files: int
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    rewritten: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()  # that the base runs
    moved: int = 0
    supporting: tuple[str, ...] = ()  # changed helpers, fixtures and snapshots
    settings: tuple[str, ...] = ()  # changed commands and settings, each in words or by its file
    retried: int = 0  # tests that passed only on a retry
    # Each of these is None while it is unknown.
    new_tests: tuple[NewTest, ...] | None = None
    lines: ChangedLines | None = None
    mutants: MutantCounts | None = None
    exempt: tuple[Line, ...] = ()  # changed lines with a comment that turns coverage or mutants off

    def describe_testing(self) -> dict[str, str]:
        """How well the tests test the change, in a few words under each title."""
        said = {}
        if self.new_tests:
            said["New tests"] = _describe_new_tests(self.new_tests)
        if self.code_files and not self.lines:
            said["Changed lines"] = "not measured"
        elif self.lines and (self.lines.changed or self.lines.unknown):
            said["Changed lines"] = _describe_lines(self.lines)
        if self.mutants:
            said["Mutants"] = _describe_mutants(self.mutants)
        if self.exempt:
            said["Exempted by a comment"] = _name_some([f"{each.file}:{each.line}" for each in self.exempt])
        return said


@frozen
class Waived:
    """A waiver that counts, with what it covers."""

    id: str
    reason: str
    tests: tuple[str, ...]


def _describe_new_tests(tests: tuple[NewTest, ...]) -> str:
    counts = Counter(test.on_base for test in tests)
    said = f"{counts['fails']} of {len(tests)} fail on the base"
    if counts["cannot-run"]:
        said += f", and {counts['cannot-run']} cannot run there"
    return said


def _describe_lines(lines: ChangedLines) -> str:
    parts = [f"{lines.ran} of {lines.changed} ran"] if lines.changed else []
    if lines.unknown:
        parts.append(f"not measured in {_name_some(list(lines.unknown))}")
    return "; ".join(parts)


def _describe_mutants(mutants: MutantCounts) -> str:
    parts = [f"{mutants.caught} of {mutants.planted} caught" if mutants.planted else "none could be planted"]
    if mutants.survivors:
        parts.append(f"{len(mutants.survivors)} survived")
    if mutants.invalid:
        parts.append(f"{mutants.invalid} not valid")
    if mutants.untried:
        parts.append(f"{mutants.untried} untried, since {mutants.obstacle or 'the time ran out'}")
    if mutants.unsupported:
        parts.append(f"none in {plural(len(mutants.unsupported), 'file')} of another language")
    return ", ".join(parts)


def _name_some(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if names[3:] else ""
    return ", ".join(names[:3]) + more
