"""Whether a subject's bytes could hold text that reading them as UTF-8 does not show."""

import codecs
import re

from wicked_testing.api import Outcome, Subject
from wicked_testing.builtin.checks.streams import list_streams, raw

_WIDE_TEXT = re.compile(rb"\0(?:[^\0]\0{1,3}+){3}")  # UTF-16 or UTF-32 with no BOM


def may_hide(subject: Subject, text: str) -> bool:
    return any(_may_hide(stream, text) for stream in list_streams(subject))


def undecodable(subject: Subject, expected: str) -> Outcome:
    return Outcome("INCONCLUSIVE", expected, f"{subject.name} is not UTF-8 text, so it proves no absence; convert it")


def _may_hide(stream: Subject, text: str) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    wide_forms = [text.encode(name, "replace") for name in ("utf-16-le", "utf-16-be")]
    invalid = has_nul = False
    tail = b""
    for data in raw(stream):
        joined = tail + data
        tail = joined[-len(wide_forms[0]) - 16 :]
        if b"\0" in joined:
            has_nul = True
            if _WIDE_TEXT.search(joined) or any(form in joined for form in wide_forms):
                return True
        try:
            decoder.decode(data)
        except UnicodeDecodeError:
            invalid = True
    # A stray byte, as in a Latin-1 log, cannot hide ASCII text. A compressed or other binary file can.
    return invalid and (has_nul or not text.isascii())
