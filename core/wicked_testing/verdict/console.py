"""Reads a block's output once, by the rules of every runner plugin."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain
from typing import IO

from wicked_testing.model.console import Console
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.verdict.doubts import failure_formats
from wicked_testing.verdict.doubts.scanning import scan

_SHORT = 1 << 12
_MOST_PREFIXES = 500
# Short output with none of these is no runner's, so no plugin is loaded for it.
_MAY_BE_A_RUNNERS = re.compile(
    r"(?i)test|pass|fail|\bok\b|err|skip|exception|warn|example|task|project|cache|make|problem|running|bail"
    r"|select|\d\.\.\d|%\]|\d \w+,"
)


@lru_cache(maxsize=2)
def read_console(output: Subject) -> Console:
    """The answer is shared, so it must not be changed."""
    if output.size <= _SHORT and not _MAY_BE_A_RUNNERS.search(output.text()):
        console = Console()
        scan(output.chunks(), failure_formats.RULES, console)
        return console
    console = _scan(output.chunks())
    if not console.prefixes:
        return console
    # The tasks of a monorepo print in turns, each line behind its task's name. Read each task's output whole.
    with ExitStack() as files:
        apart = _scan(_task_by_task(output, sorted(console.prefixes, key=len, reverse=True)[:_MOST_PREFIXES], files))
    apart.gaps += (gap for gap in console.gaps if gap.line.startswith(tuple(console.prefixes)))
    apart.packages |= console.prefixes
    return apart


def _scan(chunks: Iterable[str]) -> Console:
    console, runners = Console(), installed_runners()
    scan(chunks, (*runners.console_rules(), *failure_formats.RULES), console)
    runners.end_console(console)
    for runner in list(console.begun):
        console.leave_unfinished(runner)
    return console


def _task_by_task(output: Subject, prefixes: list[str], files: ExitStack) -> Iterator[str]:
    pattern = re.compile("|".join(re.escape(prefix.rstrip()) + "(?: |$)" for prefix in prefixes))
    tasks: dict[str, IO[str]] = {}
    for line in output.lines():
        found = pattern.match(line)
        task = found[0].rstrip() if found else ""
        if task not in tasks:
            tasks[task] = files.enter_context(_spool())
        tasks[task].write(line[found.end() if found else 0 :] + "\n")
    return chain.from_iterable(map(_read_back, tasks.values()))


def _spool() -> tempfile.SpooledTemporaryFile[str]:
    return tempfile.SpooledTemporaryFile(1 << 18, "w+", encoding="utf-8", errors="replace")


def _read_back(file: IO[str]) -> Iterator[str]:
    file.seek(0)
    while chunk := file.read(1 << 18):
        yield chunk
