"""A Chaos Toolkit journal. Its own `status` says only that the experiment reached its end."""

from collections.abc import Iterator
from typing import Any

from wicked_testing.api import Finding, Report, ReportFile, hookimpl

Json = dict[str, Any]


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    journal = file.json
    if "steady_states" not in journal or not journal.keys() & {"chaoslib-version", "experiment"}:
        return None
    states = journal["steady_states"] or {}
    later = [("during", state) for state in states.get("during") or ()] + [("after", states.get("after"))]
    deviated = bool(journal.get("deviated")) or journal.get("status") == "deviated"
    deviated = deviated or any(state and not _held(state) for _, state in later)
    method, rollbacks = _played(journal.get("run")), _played(journal.get("rollbacks"))
    actions = [each for each in method if each["activity"].get("type") == "action"]
    findings = [
        *(f for when, state in [("before", states.get("before")), *later] for f in _unmet(when, state or {})),
        *_failures(actions, "action"),
        *_failures(rollbacks, "rollback"),
        *_failures([each for each in method if each["activity"].get("type") != "action"], "probe"),
    ]
    return Report(
        format="chaostoolkit",
        family="chaos",
        measures={
            "experiments": 1,
            "deviated": int(deviated),
            "actions": len(actions),
            "failed_actions": sum(bool(_failure(each)) for each in actions),
            "failed_rollbacks": sum(bool(_failure(each)) for each in rollbacks),
        },
        findings=tuple(dict.fromkeys(findings)),  # a continuous check repeats its failure
        problems=tuple(_problems(journal, deviated, len(actions), len(rollbacks))),
    )


def _played(activities: list[Json] | None) -> list[Json]:
    return [each for each in activities or () if each.get("status") != "skipped"]


def _held(state: Json) -> bool:
    return state.get("steady_state_met") is True and all(p.get("tolerance_met") for p in state.get("probes") or ())


def _failure(played: Json) -> str | None:
    """A process or a request is `succeeded` whatever it answered."""
    if played.get("status") != "succeeded":
        return f"its status is {played.get('status')}"
    kind, output = played["activity"].get("provider", {}).get("type"), played.get("output")
    status = output.get("status") if isinstance(output, dict) else None
    if kind == "process" and status:
        return f"its process exited with {status}"
    if kind == "http" and isinstance(status, int) and status >= 400:
        return f"its request got HTTP {status}"
    return None


def _failures(activities: list[Json], kind: str) -> Iterator[Finding]:
    for played in activities:
        if reason := _failure(played):
            message = f"The {kind} {played['activity'].get('name')!r} failed: {reason}"
            yield Finding("warning" if kind == "probe" else "error", message, rule=kind, rank=1)


def _unmet(when: str, state: Json) -> Iterator[Finding]:
    for probe in state.get("probes") or ():
        if not probe.get("tolerance_met"):
            what = "timed out or could not run" if probe.get("status") == "failed" else "was out of tolerance"
            message = f"The probe {probe['activity'].get('name')!r} {what} {when} the fault"
            yield Finding("error", message, rule="steady-state", rank=2)


def _problems(journal: Json, deviated: bool, actions: int, rollbacks: int) -> Iterator[str]:
    states, experiment = journal["steady_states"] or {}, journal.get("experiment") or {}
    status, unsteady = journal.get("status"), states.get("before") and not _held(states["before"])
    # `failed` is how it ends when a steady-state probe times out or raises: a result, and no interruption.
    if status not in ("completed", "deviated") and not (status == "failed" and (deviated or unsteady)):
        yield f"the experiment did not complete: its status is {status}"
    if experiment.get("dry") not in (None, False, "no-dry", "pause"):
        yield "it was a dry run"
    if unsteady:
        yield "the system was not steady before the fault"
        return  # The rest is then not run, which is no further problem.
    for when in ("before", "after"):
        if not (states.get(when) or {}).get("probes"):
            yield f"no steady state was checked {when} the fault"
    if not actions:
        yield "no action was run, so no fault was injected"
    elif rollbacks < len(experiment.get("rollbacks") or ()):
        yield f"only {rollbacks} of its {len(experiment['rollbacks'])} rollback(s) were run"
