"""Reads a control list from YAML, JSON or CSV. A fault is a ValueError that names its line."""

from pathlib import Path
from typing import NamedTuple

import yaml

from wicked_testing_specialists.documents import Node, mapping, parse_csv, parse_json, read_text, snake

_KINDS = ("scenario", "capture", "assessment", "file")
_ALIASES = {"control": "id", "control_id": "id", "sha_256": "sha256"} | {f"{kind}s": kind for kind in _KINDS}
_NOT_A_REASON = ("", "no", "n", "false", "0", "-", "n/a", "na", "none", "null", "~")


class Evidence(NamedTuple):
    kind: str
    name: str
    line: int
    sha256: str = ""
    date: str = ""


class Control(NamedTuple):
    id: str
    line: int
    out_of_scope: str  # the reason
    evidence: list[Evidence]


def read_controls(path: Path) -> list[Control]:
    """Entries with one id are one control, so that a CSV file can give each piece of evidence a row."""
    controls: dict[str, Control] = {}
    for entry in _entries(path):
        fields = _fields(entry)
        if not (name := _text(fields, "id")):
            raise ValueError(f"line {entry.line}: the control has no id")
        reason = _text(fields, "out_of_scope")
        reason = "" if reason.lower() in _NOT_A_REASON else reason
        control = controls.setdefault(name.casefold(), Control(name, entry.line, reason, []))
        if bool(control.out_of_scope) != bool(reason):
            raise ValueError(f"line {entry.line}: {name} is both in and out of scope")
        control.evidence.extend(_evidence(fields))
        for item in _listed(fields.get("evidence")):
            own = _fields(item) if isinstance(item.value, dict) else {}
            if not (evidence := _evidence(own)):
                raise ValueError(f"line {item.line}: evidence must be given as one of {', '.join(_KINDS)}")
            control.evidence.extend(evidence)
    return list(controls.values())


def _entries(path: Path) -> list[Node]:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".json", ".yaml", ".yml"):
        raise ValueError("a control list is YAML, JSON or CSV")
    text = read_text(path)
    if suffix in (".csv", ".tsv"):
        return _csv_entries(text)
    top = parse_json(text) if suffix == ".json" else _yaml(text)
    if isinstance(top.value, dict):
        if "controls" not in (fields := _fields(top)):
            raise ValueError("it has no list named controls")
        top = fields["controls"]
    return _listed(top)


def _csv_entries(text: str) -> list[Node]:
    _, rows = parse_csv(text)
    for row in rows[1:]:
        if any(row.cells[len(rows[0].cells) :]):
            raise ValueError(f"line {row.line} has more cells than the header")
    return [
        mapping([(key, Node(cell, line)) for key, cell in zip(rows[0].cells, cells, strict=False) if cell], line)
        for line, cells in rows[1:]
    ]


def _yaml(text: str) -> Node:
    def converted(node: yaml.Node) -> Node:
        line = node.start_mark.line + 1
        if isinstance(node, yaml.MappingNode):
            if any(key.value == "<<" for key, _ in node.value):
                raise ValueError(f"line {line}: merge keys (<<) are not read")
            return mapping([(str(key.value), converted(value)) for key, value in node.value], line)
        return Node([*map(converted, node.value)] if isinstance(node, yaml.SequenceNode) else node.value, line)

    try:
        top = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    return converted(top) if top else Node(None, 1)


def _fields(node: Node) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise ValueError(f"line {node.line}: a control must have fields, such as id and evidence")
    fields = {_ALIASES.get(snake(key), snake(key)): value for key, value in node.value.items()}
    if node.shadowed or len(fields) < len(node.value):
        raise ValueError(f"line {node.line}: a field is given twice; use a list")
    return fields


def _evidence(fields: dict[str, Node]) -> list[Evidence]:
    found = [
        Evidence(kind, _text({kind: node}, kind), node.line, _text(fields, "sha256"), _text(fields, "date"))
        for kind in _KINDS
        for node in _listed(fields.get(kind))
    ]
    if blank := [each for each in found if not each.name]:
        raise ValueError(f"line {blank[0].line}: the {blank[0].kind} has no name")
    return found


def _listed(node: Node | None) -> list[Node]:
    if not node or not node.value:
        return []
    return node.value if isinstance(node.value, list) else [node]


def _text(fields: dict[str, Node], key: str) -> str:
    value = fields[key].value if key in fields else None
    if isinstance(value, list | dict):
        raise ValueError(f"line {fields[key].line}: {key} must be text")
    return (value or "").strip()
