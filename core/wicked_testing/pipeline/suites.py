"""Turns a named command into a suite of the config."""

from attrs import evolve

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import drop_captured_command
from wicked_testing.ledger.suites import declare_suite, read_suites
from wicked_testing.model.suite import Suite
from wicked_testing.pipeline.session import Job


def keep_settings(ledger: Ledger, typed: Suite, timeout: float | None) -> Suite:
    """What `capture` has no flag for, or was not given, stays as the config has it."""
    known = read_suites(ledger.config).get(typed.name, typed) if typed.name else typed
    kept = {"inputs": known.inputs, "report": known.report, "coverage": known.coverage}
    return evolve(typed, timeout=timeout or known.timeout, **kept)  # type: ignore[arg-type]


def declare(job: Job) -> bool:
    """Write a scenario's suite to the config. False when it holds a secret, since that file is committed."""
    ledger, suite, text = job.session.ledger, job.scenario.suite, job.scenario.text
    assert suite
    if read_suites(ledger.config).get(suite.name) != suite and job.secrets.mask(text) != text:
        return False
    declare_suite(ledger, suite)
    drop_captured_command(ledger, suite.name)
    return True
