"""Finds the project and reads or writes its config.json."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import json_bytes, write_atomically
from wicked_testing.ledger.git_rules import add_git_rules
from wicked_testing.ledger.lock import FolderLock
from wicked_testing.model.clock import timestamp
from wicked_testing.model.index import SCHEMA_VERSION
from wicked_testing.source.worktrees import is_linked_worktree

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
    "suites": dict,
    "base": str,
    "blockers": list,
    "gates": dict,
    "options": dict,
    "host": str,
    "reviewer_cmd": str,
    "review_timeout": int,
    "phase_timeout": int,
}


def find_root(start: Path) -> Path | None:
    """The nearest project. A linked worktree is a project of its own, even inside another."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file():
            return folder
        if is_linked_worktree(folder):
            break
    return None


def require_root(start: Path) -> Path:
    if root := find_root(start):
        return root
    if worktree := next(filter(is_linked_worktree, (start, *start.parents)), None):
        message = f"The worktree {worktree} is a project of its own, and has no {CONFIG}."
        hint = f"Commit {CONFIG} in the main checkout and merge it here, or run `wicked-testing setup` here."
        raise WickedError("ERR_NO_CONFIG", message, hint)
    hint = "Run `wicked-testing setup` in the project's root, or add --init to `prove`, `run`, `capture` or `accept`."
    raise WickedError("ERR_NO_CONFIG", f"There is no {CONFIG} in {start} or above it.", hint)


def read_config(root: Path) -> Config:
    return read_config_file(root / CONFIG)


def read_config_file(path: Path) -> Config:
    try:
        return parse_config(path.read_bytes(), str(path))
    except OSError as error:
        raise _invalid(f"{path} cannot be read: {error.strerror}") from None


def parse_config(data: bytes, shown: str) -> Config:
    def without_repeats(pairs: list[tuple[str, Any]]) -> Config:
        """JSON would keep the last, and a merge that left two "suites" would lose one of them."""
        found: Config = {}
        for key, value in pairs:
            if key in found and not key.startswith(("//", "#", "_")):
                raise _invalid(f'{shown} has "{key}" twice in one object')
            found[key] = value
        return found

    try:
        typed = json.loads(data, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        problem = "has merge-conflict markers" if b"\n<<<<<<<" in data else f"is not valid JSON: {error}"
        raise _invalid(f"{shown} {problem}") from None
    if not isinstance(typed, dict):
        raise _invalid(f"{shown} must hold a JSON object")
    config = without_repeats([(_plain_key(key), value) for key, value in typed.items()])
    for key, kind in _KEYS.items():
        if key in config and not isinstance(config[key], kind):
            raise _invalid(f'{shown} has a "{key}" that is not of type {kind.__name__}')
    if not all(isinstance(pattern, str) for pattern in config.get("not_source", ())):
        raise _invalid(f'{shown} has a "not_source" that is not a list of texts')
    if "blockers" in config:
        config["blockers"] = _read_blockers(config["blockers"], shown)
    if "suite" in config:
        raise _invalid(f'{shown} has "suite", and the key is "suites"')
    config["project"] = config.get("project", "").strip()
    if not config["project"]:
        raise _invalid(f'{shown} names no "project"')
    return config


def _read_blockers(typed: list[object], shown: str) -> list[str]:
    names = [str(name).strip().lower() for name in typed]
    if unknown := set(names) - {"untested", "survivors"}:
        raise _invalid(f'{shown} has "{min(unknown)}" under "blockers", which takes "untested" and "survivors"')
    return names


def write_config(root: Path, config: Config) -> None:
    """The caller holds the lock, and read `config` under it."""
    path = (root / CONFIG).resolve()
    mode = path.stat().st_mode if path.exists() else None
    write_atomically(path, json_bytes(config))
    if mode is not None:
        path.chmod(mode)


def _plain_key(key: str) -> str:
    plain = key.strip().lower()
    return plain if plain in _KEYS else key


def _invalid(problem: str) -> WickedError:
    return WickedError("ERR_CONFIG_INVALID", f"{problem}.", "Correct the file. Nothing in it was changed.")


def get_store_name(config: Config) -> str:
    # A step inherits the environment, and the throw-away projects that it makes are no part of the team's history.
    chosen = "" if "WICKED_TESTING_DEPTH" in os.environ else os.environ.get("WICKED_TESTING_STORE", "")
    return chosen.strip() or str(config.get("store", "sqlite"))


def set_up(root: Path, project: str | None = None) -> Config:
    """Safe to repeat: all that the config already says is kept, but for the tools found."""
    with FolderLock(root / FOLDER):
        before = read_config(root) if (root / CONFIG).exists() else {}
        new = {"project": root.name or "project", "version": "1.0", "schema_version": SCHEMA_VERSION}
        config: Config = dict(before) or {**new, "created_at": timestamp()}
        refuse_if_newer(config.get("schema_version", SCHEMA_VERSION))
        config["project"] = project or config["project"]
        found = {tool: bool(shutil.which(tool)) or (root / "node_modules/.bin" / tool).exists() for tool in _TOOLS}
        config["capabilities"] = {**config.get("capabilities", {}), **found}
        if config != before:
            write_config(root, config)
        add_git_rules(root / FOLDER)
    return config


def refuse_if_newer(version: int) -> None:
    if version > SCHEMA_VERSION:
        message = f"This store has schema {version}, and this release writes only up to {SCHEMA_VERSION}."
        raise WickedError("ERR_SCHEMA_NEWER", message, "Upgrade wicked-testing.")
