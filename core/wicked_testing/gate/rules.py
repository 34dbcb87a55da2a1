"""From statuses to the gate's answer."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from wicked_testing.change.base import hold_anchor, move_anchor
from wicked_testing.gate import warnings
from wicked_testing.gate.against_base import AgainstBase
from wicked_testing.gate.objection import CHANGED_DURING, about_files, about_tests
from wicked_testing.gate.order import Run
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.scope import Item, hash_settings
from wicked_testing.gate.status import Status, Statuses
from wicked_testing.gate.strength import TestStrength
from wicked_testing.gate.summary import summarise_change
from wicked_testing.gate.weak_tests import find_weak_tests
from wicked_testing.ledger.config import CONFIG, parse_config
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.suites import read_suites
from wicked_testing.model.change import Waived
from wicked_testing.model.clock import timestamp
from wicked_testing.model.gate import Gate, Objection
from wicked_testing.model.index import Record
from wicked_testing.model.text import one_line, plural
from wicked_testing.model.verdicts import get_verdict
from wicked_testing.source.fingerprint import find_differing
from wicked_testing.source.git import answer
from wicked_testing.source.git_hook import Outgoing, find_outgoing
from wicked_testing.source.globs import compile_glob
from wicked_testing.source.listing import read_commit

_ABOUT_THE_CHANGE = ("old-tests-fail", "tests-dropped", "settings-loosened", "uncompared", "untested", "survivors")


class Part(NamedTuple):
    """Some of the items, for an answer about those alone."""

    items: Collection[Item]
    with_the_rest: bool  # what belongs to no item, such as the settings and what was removed


def check_gate(
    ledger: Ledger,
    paths: Sequence[str] = (),
    allow_unreviewed: bool = False,
    strict: bool = False,
    base: str | None = None,
) -> Gate:
    """Is everything proven? It runs nothing. Inside a git hook, it judges what is being committed or pushed."""
    return judge(Statuses(ledger, paths), allow_unreviewed, strict, base)


def read_promises(
    statuses: Statuses, base: str | None, part: Part | None = None, trusted: Collection[str] | None = None
) -> Promises:
    wanted = None if part is None else {(item.name, item.path) for item in part.items}
    found = [statuses.of(item) for item in statuses.scope.items if wanted is None or (item.name, item.path) in wanted]
    return Promises(AgainstBase(statuses, base), found, part.with_the_rest if part else statuses.is_whole, trusted)


def judge(
    statuses: Statuses,
    allow_unreviewed: bool = False,
    strict: bool = False,
    base: str | None = None,
    part: Part | None = None,
    trusted: Collection[str] | None = None,
    known: Promises | None = None,
) -> Gate:
    """With `trusted`, only the comparisons with those keys count. `known` was read just now, from the disk's files."""

    def judge_content(promises: Promises | None = None) -> Gate:
        promises = promises or read_promises(statuses, base, part, trusted)
        return _judge_content(promises, allow_unreviewed, strict, part is None)

    outgoing, on_disk = find_outgoing(statuses.ledger.root), statuses.content
    if not outgoing:
        return judge_content(known)
    for each in outgoing:
        statuses.content = statuses.reader.read_outgoing(each, on_disk.source)
        gate = judge_content()._replace(subject=each.label)
        changed = find_differing(on_disk.source.files, statuses.content.source.files)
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
    statuses.content = on_disk
    return gate


def _has_other_config(ledger: Ledger, outgoing: Outgoing) -> bool:
    text = outgoing.read(CONFIG)
    if text is None:
        return False
    config = parse_config(text.encode(errors="replace"), f"{CONFIG}, in {outgoing.label},")
    declared = read_suites(ledger.config)
    same_suites = all(declared.get(name) == suite for name, suite in read_suites(config).items())
    return not same_suites or hash_settings(config) != hash_settings(ledger.config)


def _judge_content(promises: Promises, allow_unreviewed: bool, strict: bool, whole: bool) -> Gate:
    against, statuses, found = promises.against, promises.against.statuses, promises.found
    others = [statuses.of(item) for item in statuses.scope.others] if whole else []
    own = [(status, find_blocker(promises, status, allow_unreviewed)) for status in found]
    of_the_change = promises.blockers(others)
    blockers = [*(objection for _, objection in own if objection), *of_the_change]
    blockers += [Objection(None, "tampered", problem) for problem in statuses.unreadable]
    if not statuses.scope.items:
        blockers.append(Objection(None, "never-run", "there is no scenario and no suite, so nothing is proven"))
    objected = {each.scenario for each in of_the_change}
    proven = [status.item for status, objection in own if not objection and status.item.name not in objected]
    explained = {*objected, *promises.compared, *(waiver.suite for waiver in promises.used)}
    warned = [
        each
        for each in warnings.find(statuses, found, others)
        if each.reason == "flaky" or each.scenario not in explained
    ]
    strength = TestStrength(promises, is_whole=whole and statuses.is_whole)
    change = summarise_change(strength)
    for objection in find_weak_tests(strength, change) if change else ():
        (blockers if objection.reason in strength.blocking else warned).append(objection)
    _follow_with_anchor(against, blockers, is_whole=whole and statuses.is_whole)
    return Gate(
        passed=not blockers and not (strict and warned),
        blockers=blockers,
        warnings=warned,
        proven=[item.name for item in proven],
        unproven=[status.item for status, objection in own if objection],
        notes=[*_notes(statuses, found, others), *promises.notes],
        suites=sum(item.kind == "suite" for item in proven),
        base=against.base.commit,
        base_label=against.base.label,
        waived=[Waived(waiver.id, waiver.reason, tuple(tests)) for waiver, tests in promises.used.items()],
        change=change,
        fails_on={status.item.name: status.fails_on for status in found if status.fails_on},
        cited=frozenset(promises.history.cited),
        commit=statuses.content.source.commit,
        branch=answer(statuses.ledger.root, "symbolic-ref", "--short", "-q", "HEAD"),
        judged_at=timestamp(),
    )


def _follow_with_anchor(against: AgainstBase, blockers: Sequence[Objection], is_whole: bool) -> None:
    change, sources = against.change, against.statuses.reader.sources
    head = against.statuses.content.source.commit
    if not (change and head and against.base.is_anchor):
        return
    if any(each.reason in _ABOUT_THE_CHANGE for each in blockers):
        hold_anchor(sources, change.commit)
    elif is_whole and not blockers:
        move_anchor(sources, head, change.then if head == change.commit else read_commit(change.root, head), change.now)


def find_blocker(promises: Promises, status: Status, allow_unreviewed: bool) -> Objection | None:
    statuses, item, run = promises.against.statuses, status.item, status.run
    if item.problem or not run:
        return Objection(item.name, "never-run", item.problem or "it has never been run")
    if status.state == "tampered":
        return Objection(item.name, "tampered", "; ".join(status.problems[:5]))
    if status.state == "failed":
        detail = _describe_failure(statuses.ledger, status, run)
        return (
            None
            if promises.excuses(status)
            else about_tests(item.name, "failed", detail, promises.failing_tests(status))
        )
    if status.state == "wrong-code":
        detail = (
            "its tests loaded {}, which is not this checkout's code. Install this checkout, as with `pip install -e .`"
        )
        return about_files(item.name, "wrong-code", detail, run.facts.elsewhere)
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
    item, verdict = status.item, get_verdict(run.status)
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
