"""What kind of thing a shell command is: a check, a test run, tidying, or a way to get a value."""

import re

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.shell_syntax.tree import Node

_TESTS = {"test", "[", "[[", "(("}
_SEARCHES = {"grep", "egrep", "fgrep", "zgrep", "rg", "pgrep"}
_LOOKUPS = {"command", "which", "type", "hash", "pidof", "lsof", "shopt", "getopts"}
_ENDING = {"kill", "pkill", "killall", "rm", "rmdir", "unlink", "unset", "unalias", "umount", "disown", "deactivate"}
_HOUSEKEEPING = {"mkdir", "cp", "mv", "ln", "chmod", "chown", "touch", "wait", "fuser", "dropdb", "ulimit", "tput"}
_DISPLAYS = {"cat", "ls", "tail", "head", "ps", "tree", "df", "du", "printenv"}
_SPEAKERS = {"echo", "printf"}
_TIDYING_WORD = lazy_pattern(
    r"(?:^|[/_-])(?:rm|rmi|remove|delete|drop|stop|kill(?:-\w+)?|down|clean|cleanup|teardown|prune|uninstall|logs)"
    r"(?:\.\w+)?$"
)
_RUNNER = lazy_pattern(
    r"(?:^|[\s/])(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|bats|ctest|prove"
    r"|(?:npm|yarn|pnpm|bun)(?: run)? test|(?:go|cargo|make|mvn|gradlew?|dotnet|deno|playwright) test"
    r"|node(?: --\S+)* --test)(?:\s|$)"
)
_CHECKER = lazy_pattern(
    r"(?i)test|spec|check|lint|verif|valid|assert|compil|build|smoke|migrat|audit|json\.tool|\bci\b"
    r"|\b(?:tsc|mypy|pyright|ruff|flake8|black|prettier|gofmt|vet|clippy|g?cc|javac|make|npm|pnpm|yarn|curl)\b|sh -n\b"
)
_LOOKING = lazy_pattern(
    r"git (?:-C \S+ )?(?:log|status|show|branch|describe|config|rev-parse|remote|tag|symbolic-ref|stash list)\b"
    r"|(?:\S+ -m )?pip3? (?:list|show|freeze)|(?:npm|docker) (?:ls|ps|list|outdated|logs|images)|\S+ (?:--version|-V)$"
)
_TROUBLE = lazy_pattern(
    r"(?i)warn|traceback|exception|fatal|panic|todo|fixme|xxx|hack|deprecat|critical|console\.log|debugger|breakpoint|pdb"
)
SAYS_SUCCESS = lazy_pattern(
    r"(?i)\b(?:ok|pass(?:ed|es)?|success\w*|valid|match(?:es)?|same|identical|good|verified|healthy|works|correct"
    r"|up.to.date|in sync|clean)\b|[✓✔✅]"
)
SAYS_FAILURE = lazy_pattern(r"(?i)(?<!\b0 )(?<!\bno )\b(?:fail|error|unexpected|should not|wrong|bug|leak)|[✗✘❌]")


def _has_flag(command: Node, letters: str, *long: str) -> bool:
    return any(re.fullmatch(rf"-[a-zA-Z]*[{letters}][a-zA-Z]*", word) or word in long for word in command.arguments)


def is_test_runner(command: Node) -> bool:
    return command.program not in _SPEAKERS | _SEARCHES and bool(_RUNNER.search(" ".join(command.arguments[:6])))


def is_checker(command: Node) -> bool:
    """By its name, it is there to find something wrong."""
    if command.program == "git":
        return bool({"--exit-code", "--check", "fsck"} & set(command.words))
    if command.program in _SPEAKERS | _DISPLAYS | _ENDING | _HOUSEKEEPING | _LOOKUPS | {"cd", "tee", "sed"}:
        return False
    if is_check(command) or is_test_runner(command):
        return True
    return not is_look(command) and bool(_CHECKER.search(" ".join(word[:60] for word in command.arguments[:3])))


def is_look(command: Node) -> bool:
    """It shows something to a reader, or fetches a value that may not be there."""
    program = command.program
    if program in ("diff", "cmp"):
        named = re.search(r"(?i)expect|want|gold|snapshot|baseline|\bref|actual|\bgot", command.text)
        return program == "diff" and not (named or _has_flag(command, "q", "--brief") or "/dev/null" in command.text)
    if program in _SEARCHES:
        return not _has_flag(command, "q", "--quiet") and any(map(is_look, command.up.children[: command.index]))
    return program in _DISPLAYS | {"find", "wc", "stat", "file"} or bool(_LOOKING.match(" ".join(command.arguments)))


def is_lookup(command: Node) -> bool:
    return command.program in _LOOKUPS


