"""What `go test` prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import Match, replayed


def _test(console: Console, match: Match) -> None:
    console.pending[f"go {match['result'].upper()}"] += 1
    if match["result"].upper() == "FAIL":
        console.fail("test", "go", match[0])


def _package(console: Console, match: Match) -> None:
    line = " ".join(match[0].split())
    _summarise(console, line, match["package"], (match["result"] or "").upper())


def _json_package(console: Console, match: Match) -> None:
    result = {"pass": "OK", "fail": "FAIL"}.get(match["result"], "")
    _summarise(console, f"{match['result']} {match['package']}", match["package"], result, every_test=True)


def _summarise(console: Console, line: str, package: str, result: str, every_test: bool = False) -> None:
    passed, failed, skipped = (console.pending.pop(f"go {each}", 0) for each in ("PASS", "FAIL", "SKIP"))
    # Only -v and -json list the tests that pass.
    known = every_test or passed or skipped or not result or "[no test" in line or " failed]" in line
    if skipped and not passed and not failed:
        line += " (all skipped)"
    # One start of go names a package once.
    if console.opened.get(f"go {package}") == str(console.pending["go starts"]):
        console.pending["go starts"] += 1
    console.opened[f"go {package}"] = str(console.pending["go starts"])
    broken = int(result == "FAIL" and not failed)
    summary = Summary("go", line, passed if known else None, failed, skipped, broken)
    console.summarise(summary._replace(unit=package, start=console.pending["go starts"]))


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
    replayed("go", "(cached)", r"ok +\t\S+\t\(cached\).*", "Add -count=1"),
)
