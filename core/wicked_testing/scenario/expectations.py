"""Gathers what stands under an Expect label or heading: its text, list items and expected-output blocks."""

import re

from attrs import evolve, frozen

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.model.scenario import Check, Question
from wicked_testing.scenario.expect import Target, read_block, read_line
from wicked_testing.scenario.fences import could_run
from wicked_testing.scenario.labels import Label, read_label
from wicked_testing.scenario.markdown import Node
from wicked_testing.scenario.titles import title_kind

_PLAIN = lazy_pattern(r"(?:(?:console|terminal) )?(?:outputs?|results?|outcomes?|behaviou?rs?)|", re.I)
_ALTERNATIVE = lazy_pattern(r"^\W{0,3}(?:or|otherwise|alternatively|unless)\b|\bor\W{0,3}$", re.I)
_INTRO_LENGTH = 200  # it is repeated in each question under it


@frozen
class Expectation:
    head: Node
    label: Label
    members: tuple[Node, ...] = ()

    @property
    def line(self) -> int:
        return self.head.line


Part = Node | Expectation


def gather(nodes: list[Node]) -> list[Part]:
    parts: list[Part] = []
    numbered = False  # the section has a numbered list of its own, whose items may be steps
    in_criteria = False
    index = 0
    while index < len(nodes):
        node = nodes[index]
        if node.kind == "heading":
            numbered = False
            if node.level <= 2 or title_kind(node.text) == "step":
                in_criteria = _is_criteria(node)
        numbered = numbered or (node.depth == 1 and node.number is not None)
        label = None if in_criteria else _opening_label(node, nodes[index + 1 : index + 2])
        index += 1
        if label is None:
            parts.append(node)
            continue
        end = _end(nodes, index, label, numbered)
        # A bare label above Assert lines only introduces them.
        if end > index or label.text or end == len(nodes) or not nodes[end].label:
            parts.append(Expectation(node, label, tuple(map(_as_member, nodes[index:end]))))
        elif node.item:
            parts.append(evolve(node, label=None))
        index = end
    return parts


def _as_member(node: Node) -> Node:
    """A subheading such as "#### stderr" introduces what follows it."""
    return Node("text", node.line, f"{node.text.removesuffix(':')}:") if node.kind == "heading" else node


def _is_criteria(heading: Node) -> bool:
    label = read_label(heading.text)
    return title_kind(heading.text) == "criteria" or bool(label and label.kind == "expect")


def heading_kind(heading: Node) -> str | None:
    return "criteria" if heading.level <= 2 and _is_criteria(heading) else title_kind(heading.text)


def _opening_label(node: Node, following: list[Node]) -> Label | None:
    if node.kind == "heading":
        if node.level <= 2:
            return None
        label = read_label(node.text)
        if label and re.match(r"\W*+expect(?:ed|ations?|\W*+$|:)", node.text, re.I):
            # Above commands, "### Expected failure on bad input" is the title of a step.
            titles_step = _root(label)[1].target is None and any(map(could_run, following))
            return None if titles_step else label
        return Label("expect", "") if title_kind(node.text) == "criteria" else None
    label = node.label
    return label if label and (label.kind == "expect" or (label.kind == "assert" and not label.bold)) else None


def _is_open(text: str) -> bool:
    return not text or text.rstrip("*_").endswith(":")


def _end(nodes: list[Node], start: int, label: Label, numbered: bool) -> int:
    """Where the expectation that opens just before `start` ends."""
    head = nodes[start - 1]
    waiting = _is_open(label.text)  # the last line promised more
    count = 0
    for index in range(start, len(nodes)):
        node = nodes[index]
        if node.kind == "heading" and 0 < head.level < node.level and not title_kind(node.text):
            waiting = True
            continue
        if node.kind == "heading" or node.label:
            return index
        if node.kind != "text":
            belongs = waiting or not could_run(node)
            belongs = belongs and (waiting or node.depth >= head.depth)
        elif numbered and node.depth == 1 and node.number is not None:
            count += 1
            belongs = head.depth == 0 and _is_open(label.text) and node.number == count
        else:
            follows = not node.item and node.depth == head.depth and (waiting or bool(_ALTERNATIVE.match(node.text)))
            belongs = head.kind == "heading" or node.depth > head.depth or follows
        if not belongs:
            return index
        waiting = node.kind == "text" and _is_open(node.text)
    return len(nodes)


@frozen
class _Lead:
    """What the lines above make of a line under them."""

    depth: int
    target: Target | None
    intro: str = ""


def read_expectation(expectation: Expectation, exact: bool = True) -> list[Check | Question]:
    """Without `exact`, it is not known which output is meant, and everything is a question."""
    head, label, members = expectation.head, expectation.label, expectation.members
    text, root = _root(label)
    if not exact or any(node.kind == "text" and _ALTERNATIVE.search(node.text) for node in members):
        root = evolve(root, target=None)
    nodes = [Node("text", head.line, text, depth=head.depth), *members] if text else list(members)
    found: list[Check | Question] = [] if nodes else [Question(head.line, head.text)]
    leads = [root]
    for index, node in enumerate(nodes):
        if node.kind != "text":
            while len(leads) > 1 and leads[-1].depth > node.depth and not _is_open(nodes[index - 1].text):
                leads.pop()
            found.append(_block(node, leads[-1], index > 0 and nodes[index - 1].kind != "text"))
        elif node.text:
            # A paragraph that ends in a colon governs the paragraphs after it too.
            while leads[-1].depth >= node.depth and (node.item or _is_open(node.text) or not _is_open(leads[-1].intro)):
                leads.pop()
            after = nodes[index + 1] if index + 1 < len(nodes) else None
            continued = bool(after and (not after.item or after.depth > node.depth))
            leads.append(_line(node, leads[-1], continued, found))
    return [evolve(entry, criteria=label.criteria) for entry in found] if label.criteria else found


def _root(label: Label) -> tuple[str, _Lead]:
    qualifier = label.qualifier.lower()
    if _PLAIN.fullmatch(qualifier):
        return label.text, _Lead(-1, Target())
    if qualifier in ("exit", "exit code", "exit status", "return code") and label.text:
        return f"{label.qualifier} {label.text}", _Lead(-1, Target())
    target = read_line(f"{qualifier}:", 0, Target()).passes_on
    return label.text, _Lead(-1, target, "" if target else f"Expected {label.qualifier}:"[:_INTRO_LENGTH])


def _line(node: Node, lead: _Lead, continued: bool, found: list[Check | Question]) -> _Lead:
    reading = read_line(node.text, node.line, lead.target) if lead.target else None
    text = f"{lead.intro} {node.text}".strip()
    found += reading.checks if reading else ()
    introduces = _is_open(node.text)
    carried = introduces and continued and len(text) <= _INTRO_LENGTH  # by the questions under it
    whole = bool(reading and reading.whole and (continued or not introduces))
    passes_on = reading.passes_on if reading else None
    if not whole and not (carried and passes_on is None):
        found.append(Question(node.line, text))
    return _Lead(node.depth, passes_on, text[-_INTRO_LENGTH:] if introduces or not passes_on else lead.intro)


def _block(node: Node, lead: _Lead, second: bool) -> Check | Question:
    # A second block in a row may be an alternative, or another stream.
    check = read_block(node.text, node.line, lead.target) if lead.target and not second else None
    return check or Question(node.line, f"{lead.intro or 'Expected output:'}\n{node.text}")
