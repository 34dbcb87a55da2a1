"""What the author meant a command for: to decide the step, only to look, or to fail."""

import re
from collections.abc import Iterator, Sequence

from wicked_testing.model.observation import Observation
from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.shell_syntax.tree import Node, parse
from wicked_testing.verdict.doubts import shell_commands as commands
from wicked_testing.verdict.doubts.failures import Code, find_failures

BROKEN_PIPE = lazy_pattern(r"BrokenPipeError|\bEPIPE\b|Broken pipe")
# As its last line, this gives status 1 to whoever sources the file.
_MAIN_GUARD = r"(?m)^\[[^\n]*BASH_SOURCE[^\n]*\] *&&[^\n]*\s*\Z"
_NOT_FOUND = 127
_EXPECTED = lazy_pattern(r"(?i)\bas (?:expected|it should|intended)|\b(?:correctly|rightly|properly)\b|\bexpected fail")
_OPTIONAL = lazy_pattern(
    r"(?i)\bskip|optional|not (?:installed|available|set)|\bfall(?:ing)? ?back|\bdefault|\busing\b|\byet\b"
)
_NONE = lazy_pattern(r"(?i)\b(?:no|none|nothing|clean)\b")
_COUNTS = lazy_pattern(r"(\w+)(?:=(?:1|true|yes|\$\(\(.*)|\+=.*)$|\(\( ?(\w+) ?\+[+=].*")


def has_stated_checks(seen: Observation) -> bool:
    return bool(seen.questions) or any(check.subject != "exit_code" for check in seen.block.checks)


def is_decided_elsewhere(command: Node, seen: Observation, later: bool = False) -> bool:
    """The step has a check that does not rest on this command's status. With `later`, one that comes after it."""
    *_, top = command.ancestors()
    statement = next(node for node in command.ancestors() if node.kind == "chain")
    others = [node for node in top.commands() if statement not in node.ancestors()]
    others = [node for node in others if node.start > command.start or not later]
    if seen.transitions and not seen.looped:  # The checks of a loop with nothing to go through never ran.
        others = [node for node in others if not any(map(_goes_through_a_list, node.ancestors()))]
    others += parse(seen.caller.code).commands() if seen.caller else ()
    deciding = (node for node in others if commands.is_checker(node) and not commands.is_look(node))
    return has_stated_checks(seen) or any(not commands.seeks_trouble(node) or node.up.negated for node in deciding)


def _goes_through_a_list(node: Node) -> bool:
    return node.role == "loop" and bool(re.match(r"for +\w+ +in\b|while\b[^\n;]*\bread\b", node.up.text))


def proves_nothing(command: Node, status: int, seen: Observation, waved_on: bool) -> bool:
    """Its failure takes nothing from the step. `waved_on` is true when `||` follows it."""
    if commands.seeks_trouble(command):
        is_relieved = re.match(r"(?i)\w+ \W*no(?:ne)?\b", _speech(_fallbacks(command)))
        return status == 1 and bool(is_relieved or not any(map(commands.raises_alarm, _fallbacks(command))))
    if status == 1 and command.program in (".", "source"):
        sourced = (text for name, text in seen.unwatched if command.arguments[-1].endswith(name))
        if any(re.search(_MAIN_GUARD, text) for text in sourced):
            return True
    is_optional = waved_on or "2>/dev/null" in command.text.replace("2> ", "2>")
    if status == _NOT_FOUND and not is_optional:
        return False
    owner = next((node.up for node in command.ancestors() if node.role == "substitution"), None)
    if owner and not owner.program and (commands.found_nothing(command, status) or command.program == "git"):
        return status == 1 or is_optional  # a value that may be absent
    if commands.is_look(command) or commands.is_lookup(command):
        return is_decided_elsewhere(command, seen) and (is_optional or not owner)
    if waved_on and _is_asked_again(command):
        return True
    if commands.is_checker(command):
        return commands.is_probe(command) and waved_on and _is_content(command) and is_decided_elsewhere(command, seen)
    if waved_on and re.search(r"(?i)\bnothing to\b|\balready\b", _speech(_fallbacks(command))):
        return is_decided_elsewhere(command, seen)
    # Inside a script whose output the step checks, that is the product's own business.
    is_inside_product = bool(seen.caller) and has_stated_checks(seen)
    return is_inside_product or ((waved_on or command.program == "mkdir") and is_decided_elsewhere(command, seen, True))


def _fallbacks(command: Node) -> list[Node]:
    chain = command.up.up
    return [node for word, node in zip(chain.words, chain.children[1:], strict=True) if word == "||"]


def _is_content(probe: Node) -> bool:
    """Its fallback says that it was optional, or that a listing is empty."""
    said = _speech(_fallbacks(probe))
    return bool(_OPTIONAL.search(said) or (commands.lists_matches(probe) and _NONE.search(said)))


def _is_asked_again(command: Node) -> bool:
    *_, top = command.ancestors()
    again = (node for node in top.commands() if node.start > command.end and node.words == command.words)
    return any(
        "||" not in node.up.up.words and "function" not in (up.role for up in node.ancestors()) for node in again
    )


def is_retried(node: Node) -> bool:
    return any(each.role == "loop" and re.search(r"\b(?:sleep|break)\b", each.text) for each in node.ancestors())


