"""SARIF 2.1.0, from linters and security scanners."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import unquote

from wicked_testing.api import Finding, Report, ReportFile, hookimpl, shorten
from wicked_testing.builtin.readers.sarif_secrets import is_secret, may_quote_secret

Json = dict[str, Any]

_LEVELS: dict[str, Literal["error", "warning", "note"]] = {
    "error": "error",
    "warning": "warning",
    "note": "note",
    "none": "note",
}
_COUNTS = ("findings", "errors", "warnings", "notes", "suppressed", "high_severity", "secrets")
_HIGH = 7
_SCORES = {"critical": 9.0, "high": 7.0, "medium": 4.0, "moderate": 4.0, "low": 1.0}


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    log = file.json
    runs = log.get("runs") or []
    has_tool = isinstance(runs, list) and any(isinstance(run, dict) and "tool" in run for run in runs)
    if not ("runs" in log and (has_tool or log.get("version") == "2.1.0" or "sarif" in str(log.get("$schema")))):
        return None
    if not str(log.get("version", "2.1")).startswith("2.1"):
        raise ValueError(f"it is SARIF {log['version']}, and only 2.1.0 is read")
    counts: Counter[str] = Counter(dict.fromkeys(_COUNTS, 0))
    findings: list[Finding] = []
    problems, notes = [] if runs else ["it holds no run"], []
    scopes = [_scope(run) for run in runs]
    for run, scope in zip(runs, scopes, strict=True):
        tool, active = run["tool"]["driver"].get("name", "the tool"), list(_results(run, counts))
        findings += active
        problems += _failures(run, tool)
        if scope == 0:
            problems.append(f"{tool} scanned no files")
        elif scope is None and not active:
            notes.append(f"{tool} does not say what it scanned: a scan of nothing, or of unparsed files, looks alike.")
        if warned := [text for level, text in _notifications(run) if level == "warning"]:
            notes.append(f"{tool} gave {len(warned)} warning(s) about its own run, such as: {warned[0]}")
    has_results = runs and all(isinstance(run.get("results"), list) for run in runs)
    measures: dict[str, float] = dict(counts) if has_results or findings else {}
    if runs and None not in scopes:
        measures["files_scanned"] = sum(scope or 0 for scope in scopes)
    return Report(
        format="sarif",
        family="findings",
        measures=measures,
        findings=tuple(findings),
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _results(run: Json, counts: Counter[str]) -> Iterator[Finding]:
    # Bandit leaves suppressed results out, and only counts them.
    totals = _bandit_metrics(run).get("_totals", {})
    counts["suppressed"] += totals.get("nosec", 0) + totals.get("skipped_tests", 0)
    rules = _Descriptors(run, "rules", "ruleConfigurationOverrides")
    for result in run.get("results") or ():
        if result.get("baselineState") == "absent" or result.get("kind") in ("pass", "notApplicable"):
            continue
        if {each.get("status") or "accepted" for each in result.get("suppressions") or ()} == {"accepted"}:
            counts["suppressed"] += 1
            continue
        reference = {"id": result.get("ruleId"), "index": result.get("ruleIndex"), **(result.get("rule") or {})}
        rule = rules.find(reference)
        level = result.get("level") or ("none" if result.get("kind") == "informational" else rules.level(rule))
        if level not in _LEVELS:
            raise ValueError(f"a result has the level {level!r}, which SARIF does not define")
        score = _score(result, rule)
        high = level == "error" if score is None else score >= _HIGH
        name, tool = str(reference["id"] or rule.get("id") or ""), str(run["tool"]["driver"].get("name"))
        secret = is_secret(tool, name, rule, _text(result, rule))
        counts.update({"findings": 1, f"{_LEVELS[level]}s": 1, "high_severity": int(high), "secrets": int(secret)})
        message = _safe_message(tool, result, rule, name)
        rank = max(score or 0, _HIGH * (high or secret))
        yield Finding("error" if high or secret else _LEVELS[level], message, *_place(run, result), name, rank)


class _Descriptors:
    """A run's rules, or its kinds of notification. CodeQL keeps them in the tool's extensions."""

    def __init__(self, run: Json, kind: str, overrides: str) -> None:
        self._components = [run["tool"]["driver"], *(run["tool"].get("extensions") or ())]
        self._kind = kind
        self._by_id = {each.get("id"): each for part in reversed(self._components) for each in part.get(kind) or ()}
        self._overridden = {
            self.find(override["descriptor"]).get("id"): override["configuration"].get("level")
            for invocation in run.get("invocations") or ()
            for override in invocation.get(overrides) or ()
        }

    def find(self, reference: Json) -> Json:
        component = self._components[0]
        if owner := reference.get("toolComponent"):
            keys = owner.keys() & {"guid", "name"}
            named = (part for part in self._components if any(part.get(key) == owner[key] for key in keys))
            component = _at(self._components[1:], owner.get("index")) or next(named, {})
        listed, name = component.get(self._kind) or (), reference.get("id") or ""
        found = _at(listed, reference.get("index"))
        if owner and not found:
            found = next((each for each in listed if each.get("id") == name), {})
        # "CA1/sub" is a part of the rule CA1.
        return found or self._by_id.get(name) or self._by_id.get(name.rpartition("/")[0]) or {}

    def level(self, descriptor: Json) -> str:
        overridden = self._overridden.get(descriptor["id"]) if descriptor.get("id") else None
        return overridden or (descriptor.get("defaultConfiguration") or {}).get("level") or "warning"


def _at(items: Any, index: object) -> Json:
    return items[index] if isinstance(index, int) and 0 <= index < len(items or ()) else {}


def _score(*owners: Json) -> float | None:
    for owner in owners:
        given = str((owner.get("properties") or {}).get("security-severity")).lower()
        try:
            if math.isfinite(score := _SCORES.get(given) or float(given)):
                return score
        except ValueError:
            continue
    return None


def _text(owner: Json, descriptor: Json) -> str:
    message = owner.get("message") or {}
    text = message.get("text") or (descriptor.get("messageStrings") or {}).get(message.get("id"), {}).get("text", "")
    for number, argument in enumerate(message.get("arguments") or ()):
        text = text.replace(f"{{{number}}}", str(argument))
    return str(text)


def _safe_message(tool: str, result: Json, rule: Json, name: str) -> str:
    """Scanners quote the secret that they found, so for those only the rule's fixed words are shown."""
    text, title = _text(result, rule), (rule.get("shortDescription") or {}).get("text") or rule.get("name")
    if may_quote_secret(tool, name, rule, text):
        return shorten(f"{title or name or 'A finding'} (the message is withheld: it may quote a secret)", 300)
    for location in result.get("locations") or ():
        region = (location.get("physicalLocation") or {}).get("region") or {}
        if len(snippet := ((region.get("snippet") or {}).get("text") or "").strip()) >= 8:
            text = text.replace(snippet, "…")
    return shorten(" ".join((text or title or name).split()), 300)


