"""Signs of a hidden failure that are in the code and the output, where no exit status shows one."""

import re
from collections.abc import Iterator

from attrs import evolve

from wicked_testing.model.observation import Observation
from wicked_testing.model.scenario import Block
from wicked_testing.model.text import one_line
from wicked_testing.shell_syntax.tree import Node, parse
from wicked_testing.verdict.doubts import intent, output_origin
from wicked_testing.verdict.doubts import shell_commands as commands
from wicked_testing.verdict.doubts.expectations import expected_text, expects_failure, reads_as_failure
from wicked_testing.verdict.doubts.failure_fate import Fate
from wicked_testing.verdict.doubts.failures import Code, Failure
from wicked_testing.verdict.doubts.unseen_status import SUPPOSED
from wicked_testing.verdict.doubts.wrong_refusal import find_wrong_refusal

Sign = tuple[int, str, str]  # the line, the finding and the remedy

_READ = 1 << 16
# Patterns stay as text: `re` compiles them on first use, and most steps never need them.
_SKIPPED_CHECK = (
    r"(?m)^\S.*: ?(?:line )?\d+: (?P<said>.*(?:bad substitution|syntax error|division by 0|ambiguous redirect"
    r"|(?:operator|expression) expected|too many arguments|Illegal number|unexpected operator|invalid arithmetic).*"
    r"|(?:mapfile|readarray): command not found|(?:declare|local): -\w: invalid option"
    r"|SyntaxWarning: assertion is always true.*|RuntimeWarning: coroutine .* was never awaited)"
)
_MISSING_INPUT = r"(?m)^(?:\S.*: (?:line )?\d+: (?:cannot open )?(?P<file>[^:\n]+): No such file|Can't list '.*)"
_ALARM = (
    r"(?i)\b(?:fail(?:s|ed|ure|ing)?|errors?|mismatch\w*|differs?|missing|wrong|invalid|broken|bad|not ok|unexpected\w*"
    r"|out of (?:date|sync)|stale|below|exceed\w*|too (?:many|large|big|slow|low)|(?:did|does) not|warning)\b|[✗✘❌]"
)
_NO_ALARM = (
    r"(?i)\b(?:no|0|without) (?:\w+ )?(?:fail|error|mismatch|missing|warning)|\bexpected\b(?!.*\bgot\b)"
    r"|correctly|rightly|should|\b(?:ok|pass(?:ed)?)\b(?<!not ok)|[✓✔✅]"
    r"|retry|attempt|waiting|again|skip|optional|fall(?:ing)? ?back|default"
    r"|\busing\b|(?:creat|build|install|generat|fetch)ing|reject|refus|non-?fatal|non-?blocking|informational|advisory"
)
_LAST_ERROR = r"(?i)(?:\[?[\d:T. -]{8,}\]? *)?\[?(?:error|fatal)\b[\]:! ]|\w*(?:Error|Exception): "
_LAST_WORDS = (
    r"(?i)\b(?:failed|failures?|mismatch\w*|differs?)\b|(?<![\d.])[1-9]\d* (?:bad|invalid|errors?|problems?)\b"
)
_NODE_STACK = r"(?m)^\w*Error\b.*(?=(?:\n.*){0,30}?\n +at )"
_HUNK = r"(?m)^(?:\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|@@ -\d)"
_TROUBLE = (
    rf"{_HUNK}|^(?!rm|mkdir|kill).*(?:\bline \d+ column \d+|\S:\d+:\d+: (?!warning)|: not found$| differ\b"
    r"|^curl: \(\d+\)|[Ee]rror\b(?!s)|\bFAIL|[Ii]nvalid|No such file)"
)


def signs_of_failure(seen: Observation) -> Iterator[Sign]:
    block = seen.block
    if block.kind != "bash":
        return
    if refusal := find_wrong_refusal(seen):
        command, said = refusal
        finding = f"`{one_line(command.text)}` had to fail, but did so for another reason: `{one_line(said)}`"
        yield _line_of(block, command.text), finding, "Correct the cause, and check for the message that you expect"
    if seen.exit_code:
        return
    watched = [(each.name, each.seen.block.code) for each in seen.scripts if not each.seen.exit_code]
    yield from _vacuous_checks(seen)
    yield from _ended_by_sourced_file(seen)
    for name, code in (each for each in [("", block.code), *watched, *seen.unwatched] if "while" in each[1]):
        for flag in intent.lost_flags(code):
            finding = f"`{one_line(flag.text)}` is in a loop behind a pipe, so its value is lost"
            yield _line_of(block, name or flag.text), finding, "Feed the loop with `done < <(…)`"
    if not seen.output.size or any(map(expects_failure, block.checks)):
        return
    errors, output = seen.stderr.excerpt(_READ), seen.output.excerpt(_READ)
    if sign := _shell_error(seen, errors, output):
        yield sign
    for name, code in [("", block.code), *watched, *seen.unwatched]:
        if said := _printed_alarm(code, output, seen):
            where = f"{name} printed" if name else "it printed"
            yield _line_of(block, name or said), f"{where} `{said}` and went on", "End that branch with `exit 1`"
    yield from _dropped_elsewhere(seen, output)
    if (said := _final_error(seen, errors)) and not output_origin.only_displays(block, said):
        yield (
            block.line,
            f"its output ends in `{one_line(said)}`, yet it exited 0",
            "Check for the result that you want",
        )


