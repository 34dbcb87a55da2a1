"""MATCHES: a regular expression search that always ends."""

import re
import time

import regex

from wicked_testing.api import Operand, Outcome, Subject, hookimpl
from wicked_testing.builtin.checks.encoding import may_hide, undecodable
from wicked_testing.builtin.checks.operands import quote_operand, text_problem
from wicked_testing.builtin.checks.outcomes import failed, presence
from wicked_testing.builtin.checks.streams import Window, unbroken, windows

WINDOW = 1 << 21
MARGIN = 1 << 16
SECONDS = 3.0
BYTES_A_SECOND = 5_000_000  # a large subject gets more time

# Read off the pattern's text. They err towards yes, which only ever makes a check more careful.
_REPEATS = re.compile(r"[*+{]|\(\?[R&P0-9]|\\X")
_LOOKS_AROUND = re.compile(r"\(\?(?:<?[=!]|[>(])|[*+?}]\+|\(\*")
_RULES_OUT = re.compile(r"\(\?<?!")
_SEES_THE_END = re.compile(r"\$|\\[ZzbBM]")


class Matches:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        if problem := text_problem("MATCHES", operands):
            return problem
        try:
            regex.compile(operands[0].text, regex.MULTILINE)
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            return f"{quote_operand(operands[0].text)} is not a regular expression: {error}"
        return None

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        pattern = operands[0].text
        expected = f"{subject.name} to match {quote_operand(pattern)}"
        if subject.name == "exit_code":
            expected = (
                "a non-zero exit code" if pattern == "^[1-9]" else f"an exit code matching {quote_operand(pattern)}"
            )
        if not subject.exists:
            return failed(subject, expected)
        try:
            seen = _search(subject, pattern)
        except (TimeoutError, MemoryError):
            return Outcome("INCONCLUSIVE", expected, "the search took too long; simplify the pattern")
        if seen is None and not subject.cut:
            return Outcome("INCONCLUSIVE", expected, "too much text for a pattern that reaches so far; narrow either")
        if seen and _RULES_OUT.search(pattern) and may_hide(subject, pattern):
            return undecodable(subject, expected)
        return presence(bool(seen), subject, expected)


def _search(subject: Subject, pattern: str) -> bool | None:
    """None when the answer depends on more text than a window holds."""
    search = regex.compile(pattern, regex.MULTILINE).search
    repeats = bool(_REPEATS.search(pattern))
    seconds = SECONDS + subject.size / BYTES_A_SECOND
    answer: bool | None = False
    for stream in unbroken(subject):
        for window in windows(stream.chunks(), MARGIN, WINDOW):
            began = time.monotonic()
            # A partial match is one that ran into the window's edge and might have ended beyond it.
            partial = repeats and not window.last
            match = search(window.text, window.start, partial=partial, timeout=max(min(seconds, SECONDS), 0.001))
            seconds -= time.monotonic() - began
            if match and match.start() < window.stop:
                if not match.partial and _is_sure(pattern, match.end(), window, stream.cut):
                    return True
                answer = None
    return answer


def _is_sure(pattern: str, end: int, window: Window, cut: bool) -> bool:
    """Whether a match would stand whatever lies outside the window."""
    closed = window.last and not cut
    if closed and not window.start:
        return True
    if _LOOKS_AROUND.search(pattern):
        return not _REPEATS.search(pattern) and (closed or end + len(pattern) < len(window.text))
    return closed or end < len(window.text) or not _SEES_THE_END.search(pattern)
