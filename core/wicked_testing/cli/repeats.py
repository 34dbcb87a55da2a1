"""What --repeat has shown."""

from collections.abc import Sequence
from typing import Any

from wicked_testing.cli.output import Reply
from wicked_testing.model.result import RunResult
from wicked_testing.model.statistics import failure_rate_bound
from wicked_testing.model.text import join_lines


def with_rates(reply: Reply, runs: Sequence[RunResult]) -> Reply:
    """Any verdict but PASS counts as a failure. Rates are in percent."""
    groups: dict[tuple[str, str], list[RunResult]] = {}
    for run in runs:
        groups.setdefault((run.scenario, run.scenario_path), []).append(run)
    rates: list[dict[str, Any]] = []
    for (name, _), group in groups.items():
        failures = sum(run.verdict != "PASS" for run in group)
        rate, bound = round(100 * failures / len(group), 1), failure_rate_bound(failures, len(group))
        rates.append(
            {"scenario": name, "runs": len(group), "failures": failures, "failure_rate": rate, "upper_bound": bound}
        )
    said = "{scenario}: {failures} of {runs} runs did not pass ({failure_rate}%). "
    said += "With 95% confidence, the true rate is at most {upper_bound}%."
    lines = join_lines(said.format(**rate) for rate in rates)
    return reply._replace(data={**reply.data, "repeats": rates}, text=lambda: f"{reply.rendered()}\n{lines}")
