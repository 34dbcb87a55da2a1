"""What a change did to the tests: their files, what supports them, and the runners' settings."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from wicked_testing.change.base import Base
from wicked_testing.change.test_texts import find_tests, has_focus, without_new_tests
from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import CONFIG, Config, parse_config
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.tests import TestPart
from wicked_testing.plugins.discovery import stamp_installation
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.scenario.files import is_in_default_folder
from wicked_testing.source import git, kinds
from wicked_testing.source.diff import LARGEST_TEXT, as_text, read_blobs
from wicked_testing.source.fingerprint import find_differing
from wicked_testing.source.listing import Listing, Source, read_commit

# test: holds tests. support: a helper, fixture or snapshot. settings: a runner's, or a script that starts one.
Kind = Literal["test", "support", "settings", "scenario"]

_WEAKENS = re.compile(
    r"(?i)skip|xfail|ignore|deselect|exclude|\btodo\b|autouse|pytest_[a-z]|TestMain|build +(?:ignore|!)"
)


class Edit(NamedTuple):
    """One changed file of the tests. A text is None where there is no such file, and empty when it is too large."""

    path: str
    kind: Kind
    old: str | None
    new: str | None
    part: TestPart | None = None  # for a file that holds code too

    @property
    def with_old_tests(self) -> str | None:
        """Today's file with the base's tests in it, when it is mixed."""
        return self.part(self.old or "", self.new) if self.part and self.new is not None else None

    @property
    def with_new_tests(self) -> str | None:
        return self.part(self.new or "", self.old) if self.part and self.old is not None else None

    @property
    def needs_a_run(self) -> bool:
        """False when it can only have added tests."""
        if self.old is None:
            text = self.new or ""
            if self.kind == "test":
                return has_focus(text) or bool(re.search(r"(?m)^func (?:TestMain|init)\(", text))
            return self.kind == "settings" or (
                self.kind == "support" and kinds.is_code(self.path) and bool(text.strip())
            )
        return self.kind != "test" or not self.new or _code_lines(self._rest) != _code_lines(self._before)

    @property
    def alters(self) -> bool:
        """True when it removes or alters lines of the base's tests, or adds some that could stop them running."""
        if not self.needs_a_run or self.old is None:
            return self.needs_a_run and (self.kind != "support" or bool(_WEAKENS.search(self.new or "")))
        if not self.new or not self.old or self.kind in ("settings", "scenario") or not kinds.is_code(self.path):
            return True
        before, rest = Counter(_code_lines(self._before)), Counter(_code_lines(self._rest))
        same_tests = [test.text for test in find_tests(self._rest)] == [test.text for test in find_tests(self._before)]
        return bool(before - rest) or not same_tests or self.may_stop_tests

    @property
    def may_stop_tests(self) -> bool:
        """By the look of the lines that it adds."""
        added = "\n".join(Counter(_code_lines(self._rest)) - Counter(_code_lines(self._before)))
        return has_focus(added) or bool(_WEAKENS.search(added))

    @property
    def _before(self) -> str:
        return self.with_old_tests or self.old or ""

    @property
    def _rest(self) -> str:
        return without_new_tests(self._before, self.new or "")


class Change:
    """From the base to `now`. `scenario_files` and `test_inputs` are files that only the project's definitions mark."""

    def __init__(
        self,
        root: Path,
        base: Base,
        source: Source,
        now: Listing,
        scenario_files: Collection[str] = (),
        sources: Sources | None = None,
    ) -> None:
        assert base.commit
        self.root, self.base, self.commit, self.now = root, base, base.commit, now
        self.then = read_commit(root, base.commit, near=source)
        self.files = find_differing(self.then, now)
        self.test_inputs: set[str] = set()
        self._scenario_files, self._sources = scenario_files, sources
        self._other_files: dict[str, list[str | None]] = {}  # the old and new content of those that may be code

    @cached_property
    def old_config(self) -> Config | None:
        """None when the base has none that can be read."""
        with suppress(git.GitError, WickedError):
            text = git.git(self.root, "cat-file", "blob", f"{self.commit}:./{CONFIG}")
            return parse_config(text.encode(errors="surrogateescape"), CONFIG)
        return None

    @cached_property
    def edits(self) -> list[Edit]:
        """With `sources`, the files that hold no such edit are remembered, which saves loading the runner plugins."""
        if not self.files:
            return []
        installation = stamp_installation()
        known = self._sources.recall("code").get(installation, {}) if self._sources else {}
        wanted = dict(self._classify(known))
        contents = [listing[path] for path in wanted for listing in (self.then, self.now) if path in listing]
        blobs = read_blobs(self.root, contents)
        found = []
        for path, (kind, part) in wanted.items():
            old = as_text(blobs.get(self.then[path], b"")) if path in self.then else None
            new = as_text(blobs.get(self.now[path]) or self._read(path)) if path in self.now else None
            edit = Edit(path, kind, old, new, part)
            # A mixed file that is gone, or that is the same about tests, is a change to the code alone.
            if not part or (new is not None and edit.with_old_tests != new):
                found.append(edit)
            elif kind == "support" and new is None and part(old or "", ""):
                found.append(edit._replace(part=None))  # A document is gone, with its examples.
        if self._sources and self._other_files:
            edited = {edit.path for edit in found}
            plain = {path: contents for path, contents in self._other_files.items() if path not in edited}
            self._sources.remember("code", {installation: plain})
        return found

    @property
    def code_files(self) -> list[str]:
        only_tests = {edit.path for edit in self.edits if not edit.part or edit.with_new_tests == edit.new}
        return [path for path in self.files if path not in only_tests and not kinds.is_document(path)]

    def _classify(self, known: Mapping[str, object]) -> Iterator[tuple[str, tuple[Kind, TestPart | None]]]:
        for path in self.files:
            name = posixpath.basename(path)
            if kinds.is_tool_state(path):
                continue
            if kinds.is_document(path) and path not in self._scenario_files:
                yield from self._as_mixed(path, known)
            elif (path in self._scenario_files and name != "README.md") or (
                is_in_default_folder(path) and path not in self.now
            ):
                yield path, ("scenario", None)
            elif kinds.is_test(path):
                yield path, ("test", None)
            elif kinds.is_test_settings(path):
                yield path, ("settings", None)
            elif path in self.test_inputs or kinds.belongs_to_tests(path):
                yield path, ("support", None)
            else:
                yield from self._as_mixed(path, known)

    def _as_mixed(self, path: str, known: Mapping[str, object]) -> Iterator[tuple[str, tuple[Kind, TestPart | None]]]:
        self._other_files[path] = contents = [self.then.get(path), self.now.get(path)]
        if known.get(path) != contents and (part := installed_runners().test_part_of(posixpath.basename(path))):
            is_prose = path.endswith((".md", ".rst", ".txt"))
            yield path, ("test" if path.endswith(".rs") else "support" if is_prose else "settings", part)

    def _read(self, path: str) -> bytes:
        with suppress(OSError):
            if (self.root / path).is_file() and (self.root / path).stat().st_size <= LARGEST_TEXT:
                return (self.root / path).read_bytes()
        return b""


def _code_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()]
