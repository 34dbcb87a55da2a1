"""Print the version."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply


def configure(parser: Parser) -> None:
    pass


def run(options: Options) -> Reply:
    return Reply({"name": "wicked-testing", "version": __version__}, __version__)
