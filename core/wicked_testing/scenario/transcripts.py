"""Transcripts: `$ command` lines, each with the output and exit code that it should give."""

import re
from collections.abc import Sequence

from attrs import evolve

from wicked_testing.model.scenario import Block, Check, Operand
from wicked_testing.model.text import ELLIPSIS, one_line
from wicked_testing.scenario.faults import Fault
from wicked_testing.scenario.markdown import SHELLS, Node
from wicked_testing.shell_syntax.lines import ShellLines

CONSOLES = ("console", "shell-session", "sh-session", "shellsession")

_PROMPT = re.compile(r"\$(?:[ \t\xa0]|$)")
_NAMED_PROMPT = re.compile(r"(?:\([\w.-]++\) ?)?(?:\[?[\w.-]++@[^$\n]{1,80}+|~[^\s$]*+ ?)?\$ \S|[%❯] \S")
_SECOND_PROMPT = re.compile(r">(?: |$)")
_EXIT_CODE = re.compile(r"\[([0-9]{1,3})\]")
_ASKS_STATUS = re.compile(r'echo +(?:\$\?|"\$\?") *')
_FENCE_MARK = re.compile(r"\s*+(?:```|~~~)")


def is_transcript(node: Node) -> bool:
    if node.kind != "fence" or node.language not in (*SHELLS, *CONSOLES):
        return False
    return bool(_PROMPT.match(_first_line(node)))


def has_prompts(node: Node) -> bool:
    """Whether a reader would take it for a transcript, though it may not be one that can run."""
    if node.kind not in ("fence", "indented"):
        return False
    if node.language in CONSOLES:
        return any(_NAMED_PROMPT.match(line.lstrip()) for line in node.text.split("\n"))
    return node.language in ("", "terminal", "zsh") and bool(_NAMED_PROMPT.match(_first_line(node)))


def _first_line(node: Node) -> str:
    lines = (line.lstrip() for line in node.text.split("\n"))
    return next((line for line in lines if line and not line.startswith("#")), "")


def read_transcript(fence: Node) -> list[Block]:
    """A block for each command, with its checks."""
    lines = fence.text.split("\n")
    index = next(index for index, line in enumerate(lines) if _PROMPT.match(line.lstrip()))
    margin = lines[index][: lines[index].index("$")]
    lines = [line.removeprefix(margin) for line in lines]
    blocks: list[Block] = []
    while index < len(lines):
        command = _read_command(lines, index)
        start = index + len(command)
        following = next((later for later in range(start, len(lines)) if _PROMPT.match(lines[later])), len(lines))
        shown = _without_remarks(lines[start:following], before_prompt=following < len(lines))
        _add_command(blocks, "\n".join(command), fence.line + 1 + index, shown)
        index = following
    return blocks


def _read_command(lines: Sequence[str], index: int) -> list[str]:
    """Output may start with `> ` too, so only an unfinished command goes on."""
    command = [lines[index][2:]]
    shell = ShellLines()
    shell.feed(command[0])
    prompted = index + 1 < len(lines) and bool(_SECOND_PROMPT.match(lines[index + 1]))
    while shell.unfinished and index + len(command) < len(lines):
        line = lines[index + len(command)]
        command.append(line[2:] if prompted and _SECOND_PROMPT.match(line) else line)
        shell.feed(command[-1])
    return command


def _without_remarks(lines: list[str], before_prompt: bool) -> list[str]:
    """After a blank line, `#` lines introduce the next command."""
    end = len(lines)
    for index in reversed(range(len(lines))):
        if not lines[index].strip():
            end = index
        elif not (before_prompt and lines[index].startswith("#")):
            break
    return lines[:end]


def _add_command(blocks: list[Block], code: str, line: int, shown: list[str]) -> None:
    start = line + code.count("\n") + 1
    if not code.strip() or code.lstrip().startswith("#"):
        if shown:
            raise Fault(start, "this output follows no command", "Put it under the command that prints it.")
        return
    if blocks and _ASKS_STATUS.fullmatch(code) and re.fullmatch(r"[0-9]{1,3}", "\n".join(shown).strip()):
        # Each command is a block of its own, which does not see the `$?` of the one before.
        check = _exit_check(start, "$ echo $?", shown[-1].strip())
        blocks[-1] = evolve(blocks[-1], checks=(*blocks[-1].checks, check))
        return
    span = range(start, start + len(shown))
    exit_code = _EXIT_CODE.fullmatch(shown[-1].strip()) if shown else None
    output = "\n".join(shown[:-1] if exit_code else shown)
    checks = [Check(line, f"$ {one_line(code)}", "output", "HAS_LINES", (Operand(output), Operand("ONLY", "word")))]
    if exit_code:
        checks.append(_exit_check(span[-1], exit_code[0], exit_code[1]))
    blocks.append(Block("bash", code, line, tuple(checks), shown=span))


def _exit_check(line: int, text: str, number: str) -> Check:
    return Check(line, text, "exit_code", "EQUALS", (Operand(str(int(number)), "number"),))


def write_shown(output: str, exit_code: int) -> list[str]:
    """The lines under a command that `read_transcript` reads as this output and exit code."""
    lines: list[str] = []
    for line in output.split("\n") if output else ():
        while line.startswith("#") and lines and not lines[-1]:
            lines.pop()
        lines.append(ELLIPSIS + line[1:] if _PROMPT.match(line) or _FENCE_MARK.match(line) else line)
    if exit_code:
        lines.append(f"[{exit_code}]")
    elif lines and _EXIT_CODE.fullmatch(lines[-1].strip()):
        lines[-1] = ELLIPSIS + lines[-1]
    return lines
