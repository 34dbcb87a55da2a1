"""Finds a command that had to fail, and failed only because it is missing or broken."""

import re

from wicked_testing.model.observation import Observation
from wicked_testing.shell_syntax.tree import Node, parse
from wicked_testing.verdict.doubts import intent
from wicked_testing.verdict.doubts.shell_commands import is_look, is_test_runner

_READ = 1 << 14
_CANNOT_RUN = {"126", "127"}  # the shell's own exit codes
_MAY_TELL = r"No such file|not found|Permission denied|No module named|Cannot find|(?:Syntax|Name|Reference)Error"
_NOT_LOADED = r"(?P<said>(?:No module named|Cannot find (?:module|package)) '?(?P<name>[^'\s]+)'?)"


def find_wrong_refusal(seen: Observation) -> tuple[Node, str] | None:
    """The command, and the line of stderr that shows it."""
    errors = seen.stderr.excerpt(_READ) if seen.stderr.size else ""
    if not errors or intent.has_stated_checks(seen) or not re.search(_MAY_TELL, errors):
        return None
    demanded = sorted(intent.demanded_failures(seen), key=lambda node: node.start)
    wanted = [operand.text for check in seen.block.checks for operand in check.operands]
    if seen.exit_code and _CANNOT_RUN.isdisjoint(wanted):  # A check of the exit code has asked for this.
        demanded += [each for chain in parse(seen.block.code).children[-1:] for each in chain.commands()]
    for command in demanded:
        if not (is_look(command) or is_test_runner(command)) and (said := _find_breakage(command, errors)):
            return command, said
    return None


def _find_breakage(command: Node, errors: str) -> str:
    """With no input to refuse, the step may be there to show that something is not installed."""
    program, *given = command.arguments or [""]
    reasons = [rf"(?<=: ){re.escape(program)}: (?:No such file or directory|command not found|Permission denied)"]
    is_script = command.program.startswith(("python", "node")) and given and (given[0] == "-m" or given[0][:1] != "-")
    if is_script:
        script, *given = given[given[0] == "-m" :] or [""]
        name = re.escape(script.rpartition("/")[2])
        reasons += [rf"can't open file '.*{name}'", rf'(?<={name}", line ).*\n(?: .*\n){{0,3}}SyntaxError: .*']
    if is_script or "/" in program:
        reasons.append(r"(?m:^)(?:Name|Reference)Error: .* is not defined")
    if not given or "--help" in given:
        return ""
    if found := re.search("|".join(reasons), errors):
        return found[0].rpartition("\n")[2]
    # A module that the input names may be the very thing that is refused.
    missing = re.search(_NOT_LOADED, errors) if is_script or "/" in program else None
    is_input = missing and missing["name"].rpartition("/")[2] in " ".join(given)
    return missing["said"] if missing and not is_input else ""
