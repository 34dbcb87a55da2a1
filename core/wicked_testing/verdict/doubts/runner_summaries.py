"""Reads a block's output once for everyone who asks what its test runners said."""

from functools import lru_cache

from wicked_testing.model.subject import Subject
from wicked_testing.verdict.doubts import failure_formats, runner_formats
from wicked_testing.verdict.doubts.scanning import scan
from wicked_testing.verdict.doubts.tally import Tally

_RULES = (*runner_formats.RULES, *failure_formats.RULES)


def tests_run(output: Subject) -> int | None:
    """How many tests the runners said that they executed. None when no runner gave a number."""
    return read(output).tests


@lru_cache(maxsize=2)
def read(output: Subject) -> Tally:
    """The answer is shared, so it must not be changed."""
    tally = Tally()
    if output.size:
        scan(output.chunks(), _RULES, tally)
        runner_formats.finish(tally)
    return tally
