"""Turns a named command into a suite of the config."""

from attrs import evolve

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import drop_captured_command
from wicked_testing.ledger.suites import declare_suite, read_suites
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.suite import Suite
from wicked_testing.pipeline.run import secrets_of


def keep_settings(ledger: Ledger, typed: Suite, timeout: float | None) -> Suite:
    """What `capture` has no flag for, or was not given, stays as the config has it."""
    known = read_suites(ledger.config).get(typed.name, typed) if typed.name else typed
    kept = {"inputs": known.inputs, "report": known.report, "coverage": known.coverage}
    return evolve(typed, timeout=timeout or known.timeout, **kept)  # type: ignore[arg-type]


def holds_secret(scenario: Scenario) -> bool:
    return secrets_of(scenario).mask(scenario.text) != scenario.text


def declare(ledger: Ledger, scenario: Scenario) -> bool:
    """Write a scenario's suite to the config. False when it holds a secret, since that file is committed."""
    suite = scenario.suite
    assert suite
    if read_suites(ledger.config).get(suite.name) != suite and holds_secret(scenario):
        return False
    declare_suite(ledger, suite)
    drop_captured_command(ledger, suite.name)
    return True
