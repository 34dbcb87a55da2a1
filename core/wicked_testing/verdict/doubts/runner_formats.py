"""How each test runner reports its totals."""

import re
from collections import Counter

from wicked_testing.verdict.doubts.scanning import Rule, before
from wicked_testing.verdict.doubts.tally import Summary, Tally

Match = re.Match[str]

N = r"\d{1,12}"
_PYTEST_COUNT = (
    rf"{N} (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|reruns?|retried)"
)
_SECONDS = r" in [\d.]+ ?s(?:econds)?(?: \([\w:, ]+\))?(?: =+)? *$"


def finish(tally: Tally) -> None:
    """Close the reports that have no last line of their own."""
    _close_tap(tally)
    _close_playwright(tally)


def _counts(text: str) -> Counter[str]:
    """Reads "1 failed, 2 errors" as {"failed": 1, "error": 2}."""
    counts: Counter[str] = Counter()
    for number, word in re.findall(rf"({N}) (?:subtests? )?([a-z]+)", text):
        counts[word.removesuffix("s")] += int(number)
    return counts


def _labelled(text: str) -> Counter[str]:
    """Reads "failures=1, Errors: 2" as {"failures": 1, "errors": 2}."""
    return Counter({word.lower(): int(n) for word, n in re.findall(rf"\b([A-Za-z]+)(?:=|:? +)({N})", text)})


def _pytest(tally: Tally, match: Match) -> None:
    counts = _counts(match[0])
    ran = counts["passed"] + counts["failed"] + counts["xfailed"] + counts["xpassed"]
    listed = bool(re.search(r"\d tests? collected", match[0]))
    tally.summarise(Summary("pytest", match[0], ran, counts["failed"] + counts["error"], listed=listed))


def _pytest_skips(tally: Tally, match: Match) -> None:
    # With -qq the progress line is all there is.
    if not before(match, 2).endswith("%]"):
        tally.summarise(Summary("pytest", match[0], 0))


def _unittest(tally: Tally, match: Match) -> None:
    verdict = match["verdict"] or ""
    counts = _labelled(verdict.replace("expected failures", "xfailed"))
    ran = max(0, int(match["ran"]) - counts["skipped"])
    # A class that skips itself counts as skipped but not as run, so the progress marks have the last word.
    progress = before(match, 4000).rstrip("-\n")
    if not ran and int(match["ran"]) and re.search(r"(?m)^(?=s*[.x])[.sx]+\Z| \.\.\. ok$", _this_run(progress)):
        ran = 1
    failed = max(1, counts["failures"] + counts["errors"]) if verdict.startswith("FAILED") else 0
    tally.summarise(Summary("unittest", " ".join(match[0].split()), ran, failed))


def _this_run(progress: str) -> str:
    return progress.rpartition("\nRan ")[2]


def _node_file(tally: Tally, match: Match) -> None:
    # A file that declares no test is reported as one passing test, named after the file.
    if re.search(r"test|spec", match["file"]) and not re.search(r"\n +1\.\.[1-9]\d*\Z", before(match, 40)):
        tally.pending["node files"] += 1
        tally.opened["node"] = match[0].strip()


def _node(tally: Tally, match: Match) -> None:
    counts = _labelled(match[0])
    files, file_line = tally.pending.pop("node files", 0), tally.opened.pop("node", "")
    failed = counts["fail"] + counts["cancelled"]
    ran = max(0, counts["pass"] - files) + failed
    line = ", ".join(match[0].strip().split("\n"))
    if files and not ran:
        line = f"{file_line} (a file that declares no test)"
    tally.summarise(Summary("node", line, ran, failed))


def _tap_point(tally: Tally, match: Match) -> None:
    tally.pending["tap points"] += 1
    if re.search(r"(?i)(?<!\\)# *(?:skip|todo)", match[0]):
        return
    tally.pending["tap ran"] += 1
    if match[0].startswith("\nnot"):
        tally.pending["tap failed"] += 1
        tally.fail("test", "tap", match[0])


def _tap_plan(tally: Tally, match: Match) -> None:
    _close_tap(tally)
    if match["node"] is None:
        tally.opened["tap"] = match[0]
        if not tally.pending["tap points"] and match["planned"] != "0":
            return  # The plan came first, and its tests follow.
    _close_tap(tally, always=True)


