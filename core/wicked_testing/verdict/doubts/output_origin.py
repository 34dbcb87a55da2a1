"""Which command of a block a line of output is likely to have come from."""

import re

from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Block
from wicked_testing.model.text import one_line
from wicked_testing.shell_syntax.tree import Node, parse

_READERS = r"(?:z?cat|[efz]?grep|rg|head|tail|less|more|nl|tac|sed|awk|jq|git (?:log|show|diff|grep|blame))(?:\s|$)"
_SILENT = r"(?:cd|ls|wc|sort|uniq|cut|tr|test|\[\[?|true|set|exit|sleep|for)(?:\s|$)|\w+=\S*$"
_CALLS = {
    "pytest": r"\bpy\.?test\b",
    "unittest": r"\bunittest\b|\bpython.*test",
    "python": r"\bpython|\.py\b",
    "tap": r"\b(?:bats|prove|tape?|node)\b",
    "go": r"\bgo (?:test|run)\b",
    "cargo": r"\bcargo (?:\+\S+ )?(?:test|t|run)\b",
    "maven": r"\bmvnw?\b",
}


def commands(block: Block) -> list[tuple[int, str]]:
    """The simple commands, each with its offset in lines. One in a substitution is listed by itself."""
    return [
        (block.code.count("\n", 0, node.start), block.code[node.start : _own_end(node)].strip())
        for node in parse(block.code).commands()
        if node.text
    ]


def _own_end(command: Node) -> int:
    return command.children[0].start if command.children else command.end


def only_displays(block: Block, output_line: str) -> bool:
    """Whether the block does no more than show files, so that the line is old text and no new result."""
    if block.kind != "bash" or "<<" in block.code:
        return False
    words = set(re.findall(r"[A-Za-z]{3,}|\bok\b", output_line))
    reads = False
    for _, command in commands(block):
        if re.search(r"\$\(|`", re.sub(r"'[^']*'", "", command)):
            return False
        writes = re.match(r"(?:echo|printf)\b|awk\b.*print.*\"|sed\b.*\bs/|jq\b.*\bthen\b", command, re.DOTALL)
        if writes and not words.isdisjoint(re.findall(r"[A-Za-z]+", command)):
            return False
        if re.match(_READERS, command):
            reads = True
        elif not re.match(_SILENT, command) and not (writes and "$" not in command):
            return False
    return reads


def calls(block: Block, runner: str) -> list[int]:
    """The line offsets of the commands that name the runner."""
    pattern = _CALLS.get(runner, rf"\b{runner}\b")
    named = (
        line
        for line, command in _acting(block)
        if re.search(pattern, command) and not re.search(r"\binstall\b", command)
    )
    return list(named) if runner else []


def only_calls(block: Block, runner: str) -> bool:
    """Whether every command that could print a failure is the runner itself."""
    return 0 < len(calls(block, runner)) == len(_acting(block))


def doubt(kind: str, block: Block, offset: int, finding: str, remedy: str) -> Doubt:
    line = block.line + offset
    command = one_line(block.code.split("\n")[offset])
    return Doubt.of(kind, line, f"`{command}` {finding}", remedy)


def likeliest(block: Block, runner: str, output_line: str, nth: int = 0) -> int:
    """The offset of the line that printed it, when that was the runner's `nth` invocation."""
    if named := calls(block, runner):
        return named[min(nth, len(named) - 1)]
    lines = block.code.split("\n")
    for clue in (output_line[:40], output_line[:5]):
        for offset, line in enumerate(lines):
            if clue in line and not line.lstrip().startswith("#"):
                return offset
    acting = _acting(block) or commands(block) or [(0, "")]
    return next((line for line, command in acting if re.search(r"test|spec|check", command)), acting[-1][0])


def _acting(block: Block) -> list[tuple[int, str]]:
    idle = rf"{_READERS}|{_SILENT}|(?:echo|printf|export|mkdir|rm|cp|tee)\b"
    return [(line, command) for line, command in commands(block) if not re.match(idle, command)]
