"""Divides a scenario into Setup, steps, Cleanup, criteria and the rest."""

from attrs import Factory, define

from wicked_testing.scenario.expectations import Expectation, Part, heading_kind
from wicked_testing.scenario.fences import could_run, is_shell
from wicked_testing.scenario.markdown import Node
from wicked_testing.scenario.transcripts import is_transcript


@define
class Section:
    kind: str  # setup, cleanup, step, criteria or other; while dividing, also steps
    title: str
    line: int
    level: int = 0
    parts: list[Part] = Factory(list)
    divided: bool = False  # steps with headings of their own follow under it
    implied: bool = False  # a step only because the page has no step headings
    end: int = 0  # its last line


def read_sections(parts: list[Part], first_line: int, last_line: int) -> list[Section]:
    sections = [piece for section in _by_heading(parts, first_line) for piece in _settled(section)]
    if not any(section.kind == "step" for section in sections):
        for section in sections:
            wanted = _is_command if section.level == 2 else _is_example
            if section.kind == "other" and any(map(wanted, section.parts)):
                section.kind, section.implied = "step", True
    for section, end in zip(sections, [*(later.line - 1 for later in sections[1:]), last_line], strict=True):
        section.end = end
    return sections


def _is_command(part: Part) -> bool:
    return isinstance(part, Node) and (is_shell(part) or _is_example(part))


def _is_example(part: Part) -> bool:
    return isinstance(part, Node) and (is_transcript(part) or bool(part.file))


def _by_heading(parts: list[Part], first_line: int) -> list[Section]:
    sections = [Section("other", "", first_line)]
    top = sections[0]  # the enclosing section of level 1 or 2
    lone_title = sum(isinstance(part, Node) and part.level == 1 for part in parts) == 1
    for part in parts:
        if not isinstance(part, Node) or part.kind != "heading":
            sections[-1].parts.append(part)
            continue
        # A lone "# Cleanup" or "# Setup (Linux)" at the top is the document's title.
        is_title = part.level == 1 and lone_title and len(sections) == 1
        kind = "other" if is_title else _opens(part, top, sections[-1])
        if kind is None:
            sections[-1].parts.append(part)
            continue
        section = Section(kind, part.text, part.line, part.level)
        if kind == "step" and part.level > top.level and top.kind in ("steps", "step"):
            top.divided = True
        elif part.level <= 2 or (top.level < 2 and kind == "steps"):
            top = section
        sections.append(section)
    return sections


def _opens(heading: Node, top: Section, current: Section) -> str | None:
    """The kind of section that a heading opens, or None when it is a subheading of the current one."""
    kind = heading_kind(heading)
    if heading.level <= 2 and kind:
        return kind
    if heading.level <= top.level:
        return kind or "other"
    if heading.level > current.level and current.kind == "step":
        return "step" if kind == "step" and heading.level == 3 else None
    if kind == "step" or top.kind in ("steps", "step"):
        return "step"
    if top.level < 2 and kind:
        return kind
    if heading.level > max(current.level, 2):
        return None
    return top.kind if top.kind in ("setup", "cleanup") and heading.level > 2 else "other"


def _settled(section: Section) -> list[Section]:
    if section.kind == "steps":
        return _without_headings(section)
    if section.divided and not _has_work(section.parts):
        section.kind = "other"  # "## Case 1" only introduces the steps under it
    return [section]


def _has_work(parts: list[Part]) -> bool:
    return any(isinstance(part, Expectation) or could_run(part) or part.label for part in parts)


def _without_headings(section: Section) -> list[Section]:
    """What stands directly under `## Steps`: numbered items, or else each fence, are steps."""
    pieces = [Section("other", section.title, section.line)]
    in_list = False
    wanted = _is_command if any(map(_is_command, section.parts)) else _is_script
    for part in section.parts:
        node = part.head if isinstance(part, Expectation) else part
        if node.depth == 1 and node.number is not None and not section.divided:
            in_list = True
            pieces.append(Section("step", node.text, node.line))
        elif not in_list and wanted(part):
            pieces.append(Section("step", "", node.line))
        pieces[-1].parts.append(part)
    # An expectation above the first fence is about that fence.
    if len(pieces) > 1 and not in_list and _has_work(pieces[0].parts):
        pieces[1].parts[:0] = pieces[0].parts
        pieces[1].line = pieces[0].parts[0].line
        pieces[0].parts = []
    return pieces


def _is_script(part: Part) -> bool:
    return isinstance(part, Node) and could_run(part)