def _close_tap(tally: Tally, *, always: bool = False) -> None:
    plan = tally.opened.pop("tap", None)
    if plan or always:
        points, ran, failed = (tally.pending.pop(f"tap {key}", 0) for key in ("points", "ran", "failed"))
        if plan and (points or always):
            tally.summarise(Summary("tap", plan + (" (all skipped)" if points and not ran else ""), ran, failed))


def _jest_or_vitest(tally: Tally, match: Match) -> None:
    counts = _counts(match[0])
    ran = counts["passed"] + counts["failed"] + counts["expected"]
    tally.summarise(Summary("jest" if ":" in match[0] else "vitest", match[0], ran, counts["failed"]))


def _mocha(tally: Tally, match: Match) -> None:
    counts = _counts(match[0])
    tally.summarise(
        Summary("mocha", " ".join(match[0].split()), counts["passing"] + counts["failing"], counts["failing"])
    )


def _playwright_start(tally: Tally, match: Match) -> None:
    _close_playwright(tally)
    tally.opened["playwright"] = ""


def _playwright_count(tally: Tally, match: Match) -> None:
    # Output trimmed to its end has no first line, but a list of tests under the count is as good a sign.
    if re.match(r"\n    \S.* › ", match.string[match.end() : match.end() + 500]):
        tally.opened.setdefault("playwright", "")
    if "playwright" in tally.opened:
        tally.opened["playwright"] = f"{tally.opened['playwright'][:200]} {match[0].strip()}"
        tally.pending[f"playwright {match['word']}"] += int(match["count"])


def _close_playwright(tally: Tally) -> None:
    if line := tally.opened.pop("playwright", ""):
        passed, flaky, failed, interrupted = (
            tally.pending.pop(f"playwright {word}", 0) for word in ("passed", "flaky", "failed", "interrupted")
        )
        tally.summarise(Summary("playwright", line, passed + flaky + failed, failed + interrupted))


def _go_test(tally: Tally, match: Match) -> None:
    tally.pending[f"go {match['result']}"] += 1
    if match["result"] == "FAIL":
        tally.fail("test", "go", match[0])


def _go_package(tally: Tally, match: Match) -> None:
    passed, failed, skipped = (tally.pending.pop(f"go {result}", 0) for result in ("PASS", "FAIL", "SKIP"))
    line = " ".join(match[0].split())
    ran = passed + failed if passed or skipped else None  # Only -v lists the tests.
    if "[no test" in line or not match["result"]:
        ran = 0
    elif ran == 0:
        line += " (all skipped)"
    tally.summarise(Summary("go", line, ran, max(failed, 1) if match["result"] == "FAIL" else 0, match["package"]))


def _cargo(tally: Tally, match: Match) -> None:
    counts = _counts(match[0])
    failed = max(counts["failed"], "FAILED" in match[0])
    tally.summarise(Summary("cargo", match[0], counts["passed"] + counts["failed"] + counts["measured"], failed))


def _cargo_section(tally: Tally, match: Match) -> None:
    if "Finished" in match[0]:
        tally.cargo_sections[5_000:] = [0]
    elif tally.cargo_sections:
        tally.cargo_sections[-1] += 1


def _total_first(tally: Tally, match: Match) -> None:
    counts = _counts(match[0])
    runner = {"example": "rspec", "run": "minitest", "test": "tap"}[match["noun"]]
    ran = counts[match["noun"]] - sum(counts[word] for word in ("pending", "skip", "skipped", "excluded"))
    tally.summarise(Summary(runner, match[0], max(0, ran), counts["failure"] + counts["error"]))


def _maven(tally: Tally, match: Match) -> None:
    counts = _labelled(match[0])
    ran = max(0, counts["run"] - counts["skipped"])
    tally.summarise(Summary("maven", match[0], ran, counts["failures"] + counts["errors"]))


def _no_tests(runner: str, word: str, pattern: str) -> Rule[Tally]:
    return Rule((word,), pattern, lambda tally, match: tally.summarise(Summary(runner, match[0], 0)))


