"""What programs are written against. surface.txt may gain lines, and never loses one."""

import inspect
import re

from support import CHECKOUT
from wicked_testing import api, testing
from wicked_testing.cli.catalogue import COMMANDS
from wicked_testing.cli.main import build_parser
from wicked_testing.plugins.hookspecs import GROUPS

LEDGER = ("close", "create", "delete", "exclusive", "get", "list", "search", "update")


def with_parameters(name, value):
    yield name
    is_value = hasattr(value, "__attrs_attrs__") or hasattr(value, "_fields")
    if inspect.isfunction(value) or (inspect.isclass(value) and is_value):
        yield from (f"{name} {each}" for each in inspect.signature(value).parameters if each != "self")


def surface():
    for name in api.__all__:
        yield from with_parameters(f"api.{name}", getattr(api, name))
    for name in LEDGER:
        yield from with_parameters(f"api.Ledger.{name}", getattr(api.Ledger, name))
    yield from (f"testing.{name}" for name in testing.__all__)
    for group, hooks in GROUPS.items():
        for name, hook in inspect.getmembers(hooks, inspect.isfunction):
            yield from with_parameters(f"{group}.{name}", hook)
    for name in COMMANDS:
        flags = (flag for action in build_parser(name).actions for flag in action.option_strings)
        yield from (f"{name} {flag}" for flag in flags if flag not in ("-h", "--help"))


def by_owner(lines):
    return {f"{owner} {word}".strip() for owner, *words in map(str.split, lines) for word in words or [""]}


def test_nothing_is_lost_and_nothing_is_added_by_accident():
    promised, present = by_owner((CHECKOUT / "tests/surface.txt").read_text().splitlines()), set(surface())
    assert not promised - present, "A released name is gone."
    owners = {line.split()[0] for line in promised}
    assert not present - promised - owners, "If these are to be kept for good, add them to surface.txt."


def test_the_manual_names_the_whole_api():
    page = (CHECKOUT / "docs/python.md").read_text()
    assert [name for name in api.__all__ if f"`{name}`" not in page] == []


def test_every_public_class_and_function_says_what_it_is():
    values = {name: getattr(api, name) for name in api.__all__}
    documented = {name: value for name, value in values.items() if inspect.isclass(value) or inspect.isfunction(value)}
    assert [name for name, value in documented.items() if (value.__doc__ or f"{name}(").startswith(f"{name}(")] == []


def test_the_types_that_the_api_returns_or_holds_are_in_it():
    sources = (path.read_text() for path in (CHECKOUT / "core").rglob("*.py"))
    ours = {name for source in sources for name in re.findall(r"(?m)^class (\w+)", source)}
    named = set()
    for value in (getattr(api, name) for name in api.__all__):
        annotations = getattr(value, "__annotations__", {})
        types = annotations.get("return") if inspect.isfunction(value) else annotations
        named.update(re.findall(r"\w+", str(types)))
    assert ours & named <= {*api.__all__, "Node"}  # The Node of `parse_code` is tree-sitter's.


def test_a_hook_documents_each_argument():
    for hooks in GROUPS.values():
        for name, hook in inspect.getmembers(hooks, inspect.isfunction):
            arguments = list(inspect.signature(hook).parameters)[1:]
            assert re.findall(r"(?m)^(\w+): ", inspect.getdoc(hook)) == arguments, name
