"""Which files count as the code that a run is about."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from wicked_testing.gate.outlines import find_operand_problem
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import GONE, Sources
from wicked_testing.model.facts import RunFacts
from wicked_testing.scenario.files import DEFAULT_FOLDER, is_in_default_folder
from wicked_testing.source import kinds
from wicked_testing.source.fingerprint import find_differing, fingerprint
from wicked_testing.source.git_hook import Outgoing
from wicked_testing.source.globs import Globs
from wicked_testing.source.listing import Listing, Source
from wicked_testing.source.own_output import find_own_output

Patterns = tuple[str, ...]


class Content:
    """The source at one moment. Scenario files do not count, since each run has its own scenario's hash."""

    def __init__(self, source: Source, sources: Sources, scenario_files: set[str], outputs: set[str]) -> None:
        self.source, self.outputs, self.scenario_files = source, outputs, scenario_files
        self._sources = sources
        self._files: dict[Patterns, Listing] = {}
        self._changes: dict[tuple[str, Patterns], list[str] | None] = {}
        self._fingerprints: dict[Patterns, str] = {}

    def counting(self, paths: Collection[str], inputs: Patterns) -> list[str]:
        """Those of `paths` that count for a scenario with these inputs."""
        left_out = self._not_counting(paths, inputs)
        return [path for path in paths if path not in left_out]

    def _not_counting(self, paths: Collection[str], inputs: Patterns) -> set[str]:
        found = (self.outputs if inputs else self.outputs | self.scenario_files).intersection(paths)
        found.update(filter(kinds.is_task_list, paths))
        if self._sources.not_source:
            found.update(filter(self._sources.not_source.match, paths))
        if inputs:
            globs = Globs(inputs)
            found.update(path for path in paths if not globs.match(path) and not self._is_local_settings(path))
        return found

    def project_files(self) -> Listing:
        """All that a commit of this work would hold: no outputs, caches or local settings."""
        untracked = self.source.untracked
        beside = {
            path for path in untracked if path in self.outputs or kinds.is_env_file(path) or kinds.is_tool_state(path)
        }
        return (
            {path: each for path, each in self.source.files.items() if path not in beside}
            if beside
            else self.source.files
        )

    def without(self, outputs: set[str]) -> "Content":
        return Content(self.source, self._sources, self.scenario_files, self.outputs | outputs)

    def files(self, inputs: Patterns = ()) -> Listing:
        if inputs not in self._files:
            self._files[inputs] = files = dict(self.source.files)
            for path in self._not_counting(self.source.files, inputs):
                del files[path]
        return self._files[inputs]

    def fingerprint(self, inputs: Patterns = ()) -> str:
        if inputs not in self._fingerprints:
            self._fingerprints[inputs] = fingerprint(self.files(inputs))
        return self._fingerprints[inputs]

    def changed_since(self, facts: RunFacts, inputs: Patterns) -> list[str] | None:
        """The files in which a run's source differs from this. None when it differs and they are not known."""
        if facts.source_fingerprint == self.fingerprint(inputs):
            return []
        key = facts.source_fingerprint, inputs
        if key not in self._changes:
            self._changes[key] = self._compare(facts, inputs)
        return self._changes[key]

    def _compare(self, facts: RunFacts, inputs: Patterns) -> list[str] | None:
        then = self._sources.listing(facts.source_fingerprint)
        if then is None:
            return self.counting(self._sources.changed_in_git(facts.commit), inputs) or None
        # A file that counted then may have turned out to be an output or a scenario.
        return self.counting(find_differing(then, self.files(inputs)), inputs)

    def _is_local_settings(self, path: str) -> bool:
        """Nobody thinks of the project's .env when listing inputs."""
        return "/" not in path and kinds.is_env_file(path) and path in self.source.untracked


class ContentReader:
    """Reads the source, and works out which of its files count."""

    def __init__(self, ledger: Ledger, scenario_paths: Iterable[str] = ()) -> None:
        self._ledger = ledger
        self.sources = Sources(ledger)
        self._scenario_files = {*scenario_paths, *self.sources.scenario_paths, f"{DEFAULT_FOLDER}/README.md"}
        self._other_markdown: set[tuple[str, str]] = set()

    def read(self) -> Content:
        return self.content_of(self.sources.read())

    def read_outgoing(self, outgoing: Outgoing, on_disk: Source) -> Content:
        """What git is about to commit or push. A file that was not added is missing from it, unless it is no input."""
        files = outgoing.files()
        unadded = on_disk.untracked - files.keys()
        beside = {p for p in unadded if kinds.is_env_file(p) or kinds.is_document(p) or kinds.looks_like_output(p)}
        beside |= self._outputs(on_disk) & unadded
        files |= {path: on_disk.files[path] for path in beside}
        return self.content_of(Source(files, outgoing.commit or on_disk.commit, frozenset(beside)))

    def content_of(self, source: Source) -> Content:
        for path in set(filter(is_in_default_folder, source.files)) - self._scenario_files:
            if (path, source.files[path]) not in self._other_markdown:
                if self._is_scenario(path):
                    self._scenario_files.add(path)
                else:
                    self._other_markdown.add((path, source.files[path]))
        return Content(source, self.sources, self._scenario_files, self._outputs(source))

    def note_output(self, path: Path) -> None:
        """A file that we wrote for the user, such as a report, must not make the proofs that it shows stale."""
        name, source = os.path.relpath(path.resolve(), self._ledger.root), self.sources.read()
        if name in source.untracked:
            with self._ledger.exclusive():
                self.sources.remember("written", self.sources.recall("written") | {name: source.files[name]})

    def _outputs(self, source: Source) -> set[str]:
        """Untracked files that are as a run left them, and those that took our own output."""
        outputs = {
            path
            for path, content in self.sources.recall("written").items()
            if source.files.get(path, GONE) == content and (path in source.untracked or content == GONE)
        }
        logs = {path: inode for path, inode in self.sources.recall("logs").items() if self._inode(path) == inode}
        unknown = (path for path in source.untracked - outputs - logs.keys() if not kinds.is_code(path))
        logs |= find_own_output(self._ledger.root, unknown)
        self.sources.remember("logs", logs)
        return outputs | (logs.keys() & source.untracked)

    def _inode(self, path: str) -> int | None:
        with suppress(OSError):
            return (self._ledger.root / path).lstat().st_ino
        return None

    def _is_scenario(self, path: str) -> bool:
        """Other Markdown there, such as a baseline, is source."""
        from wicked_testing.scenario.selection import holds_scenario

        return holds_scenario(self._ledger.root / path, partial(find_operand_problem, self._ledger))
