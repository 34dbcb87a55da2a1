"""Statuses that the watcher cannot follow: in a background job, in an inner shell, or overwritten by a trap."""

import re
from collections.abc import Iterator

from wicked_testing.model.observation import Observation, Position, Transition
from wicked_testing.model.scenario import Block
from wicked_testing.shell_syntax.plain import has_jobs
from wicked_testing.shell_syntax.tree import Node, parse
from wicked_testing.verdict.doubts import intent
from wicked_testing.verdict.doubts.expectations import expects_failure, reads_as_failure
from wicked_testing.verdict.doubts.failure_fate import Fate, Loss
from wicked_testing.verdict.doubts.failures import Code, Failure
from wicked_testing.verdict.doubts.shell_commands import SAYS_SUCCESS, is_check, is_look, is_test_runner, is_tidying

_SHELLS = ("sh", "bash", "dash", "zsh")
_BACKGROUND = Loss("ran in the background, where a bare `wait` drops its status", 'Use `wait "$pid" || exit 1`')
_KILLED = 127  # and above: by a signal, or it was no job of this shell's
_INNER = Loss("runs tests in an inner shell that would drop their failure", "Run them in the block itself")
_TRAPPED = Loss("turns the block's failure into exit 0", "Take `exit 0` out of the trap")

_CLOSING = "builtin return $?"  # what the runner adds to the end of each block
_NOWHERE = Position("", 1, 0, (), "")
SUPPOSED = Transition(_NOWHERE, _NOWHERE, 1, (0,))


def may_hide(block: Block) -> bool:
    return block.kind == "bash" and (has_jobs(block.code) or bool(re.search(r"sh +-|\btrap\b", block.code)))


def find_unseen(code: Code, observation: Observation) -> Iterator[tuple[Node, Loss]]:
    block = observation.block
    if not may_hide(block):
        return
    top = parse(block.code)
    for command in top.commands():
        if command.program == "trap":
            if _exits_zero(command, top) and ("ERR" in command.words or _ended_failing(observation)):
                yield command, _TRAPPED
        elif command.program in _SHELLS and not any(each.name == "bash -c" for each in observation.scripts):
            if _inner_shell_drops(code, observation, command):
                yield command, _INNER
        elif is_test_runner(command) and _is_muted(command) and _is_abandoned(observation, command):
            yield command, _BACKGROUND


def lost_statuses(code: Code, observation: Observation) -> Iterator[tuple[Node, Loss]]:
    """Jobs that failed, and HTTP errors, that nothing looked at."""
    top = code.tree(list(observation.sources)[-1]) if observation.failed_jobs or observation.http_errors else None
    for place, status in observation.failed_jobs:
        before = code.find(place)
        jobs = (
            (node for node in top.walk() if node.background and (not before or node.end > before.start)) if top else ()
        )
        job = next(iter(jobs), None)
        if job and status <= _KILLED and not _may_fail(job, status, observation):
            yield job, Loss(f"exited {status} in the background, and nothing looked", _BACKGROUND.remedy)
    for place, status in observation.http_errors:
        curl = code.find(place)
        if curl and curl.program == "curl" and not _answer_is_looked_at(curl, observation):
            remedy = "Add `--fail`, or check the status that you expect"
            yield curl, Loss(f"got HTTP {status}, and nothing looked", remedy)


def _may_fail(job: Node, status: int, observation: Observation) -> bool:
    only_tidies = all(is_tidying(command, status) or command.program == "sleep" for command in job.commands())
    return only_tidies or any(map(expects_failure, observation.block.checks)) or _log_is_checked(job)


def _log_is_checked(job: Node) -> bool:
    """Its failure may be the very thing that is tested, as with a second instance that must refuse to start."""
    logs = [name for name in re.findall(r">\s*\"?([^\s\"&;|>]+)", job.text) if name != "/dev/null"]
    *_, top = job.ancestors()
    later = (node for node in top.commands() if node.start > job.end and is_check(node) and not node.up.negated)
    return any(not SAYS_SUCCESS.search(node.text) and any(log in node.text for log in logs) for node in later)


def _answer_is_looked_at(curl: Node, observation: Observation) -> bool:
    if any(re.fullmatch(r"-[a-zA-Z]*f[a-zA-Z]*|--fail.*", word) for word in curl.words):
        return True  # Its exit status tells.
    if any(node.role in ("condition", "substitution", "function") for node in curl.ancestors()):
        return True
    if any(
        not is_look(node) and node.program not in ("tee", "jq") and "json.tool" not in node.text
        for node in curl.following
    ):
        return True
    files = re.findall(r"(?:-\w*[oD]|--output|>)\s*\"?([^\s\"&;|>]+)", curl.up.text)
    later = f"{curl.source[curl.up.end :]}\n{observation.later_code}"
    if any(name in later for name in files if name != "/dev/null"):
        return True
    # It may have been made to provoke an error, which a later check finds in a log.
    return intent.has_stated_checks(observation) or any(
        reads_as_failure(node.text) or re.search(r"\b[45]\d\d\b", node.text)
        for node in parse(later).commands()
        if is_check(node)
    )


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
        if Fate(code, observation, Failure(command if piped else command.up.children[-1], 1, SUPPOSED, piped)).loss():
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
