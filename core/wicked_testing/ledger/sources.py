"""The source fingerprint: one hash of the code that a run was made on, and the way back to its files."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import translate
from pathlib import Path
from typing import Any, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import writing
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record
from wicked_testing.source import git
from wicked_testing.source.listing import Listing, Memory, Source, read_source

# A change to one of these in mid-run is more likely someone's edit than the run's output.
_CODE = re.compile(
    r"\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|rb|php|c|h|cc|cpp|hpp|cs|swift|exs?|lua|pl|sh|bash|tf)$"
)
_LARGEST_DELTA = 500
_GONE = "gone"


class Snapshot(NamedTuple):
    fingerprint: str
    commit: str | None
    files: Listing  # those that count
    everything: Listing

    @property
    def facts(self) -> dict[str, Any]:
        return {"source_fingerprint": self.fingerprint, "commit": self.commit}


class Sources:
    """Scenario files do not count, since each run has its scenario's hash. Nor do files as runs wrote them."""

    def __init__(self, ledger: Ledger, scenario_paths: Iterable[str] = ()) -> None:
        self._ledger = ledger
        self._folder = ledger.folder / "local" / "sources"
        self._scenarios = {*scenario_paths, *(str(r.get("source_path")) for r in ledger.list("scenarios"))}
        patterns = [translate(str(glob)) for glob in ledger.config.get("not_source", [])]
        self._ignored = re.compile("|".join([r"(?i:scenarios/.*\.(?:md|markdown))\Z", *patterns]))
        self._written: Listing = self._read("written") or {}
        self._before: Snapshot | None = None

    def now(self) -> Snapshot:
        everything, commit = self._source()
        files = dict(everything)
        # Only these few can fail to count, and asking about each of 50,000 files would cost as much as git does.
        for path in {*self._scenarios, *self._written, *filter(self._ignored.match, everything)} & files.keys():
            if not self._counts(path, files[path]):
                del files[path]
        digest = hashlib.sha256("\0".join(sorted(map("\t".join, files.items()))).encode(errors="surrogateescape"))
        return Snapshot(digest.hexdigest(), commit, files, everything)

    def before_run(self) -> Snapshot:
        """The source that runs are made on, until `after_runs`."""
        if not self._before:
            self._before = self.now()
            self._keep(self._before)
        return self._before

    def after_runs(self) -> None:
        """What has changed since `before_run` is taken for the runs' output."""
        before, self._before = self._before, None
        if not before:
            return
        after = self._source().files
        changed = _differing(before.everything, after)
        if outputs := {p: after.get(p, _GONE) for p in changed if not (p in before.files and is_code(p))}:
            with self._ledger.exclusive():
                earlier = self._read("written") or {}
                self._written = {p: c for p, c in earlier.items() if after.get(p, _GONE) == c} | outputs
                self._write("written", self._written)

    def changed_since(self, run: Record, now: Snapshot) -> list[str] | None:
        """The files that make a run stale: none when it is fresh, None when it is stale and they are not known."""
        if run.get("source_fingerprint") == now.fingerprint:
            return []
        if (then := self._listing(run)) is None:
            return self._between_commits(run.get("commit")) or None
        return [path for path in _differing(then, now.files) if self._counts(path, now.everything.get(path, _GONE))]

    def changed_between(self, older: Record, newer: Record) -> list[str] | None:
        if older.get("source_fingerprint") and older["source_fingerprint"] == newer.get("source_fingerprint"):
            return []
        first, second = self._listing(older), self._listing(newer)
        if first is None or second is None:
            return self._between_commits(older.get("commit"), newer.get("commit")) or None
        return [path for path in _differing(first, second) if self._counts(path, "")]

    def forget_all_but(self, fingerprints: set[str]) -> None:
        kept = {name: self._read(name) or {} for name in fingerprints}
        needed = {
            *kept,
            *(stored.get("base") for stored in kept.values()),
            self._read("base"),
            "base",
            "written",
            "memory",
        }
        for path in self._folder.glob("*.json"):
            if path.stem not in needed:
                path.unlink(missing_ok=True)

    def _source(self) -> Source:
        memory = Memory(self._read("memory"))
        source = read_source(self._ledger.root, memory)
        if memory.used != memory.known:
            with self._ledger.exclusive(), suppress(WickedError):
                self._write("memory", memory.used)
        return source

    def _counts(self, path: str, content: str) -> bool:
        return path not in self._scenarios and self._written.get(path) != content and not self._ignored.match(path)

    def _between_commits(self, *commits: object) -> list[str]:
        """For runs from another machine, whose listings stayed there."""
        if not all(isinstance(commit, str) and re.fullmatch("[0-9a-f]{40,64}", commit) for commit in commits):
            return []
        names = git.answer(self._ledger.root, "diff", "--name-only", "-z", "--relative", *map(str, commits)) or ""
        return [p for p in names.split("\0") if p and self._counts(p, "") and not p.startswith(".wicked-testing/")]

    def _keep(self, snapshot: Snapshot) -> None:
        """As a difference from an earlier listing, since a large project's changes by a few files at a time."""
        with self._ledger.exclusive():
            if (self._folder / f"{snapshot.fingerprint}.json").exists():
                return
            base = self._read("base")
            earlier = self._listing({"source_fingerprint": base})
            delta = {path: snapshot.files.get(path, _GONE) for path in _differing(earlier or {}, snapshot.files)}
            if earlier is None or len(delta) > _LARGEST_DELTA:
                self._write(snapshot.fingerprint, {"files": snapshot.files})
                self._write("base", snapshot.fingerprint)
            else:
                self._write(snapshot.fingerprint, {"base": base, "files": delta})

    def _listing(self, run: Record) -> Listing | None:
        stored = self._read(run.get("source_fingerprint"))
        base = self._read(stored["base"]) if stored and "base" in stored else {"files": {}}
        if not stored or not base:
            return None
        return {path: content for path, content in (base["files"] | stored["files"]).items() if content != _GONE}

    def _read(self, name: object) -> Any:
        with suppress(OSError, ValueError):
            return json.loads((self._folder / f"{name}.json").read_bytes()) if str(name).isalnum() else None

    def _write(self, name: str, data: object) -> None:
        # Not synced: losing one loses only the names of changed files, or makes a proof stale.
        staged = self._ledger.local("sources") / "staged"
        with writing(staged):
            staged.write_text(json.dumps(data))
            staged.replace(Path(self._folder, f"{name}.json"))


def is_code(path: str) -> bool:
    return bool(_CODE.search(path))


def _differing(first: Listing, second: Listing) -> list[str]:
    return [] if first == second else sorted({path for path, _ in first.items() ^ second.items()})
