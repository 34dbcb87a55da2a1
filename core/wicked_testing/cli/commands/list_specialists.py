"""List the skills, those of other packages too. With a NAME: that one's file, gates, measures and options."""

import shutil
from pathlib import Path
from typing import Any

from wicked_testing.assess.gates import known_measures
from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.table import table
from wicked_testing.errors import WickedError
from wicked_testing.model.assessment import Assessment
from wicked_testing.model.skill import Skill
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import all_skills, read_skill
from wicked_testing.plugins.specialists import full_name


def configure(parser: Parser) -> None:
    parser.add_argument("name", nargs="?", type=text, metavar="NAME")
    parser.add_argument("--tier", type=str.lower, choices=("workflow", "1", "2"))
    parser.add_argument("--workflow", type=str.lower, choices=("plan", "authoring", "execution", "review", "insight"))


def run(options: Options) -> Reply:
    registry = Registry()
    if options.name:
        return _one(registry, options.name)
    skills, broken = all_skills(registry)
    chosen = [s for s in skills if options.tier in (None, str(s.tier)) and options.workflow in (None, s.workflow)]
    rows = [_row(skill) for skill in chosen]
    shown = [row | {"tools": _tools(row)} for row in rows]
    lines = [table(shown, ("name", "tier", "workflow", "package", "tools", "description"), widest=300)]
    lines += [f"Broken: {each.name} of {each.package}. {each.error}" for each in broken]
    return Reply({"specialists": rows, "broken": [each._asdict() for each in broken]}, "\n\n".join(lines))


def _row(skill: Skill) -> dict[str, Any]:
    tools = {tool: bool(shutil.which(tool)) or Path("node_modules/.bin", tool).exists() for tool in skill.tools}
    return {
        "name": skill.name,
        "tier": skill.tier,
        "workflow": skill.workflow,
        "description": skill.description,
        "package": skill.package,
        "tools": tools,
        "tools_installed": not tools or any(tools.values()),
    }


def _tools(row: dict[str, Any]) -> str:
    found = [tool for tool, present in row["tools"].items() if present]
    return ", ".join(found) if row["tools_installed"] else f"needs {' or '.join(row['tools'])}"


def _one(registry: Registry, typed: str) -> Reply:
    if not (name := full_name(registry, typed)):
        hint = "`wicked-testing list-specialists` has the names."
        raise WickedError("ERR_SPECIALIST_NOT_FOUND", f"There is no specialist {typed!r}.", hint)
    skill = read_skill(registry, name)
    row = _row(skill) | {"skill": str(skill.folder / "SKILL.md")}
    if assessment := registry.call("specialists", name, "wicked_assessment", Assessment):
        row |= {
            "reads": [*assessment.reads, *assessment.also_reads],
            "gates": list(assessment.gates),
            "floors": list(assessment.floors),
            "measures": known_measures(assessment),
            "options": dict(assessment.options),
            "limits": assessment.limits,
        }
    settings = [f"{key}={value}" for key, value in (assessment.options if assessment else {}).items()]
    shown = row | {"tools": _tools(row), "tools_installed": None, "options": settings}
    lines = (f"{key}: {', '.join(v) if isinstance(v, list) else v}" for key, v in shown.items() if v)
    return Reply({"specialists": [row], "broken": []}, "\n".join(lines))
