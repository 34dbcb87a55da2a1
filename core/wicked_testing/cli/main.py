"""Chooses the command, and is the one error boundary. Only the chosen command's module is imported."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import takewhile
from types import ModuleType

from wicked_testing import verbose
from wicked_testing.cli.arguments import HelpWanted, Options, Parser
from wicked_testing.cli.catalogue import COMMANDS, TOPICS
from wicked_testing.cli.output import Reply, emit, emit_error
from wicked_testing.errors import WickedError

_ALIASES = {"--version": "version", "-v": "version", "--help": "help", "-h": "help"}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    as_json = "--json" in words[: words.index("--") if "--" in words else None]
    try:
        return emit(_dispatch(words), as_json)
    except WickedError as error:
        return emit_error(error, as_json)
    except KeyboardInterrupt:
        emit_error(WickedError("ERR_INTERRUPTED", "Interrupted.", "Run the command again."), as_json)
        return 130
    except OSError as error:
        return emit_error(WickedError("ERR_IO", f"{error}.", "Check the path, its permissions and the disk."), as_json)
    except Exception as error:
        if os.environ.get("WICKED_TESTING_DEBUG"):
            raise
        hint = "This is a bug. Set WICKED_TESTING_DEBUG=1 for the traceback, and report it."
        return emit_error(WickedError("ERR_INTERNAL", f"{type(error).__name__}: {error}", hint), as_json)


def program(*first: str) -> int:
    """`main` in a process of its own. Left alone, the collector would take a tenth of a short command."""
    gc.set_threshold(200_000)
    _open_closed_streams()
    code = main([*first, *sys.argv[1:]])
    gc.freeze()
    return code


def _open_closed_streams() -> None:
    """Otherwise the first file that we open would take a closed one's number, and get what is meant for it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def install() -> int:
    return program("install")


def _dispatch(words: list[str]) -> Reply:
    try:
        name, options = parse(words)
    except HelpWanted as wanted:
        return Reply({"command": wanted.command, "help": wanted.text}, wanted.text)
    verbose.switch(options.verbose)
    reply: Reply = _command(name).run(options)
    return reply


def parse(words: list[str]) -> tuple[str, Options]:
    leading = list(takewhile(("--json", "--verbose").__contains__, words))
    words = words[len(leading) :]
    name, *rest = words or ["help"]
    name = _ALIASES.get(name, name)
    topic = next((word for word in rest if not word.startswith("-")), None)
    if name == "help" and topic and topic not in TOPICS:
        name, rest = topic, ["--help"]
    if name not in COMMANDS:
        from difflib import get_close_matches

        close = get_close_matches(name, COMMANDS, n=1)
        hint = f"Did you mean `{close[0]}`?" if close else "`wicked-testing help` lists the commands."
        raise WickedError("ERR_USAGE", f"{name} is not a command.", hint)
    return name, build_parser(name).parse([*leading, *rest])


def build_parser(name: str) -> Parser:
    parser = Parser(name, _command(name).__doc__ or COMMANDS[name])
    _command(name).configure(parser)
    return parser


def _command(name: str) -> ModuleType:
    return import_module(f"wicked_testing.cli.commands.{name.replace('-', '_')}")
