"""Reads a scenario file. Whatever looks like a step or a check is read, warned about or refused."""

from pathlib import Path, PurePath

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.model.scenario import OperandValidator, Problem, Scenario, Step
from wicked_testing.scenario.criteria import listed_criteria, with_ids
from wicked_testing.scenario.expectations import gather
from wicked_testing.scenario.faults import Fault, MalformedScenario, NotAScenario, PastLimit
from wicked_testing.scenario.files import MAX_BYTES, UTF8_HINT, read_text, too_large
from wicked_testing.scenario.frontmatter import declared_criteria, settings, split_frontmatter
from wicked_testing.scenario.markdown import Node, read_nodes
from wicked_testing.scenario.sections import Section, read_sections
from wicked_testing.scenario.steps import StepReader
from wicked_testing.scenario.transcripts import is_transcript

__all__ = ["MAX_BYTES", "MalformedScenario", "NotAScenario", "parse_scenario", "read_scenario"]

_STEP_HINT = "Add a heading such as `## Step 1: title` with a bash fence under it, or a console fence of `$ ` lines."
_UNWRITTEN = "this file is not written, because the page has no <!-- scratch --> line"


def read_scenario(path: Path, validate: OperandValidator, shown_as: str | None = None) -> Scenario:
    shown = shown_as or str(path)
    return parse_scenario(read_text(path, shown), shown, validate)


def parse_scenario(text: str, path: str, validate: OperandValidator) -> Scenario:
    if len(text) > MAX_BYTES:
        raise too_large(path)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise MalformedScenario(path, line, "the file holds NUL bytes; save as UTF-8", UTF8_HINT)
    try:
        return _parse(text, path, validate)
    except PastLimit as fault:
        raise WickedError("ERR_LIMIT", f"{path}:{fault.line}: {fault.reason}", fault.hint) from None
    except Fault as fault:
        raise MalformedScenario(path, fault.line, fault.reason, fault.hint) from None


def _parse(text: str, path: str, validate: OperandValidator) -> Scenario:
    lines = text.split("\n")
    fields, skip = split_frontmatter(lines)
    given = settings(fields or {})
    given.setdefault("name", PurePath(path).stem)
    nodes = read_nodes(lines, skip)
    scratch = any(node.kind == "scratch" for node in nodes)
    unwritten = [Problem("warning", node.line, _UNWRITTEN) for node in nodes if node.file and not scratch]
    nodes = [_settle_file(node, scratch) for node in nodes if node.kind != "scratch"]
    sections = read_sections(gather(nodes), skip + 1, len(lines))
    steps = _of_kind(sections, "step")
    if not steps and fields is None:
        raise NotAScenario(path, 1, "this is not a scenario: it has no frontmatter and no steps", _STEP_HINT)
    if not steps:
        raise MalformedScenario(path, 1, "the scenario has no steps", _STEP_HINT)
    listed = [criterion for section in _of_kind(sections, "criteria") for criterion in listed_criteria(section)]
    criteria = with_ids(declared_criteria(fields or {}) + listed)
    reader = StepReader(lines, criteria, validate, any(map(is_transcript, nodes)))
    for section in _of_kind(sections, "other", "criteria"):
        reader.pass_over(section)
    return Scenario(
        path=path,
        text=text,
        setup=_joined(reader, _of_kind(sections, "setup")),
        steps=tuple(reader.step(number, [section]) for number, section in enumerate(steps, 1)),
        cleanup=_joined(reader, _of_kind(sections, "cleanup")),
        criteria=criteria,
        warnings=tuple(sorted([*reader.warnings, *unwritten], key=lambda problem: problem.line)),
        unrun=tuple(sorted(reader.unrun, key=lambda problem: problem.line)),
        scratch=scratch,
        **given,
    )


def _settle_file(node: Node, scratch: bool) -> Node:
    """Other tools read the same comment as "an excerpt of this file", so the project's files are never written."""
    if not node.file:
        return node
    return evolve(node, language="illustration") if scratch else evolve(node, file="")


def _of_kind(sections: list[Section], *kinds: str) -> list[Section]:
    return [section for section in sections if section.kind in kinds]


def _joined(reader: StepReader, sections: list[Section]) -> Step | None:
    return reader.step(0, sections) if any(section.parts for section in sections) else None
