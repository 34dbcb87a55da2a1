"""The gate's answer in words and as JSON, with the command that would clear it."""

import os
import shlex
import shutil
from collections.abc import Sequence
from typing import Any

from wicked_testing.gate.objection import Objection
from wicked_testing.gate.rules import Gate
from wicked_testing.gate.scope import Item
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.suite import Suite
from wicked_testing.model.text import inline, plural

_MOST_NOTES = 10
_UNCOUNTED = (
    "These unnamed captures or assessments do not close the gate, but health and reports show them. "
    "`gate --forget NAME` retires one:"
)


def clearing_command(ledger: Ledger, gate: Gate, allow_unreviewed: bool, whole: bool = True) -> str | None:
    """Without `whole`, it runs only what this answer is about."""
    if not gate.proven and not gate.unproven and whole:
        from wicked_testing.pipeline.find_suites import find_suites

        return "wicked-testing " + ("prove" if find_suites(ledger.root) else "capture --name unit -- YOUR_TEST_COMMAND")
    rejected = {each.scenario for each in gate.blockers if each.reason == "unreviewed"}
    asked = [
        item
        for item in gate.unproven
        if item.path and (item.needs_agent or (item.has_questions and (not allow_unreviewed or item.name in rejected)))
    ]
    commands = []
    if asked and not (ledger.config.get("host") or ledger.config.get("reviewer_cmd")):
        commands.append(["accept", *_paths(ledger, asked), *_reviewer_flags(ledger)])
    rest = [item for item in gate.unproven if not (commands and item in asked)]
    if runnable := [item for item in rest if item.is_runnable or item.path]:
        flags = ["--allow-unreviewed"] if allow_unreviewed and not asked else []
        if whole:
            commands.append(["prove", *flags])
        elif all(item.path for item in runnable):
            commands.append(["accept" if asked and not commands else "run", *_paths(ledger, runnable)])
        else:
            commands.append(["prove", *flags, "--", *(item.name for item in runnable)])
    commands += (["capture", f"--name={item.name}", "--", "ITS_COMMAND"] for item in rest if item not in runnable)
    return " && ".join(" ".join(map(_quote, ["wicked-testing", *command])) for command in commands) or None


def _quote(word: str) -> str:
    """On one line, whatever the word holds."""
    if inline(word) == word:
        return shlex.quote(word)
    return "$'" + "".join(chr(c) if chr(c).isalnum() and c < 128 else f"\\x{c:02x}" for c in os.fsencode(word)) + "'"


def _paths(ledger: Ledger, items: Sequence[Item]) -> list[str]:
    paths = (os.path.relpath(ledger.root / item.path) for item in items)
    return [f"./{path}" if path.startswith("-") else path for path in paths]


def _reviewer_flags(ledger: Ledger) -> list[str]:
    present = next((name for name in ledger.registry.names("installers") if shutil.which(name)), None)
    return ["--host", present] if present else ["--interactive"]


def describe_suite(suite: Suite) -> str:
    return f"{suite.name}: {suite.run}" + ("" if suite.dir == "." else f"  (in {suite.dir})")


def gate_data(gate: Gate, command: str | None) -> dict[str, Any]:
    return {
        "passed": gate.passed,
        "blockers": [each._asdict() for each in gate.blockers],
        "warnings": [each._asdict() for each in gate.warnings],
        "notes": [each._asdict() for each in gate.notes],
        "proven": gate.proven,
        "command": command,
    }


def gate_text(gate: Gate, command: str | None, opening: str = "") -> str:
    listed = [*(_line("BLOCKER", each) for each in gate.blockers), *(_line("WARNING", each) for each in gate.warnings)]
    listed += [_line("NOTE", each) for each in gate.notes if each.reason != "failed"]
    failing = "fix what did not pass, then " if any(each.reason == "failed" for each in gate.blockers) else ""
    ending = f"To clear it, {failing}run:\n{command}" if command else ""
    uncounted = [_line("NOTE", each) for each in gate.notes if each.reason == "failed"][-_MOST_NOTES:]
    notes = "\n".join([_UNCOUNTED, *uncounted]) if uncounted else ""
    return "\n\n".join(filter(None, [opening or _opening(gate), "\n".join(listed), notes, ending]))


def _opening(gate: Gate) -> str:
    if not gate.passed:
        return f"Gate closed: {plural(len(gate.blockers), 'blocker')}, {plural(len(gate.warnings), 'warning')}."
    counts = {"suite": gate.suites, "scenario": len(gate.proven) - gate.suites}
    proven = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    return f"Gate open: {proven} proven on {gate.subject}."


def _line(level: str, objection: Objection) -> str:
    return inline(f"- {level} {objection.reason}: " + ": ".join(filter(None, [objection.scenario, objection.detail])))
