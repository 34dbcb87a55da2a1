"""The gate in words, ending with the command that would clear it."""

import os
import shlex
import shutil
from collections.abc import Sequence

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.text import plural
from wicked_testing.pipeline.gate import Gate, Objection
from wicked_testing.pipeline.scope import Item
from wicked_testing.verdict.rules import open_questions

_MOST_NOTES = 10
_UNCOUNTED = (
    "These unnamed captures or assessments do not close the gate, but health and reports show them. "
    "`gate --forget NAME` retires one:"
)


def clearing_command(ledger: Ledger, gate: Gate, allow_unreviewed: bool) -> str | None:
    def needs_agent(item: Item) -> bool:
        return any(step.type in ("skill", "prose") for step in (item.scenario.steps if item.scenario else ()))

    files = [item for item in gate.unproven if item.path]
    rejected = {each.scenario for each in gate.blockers if each.reason == "unreviewed"}
    reviewed = [i for i in files if not allow_unreviewed or i.name in rejected]
    asked = [i for i in files if needs_agent(i) or (i in reviewed and i.scenario and open_questions(i.scenario))]
    commands = [
        *_on_files(ledger, "run", [item for item in files if item not in asked]),
        *([*command, *_reviewer_flags(ledger)] for command in _on_files(ledger, "accept", asked)),
    ]
    lines = [shlex.join(["wicked-testing", *command]) for command in commands]
    for item in gate.unproven:
        if item.capture:
            folder, line = (
                os.path.relpath(ledger.root / item.capture[0]),
                shlex.join(["wicked-testing", *item.capture[1:]]),
            )
            lines.append(line if folder == "." else f"(cd {shlex.quote(folder)} && {line})")
    if not gate.proven and not gate.unproven:
        lines.append("wicked-testing capture --name tests -- YOUR_TEST_COMMAND")
    return " && ".join(lines) or None


def _on_files(ledger: Ledger, command: str, items: Sequence[Item]) -> list[list[str]]:
    paths = (os.path.relpath(ledger.root / item.path) for item in items)
    return [[command, *(f"./{path}" if path.startswith("-") else path for path in paths)]] if items else []


def _reviewer_flags(ledger: Ledger) -> list[str]:
    if ledger.config.get("host") or ledger.config.get("reviewer_cmd"):
        return []
    present = next((name for name in ledger.registry.names("installers") if shutil.which(name)), None)
    return ["--host", present] if present else ["--interactive"]


def gate_text(gate: Gate, command: str | None) -> str:
    if gate.passed:
        opening = f"Gate open: {plural(len(gate.proven), 'scenario')} proven on the code as it is now."
    else:
        opening = f"Gate closed: {plural(len(gate.blockers), 'blocker')}, {plural(len(gate.warnings), 'warning')}."
    listed = [*(_line("BLOCKER", each) for each in gate.blockers), *(_line("WARNING", each) for each in gate.warnings)]
    failing = "mend what did not pass, then " if any(each.reason == "failed" for each in gate.blockers) else ""
    ending = f"To clear it, {failing}run:\n{command}" if command else ""
    uncounted = [_line("NOTE", each) for each in gate.notes[-_MOST_NOTES:]]
    notes = "\n".join([_UNCOUNTED, *uncounted]) if uncounted else ""
    return "\n\n".join(filter(None, [opening, "\n".join(listed), notes, ending]))


def _line(level: str, objection: Objection) -> str:
    return f"- {level} {objection.reason}: " + ": ".join(filter(None, [objection.scenario, objection.detail]))
