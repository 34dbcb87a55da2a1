"""Is everything proven on the code as it is now?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wicked_testing.ledger.audit import audit_run
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.runs import evidence_folder
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.index import Record
from wicked_testing.model.text import one_line, plural
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.filters import Known
from wicked_testing.oracle.trends import Trends
from wicked_testing.pipeline.scope import Item, Scope

_SAME_CODE = ("source_fingerprint", "scenario_sha256")
_MOST_RERUNS = 1000


class Objection(NamedTuple):
    scenario: str | None
    reason: str
    detail: str
    files: Sequence[str] = ()


class Gate(NamedTuple):
    passed: bool
    blockers: list[Objection]
    warnings: list[Objection]
    proven: list[str]
    unproven: list[Item]
    notes: list[Objection]  # of runs outside the scope; they never block


def check_gate(ledger: Ledger, paths: Sequence[str] = (), allow_unreviewed: bool = False, strict: bool = False) -> Gate:
    scope = Scope(ledger, paths)
    judge = _Judge(ledger, scope, allow_unreviewed)
    objections = [(item, list(judge.blockers(item))) for item in scope.items]
    blockers = [*(each for _, own in objections for each in own), *judge.unreadable()]
    if not scope.items:
        blockers.append(Objection(None, "never-run", "there is no scenario and no named capture, so nothing is proven"))
    warnings = list(judge.warnings())
    proven, unproven = [item.name for item, own in objections if not own], [item for item, own in objections if own]
    return Gate(not blockers and not (strict and warnings), blockers, warnings, proven, unproven, list(judge.notes()))


class _Judge:
    def __init__(self, ledger: Ledger, scope: Scope, allow_unreviewed: bool) -> None:
        self._ledger, self._scope, self._allow_unreviewed = ledger, scope, allow_unreviewed
        self._project = ledger.config["project"]
        self._sources = Sources(ledger, (item.path for item in scope.items))
        self._now = self._sources.now()

    def blockers(self, item: Item) -> Iterator[Objection]:
        run = item.run
        if item.problem or not run:
            yield Objection(item.name, "never-run", item.problem or "it has never been run")
        elif problems := audit_run(self._ledger, run)["problems"]:
            yield Objection(item.name, "tampered", "; ".join(problems[:5]))
        elif run["status"] != "passed":
            verdict: Record = next(reversed(self._ledger.list("verdicts", run_id=run["id"])), {})
            said = f"{verdict.get('verdict', run['status'])}. {one_line(str(verdict.get('reason') or ''), 300)}"
            yield Objection(item.name, "failed", f"its last run is {said}".strip())
        else:
            yield from self._staleness(item, run)
            if run.get("unreviewed") and (rejection := self._rejection(item.name, run)):
                yield Objection(item.name, "unreviewed", f"a reviewer rejected it on this same source. {rejection}")
            elif run.get("unreviewed") and not self._allow_unreviewed:
                yield Objection(item.name, "unreviewed", f"{plural(run['unreviewed'], 'question')} not reviewed")

    def _rejection(self, name: str, run: Record) -> str:
        """Running it again with no reviewer does not undo a reviewer's FAIL. Only another review does."""
        from wicked_testing.evidence.stored import read_result

        for other in self._earlier(name, run, _MOST_RERUNS):
            if not all(other.get(key) == run.get(key) for key in _SAME_CODE):
                continue
            if other["status"] == "passed" and not other.get("unreviewed"):
                break
            result = read_result(evidence_folder(self._ledger, other["id"])) if other["status"] == "failed" else None
            for answer in result.answers if result else ():
                if answer.verdict == "FAIL":
                    return f"{answer.id}: {one_line(answer.reason, 300)}"
        return ""

    def _earlier(self, name: str, run: Record, limit: int) -> Iterator[Record]:
        asked = {"project": self._project, "scenario": name, "until": run["started_at"], "limit": limit}
        return filter(None, (self._ledger.get("runs", row["id"]) for row in self._ledger.query("recent_runs", asked)))

    def notes(self) -> Iterator[Objection]:
        for name, run in self._scope.one_offs():
            if run["status"] != "passed" and run.get("source_fingerprint") == self._now.fingerprint:
                yield Objection(name, "failed", f"its last run, on this source, is {run['status']}")

    def _staleness(self, item: Item, run: Record) -> Iterator[Objection]:
        if run.get("pruned_at") or not run.get("source_fingerprint"):
            why = "its evidence was pruned" if run.get("pruned_at") else "its run did not record the source"
            yield Objection(item.name, "stale", why)
            return
        changed = self._sources.changed_since(run, self._now)
        edited = [item.path] if item.scenario and item.scenario.sha256 != run.get("scenario_sha256") else []
        if files := [*edited, *(changed or ())]:
            more = f" and {len(files) - 10} more" if len(files) > 10 else ""
            yield Objection(item.name, "stale", f"changed since its PASS: {', '.join(files[:10])}{more}", files[:1000])
        elif changed is None:
            yield Objection(item.name, "stale", "the source has changed since its PASS")

    def unreadable(self) -> Iterator[Objection]:
        """Such a record may be the FAIL that came last."""
        for table in ("runs", "verdicts"):
            for row in self._ledger.query("unreadable_records", {"table": table}):
                yield Objection(None, "tampered", f".wicked-testing/{table}/{row['id']}.json {row['problem']}")

    def warnings(self) -> Iterator[Objection]:
        runs = {item.name: item.run for item in self._scope.items if item.run}
        for row in self._ledger.query("mixed_outcomes", {"project": self._project}):
            run = runs.get(row["scenario_name"], {})
            if all(run.get(key) == row[key] for key in _SAME_CODE):
                detail = f"{row['passed']} passed and {row['failed']} failed on this same source"
                yield Objection(row["scenario_name"], "flaky", detail)
        for row in Trends(self._ledger, Filters(project=self._project), Known(self._ledger)).changed_to_pass():
            turned = self._ledger.get("runs", row["run_id"]) or {}
            if row["scenario_name"] in runs and self._sources.changed_since(turned, self._now) == []:
                detail = f"it went from {row['was']} to passed because the scenario changed, and the code did not"
                yield Objection(row["scenario_name"], "changed-to-pass", detail)
        for row in self._scope.gone():
            detail = f"{row['source_path']} no longer holds it, and its last run was {row['status']}"
            yield Objection(row["scenario_name"], "removed", detail)
        for name, run in runs.items():
            yield from self._fewer_tests(name, run)

    def _fewer_tests(self, name: str, run: Record) -> Iterator[Objection]:
        earlier = self._earlier(name, run, 5)
        before: Record = next(
            (other["tests"] for other in earlier if isinstance(other.get("tests"), dict) and other["tests"]), {}
        )
        now = run["tests"] if isinstance(run.get("tests"), dict) else {}
        pairs = [(f"the step “{step}”", before[step], now[step]) for step in before if step in now]
        if len(pairs) < len(before):  # A step was renamed or removed, or no longer runs tests.
            pairs = [("it", sum(before.values()), sum(now.values()))]
        for what, was, count in pairs:
            if count < was and run["status"] == "passed":
                yield Objection(name, "fewer-tests", f"{what} ran {plural(count, 'test')}, and {was} last time")
