"""The folders that a command is about."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.install.receipt import read_receipt
from wicked_testing.ledger.config import find_root
from wicked_testing.model.hosts import Host, Scope
from wicked_testing.plugins.registry import Registry
from wicked_testing.source import git

CUSTOM = "custom"  # a --path that is no known host's


class Target(NamedTuple):
    name: str
    host: Host
    root: Path
    scope: Scope

    @property
    def skills(self) -> Path:
        return self.root / "skills"


class Hosts:
    def __init__(self, registry: Registry) -> None:
        self.known: dict[str, Host] = {}
        self.broken: dict[str, WickedError] = {}
        for name in registry.names("installers"):
            try:
                if host := registry.call("installers", name, "wicked_host", Host):
                    self.known[name] = host
            except WickedError as error:
                self.broken[name] = error

    def detected(self) -> list[str]:
        """By looking only: no AI CLI is started."""
        return [name for name, host in self.known.items() if shutil.which(host.program) or _has_left_traces(host)]

    def target(self, name: str, scope: Scope, path: Path | None = None) -> Target:
        # A host whose plugin is gone must still be removable.
        if path and name not in self.known and (name == CUSTOM or name in read_hosts(path)):
            return Target(name, Host(program="", home=path, project=""), path, scope)
        if name not in self.known:
            hint = f"Use one of: {', '.join(self.known)}."
            raise self.broken.get(name) or WickedError("ERR_USAGE", f"{name} is not a known AI CLI.", hint)
        host = self.known[name]
        return Target(name, host, path or (host.home if scope == "user" else project_root() / host.project), scope)

    def everywhere(self, scopes: Sequence[Scope]) -> list[Target]:
        return [self.target(name, scope) for scope in scopes for name in self.known]

    def owner_of(self, path: Path) -> str:
        named = (name for name, host in self.known.items() if path == host.home or path.name == f".{name}")
        return next(named, CUSTOM)


def read_hosts(root: Path) -> list[str]:
    try:
        receipt = read_receipt(root / "skills")
    except (WickedError, OSError):
        return []  # The plan will say what is wrong.
    return list(receipt.hosts) if receipt else []


def project_root() -> Path:
    here = Path.cwd()
    return find_root(here) or Path(git.answer(here, "rev-parse", "--show-toplevel") or here)


def _has_left_traces(host: Host) -> bool:
    try:
        return any(hint.exists() for hint in ((host.home,) if host.hints is None else host.hints))
    except OSError:
        return False
