"""The gate's answer in words and as JSON, with the command that would clear it."""

import os
import shlex
import shutil
from collections.abc import Sequence
from itertools import islice
from typing import Any

from attrs import asdict

from wicked_testing.gate.scope import Item
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.gate import Gate, Objection
from wicked_testing.model.suite import Suite
from wicked_testing.model.text import inline, join_lines, plural

_MOST_NOTES = _MOST_TESTS = 10
_MOST_IN_JSON, _MOST_EXPLAINED = 1000, 50
_CHANGED_ON_PURPOSE = ("old-tests-fail", "tests-dropped", "settings-loosened")
_WEAK_TESTS = ("untested", "survivors")
_UNCOUNTED = (
    "These unnamed captures or assessments do not close the gate, but health and reports show them. "
    "`gate --forget NAME` retires one:"
)


def clearing_command(
    ledger: Ledger, gate: Gate, allow_unreviewed: bool, whole: bool = True, base: str | None = None
) -> str | None:
    """Without `whole`, it runs only what this answer is about."""
    if whole and any(each.reason == "never-run" and not each.scenario for each in gate.blockers):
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
    commands += (
        _with_fails_on(ledger, item, gate.fails_on[item.name], base) for item in rest if item.name in gate.fails_on
    )
    rest = [item for item in rest if item.name not in gate.fails_on]
    uncompared = [each.scenario or "" for each in gate.blockers if each.reason == "uncompared"]
    runnable = [item for item in rest if item.is_runnable or item.path]
    if runnable or uncompared or any(each.reason in _WEAK_TESTS for each in gate.blockers):
        flags = [
            *(["--allow-unreviewed"] if allow_unreviewed and not asked else []),
            *([f"--base={base}"] if base else []),
        ]
        if whole:
            commands.append(["prove", *flags])
        elif not uncompared and all(item.path for item in runnable):
            commands.append(["accept" if asked and not commands else "run", *_paths(ledger, runnable)])
        else:
            commands.append(["prove", *flags, "--", *(item.name for item in runnable), *uncompared])
    commands += (["capture", f"--name={item.name}", "--", "ITS_COMMAND"] for item in rest if item not in runnable)
    return " && ".join(" ".join(map(_quote, ["wicked-testing", *command])) for command in commands) or None


def _with_fails_on(ledger: Ledger, item: Item, commit: str, base: str | None) -> list[str]:
    if item.path:
        return ["run", *_paths(ledger, [item]), "--fails-on", commit[:12]]
    return ["prove", *([f"--base={base}"] if base else []), "--fails-on", commit[:12], "--", item.name]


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
        "waived": [asdict(each) for each in gate.waived],
        "blockers": [_objection_data(each) for each in gate.blockers],
        "warnings": [_objection_data(each) for each in gate.warnings],
        "notes": [_objection_data(each) for each in gate.notes],
        "proven": gate.proven,
        "command": command,
        "base": gate.base,
        "change": asdict(gate.change) if gate.change else None,
    }


def _objection_data(objection: Objection) -> dict[str, Any]:
    tests = objection.tests[:_MOST_IN_JSON]
    happened = {test: objection.happened[test] for test in tests[:_MOST_EXPLAINED]}
    return {"id": objection.id, **objection._asdict(), "tests": tests, "happened": happened}


def waivers_text(gate: Gate) -> str:
    lines = []
    for each in gate.waived:
        more = f" and {len(each.tests) - 3} more" if each.tests[3:] else ""
        lines += [f"WAIVED {each.id}: {each.reason}", f"  {', '.join(each.tests[:3])}{more}"]
    return join_lines(lines)


def gate_text(gate: Gate, command: str | None, opening: str = "", with_waivers: bool = True) -> str:
    listed = [*(_line("BLOCKER", each) for each in gate.blockers), *(_line("WARNING", each) for each in gate.warnings)]
    listed += [_line("NOTE", each) for each in gate.notes if each.reason != "failed"][:_MOST_NOTES]
    failing = "fix what did not pass, then " if any(each.reason == "failed" for each in gate.blockers) else ""
    if not failing and any(each.happened and each.reason in _WEAK_TESTS for each in gate.blockers):
        failing = "write the missing tests, then "
    ending = f"To clear it, {failing}run:\n{command}" if command else ""
    uncounted = [_line("NOTE", each) for each in gate.notes if each.reason == "failed"][-_MOST_NOTES:]
    notes = "\n".join([_UNCOUNTED, *uncounted]) if uncounted else ""
    heading = f"{_against(gate)}\n{opening or _describe_answer(gate)}"
    parts = [waivers_text(gate) if with_waivers else "", heading, "\n".join(listed), notes, _how_to_waive(gate), ending]
    return "\n\n".join(filter(None, parts))


def _against(gate: Gate) -> str:
    if not gate.base or not gate.change:
        return inline(f"Not compared with a base: {gate.base_label}.")
    files = f"{plural(gate.change.code_files, 'file')} of code, {gate.change.test_files} of tests"
    said = gate.change.describe_testing()
    if gate.passed and "Changed lines" in said and not gate.change.lines:
        said["Changed lines"] += ". To measure them, name a coverage report in the suite's `coverage` key"
    testing = (f"  {title}: {text}." for title, text in said.items())
    return join_lines([f"Against {gate.base_label} ({gate.base[:7]}): {files}.", *testing])


def _how_to_waive(gate: Gate) -> str:
    ids = [each.id for each in gate.blockers if each.reason in _CHANGED_ON_PURPOSE]
    command = f'wicked-testing waive {" ".join(ids)} --reason "…"'
    return f"Fix the code, and put the tests back. Only if this change was asked for: {command}" if ids else ""


def _describe_answer(gate: Gate) -> str:
    if not gate.passed:
        return f"Gate closed: {plural(len(gate.blockers), 'blocker')}, {plural(len(gate.warnings), 'warning')}."
    counts = {"suite": gate.suites, "scenario": len(gate.proven) - gate.suites}
    proven = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
    return f"Gate open: {proven} proven on {gate.subject}."


def _line(level: str, objection: Objection) -> str:
    shown = f" ({objection.id})" if objection.happened and objection.reason in _CHANGED_ON_PURPOSE else ""
    lines = [f"- {level} {objection.reason}{shown}: " + ": ".join(filter(None, [objection.scenario, objection.detail]))]
    lines += (f"    {test}  {said}".rstrip() for test, said in islice(objection.happened.items(), _MOST_TESTS))
    if len(objection.happened) > _MOST_TESTS:
        lines.append(f"    and {len(objection.happened) - _MOST_TESTS} more")
    if objection.reason == "failed" and objection.happened:
        lines.append(f"    Tests that fail on the base too can be waived, as {objection.id}.")
    if objection.reason == "uncompared" and objection.happened:
        lines.append(
            f"    Make the suite run from a copy. If it cannot, a person can read these and waive {objection.id}."
        )
    return join_lines(lines)
