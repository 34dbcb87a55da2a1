"""The names and files of unittest's tests, and the choice among them."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from .journal import Settings


def walk(suite: Any) -> Iterator[Any]:
    if _is_suite(suite):
        for member in _members_of(suite):
            yield from walk(member)
    elif hasattr(suite, "id"):
        yield suite


def _is_suite(test: Any) -> bool:
    return isinstance(test, Iterable)


def _members_of(suite: Any) -> list[Any]:
    """Without iterating, which would use up a lazy suite. Django's parallel suite has `subsuites`."""
    members = getattr(suite, "subsuites", None) or getattr(suite, "_tests", None)
    return members if isinstance(members, list) else []


def stands_for_module(test: Any) -> bool:
    """The loader makes up a test for a module that skipped itself or could not be imported."""
    return type(test).__module__ == "unittest.loader"


def name_of(test: Any) -> str:
    if stands_for_module(test):
        return str(test._testMethodName)
    name = str(test.id())
    main = sys.modules.get("__main__")
    if name.startswith("__main__.") and getattr(main, "__file__", None):
        # Or the tests of any two scripts would share their names.
        module = getattr(getattr(main, "__spec__", None), "name", None) or Path(getattr(main, "__file__", "")).stem
        return module + name[len("__main__") :]
    return name


def file_of(test: Any, settings: Settings) -> str:
    if stands_for_module(test):
        path = _find_module(test)
    elif hasattr(test, "_dt_test"):
        path = test._dt_test.filename
    else:
        path = getattr(sys.modules.get(type(test).__module__), "__file__", None)
    return settings.relative(path) if path else ""


def _find_module(test: Any) -> str | None:
    stem = test._testMethodName.replace(".", "/")
    endings = (f"/{stem}.py", f"/{stem}/__init__.py")
    # The name may be only the last part of the module's, but then the traceback has its file.
    shown = re.findall(r'File "(.+?)", line', str(getattr(test, "_exception", "")))
    possible = [path for path in shown if path.endswith(endings)]
    possible += [f"{folder or '.'}{ending}" for folder in sys.path for ending in endings]
    return next((path for path in possible if Path(path).is_file()), None)


def is_wanted(test: Any, settings: Settings) -> bool:
    name = name_of(test)
    if name in settings.names or type(test).__module__ in settings.names or file_of(test, settings) in settings.files:
        return True
    return stands_for_module(test) and any(f".{name}." in f".{wanted}" for wanted in settings.names)


def drop_unwanted(suite: Any, settings: Settings) -> None:
    """In place, because a suite may be of a class that runs its tests in its own way."""
    for member in _members_of(suite):
        if _is_suite(member):
            drop_unwanted(member, settings)
    if isinstance(getattr(suite, "_tests", None), list):
        suite._tests = [
            each for each in suite._tests if _is_suite(each) or not hasattr(each, "id") or is_wanted(each, settings)
        ]


def files_to_discover(pattern: str, settings: Settings) -> set[str] | None:
    """The names of the only files that discovery need import. None when a wanted test may come in through any."""
    files = {Path(file).name for file in settings.files if file.endswith(".py")}
    if not all(fnmatch(file, pattern) for file in files):
        return None
    for name in settings.names:
        parts = [f"{part}.py" for part in name.split(".")]
        if not fnmatch(parts[-3] if len(parts) > 2 else parts[-1], pattern):
            return None
        files.update(parts)
    return files
