"""How failures look outside a runner's totals: crashes, and lines about one test."""

import re

from wicked_testing.verdict.doubts.scanning import CONTEXT, Rule, before
from wicked_testing.verdict.doubts.tally import FailureKind, Tally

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


def _traceback(tally: Tally, match: Match) -> None:
    lines = match.string[match.end() : match.end() + CONTEXT // 2].split("\n", 400)[1:]
    outermost = bool(re.search(_OUTERMOST, lines[0] if lines else ""))
    previous = before(match, 1000).rstrip("\n").rpartition("\n")[2]
    if not outermost and (previous.startswith(_CHAINED) or re.search(_LOG_LINE, previous)):
        return  # The program logged it and went on, or it continues a chain whose start has been judged.
    errors = _errors_of_chain(lines)
    line = errors[-1] if errors else _HEADER
    tally.fail("crash" if outermost else "stack", "python", line, "\n".join([_HEADER, *errors]))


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


def _node_crash(tally: Tally, match: Match) -> None:
    # node prints the source line, a caret under it, the error and its own version.
    parts = re.split(r"\n[ \t]*\^+\n", before(match, CONTEXT // 2))
    said = [line for line in parts[-1].split("\n") if line and not line[0].isspace()]
    if len(parts) > 1 and said:
        tally.fail("crash", "node", said[0], "\n".join(said))


def _rust_panic(tally: Tally, match: Match) -> None:
    # Tests, those that should panic too, run on threads of their own.
    tally.fail("crash" if match["thread"] == "main" else "stack", "cargo", match[0], match[0] + (match["why"] or ""))


def _fail_line(tally: Tally, match: Match) -> None:
    line = match[0].strip()
    if re.search(r"FAIL(?:ED)?\W{0,9}0 *(?:$|[,;|/)\]]|\w+ ?[:=])", line):
        return  # a count of none
    by_runner = re.match(r"FAIL: \w+ \([\w.]+\)|FAIL +\S+\.[cm]?[jt]sx?\b", line)
    if by_runner or (line == "FAIL" and (tally.pending["go FAIL"] or _go_failed(tally))):
        tally.fail("test", "", line)
    elif not re.match(r"FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$", line):  # Go's totals are read elsewhere.
        tally.fail("line", "", line)


def _own_totals(tally: Tally, match: Match) -> None:
    """The totals of a script that counts for itself, unless a runner's rule has just read the same line."""
    if not tally.failures or tally.failures[-1].line != match[0].strip():
        tally.fail("line", "", " ".join(match[0].split()))


def _go_failed(tally: Tally) -> bool:
    return bool(tally.failures) and tally.failures[-1].runner == "go"


def _says(kind: FailureKind, runner: str, words: tuple[str, ...], pattern: str) -> Rule[Tally]:
    return Rule(words, pattern, lambda tally, match: tally.fail(kind, runner, match[0]))


RULES: list[Rule[Tally]] = [
    Rule((_HEADER,), rf"(?:[^\n ].{{0,200}}?|  \+ Exception Group )?{re.escape(_HEADER)}$", _traceback),
    Rule(
        ("SyntaxError", "IndentationError", "TabError"),
        r'  File ".*", line \d+\n(?: .*\n){0,3}((?:Syntax|Indentation|Tab)Error: .*)',
        lambda tally, match: tally.fail("crash", "python", match[1]),
    ),
    Rule(("\nNode.js v",), r"Node\.js v\d+\.\d+\.\d+$", _node_crash),
    Rule(
        (" panicked at ",), r"thread '(?P<thread>[^'\n]*)'(?: \(\d+\))? panicked at .*(?=(?P<why>\n.*)?)", _rust_panic
    ),
    _says("crash", "go", ("\ngoroutine ",), r"(?:panic|fatal error): .*(?=(?:\n.*){0,8}\ngoroutine \d+ )"),
    _says("crash", "java", ("Exception in thread",), r'Exception in thread "main" .*'),
    Rule(("FAIL",), rf"{_MARKS}(?:\[FAIL(?:ED)?\].*|FAIL(?:ED)?(?::.*| - .*|!*$)|FAIL[ \t]+\S*[./]\S.*)", _fail_line),
    _says("test", "pytest", ("\nFAILED ", "\nERROR "), r"(?:FAILED|ERROR) \S+\.py(?:::\S.*| - .*)?$"),
    # Alone when the output was trimmed to its last line.
    _says("test", "unittest", ("\nFAILED (",), r"(?<!\ds\n\n)FAILED \((?:failures|errors|unexpected successes)=.*"),
    _says("test", "jest", ("Test Suites: ",), r"Test Suites: [1-9]\d* failed, .*"),
    _says(
        "test", "vitest", (" Test Files ", " Errors "), r" +(?:Test Files +[1-9]\d* failed.*|Errors  [1-9]\d* errors?$)"
    ),
    _says("test", "go", ('"Action":"fail"',), r'\{(?:"Time":"[^"\n]*",)?"Action":"fail",.*'),
    _says("test", "maven", ("BUILD FAILURE",), r"\[INFO\] BUILD FAILURE$"),
    _says("test", "tap", ("Bail out!",), r"Bail out!.*"),
    Rule(
        (" failed", "Failed: ", "failed: "),
        rf"{_MARKS}(?!Tests: .* total$|Test Suites: )(?:\w{{1,20}}(?: \w{{1,20}})?: +|Failed! +- )?"
        r"(?:\d+(?:/\d+)? (?:tests? )?passed[,;| ]+[1-9]\d* (?:tests? )?failed|[1-9]\d* failed[,;| ]+\d+ passed"
        r"|[Pp]assed: +\d+[,;| \n]+[Ff]ailed: +[1-9]\d*|[Ff]ailed: +[1-9]\d*[,;| ]+[Pp]assed: +\d+)\b.*",
        _own_totals,
    ),
]
