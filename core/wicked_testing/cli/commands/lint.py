"""Read scenarios and report errors, and what will stay a question. Runs nothing; exits 1 on an error."""

import os
from pathlib import Path
from typing import Any

from attrs import asdict

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply, note
from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import find_root
from wicked_testing.model.text import join_lines, plural
from wicked_testing.pipeline.lint import find_problems
from wicked_testing.plugins.operators import Operators
from wicked_testing.plugins.registry import Registry
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.shell import Shell
from wicked_testing.scenario.files import DEFAULT_FOLDER
from wicked_testing.scenario.reader import MalformedScenario
from wicked_testing.scenario.selection import select


def configure(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders; default: scenarios/")


def run(options: Options) -> Reply:
    here = Path.cwd()
    default = (find_root(here) or here) / DEFAULT_FOLDER
    paths = options.paths or ([str(default)] if default.is_dir() else [])
    selection = select(paths, here, Operators(Registry()).problem)
    for message in selection.notes:
        note(message)
    if not selection.scenarios and not selection.malformed:
        raise WickedError("ERR_NO_SCENARIOS", "No scenario was found.", "Name a Markdown file, or a folder of them.")
    linted = [_unreadable(path, error) for path, error in selection.malformed.items()]
    with Shell(here, {"PATH": os.defpath}, Interrupts()) as shell:
        for scenario in selection.scenarios:
            steps = [{"number": step.number, "name": step.name, "type": step.type} for step in scenario.steps]
            problems = [asdict(problem) for problem in find_problems(scenario, shell)]
            linted.append({"path": scenario.path, "name": scenario.name, "steps": steps, "problems": problems})
    linted.sort(key=lambda entry: entry["path"])
    found = [(entry["path"], problem) for entry in linted for problem in entry["problems"]]
    errors = sum(problem["severity"] == "error" for _, problem in found)
    lines = [f"{path}:{problem['line']}: {problem['severity']}: {problem['message']}" for path, problem in found]
    totals = f"{plural(len(linted), 'scenario')}: {plural(errors, 'error')}, {plural(len(found) - errors, 'warning')}"
    return Reply({"scenarios": linted}, join_lines([*lines, totals]), 1 if errors else 0)


def _unreadable(path: str, error: WickedError) -> dict[str, Any]:
    if error.code == "ERR_LIMIT":
        raise error
    line, reason = (error.line, error.reason) if isinstance(error, MalformedScenario) else (1, error.message)
    problem = {"severity": "error", "line": line, "message": f"{reason.rstrip('.')}. {error.hint}"}
    return {"path": path, "name": Path(path).stem, "steps": [], "problems": [problem]}