def _line_of(block: Block, text: str) -> int:
    before, found, _ = block.code.partition(text.split()[-1] if text.startswith("the ") else text)
    return block.line + (before.count("\n") if found else 0)


def _ended_by_sourced_file(seen: Observation) -> Iterator[Sign]:
    if not seen.ended_at.startswith((". ", "source ")):
        return
    called = list(parse(seen.block.code).commands())
    last = next((each for each in reversed(called) if each.words[:2] == seen.ended_at.split()[:2]), None)
    if last and any(each.start > last.end and not commands.only_talks(each) for each in called):
        finding = f"`{one_line(last.text)}` ended the shell with `exit 0`, so the rest of the block did not run"
        yield _line_of(seen.block, last.text), finding, "Use `return` in that file, or run it as a script"


def _vacuous_checks(seen: Observation) -> Iterator[Sign]:
    code = seen.block.code
    if not re.search(r"(?:\[|test) +\S+(?:=\S| +[<>])|diff|cmp|grep -\w*v", code):
        return
    for command in parse(code).commands():
        line, words = seen.block.line + code.count("\n", 0, command.start), command.words
        operands = [word for word in words[1:] if word not in ("]", "]]")]
        if command.program in ("[", "[[", "test") and len(operands) == 1:
            if "=" in re.sub(r"\"[^\"]*\"|'[^']*'|\$\{.*\}|\$\(.*\)", "", operands[0]):
                yield line, f"`{one_line(command.text)}` is always true", "Put spaces around the `=`"
            elif command.program != "[[" and re.match(r"(?:\[|test) +\S+ +[<>] *[\w\"$]", command.text):
                yield line, f"`{one_line(command.text)}` is a redirection, and compares nothing", "Use -gt or -lt"
        elif command.program in ("diff", "cmp") and len(words) > 2 and words[-1] == words[-2]:
            yield line, f"`{one_line(command.text)}` compares a file with itself", "Name the other file"
        elif (
            command.program == "grep"
            and re.match(r"grep -(?:qv|vq|v -q|q -v) ", command.text)
            and not command.up.negated
        ):
            if commands.SAYS_FAILURE.search(command.text) and command.up.up.up.role != "condition":
                yield line, f"`{one_line(command.text)}` is content with any other line", "Use `! grep -q …`"
        elif (
            command.program == "git" and "diff" in words[1:3] and not {"--exit-code", "--quiet", "--check"} & set(words)
        ):
            chain = command.up.up
            is_last = not intent.is_decided_elsewhere(command, seen)
            decides = chain.words[command.up.index :][:1] or chain.up.role == "condition" or is_last
            if (
                decides
                and not command.following
                and re.search(r"(?m)^@@ -|^ \d+ files? changed", seen.stdout.excerpt(_READ))
            ):
                branches = command.up.following or chain.following[:1] or chain.up.following
                if intent.claims_success(branches, command) or any(map(commands.stops, branches)):
                    yield line, f"`{one_line(command.text)}` exits 0 whatever it shows", "Add `--exit-code`"


def _shell_error(seen: Observation, errors: str, output: str) -> Sign | None:
    """After these, the shell gives up on the command, or on the whole `if` or loop, and goes on."""
    if not errors and "Can't list" not in output:
        return None
    if told := re.search(r"(?m)^Assertion failed.*", errors):  # node's console.assert only prints.
        return seen.block.line, f"it printed `{one_line(told[0])}` and went on", "Use an assertion that throws"
    found = re.search(_SKIPPED_CHECK, errors)
    said = found["said"] if found else ""
    texts = "\n".join(
        [seen.block.code, *(each.seen.block.code for each in seen.scripts), *(t for _, t in seen.unwatched)]
    )
    if missing := re.search(_MISSING_INPUT, output):
        is_a_loops = not missing["file"] or re.search(rf"\bdone *< *\"?(?:\$|{re.escape(missing['file'])})", texts)
        said = said or (re.sub(r"^\S+: (?:line )?\d+: ", "", missing[0]) if is_a_loops else "")
    if not said or intent.demanded_failures(seen):
        return None
    return _line_of(seen.block, said), f"a check was skipped after `{one_line(said)}`", "Correct the cause"


