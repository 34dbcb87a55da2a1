"""The YAML above a scenario, read as people type it."""

import re
from typing import Any

from wicked_testing.model.scenario import Criterion
from wicked_testing.scenario.faults import Fault
from wicked_testing.scenario.yaml_tree import Value, load

Fields = dict[str, Value]

_KNOWN = {
    "name",
    "description",
    "version",
    "category",
    "tags",
    "tools",
    "env",
    "timeout",
    "assertions",
    "execution",
    "inputs",
}
_NOTHING = ("", "~", "null", "Null", "NULL")
_DURATION = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hours?|)", re.I)
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def split_frontmatter(lines: list[str]) -> tuple[Fields | None, int]:
    """The fields, or None when there is no frontmatter, and how many lines come before the Markdown."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[start].rstrip() != "---":
        return None, 0
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() in ("---", "...")), None)
    if end is None:
        raise Fault(start + 1, "the frontmatter is never closed", "End it with a line of ---.")
    root = load("\n".join(map(_plain_layout, lines[start + 1 : end])) + "\n", start + 2)
    if root is None:
        return {}, end + 1
    return _fields(root, "the frontmatter", _KNOWN), end + 1


def settings(fields: Fields) -> dict[str, Any]:
    """The attributes of a Scenario that the frontmatter gives."""
    found: dict[str, Any] = {"frontmatter": {key: value.plain() for key, value in fields.items()}}
    given = _given(fields)
    for key in ("name", "description", "version"):
        if key in given and (text := _text(given[key], key)):
            found[key] = text
    if "category" in given:
        _text(given["category"], "category")
    if "tags" in given:
        found["tags"] = _names(given["tags"], "tags")
    if "tools" in given:
        found["required_tools"], found["optional_tools"] = _tools(given["tools"])
    if "env" in given:
        found["required_env"], found["env"] = _env(given["env"])
    if "inputs" in given:
        found["inputs"] = _names(given["inputs"], "inputs")
    if "timeout" in given:
        found["timeout"] = _seconds(given["timeout"])
    if "execution" in given:
        found["manual"] = _text(given["execution"], "execution").lower() == "manual"
    return found


def declared_criteria(fields: Fields) -> list[Criterion]:
    """The `assertions`; one that has no id of its own gets an empty one."""
    value = _given(fields).get("assertions")
    if value is None:
        return []
    if isinstance(value.data, dict) and "id" not in map(str.lower, value.data):
        return [Criterion(key, _text(item, "an assertion"), item.line) for key, item in value.data.items()]
    if not isinstance(value.data, list):
        raise _wrong(value, "assertions", "a list of {id, description}")
    return [_criterion(item) for item in value.data]


def _criterion(item: Value) -> Criterion:
    if isinstance(item.data, str):
        return Criterion("", item.data.strip(), item.line)
    parts = _fields(item, "an assertion", {"id", "description"})
    if "id" not in parts and "description" not in parts:
        if len(parts) != 1:
            raise _wrong(item, "an assertion", "{id, description}")
        [(key, value)] = parts.items()  # "- A1: it works" is a mapping to YAML
        return Criterion("", f"{key}: {_text(value, 'an assertion')}", item.line)
    name, text = (_text(parts[key], key) if key in parts else "" for key in ("id", "description"))
    return Criterion(name, text or name, item.line)


def _given(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value.data not in _NOTHING}


def _wrong(value: Value, what: str, wanted: str) -> Fault:
    return Fault(value.line, f"{what} must be {wanted}", f"Write {what} as {wanted}.")


def _plain_layout(line: str) -> str:
    """Pasted text has no-break spaces. YAML takes one for a letter, so an indented key would leave its parent."""
    return re.sub(r"^[\s-]*(?:[\w.-]+:\s*)?", lambda layout: layout[0].replace("\xa0", " "), line, count=1)


def _fields(value: Value, what: str, known: set[str]) -> Fields:
    if not isinstance(value.data, dict):
        raise _wrong(value, what, "key: value pairs")
    fields: Fields = {}
    for written, item in value.data.items():
        key = written.lower() if written.lower() in known else written
        if key in fields:
            raise Fault(item.line, f"the key {key} is given twice", "Keep one of the two.")
        fields[key] = item
    return fields


def _text(value: Value, what: str) -> str:
    if not isinstance(value.data, str):
        raise _wrong(value, what, "text")
    return value.data.strip()


def _names(value: Value, what: str) -> tuple[str, ...]:
    if isinstance(value.data, dict):
        raise _wrong(value, what, "a list of names")
    if isinstance(value.data, str):
        names = [name.strip() for name in value.data.split("," if "," in value.data else None)]
    else:
        names = [_text(item, f"each item of {what}") for item in value.data]
    return tuple(dict.fromkeys(filter(None, names)))


def _tools(value: Value) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if not isinstance(value.data, dict):
        return _names(value, "tools"), ()
    groups = _fields(value, "tools", {"required", "optional"})
    for key, group in groups.items():
        if key not in ("required", "optional"):
            raise Fault(group.line, f"tools has no key {key}", "List tools under required or optional.")
    names = {key: _names(group, f"tools.{key}") for key, group in _given(groups).items()}
    return names.get("required", ()), names.get("optional", ())


def _env(value: Value) -> tuple[tuple[str, ...], dict[str, str]]:
    required: list[str] = []
    values: dict[str, str] = {}
    for line, name, text in _env_entries(value):
        if not _VARIABLE.fullmatch(name) or "\0" in (text or ""):
            raise Fault(line, f"env: {name!r} cannot be a variable", "Write NAME to require one, NAME: text to set it.")
        if name in values:
            raise Fault(line, f"the variable {name} is given twice", "Keep one of the two.")
        if text is None:
            required.append(name)
        else:
            values[name] = text
    return tuple(dict.fromkeys(required)), values


def _env_entries(value: Value) -> list[tuple[int, str, str | None]]:
    items = value.data if isinstance(value.data, list) else [value]
    if isinstance(value.data, str):
        # Split only before a name, so that the value in "A=x y" or "A=1,2" stays whole.
        gap = r"[,\s](?=[A-Za-z_]\w*+=)" if "=" in value.data else r"[,\s]"
        items = [Value(value.line, part.strip(", \n")) for part in re.split(gap, value.data) if part.strip(", \n")]
    entries: list[tuple[int, str, str | None]] = []
    for item in items:
        if isinstance(item.data, dict):
            for name, setting in item.data.items():
                _text(setting, f"env.{name}")
                entries.append((setting.line, name, setting.plain()))
        else:
            name, equals, text = _text(item, "each item of env").partition("=")
            entries.append((item.line, name, text if equals else None))
    return entries


def _seconds(value: Value) -> float:
    match = _DURATION.fullmatch(value.data.strip()) if isinstance(value.data, str) else None
    if not match or not float(match[1]):
        raise _wrong(value, "timeout", "a time above zero, such as 30, 30s or 2m")
    unit = match[2].lower()
    return float(match[1]) / 1000 if unit == "ms" else float(match[1]) * {"m": 60, "h": 3600}.get(unit[:1], 1)
