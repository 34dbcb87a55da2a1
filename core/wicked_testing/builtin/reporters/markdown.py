"""Markdown: what a pipe, an agent or a pull request gets."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from wicked_testing.api import Gate, RunResult, StepResult, hookimpl, printable, shorten
from wicked_testing.builtin.reporters.markdown_gate import gate_parts
from wicked_testing.builtin.reporters.markdown_text import as_text, fit
from wicked_testing.builtin.reporters.words import ONLY_THESE_RUNS, cut_at_word, list_tags

_STATUS_WORDS = {"PASS": "passed", "FAIL": "failed", "SKIPPED": "skipped"}
_WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PARTIAL", "PASS")
_MOST_TESTS = 10
_COMMENT = 50_000  # GitHub takes 65,536 characters


@hookimpl
def wicked_report(runs: Sequence[RunResult], root: Path | None, gate: Gate | None) -> str:
    return printable(_for_a_pull_request(runs, gate) if root else _as_they_ran(runs)) + "\n"


def _as_they_ran(runs: Sequence[RunResult]) -> str:
    parts = ["\n".join(_run(run)) for run in runs]
    if len(runs) > 1:
        listed = [f"- {run.verdict}: {as_text(run.scenario)}" for run in runs if run.verdict != "PASS"]
        totals = f"**Scenarios**: {_totals(runs)}"
        parts.append("\n".join(["## Summary", "", totals, *([""] if listed else []), *listed]))
    return "\n\n".join(parts)


def _for_a_pull_request(runs: Sequence[RunResult], gate: Gate | None) -> str:
    """The worst first, and short enough for a comment."""
    ordered = sorted(runs, key=lambda run: (_WORST_FIRST.index(run.verdict), not run.unreviewed))
    stale = sum("stale" in list_tags(run) for run in runs)
    if gate:
        parts = list(gate_parts(gate))
    else:
        parts = [f"# wicked-testing: {ordered[0].verdict}" + (", but stale" if stale else ""), ONLY_THESE_RUNS]
    if not runs:
        return "\n\n".join(parts)
    parts.append(f"**Runs**: {_totals(runs)}")
    if stale:
        parts.append(f"**Stale**: {stale} of these runs tested other code or checks, and prove nothing of today's.")
    room = (_COMMENT - sum(map(len, parts))) // 2
    rows = fit([_run_row(run) for run in ordered], "runs", room)
    parts.append("\n".join(["| Verdict | Scenario | Duration | Reason |", "|---|---|---|---|", *rows]))
    details = ["\n".join(_run(run)) for run in ordered if run.verdict != "PASS" or run.unreviewed]
    return "\n\n".join([*parts, *fit(details, "runs' details", room)])


def _run_row(run: RunResult) -> str:
    name, reason = as_text(shorten(run.scenario, 100)), as_text(cut_at_word(_outcome(run), 200))
    return _row(", ".join([run.verdict, *list_tags(run)]), name, _seconds(run.duration_ms), reason)


def _outcome(run: RunResult) -> str:
    return str(run.tests) if run.tests and run.verdict == "PASS" and not run.unreviewed else run.reason


def _totals(runs: Sequence[RunResult]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in Counter(run.verdict for run in runs).most_common())


def _run(run: RunResult) -> Iterator[str]:
    counts = Counter(step.status for step in run.steps)
    tally = [f"{counts.pop(status, 0)} {word}" for status, word in _STATUS_WORDS.items()]  # type: ignore[call-overload]
    tally += [f"{count} {status.lower()}" for status, count in counts.items()]
    if run.accepted:
        yield f"## Acceptance Test Results: {as_text(run.scenario)}\n\n### Verdict: {run.verdict}\n"
    else:
        yield f"## Results: {as_text(run.scenario)}\n"
    yield f"**Status**: {run.verdict}\n**Duration**: {_seconds(run.duration_ms)}\n**Steps**: {', '.join(tally)}"
    yield f"**Tests**: {run.tests or 'none recognised'}\n"
    yield from _failed_tests(run)
    yield "| Step | Type | Status | Duration | Details |\n|------|------|--------|----------|---------|"
    shown = [step for step in run.sections if step.number or step.status != "PASS"]
    for step in shown:
        details = ", ".join(dict.fromkeys(d.kind for d in step.doubts)) if step.status == "INCONCLUSIVE" else ""
        cells = (
            as_text(step.name),
            step.type,
            step.status,
            _seconds(step.duration_ms),
            as_text(details or step.details),
        )
        yield _row(*cells)
    for step in shown:
        yield from _problems(run, step)
    if run.accepted:
        yield from _acceptance(run)
    if run.verdict != "PASS" and not any(step.details and step.details in run.reason for step in shown):
        yield f"\n**Reason**: {as_text(run.reason)}"
    if run.unreviewed:
        yield f"\n**Unreviewed**: {run.unreviewed} (code cannot decide these, and no reviewer has)\n"
        yield from (f"- {_place(run, question.line)}: {as_text(question.text)}" for question in run.open_questions)
    yield from (f"\n**Note**: {as_text(note)}" for note in run.notes)
    yield f"\n**Evidence**: {run.evidence_path}\n**Run ID**: {run.run_id}"


def _failed_tests(run: RunResult) -> Iterator[str]:
    for test in run.failed_tests[:_MOST_TESTS]:
        what = "could not be loaded" if test.broken else "failed"
        yield f"- {as_text(test.name)} {what}" + (f": {as_text(test.gist)}" if test.message else "")
    more = max(len(run.failed_tests), run.tests.failed if run.tests else 0) - _MOST_TESTS
    if run.failed_tests:
        yield f"- and {more} more, in tests.jsonl in the evidence\n" if more > 0 else ""


def _acceptance(run: RunResult) -> Iterator[str]:
    if run.criteria:
        yield "\n| Criterion | Status | Evidence |\n|---|---|---|"
        for criterion in run.criteria:
            cited = "; ".join(map(as_text, criterion.evidence))
            yield _row(as_text(f"{criterion.id}: {criterion.text}"), criterion.status, cited)
    if run.answers:
        asked = {question.id: question.text for question in run.questions}
        yield "\n| Question | Answer | Reason and evidence |\n|---|---|---|"
        for answer in run.answers:
            cited = " ".join([answer.reason, *(f"{quote.file}: “{quote.text}”" for quote in answer.quotes)])
            verdict = f"{answer.verdict} ({answer.cause})" if answer.cause else answer.verdict
            yield _row(as_text(f"{answer.id}: {asked.get(answer.id, '')}"), verdict, as_text(cited))
    if attested := [path for step in run.sections for path in step.attested]:
        yield f"\n**Attested by an agent, not captured by code**: {as_text(', '.join(attested))}"
    yield f"\n**Reviewer**: {as_text(run.reviewer) if run.answers else 'none'}\n**Isolation**: {run.isolation}"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _problems(run: RunResult, step: StepResult) -> Iterator[str]:
    for check in step.checks:
        if check.status != "PASS":
            yield f"\n### {check.status} at {_place(run, check.line)} ({as_text(step.name)})\n"
            yield _labelled("Expected", check.expected)
            yield _labelled("Found", check.found)
    printed = [path for block in step.blocks for path in (block.stdout, block.stderr) if path]
    if printed and any("…" in check.found for check in step.checks if check.status != "PASS"):
        yield f"**Whole output**: {as_text(', '.join(printed))}, in the evidence"
    for doubt in step.doubts:
        yield f"\n### Doubt at {_place(run, doubt.line or step.line)} ({as_text(step.name)})\n"
        yield f"{doubt.kind}: {as_text(doubt.detail)}"


def _labelled(label: str, text: str) -> str:
    if "\n" not in text:
        return f"**{label}**: {as_text(text)}"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"**{label}**:\n{fence}text\n{text}\n{fence}"


def _place(run: RunResult, line: int) -> str:
    return as_text(f"{run.scenario_path}:{line}" if run.scenario_path else run.scenario)


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.2f}s"
