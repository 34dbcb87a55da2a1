"""Is this version in a range? Exits 0 if so, 1 if not, and 2 for a range that cannot be read."""

from wicked_testing import __version__
from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.errors import WickedError
from wicked_testing.model.versions import satisfies


def configure(parser: Parser) -> None:
    parser.add_argument("--require", required=True, metavar="SPEC", help="such as ^1.0.0 or '>=1.0 <2'")


def run(options: Options) -> Reply:
    data = {"current": __version__, "require": options.require}
    try:
        holds = satisfies(__version__, options.require)
    except ValueError:
        hint = "Write a version after one of = ^ ~ >= > <= <."
        error = WickedError("ERR_USAGE", f"{options.require!r} is not a version range.", hint)
        return Reply({**data, "satisfies": False}, "", 2, error)
    text = f"{__version__} {'satisfies' if holds else 'does not satisfy'} {options.require}"
    return Reply({**data, "satisfies": holds}, text, 0 if holds else 1)
