"""What an assertion operator is given and what it answers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import field, frozen

from wicked_testing.model.scenario import Operand
from wicked_testing.model.subject import Subject


@frozen
class Outcome:
    """The result of one check."""

    status: Literal["PASS", "FAIL", "INCONCLUSIVE"]
    expected: str
    found: str
    attachments: Mapping[str, str] = field(factory=dict)  # file name to text, sealed with the evidence
    stale: str = ""  # why the subject may be older than this run; raises the stale-report doubt
    private: bool = False  # the file may hold secrets, so this check does not copy it into the evidence

    needs_content: bool = True  # False: a file's size and hash are evidence enough

    @classmethod
    def of(cls, holds: bool, expected: str, found: str) -> "Outcome":
        return cls("PASS" if holds else "FAIL", expected, found)


@frozen
class CheckContext:
    """Where and when a check is made."""

    project_root: Path
    scenario_folder: Path
    directory: Path  # where the shell stood when the block ended
    apply: Callable[[str, Subject, tuple[Operand, ...]], Outcome]  # another operator, by name
    config: Mapping[str, Any] = field(factory=dict)
    started_ns: int = 0  # the run's start, by the clock that dates files
