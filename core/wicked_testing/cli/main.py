"""The command table and the one error boundary."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from wicked_testing.cli.arguments import HelpWanted, Options, Parser
from wicked_testing.cli.output import Reply, emit, emit_error
from wicked_testing.errors import WickedError

# Only the chosen command's module is imported.
COMMANDS = {
    "prove": "run what is not proven on this code, and give the gate's answer",
    "waive": "declare that a change of behaviour is meant",
    "setup": "make this folder a project",
    "lint": "find mistakes in scenarios, running nothing",
    "run": "run scenarios and seal the evidence",
    "accept": "the same with a writer and an isolated reviewer",
    "capture": "run any command as a one-step scenario",
    "gate": "is everything proven on the code as it is now?",
    "measure": "read testing tools' reports",
    "assess": "a specialist's analysis and gates, recorded as a run",
    "show": "one run's steps, checks and evidence",
    "verify": "check that evidence is as it was sealed",
    "insight": "ask about the history",
    "stats": "count the records, and compare the index with them",
    "tasks": "list, add or update tasks",
    "strategy": "save or show the test strategy",
    "report": "write HTML, JUnit, CTRF or Markdown",
    "merge": "take in other machines' stores",
    "reindex": "rebuild the index from the JSON records",
    "prune": "delete old evidence and keep its history",
    "install": "put the skills into AI CLIs",
    "update": "refresh the installed skills",
    "uninstall": "take them out again",
    "status": "what is installed where",
    "doctor": "find what is wrong, with the fix",
    "check": "is this version in a range?",
    "list-specialists": "the skills, and what each computes",
    "contract": "the specialists' dispatch names",
    "new-specialist": "start a specialist package of your own",
    "version": "print the version",
    "help": "list the commands, or explain one",
}
TOPICS = ("rules", "scenarios")  # what every skill shares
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
    gc.set_threshold(50_000)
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
    reply: Reply = _command(name).run(options)
    return reply


def parse(words: list[str]) -> tuple[str, Options]:
    while words[:1] == ["--json"]:
        words = words[1:]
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
    parser = Parser(name, _command(name).__doc__ or COMMANDS[name])
    _command(name).configure(parser)
    return name, parser.parse(rest)


def _command(name: str) -> ModuleType:
    return import_module(f"wicked_testing.cli.commands.{name.replace('-', '_')}")
