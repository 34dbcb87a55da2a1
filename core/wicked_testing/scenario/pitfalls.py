"""What a scenario says that will not work as its author thinks. For lint."""

import re
from collections.abc import Iterator

from wicked_testing.model.scenario import Block, Check, Problem, Scenario
from wicked_testing.model.text import one_line
from wicked_testing.shell_syntax.tree import Node, parse

_QUOTED = re.compile(r"'[^']*+'|\"(?:[^\"\\]++|\\.)*+\"")
_NEEDS_TEXT = ("CONTAINS", "SHOWS", "HAS_LINES", "EQUALS")
_SENT_AWAY = {"stderr": re.compile(r"(?<!\w)2>|&>|\|&"), "stdout": re.compile(r"(?<![2-9<>])>(?!&1|\()")}
_SILENT = {"stderr": ("", "cd", "echo", "printf", "export", "set"), "stdout": ("", "cd", "export", "set")}
_MAY_LEAVE = ("exit", "return", "exec", "set", "trap", "source", ".", "eval")
_LETTERS = {"a": "allexport", "e": "errexit", "f": "noglob", "u": "nounset", "C": "noclobber"}


def find_pitfalls(scenario: Scenario) -> Iterator[Problem]:
    blocks = [block for step in scenario.sections for block in step.blocks if block.kind == "bash"]
    for block in blocks:
        for check in block.checks:
            if why := _why_never(check, block):
                yield Problem("warning", check.line, f"“{one_line(check.text)}” can never hold: {why}")
            elif check.operator == "NOT_CONTAINS" and _is_sent_away(check.subject, block):
                why = f"the block redirects its {check.subject}"
                yield Problem("warning", check.line, f"“{one_line(check.text)}” can never fail: {why}")
    yield from _lost_options(scenario)


def _why_never(check: Check, block: Block) -> str | None:
    text = check.operands[0].text if check.operands else ""
    if check.subject == "exit_code":
        number = int(text) if check.operator == "EQUALS" and re.fullmatch(r"-?[0-9]{1,9}", text) else 0
        if not 0 <= number <= 255:
            return "an exit code is from 0 to 255"
        if (number or (check.operator, text) == ("MATCHES", "^[1-9]")) and (last := _ends_well(block)):
            return (
                f"the block's exit code is that of its last command, `{one_line(last)}`. End it with the one you mean"
            )
    needs_text = check.operator in ("NOT_EMPTY", "COUNT_GTE") or (check.operator in _NEEDS_TEXT and text.strip())
    if needs_text and _is_sent_away(check.subject, block):
        return f"the block redirects its {check.subject}. Check the place that it goes to, or drop the redirection"
    for other in block.checks:
        if other.subject == check.subject and other.operands and len(check.operands) == 1:
            said = other.operands[0].text
            excluded = other.operator == "NOT_CONTAINS" and check.operator in _NEEDS_TEXT and said in text
            differs = other.operator == check.operator == "EQUALS" and said.strip() != text.strip()
            if excluded or (differs and other.line <= check.line):
                return f"line {other.line} asks for the opposite"
    return None


def _ends_well(block: Block) -> str | None:
    """The block's last command, if it always succeeds and is always reached."""
    top = parse(block.code)
    may_leave = any(command.words[:1] and command.words[0] in _MAY_LEAVE for command in top.commands())
    if not top.children or may_leave or ":?" in block.code:
        return None
    chain = top.children[-1]
    if not chain.children or chain.words[-1:] == ["&&"] or chain.children[-1].negated:
        return None
    commands = chain.children[-1].children
    return commands[-1].text if commands and commands[-1].program in ("echo", "printf", "true", ":") else None


def _is_sent_away(stream: str, block: Block) -> bool:
    """Whether every command that could write to the stream has it redirected."""
    if stream not in _SENT_AWAY or re.search(r">&2|/dev/(?:std|fd)|<<|>&1 +1?>|\btrap\b", _QUOTED.sub("", block.code)):
        return False
    redirected = False
    for chain in parse(block.code).children:
        for pipeline in filter(lambda each: each.children, chain.children):
            command = pipeline.children[0 if stream == "stderr" else -1]
            if command.kind != "simple":
                return False
            if _SENT_AWAY[stream].search(_QUOTED.sub("", command.text)) and not command.children:
                if command.words == ["exec"]:
                    return True
                redirected = True
            elif command.program not in _SILENT[stream] or command.children:
                return False
    return redirected


def _lost_options(scenario: Scenario) -> Iterator[Problem]:
    """Options end with their block, which surprises in Setup and in a transcript."""
    steps = [step for step in (scenario.setup, *scenario.steps) if step]
    blocks = [(step, block) for step in steps for block in step.blocks if block.kind == "bash"]
    always_set: set[str] | None = None  # by every later block
    for step, block in reversed(blocks):
        options = {name: command for command in _top_commands(block) for name in _options_of(command)}
        lost = [name for name in options if always_set is not None and name not in always_set]
        if lost and (step is scenario.setup or block.shown is not None):
            line = block.line + block.code.count("\n", 0, options[lost[0]].start)
            message = f"shell options end with their block, so later commands run without {', '.join(lost)}"
            yield Problem("warning", line, f"{message}. Set options in each block that needs them")
        always_set = set(options) if always_set is None else always_set & set(options)


def _top_commands(block: Block) -> Iterator[Node]:
    if "set" in block.code or "shopt" in block.code:
        for command in parse(block.code).commands():
            if not any(node.role in ("function", "subshell", "substitution") for node in command.ancestors()):
                yield command


def _options_of(command: Node) -> Iterator[str]:
    words = command.arguments[1:]
    if command.program == "shopt" and any(re.fullmatch(r"-\w*[su]\w*", word) for word in words):
        yield from (word for word in words if not word.startswith("-"))
    elif command.program == "set":
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if word == "--":
                return
            if word.startswith("-"):
                yield from (_LETTERS[letter] for letter in word if letter in _LETTERS)
                if word.endswith("o") and following:
                    yield following
