"""Go's cover profile. Its measures count statements, so that they agree with `go test -cover`."""

import os
import re
from pathlib import Path

from wicked_testing.api import Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.coverage_report import Share, build_report

_MODE = re.compile(r"mode: (?:set|count|atomic)\s*$", re.M)
_BLOCK = re.compile(r"(.+):(\d{1,7})\.(\d+),(\d{1,7})\.(\d+) (\d+) (\d+)")
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.M)
# Whether each block ran. A block is its first line and column, its last line and column, and its statements.
_Blocks = dict[tuple[int, ...], bool]


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if not _MODE.match(file.head):
        return None
    files = _read_blocks(file)
    module, folder = _find_module(file.path)
    lines, shares = {}, []
    for name, blocks in files.items():
        in_module = module and name.startswith(f"{module}/")
        lines[folder + name.removeprefix(module) if in_module else name] = _expand(blocks)
        covered = sum(block[-1] for block, ran in blocks.items() if ran)
        shares.append(Share(covered, sum(block[-1] for block in blocks)))
    return build_report("gocover", shares, [], lines, notes=["Go counts statements, so they stand for lines."])


def _read_blocks(file: ReportFile) -> dict[str, _Blocks]:
    files: dict[str, _Blocks] = {}
    for number, line in enumerate(file.lines(), 1):
        if not line.strip() or _MODE.match(line):  # profiles are often joined
            continue
        found = _BLOCK.fullmatch(line.strip())
        if not found:
            raise ValueError(f"it is cut short or damaged: line {number} is not a block of a Go cover profile")
        *block, count = map(int, found.groups()[1:])
        # With -coverpkg, each package's tests list the same block again.
        blocks = files.setdefault(found[1], {})
        blocks[tuple(block)] = count > 0 or blocks.get(tuple(block), False)
    return files


def _expand(blocks: _Blocks) -> dict[int, bool]:
    lines: dict[int, bool] = {}
    for (first, _, last, _, statements), ran in blocks.items():
        if statements:
            for number in range(first, last + 1):
                lines[number] = ran or lines.get(number, False)
    return lines


def _find_module(report: Path | None) -> tuple[str, str]:
    """The name and folder of the module around the report. A profile names files by import path."""
    for folder in Path(os.path.normpath(report.absolute())).parents if report else ():
        if (folder / "go.mod").is_file():
            found = _MODULE.search((folder / "go.mod").read_text("utf-8", "replace"))
            return found[1] if found else "", folder.as_posix()
    return "", ""
