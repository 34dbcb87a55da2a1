"""Where a project keeps its secrets."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from wicked_testing.evidence.secret_rules import is_secret_name
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.text import one_line

_TEMPLATES = (".example", ".sample", ".template", ".dist")


def project_secrets(root: Path, env_files: Iterable[str] = ()) -> Secrets:
    """Those of the environment and of the project's .env files. `env_files` adds those below its root."""
    secrets = Secrets(os.environ)
    for path in {*find_env_files(root), *(root / name for name in env_files if not name.endswith(_TEMPLATES))}:
        secrets.note_env_file(path)
    return secrets


def find_env_files(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208
            if (name.startswith(".env") or name.endswith(".env")) and not name.endswith(_TEMPLATES):
                yield folder / name


def with_scenario(secrets: Secrets, scenario: Scenario) -> Secrets:
    own = secrets.copy()
    for name, value in scenario.env.items():
        own.note(name, value)
    own.note_code(scenario.text)
    return own


def secret_variables(code: str) -> list[str]:
    """The variables that this code may set to a secret."""
    return sorted(filter(is_secret_name, set(re.findall(r"\b[A-Za-z_]\w*", code, re.ASCII))))


def with_safe_names(scenario: Scenario, secrets: Secrets) -> Scenario:
    """Names are never masked, so those that are made of a command are made of its masked text."""
    if not scenario.suite:
        return scenario
    command = secrets.mask(scenario.suite.run)
    steps = tuple(evolve(step, name=one_line(command, 60)) for step in scenario.steps)
    return evolve(scenario, name=scenario.suite.name or one_line(command, 80), steps=steps)
