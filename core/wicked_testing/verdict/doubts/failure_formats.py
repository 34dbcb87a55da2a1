"""How failures look whatever the runner: crashes, and the FAIL lines and totals of a script's own."""

import re

from wicked_testing.model.console import Console, ConsoleRule, FailureKind
from wicked_testing.verdict.doubts.scanning import CONTEXT, before

Match = re.Match[str]

_HEADER = "Traceback (most recent call last):"
_CHAINED = ("During handling of the above exception", "The above exception was the direct cause")
# A traceback starts at the frame that caught it. From one of these, it had ended the program or a thread.
_OUTERMOST = r", in (?:<module>|_run_module_as_main|_bootstrap(?:_inner)?)$"
_LOG_LINE = (
    r"\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b|^\W{0,2}\d{4}-\d\d-\d\d[ T]\d\d:"
    r"|^Exception (?:ignored|occurred during processing)"
)
_MARKS = r"[ \t=*#✗✘✖×❌]{0,40}"


def _traceback(console: Console, match: Match) -> None:
    lines = match.string[match.end() : match.end() + CONTEXT // 2].split("\n", 400)[1:]
    outermost = bool(re.search(_OUTERMOST, lines[0] if lines else ""))
    previous = before(match, 1000).rstrip("\n").rpartition("\n")[2]
    if not outermost and (previous.startswith(_CHAINED) or re.search(_LOG_LINE, previous)):
        return  # The program logged it and went on, or it continues a chain whose start has been judged.
    errors = _errors_of_chain(lines)
    line = errors[-1] if errors else _HEADER
    console.fail("crash" if outermost else "stack", "python", line, "\n".join([_HEADER, *errors]))


def _errors_of_chain(lines: list[str]) -> list[str]:
    errors: list[str] = []
    awaited = True
    for line in lines:
        if not line or line[0].isspace() or line == _HEADER:
            continue
        if line.startswith(_CHAINED):
            awaited = True
        elif awaited:
            errors.append(line)
            awaited = False
        else:
            break
    return errors


def _node_crash(console: Console, match: Match) -> None:
    # node prints the source line, a caret under it, the error and its own version.
    parts = re.split(r"\n[ \t]*\^+\n", before(match, CONTEXT // 2))
    said = [line for line in parts[-1].split("\n") if line and not line[0].isspace()]
    if len(parts) > 1 and said:
        console.fail("crash", "node", said[0], "\n".join(said))


def _rust_panic(console: Console, match: Match) -> None:
    # Tests, those that should panic too, run on threads of their own.
    console.fail("crash" if match["thread"] == "main" else "stack", "cargo", match[0], match[0] + (match["why"] or ""))


def _fail_line(console: Console, match: Match) -> None:
    line = match[0].strip()
    if re.search(r"FAIL(?:ED)?\W{0,9}0 *(?:$|[,;|/)\]]|\w+ ?[:=])", line):
        return  # a count of none
    by_runner = re.match(r"FAIL: \w+ \([\w.]+\)|FAIL +\S+\.[cm]?[jt]sx?\b", line)
    if by_runner or (line == "FAIL" and (console.pending["go FAIL"] or _go_failed(console))):
        console.fail("test", "", line)
    elif not re.match(r"FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$", line):  # Go's totals are read elsewhere.
        console.fail("line", "", line)


def _own_totals(console: Console, match: Match) -> None:
    """The totals of a script that counts for itself, unless a runner's rule has just read the same line."""
    if not console.failures or console.failures[-1].line != match[0].strip():
        console.fail("build", "", " ".join(match[0].split()))


def _go_failed(console: Console) -> bool:
    return bool(console.failures) and console.failures[-1].runner == "go"


def _says(kind: FailureKind, runner: str, words: tuple[str, ...], pattern: str) -> ConsoleRule:
    return ConsoleRule(words, pattern, lambda console, match: console.fail(kind, runner, match[0]))


RULES: tuple[ConsoleRule, ...] = (
    ConsoleRule((_HEADER,), rf"(?:[^\n ].{{0,200}}?|  \+ Exception Group )?{re.escape(_HEADER)}$", _traceback),
    ConsoleRule(
        ("SyntaxError", "IndentationError", "TabError"),
        r'  File ".*", line \d+\n(?: .*\n){0,3}((?:Syntax|Indentation|Tab)Error: .*)',
        lambda console, match: console.fail("crash", "python", match[1]),
    ),
    ConsoleRule(("\nNode.js v",), r"Node\.js v\d+\.\d+\.\d+$", _node_crash),
    ConsoleRule(
        (" panicked at ",), r"thread '(?P<thread>[^'\n]*)'(?: \(\d+\))? panicked at .*(?=(?P<why>\n.*)?)", _rust_panic
    ),
    _says("crash", "go", ("\ngoroutine ",), r"(?:panic|fatal error): .*(?=(?:\n.*){0,8}\ngoroutine \d+ )"),
    _says("crash", "java", ("Exception in thread",), r'Exception in thread "main" .*'),
    ConsoleRule(
        ("FAIL",), rf"{_MARKS}(?:\[FAIL(?:ED)?\].*|FAIL(?:ED)?(?::.*| - .*|!*$)|FAIL[ \t]+\S*[./]\S.*)", _fail_line
    ),
    ConsoleRule(
        (" failed", "Failed: ", "failed: "),
        rf"{_MARKS}(?!Tests: .* total$|Test Suites: )(?:\w{{1,20}}(?: \w{{1,20}})?: +|Failed! +- )?"
        r"(?:\d+(?:/\d+)? (?:tests? )?passed[,;| ]+[1-9]\d* (?:tests? )?failed|[1-9]\d* failed[,;| ]+\d+ passed"
        r"|[Pp]assed: +\d+[,;| \n]+[Ff]ailed: +[1-9]\d*|[Ff]ailed: +[1-9]\d*[,;| ]+[Pp]assed: +\d+)\b.*",
        _own_totals,
    ),
    ConsoleRule(
        (" failure", " error"),
        r"(?:[\w ]{1,30}: +)?(?=.{0,200}\b\d+ (?:tests?|test cases?|specs?|examples?|checks?|scenarios?)\b)"
        r"(?=.{0,200}\b[1-9]\d* (?:failures?|errors?)\b)"
        r"(?:\d{1,12} [a-z ]{1,30}?(?:[,;]| \|) ){1,8}\d{1,12} [a-z ]{1,30}\.?$",
        _own_totals,
    ),
)
