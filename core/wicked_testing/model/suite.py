"""A suite: a named command that the gate wants proven."""

from attrs import frozen

DEFAULT_TIMEOUT = 3600


@frozen
class Suite:
    """Every field but `name` is a key of its entry in the config."""

    name: str
    run: str  # a bash script
    dir: str = "."  # from the project's root
    inputs: tuple[str, ...] = ()  # patterns from the project's root; none means every file
    report: str = ""  # from `dir`, as is `coverage`
    coverage: str = ""
    timeout: float = DEFAULT_TIMEOUT
    asserts: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
