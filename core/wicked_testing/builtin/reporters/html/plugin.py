"""HTML: one page that needs no server."""

from collections.abc import Sequence

from wicked_testing.api import RunResult, hookimpl

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Test report</title>
<ul>{% for run in runs %}<li>{{ run.verdict }} {{ run.scenario }}: {{ run.reason }}{% endfor %}</ul></html>
"""


@hookimpl
def wicked_report(runs: Sequence[RunResult]) -> str:
    from jinja2 import Template

    page: str = Template(_PAGE, autoescape=True).render(runs=runs)
    return page
