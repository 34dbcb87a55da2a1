"""Finds a project's test commands."""

from pathlib import Path

from attrs import evolve

from wicked_testing.model.suite import Suite
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.source.kinds import belongs_to_tests, is_tool_state
from wicked_testing.source.listing import read_source

_DEEPEST = 2
_NOT_THE_PROJECT = {"doc", "docs", "example", "examples", "samples", "templates", "vendor", "third_party", "benchmarks"}


def find_suites(root: Path) -> list[Suite]:
    """At the root, and in the folders below it for a runner that no folder above them has."""
    runners, found = installed_runners(), list[Suite]()
    for folder in _folders(root):
        above = {suite.name for suite in found if suite.dir == "." or folder.startswith(f"{suite.dir}/")}
        own = runners.find_suites(root / folder, last_resort=False)
        found += [evolve(suite, dir=folder) for suite in own if suite.name not in above]
    found = found or runners.find_suites(root, last_resort=True)
    if len(found) == 1:
        return [evolve(found[0], name="unit")]
    return [evolve(suite, name=_name(suite, found)) for suite in found]


def _folders(root: Path) -> list[str]:
    folders = {"."}
    for path in read_source(root).files:
        parts = path.split("/")[:-1][:_DEEPEST]
        for depth, name in enumerate(parts, 1):
            folder = "/".join(parts[:depth])
            if (
                name.startswith(".")
                or name.lower() in _NOT_THE_PROJECT
                or is_tool_state(name)
                or belongs_to_tests(f"{name}/any")
            ):
                break
            folders.add(folder)
    return sorted(folders, key=lambda folder: (folder != ".", folder))


def _name(suite: Suite, found: list[Suite]) -> str:
    if suite.dir == ".":
        return suite.name
    alone = sum(each.dir == suite.dir for each in found) == 1
    return suite.dir if alone else f"{suite.dir}-{suite.name}"
