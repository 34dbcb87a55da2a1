"""Where each scenario, named capture and assessment stands on the code as it is now."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.ledger.audit import audit_run
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.index import Record
from wicked_testing.model.result import RUN_STATUS
from wicked_testing.pipeline.scope import Item, Scope
from wicked_testing.plugins.operators import Operators
from wicked_testing.plugins.specialists import assessment_of
from wicked_testing.scenario.capture import captured

_VERDICTS = {status: verdict for verdict, status in RUN_STATUS.items()}


class Standing(NamedTuple):
    kind: Literal["scenario", "capture", "assessment"]
    name: str
    path: str = ""  # of a scenario's file
    specialists: tuple[str, ...] = ()  # an assessment's own, or those that SATISFIES names
    run_id: str | None = None  # None when it has never been run
    verdict: str = "INCONCLUSIVE"
    started_at: str = ""
    fresh: bool = False  # the run was made on this source
    intact: bool = False
    unreviewed: int = 0
    edited_after_report: str | None = None
    failed_before: bool = False  # an assessment that was FAIL earlier on this same source

    @property
    def proven(self) -> bool:
        return self.verdict == "PASS" and self.fresh and self.intact and not self.unreviewed


def standings(ledger: Ledger) -> list[Standing]:
    """One for each, from its latest run. A specialist has one for each set of paths that it was given."""
    scope = Scope(ledger, ())
    judge = _Judge(ledger, Sources(ledger, (item.path for item in scope.items)))
    return [*map(judge.item, scope.items), *judge.assessments()]


class _Judge:
    def __init__(self, ledger: Ledger, sources: Sources) -> None:
        self._ledger, self._sources, self._now = ledger, sources, sources.now()
        # Such a record may be the FAIL that came last, of anything.
        self._unreadable = any(ledger.query("unreadable_records", {"table": table}) for table in ("runs", "verdicts"))

    def item(self, item: Item) -> Standing:
        unrun = Standing("capture" if item.capture else "scenario", item.name, item.path, self._satisfied(item))
        if not item.run:
            return unrun
        standing = self._with_run(unrun, item.run)
        edited = item.scenario and item.scenario.sha256 != item.run.get("scenario_sha256")
        return standing._replace(fresh=False) if edited else standing

    def assessments(self) -> Iterator[Standing]:
        by_name: dict[str, list[Record]] = {}
        for row in self._ledger.query("latest_runs", {"project": self._ledger.config["project"]}):
            for run in () if row["source_path"] else self._ledger.list("runs", scenario_id=row["scenario_id"]):
                if run.get("specialist") and run["status"] != "running":
                    by_name.setdefault(row["scenario_name"], []).append(run)
        for name, runs in by_name.items():
            runs.sort(key=lambda run: str(run["started_at"]))
            # A later PASS on another branch must not hide a FAIL on this source.
            here = [run for run in runs if self._is_on_this_source(run)]
            run = (here or runs)[-1]
            yield self._with_run(Standing("assessment", name, "", (str(run["specialist"]),)), run)._replace(
                edited_after_report=run.get("edited_after_report"),
                failed_before=any(earlier["status"] == "failed" for earlier in here[:-1]),
            )

    def _with_run(self, standing: Standing, run: Record) -> Standing:
        return standing._replace(
            run_id=run["id"],
            verdict=_VERDICTS.get(run["status"], "INCONCLUSIVE"),
            started_at=str(run["started_at"]),
            # Pruning takes away the proof of a PASS, and excuses no FAIL.
            fresh=self._is_on_this_source(run) and not (run.get("pruned_at") and run["status"] == "passed"),
            intact=not self._unreadable and audit_run(self._ledger, run)["intact"],
            unreviewed=run.get("unreviewed") or 0,
        )

    def _is_on_this_source(self, run: Record) -> bool:
        return bool(run.get("source_fingerprint")) and self._sources.changed_since(run, self._now) == []

    def _satisfied(self, item: Item) -> tuple[str, ...]:
        scenario, names = item.scenario, set()
        if item.capture:
            flags = item.capture[: item.capture.index("--")] if "--" in item.capture else ()
            asserts = [flag.removeprefix("--assert=") for flag in flags if flag.startswith("--assert=")]
            with suppress(ValueError):
                scenario = captured(item.name, ["true"], asserts, [], ".", Operators(self._ledger.registry).problem)
        for check in (check for step in (scenario.steps if scenario else ()) for check in step.all_checks):
            if check.operator == "SATISFIES" and check.operands:
                with suppress(WickedError):
                    names.add(assessment_of(self._ledger.registry, check.operands[0].text)[0])
        return tuple(sorted(names))
