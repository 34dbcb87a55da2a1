"""The reviewer's packet: a copy of the scenario, the plan and the captured files, and nothing else."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from attrs import frozen

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import json_bytes
from wicked_testing.evidence.manifest import hash_all_files
from wicked_testing.evidence.verify import changed_files
from wicked_testing.model.review import Quote
from wicked_testing.model.subject import Subject
from wicked_testing.model.text import one_line
from wicked_testing.pipeline.pending import Pending

REQUEST = "review-request.json"
# Hosts read these from every folder above their own.
_LEAKS = (".git", "AGENTS.md", "CLAUDE.md", "GEMINI.md")


@frozen
class Packet:
    path: str
    hashes: dict[str, str]

    @property
    def request(self) -> dict[str, Any]:
        request: dict[str, Any] = json.loads(Path(self.path, REQUEST).read_bytes())
        return request

    def changes(self) -> list[str]:
        """A file that the reviewer added is its own business."""
        if not Path(self.path).is_dir():
            return ["the reviewer's packet was removed"]
        return [change for change in changed_files(Path(self.path), self.hashes) if not change.endswith(" was added")]

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def make_packet(folder: Path, pending: Pending) -> Packet:
    packet = Path(tempfile.mkdtemp(prefix="wicked-review-", dir=_neutral_folder()))
    (packet / "artifacts").mkdir()
    for relative in ("scenario.md", "plan.json", *pending.quotable):
        if (folder / relative).is_file() and not (folder / relative).is_symlink():
            shutil.copyfile(folder / relative, packet / relative)
    run = pending.result
    request = {
        "scenario": run.scenario,
        "questions": [{"id": q.id, "text": q.text, "step": q.step} for q in pending.askable],
        "evidence": list(pending.quotable),
        "attested": [path for step in run.sections for path in step.attested],
        "steps": [
            {"number": step.number, "name": step.name, "commands": [block.code for block in step.blocks]}
            for step in run.sections
        ],
    }
    (packet / REQUEST).write_bytes(json_bytes(request))
    return Packet(str(packet), hash_all_files(packet))


def _neutral_folder() -> Path:
    for name in (tempfile.gettempdir(), "/tmp", "/var/tmp"):
        folder = Path(name).resolve()
        leaks = ((above / leak).exists() for above in (folder, *folder.parents) for leak in _LEAKS)
        if os.access(folder, os.W_OK) and not any(leaks):
            return folder
    message = "Every temporary folder lies inside a git repository or under a host's instruction file."
    raise WickedError("ERR_NO_ISOLATION", message, "Set TMPDIR to a folder that does not.")


def quote_problem(folder: Path, pending: Pending, packet: Packet | None, quote: Quote) -> str | None:
    """Looks in the run's own files, which the reviewer was not given."""
    relative = os.path.normpath(quote.file).removeprefix(f"{packet.path}/" if packet else "")
    if relative not in pending.quotable:
        return f"{one_line(quote.file)} is not among the evidence files"
    wanted, source = quote.text.strip(), partial(_chunks, folder / relative)
    try:
        found = _holds(Subject(relative, (source,), (folder / relative).stat().st_size).chunks(), wanted) or _holds(
            (chunk.decode("latin-1") for chunk in source()), wanted.encode(errors="replace").decode("latin-1")
        )
    except OSError:
        found = False
    return None if found else f"“{one_line(wanted, 60)}” is not in {relative}"


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 18), b"")


def _holds(chunks: Iterator[str], wanted: str) -> bool:
    tail = ""
    for chunk in chunks:
        if wanted in tail + chunk:
            return True
        tail = (tail + chunk)[-len(wanted) :]
    return False
