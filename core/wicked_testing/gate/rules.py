"""From statuses to the gate's answer."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from wicked_testing.gate import warnings
from wicked_testing.gate.objection import CHANGED_DURING, Objection, about_files
from wicked_testing.gate.order import Run
from wicked_testing.gate.scope import Item, hash_settings
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.ledger.config import CONFIG, parse_config
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.suites import read_suites
from wicked_testing.model.index import Record
from wicked_testing.model.result import verdict_of
from wicked_testing.model.text import one_line, plural
from wicked_testing.source.fingerprint import differing
from wicked_testing.source.git_hook import Outgoing, find_outgoing
from wicked_testing.source.globs import compile_glob


class Gate(NamedTuple):
    """The gate's answer."""

    passed: bool
    blockers: list[Objection]
    warnings: list[Objection]
    proven: list[str]
    unproven: list[Item]
    notes: list[Objection]  # they never block
    suites: int = 0  # how many of `proven` are suites
    subject: str = "the code as it is now"


def check_gate(ledger: Ledger, paths: Sequence[str] = (), allow_unreviewed: bool = False, strict: bool = False) -> Gate:
    """Is everything proven? It runs nothing. Inside a git hook, it judges what is being committed or pushed."""
    return judge(Statuses(ledger, paths), allow_unreviewed, strict)


def judge(statuses: Statuses, allow_unreviewed: bool, strict: bool, only: Collection[Item] | None = None) -> Gate:
    """With `only`, the answer is about those items alone."""
    outgoing = find_outgoing(statuses.ledger.root)
    if not outgoing:
        return _judge_content(statuses, allow_unreviewed, strict, only)
    on_disk = statuses.content
    for each in outgoing:
        statuses.content = statuses.reader.read_outgoing(each, on_disk.source)
        gate = _judge_content(statuses, allow_unreviewed, strict, only)._replace(subject=each.label)
        changed = differing(on_disk.source.files, statuses.content.source.files)
        # Definitions are read from the disk, so they must be the same there.
        redefined = [
            path for path in changed if path in on_disk.scenario_files and path in statuses.content.source.files
        ]
        redefined += [CONFIG] if _has_other_config(statuses.ledger, each) else []
        files = [*redefined, *on_disk.counting(changed, ())]
        if redefined or (files and not gate.passed):
            detail = f"{each.label} differs from the files on disk in {{}}. Add, commit or stash them, and prove that"
            gate = gate._replace(passed=False, blockers=[*gate.blockers, about_files(None, "stale", detail, files)])
        if not gate.passed:
            break
    return gate


def _has_other_config(ledger: Ledger, outgoing: Outgoing) -> bool:
    text = outgoing.read(CONFIG)
    if text is None:
        return False
    config = parse_config(text.encode(errors="replace"), f"{CONFIG}, in {outgoing.label},")
    declared = read_suites(ledger.config)
    same_suites = all(declared.get(name) == suite for name, suite in read_suites(config).items())
    return not same_suites or hash_settings(config) != hash_settings(ledger.config)


def _judge_content(statuses: Statuses, allow_unreviewed: bool, strict: bool, only: Collection[Item] | None) -> Gate:
    wanted = None if only is None else {(item.name, item.path) for item in only}
    found = [statuses.of(item) for item in statuses.scope.items if wanted is None or (item.name, item.path) in wanted]
    others = [statuses.of(item) for item in statuses.scope.others] if only is None else []
    objections = [(status.item, _blocker(statuses, status, allow_unreviewed)) for status in found]
    blockers = [objection for _, objection in objections if objection]
    blockers += [Objection(None, "tampered", problem) for problem in statuses.unreadable]
    if not statuses.scope.items:
        blockers.append(Objection(None, "never-run", "there is no scenario and no suite, so nothing is proven"))
    warned = list(warnings.find(statuses, found, others))
    return Gate(
        passed=not blockers and not (strict and warned),
        blockers=blockers,
        warnings=warned,
        proven=[item.name for item, objection in objections if not objection],
        unproven=[item for item, objection in objections if objection],
        notes=list(_notes(statuses, found, others)),
        suites=sum(item.kind == "suite" for item, objection in objections if not objection),
    )


def _blocker(statuses: Statuses, status: Status, allow_unreviewed: bool) -> Objection | None:
    item, run = status.item, status.run
    if item.problem or not run:
        return Objection(item.name, "never-run", item.problem or "it has never been run")
    if status.state == "tampered":
        return Objection(item.name, "tampered", "; ".join(status.problems[:5]))
    if status.state == "failed":
        return Objection(item.name, "failed", _describe_failure(statuses.ledger, status, run))
    if status.state == "stale":
        return _describe_staleness(statuses, status, run)
    if status.rejection:
        said = f"{status.rejection.id}: {one_line(status.rejection.reason, 300)}"
        return Objection(item.name, "unreviewed", f"a reviewer rejected it on this same source. {said}")
    if status.state == "unreviewed" and not allow_unreviewed:
        return Objection(item.name, "unreviewed", f"{plural(run.facts.unreviewed, 'question')} not reviewed")
    return None


def _describe_failure(ledger: Ledger, status: Status, run: Run) -> str:
    verdict: Record = next(reversed(ledger.list("verdicts", run_id=run.id)), {})
    said = f"{verdict.get('verdict', run.status)}. {one_line(str(verdict.get('reason') or ''), 300)}".strip()
    passes = [each for each in status.runs if each.passed]
    if passes and all(each.facts.checkout != run.facts.checkout for each in passes):
        return f"only a PASS in the same checkout, or a fix, replaces run {run.id[:8]} of this code, which is {said}"
    if any(run.facts.began < each.facts.ended for each in passes):
        return f"run {run.id[:8]}, made at the same time as its PASS, is {said}"
    return f"its last run is {said}"


def _describe_staleness(statuses: Statuses, status: Status, run: Run) -> Objection:
    item, verdict = status.item, verdict_of(run.status)
    if statuses.has_empty_inputs(item):
        return Objection(item.name, "stale", "its inputs match no file, so no edit could make it run again. Fix them")
    if run.pruned and run.passed:
        return Objection(item.name, "stale", "its evidence was pruned")
    if not run.facts.source_fingerprint:
        return Objection(item.name, "stale", "its run did not record the source")
    if run.facts.changed_during and run.passed:
        return about_files(item.name, "stale", CHANGED_DURING, run.facts.changed_during)
    files = statuses.content.changed_since(run.facts, item.inputs)
    definitions = []
    if run.facts.settings_sha256 != statuses.settings:
        definitions = [CONFIG]
    elif statuses.is_redefined(item, run) or statuses.is_moved(item, run):
        definitions = [item.path or CONFIG]
    if files or definitions:
        changed = list(dict.fromkeys([*definitions, *(files or ())]))
        return about_files(item.name, "stale", f"changed since its {verdict}: {{}}", changed)
    if files is None:
        return Objection(item.name, "stale", f"the source has changed since its {verdict}")
    return Objection(item.name, "stale", "it has not been run afresh")


def _notes(statuses: Statuses, found: Sequence[Status], others: Sequence[Status]) -> Iterator[Objection]:
    for item in (status.item for status in found):
        for pattern in item.inputs:
            if not pattern.startswith("!") and not any(map(compile_glob(pattern).match, statuses.content.source.files)):
                yield Objection(item.name, "inputs", f"{pattern} matches no file. Is it misspelt?")
    for status in others:
        run = status.run
        if run and status.current and not run.passed and not status.item.path and run.facts.kind != "suite":
            yield Objection(status.item.name, "failed", f"its last run, on this source, is {run.status}")