def seeks_trouble(search: Node) -> bool:
    """It lists bad news, so that finding nothing is good."""
    pattern = next((word for word in search.arguments[1:] if not re.fullmatch(r"-.*|\d+", word)), "")
    return lists_matches(search) and bool(SAYS_FAILURE.search(pattern) or _TROUBLE.search(pattern))


def lists_matches(search: Node) -> bool:
    return search.program in _SEARCHES and not _has_flag(search, "q", "--quiet") and " >/dev/null" not in search.text


def counts_matches(search: Node) -> bool:
    return search.program in _SEARCHES and _has_flag(search, "c", "--count")


def stops_reading(command: Node) -> bool:
    return command.program == "head" or (command.program in _SEARCHES and _has_flag(command, "qm", "--quiet"))


def is_probe(command: Node) -> bool:
    """Its status is the answer to a question, as in `[ -f lock ] && rm lock`."""
    asks_process = command.program == "kill" and "-0" in command.words
    return asks_process or command.program in _TESTS | _SEARCHES | _LOOKUPS | {"cmp", "diff"}


def is_check(command: Node) -> bool:
    """It fails unless what it is given is as expected."""
    program = command.program
    if program in _SEARCHES:
        return not _is_filter(command)
    if program in ("jq", "yq"):
        return _has_flag(command, "e", "--exit-status")
    if program.startswith(("python", "node", "awk", "perl", "ruby")):
        return bool(re.search(r"\b(?:assert|exit)\b", command.text))
    return program in _TESTS | {"cmp", "diff"} or bool(re.search("assert|check|expect|verify", program))


def passes_on_nothing(check: Node) -> bool:
    """It looks for an absence, which a command that broke satisfies too."""
    if check.program in _TESTS:
        return check.up.negated or bool({"-z", "!=", "!", '""', "''"} & set(check.words))
    return check.up.negated


def is_value(command: Node, status: int) -> bool:
    """Status 1 only says that a number is zero or that input has ended."""
    program = command.program
    if status != 1:
        return False
    if program in ("((", "let", "expr"):
        compares = r"==|!=|(?<![<>])[<>](?![<>])" if program != "expr" else r" (?:=|!=|\\[<>]=?) "
        return not re.search(compares, command.text if program == "((" else " ".join(command.words))
    if program in _SEARCHES:
        return _is_filter(command) or _has_flag(command, "c", "--count")
    return program == "read"


def found_nothing(command: Node, status: int) -> bool:
    return status == 1 and command.program in _SEARCHES | _LOOKUPS | {"diff", "printenv"}


def _is_filter(command: Node) -> bool:
    return _has_flag(command, "v", "--invert-match") and not _has_flag(command, "q", "--quiet")


def is_tidying(command: Node, status: int) -> bool:
    """Its failure means that there was nothing to tidy."""
    if command.program == "wait":
        return status >= 127  # The job was killed, or was not this shell's.
    return command.program in _ENDING and not is_probe(command)


def is_best_effort(command: Node) -> bool:
    """With `|| true` after it, it was never meant to prove anything."""
    if is_probe(command) or is_test_runner(command):
        return False
    return command.program in _ENDING | _HOUSEKEEPING | _DISPLAYS or any(
        _TIDYING_WORD.search(word) or word in ("--version", "-D", "stash") for word in command.arguments[:3]
    )


def is_display(command: Node) -> bool:
    return command.program in _DISPLAYS


def is_speech(command: Node) -> bool:
    return command.program in _SPEAKERS


def only_talks(node: Node) -> bool:
    """It does nothing about a failure but perhaps mention it: `true`, `echo`, `exit 0`."""
    commands = [c for c in node.commands() if not any(a.role == "substitution" for a in _within(c, node))]
    return all(
        command.program in _SPEAKERS | _DISPLAYS | _ENDING | {"true", ":", "wc", "continue"}
        or _lists(command)
        or command.words in (["exit", "0"], ["return", "0"])
        for command in commands
    )


def _lists(command: Node) -> bool:
    return command.program in _SEARCHES and seeks_trouble(command)


def raises_alarm(node: Node) -> bool:
    """It fails, or says that something is wrong."""
    return stops(node) or any(SAYS_FAILURE.search(command.text) for command in node.commands())


def stops(node: Node) -> bool:
    """It ends the step, a function or a subshell with a failure."""
    return any(
        command.program in ("false", "fail", "die")
        or (command.program in ("exit", "return") and command.words[1:] not in ([], ["0"]))
        for command in node.commands()
    )


def _within(node: Node, outer: Node) -> list[Node]:
    return [ancestor for ancestor in node.ancestors() if ancestor.start >= outer.start and ancestor is not outer]
