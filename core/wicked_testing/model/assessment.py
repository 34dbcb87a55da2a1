"""What a specialist declares, and what its analysis answers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import field, frozen

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path

    from wicked_testing.model.report import Finding, Measures, Report


@frozen(kw_only=True)
class Inputs:
    """What a specialist's analysis is given."""

    root: Path  # the project's folder
    reports: tuple[Report, ...]  # those of the families that the assessment reads
    paths: tuple[Path, ...]  # absolute: all else that the user named
    options: Mapping[str, str]
    # The files in `paths`, or with none in the whole project, but for those that git ignores.
    files: Callable[[], list[Path]]
    git: Callable[..., str | None]  # git's output in `root`; None when it fails

    def name(self, path: Path) -> str:
        """A path as a finding should show it."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)


@frozen(kw_only=True)
class Analysis:
    """What a specialist's own analysis found."""

    measures: Measures = field(factory=dict)
    findings: tuple[Finding, ...] = ()
    problems: tuple[str, ...] = ()  # nothing, or not enough, could be looked at: INCONCLUSIVE at best
    gaps: tuple[str, ...] = ()  # a part was left out: PARTIAL at best
    notes: tuple[str, ...] = ()
    replaces_findings: bool = False  # the reports' own findings are then not shown


@frozen(kw_only=True)
class Assessment:
    """What a specialist computes, and the gates on it.

    A gate is text such as "failed==0". A default gate on a family's measure applies when that family is given.
    """

    reads: tuple[str, ...] = ()  # families of reports, of which one must be given
    also_reads: tuple[str, ...] = ()
    gates: tuple[str, ...] = ()  # FAIL when not met
    floors: tuple[str, ...] = ()  # INCONCLUSIVE when not met: the evidence is too thin
    optional: tuple[str, ...] = ()  # measures that not every format has; a default gate on one may go unchecked
    analyse: Callable[[Inputs], Analysis] | None = None
    measures: tuple[str, ...] = ()  # those that `analyse` or a reader of a new family gives
    takes_paths: bool = False  # it is given files and folders that are not reports
    options: Mapping[str, str] = field(factory=dict)  # names and defaults, for --set
    decisions: Mapping[str, str] = field(factory=dict)  # a word of its own for each verdict, such as GO
    private: bool = False  # its reports can hold secrets, so the evidence keeps only their hashes
    limits: str = ""  # what it does not look at; said with every result
