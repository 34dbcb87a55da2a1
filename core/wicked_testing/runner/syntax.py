"""Asks bash whether it can parse a block, before any of it runs."""

import re

from wicked_testing.model.scenario import Block, Problem
from wicked_testing.runner.shell import Shell
from wicked_testing.shell_syntax.plain import is_plain


def syntax_problem(shell: Shell, block: Block) -> Problem | None:
    if block.kind != "bash" or is_plain(block.code):
        return None
    messages = shell.parse_messages(block.code)
    # Old versions of bash say nothing of an unclosed heredoc, but then it swallows a stray parenthesis.
    if "here-document" in messages or (
        not messages and "<<" in block.code and not shell.parse_messages(block.code + "\n)")
    ):
        opened = re.search(r"here-document at line (\d+)", messages)
        advice = "a heredoc is never closed; its end word must stand alone at the start of a line"
        return Problem("error", _line(block, opened), f"bash cannot parse this block: {advice}")
    if not messages:
        return None
    place = re.match(r"line (\d+): ", messages)
    reason = messages[place.end() if place else 0 :].partition("\n")[0]
    return Problem("error", _line(block, place), f"bash cannot parse this block: {reason}")


def _line(block: Block, named: re.Match[str] | None) -> int:
    return block.line + min(int(named[1]) - 2, block.code.rstrip("\n").count("\n")) if named else block.line
