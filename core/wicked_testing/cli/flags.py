"""Flags that several commands have."""

from wicked_testing.cli.arguments import Parser, count, shard, text


def add_selection_flags(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders; default: scenarios/")
    parser.add_argument("--tag", action="append", type=text, default=[], help="only those with this tag; repeatable")
    parser.add_argument("-k", dest="text", type=text, help="only those with TEXT in their name or path")
    parser.add_argument("--failed", action="store_true", help="only those whose last run was not a PASS")
    add_init(parser)
    add_fails_on(parser)


def add_splitting_flags(parser: Parser) -> None:
    parser.add_argument("-j", "--jobs", type=count, default=1, metavar="N", help="run N at once")
    parser.add_argument("--shard", type=shard, metavar="I/N", help="only the Ith of N parts, counted from 1")


def add_base(parser: Parser) -> None:
    parser.add_argument(
        "--base", type=text, metavar="REF", help="compare the change with this; default: the default branch"
    )


def add_init(parser: Parser) -> None:
    parser.add_argument("--init", action="store_true", help="set the project up here if there is none")


def add_fails_on(parser: Parser) -> None:
    parser.add_argument("--fails-on", type=text, metavar="REF", help="it must also fail on this commit")
