"""The lint of the 48 skills."""

import shutil

import pytest
from skills_ref import validate

from support import CHECKOUT
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.skills import all_skills
from wicked_testing.testing import SpecialistContract
from wicked_testing.testing._skill_lint import page_problems

SKILLS = CHECKOUT / "skills"
NAMES = sorted(path.parent.name for path in SKILLS.glob("*/SKILL.md"))


class TestEachSkill(SpecialistContract):
    @pytest.fixture(autouse=True, params=NAMES)
    def _each(self, request):
        self.name = request.param

    def test_the_agentskills_validator_accepts_it_under_its_installed_name(self, tmp_path):
        assert validate(shutil.copytree(SKILLS / self.name, tmp_path / f"wicked-testing-{self.name}")) == []


def test_each_workflow_names_its_specialists_because_hosts_drop_descriptions():
    skills = {skill.name: skill for skill in all_skills(Registry())[0]}
    assert sorted(skills) == NAMES
    assert [name for name, skill in skills.items() if skill.workflow and name not in skills[skill.workflow].body] == []


@pytest.mark.parametrize("topic", ["rules", "scenarios"])
def test_the_shared_pages(topic, project, tmp_path):
    page = project.cli("help", topic).stdout
    assert page == (SKILLS / f"{topic}.md").read_text()
    assert list(page_problems(page, SKILLS, Registry(), tmp_path)) == []


@pytest.mark.parametrize(
    "page",
    [
        "Run `wicked-testing rnu`.",
        "```sh\ncd app && wicked-testing run \\\n  --quick\n```",
        "`wicked-testing assess mutation r.json --require 'speed>=1'`",
        "`wicked-testing capture --assert 'stdout HAS x' -- true`",
        "`wicked-testing insight --query best_runs`",
        "Ask the load-test-engineer.",
        "Use /wicked-testing:planning.",
        "See [more](references/more.md).",
        "````markdown\n## Step 1: x\n```bash\nif true\n```\n````",
        "````markdown\n## Step 1: x\n```bash\ntrue\n```\n**Assert**: stdout IS 1\n````",
    ],
)
def test_the_lint_finds_a_slip(page, tmp_path):
    assert len(list(page_problems(page, tmp_path, Registry(), tmp_path))) == 1