def _printed_alarm(code: str, output: str, seen: Observation) -> str:
    """Words of the author's own, in a branch that does no more than print them."""
    if not re.search(_ALARM, code):
        return ""
    wanted = [text for text in map(expected_text, seen.block.checks) if text]
    for speech in filter(commands.is_speech, parse(code).commands()):
        text = " ".join(word for word in speech.arguments[1:] if not word.startswith("-"))
        if not re.search(_ALARM, text) or re.search(_NO_ALARM, text) or not _is_idle_branch(speech):
            continue
        pattern = ".*".join(map(re.escape, re.split(r"\$\(.*\)|\$\{[^}]*\}|\$[\w?#@*]+|%\w|\\n", text)[:4]))
        printed = re.search(rf"(?m)^{pattern}.*", output)
        if printed and not any(each in printed[0] for each in wanted):
            return one_line(printed[0])
    return ""


def _is_idle_branch(speech: Node) -> bool:
    for node in speech.ancestors():
        if node.kind == "pipeline" and node.index:
            return commands.only_talks(node) and not intent.is_retried(node)
        if node.role == "body" and node.up.words[0] in ("if", "case"):
            return commands.only_talks(node) and not intent.is_retried(node)
        if node.role == "function":
            break
    return False


def _dropped_elsewhere(seen: Observation, output: str) -> Iterator[Sign]:
    """For a shell that cannot be watched: its text can drop a check's status, and the output shows trouble."""
    texts = "\n".join(text for _, text in seen.unwatched)
    lines = (found.string[found.start() :].partition("\n")[0] for found in re.finditer(_TROUBLE, output))
    trouble = (
        next((line for line in lines if line.strip() not in texts and "(ignored)" not in line), "") if texts else ""
    )
    if not trouble or re.search(_NO_ALARM, trouble) or intent.demanded_failures(seen):
        return
    for name, text in seen.unwatched:
        block = Block("bash", text, 1, seen.block.checks)
        inner = evolve(seen, block=block, transitions=(), sources={"": block}, caller=seen.block)
        code, strict = Code(inner), re.search(r"\bset +-\w*e|^#!.* -e", text)
        for command in filter(commands.is_checker, code.tree("").commands()):
            piped = bool(command.following) and "pipefail" not in text
            # A test runner speaks for itself, and a probe prints no trouble.
            if commands.is_test_runner(command) or (
                commands.is_probe(command) and command.program not in ("diff", "cmp")
            ):
                continue
            may_go_on = piped or command.up.up.words or not strict
            if may_go_on and Fate(code, inner, Failure(command, 1, SUPPOSED, piped)).loss():
                finding = f"{name} drops the status of `{one_line(command.text)}`, and it printed `{one_line(trouble)}`"
                yield _line_of(seen.block, name), finding, "End that command with `|| exit 1`"


def _tells_of_failure(line: str) -> bool:
    if re.match(_LAST_ERROR, line):
        return reads_as_failure(line)
    if re.search(r"(?i)(?:^|\b(?:match\w*|equal|ok|valid|correct|same|pass\w*)\W+)false$", line):
        return True
    words = re.search(_LAST_WORDS, line)
    is_a_count_of_none = words and words[0].lower().startswith("fail") and not reads_as_failure(line)
    return bool(words) and not is_a_count_of_none and not re.search(_NO_ALARM, line)


def _final_error(seen: Observation, errors: str) -> str:
    """Only when nothing else in the step decides."""
    last = [text.rpartition("\n")[2] for text in (seen.stdout.excerpt(_READ), errors)]
    stack = re.search(_NODE_STACK, errors) if errors else None
    said = stack[0] if stack else next(filter(_tells_of_failure, last), "")
    if not said or seen.reports or seen.transitions or any(each.seen.transitions for each in seen.scripts):
        return ""
    texts = [seen.block.code, *(each.seen.block.code for each in seen.scripts), *(text for _, text in seen.unwatched)]
    decides = (node for text in texts for node in parse(text).commands())
    is_checked = any(commands.is_probe(node) or commands.is_check(node) or commands.stops(node) for node in decides)
    is_checked |= "<<" in seen.block.code and bool(re.search(r"\b(?:assert|raise|throw)\b", seen.block.code))
    is_checked |= said != last[0] and bool(commands.SAYS_SUCCESS.search(last[0]))  # It went on to succeed.
    return "" if is_checked or intent.has_stated_checks(seen) or said in seen.block.code else said
