"""`run --update`: what a scenario's transcripts would have to show. It is no run of the history."""

import re
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.model.result import StepResult
from wicked_testing.model.scenario import Block, Scenario
from wicked_testing.model.text import ELLIPSIS, MASK
from wicked_testing.pipeline.execution import Execution
from wicked_testing.pipeline.progress import Progress
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.pipeline.workplace import Workplace
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.transcripts import write_shown

_NOT_RUN = (126, 127)  # bash could not find or start the command


class Update(NamedTuple):
    edits: list[tuple[Block, list[str]]]  # a command, and the lines to put under it
    diff: str
    notes: list[str]  # what was left as it is, and why


def find_update(session: Session, scenario: Scenario) -> Update:
    if all(block.shown is None for step in scenario.sections for block in step.blocks):
        return Update([], "", ["it has no transcript, and was not run"])
    ledger, secrets = session.ledger, Job(session, scenario).secrets
    edits: list[tuple[Block, list[str]]] = []
    notes: list[str] = []
    with TemporaryDirectory(prefix="wicked-") as folder:
        operators, evidence = Operators(ledger.registry, ledger.config), EvidenceFolder(Path(folder), secrets)
        place = Workplace(scenario, ledger.root, session.interrupts)
        executed = Execution(scenario, ledger.root, operators, evidence, Progress()).run(place)
        if executed.interrupted:
            return Update([], "", ["it was interrupted, and is left as it is"])
        results = {step.line: step for step in (executed.setup, *executed.steps, executed.cleanup) if step}
        for step in scenario.sections:
            for block in (block for block in step.blocks if block.shown is not None):
                lines = _lines_for(block, results.get(step.line), evidence)
                if isinstance(lines, str):
                    notes.append(f"line {block.line} is left as it is: {lines}")
                elif lines is not None:
                    edits.append((block, lines))
    if scenario.setup and executed.setup and executed.setup.status != "PASS":
        edits = [edit for edit in edits if edit[0] in scenario.setup.blocks]
        notes.append("Setup did not pass, so the steps are left as they are")
    old, new = (_edit(scenario.text, each).split("\n") for each in ([], edits))
    diff = "\n".join(unified_diff(old, new, scenario.path, scenario.path, lineterm=""))
    return Update(edits, secrets.mask(diff), notes)


def _lines_for(block: Block, step: StepResult | None, evidence: EvidenceFolder) -> list[str] | str | None:
    """The new lines, or why there are none, or None when the old ones hold."""
    shown = block.checks[0]
    checks = (check for check in step.checks if (check.line, check.text) == (shown.line, shown.text)) if step else ()
    checked = next(iter(checks), None)
    if not step or not checked:
        return "the command did not run to its end"
    if checked.status == "INCONCLUSIVE":
        return evidence.secrets.mask(checked.found)
    exit_code = next(each.exit_code or 0 for each in step.blocks if each.line == block.line)
    stated = [check for check in block.checks if check.subject == "exit_code"]
    marked = [int(check.operands[0].text) for check in stated if check.line in (block.shown or ())]
    if stated and not marked:
        exit_code = 0  # A line elsewhere states it, and stays in force.
    if checked.status == "PASS" and [exit_code] == (marked or [0]):
        return None
    if exit_code in _NOT_RUN and [exit_code] != marked:
        return "a command was not found, or could not be started"
    output = shown.operands[0].text
    if checked.status == "FAIL":
        # From the evidence, where secrets are masked.
        output = (evidence.path / checked.evidence[-1]).read_text("utf-8").replace(MASK, ELLIPSIS)
    return write_shown(re.sub(r"[\x00-\x08\x0b-\x1f]+", ELLIPSIS, output), exit_code)


def write_update(root: Path, scenario: Scenario, update: Update) -> None:
    path = root / scenario.path
    with explain_write_errors(path):
        text = path.read_bytes().decode(errors="replace")
        if re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")) != scenario.text:
            message = f"{scenario.path} changed while it ran, and was not updated."
            raise WickedError("ERR_USAGE", message, "Run the command again.")
        path.write_bytes(_edit(text, update.edits).encode())


def _edit(text: str, edits: list[tuple[Block, list[str]]]) -> str:
    """All other bytes stay. New lines get the margin and the line end of their command."""
    lines = list(_lines_with_ends(text))
    for block, new in sorted(edits, key=lambda edit: edit[0].line, reverse=True):
        assert block.shown is not None
        command = lines[block.line - 1]
        margin, end = command[: command.index("$")], command[len(command.rstrip("\r\n")) :]
        lines[block.shown.start - 1 : block.shown.stop - 1] = [(margin + line).rstrip() + end for line in new]
    return "".join(lines)


def _lines_with_ends(text: str) -> Iterator[str]:
    # Not splitlines, which also ends a line at characters that Markdown does not.
    return (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++", text))
