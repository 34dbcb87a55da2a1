"""What the reviewer of a pull request needs first: the gate's answer, the waivers, and what became of the tests."""

from collections.abc import Iterator, Sequence
from itertools import islice

from wicked_testing.api import ChangeSummary, Gate, Objection, shorten
from wicked_testing.builtin.reporters.markdown_text import as_code, as_text

_MOST_NAMES = 5
_MOST_OBJECTIONS = 10


def gate_parts(gate: Gate) -> Iterator[str]:
    if gate.passed:
        yield "# wicked-testing: safe to merge" + (", with waivers" if gate.waived else "")
    else:
        yield "# wicked-testing: not safe to merge"
    if gate.waived:
        waivers = (
            f"- {as_text(shorten(each.reason, 500))} ({as_text(each.id)}): {_some(each.tests)}" for each in gate.waived
        )
        yield "\n".join(["**Waived**:", *waivers])
    for title, objections in (("Blockers", gate.blockers), ("Warnings", gate.warnings)):
        if objections:
            more = [f"- and {len(objections) - _MOST_OBJECTIONS} more"] if objections[_MOST_OBJECTIONS:] else []
            yield "\n".join([f"**{title}**:", *map(_objection, objections[:_MOST_OBJECTIONS]), *more])
    if gate.base and gate.change:
        yield "\n".join(_change(gate.base_label, gate.base, gate.change))
    else:
        yield f"Not compared with a base: {as_text(gate.base_label)}."


def _objection(objection: Objection) -> str:
    said = ": ".join(filter(None, [objection.scenario, objection.detail]))
    lines = [f"- **{objection.reason}** ({as_text(objection.id)}): {as_text(shorten(said, 400))}"]
    for name, what in islice(objection.happened.items(), _MOST_NAMES):
        lines.append(f"  - {as_code(shorten(name, 200))} {as_text(shorten(what, 300))}")
    if len(objection.happened) > _MOST_NAMES:
        lines.append(f"  - and {len(objection.happened) - _MOST_NAMES} more")
    return "\n".join(lines)


def _change(label: str, commit: str, change: ChangeSummary) -> Iterator[str]:
    files = f"{change.code_files} of code, {change.test_files} of tests"
    yield f"**Files changed** against {as_text(label)} ({commit[:7]}): {files}"
    lists = {
        "Tests added": change.added,
        "Tests removed": change.removed,
        "Tests skipped": change.skipped,
        "Tests rewritten": change.rewritten,
        "Helpers, fixtures and snapshots changed": change.supporting,
        "Commands and settings changed": change.settings,
    }
    yield from (f"- {title}: {len(names)}. {_some(names)}" for title, names in lists.items() if names)
    if change.moved:
        yield f"- Tests moved: {change.moved}"
    if change.retried:
        yield f"- Tests that passed only on a retry: {change.retried}"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    return ", ".join(as_code(shorten(name, 200)) for name in names[:_MOST_NAMES]) + more
