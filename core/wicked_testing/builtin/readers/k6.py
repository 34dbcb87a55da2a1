"""k6's summary, from --summary-export or from handleSummary()."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wicked_testing.api import Finding, Report, ReportFile, hookimpl

Json = dict[str, Any]

_BUILT_IN = {"http_reqs", "http_req_duration", "http_req_failed", "iterations", "iteration_duration", "data_sent"}


class _Protocol(NamedTuple):
    name: str
    counter: str  # the metric whose count is the number of requests
    times: str


_OTHER_PROTOCOLS = (
    _Protocol("gRPC streams", "grpc_streams", "grpc_req_duration"),
    _Protocol("gRPC calls", "grpc_req_duration", "grpc_req_duration"),
    _Protocol("WebSocket connections", "ws_sessions", "ws_connecting"),
)


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    metrics = file.json.get("metrics")
    if not isinstance(metrics, dict) or not ("root_group" in file.json or _BUILT_IN & metrics.keys()):
        return None
    values = {name: metric.get("values", metric) for name, metric in metrics.items()}
    # Of http_req_failed, "passes" are the requests that did fail.
    failed = values.get("http_req_failed")
    judged = failed["passes"] + failed["fails"] if failed else 0
    requests = values["http_reqs"]["count"] if "http_reqs" in values else judged
    thresholds, checks = list(_failed_thresholds(metrics)), list(_failed_checks(file.json.get("root_group") or {}))
    counted = values["checks"]["fails"] if "checks" in values else 0
    measures = {
        "requests": requests,
        "thresholds_failed": len(thresholds),
        "checks_failed": max(counted, int(sum(check.rank for check in checks))),
        # k6 leaves out a counter that never counted.
        "dropped_iterations": values["dropped_iterations"]["count"] if "dropped_iterations" in values else 0,
    }
    if judged or not requests:
        measures["failures"] = failed["passes"] if failed else 0
    durations = values.get("http_req_duration", {}) if requests else {}
    other, notes = _find_other_protocol(values), []
    if other and requests:
        notes.append(f"Its requests, failures and times are those of HTTP, and leave {other.name} out.")
    elif other:
        durations = values.get(other.times, {})
        notes += _measure_other_protocol(other, values, measures)
    measures |= {f"p{rank}_ms": durations[f"p({rank})"] for rank in (95, 99) if f"p({rank})" in durations}
    if not all(type(value) in (int, float) and value >= 0 for value in measures.values()):
        raise ValueError("it is a k6 summary of a shape that is not known")
    findings = [*thresholds, *checks]
    if requests and (failures := measures.get("failures")):
        findings.append(Finding("warning", f"{failures} of {requests} requests failed", rule="http_req_failed"))
    if dropped := measures["dropped_iterations"]:
        message = f"{dropped} iteration(s) were dropped, so the load was lower than planned"
        findings.append(Finding("warning", message, rule="dropped_iterations"))
    if (requests or other) and "p95_ms" not in measures:
        notes.append("It has no p(95): add it to summaryTrendStats.")
    return Report(
        format="k6",
        family="load",
        measures=measures,
        findings=tuple(findings),
        problems=() if requests or other else ("no HTTP, gRPC or WebSocket request was made",),
        notes=tuple(notes),
    )


def _find_other_protocol(values: Json) -> _Protocol | None:
    for protocol in _OTHER_PROTOCOLS:
        # A metric that has a threshold is listed even when nothing was sent, with zeros.
        figures = values.get(protocol.counter, {}).values()
        if any(type(figure) in (int, float) and figure > 0 for figure in figures):
            return protocol
    return None


def _measure_other_protocol(protocol: _Protocol, values: Json, measures: dict[str, float]) -> list[str]:
    """Replaces the counts of HTTP in `measures`, and returns the notes that explain them."""
    del measures["requests"], measures["failures"]
    notes = []
    if count := values.get(protocol.counter, {}).get("count"):
        measures["requests"] = count
    else:
        notes.append(f"It does not count its {protocol.name}: add count to summaryTrendStats.")
    # k6 counts failed requests only for HTTP. For the others, only the script's checks can tell.
    checks = values.get("checks", {})
    if checks.get("passes") or checks.get("fails"):
        measures["failures"] = min(measures["checks_failed"], count or measures["checks_failed"])
        notes.append(f"Its requests are {protocol.name}, and each failed check counts as a failure.")
    else:
        notes.append(f"It does not say whether its {protocol.name} failed: add a check() of their status.")
    return notes


def _failed_thresholds(metrics: Json) -> Iterator[Finding]:
    for name, metric in metrics.items():
        for condition, outcome in (metric.get("thresholds") or {}).items():
            # The export's `true` means crossed; handleSummary's {"ok": true} means held.
            crossed = outcome if isinstance(outcome, bool) else None
            if isinstance(outcome, dict) and isinstance(outcome.get("ok"), bool):
                crossed = not outcome["ok"]
            if crossed is None:
                raise ValueError(f"the threshold {condition} on {name} has a shape that is not known")
            if crossed:
                yield Finding("error", f"The threshold {condition} on {name} failed", rule="threshold", rank=2**53)


def _failed_checks(group: Json) -> Iterator[Finding]:
    for check in _members(group.get("checks")):
        if fails := check["fails"]:
            name = (check.get("path") or check["name"]).removeprefix("::")
            message = f"The check {name!r} failed {fails} of {fails + check['passes']} times"
            yield Finding("error", message, rule="check", rank=fails)
    for inner in _members(group.get("groups")):
        yield from _failed_checks(inner)


def _members(listed: Json | list[Json] | None) -> list[Json]:
    return list(listed.values() if isinstance(listed, dict) else listed or ())
