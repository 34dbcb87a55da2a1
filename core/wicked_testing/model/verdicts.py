"""The four verdicts, and the statuses under which runs are stored."""

from typing import Literal

Verdict = Literal["PASS", "FAIL", "PARTIAL", "INCONCLUSIVE"]

RUN_STATUS = {"PASS": "passed", "FAIL": "failed", "PARTIAL": "partial", "INCONCLUSIVE": "inconclusive"}


def get_verdict(status: str) -> Verdict:
    """The verdict that a run's status stands for. A run that died is INCONCLUSIVE."""
    verdicts: dict[str, Verdict] = {"passed": "PASS", "failed": "FAIL", "partial": "PARTIAL"}
    return verdicts.get(status, "INCONCLUSIVE")