RULES: list[Rule[Tally]] = [
    Rule(
        (" in ",),
        rf"(?:=+ )?(?:{_PYTEST_COUNT}|no tests ran|(?:no|{N}(?:/{N})?) tests? collected(?: \({N} deselected\))?)"
        rf"(?:, {N} [a-z ]{{1,24}}?)*{_SECONDS}",
        _pytest,
    ),
    Rule(("[100%]",), r"s+ +\[100%\]$", _pytest_skips),
    Rule(
        ("\nRan ",),
        rf"Ran (?P<ran>{N}) tests? in [\d.]+s$(?:\n\n(?P<verdict>(?:OK|FAILED|NO TESTS RAN)\b.*))?",
        _unittest,
    ),
    Rule(("\nok ", "✔ "), rf"(?:ok {N} -|✔) (?P<file>(?:/.*|\S+)\.[cm]?[jt]s)(?: \([\d.]+ms\))?$", _node_file),
    Rule((" cancelled ",), rf"[#ℹ] tests {N}(?:\n[#ℹ] (?:suites|pass|fail|cancelled|skipped|todo) {N}){{4,6}}", _node),
    Rule(("\nok ", "\nnot ok"), rf"ok {N}(?: .*)?$|not ok(?: {N}(?: .*)?| - .*)?$", _tap_point),
    Rule(
        ("\n1..",),
        rf"1\.\.(?P<planned>{N})(?: #.*)?$(?P<node>(?=(?:\n#.*){{0,20}}\n# cancelled \d))?",
        _tap_plan,
    ),
    Rule(
        ("Tests",),
        rf"Tests: +(?:{N} [a-z]+, )*{N} total$| +Tests  +(?:no tests|{N} [a-z ]+(?:\| {N} [a-z ]+)*\({N}\))$",
        _jest_or_vitest,
    ),
    _no_tests("jest", "No tests found", r"No tests found(?:, exiting| related to).*"),
    _no_tests("vitest", "No test files found", r"(?:Error: |Warning: )?No test files found.*"),
    _no_tests("playwright", "No tests found", r"Error: No tests found\.?$"),
    Rule((" passing (",), rf" *{N} passing \(\w+\)(?:\n *{N} (?:pending|failing)$){{0,2}}", _mocha),
    Rule((" worker",), rf"Running {N} tests? using {N} workers?\b", _playwright_start),
    Rule(
        (" passed", " failed", " flaky", " skipped", " interrupted"),
        rf"  (?P<count>{N}) (?P<word>passed|failed|flaky|skipped|interrupted)(?: \([\w.]+\))?$",
        _playwright_count,
    ),
    Rule(("\n--- ",), r"--- (?P<result>PASS|FAIL|SKIP): \S+ \([\d.]+s\)", _go_test),
    Rule(
        ("\nok", "\nFAIL", "[no test files]", "\tcoverage: 0.0%"),
        r"(?:(?P<result>ok|FAIL)(?: *\t| {2,})|\?[ \t]+|\t)(?P<package>\S+)[ \t]+"
        r"(?(result)(?:[\d.]+s\b|\(cached\)|\[\w+ failed\]).*|(?:\[no test files\]|coverage: 0\.0% of statements)$)",
        _go_package,
    ),
    Rule(("test result: ",), rf"test result: (?:ok|FAILED)\. {N} passed; .*", _cargo),
    Rule(
        (" Finished ", " Running ", " Doc-tests "),
        r" +(?:Finished .* target\(s\)|Running (?:unittests )?\S+ \(.*\)$|Doc-tests \S+$)",
        _cargo_section,
    ),
    Rule(
        (" failure",),
        rf"{N} (?P<noun>example|run|test)s?, (?:{N} assertions?, )?{N} failures?(?:, {N} [a-z ]+)*(?:\d+ seconds?)?$",
        _total_first,
    ),
    Rule(
        ("Tests run: ",),
        rf"(?:\[[A-Z]+\] )?Tests run: {N}, Failures: {N}, Errors: {N}, Skipped: {N}(?:, Flakes: {N})?$",
        _maven,
    ),
    _no_tests("maven", "[INFO] ", r"\[INFO\] (?:No tests to run|Tests are skipped)\.$"),
]
