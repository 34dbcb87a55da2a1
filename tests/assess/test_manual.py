"""The manual's tables are those of the code."""

import re

from support import CHECKOUT
from wicked_testing.assess.families import FAMILIES
from wicked_testing.model.assessment import Assessment
from wicked_testing.plugins.registry import Registry

PAGE = (CHECKOUT / "docs/specialists.md").read_text()


def rows(heading):
    section = PAGE.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")][1:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_the_default_gates():
    registry = Registry()
    declared = {
        name: [list(assessment.gates), list(assessment.floors)]
        for name in registry.names("specialists")
        if (assessment := registry.call("specialists", name, "wicked_assessment", Assessment))
    }
    assert {row[0]: [re.findall("`(.*?)`", cell) for cell in row[2:]] for row in rows("Default gates")} == declared


def test_the_measures():
    assert {family: listed.replace(",", "") for family, _, listed in rows("Formats and measures")} == FAMILIES
