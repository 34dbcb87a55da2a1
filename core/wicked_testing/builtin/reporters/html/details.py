"""The steps, output and images of as many runs as fit."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from wicked_testing.api import AuditedRun, Record, RunResult, shorten
from wicked_testing.builtin.reporters.html.budget import IMAGES, STEPS, TEXTS, Budget, Pool
from wicked_testing.builtin.reporters.html.excerpt import MOST_TEXT_BYTES, Clues, excerpt, find_clues
from wicked_testing.builtin.reporters.html.files import image_url, is_image, list_files

_MOST_CHARACTERS = 8_000
# So that one run cannot use up the room of all the others.
_MOST_FILES = 200
_MOST_TEXT_BYTES_A_RUN = 400_000
_MOST_IMAGE_BYTES = 2_000_000
_SHOWN = (
    *("scenario_path", "reason", "sections", "questions", "answers", "criteria", "notes"),
    *("accepted", "reviewer", "isolation", "evidence_path", "tests", "failed_tests"),
)


def build_details(
    runs: Sequence[RunResult], evidence: Path | None, budget: Budget, pool: Pool, left_out: Counter[str]
) -> dict[str, Record]:
    """By run id. `runs` come most wanted first."""
    details: dict[str, Record] = {}
    folders: list[tuple[Path, list[Record], Clues]] = []
    for run in runs:
        detail = _detail(run)
        if not budget.take({run.run_id: detail}, STEPS):
            left_out["steps"] += 1
            continue
        details[run.run_id] = detail
        if evidence and isinstance(run, AuditedRun) and run.seal != "broken":
            sizes = list_files(evidence / run.run_id, run)
            files = _listed(run, sizes)
            # With room for the field that embedding adds to each file.
            if not budget.take([{**file, "image": 100_000} for file in files], STEPS):
                files = []
            detail |= {"files": files, "unlisted": len(sizes) - len(files)}
            left_out["texts"] += len(sizes) - len(files)
            folders.append((evidence / run.run_id, files, find_clues(run)))
    for folder, files, clues in folders:
        texts = [file for file in files if not is_image(file["path"])]
        left_out["texts"] += _embed_texts(folder, texts, clues, budget, pool)
    for folder, files, _ in folders:
        left_out["images"] += _embed_images(folder, [file for file in files if is_image(file["path"])], budget, pool)
    return details


def _detail(run: RunResult) -> Record:
    detail: Record = _lean({name: getattr(run, name) for name in _SHOWN})
    if isinstance(run, AuditedRun):
        detail["seal_notes"] = _lean(run.seal_notes[:20])
    return {**detail, "files": [], "unlisted": 0}


def _lean(value: Any) -> Any:
    """As JSON's types, with long text cut and without empty fields."""
    if isinstance(value, str):
        return shorten(value, _MOST_CHARACTERS)
    if isinstance(value, tuple):
        return [_lean(item) for item in value]
    if attrs.has(type(value)):
        value = attrs.asdict(value, recurse=False)
    if isinstance(value, dict):
        return {name: _lean(item) for name, item in value.items() if item or type(item) is int}
    return value


def _listed(run: RunResult, sizes: dict[str, int]) -> list[Record]:
    """The files of steps that did not pass come first, since the last may be left out."""
    urgent = tuple(f"artifacts/{step.label}." for step in run.sections if step.status != "PASS")
    names = sorted(sizes, key=lambda name: not name.startswith(urgent))[:_MOST_FILES]
    return [{"path": name, "bytes": sizes[name]} for name in names]


def _embed_texts(folder: Path, files: list[Record], clues: Clues, budget: Budget, pool: Pool) -> int:
    """Returns how many were left out."""
    room = _MOST_TEXT_BYTES_A_RUN
    for file in files:
        size = min(file["bytes"], MOST_TEXT_BYTES)
        with suppress(OSError):
            if size > room or not budget.has_room(size, TEXTS):
                continue
            if (text := excerpt(folder / file["path"], clues)) is None:
                file["binary"] = 1
            elif (place := pool.place(text, TEXTS)) is not None:
                file["text"], room = place, room - size
    return sum("text" not in file and "binary" not in file for file in files)


def _embed_images(folder: Path, files: list[Record], budget: Budget, pool: Pool) -> int:
    for file in files:
        with suppress(OSError):
            fits = file["bytes"] <= _MOST_IMAGE_BYTES and budget.has_room(file["bytes"], IMAGES)
            if fits and (place := pool.place(image_url(folder / file["path"]), IMAGES)) is not None:
                file["image"] = place
    return sum("image" not in file for file in files)
