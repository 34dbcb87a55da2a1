"""hidden-failure: a command failed and the block never looked."""

from typing import NamedTuple

from attrs import evolve

from wicked_testing.model.observation import Observation, Script
from wicked_testing.model.result import Doubt
from wicked_testing.model.text import one_line
from wicked_testing.shell_syntax.tree import Node
from wicked_testing.verdict.doubts.expectations import expects_failure
from wicked_testing.verdict.doubts.failure_fate import NOT_FOUND, Fate, Loss
from wicked_testing.verdict.doubts.failures import Code, Failure, find_failures
from wicked_testing.verdict.doubts.shell_commands import is_probe
from wicked_testing.verdict.doubts.signs import signs_of_failure
from wicked_testing.verdict.doubts.unseen_status import find_unseen, lost_statuses, may_hide

KIND = "hidden-failure"


class Hidden(NamedTuple):
    doubt: Doubt
    missing_command: str = ""


def find(observation: Observation) -> list[Hidden]:
    if not observation.watched:
        line = observation.block.line
        why = "the block could not be watched: it set its own DEBUG trap, ran `set +T`, or failed in too many places"
        return [Hidden(Doubt.of(KIND, line, why, "Move that code into a script"))]
    found = _in_code(observation)
    for script in (each for each in observation.scripts if not _has_failed(each, observation)):
        found += [
            Hidden(_in_script(observation, script, each.doubt)) for each in _in_code(_as_part(script, observation))
        ]
    return found or [Hidden(Doubt.of(KIND, *each)) for each in signs_of_failure(observation)][:1]


def _has_failed(script: Script, outer: Observation) -> bool:
    """Then it has hidden nothing. Its own account ends early when it has an EXIT trap."""
    name = script.name.rpartition("/")[2]
    calls = (each for each in outer.transitions if name in each.before.command)
    return bool(script.seen.exit_code) or any(any(each.pipe_statuses[-1:]) for each in calls)


def _as_part(script: Script, outer: Observation) -> Observation:
    """A script is judged with the step's checks and output."""
    block = evolve(script.seen.block, checks=outer.block.checks)
    later = "\n".join([outer.block.code.partition(script.name)[2], outer.later_code])
    seen = evolve(script.seen, block=block, stdout=outer.stdout, stderr=outer.stderr, questions=outer.questions)
    return evolve(seen, later_code=later, caller=outer.block)


def _in_script(outer: Observation, script: Script, doubt: Doubt) -> Doubt:
    before, called, _ = outer.block.code.partition(script.name.rpartition("/")[2])
    line = outer.block.line + (before.count("\n") if called else 0)
    return Doubt.of(
        KIND, line, f"at {script.name}:{doubt.line}, {doubt.finding}", doubt.remedy.replace("block", "script")
    )


def _in_code(observation: Observation) -> list[Hidden]:
    if not (
        observation.transitions or observation.failed_jobs or observation.http_errors or may_hide(observation.block)
    ):
        return []
    code = Code(observation)
    lost: dict[Node, tuple[Failure, Loss]] = {}
    for transition in observation.transitions:
        # The failure that the block ended with is judged by the exit code check.
        final = transition is observation.transitions[-1] and transition.status == observation.exit_code != 0
        for failure in find_failures(code, transition):
            if not (final and not failure.piped) and (loss := Fate(code, observation, failure).loss()):
                lost.setdefault(failure.command, (failure, loss))
    # A subshell that failed because a command in it did is the same failure.
    relays = {node for command in lost for node in command.ancestors() if node.kind == "compound"}
    distinct = [pair for command, pair in lost.items() if command not in relays]
    seen = [_describe(code, *pair) for pair in _unexpected(observation, distinct)]
    seen += [_describe_unseen(observation, *pair) for pair in lost_statuses(code, observation)]
    return seen or [_describe_unseen(observation, *pair) for pair in find_unseen(code, observation)]


def _unexpected(observation: Observation, lost: list[tuple[Failure, Loss]]) -> list[tuple[Failure, Loss]]:
    """Each check that looks for an error message accounts for one failure of a command that could print it."""
    expected = sum(check.subject != "exit_code" and expects_failure(check) for check in observation.block.checks) + sum(
        check.subject == "stderr" and check.operator == "NOT_EMPTY" for check in observation.block.checks
    )
    left = []
    for failure, loss in lost:
        silent = failure.command.kind == "pipeline" or is_probe(failure.command) or failure.status == NOT_FOUND
        if expected and not silent:
            expected -= 1
        else:
            left.append((failure, loss))
    return left


def _describe(code: Code, failure: Failure, loss: Loss) -> Hidden:
    line, missing = code.line(failure.command), failure.status == NOT_FOUND
    command = one_line(failure.command.text)
    what = f"`{command}` " + ("was not found" if missing else f"exited {failure.status}")
    return Hidden(Doubt.of(KIND, line, f"{what} {loss.how}", loss.remedy), command if missing else "")


def _describe_unseen(observation: Observation, command: Node, loss: Loss) -> Hidden:
    line = observation.block.line + command.source.count("\n", 0, command.start)
    return Hidden(Doubt.of(KIND, line, f"`{one_line(command.text)}` {loss.how}", loss.remedy))
