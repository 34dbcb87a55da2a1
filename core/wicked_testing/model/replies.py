"""Reads the JSON in a model's reply."""

import json
import re
from typing import TypeVar

from wicked_testing.model.convert import structure

T = TypeVar("T")

_FENCED = re.compile(r"^ {0,3}(`{3,})[ \t]*(?:json)?[ \t]*\r?\n(.*?)^ {0,3}\1[ \t\r]*$", re.M | re.S | re.I)


def read_reply(reply: str, kind: type[T], closed: bool = False) -> T:
    """One object, bare or in a Markdown fence. Raises ValueError. With `closed`, an unknown key is an error."""
    text = reply.lstrip("\ufeff").strip()
    objects = {text} if text.startswith("{") else {code.strip() for _, code in _FENCED.findall(text[: 1 << 20])}
    objects = {code for code in objects if code.startswith("{")}
    if len(objects) != 1:
        # With several, one may be an echo of something in the evidence.
        raise ValueError("it holds several JSON objects" if objects else "it holds no JSON object")
    try:
        data = json.loads(objects.pop(), object_pairs_hook=_without_nulls)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON: {error}") from None
    return structure(data, kind, closed)


def _without_nulls(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    unset = {"$schema"} | {key for key, value in pairs if value is None or (key, value) == ("cause", "")}
    return {key: value for key, value in pairs if key not in unset}