def _place(run: Json, owner: Json) -> tuple[str | None, int | None]:
    physical = _at(owner.get("locations"), 0).get("physicalLocation") or {}
    artifact = physical.get("artifactLocation") or {}
    uri = artifact.get("uri") or _at(run.get("artifacts"), artifact.get("index")).get("location", {}).get("uri")
    path = unquote(re.sub(r"^file:(?://(?:localhost)?)?(?:/(?=[A-Za-z]:))?", "", uri)) if uri else None
    return path, (physical.get("region") or {}).get("startLine")


def _notifications(run: Json) -> Iterator[tuple[str, str]]:
    kinds = _Descriptors(run, "notifications", "notificationConfigurationOverrides")
    for invocation in run.get("invocations") or ():
        for key in ("toolExecutionNotifications", "toolConfigurationNotifications"):
            for notification in invocation.get(key) or ():
                kind = kinds.find(notification.get("descriptor") or {})
                # A parser's complaint goes on to quote the source.
                text = _text(notification, kind).strip().partition("\n")[0] or kind.get("id", "no message")
                file, _ = _place(run, notification)
                yield notification.get("level") or kinds.level(kind), shorten(f"{file}: {text}" if file else text, 200)


def _failures(run: Json, tool: str) -> Iterator[str]:
    if not isinstance(run.get("results"), list):
        yield f"{tool} gave no list of results, which is not the same as an empty one"
    if any(invocation.get("executionSuccessful") is False for invocation in run.get("invocations") or ()):
        yield f"{tool} says that its run failed"
    if (run.get("externalPropertyFileReferences") or {}).get("results"):
        yield f"{tool} keeps results in other files, which are not read"
    if errors := [text for level, text in _notifications(run) if level == "error"]:
        yield f"{tool} met {len(errors)} error(s) while scanning: {'; '.join(errors[:3])}"


def _bandit_metrics(run: Json) -> Json:
    metrics = (run.get("properties") or {}).get("metrics")
    return metrics if isinstance(metrics, dict) and "_totals" in metrics else {}


def _scope(run: Json) -> int | None:
    """How many files it is known to have looked at."""
    if metrics := _bandit_metrics(run):
        return len(metrics) - 1
    sources = {"analysisTarget", "resultFile", "tracedFile", "added", "modified", "unmodified"}
    return sum(not each.get("roles") or bool(sources & {*each["roles"]}) for each in run.get("artifacts") or ()) or None
