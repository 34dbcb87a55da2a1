"""Statuses that the watcher cannot follow: in a background job, in an inner shell, or overwritten by a trap."""

import re
from collections.abc import Iterator

from wicked_testing.model.observation import Observation, Position, Transition
from wicked_testing.model.scenario import Block
from wicked_testing.model.shell_tree import Node, parse
from wicked_testing.verdict.doubts.failure_fate import Fate, Loss
from wicked_testing.verdict.doubts.failures import Code, Failure
from wicked_testing.verdict.doubts.shell_commands import is_test_runner

_SHELLS = ("sh", "bash", "dash", "zsh")
_BACKGROUND = Loss("ran in the background, where a bare `wait` drops its status", 'Use `wait "$pid" || exit 1`')
_INNER = Loss("runs tests in an inner shell that would drop their failure", "Run them in the block itself")
_TRAPPED = Loss("turns the block's failure into exit 0", "Take `exit 0` out of the trap")

_CLOSING = "builtin return $?"  # what the runner adds to the end of each block
_NOWHERE = Position("", 1, 0, (), "")
_SUPPOSED = Transition(_NOWHERE, _NOWHERE, 1, (0,))


def may_hide(block: Block) -> bool:
    return block.kind == "bash" and bool(re.search(r"(?<![&>|])&(?![&>])|sh +-|\btrap\b", block.code))


def unseen_in(code: Code, observation: Observation) -> Iterator[tuple[Node, Loss]]:
    block = observation.block
    if not may_hide(block):
        return
    top = parse(block.code)
    for command in top.commands():
        if command.program == "trap":
            if _exits_zero(command, top) and ("ERR" in command.words or _ended_failing(observation)):
                yield command, _TRAPPED
        elif command.program in _SHELLS:
            if _inner_shell_drops(code, observation, command):
                yield command, _INNER
        elif is_test_runner(command) and _is_muted(command) and _is_abandoned(observation, command):
            yield command, _BACKGROUND


def _is_muted(command: Node) -> bool:
    """Where the output is in view, reported-failure can tell whether the tests really failed."""
    return bool(re.search(r">(?!&)", command.text))


def _is_abandoned(observation: Observation, command: Node) -> bool:
    job = next((node for node in command.ancestors() if node.background), None)
    if not job:
        return False
    later = f"{job.source[job.end :]}\n{observation.later_code}"
    if any(node.program == "wait" and node.arguments[1:] for node in parse(later).commands()):
        return False
    logs = re.findall(r">\s*\"?([^\s\"&;|>]+)", job.text)
    return not any(log in later for log in logs if log != "/dev/null")


def _inner_shell_drops(code: Code, observation: Observation, shell: Node) -> bool:
    flags = "".join(word for word in shell.words if re.fullmatch(r"-[a-z]+", word))
    script = next((word[1:-1] for word in shell.words[2:] if word[0] in "'\""), "")
    if "c" not in flags or not _is_muted(shell):
        return False
    strict = "e" in flags or re.search(r"\bset +-[a-z]*e", script)
    for command in parse(script).commands():
        piped = bool(command.following) and "pipefail" not in shell.text
        if not is_test_runner(command) or (strict and not piped and not command.up.up.words):
            continue
        if Fate(code, observation, Failure(command if piped else command.up.children[-1], 1, _SUPPOSED, piped)).loss():
            return True
    return False


def _exits_zero(trap: Node, top: Node) -> bool:
    action = list(parse("".join(trap.arguments[1:2])).commands())
    called = {command.program for command in action}
    functions = [node for node in top.walk() if node.words[:1] == ["function"] and node.words[1] in called]
    commands = [*action, *(command for function in functions for command in function.commands())]
    return any(command.words == ["exit", "0"] for command in commands)


def _ended_failing(observation: Observation) -> bool:
    return observation.exit_code == 0 and any(
        each.status and not each.after.subshell and (not each.after.line or each.after.command == _CLOSING)
        for each in observation.transitions
    )
