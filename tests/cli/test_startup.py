"""A command pays only for the imports that it needs."""

import pytest

from support import steps

PROBE = """
import sys
from wicked_testing.cli.main import main
main(sys.argv[1:])
print(*sys.modules, file=open("modules", "w"))
"""
NEVER = {"rich", "jinja2", "psutil", "regex", "jsonpath_rfc9535", "cattrs", "wicked_testing_specialists"}
READING = {"yaml", "markdown_it", "wicked_testing.runner.shell"}
PLUGINS = {"pluggy", "stevedore", "importlib.metadata"}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        (["help"], NEVER | READING | {"pluggy", "stevedore", "attrs", "sqlite3"}),
        (["version"], NEVER | READING | {"pluggy", "stevedore", "attrs", "sqlite3"}),
        (["insight", "what was the last verdict for case?"], NEVER | READING | PLUGINS | {"attrs"}),
        (["gate"], NEVER | READING | PLUGINS),
        (["prove"], NEVER | READING | PLUGINS),
        (["verify", "last"], NEVER | READING),
        (["lint"], NEVER - {"psutil"} | {"sqlite3"}),
        (["run"], NEVER - {"psutil"}),
    ],
)
def test_a_command_imports_only_what_it_needs(project, command, unwanted):
    project.run(steps(("echo a", "**Expect**: `a`")))
    project.cli("gate")
    assert project.call("python", "-c", PROBE, *command).returncode == 0
    assert not unwanted & set(project.read("modules").split())
