"""HAS_LINES: an expected-output block."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from wicked_testing.api import Operand, Outcome, Subject, hookimpl
from wicked_testing.builtin.checks.only_lines import check_only_lines
from wicked_testing.builtin.checks.operands import quote_operand, text_problem
from wicked_testing.builtin.checks.outcomes import cut_short, failed, found_in
from wicked_testing.builtin.checks.streams import list_streams

_BATCH = 1 << 16
_MOST_PLACES = 2_000_000


class HasLines:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        if operands[1:] == (Operand("ONLY", "word"),):
            return text_problem("HAS_LINES", operands[:1], may_be_empty=True)
        if len(operands) == 1 and operands[0].text.isspace():
            return "HAS_LINES with only blank lines tests nothing; say which lines to look for"
        return text_problem("HAS_LINES", operands)

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...]) -> Outcome:
        text = operands[0].text
        if operands[1:]:
            return check_only_lines(subject, text)
        written = [line.strip() for line in text.split("\n") if line.strip()]
        expected = f"{subject.name} to have the lines {quote_operand(text.strip())}"
        if not subject.exists:
            return failed(subject, expected)
        wanted = [" ".join(line.split()) for line in written]
        streams = [_Places(stream, wanted) for stream in list_streams(subject)]
        reached = _lines_in_order(wanted, streams[0], streams[1] if len(streams) > 1 else None)
        if reached == len(wanted) or _same_json(subject, text):
            return Outcome("PASS", expected, found_in(subject))
        if subject.cut:
            return cut_short(subject, expected)
        if not all(stream.complete for stream in streams):
            return Outcome("INCONCLUSIVE", expected, "those lines repeat too often to follow their order")
        missing = f"no line {quote_operand(written[reached])}"
        if any(wanted[reached] in stream.places for stream in streams):
            missing += f" after {quote_operand(written[reached - 1])}"
        return Outcome("FAIL", expected, f"{missing} in: {found_in(subject)}")


class _Places:
    """Where the wanted lines stand in one stream, counting only those lines."""

    def __init__(self, stream: Subject, wanted: Sequence[str]) -> None:
        self.places: dict[str, array[int]] = {}
        self.complete = True
        distinct, count = set(wanted), 0
        streaks: dict[str, int] = {}  # how many batches in a row had each line
        for batch in _batches(stream, max(map(len, wanted))):
            present = distinct.intersection(_squeezed(set(batch)))
            # Lines that came in enough batches in a row already stand in every possible order.
            if all(streaks.get(line, 0) >= len(wanted) for line in present):
                continue
            if count > _MOST_PLACES:
                self.complete = False
                return
            streaks = {line: streaks.get(line, 0) + 1 for line in present}
            self.places.update({line: array("I") for line in present if line not in self.places})
            for line in filter(present.__contains__, _squeezed(batch)):
                count += 1
                self.places[line].append(count)

    def after(self, line: str, place: int) -> int | None:
        places = self.places.get(line, ())
        index = bisect_right(places, place)
        return places[index] if index < len(places) else None


def _squeezed(lines: Iterable[str]) -> Iterator[str]:
    return map(" ".join, map(str.split, lines))


def _batches(stream: Subject, longest: int) -> Iterator[list[str]]:
    rest = ""
    for chunk in stream.chunks():
        for offset in range(0, len(chunk), _BATCH):
            whole, _, rest = (rest + chunk[offset : offset + _BATCH]).rpartition("\n")
            yield whole.strip().split("\n")
            rest = " ".join(rest.split()) + (" " if rest[-1:].isspace() else "")
            if len(rest) > longest + 1:
                rest = "x" * (longest + 1)  # Only that it is too long to match still matters.
    if not stream.cut:
        yield [rest.strip()]


def _lines_in_order(wanted: Sequence[str], first: _Places, second: _Places | None) -> int:
    """How many of the lines can be found in order, taking each from either stream."""
    ways = [(0, 0)]
    for reached, line in enumerate(wanted):
        onward = [(place, right) for left, right in ways if (place := first.after(line, left))]
        if second:
            onward += [(left, place) for left, right in ways if (place := second.after(line, right))]
        ways = []
        for way in sorted(onward):
            # A way that has used up more of both streams than another cannot do better.
            if not ways or way[1] < ways[-1][1]:
                ways.append(way)
        if not ways:
            return reached
    return len(wanted)


def _same_json(subject: Subject, text: str) -> bool:
    from wicked_testing.builtin.checks.json_values import LARGEST, parse, written_as

    if subject.cut or subject.size > LARGEST:
        return False
    try:
        value = parse(text)
        return any(written_as(value, stream.text()) for stream in list_streams(subject))
    except (ValueError, RecursionError):
        return False
