"""The operators on plain text."""

import re

from attrs import evolve

from wicked_testing.api import Operand, Outcome, Subject, hookimpl
from wicked_testing.builtin.checks.encoding import may_hide, undecodable
from wicked_testing.builtin.checks.operands import quote_operand, surplus_problem, text_problem
from wicked_testing.builtin.checks.outcomes import cut_short, failed, found_in, presence
from wicked_testing.builtin.checks.streams import holds_text, raw, unbroken, windows

# Thai, Chinese and the like put no spaces between words, so their letters do not make a word longer.
_LETTER = r"[^\W\u0e00-\u109f\u1780-\u17ff\u2e80-\U0010ffff]"


class Contains:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return text_problem("CONTAINS", operands)

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        needle = operands[0].text
        return presence(_contains(subject, needle), subject, f"{subject.name} to contain {quote_operand(needle)}")


class NotContains:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return text_problem("NOT_CONTAINS", operands)

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        needle = operands[0].text
        expected = f"{subject.name} not to contain {quote_operand(needle)}"
        if not subject.exists or _contains(subject, needle):
            return failed(subject, expected)
        if subject.cut:
            return cut_short(subject, expected)
        if may_hide(subject, needle):
            return undecodable(subject, expected)
        return Outcome("PASS", expected, found_in(subject))


class Shows:
    """CONTAINS, except that 42 is not found in 142, 42.5 or -42, nor valid in invalid."""

    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return text_problem("SHOWS", operands)

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        needle = operands[0].text
        has_edge = any(end.isdecimal() or re.match(_LETTER, end) for end in (needle[0], needle[-1]))
        if has_edge and "\r\n" not in needle and "\x1b" not in needle:
            seen = any(_shows_whole(stream, needle) for stream in unbroken(subject))
        else:
            seen = _contains(subject, needle)
        return presence(seen, subject, f"{subject.name} to show {quote_operand(needle)}")


class Equals:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return text_problem("EQUALS", operands, may_be_empty=True)

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        text = operands[0].text
        expected = f"{subject.name} to equal {quote_operand(text)}" if text else f"{subject.name} to be empty"
        if subject.name == "exit_code":
            expected = f"exit code {text}"
        if subject.cut and subject.exists:
            return cut_short(subject, expected)
        return Outcome.of(subject.exists and _equals(subject, text), expected, found_in(subject))


class Exists:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return surplus_problem("EXISTS", operands)

    @hookimpl
    def wicked_check(self, subject: Subject) -> Outcome:
        found = "it exists" if subject.exists else "no such file"
        return evolve(Outcome.of(subject.exists, f"{subject.name} to exist", found), needs_content=False)


class NotEmpty:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        return surplus_problem("NOT_EMPTY", operands)

    @hookimpl
    def wicked_check(self, subject: Subject) -> Outcome:
        seen = not all(map(str.isspace, subject.chunks()))
        return evolve(presence(seen, subject, f"{subject.name} not to be empty"), needs_content=not seen)


class CountGte:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        if len(operands) != 1 or not re.fullmatch(r"[0-9]{1,18}", operands[0].text):
            return "COUNT_GTE needs one whole number, as in COUNT_GTE 3"
        return None if int(operands[0].text) else "COUNT_GTE 0 tests nothing; use 1 or more"

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        least = int(operands[0].text)
        expected = f"{subject.name} to have at least {_lines(least)}"
        if not subject.exists:
            return failed(subject, expected)
        count = _count_lines(subject, least)
        if count >= least:
            return Outcome("PASS", expected, f"at least {_lines(least)}")
        return cut_short(subject, expected) if subject.cut else Outcome("FAIL", expected, _lines(count))


def _contains(subject: Subject, needle: str) -> bool:
    if holds_text(subject.chunks(), needle):
        return True
    if "\r" not in needle and "\x1b" not in needle:
        return False
    # The plain text has lost these, so an author who names them means the bytes.
    as_bytes = needle.encode(errors="replace").decode("latin-1")
    return holds_text((data.decode("latin-1") for data in raw(subject)), as_bytes)


def _shows_whole(subject: Subject, needle: str) -> bool:
    # The literal comes first and looks behind itself, so that the search can skip ahead to it.
    pattern = literal = re.escape(needle)
    if needle[0].isdecimal():
        before = [r"\d", r"\d\.", r"(?<![\w.])\.", r"(?<![\w-])[-−]", r"\d[eE]", r"\d[eE][-+]"]
        if re.match(r"\d{3}(?!\d)", needle):
            before.append(r"\d,")
        pattern += "".join(f"(?<!{lead}{literal})" for lead in before)
    elif re.match(_LETTER, needle):
        pattern += f"(?<!{_LETTER}{literal})"
    if needle[-1].isdecimal():
        pattern += r"(?!\.?\d|,\d{3}(?!\d)|[eE][-+]?\d)"
    elif re.match(_LETTER, needle[-1]):
        pattern += f"(?!{_LETTER})"
    search = re.compile(pattern).search
    for window in windows(subject.chunks(), len(needle) + 8, 1 << 18):
        match = search(window.text, window.start)
        if match and match.start() < window.stop:
            ending = window.text[match.end() - 1 : match.end() + 4]
            may_go_on = re.fullmatch(rf"\d(?:\.|,\d{{0,2}}|[eE][-+]?)?|{_LETTER}", ending)
            return not (subject.cut and may_go_on)
    return False


def _equals(subject: Subject, text: str) -> bool:
    actual = ""
    for chunk in subject.chunks():
        actual += chunk
        if len(actual) > len(text) + 1:
            return False
    if actual.removesuffix("\n") != text.replace("\r\n", "\n").removesuffix("\n"):
        return False
    # Every invalid byte reads as U+FFFD, which must not make it equal to one.
    return "\ufffd" not in text or b"".join(raw(subject)).count("\ufffd".encode()) == text.count("\ufffd")


def _count_lines(subject: Subject, enough: int) -> int:
    count, counted = 0, False  # whether the line that the last chunk ended in is counted
    for chunk in subject.chunks():
        if counted:
            _, newline, chunk = chunk.partition("\n")
            if not newline:
                continue
        count += re.subn(r"\S.*", "", chunk.strip())[1]
        counted = bool(chunk.rpartition("\n")[2].strip())
        if count >= enough:
            break
    return count


def _lines(count: int) -> str:
    return f"{count} non-blank line{'' if count == 1 else 's'}"
