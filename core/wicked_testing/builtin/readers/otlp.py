"""OpenTelemetry traces as OTLP JSON: one request, or one on each line."""

import re
from collections.abc import Iterator
from typing import Any

from wicked_testing.api import Finding, Report, ReportFile, hookimpl, shorten

Json = dict[str, Any]

_RESOURCES = ("resourceSpans", "resource_spans")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_FRAME = re.compile(r'File "([^"]+)", line (\d+)')


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    requests = [part for each in file.documents for part in (each if isinstance(each, list) else [each])]
    # The Collector can write metrics and logs to the same file.
    requests = [each for each in requests if isinstance(each, dict) and each.keys() & _RESOURCES]
    if not requests:
        return None
    resources = (resource for request in requests for resource in _first(request, *_RESOURCES) or ())
    listed = [span for each in resources for scope in _first(each, *_SCOPES) or () for span in scope.get("spans") or ()]
    # An export that is retried sends a span twice. The failed copy is the one kept.
    spans = {(_id(span, "trace"), _id(span, "span")): span for span in sorted(listed, key=_failed)}
    problems = [] if spans else ["it holds no spans"]
    if not all(all(key) for key in spans):
        problems.append("some spans have no trace id or no span id")
    parents = {key: _id(span, "parent") for key, span in spans.items()}
    orphans = [spans[key] for key, parent in parents.items() if parent and (key[0], parent) not in spans]
    errors = [span for span in spans.values() if _failed(span)]
    names = tuple(sorted({span.get("name", "") for span in spans.values()}))
    findings = [
        *(Finding("error", f"{_title(s)} failed{_reason(s)}", *_place(s), rule="error-span", rank=2) for s in errors),
        *(Finding("error", f"{_title(s)} has no parent in this file", *_place(s), rule="orphan-span") for s in orphans),
        *_unmarked([*spans.values()], {_id(span, "trace") for span in errors}),
    ]
    return Report(
        format="otlp",
        family="traces",
        measures={
            "spans": len(spans),
            "traces": len({trace for trace, _ in spans}),
            "error_spans": len(errors),
            "orphan_spans": len(orphans),
            "span_names": len(names),
        },
        findings=tuple(findings),
        problems=tuple(problems),
        names=names,
    )


def _first(owner: Json, *keys: str) -> Any:
    return next((owner[key] for key in keys if key in owner), None)


def _id(span: Json, kind: str) -> str:
    keys = ("parentSpanId", "parent_span_id") if kind == "parent" else (f"{kind}Id", f"{kind}_id")
    text = str(_first(span, *keys) or "")
    # Hex has no case, and all zeros means none.
    return "" if not text.strip("0") else text if text.endswith("=") else text.lower()


def _failed(span: Json) -> bool:
    return str((span.get("status") or {}).get("code")).upper() in ("2", "STATUS_CODE_ERROR", "ERROR")


def _attributes(owner: Json) -> dict[str, str]:
    return {
        each["key"]: str(value)
        for each in owner.get("attributes") or ()
        for value in (each.get("value") or {}).values()
    }


def _title(span: Json) -> str:
    return f"The span {shorten(span.get('name', ''), 100)!r} of trace {_id(span, 'trace')}"


def _reason(span: Json) -> str:
    message = span["status"].get("message")
    return f": {shorten(' '.join(message.split()), 200)}" if message else ""


def _place(span: Json) -> tuple[str | None, int | None]:
    for event in span.get("events") or ():
        frames = _FRAME.findall(_attributes(event).get("exception.stacktrace", ""))
        if own := [frame for frame in frames if "-packages" not in frame[0]]:
            return own[-1][0], int(own[-1][1])
    attributes = _attributes(span)
    line = _first(attributes, "code.line.number", "code.lineno") or ""
    return _first(attributes, "code.file.path", "code.filepath"), int(line) if line.isdecimal() else None


def _unmarked(spans: list[Json], failed_traces: set[str]) -> Iterator[Finding]:
    """An unset status is not OK. It is worst when nothing else in the trace shows the failure."""
    for span in spans:
        code = _first(_attributes(span), "http.response.status_code", "http.status_code") or ""
        if re.fullmatch(r"5\d\d", code) and not _failed(span):
            message = f"{_title(span)} has HTTP status {code}, but is not marked as an error"
            shown = _id(span, "trace") in failed_traces
            yield Finding("warning" if shown else "error", message, *_place(span), rule="unmarked-error", rank=1)
