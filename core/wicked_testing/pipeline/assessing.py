"""`assess`: a specialist's analysis, recorded as a run."""

import hashlib
import json
import os
import shlex
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from wicked_testing.assess.judging import Assessed, Assessor
from wicked_testing.assess.reading import open_subject, refuse_if_large
from wicked_testing.assess.satisfies import build_evidence
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.evidence.stored import mask_fields
from wicked_testing.ledger.config import find_root, read_config
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import ensure_scenario
from wicked_testing.ledger.runs import start
from wicked_testing.model.result import CheckResult, RunResult, StepResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.subject import Subject
from wicked_testing.model.text import one_line, shorten
from wicked_testing.pipeline.file_checks import is_private, snapshot
from wicked_testing.pipeline.pending import Pending, finish
from wicked_testing.pipeline.session import Session
from wicked_testing.plugins.registry import Registry
from wicked_testing.runner.capture import Spool
from wicked_testing.source.kinds import is_code
from wicked_testing.verdict.rules import VerdictLimit

_NAMES = ("specialist", "file", "path", "rule", "severity", "status", "verdict")


def assess(
    specialist: str,
    paths: Sequence[str | Path] = (),
    *,
    root: str | Path = ".",
    require: Sequence[str] = (),
    options: Mapping[str, str] | None = None,
) -> Assessed:
    """A specialist's result under the project's gates, with nothing recorded. Paths start from `root`."""
    project = find_root(Path(root).resolve())
    assessor = Assessor(Registry(), specialist, require, options, read_config(project) if project else None)
    named = [open_subject(Path(root, path).absolute(), str(path)) for path in paths]
    return assessor.assess(Path(root).absolute(), named)


def record_assessment(ledger: Ledger, assessor: Assessor, paths: Sequence[str]) -> tuple[RunResult, dict[str, Any]]:
    """The run, and its assessment.json."""
    started, session = time.monotonic(), Session(ledger)
    secrets = session.secrets.copy()
    names = sorted({os.path.relpath(path, ledger.root) for path in paths})
    title = _title(shlex.join(["assess", assessor.name, *names]))
    source = session.watch.start().files()
    with closing(Spool()) as spool:
        assessed = assessor.assess(ledger.root, [_frozen(Path(path), spool) for path in paths])
        edited = _edited_after(assessed.reports, source, ledger.root)
        # Other gates make it another scenario, so that a loosened one shows as changed-to-pass.
        identity = Scenario(title, "", json.dumps([title, assessor.settings]), ())
        facts = evolve(
            session.facts_of(identity), kind="assessment", specialist=assessor.name, edited_after_report=edited
        )
        with start(ledger, ensure_scenario(ledger, title, "", "1.0", ""), facts) as live:
            evidence = EvidenceFolder(live.folder, secrets)
            kept = _keep(evidence, () if assessor.assessment.private else assessed.reports)
            details = _masked(build_evidence(assessor.name, assessed), secrets)
            evidence.write_json("assessment.json", details)
            duration_ms = round((time.monotonic() - started) * 1000)
            result = RunResult(
                run_id=live.id,
                scenario=title,
                scenario_path="",
                evidence_path=live.record["evidence_path"],
                started_at=live.record["started_at"],
                duration_ms=duration_ms,
                steps=(_step(assessor.name, assessed, kept, duration_ms),),
                notes=(*assessed.notes, *_provenance(assessed, edited)),
            )
            gaps = tuple(VerdictLimit("PARTIAL", secrets.mask(gap)) for gap in assessed.gaps)
            facts = session.watch.finish_run(live.record["scenario_id"], live.facts)
            return finish(live, Pending(mask_fields(result, secrets), gaps, facts=facts)), details


def _title(command: str) -> str:
    """Two long lists of paths that start alike must stay apart, or one's PASS would hide the other's FAIL."""
    digest = hashlib.sha256(command.encode(errors="replace")).hexdigest()[:8]
    return command if len(command) <= 160 else f"{shorten(command, 150)} {digest}"


def _frozen(path: Path, spool: Spool) -> Subject:
    """A copy, so that the evidence holds what was judged."""
    refuse_if_large(open_subject(path, str(path)))
    return snapshot(str(path), path.absolute(), spool)


def _keep(evidence: EvidenceFolder, reports: Sequence[Subject]) -> tuple[str, ...]:
    kept = {evidence.claim("step-1", Path(report.name).name): report for report in reports if not is_private(report)}
    evidence.write_subjects(kept)
    return ("assessment.json", *kept)


def _step(name: str, assessed: Assessed, evidence: tuple[str, ...], duration_ms: int) -> StepResult:
    checks = tuple(
        CheckResult(0, c.expected, c.status, c.expected, c.found, (), evidence[:50]) for c in assessed.checks
    )
    status = "PASS" if assessed.verdict == "PARTIAL" else assessed.verdict
    unmet = [f"expected {c.expected}, found {one_line(c.found, 300)}" for c in checks if c.status == status != "PASS"]
    return StepResult(1, name, "skill", 0, status, None, duration_ms, "; ".join(unmet[:3]), checks=checks)


def _edited_after(reports: Sequence[Subject], source: Iterable[str], root: Path) -> str | None:
    """A source file that is newer than a report, which may then not be about this code."""
    written = {report.path: report.path.stat().st_mtime_ns for report in reports if report.path}
    oldest = min(written.values(), default=None)
    for name in source if oldest else ():
        with suppress(OSError):
            if (root / name).lstat().st_mtime_ns > (oldest or 0) and is_code(name):
                return name
    return None


def _provenance(assessed: Assessed, edited: str | None) -> list[str]:
    if not assessed.reports:
        return []
    unseen = "The tool's run and exit code were not seen; SATISFIES in a scenario checks both."
    return [f"{edited} was edited after a report was written. {unseen}" if edited else unseen]


def _masked(data: Any, secrets: Secrets) -> Any:
    if isinstance(data, dict):
        return {key: value if key in _NAMES else _masked(value, secrets) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_masked(item, secrets) for item in data]
    return secrets.mask(data) if isinstance(data, str) else data
