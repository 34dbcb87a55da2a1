"""axe-core's results: one page, or the CLI's array of them. The measures count rules on each page, not nodes."""

from collections.abc import Iterator
from typing import Any

from wicked_testing.api import Finding, Report, ReportFile, hookimpl, shorten

Json = dict[str, Any]

_IMPACTS = {"minor": 1, "moderate": 2, "serious": 3, "critical": 4}


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    pages = [page for each in file.documents for page in (each if isinstance(each, list) else [each])]
    if not any(map(_is_result, pages)):
        return None
    if not all(map(_is_result, pages)):
        raise ValueError("one of its pages has no axe results")
    violations = [rule for page in pages for rule in page["violations"]]
    incomplete = [rule for page in pages for rule in page.get("incomplete", ())]
    impacts = [_impact(rule) for rule in violations]
    measures = {
        "violations": len(violations),
        "critical": impacts.count("critical"),
        "serious": impacts.count("serious"),
        "violation_nodes": sum(len(rule.get("nodes", ())) for rule in violations),
    }
    if all("incomplete" in page for page in pages):
        measures |= {"incomplete": len(incomplete), "rules_crashed": sum(map(_crashed, incomplete))}
    if all("passes" in page for page in pages):
        measures["rules_run"] = sum(map(_rules_run, pages))
    blank = any(page.get("url") == "about:blank" for page in pages)
    return Report(
        format="axe",
        family="accessibility",
        measures=measures,
        findings=tuple(finding for page in pages for finding in _findings(page)),
        problems=tuple(problem for page in pages for problem in _problems(page)),
        notes=("A page's address is about:blank. Check that it had content when it was scanned.",) if blank else (),
    )


def _is_result(page: object) -> bool:
    marks = {"testEngine", "passes", "incomplete", "inapplicable"}
    return isinstance(page, dict) and isinstance(page.get("violations"), list) and bool(marks & page.keys())


def _rules_run(page: Json) -> int:
    """Those that met something to check. A rule can pass on one node and fail on another."""
    decided = [*page.get("passes", ()), *page["violations"]]
    return len({rule["id"] for rule in (*decided, *(r for r in page.get("incomplete", ()) if not _crashed(r)))})


def _checks(rule: Json) -> list[Json]:
    return [check for node in rule.get("nodes", ()) for key in ("any", "all", "none") for check in node.get(key, ())]


def _impact(rule: Json) -> str | None:
    for owners in ([rule], rule.get("nodes", ()), _checks(rule)):
        if known := [str(each["impact"]) for each in owners if each.get("impact") in _IMPACTS]:
            return max(known, key=_IMPACTS.__getitem__)
    return None


def _crashed(rule: Json) -> bool:
    return bool(rule.get("error") or rule.get("stack")) or any(c.get("id") == "error-occurred" for c in _checks(rule))


def _problems(page: Json) -> Iterator[str]:
    url = page.get("url") or "a page"
    if url.startswith(("chrome-error:", "about:neterror")):
        yield "the browser's error page was scanned: the page did not load"
    if not _rules_run(page):
        yield f"no rule is known to have run on {url}"
    if unrated := [rule["id"] for rule in page["violations"] if not _impact(rule)]:
        yield f"the impact of {', '.join(unrated)} on {url} is not known, and may be critical"


def _findings(page: Json) -> Iterator[Finding]:
    for key in ("violations", "incomplete"):
        for rule in page.get(key, ()):
            nodes, impact = rule.get("nodes", ()), _impact(rule)
            weight = _IMPACTS.get(impact or "serious", 0)
            rank = weight + len(nodes) / (len(nodes) + 1)
            targets = ", ".join(" ".join(map(str, node.get("target", ()))) for node in nodes[:3])
            more = f" and {len(nodes) - 3} more" if len(nodes) > 3 else ""
            title = rule.get("help") or rule["id"]
            message = title + (f", at {shorten(targets, 200)}{more}" if targets else "")
            place = {"file": page.get("url"), "rule": rule["id"], "rank": rank}
            if key == "violations":
                yield Finding("error" if weight >= 3 else "warning", f"{impact or 'unrated'}: {message}", **place)
            elif _crashed(rule):
                yield Finding("warning", f"Not checked, since the rule crashed: {title}", **place)
            else:
                yield Finding("note", f"Needs a person to check: {message}", **place)
