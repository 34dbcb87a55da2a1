"""Remove our files and our stop hook from AI CLIs. What you edited stays."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.installing import add_change_flags, change
from wicked_testing.cli.output import Reply


def configure(parser: Parser) -> None:
    add_change_flags(parser)


def run(options: Options) -> Reply:
    return change(options, "uninstall")
