"""What the stop hook says about one project."""

from pathlib import Path
from typing import Any

from wicked_testing.cli.arguments import Options
from wicked_testing.cli.gate_text import clearing_command, gate_text, waivers_text
from wicked_testing.errors import WickedError
from wicked_testing.gate.relied_on import list_files_read
from wicked_testing.gate.rules import judge
from wicked_testing.gate.silence import Silence
from wicked_testing.gate.status import Statuses
from wicked_testing.gate.stops import Stops, hash_work
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.model.gate import Gate
from wicked_testing.model.hosts import StopEvent
from wicked_testing.model.text import inline, one_line

_MOST_NAMES = 5


def answer_for_project(
    root: Path, event: StopEvent, fields: dict[str, Any] | None, options: Options
) -> tuple[str, str]:
    """The reason to send the agent on, or else the message for the person.

    `fields` are the event's own, when it is about this project alone.
    """
    stops, silence = Stops(root, event.session), Silence(root, vars(options))
    silence.end()
    try:
        with open_ledger(root) as ledger:
            statuses = Statuses(ledger, options.paths)
            gate = judge(statuses, options.allow_unreviewed, options.strict, options.base)
            command = clearing_command(ledger, gate, options.allow_unreviewed, not options.paths, options.base)
            reason = "\n\n".join(filter(None, [gate_text(gate, command), _tests_touched(gate)]))
            work = hash_work(statuses)
            answer = _choose(stops, event, work, gate.passed, reason, _message(gate))
            if fields is not None and stops.is_settled(work, gate.passed) and not options.paths:
                names = [*map(str, event.folders), *([] if event.session == "None" else [event.session])]
                silence.keep(fields, names, statuses.content.source, list_files_read(statuses))
            return answer
    except WickedError as error:
        reason = f"The gate could not be checked. {error.message} {error.hint}"
        return _choose(stops, event, error.message, False, reason, f"wicked-testing: {reason}")


def _choose(stops: Stops, event: StopEvent, work: str, passed: bool, reason: str, message: str) -> tuple[str, str]:
    if stops.should_block(work, passed, event.phase):
        return reason, ""
    return "", message if message and stops.should_tell(work, message) else ""


def _message(gate: Gate) -> str:
    lines = [] if gate.passed else ["wicked-testing: this work is not proven."]
    objections = [] if gate.passed else gate.blockers or gate.warnings
    for each in objections[:_MOST_NAMES]:
        said = _some(each.tests) if each.tests else one_line(each.detail, 200)
        lines.append(inline(f"- {each.reason}: " + ": ".join(filter(None, [each.scenario, said]))))
    lines += [f"- and {len(objections) - _MOST_NAMES} more"] if objections[_MOST_NAMES:] else []
    lines += ["wicked-testing: this work passes only with waivers."] if gate.passed and gate.waived else []
    return "\n".join(filter(None, [*lines, "" if gate.passed else _tests_touched(gate), waivers_text(gate)]))


def _tests_touched(gate: Gate) -> str:
    """Before `prove` has run, no blocker names them."""
    change, named = gate.change, any(each.tests for each in gate.blockers)
    tests = list(dict.fromkeys([*change.skipped, *change.removed, *change.rewritten])) if change and not named else []
    return inline(f"The change edits, skips or removes these tests: {_some(tests)}") if tests else ""


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + (f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else "")
