"""Follows the source through a command's runs: what each one tested, and which files are only its output."""

import time
from collections.abc import Collection, Set
from contextlib import AbstractContextManager
from typing import NamedTuple

from attrs import evolve

from wicked_testing.gate.content import Content, ContentReader
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import GONE
from wicked_testing.model.facts import RunFacts
from wicked_testing.source import kinds
from wicked_testing.source.fingerprint import find_differing
from wicked_testing.source.listing import Source
from wicked_testing.source.notices import Notices
from wicked_testing.source.stamps import Stamps

_MOST_NAMED = 100
_MANY_LOOKS = 5000  # at one file each. Fewer take less time than notices do.


class _Look(NamedTuple):
    content: Content
    stamps: Stamps


class SourceWatch:
    """One run's end is the next one's start, so that no change falls between them."""

    def __init__(self, ledger: Ledger, scenario_paths: Collection[str] = ()) -> None:
        self._ledger, self._runs = ledger, len(scenario_paths)
        self._reader = ContentReader(ledger, scenario_paths)
        self._notices = Notices(ledger.root)
        self.sources = self._reader.sources
        self._look: _Look | None = None

    def start(self) -> Content:
        """The source that the next run is made on."""
        return self._started().content

    def share_among(self, workers: int) -> None:
        """Call it before they are forked. They all start from one reading of the source."""
        self.start()
        self._notices.workers = workers

    def undone_edits(self) -> AbstractContextManager[set[str]]:
        return self._started().stamps.watch_for_undone_edits()

    def finish_run(self, name: str, facts: RunFacts, undone: Set[str] = frozenset()) -> RunFacts:
        """`facts` with what the run really tested."""
        tested, stamps = self._started()
        touched, changed = stamps.written(), set()
        if touched or stamps.may_hide_more():
            read_at, source = time.time_ns(), self.sources.read()
            changed = set(find_differing(tested.source.files, source.files))
            self._learn_outputs(tested, source, changed, name, touched)
            self._look = self._look_at(source, read_at)
            if outputs := self._look.content.outputs & (changed | touched) - tested.outputs:
                tested = tested.without(outputs)
        else:
            self._learn_outputs(tested, tested.source, changed, name, touched)
        during = sorted(tested.counting(changed | undone, facts.inputs))
        fingerprint = tested.fingerprint(facts.inputs)
        facts = evolve(facts, source_fingerprint=fingerprint, changed_during=tuple(during[:_MOST_NAMED]))
        self.sources.keep_listing(fingerprint, tested.files(facts.inputs), facts.inputs)
        return facts

    def stop(self) -> None:
        """Take what has changed since the last look for output, where it can be."""
        look, self._look = self._look, None
        if look and (look.stamps.may_hide_more() or look.stamps.written()):
            source = self.sources.read()
            self._learn_outputs(look.content, source, find_differing(look.content.source.files, source.files))
        self.close()

    def close(self) -> None:
        self._notices.close()

    def _started(self) -> _Look:
        if not self._look:
            read_at = time.time_ns()
            self._look = self._look_at(self.sources.read(), read_at)
        return self._look

    def _look_at(self, source: Source, read_at: int) -> _Look:
        notices = self._notices if len(source.files) * self._runs >= _MANY_LOOKS else None
        return _Look(self._reader.content_of(source), Stamps(self._ledger.root, source.files, read_at, notices))

    def _learn_outputs(
        self, before: Content, after: Source, changed: Collection[str], name: str = "", touched: Set[str] = frozenset()
    ) -> None:
        """A tracked file is never an output. One that might be code is, once two runs in a row have written it."""
        with self._ledger.exclusive():
            rewritten = self.sources.recall("rewritten")
            last_time = rewritten.pop(name, {})
            outputs, unsure = {}, {}
            for path in {*changed, *touched}:
                if _is_tracked(path, before.source) or _is_tracked(path, after):
                    continue
                again = last_time.get(path) == before.source.files.get(path, GONE)
                if again or path in before.outputs or (path in changed and _is_plain_output(path, before.source)):
                    outputs[path] = after.files.get(path, GONE)
                elif path in changed:
                    unsure[path] = after.files.get(path, GONE)
            if name and (last_time or unsure):
                self.sources.remember("rewritten", rewritten | ({name: unsure} if unsure else {}))
            if outputs:
                kept = {p: c for p, c in self.sources.recall("written").items() if p in after.untracked}
                self.sources.remember("written", kept | outputs)


def _is_tracked(path: str, source: Source) -> bool:
    return path in source.files and path not in source.untracked


def _is_plain_output(path: str, before: Source) -> bool:
    if kinds.looks_like_output(path):
        return True
    if path in before.files:
        return False  # It was there to be read.
    could_be_tested = kinds.is_code(path) or kinds.is_settings(path) or kinds.belongs_to_tests(path)
    return kinds.is_env_file(path) or not could_be_tested
