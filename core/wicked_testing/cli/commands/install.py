"""Install the skills into AI CLIs: those of --cli, or all that are found."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.installing import add_change_flags, change, names
from wicked_testing.cli.output import Reply


def configure(parser: Parser) -> None:
    add_change_flags(parser)
    parser.add_argument("--hooks", action="store_true", help="also run the gate when the agent stops")
    parser.add_argument("--skip-self-test", action="store_true", help="do not run the bundled scenario first")
    parser.add_argument(
        "--assume-cli", type=names, action="extend", default=[], metavar="A,B", help="count these as found"
    )


def run(options: Options) -> Reply:
    return change(options, "install")
