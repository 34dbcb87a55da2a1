"""Follows a failure outward through the code, to where the block looked at it or lost it."""

import re
from itertools import takewhile
from typing import NamedTuple

from wicked_testing.model.observation import Observation
from wicked_testing.shell_syntax.tree import Node
from wicked_testing.verdict.doubts import intent
from wicked_testing.verdict.doubts import shell_commands as commands
from wicked_testing.verdict.doubts.failures import Code, Failure

NOT_FOUND = 127
_READS_STATUS = re.compile(r"\$\?|\$\{\?|PIPESTATUS")
_WRITES_FILE = re.compile(r"\s>>?\s*(?!/dev/)[\w$\"./]")
_DECLARERS = {"export", "local", "declare", "readonly", "typeset"}


class Loss(NamedTuple):
    how: str
    remedy: str


_STOP = "End the line with `|| exit 1`, or start the block with `set -e`"
_DROPPED = Loss("and the block went on without looking", _STOP)
_NEGATED = Loss("and the block went on without looking", "End the line with `|| exit 1` (`set -e` ignores `!`)")
_PRINTED = Loss("and its status was kept or printed but never checked", "Test the status, or add an Expect line for it")
_PIPED = Loss("but a pipeline has only its last command's status", "Start the block with `set -o pipefail`")
_SWALLOWED = Loss("and `||` threw the failure away", "Remove the `||` part, or end it with `exit 1`")
_DECLARED = Loss("inside a declaration, which hides the status", "Assign first, with `|| exit 1`, and export after")
_SUBSTITUTED = Loss("inside `$(…)`, where its status is lost", "Assign it to a variable first, with `|| exit 1`")
_FED = Loss("inside `>(…)`, where its status is lost", "Save the output in a file, then check that")
_VACUOUS = Loss("so the check for an absence had nothing to look at", "Run it by itself first, then check its output")
_MENTIONED = Loss("and no branch of the `if` does more than print", "End the failing branch with `exit 1`")
_UNCOUNTED = Loss("and the variable that notes it is never tested, or dies with a subshell", "Use `|| exit 1`")
_ABSENT = Loss("so nothing was checked", "Install it, or print `SKIP:` and the reason")
_EXHAUSTED = Loss("on every try of the loop", "Check once more after the loop")


