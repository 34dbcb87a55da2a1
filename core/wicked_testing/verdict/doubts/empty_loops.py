"""Finds a loop that holds a step's only checks, and had nothing to go through."""

import re

from wicked_testing.model.observation import Observation
from wicked_testing.shell_syntax.tree import Node, parse
from wicked_testing.verdict.doubts import intent
from wicked_testing.verdict.doubts.shell_commands import is_checker, is_speech

_LOOP = re.compile(r"\bfor +\w+ +in\b[^\n;]*[$`*]|\bwhile\b[^\n;]*\bread\b")
_LISTS = re.compile(r"\b(?:find|ls)\b|\*|\[@\]|\bdone *<")
# A list of what has changed, or of what is wrong, is often rightly empty. After `read ||`, the body can run unseen.
_MAY_BE_EMPTY = re.compile(r"\b(?:[ef]?grep|rg|comm|diff|status)\b|-(?:newer|empty|mtime|size|perm|-others)\b|\|\|")
# A pattern that matches nothing is given to the loop as it is, and this guard then skips it.
_GUARDED = r'for +(\w+) +in +\S*\*\.\w+[;\s]+do\s+(?P<guard>\[\[? -[ef] "?\$\{?\1\}?"? \]\]?) *\|\| *continue\b'
_INTERPRETERS = ("bash", "sh", "python", "python3", "node", "ruby", "php")


def find_empty_loop(seen: Observation) -> Node | None:
    block = seen.block
    if seen.exit_code or not seen.watched or block.kind != "bash" or not _LOOP.search(block.code):
        return None
    top = parse(block.code)
    # Only these are sure to have been reached.
    statements = (node for chain in top.children for node in chain.children[0].children)
    loop = next((node for node in statements if _LOOP.match(node.text) and any(map(_tests, _body(node)))), None)
    if not loop or intent.has_stated_checks(seen) or not _was_empty(loop, seen):
        return None
    body = _body(loop)
    others = [command for command in top.commands() if command not in body and not is_speech(command)]
    inside = next(part for part in loop.children if part.role == "loop")
    listing = " ".join([loop.text.replace(inside.text, ""), *(command.text for command in others)])
    if not _LISTS.search(listing) or _MAY_BE_EMPTY.search(listing):
        return None
    return None if any(_decides(command, loop) for command in others) else loop


def _was_empty(loop: Node, seen: Observation) -> bool:
    failed = [each.before.command for each in seen.transitions if each.status]
    if guarded := re.match(_GUARDED, loop.text):
        return guarded["guard"] in failed or not seen.looped
    # A listing that failed is a hidden failure instead.
    return not seen.looped and all(re.search(r"\bread\b", command) for command in failed)


def _body(loop: Node) -> list[Node]:
    return [command for part in loop.children if part.role == "loop" for command in part.commands()]


def _tests(command: Node) -> bool:
    """It is a check, or runs the file that the loop has come to."""
    words = [word for word in command.arguments[command.program in _INTERPRETERS :] if not word.startswith("-")]
    return is_checker(command) or any("$" in word for word in words[:1])


def _decides(command: Node, loop: Node) -> bool:
    """It checks something else, or may have ended the block before the loop."""
    if command.program in ("exit", "return", "exec"):
        return command.start < loop.start
    return command.program not in ("find", "ls", "git", "read", "sort", "set", "shopt", "cd", "") and _tests(command)
