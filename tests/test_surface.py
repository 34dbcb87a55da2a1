"""What programs are written against. surface.txt may gain lines, and never loses one."""

import inspect
from importlib import import_module

from support import CHECKOUT
from wicked_testing import api, testing
from wicked_testing.cli.arguments import Parser
from wicked_testing.cli.main import COMMANDS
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
        parser = Parser(name, "")
        import_module(f"wicked_testing.cli.commands.{name.replace('-', '_')}").configure(parser)
        yield from (f"{name} {flag}" for flag in parser._option_string_actions if flag not in ("-h", "--help"))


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
