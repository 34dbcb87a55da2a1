"""Finds the command that runs a Python project's tests."""

import os
import re
import shlex
import shutil
import tomllib
from pathlib import Path
from typing import Any

from wicked_testing.api import Suite, is_test, is_tool_state

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py", "Pipfile")
_PYTEST_FILES = ("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml")
_SETTINGS = (*_PROJECT_FILES, *_PYTEST_FILES, "tox.ini")
_NOT_ITS_TESTS = {"build", "dist", "doc", "docs", "example", "examples", "site-packages", "third_party", "vendor"}
_DEEPEST = 5
_MOST_FILES = 200


def find_suite(runner: str, folder: Path, last_resort: bool) -> list[Suite] | None:
    """The folder's suite, if that runner is the one to run it."""
    declared = _has_any(folder, _SETTINGS) or any(folder.glob("requirements*.txt"))
    if (folder / "__init__.py").exists() and not _has_any(folder, _PROJECT_FILES) and not last_resort:
        return None
    tests = _find_tests(folder, anywhere=declared or last_resort)
    if not tests:
        return None
    arguments = _choose_arguments(folder, tests)
    if ("pytest" if arguments.startswith("-m pytest") else "unittest") != runner:
        return None
    return [Suite("python", _make_command(folder, arguments))]


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.access(folder / name, os.F_OK) for name in names)


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace") if path.is_file() else ""
    except OSError:
        return ""


def _find_tests(folder: Path, anywhere: bool) -> dict[Path, str]:
    """The text of each file that holds tests, by its path from the folder."""
    tests = {}
    for parent, folders, files in os.walk(folder):
        place = Path(parent).relative_to(folder)
        folders[:] = sorted(name for name in folders if len(place.parts) < _DEEPEST and _may_hold_tests(parent, name))
        if not anywhere and not place.parts:
            folders[:] = [name for name in folders if name in ("test", "tests")]
        for name in sorted(files):
            text = _read(Path(parent, name)) if name.endswith(".py") and is_test(name) else ""
            if re.search(r"(?m)^[ \t]*(?:async )?def test", text):
                tests[place / name] = text
        if len(tests) >= _MOST_FILES:
            break
    return tests


def _may_hold_tests(parent: str, name: str) -> bool:
    if name.startswith(".") or name in _NOT_ITS_TESTS or is_tool_state(name):
        return False
    # Another project, or an environment.
    return not _has_any(Path(parent, name), ("pyproject.toml", "setup.py", "manage.py", "pyvenv.cfg", "conda-meta"))


def _choose_arguments(folder: Path, tests: dict[Path, str]) -> str:
    """What follows `python`."""
    paths = [*(folder / name for name in _SETTINGS), *folder.glob("*requirements*.txt")]
    settings = "\n".join(_read(path) for path in [*paths, *folder.glob("requirements/*.txt")])
    uses_pytest = (
        _has_any(folder, (*_PYTEST_FILES, "conftest.py", "tests/conftest.py", "test/conftest.py"))
        or re.search(r"(?m)^[^#\n]*(?<![\w-])pytest\b", settings)
        or any(re.search(r"(?m)^(?:import|from) pytest\b", text) for text in tests.values())
    )
    if not uses_pytest and "django" in _read(folder / "manage.py").lower():
        return "manage.py test"
    if not uses_pytest and all(_is_for_unittest(text) for text in tests.values()):
        arguments = _choose_discovery(folder, list(tests))
        if arguments:
            return arguments
    # By itself, pytest does not look in tests.py.
    if "python_files" not in settings and all(path.stem in ("test", "tests") for path in tests):
        return shlex.join(["-m", "pytest", *(path.as_posix() for path in tests)])
    return "-m pytest"


def _is_for_unittest(text: str) -> bool:
    """unittest would pass over a plain function or a plain class."""
    if re.search(r"(?m)^(?:async )?def test_", text):
        return False
    return "TestCase" in text or not re.search(r"(?m)^class Test\w*(?:\(\)|\(object\))?:", text)


def _choose_discovery(folder: Path, tests: list[Path]) -> str | None:
    """None when no single discovery would find them all. It only enters folders that are packages."""
    starts = set()
    for path in tests:
        starts.add(next(up for up in path.parents if not up.parts or not (folder / up / "__init__.py").exists()))
    if len(starts) > 1:
        return None
    start = starts.pop()
    options = ["-s", start.as_posix()] if start.parts else []
    if not all(path.name.startswith("test") for path in tests):
        options += ["-p", "*_test.py" if all(path.stem.endswith("_test") for path in tests) else "*test*.py"]
    return shlex.join(["-m", "unittest", *(["discover", *options] if options else [])])


def _make_command(folder: Path, arguments: str) -> str:
    managed = arguments.removeprefix("-m ") if arguments.startswith("-m pytest") else f"python {arguments}"
    project = _read_project(folder)
    environment = next((name for name in (".venv", "venv") if (folder / name / "bin" / "python").exists()), None)
    # A lock file may be for a tool that this user does not have.
    usable = [tool for tool in ("uv", "poetry") if not environment or shutil.which(tool)]
    if "uv" in usable and ((folder / "uv.lock").is_file() or _is_in_uv_workspace(folder)):
        return " ".join(["uv run", *(_choose_uv_options(project) if managed.startswith("pytest") else []), managed])
    if "poetry" in usable and ((folder / "poetry.lock").is_file() or "poetry" in _table(project, "tool")):
        return f"poetry run {managed}"
    if environment:
        # The command is committed. Where there is no such folder, as in CI, this is the Python on PATH.
        return f'PATH="$PWD/{environment}/bin:$PATH" python3 {arguments}'
    return f"python3 {arguments}"


def _read_project(folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(folder / "pyproject.toml"))
    except tomllib.TOMLDecodeError:
        return {}


def _table(document: dict[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        found = document.get(key)
        document = found if isinstance(found, dict) else {}
    return document


def _is_in_uv_workspace(folder: Path) -> bool:
    for above in folder.parents[:2]:
        members = _table(_read_project(above), "tool", "uv", "workspace").get("members")
        if isinstance(members, list) and (above / "uv.lock").is_file():
            return any(folder.relative_to(above).match(member) for member in members if member and member != ".")
    return False


def _choose_uv_options(project: dict[str, Any]) -> list[str]:
    """In a fresh clone, uv installs neither an extra nor a group that is not a default one."""
    groups = _table(project, "dependency-groups")
    uv = _table(project, "tool", "uv")
    defaults = uv.get("default-groups", ["dev"])
    installed = [_table(project, "project").get("dependencies"), uv.get("dev-dependencies")]
    installed += [needs for name, needs in groups.items() if defaults == "all" or name in defaults]
    if _needs_pytest(installed):
        return []
    for option, choices in (("--group", groups), ("--extra", _table(project, "project", "optional-dependencies"))):
        for name, needs in choices.items():
            if _needs_pytest(needs):
                return [option, shlex.quote(name)]
    return []


def _needs_pytest(requirements: object) -> bool:
    return "'pytest" in repr(requirements)
