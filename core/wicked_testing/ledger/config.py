"""Finds the project and reads or writes its config.json."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import json_bytes, write_atomically, writing
from wicked_testing.ledger.lock import locked
from wicked_testing.model.clock import timestamp
from wicked_testing.model.index import SCHEMA_VERSION

FOLDER = ".wicked-testing"
CONFIG = f"{FOLDER}/config.json"

Config = dict[str, Any]

_TOOLS = ("playwright", "cypress", "k6", "curl", "pa11y", "hurl", "pytest", "node", "git")
_KEYS = {
    "project": str,
    "store": str,
    "schema_version": int,
    "capabilities": dict,
    "not_source": list,
    "gates": dict,
    "options": dict,
    "host": str,
    "reviewer_cmd": str,
    "review_timeout": int,
    "phase_timeout": int,
}
_HELPERS = {
    ".gitignore": ("/wicked-testing.db*", "/local/"),
    # A checkout that rewrites line ends would break every seal.
    ".gitattributes": ("* -text",),
}


def find_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / CONFIG).is_file()), None)


def require_root(start: Path) -> Path:
    if root := find_root(start):
        return root
    hint = "Run `wicked-testing setup` in the project's root, or add --init to `run`, `capture` or `accept`."
    raise WickedError("ERR_NO_CONFIG", f"There is no {CONFIG} in {start} or above it.", hint)


def read_config(root: Path) -> Config:
    return read_config_file(root / CONFIG)


def read_config_file(path: Path) -> Config:
    def invalid(why: str) -> WickedError:
        hint = "Correct the file, or delete it and run `wicked-testing setup`; the history stays."
        return WickedError("ERR_CONFIG_INVALID", f"{path} {why}.", hint)

    try:
        typed = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise invalid(f"is not valid JSON: {error}") from None
    if not isinstance(typed, dict):
        raise invalid("must hold a JSON object")
    config = {(key.strip().lower() if key.strip().lower() in _KEYS else key): value for key, value in typed.items()}
    for key, kind in _KEYS.items():
        if key in config and not isinstance(config[key], kind):
            raise invalid(f'has a "{key}" that is not of type {kind.__name__}')
    config["project"] = config.get("project", "").strip()
    if not config["project"]:
        raise invalid('names no "project"')
    return config


def store_of(config: Config) -> str:
    # A step inherits the environment, and the throw-away projects that it makes are no part of the team's history.
    chosen = "" if "WICKED_TESTING_DEPTH" in os.environ else os.environ.get("WICKED_TESTING_STORE", "")
    return chosen.strip() or str(config.get("store", "sqlite"))


def set_up(root: Path, project: str | None = None) -> Config:
    """Safe to repeat: all that the config already says is kept, but for the tools found."""
    with locked(root / FOLDER):
        before = read_config(root) if (root / CONFIG).exists() else {}
        new = {"project": root.name or "project", "version": "1.0", "schema_version": SCHEMA_VERSION}
        config: Config = dict(before) or {**new, "created_at": timestamp()}
        refuse_if_newer(config.get("schema_version", SCHEMA_VERSION))
        config["project"] = project or config["project"]
        found = {tool: bool(shutil.which(tool)) or (root / "node_modules/.bin" / tool).exists() for tool in _TOOLS}
        config["capabilities"] = {**config.get("capabilities", {}), **found}
        if config != before:
            write_atomically(root / CONFIG, json_bytes(config))
        add_git_rules(root / FOLDER)
    return config


def add_git_rules(folder: Path) -> None:
    for name, rules in _HELPERS.items():
        with writing(folder / name), (folder / name).open("a+", errors="replace") as file:
            file.seek(0)
            text = file.read()
            if missing := [rule for rule in rules if rule not in text.splitlines()]:
                file.write("\n" * (text[-1:] not in ("", "\n")) + "\n".join(missing) + "\n")


def refuse_if_newer(version: int) -> None:
    if version > SCHEMA_VERSION:
        message = f"This store has schema {version}, and this release writes only up to {SCHEMA_VERSION}."
        raise WickedError("ERR_SCHEMA_NEWER", message, "Upgrade wicked-testing.")
