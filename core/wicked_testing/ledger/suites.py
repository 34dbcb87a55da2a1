"""Reads and writes the suites of config.json."""

import posixpath
from typing import Any

from attrs import asdict, fields

from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import CONFIG, Config, read_config, write_config
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.scenario import DOUBT_KINDS
from wicked_testing.model.suite import Suite

_DEFAULTS = {each.name: each.default for each in fields(Suite) if each.name != "name"}
_EXAMPLE = 'A suite looks like this: "suites": {"unit": {"run": "pytest -q", "inputs": ["src/**", "tests/**"]}}.'


def invalid_suite(key: str, problem: str) -> WickedError:
    return WickedError("ERR_CONFIG_INVALID", f"{CONFIG}: suites.{key} {problem}.", _EXAMPLE)


def read_suites(config: Config) -> dict[str, Suite]:
    suites: dict[str, Suite] = {}
    for typed, entry in config.get("suites", {}).items():
        name = typed.strip()
        if not name or name in suites:
            raise invalid_suite(f'"{typed}"', "is given twice" if name else "has no name")
        suites[name] = _read_suite(name, entry)
    return suites


def declare_suite(ledger: Ledger, suite: Suite) -> bool:
    """Add it to the config, or replace its entry. False when the config already says the same."""
    with ledger.exclusive():
        config = read_config(ledger.root)
        if read_suites(config).get(suite.name) == suite:
            return False
        entries = {name.strip(): entry for name, entry in config.get("suites", {}).items()}
        comments = {key: value for key, value in entries.get(suite.name, {}).items() if _is_comment(key)}
        given = {key: value for key, value in asdict(suite).items() if key != "name" and _differs(key, value)}
        if "timeout" in given and suite.timeout == int(suite.timeout):
            given["timeout"] = int(suite.timeout)
        write_config(ledger.root, config | {"suites": entries | {suite.name: comments | given}})
        ledger.config = read_config(ledger.root)
    return True


def remove_suite(ledger: Ledger, name: str) -> bool:
    with ledger.exclusive():
        config = read_config(ledger.root)
        kept = {typed: entry for typed, entry in config.get("suites", {}).items() if typed.strip() != name}
        if kept == config.get("suites", {}):
            return False
        ledger.config = config | {"suites": kept}
        write_config(ledger.root, ledger.config)
    return True


def _differs(key: str, value: object) -> bool:
    return bool(value) and value != _DEFAULTS[key]


def _is_comment(key: str) -> bool:
    """JSON has no comments, so people write them as keys."""
    return key.startswith(("_", "$", "//", "#")) or key.lower() in ("comment", "description")


def _read_suite(name: str, entry: object) -> Suite:
    if not isinstance(entry, dict):
        raise invalid_suite(name, 'must be an object with a "run"')
    given: dict[str, Any] = {}
    for typed, value in entry.items():
        key = typed.strip().lower()
        if _is_comment(typed):
            continue
        if key not in _DEFAULTS:
            raise invalid_suite(f"{name}.{typed}", f"is not a key of a suite. The keys are {', '.join(_DEFAULTS)}")
        if key in given:
            raise invalid_suite(f"{name}.{key}", "is given twice")
        try:
            given[key] = _read_value(key, value)
        except ValueError as wanted:
            raise invalid_suite(f"{name}.{key}", f"must be {wanted}") from None
    if "run" not in given:
        raise invalid_suite(f"{name}.run", "is missing")
    return Suite(name, **given)


def _read_value(key: str, value: object) -> object:
    """Raises ValueError, saying what the value must be."""
    if key == "timeout":
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e9:
            raise ValueError("a number of seconds above 0")
        return value
    if isinstance(_DEFAULTS[key], tuple):
        return _read_list(key, [value] if isinstance(value, str) else value)
    if not _is_text(value):
        raise ValueError("text that is not empty")
    if key == "run":
        return str(value).replace("\r\n", "\n")
    path = posixpath.normpath(str(value).strip().replace("\\", "/"))
    if key == "dir" and (path.startswith("/") or path[1:3] == ":/"):
        raise ValueError("a folder from the project's root, since every clone lies somewhere else")
    return path


def _read_list(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(map(_is_text, value)):
        raise ValueError("a list of texts")
    if key == "allow" and not set(value) <= set(DOUBT_KINDS):
        raise ValueError(f"a list of these: {', '.join(DOUBT_KINDS)}")
    return tuple(item.strip() if key == "inputs" else item for item in value)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value
