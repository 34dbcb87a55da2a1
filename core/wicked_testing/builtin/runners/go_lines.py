"""Measures changed lines with `go test -cover`. That changes what go prints, so it takes a run of its own."""

import re
from pathlib import Path

from wicked_testing.api import LineReport, ReportFile, RunnerSetup, Subject, holds_code, merge_hits
from wicked_testing.builtin.readers import gocover
from wicked_testing.builtin.runners.binaries.go_binary import PROFILES, find_import_path
from wicked_testing.builtin.runners.binaries.launcher import read_text

# A program that a test builds or starts counts its lines elsewhere, if at all.
_STARTS_A_PROGRAM = re.compile(r'exec\.Command(?:Context)?\([^)]*(?:"go"|os\.Args\[0\])|os\.Executable\(|testscript\.')


def choose_cover_flags(setup: RunnerSetup) -> list[str]:
    files = _list_watched(setup)
    if not files or not (setup.watch and setup.watch.own_run):
        return []
    (setup.scratch / PROFILES).mkdir()
    packages = ",".join(sorted({name.rpartition("/")[0] for name in files.values()}))
    return [f"-coverpkg={packages}", f"'-coverprofile={setup.scratch / PROFILES / 'all'}'"]


def read_lines(setup: RunnerSetup) -> LineReport | None:
    files = _list_watched(setup)
    if not files or not setup.watch:
        return None
    if not setup.watch.own_run:
        has_tested = (setup.scratch / f"{PROFILES}-wanted").exists()
        may_have_run = has_tested or re.search(r"\bgo (?:run|build|install|test)\b", setup.code)
        return LineReport(unsure=frozenset(files), needs_own_run=has_tested) if may_have_run else None
    reports = (
        gocover.wicked_read(ReportFile(Subject.of(read_text(path)))) for path in (setup.scratch / PROFILES).iterdir()
    )
    covered = merge_hits(report.lines for report in reports if report)
    hits = {}
    for path, name in files.items():
        texts = read_text(setup.root / path).split("\n")
        if name in covered or not any(text.startswith("func ") for text in texts):
            counted = covered.get(name, {})
            hits[path] = {n: counted[n] for n in setup.watch.lines[path] if n in counted and holds_code(texts[n - 1])}
    tests = (read_text(path) for path in setup.root.rglob("*_test.go"))
    return LineReport(hits, frozenset(files if any(map(_STARTS_A_PROGRAM.search, tests)) else ()))


def _list_watched(setup: RunnerSetup) -> dict[str, str]:
    """The name that a profile gives to each watched file of Go."""
    paths = [path for path in (setup.watch.lines if setup.watch else ()) if path.endswith(".go")]
    packages = {path: find_import_path(str((setup.root / path).parent)) for path in paths}
    return {path: f"{package}/{Path(path).name}" for path, package in packages.items() if package}