class Fate:
    def __init__(self, code: Code, observation: Observation, failure: Failure) -> None:
        self._code, self._seen, self._failure = code, observation, failure
        self._status = failure.status
        self._culprit = failure.command
        while self._culprit.kind != "simple" and (inner := list(self._culprit.commands())):
            self._culprit = inner[-1]
        if not self._culprit.program and self._culprit.kind == "simple":  # bash 3 tells only of `x=$(…)` as a whole.
            *_, self._culprit = self._culprit.commands()
        self._callers = failure.transition.before.callers
        # Which list the shell is leaving early, passing over the statements that follow.
        self._leaving: tuple[str, ...] = ()
        if not failure.transition.after.line and failure.transition.status:
            self._leaving = ("subshell", "substitution")
        elif self._culprit.program == "return":
            self._leaving = ("function",)

    def loss(self) -> Loss | None:
        """How the failure was lost, or None when the block looked at it."""
        node = self._failure.command
        if commands.is_value(self._culprit, self._status) or commands.is_tidying(self._culprit, self._status):
            return None
        if node.kind == "pipeline":
            lost = self._from_pipeline(node)
            return _NEGATED if lost is _DROPPED else lost
        if intent.was_cut_short(self._culprit, self._seen):
            return None
        if intent.guards_the_only_check(self._culprit, self._seen):
            return _ABSENT
        lost = self._piped(node) if self._failure.piped else self._from_command(node, piped=False)
        harmless = intent.proves_nothing(self._culprit, self._status, self._seen, waved_on=lost is _SWALLOWED)
        return None if harmless and lost not in (_VACUOUS, _MENTIONED) else lost

    def _from_command(self, command: Node, piped: bool = True) -> Loss | None:
        if piped and command.following:
            return self._piped(command)
        if command.up.negated:
            broke = self._status == NOT_FOUND or (self._status == 2 and "grep" in self._culprit.program)
            if command.up.up.up.role == "condition":
                return self._from_condition(command.up.up.up, negated=True)
            return _VACUOUS if broke and not self._in_condition(command) else None
        return self._from_pipeline(command.up)

    def _piped(self, command: Node) -> Loss | None:
        last, statement = command.up.children[-1], command.up.up
        if commands.is_tidying(last, self._status):
            return None
        if commands.found_nothing(self._culprit, self._status) and (
            any(node.program == "wc" for node in command.following) or self._value_is_used(command)
        ):
            return None
        if commands.seeks_trouble(last) and (self._status == NOT_FOUND or commands.is_checker(self._culprit)):
            is_expected = self._status != NOT_FOUND and not self._failure.transition.pipe_statuses[-1]
            if not (is_expected or commands.found_nothing(self._culprit, self._status) or "not found" in last.text):
                return _VACUOUS
        if commands.is_check(last):
            return None if self._failure.transition.pipe_statuses[-1] and not last.up.negated else self._checked(last)
        if statement.following and "PIPESTATUS" in statement.following[0].text:
            return self._status_read(statement.following[0])
        if statement.words[-1:] == ["||"] and commands.is_best_effort(self._culprit):
            return None
        return None if self._capture_is_checked(command) else _PIPED

    def _checked(self, check: Node) -> Loss | None:
        """The failing command's output went to a check."""
        if commands.found_nothing(self._culprit, self._status):
            return None
        compares_two = sum(child.role == "substitution" for child in check.children) > 1  # Both may be empty.
        if commands.passes_on_nothing(check) or compares_two:
            return _VACUOUS
        # "1 failed, 2 passed" contains "passed", and bash's "x: command not found" contains "x".
        if commands.is_test_runner(self._culprit) or self._status == NOT_FOUND:
            return None if commands.SAYS_FAILURE.search(check.text) or "not found" in check.text else _PIPED
        return None

    def _from_pipeline(self, pipeline: Node) -> Loss | None:
        chain = pipeline.up
        rest = list(zip(chain.words[pipeline.index :], pipeline.following, strict=True))
        actions = [node for _, node in takewhile(lambda pair: pair[0] == "&&", rest)]
        if len(actions) < len(rest):
            return self._fell_back(rest[len(actions)][1], actions)
        if any(command.program == "break" for action in actions for command in action.commands()):
            return None if commands.is_probe(self._culprit) or self._broke_out(chain) else _EXHAUSTED
        if actions and self._guards(actions):
            return None
        if chain.following and not self._leaving:
            return self._dropped(chain)
        return self._from_list(chain.up)

    def _guards(self, actions: list[Node]) -> bool:
        """`a && b` is a condition when a asks something, or when b is what should not happen."""
        last = actions[-1].children[-1]
        if commands.raises_alarm(last) or last.program in ("continue", "exit", "return") or last.assigned:
            return True
        if all(map(commands.only_talks, actions)) and intent.claims_success(actions, self._culprit):
            return False
        return commands.is_probe(self._culprit) and not (commands.is_check(last) or commands.is_test_runner(last))

    def _broke_out(self, chain: Node) -> bool:
        breaks = (step.after for step in self._seen.transitions if step.after.command.startswith("break"))
        return any((node := self._code.find(place)) and chain in node.ancestors() for place in breaks)

    def _fell_back(self, fallback: Node, actions: list[Node]) -> Loss | None:
        if _READS_STATUS.search(fallback.text):
            return self._status_read(fallback)
        if intent.counts_in_vain(fallback, self._seen):
            return _UNCOUNTED
        if not commands.only_talks(fallback) or self._in_condition(fallback) or self._is_expected(fallback):
            return None
        if actions and (
            commands.raises_alarm(actions[-1])
            or (self._guards(actions) and not all(map(commands.is_speech, actions[-1].commands())))
        ):
            return None
        goes_on = any(command.program == "continue" for command in fallback.commands())
        if goes_on and (commands.is_probe(self._culprit) or intent.is_retried(fallback)):
            return None
        if commands.is_probe(self._culprit) and _WRITES_FILE.search(fallback.text):
            return None  # as in `[ -f config ] || echo defaults > config`
        if intent.calls_it_expected([fallback], self._culprit):
            return None
        speaks = any(map(commands.is_speech, fallback.commands()))
        if self._substitution(fallback):
            default = speaks and not commands.raises_alarm(fallback) and not commands.is_test_runner(self._culprit)
            optional = commands.is_probe(self._culprit) or commands.is_best_effort(self._culprit)
            return None if default or optional or self._capture_is_checked(fallback) else _SWALLOWED
        if commands.is_best_effort(self._culprit) and not (commands.is_display(self._culprit) and speaks):
            return None
        checked = self._file_is_checked(fallback.up) or self._capture_is_checked(self._failure.command)
        return None if checked else _SWALLOWED

    def _is_expected(self, fallback: Node) -> bool:
        """A check of the step looks for what the fallback prints."""
        said = [word for node in fallback.commands() if commands.is_speech(node) for word in node.arguments[1:]]
        spoken = " ".join(said).strip()
        elsewhere = fallback.up.text.replace(fallback.text, "")
        return bool(spoken) and any(
            (wanted in spoken or spoken in wanted) and wanted not in elsewhere for wanted in self._wanted_texts()
        )

    def _wanted_texts(self) -> list[str]:
        return [
            operand.text.strip("^$")
            for check in self._seen.block.checks
            for operand in check.operands
            if check.subject != "exit_code" and check.operator != "NOT_CONTAINS"
        ]

    def _dropped(self, chain: Node) -> Loss | None:
        after = chain.following[0]
        first = next(after.commands(), None)
        if after.text in ("exit", "return"):
            return None
        if _READS_STATUS.search(after.source[after.start : first.up.end if first else after.end]):
            return self._status_read(after)
        return None if self._capture_is_checked(self._failure.command) or self._file_is_checked(chain) else _DROPPED

    def _status_read(self, reader: Node) -> Loss | None:
        command = next((node for node in reader.commands() if _READS_STATUS.search(node.text)), None)
        if not command or not (commands.is_speech(command) or command.assigned):
            return None
        if commands.is_speech(command):
            passed_on = bool(command.following) or self._file_is_checked(command) or self._capture_is_checked(command)
            stops = reader.kind == "pipeline" and not commands.only_talks(reader)
            return None if passed_on or stops or self._status_is_expected() else _PRINTED
        names = "|".join(command.assigned)
        used = re.compile(rf"\$\{{?(?:{names})\b|\(\(.*\b(?:{names})\b")
        lines = [*command.source[command.end :].split("\n"), *self._seen.later_code.split("\n")]
        uses = [part for line in lines for part in re.split(r";|&&|\|\|", line) if used.search(part)]
        tested = any(not re.match(r"\s*(?:echo|printf)\b[^|]*$", part) for part in uses)
        return None if tested or (uses and self._status_is_expected()) else _PRINTED

    def _status_is_expected(self) -> bool:
        number = re.compile(rf"(?<![\d.]){self._status}(?![\d.]| passed| test)|\[1-9|\[\^0")
        return any(map(number.search, self._wanted_texts())) or any(
            re.search(r"(?i)non-?zero|exit|status|fail|reject", question.text) for question in self._seen.questions
        )

    def _from_list(self, statements: Node) -> Loss | None:
        role, owner = statements.role, statements.up
        if role == "top":
            return None
        if role == "condition" and not self._leaving:
            return self._from_condition(statements, negated=False)
        if role == "loop" and not self._leaving:
            return _DROPPED
        if role in self._leaving:
            self._leaving = ()
        if role == "function":
            call = self._code.call_of(statements, self._callers[0]) if self._callers else None
            self._callers = self._callers[1:]
            return self._from_command(call) if call else None
        return self._from_substitution(statements) if role == "substitution" else self._from_command(owner)

    def _from_condition(self, condition: Node, negated: bool) -> Loss | None:
        """A condition asks a question, but `if pytest; then echo …; else echo …; fi` is `pytest || echo …`."""
        branches = condition.following
        if condition.up.words[0] != "if":
            return None
        on_failure, on_success = (branches[:1], branches[1:]) if negated else (branches[1:], branches[:1])
        if any(intent.counts_in_vain(branch, self._seen) for branch in on_failure):
            return _UNCOUNTED
        if self._status == 2 and "grep" in self._culprit.program and any(map(commands.stops, on_success)):
            return _VACUOUS
        if self._status == NOT_FOUND and commands.is_checker(self._culprit):
            return _ABSENT
        if not all(map(commands.only_talks, branches)) or any(map(commands.raises_alarm, on_success)):
            return None
        if any(command.program == "continue" for branch in branches for command in branch.commands()):
            return None
        was_a_check = commands.is_test_runner(self._culprit) or intent.claims_success(on_success, self._culprit)
        if not was_a_check or intent.calls_it_expected(on_failure, self._culprit):
            return None
        said = " ".join(branch.text for branch in on_failure)
        return None if any(wanted in said for wanted in self._wanted_texts()) else _MENTIONED

    def _from_substitution(self, statements: Node) -> Loss | None:
        owner = statements.up
        if owner.kind == "simple" and not owner.program and not statements.following:
            return self._from_command(owner)
        # What `>(…)` prints goes to no other command, so a check in there is made for its status alone.
        if statements.source.endswith(">(", 0, statements.start) and commands.is_checker(self._culprit):
            is_a_filter = commands.found_nothing(self._culprit, self._status) and not re.search(
                r" -\w*q|--quiet|^diff ", self._culprit.text
            )
            return None if is_a_filter else _FED
        if commands.is_tidying(owner, self._status) or commands.is_best_effort(owner):
            return None
        if commands.found_nothing(self._culprit, self._status) and owner.program not in _DECLARERS:
            return None
        if self._capture_is_checked(statements.children[-1]):
            return None
        if commands.is_check(owner):
            return self._checked(owner)
        return _DECLARED if owner.program in _DECLARERS else _SUBSTITUTED

    def _substitution(self, node: Node) -> Node | None:
        enclosing = self._code.enclosing(node, self._failure.transition.before.callers)
        return next((ancestor for ancestor in enclosing if ancestor.role == "substitution"), None)

    def _in_condition(self, node: Node) -> bool:
        return node.up.up.up.role == "condition" or node.up.up.role == "condition"

    def _value_is_used(self, command: Node) -> bool:
        return bool(command.index) or self._substitution(command) is not None

    def _capture_is_checked(self, node: Node) -> bool:
        """Its output went into a check, or into a variable that a later check reads."""
        captured = self._substitution(node)
        owner = captured.up if captured else node
        if captured and (commands.is_check(owner) or owner.words[0] == "case"):
            return not self._checked(owner)
        names = owner.assigned if captured or not owner.program else []
        return any(self._later_check_reads(owner, rf"\$\{{?{name}\b") for name in names)

    def _file_is_checked(self, node: Node) -> bool:
        """Its error output went into a file that a later check reads."""
        text = node.text
        errors = "2>" in text or "&>" in text or commands.is_speech(node)
        files = [name for name in re.findall(r">\s*\"?([^\s\"&;|>]+)", text) if errors and name != "/dev/null"]
        return any(self._later_check_reads(node, re.escape(name)) for name in files)

    def _later_check_reads(self, node: Node, pattern: str) -> bool:
        *_, top = node.ancestors()
        for later in top.walk():
            if later.start < node.end or later.kind not in ("simple", "compound"):
                continue
            if later.words[:1] == ["case"] and re.search(pattern, later.words[1]):
                return True
            reads = commands.is_check(later) and not {"-f", "-e", "-s", "-n"} & set(later.words[1:2])
            # A program that broke has logged none of the errors that are counted.
            reads = reads and not (commands.counts_matches(later) and commands.seeks_trouble(later))
            if reads and re.search(pattern, later.up.text) and not self._checked(later):
                return True
        return False
