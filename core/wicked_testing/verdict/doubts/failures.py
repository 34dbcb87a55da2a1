"""Turns the watcher's transitions into the commands that really failed.

bash reports the last status before each command, so one status can be reported several times and beside a command
that did not cause it. The code's structure tells which reports are real.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from wicked_testing.model.observation import Observation, Position, Transition
from wicked_testing.model.scenario import Block
from wicked_testing.shell_syntax.tree import Node, parse

_SIGPIPE = 141


class Failure(NamedTuple):
    command: Node  # a pipeline when it failed by its `!`
    status: int
    transition: Transition
    piped: bool = False  # its status was lost to a later command of its pipeline


def _key(text: str) -> str:
    """bash rewrites the spacing of a command and moves its redirections to the end."""
    return re.sub(r"\s+", "", text)[:400]


class Code:
    """The blocks that the shell has read, parsed when first needed."""

    def __init__(self, observation: Observation) -> None:
        self._sources = observation.sources
        self._blocks: dict[Node, Block] = {}
        self.tree = cache(self._tree)
        self.find = cache(self._find)
        self._commands = cache(lambda source: [(node, _key("".join(node.words))) for node in self._in(source)])
        self._functions = cache(self._defined)

    def _tree(self, source: str) -> Node:
        top = parse(self._sources[source].code)
        self._blocks[top] = self._sources[source]
        return top

    def _in(self, source: str) -> Iterator[Node]:
        return self.tree(source).commands()

    def line(self, node: Node) -> int:
        *_, top = node.ancestors()
        return self._blocks[top].line + node.source.count("\n", 0, node.start)

    def _distance(self, node: Node, line: int) -> int:
        first = self.line(node)
        return max(first - line, line - first - node.text.count("\n"), 0)

    def _find(self, position: Position) -> Node | None:
        if not position.line or re.match(r"(?:for|case|select) ", position.command):
            return None
        seen = next(parse(position.command).commands(), None)
        key = _key("".join(seen.words)) if seen else ""
        commands = self._commands(position.source)
        if key == "((":
            matches = [node for node, _ in commands if _key(node.text) == _key(position.command)]
        else:
            matches = [node for node, words in commands if words == key]
            # bash also rewrites substitutions and quotes; code in an eval or a heredoc has no node of its own.
            start = key[: len(_key(seen.words[0].partition("(")[0]))] if seen and seen.words else "\0"
            matches = matches or [node for node, words in commands if words.startswith(start)]
            matches = matches or [node for node, _ in commands if node.program == "eval" or "<<" in node.text]
        return min(matches, key=lambda node: self._distance(node, position.line), default=None)

    def _defined(self) -> set[str]:
        return {
            node.words[1]
            for source, block in self._sources.items()
            if "()" in block.code.replace(" ", "") or "function" in block.code
            for node in self.tree(source).walk()
            if node.kind == "compound" and node.words[0] == "function"
        }

    def is_function(self, command: Node) -> bool:
        return command.program in self._functions()

    def call_of(self, body: Node, line: int) -> Node | None:
        name = body.up.words[1]
        sources = [source for source, block in self._sources.items() if name in block.code]
        calls = [node for source in reversed(sources) for node in self._in(source) if node.program == name]
        return min(calls, key=lambda node: self._distance(node, line), default=None)

    def enclosing(self, node: Node, callers: tuple[int, ...]) -> Iterator[Node]:
        """The ancestors of a node, going on at the call where a function ends."""
        for ancestor in node.ancestors():
            yield ancestor
            if ancestor.role == "function":
                if callers and (call := self.call_of(ancestor, callers[0])):
                    yield from self.enclosing(call, callers[1:])
                return


def find_failures(code: Code, transition: Transition) -> Iterator[Failure]:
    command = code.find(transition.before)
    if (between := _subshell_between(code, command, transition)) is not None:
        # bash says nothing before a subshell. Any simple command of its pipeline has a transition of its own.
        alone = all(node.kind != "simple" for node in between.children)
        if alone and len(between.children) == len(transition.pipe_statuses):
            yield from _in_pipeline(between, transition)
            if between.negated and transition.status:
                yield Failure(between, transition.status, transition)
        return
    if not command or _is_stale(code, command, transition):
        return
    pipeline, statuses = command.up, transition.pipe_statuses
    if len(statuses) == len(pipeline.children):
        yield from _in_pipeline(pipeline, transition)
    if transition.status and not any(statuses[-1:]) and (negated := _negation(code, command, transition)):
        yield Failure(negated, transition.status, transition)


def _subshell_between(code: Code, command: Node | None, transition: Transition) -> Node | None:
    """The pipeline of a compound that ran in a subshell after `command`, and so gave the status."""
    first = code.find(transition.entered) if transition.entered else None
    shared = set(command.ancestors()) if command else set()
    if not first or (command and command.up in first.ancestors()):
        return None
    compounds = [node for node in first.ancestors() if node.kind == "compound" and node not in shared]
    forked = [node.up for node in compounds if node.words[0] == "(" or len(node.up.children) > 1]
    return forked[-1] if forked and not any(node.background for node in forked[-1].ancestors()) else None


def _in_pipeline(pipeline: Node, transition: Transition) -> Iterator[Failure]:
    *upstream, (last, last_status) = zip(pipeline.children, transition.pipe_statuses, strict=True)
    if pipeline.negated and last.program in ("[[", "((") and not upstream:
        # bash folds the `!` into the status of these two.
        if transition.status:
            yield Failure(pipeline, transition.status, transition)
        return
    pipefail = bool(transition.status) != pipeline.negated and not last_status
    # An `if` that takes no branch has reset the status that pipefail gave.
    pipefail |= pipeline.up.up.role == "condition" and "pipefail" in pipeline.source[: pipeline.start]
    for command, status in upstream:
        if status not in (0, _SIGPIPE):
            yield Failure(command, status, transition, piped=not pipefail)
    if last_status and (transition.status or pipeline.negated or pipeline.up.up.role == "condition"):
        yield Failure(last, last_status, transition)


def _negation(code: Code, command: Node, transition: Transition) -> Node | None:
    enclosing = code.enclosing(command, transition.before.callers)
    return next((node for node in enclosing if node.kind == "pipeline" and node.negated), None)


def _is_stale(code: Code, command: Node, transition: Transition) -> bool:
    """Whether the statuses belong to some other command."""
    before, after, pipeline = transition.before, transition.after, command.up
    if any(node.kind == "simple" for node in command.following) or any(n.background for n in command.ancestors()):
        return True
    if len(pipeline.children) == 1 and (code.is_function(command) or before.command.startswith("eval ")):
        return True  # The commands inside speak for themselves.
    if after.line and (after.subshell > before.subshell or len(after.callers) > len(before.callers)):
        entered = code.find(after)
        inside = entered is not None and pipeline in code.enclosing(entered, after.callers)
        if inside or (len(after.callers) > len(before.callers) and code.is_function(command)):
            return True
    # In `x=$(cmd)` the status is that of cmd, which has had its own transition.
    return bool(transition.ended) and len(transition.pipe_statuses) == 1 and not command.program
