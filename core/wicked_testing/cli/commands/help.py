"""List the commands. `help COMMAND` explains one."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.main import COMMANDS
from wicked_testing.cli.output import Reply

_TEXT = """wicked-testing {version}: makes "it passes" checkable.

Usage: wicked-testing COMMAND [--json] [--help]

{commands}

Start with:  wicked-testing run --init scenarios/
Exit codes:  0 PASS, 1 FAIL, 2 PARTIAL or INCONCLUSIVE, 3 error, 130 interrupted"""


def configure(parser: Parser) -> None:
    pass


def run(options: Options) -> Reply:
    width = max(map(len, COMMANDS))
    listed = "\n".join(f"  {name:{width}}  {summary}" for name, summary in COMMANDS.items())
    commands = [{"name": name, "summary": summary} for name, summary in COMMANDS.items()]
    data = {"name": "wicked-testing", "version": __version__, "commands": commands}
    return Reply(data, _TEXT.format(version=__version__, commands=listed))
