"""Finds what in a skill would mislead an agent: its commands and scenarios go through the real parsers."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from wicked_testing.assess.judging import Assessor
from wicked_testing.cli.arguments import HelpWanted
from wicked_testing.cli.catalogue import COMMANDS
from wicked_testing.cli.main import parse
from wicked_testing.errors import WickedError
from wicked_testing.model.skill import Skill
from wicked_testing.model.text import one_line
from wicked_testing.oracle.catalogue import ALL_QUERIES
from wicked_testing.pipeline.lint import find_problems as scenario_problems
from wicked_testing.plugins.operators import Operators
from wicked_testing.plugins.registry import Registry
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.shell import Shell
from wicked_testing.scenario.asserts import parse_assert
from wicked_testing.scenario.selection import select

# Hosts drop descriptions when those of all skills together are too long.
_LONGEST_DESCRIPTION = {"workflow": 300, 1: 150, 2: 150}
_COMMAND = re.compile(r"(?m)(?:^|[;&|(]|\$ )[ \t]*wicked-testing +(?=[a-z-])(?=(?s:(.*)))")
_NEIGHBOUR = re.compile(
    r"wicked-testing:([a-z][\w-]*)|(?<![\w/.:-])(?:wicked-testing-)?((?:[a-z0-9]+-)+(?:engineer|tester|analy[sz]er|analyst"
    r"|auditor|reviewer|executor|hunter|archaeologist|orchestrator|synthesizer|assessor|strategist|designer))(?![\w/-])"
)
_SCENARIO = re.compile(r"(?mi)^#{2,3} (?:steps|step \d)")


def find_problems(skill: Skill, registry: Registry, scratch: Path) -> Iterator[str]:
    if len(skill.description) > (longest := _LONGEST_DESCRIPTION[skill.tier]):
        yield f"the description has {len(skill.description)} characters, of at most {longest}"
    if "use when" not in skill.description.lower():
        yield "the description does not say “Use when…”"
    if skill.tier != "workflow" and skill.workflow not in ("plan", "authoring", "execution", "review", "insight"):
        yield "metadata.workflow must be plan, authoring, execution, review or insight"
    for page in sorted(skill.folder.rglob("*.md")):
        text = skill.body if page == skill.folder / "SKILL.md" else page.read_text(encoding="utf-8-sig")
        found = page_problems(text, page.parent, registry, scratch)
        yield from (f"{page.relative_to(skill.folder)}: {problem}" for problem in found)
        if page.name != "SKILL.md" and f"]({page.relative_to(skill.folder)}" not in skill.body:
            yield f"SKILL.md does not link to {page.relative_to(skill.folder)}"


def page_problems(text: str, folder: Path, registry: Registry, scratch: Path) -> Iterator[str]:
    names = registry.names("specialists")
    for found in _NEIGHBOUR.finditer(text):
        if (found[1] or found[2]) not in names:
            yield f"{found[0]} is not the name of a skill"
    for token in _tokens(text):
        if token.type == "link_open" and not re.match(r"\w+:|#", target := str(token.attrs["href"])):
            # Each skill is installed as a folder of its own, under another name.
            if target.startswith(("..", "/")) or not (folder / target.partition("#")[0]).exists():
                yield f"the link to {target} leads nowhere inside the skill"
        elif token.type in ("fence", "code_inline") and token.info != "text":
            for command in _COMMAND.findall(token.content.replace("\\\n", " ")):
                yield from (f"`wicked-testing {one_line(command)}`: {p}" for p in _command(command, token, registry))
            if token.info == "markdown" and _SCENARIO.search(token.content):
                yield from _scenario(token.content, registry, scratch)


def _tokens(text: str) -> Iterator[Token]:
    for token in MarkdownIt().enable("table").parse(text):
        yield from (token, *(token.children or ()))


def _command(line: str, token: Token, registry: Registry) -> Iterator[str]:
    lexer = shlex.shlex(re.sub(r" 2>", " >", line), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace_split, lexer.whitespace, lexer.commenters = True, " \t", ""
    try:
        words = list(takewhile(lambda word: not re.fullmatch("[();<>|&\n]+|#", word), lexer))
        if token.type == "code_inline" and len(words) == 1 and words[0] in COMMANDS:
            return  # only its name
        name, options = parse(words)
        if name == "assess" and not options.specialist.isupper():
            settings = dict(setting.partition("=")[::2] for setting in options.set)
            Assessor(registry, options.specialist, options.require, settings)
        for assertion in options.asserts if name == "capture" else ():
            parse_assert(assertion, 0, (), Operators(registry).problem)
        if name == "insight" and options.query and not options.query.isupper() and options.query not in ALL_QUERIES:
            yield f"{options.query} is not a query"
    except HelpWanted:
        return
    except (WickedError, ValueError) as error:
        yield error.message if isinstance(error, WickedError) else str(error)


def _scenario(text: str, registry: Registry, scratch: Path) -> Iterator[str]:
    (scratch / "example.md").write_text(text, encoding="utf-8")
    selection = select([str(scratch / "example.md")], scratch, Operators(registry).problem)
    yield from (error.message for error in selection.malformed.values())
    with Shell(scratch, {"PATH": os.defpath}, Interrupts()) as shell:
        for scenario in selection.scenarios:
            errors = (problem for problem in scenario_problems(scenario, shell) if problem.severity == "error")
            yield from (f"a scenario, line {problem.line}: {problem.message}" for problem in errors)
