"""What this checkout remembers of its source: the listings behind fingerprints, and which files runs wrote."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fnmatch import translate
from typing import Any, Literal

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors
from wicked_testing.ledger.config import FOLDER
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record
from wicked_testing.source import git
from wicked_testing.source.fingerprint import find_differing
from wicked_testing.source.listing import Listing, Memory, Source, read_source

GONE = "gone"
_LARGEST_DELTA = 500
_FINGERPRINT = re.compile(r"[0-9a-f]{64}")

# written: each output's content, as a run left it. logs: the inode of each file that took our own output.
# rewritten: for each scenario, the files that changed during its last run and might be code.
# anchor: the commit at which the gate was last open, for a branch with nothing else to be compared with.
# code: the changed files in which the runner plugins found no edit of tests.
Note = Literal["written", "logs", "rewritten", "anchor", "code"]


class Sources:
    """Nothing here is synced. Losing it loses the names of changed files, or makes a proof stale."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._folder = ledger.folder / "local" / "sources"
        self.scenario_paths = {path for each in ledger.list("scenarios") if (path := each.get("source_path"))}
        patterns = [translate(glob) for glob in ledger.config.get("not_source", [])]
        self.not_source = re.compile("|".join(patterns)) if patterns else None

    def read(self) -> Source:
        memory = Memory(self._read("memory"))
        source = read_source(self._ledger.root, memory, env_files=True)
        if memory.used != memory.known:
            self._write("memory", memory.used)
        return source

    def recall(self, note: Note) -> dict[str, Any]:
        found = self._read(note)
        return found if isinstance(found, dict) else {}

    def remember(self, note: Note, value: dict[str, Any]) -> None:
        if value != self.recall(note):
            self._write(note, value)

    def keep_listing(self, fingerprint: str, files: Listing, inputs: Sequence[str]) -> None:
        """As a difference from an earlier listing, since a large project's changes by a few files at a time."""
        pointer = "base" + (hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16] if inputs else "")
        with self._ledger.exclusive():
            if (self._folder / f"{fingerprint}.json").exists():
                return
            base = self._read(pointer)
            earlier = self.listing(base)
            delta = {path: files.get(path, GONE) for path in find_differing(earlier or {}, files)}
            if earlier is None or len(delta) > _LARGEST_DELTA:
                self._write(fingerprint, {"files": files})
                self._write(pointer, fingerprint)
            else:
                self._write(fingerprint, {"base": base, "files": delta})

    def listing(self, fingerprint: object) -> Listing | None:
        """None for a run of another checkout, whose listing stayed there."""
        stored = self._read(fingerprint)
        base = self._read(stored["base"]) if stored and "base" in stored else {"files": {}}
        if not stored or not base:
            return None
        return {path: content for path, content in (base["files"] | stored["files"]).items() if content != GONE}

    def changed_between(self, older: Record, newer: Record) -> list[str] | None:
        """The files that differ between two runs. None when they differ and the files are not known."""
        if older.get("source_fingerprint") and older["source_fingerprint"] == newer.get("source_fingerprint"):
            return []
        first, second = self.listing(older.get("source_fingerprint")), self.listing(newer.get("source_fingerprint"))
        if first is None or second is None:
            return self._only_source(self.changed_in_git(older.get("commit"), newer.get("commit"))) or None
        return self._only_source(find_differing(first, second))

    def changed_in_git(self, *commits: object) -> list[str]:
        """Between two commits, or between one and the work tree."""
        if not all(isinstance(commit, str) and re.fullmatch("[0-9a-f]{40,64}", commit) for commit in commits):
            return []
        names = git.answer(self._ledger.root, "diff", "--name-only", "-z", "--relative", *map(str, commits)) or ""
        return [path for path in names.split("\0") if path and not path.startswith(f"{FOLDER}/")]

    def forget_all_but(self, fingerprints: set[str]) -> None:
        bases = {self._read(path.stem) for path in self._folder.glob("base*.json")}
        needed = {*fingerprints, *bases, *((self._read(name) or {}).get("base") for name in fingerprints)}
        for path in self._folder.glob("*.json"):
            if _FINGERPRINT.fullmatch(path.stem) and path.stem not in needed:
                path.unlink(missing_ok=True)

    def _only_source(self, paths: Iterable[str]) -> list[str]:
        return [p for p in paths if p not in self.scenario_paths and not (self.not_source and self.not_source.match(p))]

    def _read(self, name: object) -> Any:
        with suppress(OSError, ValueError):
            return json.loads((self._folder / f"{name}.json").read_bytes()) if str(name).isalnum() else None

    def _write(self, name: str, data: object) -> None:
        with self._ledger.exclusive(), suppress(WickedError), explain_write_errors(self._folder):
            staged = self._ledger.local("sources") / "staged"
            staged.write_text(json.dumps(data))
            staged.replace(self._folder / f"{name}.json")
