"""Finds the reader for a report by its content."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.model.report import Report
from wicked_testing.model.report_file import ReportFile
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.registry import PluginError, Registry

LIMIT = 500 << 20
UNKNOWN = "unknown"  # the format of a file that no reader took
DAMAGED = "damaged"  # the family of a file that could not be read to its end
# Its lines may mix JSON and plain text, which every reader of JSON would call damaged.
_ASKED_FIRST = "gotest"


def open_subject(path: Path, name: str) -> Subject:
    def chunks() -> Iterator[bytes]:
        with path.open("rb") as file:
            while chunk := file.read(1 << 16):
                yield chunk

    if not path.is_file():
        return Subject(name, exists=path.exists(), path=path)
    return Subject(name, (chunks,), path.stat().st_size, path=path)


def refuse_if_large(subject: Subject) -> None:
    if subject.size > LIMIT:
        hint = "Split the run into shards, or keep the tests' output out of the report."
        raise WickedError("ERR_LIMIT", f"{subject.name} is larger than {LIMIT >> 20} MB.", hint)


def read_report(registry: Registry, subject: Subject) -> Report:
    refuse_if_large(subject)
    return evolve(_read(registry, subject), path=subject.name.removeprefix("file:"))


def _read(registry: Registry, subject: Subject) -> Report:
    if not subject.size or subject.cut:
        what = "it is not a file" if subject.path and subject.path.is_dir() else "it is empty"
        return _unread("there is no such file" if not subject.exists else "it was cut short" if subject.size else what)
    file, broken = ReportFile(subject), []
    names = sorted(registry.names("readers"), key=lambda name: registry.package("readers", name) != OUR_PACKAGE)
    for name in sorted(names, key=lambda name: name != _ASKED_FIRST):
        try:
            if report := registry.call("readers", name, "wicked_read", Report, file=file):
                return report
        except PluginError as error:
            cause = error.__cause__
            if isinstance(cause, ValueError | OSError) and registry.is_loaded("readers", name):
                return _unread(str(cause))
            # A reader that trips over a field has met a shape that it does not know.
            broken.append(f"the {name} reader failed on it: {type(cause).__name__}: {cause}")
    if broken:
        return _unread("; ".join(broken))
    try:
        codecs.getincrementaldecoder("utf-8")().decode(next(subject.parts[0](), b""))
    except UnicodeDecodeError:
        return _unread("it is not UTF-8 text. Save it as UTF-8: the > of Windows PowerShell writes UTF-16")
    return _unread(f"its format is not one of {', '.join(sorted(names))}", UNKNOWN)


def _unread(problem: str, family: str = DAMAGED) -> Report:
    return Report(format=UNKNOWN, family=family, problems=(problem,))
