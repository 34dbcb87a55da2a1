"""What a change did to the tests."""

from attrs import frozen


@frozen(kw_only=True)
class ChangeSummary:
    """Against the base. A test is named by its file and its own name there."""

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


@frozen
class Waived:
    """A waiver that counts, with what it covers."""

    id: str
    reason: str
    tests: tuple[str, ...]
