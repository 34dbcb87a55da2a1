"""Mutants in the JSON format of Stryker's mutation-testing-elements, which its viewer and dashboard read."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wicked_testing import __version__
from wicked_testing.model.mutants import MutantStatus, PlantedMutant

_STATUSES: dict[MutantStatus, str] = {
    "caught": "Killed",
    "hung": "Timeout",
    "survived": "Survived",
    "unreached": "NoCoverage",
    "invalid": "CompileError",
    "untried": "Pending",
}
_LANGUAGES = {".py": "python", ".go": "go", ".rs": "rust"} | dict.fromkeys(
    (".ts", ".tsx", ".mts", ".cts"), "typescript"
)


def build_stryker_report(root: Path, planted: Sequence[PlantedMutant], mask: Callable[[str], str]) -> dict[str, Any]:
    sources = {each.file: (root / each.file).read_bytes() for each in planted}
    files: dict[str, Any] = {
        path: {
            "language": _LANGUAGES.get(Path(path).suffix, "javascript"),
            "source": mask(code.decode("utf-8-sig", "replace")),
            "mutants": [],
        }
        for path, code in sources.items()
    }
    for number, each in enumerate(planted, 1):
        code, mutant = sources[each.file], each.mutant
        entry = {
            "id": str(number),
            "mutatorName": mutant.kind,
            "replacement": mask(mutant.replacement),
            "location": {"start": _locate(code, mutant.start), "end": _locate(code, mutant.end)},
            "status": _STATUSES[each.status],
        }
        if each.caught_by:
            entry["statusReason"] = f"{each.caught_by} failed"
        files[each.file]["mutants"].append(entry)
    return {
        "schemaVersion": "2",
        "thresholds": {"high": 80, "low": 60},
        "framework": {"name": "wicked-testing", "version": __version__},
        "files": files,
    }


def _locate(code: bytes, offset: int) -> dict[str, int]:
    line = code[code.rfind(b"\n", 0, offset) + 1 : offset]
    return {"line": code.count(b"\n", 0, offset) + 1, "column": len(line.decode("utf-8-sig", "replace")) + 1}
