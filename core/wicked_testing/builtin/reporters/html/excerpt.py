"""The parts of a long text that a page keeps: its start, its end, and what is around the failure."""

import mmap
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from wicked_testing.api import RunResult, printable

MOST_TEXT_BYTES = 16_000
_START, _END, _AROUND = 3_000, 5_000, 4_000
_MOST_CLUES = 10
# The surest first, since a noisy log says "error" in many places.
_SIGNS = (
    rb"AssertionError|Traceback \(most recent|panicked at|\bpanic: |\bnot ok \d|\bFAIL(?:ED|URE)?\b",
    rb"(?i)(?<!\b0 )(?<!\bno )(?:error|exception|fatal|fail(?:ed|ure)?)\b",
)
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")

Clues = Sequence[re.Pattern[bytes]]


def find_clues(run: RunResult) -> Clues:
    """What its output may say at the place where it went wrong."""
    if run.verdict == "PASS":
        return ()
    texts = [test.gist.removesuffix("…") or test.name for test in run.failed_tests[:_MOST_CLUES]]
    for step in run.sections:
        said = [check.expected for check in step.checks if check.status != "PASS"]
        said += (doubt.finding for doubt in step.doubts)
        texts += (quoted for text in said for quoted in re.findall("`([^`…]{4,})", text)[:1])
    exact = [re.escape(text.encode(errors="replace")) for text in dict.fromkeys(texts) if text]
    return [re.compile(pattern) for pattern in (*exact[:_MOST_CLUES], *_SIGNS)]


def excerpt(path: Path, clues: Clues) -> str | None:
    """None for a binary file."""
    with path.open("rb") as file:
        data = file.read(MOST_TEXT_BYTES + 1)
        if len(data) > MOST_TEXT_BYTES:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
                data = b"".join(_join(whole, _choose_spans(whole, clues)))
    if b"\0" in data and not path.name.endswith((".stdout.txt", ".stderr.txt")):
        return None
    return printable(re.sub(r"\r\n?", "\n", _TERMINAL_CODE.sub("", data.decode(errors="replace"))))


def _choose_spans(whole: mmap.mmap, clues: Clues) -> list[tuple[int, int]]:
    size, room = len(whole), MOST_TEXT_BYTES - _START - _END
    spans: list[tuple[int, int]] = []
    for clue in clues:
        found = clue.search(whole, _START, size - _END) if room else None
        if found and not any(start <= found.start() < end for start, end in spans):
            start = found.start() - _AROUND // 2
            spans.append((start, start + _AROUND))
            room -= _AROUND
    return sorted([(0, _START + room // 2), *spans, (size - _END - room // 2, size)])


def _join(whole: mmap.mmap, spans: list[tuple[int, int]]) -> Iterator[bytes]:
    done = 0
    for start, end in spans:
        if start > done:
            yield f"\n[… {start - done:,} bytes left out of this report …]\n".encode()
        yield whole[max(start, done) : end]
        done = max(done, end)
