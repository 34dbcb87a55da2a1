"""Typed calls into plugins. Whatever a plugin does wrong comes out as a PluginError."""

from __future__ import annotations

import sys
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from wicked_testing.errors import WickedError
from wicked_testing.plugins import discovery

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from pathlib import Path

    import pluggy

    from wicked_testing.model.gate import Gate
    from wicked_testing.model.index import Index
    from wicked_testing.model.result import RunResult

T = TypeVar("T")

_DEFAULT_INDEX = "wicked_testing.builtin.stores.sqlite_index"


class PluginError(WickedError):
    pass


class BrokenPlugin(NamedTuple):
    name: str
    package: str
    error: str


class Registry:
    """Finds and calls plugins. Each gets a pluggy manager of its own, so that it answers for its own name alone."""

    def __init__(self) -> None:
        self._hooks: dict[tuple[str, str], pluggy.HookRelay] = {}

    def names(self, group: str) -> list[str]:
        return sorted(discovery.find_claims(group))

    def package(self, group: str, name: str) -> str:
        return discovery.get_package_name(discovery.find_claims(group)[name][0])

    def is_loaded(self, group: str, name: str) -> bool:
        return (group, name) in self._hooks

    def broken(self, group: str) -> list[BrokenPlugin]:
        """Imports the whole group, to name those that fail and those whose name is taken."""
        found = []
        for name, (holder, *rivals) in sorted(discovery.find_claims(group).items()):
            for rival in rivals:
                taken = f"the name {name} belongs to {discovery.get_package_name(holder)}"
                found.append(BrokenPlugin(name, discovery.get_package_name(rival), taken))
            try:
                self._load(group, name)
            except PluginError as error:
                found.append(BrokenPlugin(name, discovery.get_package_name(holder), error.message))
        return found

    def call(self, group: str, name: str, hook: str, returns: type[T], /, **arguments: object) -> T | None:
        hooks = self._load(group, name)
        with self.blame(group, name):
            answer = getattr(hooks, hook)(**arguments)
            if answer is not None and not isinstance(answer, returns):
                raise TypeError(f"{hook} returned {type(answer).__name__}, not {returns.__name__}")
        return answer

    def require(self, group: str, name: str, hook: str, returns: type[T], /, **arguments: object) -> T:
        """As `call`, for a hook that must answer."""
        answer = self.call(group, name, hook, returns, **arguments)
        if answer is None:
            raise self._error(group, name, f"{hook} gave no answer")
        return answer

    def open_index(self, store: str, folder: Path) -> Index:
        index: Any
        if store == "sqlite":
            # No other plugin can take this name, and finding it by its entry point would double a question's time.
            index = import_module(_DEFAULT_INDEX).open_index(folder)
        else:
            index = self.require("stores", store, "wicked_open_index", object, folder=folder)
        return index  # type: ignore[no-any-return]

    def report(self, form: str, runs: Sequence[RunResult], root: Path | None = None, gate: Gate | None = None) -> str:
        return self.require("reporters", form, "wicked_report", str, runs=runs, root=root, gate=gate)

    def _load(self, group: str, name: str) -> pluggy.HookRelay:
        if (group, name) not in self._hooks:
            import pluggy

            from wicked_testing.plugins.hookspecs import GROUPS, PROJECT

            if name not in discovery.find_claims(group):
                message = f"There is no plugin named {name!r} in wicked_testing.{group}."
                raise PluginError("ERR_PLUGIN_NOT_FOUND", message, f"Use one of: {', '.join(self.names(group))}.")
            with self.blame(group, name):
                manager = pluggy.PluginManager(PROJECT)
                manager.add_hookspecs(GROUPS[group])
                manager.register(discovery.load(discovery.find_claims(group)[name][0]), name)
                manager.check_pending()
            self._hooks[group, name] = manager.hook
        return self._hooks[group, name]

    @contextmanager
    def blame(self, group: str, name: str) -> Iterator[None]:
        try:
            # A plugin's print must not end up in --json output.
            with redirect_stdout(sys.stderr):
                yield
        except WickedError:
            raise
        except (Exception, SystemExit) as error:
            raise self._error(group, name, f"{type(error).__name__}: {error}") from error

    def _error(self, group: str, name: str, what: str) -> PluginError:
        hint = f"Upgrade or uninstall the package {self.package(group, name)}."
        return PluginError("ERR_PLUGIN_BROKEN", f"The plugin {name} in wicked_testing.{group} failed: {what}", hint)
