"""The ways in which a scenario file is refused."""

from wicked_testing.errors import WickedError


class Fault(Exception):
    """Raised by the parts of the reader, which do not know the file's name."""

    def __init__(self, line: int, reason: str, hint: str) -> None:
        super().__init__(line, reason, hint)
        self.line = line
        self.reason = reason
        self.hint = hint


class PastLimit(Fault):
    """Possibly well formed, but too costly to read."""


class MalformedScenario(WickedError):
    def __init__(self, path: str, line: int, reason: str, hint: str = "Correct that line and run again.") -> None:
        super().__init__("ERR_SCENARIO_MALFORMED", f"{path}:{line}: {reason}", hint)
        self.args = (path, line, reason, hint)  # what copy and pickle call the class with
        self.line = line
        self.reason = reason


class NotAScenario(MalformedScenario):
    """Markdown with neither frontmatter nor steps."""
