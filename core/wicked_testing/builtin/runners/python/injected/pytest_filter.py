"""Keeps pytest to the tests that were asked for. It only ever takes away from what the command would run."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

from .journal import Settings


def make_filter(config: Any, settings: Settings) -> object:
    kind = _FilterBefore7 if pytest.__version__.startswith(("5.", "6.")) else _FilterSince7
    return kind(config, settings)


class _Filter:
    def __init__(self, config: Any, settings: Settings) -> None:
        self._config = config
        self._settings = settings
        rootdir = Path(str(config.rootdir))
        named = {settings.relative(str(rootdir / part)) for part in {n.partition("::")[0] for n in settings.names}}
        self._files = settings.files | named
        self._folders = {folder.as_posix() for file in self._files for folder in Path(file).parents}
        # Outside the rootdir, a test's name does not tell its file.
        given = [Path(str(argument).partition("::")[0]).resolve() for argument in config.args]
        self._knows_files = not settings.names or all(rootdir.resolve() in (path, *path.parents) for path in given)

    def _is_needless(self, path: Path) -> bool:
        relative = self._settings.relative(str(path))
        if not self._knows_files or not relative or relative in self._files or relative in self._folders:
            return False
        return path.name != "__init__.py"  # Before pytest 8, a package is collected through this file.

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        """pytest does not ask whether to ignore a file that the command names."""
        if not isinstance(collector, pytest.File) or not self._is_needless(_path_of(collector)):
            return None
        if any(f"{_path_of(collector).name}::" in str(argument) for argument in self._config.args):
            return None  # It would be an error if that test were not found.
        from _pytest.reports import CollectReport

        return CollectReport(collector.nodeid, "passed", None, [])

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        dropped = [item for item in items if not self._is_wanted(item)]
        if dropped:
            items[:] = [item for item in items if self._is_wanted(item)]
            self._config.hook.pytest_deselected(items=dropped)

    def _is_wanted(self, item: Any) -> bool:
        # A file that was broken or skipped as a whole is on record under its own name.
        if item.nodeid in self._settings.names or item.nodeid.partition("::")[0] in self._settings.names:
            return True
        return self._settings.relative(str(_path_of(item))) in self._settings.files

    def pytest_sessionfinish(self, session: Any) -> None:
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


class _FilterSince7(_Filter):
    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return self._is_needless(collection_path) or None  # False would overrule the project's own settings.


class _FilterBefore7(_Filter):
    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, path: Any) -> bool | None:
        return self._is_needless(Path(str(path))) or None


def _path_of(node: Any) -> Path:
    return Path(str(getattr(node, "path", None) or node.fspath))
