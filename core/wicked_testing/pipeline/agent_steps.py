"""A step that code cannot carry out, handed to an agent."""

import os
from collections.abc import Callable
from typing import Any

from wicked_testing.evidence.secrets import Secrets
from wicked_testing.model.review import Attestation
from wicked_testing.model.scenario import Block, Scenario, Step
from wicked_testing.runner.shell import Shell

# Given the task and a way to wait, returns what the agent says, or why it said nothing.
StepAgent = Callable[[dict[str, Any], Callable[[float], None]], Attestation | str]


def build_task(scenario: Scenario, step: Step, block: Block | None, shell: Shell, secrets: Secrets) -> dict[str, Any]:
    set_by_scenario = {
        name: secrets.mask(value)
        for name, value in shell.variables.items()
        if name in scenario.text and value != os.environ.get(name) and len(value) <= 500
    }
    return {
        "scenario": scenario.name,
        "step": step.number,
        "name": secrets.mask(step.name),
        "type": "skill" if block else "prose",
        "do": secrets.mask(block.code if block else step.text),
        "context": secrets.mask(step.text) if block else "",
        "directory": str(shell.directory),
        "variables": set_by_scenario,
    }
