"""argparse, made to raise our errors instead of printing and exiting."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from wicked_testing.errors import WickedError

Options = argparse.Namespace


class HelpWanted(Exception):
    def __init__(self, command: str, text: str) -> None:
        self.command, self.text = command, text


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"wicked-testing {command}", description=description, allow_abbrev=False, add_help=False)
        self.add_argument("-h", "--help", action="store_true", help="show this, and do nothing")
        self.add_argument("--json", action="store_true", help="print one JSON object")
        self.add_argument("--verbose", action="store_true", help="say on stderr what is run, and why")

    @property
    def actions(self) -> list[argparse.Action]:
        return self._actions

    def parse(self, words: Sequence[str]) -> Options:
        split = words.index("--") if "--" in words else len(words)
        if {"-h", "--help"} & set(words[:split]):
            raise HelpWanted(self.prog.split()[-1], self.format_help())
        options = self.parse_args(words) if split < len(words) else self.parse_intermixed_args(words)
        for action in self._actions:
            given = getattr(options, action.dest, None)
            values = given if isinstance(given, list) else [given]
            # An empty path, as from an unset variable, would mean the whole working directory.
            if re.search("PATH|FILE|DIR", str(action.metavar)) and any(
                v is not None and not str(v).strip() for v in values
            ):
                self.error(f"{'/'.join(action.option_strings) or action.metavar} cannot be empty")
        return options

    def error(self, message: str) -> NoReturn:
        advice = "Put -- before the command. " if self.prog.endswith("capture") and "unrecognized" in message else ""
        raise WickedError("ERR_USAGE", f"{message[0].upper()}{message[1:]}.", f"{advice}See `{self.prog} --help`.")


def usage_error(message: str, command: str) -> WickedError:
    return WickedError("ERR_USAGE", message, f"See `wicked-testing {command} --help`.")


def text(typed: str) -> str:
    if not typed.strip():
        raise argparse.ArgumentTypeError("it cannot be empty")
    return typed.strip()


def seconds(typed: str) -> float:
    if not 0 < float(typed) < 1e9:
        raise argparse.ArgumentTypeError("it must be above 0")
    return float(typed)


def count(typed: str) -> int:
    if not 0 < int(typed) <= 10_000:
        raise argparse.ArgumentTypeError("it must be from 1 to 10000")
    return int(typed)


def shard(typed: str) -> tuple[int, int]:
    number, _, total = (part.strip() for part in typed.partition("/"))
    if not (number.isdecimal() and total.isdecimal() and 0 < int(number) <= int(total)):
        raise argparse.ArgumentTypeError("it must be I/N with I from 1 to N, as in 2/3")
    return int(number), int(total)
