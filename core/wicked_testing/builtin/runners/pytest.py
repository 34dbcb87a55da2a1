"""The pytest plugin. Every run loads it, so each hook imports what it needs."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, LineReport, RunnerReport, RunnerSetup, Suite, TestPart, TreeSetup, hookimpl


@hookimpl
def wicked_find_suites(folder: Path, last_resort: bool) -> list[Suite] | None:
    from wicked_testing.builtin.runners.python.projects import find_suite

    return find_suite("pytest", folder, last_resort)


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    from wicked_testing.builtin.runners.python.install import install_recorder

    return install_recorder("pytest", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    from wicked_testing.builtin.runners.python.reports import read_reports

    return read_reports("pytest", results, root)


@hookimpl
def wicked_collect_lines(setup: RunnerSetup) -> LineReport | None:
    """For every Python of the run, whatever its test runner."""
    from wicked_testing.builtin.runners.python.install import find_lines_folder
    from wicked_testing.builtin.runners.python.lines import read_lines

    return read_lines(find_lines_folder(setup))


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    from wicked_testing.builtin.runners.console.pytest import RULES

    return RULES


@hookimpl
def wicked_mixed_files() -> dict[str, TestPart]:
    from wicked_testing.builtin.runners.mixed_files import examples, sections

    return {
        "pyproject.toml": sections(r"tool\.(?:pytest|tox|coverage|hatch\.envs\.[\w-]*test)\b.*"),
        "setup.cfg": sections(r"tool:pytest|coverage:.*|tox:.*|testenv.*"),
        "*.py": _swap_doctests,
        **dict.fromkeys(("*.md", "*.rst", "*.txt"), examples(r"(?m)^[ \t]*>>> .*(?:\n[ \t]*(?!>>> )\S.*)*")),
    }


def _swap_doctests(with_tests: str, with_code: str) -> str:
    if ">>>" not in with_tests:
        return with_code
    from wicked_testing.builtin.runners.python.doctests import swap_doctests

    return swap_doctests(with_tests, with_code)


@hookimpl
def wicked_prepare_tree(tree: TreeSetup) -> dict[str, str]:
    from wicked_testing.builtin.runners.python.tree import prepare_python

    return prepare_python(tree)
