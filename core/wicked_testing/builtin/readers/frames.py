"""Finds where a test failed in the text of its stack trace."""

import re
from pathlib import PurePosixPath

LONGEST_TRACE = 8000

_PATH = r"(?:[A-Za-z]:)?[\w./\\@+~-]{1,300}\.[A-Za-z]\w{0,7}"
_FRAME = re.compile(rf"""(?:^|[\s("'\[]|file://)(?!//)({_PATH})(?::|:line |"?,? line )(\d{{1,9}})\b""", re.M)
_LIBRARY = re.compile(r"node_modules|(?:site|dist)-packages|[/\\]lib[/\\]python\d")
_SOURCE = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|java|kt|scala|groovy|go|rs|rb|php|cs|fs|swift|dart|exs?|c|cc|cpp|cxx|h|hpp"
    r"|t|p[lm]|bats|bash|sh|lua|sql|feature)$"
)


def find_place(trace: str, test: str, file: str | None = None) -> tuple[str, int] | None:
    """The first frame in the test's own file; when that file is not known, the first outside a library."""
    found = [(path, int(line)) for path, line in _FRAME.findall(trace[:LONGEST_TRACE])]
    frames = [(path, line) for path, line in found if _SOURCE.search(path) and not _LIBRARY.search(path)]
    if file:
        return next(((file, line) for path, line in frames if _path(path).name == _path(file).name), None)
    words = set(re.findall(r"[\w-]+", test))
    own = [(path, line) for path, line in frames if _path(path).name.partition(".")[0] in words]
    return next(iter(own or frames), None)


def _path(text: str) -> PurePosixPath:
    return PurePosixPath(text.replace("\\", "/"))
