"""YAML as text, lists and mappings, with lines. Built from events, so that limits apply before the cost is paid."""

from collections.abc import Iterator
from typing import Any

import yaml
from attrs import frozen

from wicked_testing.scenario.faults import Fault, PastLimit

MAX_DEPTH = 50
MAX_VALUES = 100_000
MAX_CHARACTERS = 10_000_000

_TOO_DEEP = f"the frontmatter nests deeper than {MAX_DEPTH} levels"
_HINT = "Correct the YAML between the --- lines; quote a value that holds a colon or a bracket."
_LIMIT_HINT = "Keep the frontmatter small and flat, and move data to a file of its own."


@frozen
class Value:
    line: int
    data: "str | list[Value] | dict[str, Value]"

    def plain(self) -> Any:
        if isinstance(self.data, dict):
            return {key: value.plain() for key, value in self.data.items()}
        return self.data if isinstance(self.data, str) else [value.plain() for value in self.data]


def load(source: str, first_line: int) -> Value | None:
    try:
        events = yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return _Builder(events, first_line).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):  # libyaml reads ahead, and can reach its own limit first
            raise PastLimit(first_line, _TOO_DEEP, _LIMIT_HINT) from None
        # An unclosed bracket or quote is only noticed later; the place to look is where it opened.
        opened = "flow" in (error.context or "") or "scanning" in (error.context or "")
        mark = error.context_mark if opened and error.context_mark else error.problem_mark
        raise Fault(first_line + (mark.line if mark else 0), f"bad YAML: {error.problem}", _HINT) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise Fault(first_line, f"bad YAML: {str(error).splitlines()[0]}", _HINT) from None


class _Builder:
    def __init__(self, events: Iterator[Any], first_line: int) -> None:
        self._events = events
        self._first_line = first_line
        self._anchors: dict[str, Value] = {}
        self._values = 0
        self._characters = 0

    def document(self) -> Value | None:
        roots = [self._value(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent)]
        if len(roots) > 1:
            raise Fault(roots[1].line, "bad YAML: more than one document", _HINT)
        return roots[0] if roots else None

    def _value(self, event: Any, depth: int) -> Value:
        line = self._first_line + event.start_mark.line
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Fault(line, f"bad YAML: *{event.anchor} names no complete earlier value", _HINT)
            return Value(line, self._count_copy(self._anchors[event.anchor], line, depth).data)
        self._count(line, depth, getattr(event, "value", ""))
        if isinstance(event, yaml.ScalarEvent):
            value = Value(line, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = Value(line, list(self._children(depth)))
        else:
            value = Value(line, self._mapping(depth))
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _children(self, depth: int) -> Iterator[Value]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._value(event, depth + 1)

    def _mapping(self, depth: int) -> dict[str, Value]:
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        children = self._children(depth)
        for key in children:
            value = next(children)
            if not isinstance(key.data, str):
                raise Fault(key.line, "bad YAML: a key must be text", _HINT)
            if key.data in own:
                raise Fault(key.line, f"the key {key.data} is given twice", "Keep one of the two.")
            if key.data == "<<" and isinstance(value.data, dict):
                merged = value.data | merged
            else:
                own[key.data] = Value(key.line, value.data)
        return merged | own

    def _count_copy(self, value: Value, line: int, depth: int) -> Value:
        data = value.data
        self._count(line, depth, "" if isinstance(data, list) else "".join(data) if isinstance(data, dict) else data)
        if not isinstance(data, str):
            for child in data.values() if isinstance(data, dict) else data:
                self._count_copy(child, line, depth + 1)
        return value

    def _count(self, line: int, depth: int, text: str) -> None:
        self._values += 1
        self._characters += len(text)
        if depth > MAX_DEPTH:
            raise PastLimit(line, _TOO_DEEP, _LIMIT_HINT)
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters"
            raise PastLimit(line, f"the frontmatter, with its aliases expanded, is past {limit}", _LIMIT_HINT)
