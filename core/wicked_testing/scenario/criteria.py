"""Criteria, from the frontmatter and from lists, each with an id of its own."""

import re
from itertools import count

from attrs import evolve

from wicked_testing.model.scenario import Criterion
from wicked_testing.scenario.faults import Fault
from wicked_testing.scenario.markdown import Node
from wicked_testing.scenario.sections import Section

_ID = re.compile(r"[*_]{0,2}([A-Za-z]{1,8}-?\d++(?:\.\d++)*+)[*_]{0,2}:[*_]{0,2}\s++")


def listed_criteria(section: Section) -> list[Criterion]:
    nodes = [part for part in section.parts if isinstance(part, Node) and part.kind != "heading" and part.text]
    if not any(node.item for node in nodes):
        return [Criterion("", node.text, node.line) for node in nodes]
    items: list[tuple[int, list[str]]] = []
    for node in nodes:
        labelled = node.label and node.label.text and not node.depth
        if labelled or (node.item and (node.depth == 1 or not items or _ID.match(node.text))):
            items.append((node.line, [node.text]))
        elif node.depth and items:
            items[-1][1].append(f"- {node.text}" if node.item else node.text)
    return [Criterion("", " ".join(texts), line) for line, texts in items]


def with_ids(criteria: list[Criterion]) -> tuple[Criterion, ...]:
    criteria = [_own_id(criterion) for criterion in criteria]
    taken: dict[str, int] = {}
    for criterion in criteria:
        key = criterion.id.upper()
        if key and key in taken:
            reason = f"the criterion {criterion.id} is already defined on line {taken[key]}"
            raise Fault(criterion.line, reason, "Give each criterion an id of its own.")
        taken[key] = criterion.line
    free = (f"C{number}" for number in count(1) if f"C{number}" not in taken)
    return tuple(criterion if criterion.id else evolve(criterion, id=next(free)) for criterion in criteria)


def _own_id(criterion: Criterion) -> Criterion:
    match = None if criterion.id else _ID.match(criterion.text)
    return Criterion(match[1], criterion.text[match.end() :], criterion.line) if match else criterion
