"""What the reviewer of a pull request needs first: the gate's answer, the waivers, and what became of the tests."""

from collections.abc import Iterator, Sequence
from itertools import islice

from wicked_testing.api import ChangeSummary, Gate, Objection, shorten
from wicked_testing.builtin.reporters import words
from wicked_testing.builtin.reporters.markdown_text import as_code, as_text, fit
from wicked_testing.builtin.reporters.words import cut_at_word

_MOST_NAMES = 5
_MOST_EXPLAINED = 10  # The other objections get one line each.
_ROOM = 12_000  # for each list


def gate_parts(gate: Gate) -> Iterator[str]:
    yield f"# wicked-testing: {words.state_answer(gate)}"
    if gate.waived:
        waivers = [
            f"- {as_text(cut_at_word(each.reason, 500))} ({as_text(each.id)}): {_some(each.tests)}"
            for each in gate.waived
        ]
        yield "\n".join(["**Waived**:", *fit(waivers, "waivers", _ROOM)])
    for title, objections in (("Blockers", gate.blockers), ("Warnings", gate.warnings)):
        if objections:
            lines = [_objection(each, place < _MOST_EXPLAINED) for place, each in enumerate(objections)]
            yield "\n".join([f"**{title}**:", *fit(lines, title.lower(), _ROOM)])
    yield as_text(words.describe_judging(gate))
    if gate.change:
        yield "\n".join(_change(gate.change))


def _objection(objection: Objection, with_tests: bool) -> str:
    said = cut_at_word(words.describe_objection(objection), 400)
    lines = [f"- **{objection.reason}** ({as_text(objection.id)}): {as_text(said)}"]
    if with_tests:
        for name, what in islice(objection.happened.items(), _MOST_NAMES):
            lines.append(f"  - {as_code(shorten(name, 200))} {as_text(cut_at_word(what, 300))}")
        if len(objection.happened) > _MOST_NAMES:
            lines.append(f"  - and {len(objection.happened) - _MOST_NAMES} more")
    return "\n".join(lines)


def _change(change: ChangeSummary) -> Iterator[str]:
    yield f"**Files changed**: {change.code_files} of code, {change.test_files} of tests"
    yield from (f"- {title}: {as_text(said)}" for title, said in words.count_changes(change).items())
    yield from (f"- {title}: {len(names)}. {_some(names)}" for title, names in words.list_changes(change).items())


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return ", ".join(as_code(shorten(name, 200)) for name in names[:_MOST_NAMES]) + more