def was_cut_short(command: Node, seen: Observation) -> bool:
    """Python and Node exit 1 when their reader leaves, where other programs die of SIGPIPE."""
    if not any(map(commands.stops_reading, command.following)):
        return False
    return bool(BROKEN_PIPE.search(seen.stderr.excerpt(4000))) or (
        "2>" in command.text and command.program.startswith(("python", "node")) and not commands.is_checker(command)
    )


def guards_the_only_check(lookup: Node, seen: Observation) -> bool:
    """As in `command -v shellcheck && shellcheck *.sh`, with nothing else in the step."""
    if not commands.is_lookup(lookup) or seen.caller or has_stated_checks(seen):
        return False
    *_, top = lookup.ancestors()
    tool = lookup.arguments[-1]
    acting = [node for node in top.commands() if node.program and not commands.only_talks(node)]
    acting = [node for node in acting if not commands.is_lookup(node) and node.program not in ("set", "cd", "exit")]
    return bool(acting) and all(node.program == tool for node in acting)


def claims_success(branches: Sequence[Node], asked: Node) -> bool:
    """What would have been printed says that the command was a check."""
    said = _speech(branches)
    return bool(commands.SAYS_SUCCESS.search(said)) and not commands.is_lookup(asked)


def calls_it_expected(branches: Sequence[Node], failed: Node) -> bool:
    return bool(_EXPECTED.search(_speech(branches))) and not commands.is_test_runner(failed)


def _speech(branches: Sequence[Node]) -> str:
    return " ".join(node.text for branch in branches for node in branch.commands() if commands.is_speech(node))


def counts_in_vain(branch: Node, seen: Observation) -> bool:
    """It only notes the failure in a variable, which no test can then see."""
    acting = [node for node in branch.commands() if not commands.only_talks(node)]
    found = [_COUNTS.match(node.text) for node in acting]
    names = "|".join(each[1] or each[2] for each in found if each)
    if (
        not acting
        or not all(found)
        or not re.search(r"(?i)fail|err|bad|invalid|miss|problem|status|^rc|^ret|code", names)
    ):
        return False
    fork = next((node for node in branch.ancestors() if node.kind == "compound" and _is_forked(node)), None)
    scope = fork.text if fork else f"{branch.source}\n{seen.later_code}"
    tests = rf"(?m)(?:\[|\btest|\bexit|\breturn|\bcase|\bif|^\s*\(\(|[;&] *\(\()[^\n;]*\b(?:{names})\b(?! ?\+[+=])(?!=)"
    return not re.search(tests, scope)


def _is_forked(compound: Node) -> bool:
    return compound.words[0] == "(" or len(compound.up.children) > 1


def demanded_failures(seen: Observation) -> list[Node]:
    """The commands that failed, where the step would have failed if they had not."""
    return [node for node in _failed_programs(seen) if _must_fail(node)]


def has_failed_try(seen: Observation) -> bool:
    """Something that is no check was tried, and the step had another way ready."""
    for node in (node for node in _failed_programs(seen) if not commands.is_checker(node)):
        chain = node.up.up
        ways = chain.up.following if chain.up.role == "condition" else _fallbacks(node)
        if not all(map(commands.only_talks, ways)) or _OPTIONAL.search(_speech(ways)):
            return True
    return False


def _failed_programs(seen: Observation) -> Iterator[Node]:
    for each in (seen, *(script.seen for script in seen.scripts)):
        code = Code(each)
        failed = {failure.command for step in each.transitions for failure in find_failures(code, step)}
        yield from (node for node in failed if node.kind == "simple" and not commands.is_probe(node))


def lost_flags(code: str) -> Iterator[Node]:
    """Assignments in a loop at the end of a pipe, to a variable that decides the result after the loop."""
    loops = (
        node for node in parse(code).walk() if node.words[:1] == ["while"] and node.index and "lastpipe" not in code
    )
    for loop in loops:
        for command in (node for node in loop.commands() if _COUNTS.match(node.text) and node.assigned):
            decides = rf"(?:\bexit|\breturn|\[|\btest) +\"?\$\{{?{command.assigned[0]}\b"
            if re.search(decides, code[loop.end :]) and not commands.stops(loop):
                yield command


def _must_fail(command: Node) -> bool:
    captured = next((node.up for node in command.ancestors() if node.role == "substitution"), command)
    pipeline, chain = captured.up, captured.up.up
    if chain.up.role == "condition" and chain.up.up.words[0] == "if":
        return any(map(commands.stops, chain.up.following[pipeline.negated :][:1]))
    if pipeline.negated:
        return True
    if chain.words[pipeline.index :][:1] == ["&&"]:
        return commands.stops(pipeline.following[0])
    after = chain.source[pipeline.end :]
    names = "|".join([r"\?", *re.findall(r"^[\s|;&]*(?:local )?(\w+)=\$\?", after)])
    status = rf"\$\{{?(?:{names})\}}?\"? +"
    is_not_zero = r"(?:(?:-ne|!=|-gt) +\"?0|(?:-eq|==?) +\"?[1-9$])"
    wants = rf"(?<!if \[ )(?<!if \[ \"){status}{is_not_zero}[^\n\]]*+(?!\]+ *(?:&&[^\n]*exit|; *then))"
    refuses = (
        rf"{status}(?:(?:-eq|==?) +\"?0|(?:-ne|!=) +\"?[1-9$])[^\n]*(?:then|&&)[\s\S]{{0,200}}?\b(?:exit|return) [1-9]"
    )
    return bool(re.match(r"[\s|;&]*(?:[^\n]*)\$\?", after)) and bool(re.search(f"(?m){wants}|{refuses}", after))
