"""What `go test` prints."""

import re
from bisect import bisect_left

from wicked_testing.api import Console, ConsoleRule, Summary, TestResult
from wicked_testing.builtin.runners.console.common import Match, replayed

# A package that did not build has no report. Under a name of its own, it is not taken for a package that has one.
_BUILD = "go build"
_MOST_UNTESTED = 8  # packages without test files that are kept for one start. More would say nothing new.


def _test(console: Console, match: Match) -> None:
    # With -json, the packages print in turns and each event names its own. Plain output keeps a package's together.
    console.pending[_key(match["result"].upper(), match.groupdict().get("package"))] += 1
    if match["result"].upper() == "FAIL":
        console.fail("test", "go", match[0])


def _key(result: str, package: str | None) -> str:
    return f"go {result} {package}" if package else f"go {result}"


def _package(console: Console, match: Match) -> None:
    line = " ".join(match[0].split())
    _summarise(console, line, match["package"], (match["result"] or "").upper())


def _json_package(console: Console, match: Match) -> None:
    result = {"pass": "OK", "fail": "FAIL"}.get(match["result"], "")
    line = f"{match['result']} {match['package']}"
    if '"FailedBuild":' in match[0]:
        line += " [build failed]"
    elif not result:
        line += " [no test files]"
    _summarise(console, line, match["package"], result, is_json=True)


def _build_error(console: Console, match: Match) -> None:
    console.opened.setdefault(f"go error {match['package'].removesuffix('_test')}", match["error"])


def _json_build_error(console: Console, match: Match) -> None:
    import json

    try:
        error = json.loads(match["error"]).strip()
    except ValueError:
        return
    console.opened.setdefault(f"go error {match['package'].removesuffix('_test')}", error)


def _summarise(console: Console, line: str, package: str, result: str, is_json: bool = False) -> None:
    keys = (_key(each, package if is_json else None) for each in ("PASS", "FAIL", "SKIP"))
    passed, failed, skipped = (console.pending.pop(key, 0) for key in keys)
    # Only -v and -json list the tests that pass.
    known = is_json or passed or skipped or not result or "[no test" in line or " failed]" in line
    if skipped and not passed and not failed:
        line += " (all skipped)"
    # One start of go names a package once.
    if console.opened.get(f"go {package}") == str(console.pending["go starts"]):
        console.pending["go starts"] += 1
    console.opened[f"go {package}"] = str(console.pending["go starts"])
    if not result:
        console.pending[f"go untested {console.pending['go starts']}"] += 1
        if console.pending[f"go untested {console.pending['go starts']}"] > _MOST_UNTESTED:
            return
    broken = int(result == "FAIL" and not failed)
    summary = Summary("go", line, passed if known else None, failed, skipped, broken)
    summary = summary._replace(unit=package, start=console.pending["go starts"])
    if line.endswith(" failed]"):
        summary = summary._replace(runner=_BUILD)
    console.summarise(summary)


def finish(console: Console) -> None:
    _add_build_errors(console)
    _assign_json_failures(console)
    _assign_closing_failures(console)


def _assign_closing_failures(console: Console) -> None:
    """go's closing FAIL tells of the last package that failed. It matters in a retry, and when a test started go."""
    last_failed: dict[int, int] = {}  # for each of go's totals, as far back as they follow one another
    for index, summary in enumerate(console.summaries):
        if summary.runner in ("go", _BUILD) and (summary.is_bad or index - 1 in last_failed):
            last_failed[index] = index if summary.is_bad else last_failed[index - 1]
    for index, failure in enumerate(console.failures):
        opens_totals = last_failed.get(failure.summary) == failure.summary
        if (failure.kind, failure.line) == ("test", "FAIL") and not opens_totals and failure.summary - 1 in last_failed:
            console.failures[index] = failure._replace(summary=last_failed[failure.summary - 1])


def _assign_json_failures(console: Console) -> None:
    """A failed test belongs to the next totals of its own package, which need not be the next to be printed."""
    totals: dict[str, list[int]] = {}
    for index, summary in enumerate(console.summaries):
        if summary.runner == "go":
            totals.setdefault(summary.unit, []).append(index)
    for index, failure in enumerate(console.failures):
        if failure.runner == "go" and (event := re.match(_EVENT, failure.line)):
            own = totals.get(event["package"], [])
            position = bisect_left(own, failure.summary)
            totals_at = own[position] if position < len(own) else len(console.summaries)
            console.failures[index] = failure._replace(summary=totals_at)


def _add_build_errors(console: Console) -> None:
    """The compiler's errors are on stderr, so only now can each package that did not build be given its own."""
    errors = [text for key, text in console.opened.items() if key.startswith("go error ")]
    for index, summary in enumerate(console.summaries):
        if summary.runner == _BUILD:
            # With no error of its own, it imports a package that has one.
            error = console.opened.get(f"go error {summary.unit}") or next(iter(errors), summary.line)
            broken = TestResult(summary.unit, "failed", message=error, broken=True)
            console.summaries[index] = summary._replace(tests=(broken,))


_EVENT = r'\{(?:"Time":"[^"\n]*",)?"Action":"(?P<result>pass|fail|skip)","Package":"(?P<package>[^"\n]*)"'

RULES = (
    ConsoleRule(("\n--- ",), r"--- (?P<result>PASS|FAIL|SKIP): \S+ \([\d.]+s\)", _test),
    ConsoleRule(
        ("\nok", "\nFAIL", "[no test files]", "\tcoverage: 0.0%"),
        r"(?:(?P<result>ok|FAIL)(?: *\t| {2,})|\?[ \t]+|\t)(?P<package>\S+)[ \t]+"
        r"(?(result)(?:[\d.]+s\b|\(cached\)|\[\w+ failed\]).*|(?:\[no test files\]|coverage: 0\.0% of statements)$)",
        _package,
    ),
    ConsoleRule(('"Action":"',), _EVENT + r',"Test":"[^"/\n]*".*', _test),
    ConsoleRule(('"Action":"',), _EVENT + r'(?!,"Test":).*', _json_package),
    ConsoleRule(
        (".go:",), r"# (?P<package>\S+)(?: \[\S+\])?\n(?:# .*\n)?(?P<error>(?:vet: )?.*\.go:\d+.*)", _build_error
    ),
    ConsoleRule(
        ('"build-output"',),
        r'\{"ImportPath":"(?P<package>[^" \n]+)[^"\n]*","Action":"build-output","Output":(?P<error>"[^#].*")\}$',
        _json_build_error,
    ),
    replayed("go", "(cached)", r"ok +\t\S+\t\(cached\).*", "Add -count=1"),
)
