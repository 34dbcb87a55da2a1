"""What `cargo test` prints."""

import re
from collections import Counter

from attrs import evolve

from wicked_testing.api import Console, ConsoleRule, Summary, TestOutcome, TestResult
from wicked_testing.builtin.runners.console.common import Match, N, before, counts_in

# A crate that did not compile has no report. Under a name of its own, it is not taken for a target that has one.
_BUILD = "cargo build"
_OUTCOMES: dict[str, TestOutcome] = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
_DOC_TEST = r"(.+ - .*?) ?\(line (\d+)\)"


def _begin(console: Console, match: Match) -> None:
    console.forget_tests("cargo")
    console.begin("cargo", match[0])


def _test(console: Console, match: Match) -> None:
    console.name_test("cargo", TestResult(match["name"], _OUTCOMES[match["result"]], message=match["reason"] or ""))


def _message(console: Console, match: Match) -> None:
    text = match.string[match.end() : match.end() + 4000]
    text = re.split(r"\n(?:---- |failures:|stack backtrace:|note: run with `RUST_BACKTRACE)", text)[0]
    console.opened[f"cargo message {len(console.summaries)} {match['name']}"] = text.strip()


def _not_compiled(console: Console, match: Match) -> None:
    console.fail("build", "cargo", match[0])
    errors = re.findall(r"\n(error(?:\[\w+\])?: .*)\n *--> (.*)", before(match, 1 << 15).rpartition(" Finished ")[2])
    message = f"{errors[0][1]}: {errors[0][0]}" if errors else match[0].strip()
    console.opened.setdefault(f"cargo broken {match['package']}", message)


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    broken = int("FAILED" in match[0] and not counts["failed"])
    passed = counts["passed"] + counts["measured"]
    console.summarise(Summary("cargo", match[0], passed, counts["failed"], counts["ignored"], broken, start=0))


def _section(console: Console, match: Match) -> None:
    if "Finished" in match[0]:
        console.pending["cargo starts"] += 1
    else:
        console.pending[f"cargo sections {console.pending['cargo starts']}"] += 1
        target = f"{match['crate']}/{match['source']}::" if match["crate"] else ""
        console.opened[f"cargo target {console.pending['cargo targets']}"] = target
        console.pending["cargo targets"] += 1


def finish(console: Console) -> None:
    """cargo announces its sections on stderr, so only now can the summaries be dealt out to its starts."""
    sections = [console.pending[f"cargo sections {start}"] for start in range(console.pending["cargo starts"] + 1)]
    starts = [start for start, count in enumerate(sections) for _ in range(count)]
    own = [index for index, summary in enumerate(console.summaries) if summary.runner == "cargo"]
    for number, index in enumerate(own):
        summary, target = console.summaries[index], ""
        if len(own) == len(starts):
            summary, target = summary._replace(start=starts[number]), console.opened[f"cargo target {number}"]
        console.summaries[index] = summary._replace(tests=_named_tests(console, index, target))
    for key, message in console.opened.items():
        if key.startswith("cargo broken "):
            broken = TestResult(key.removeprefix("cargo broken "), "failed", message=message, broken=True)
            line = f"error: could not compile `{broken.name}`"
            console.summaries.append(Summary(_BUILD, line, broken=1, tests=(broken,)))
    _number_doc_tests(console, own)


def _named_tests(console: Console, index: int, target: str) -> tuple[TestResult, ...]:
    """A binary's own report replaces these. Doc tests have none, nor has a binary under the user's own runner."""
    return tuple(
        evolve(
            test,
            name=test.name if " - " in test.name else target + test.name,
            message=console.opened.get(f"cargo message {index} {test.name}", test.message),
        )
        for test in console.summaries[index].tests
    )


def _number_doc_tests(console: Console, own: list[int]) -> None:
    """A line's number changes with any edit above it. The order of one item's examples does not."""
    found = (re.fullmatch(_DOC_TEST, test.name) for index in own for test in console.summaries[index].tests)
    seen: Counter[str] = Counter()
    names = {}
    for item, _, printed in sorted({(each[1], int(each[2]), each[0]) for each in found if each}):
        seen[item] += 1
        name = f"{item}(crate)" if item.endswith(" - ") else item
        names[printed] = name if seen[item] == 1 else f"{name} #{seen[item]}"
    for index in own if names else ():
        tests = tuple(evolve(test, name=names.get(test.name, test.name)) for test in console.summaries[index].tests)
        console.summaries[index] = console.summaries[index]._replace(tests=tests)


RULES = (
    ConsoleRule(("\nrunning ",), rf"running {N} tests?$", _begin),
    ConsoleRule(
        (" ... ok", " ... FAILED", " ... ignored"),
        r"test (?P<name>\S+|.{1,500}? \(line \d+\))(?: - (?:should panic|compile fail|compile))?"
        r" \.\.\. (?P<result>ok|FAILED|ignored)(?:, (?P<reason>.*))?$",
        _test,
    ),
    ConsoleRule((" stdout ----",), r"---- (?P<name>.+) stdout ----$", _message),
    ConsoleRule(("test result: ",), rf"test result: (?:ok|FAILED)\. {N} passed; .*", _totals),
    ConsoleRule(
        (" Finished ", " Running ", " Doc-tests "),
        r" +(?:Finished .* target\(s\)|Doc-tests \S+$"
        r"|Running (?:unittests )?(?P<source>\S+) \((?:.*/(?P<crate>\w+)-[0-9a-f]{16}|.*)\)$)",
        _section,
    ),
    ConsoleRule(("error: could not compile",), r"error: could not compile `?(?P<package>[^`\s]+).*", _not_compiled),
)
