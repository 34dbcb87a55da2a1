"""HTML: one page that needs no server."""

from collections.abc import Sequence
from pathlib import Path

from wicked_testing.api import Gate, RunResult, hookimpl


@hookimpl
def wicked_report(runs: Sequence[RunResult], root: Path | None, gate: Gate | None) -> str:
    # `doctor` loads every plugin, and should not pay for the ledger and Jinja.
    from wicked_testing.builtin.reporters.html.contents import build_contents
    from wicked_testing.builtin.reporters.html.history import read_history
    from wicked_testing.builtin.reporters.html.page import render

    return render(build_contents(read_history(runs, root, whole=gate is not None), gate))
