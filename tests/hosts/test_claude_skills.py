"""What the install adds for Claude Code: the colon commands, the forks and the read-only agent."""

import json

import pytest

from hosts.protocols import Call
from support import CHECKOUT
from wicked_testing_installers.output import events

pytestmark = pytest.mark.parametrize("cli", ["claude"], indirect=True)

PERMISSIVE = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Skill")
PARENT = "said only in the parent conversation"
WORKFLOWS = {path.parent.name for path in CHECKOUT.glob("skills/*/SKILL.md") if 'tier: "workflow"' in path.read_text()}


@pytest.fixture(autouse=True)
def _installed(project, cli):
    project.json("install", "--cli=claude", exit_code=0)


def text_of(skill):
    """The skill's body, as it stands in a request."""
    body = (CHECKOUT / "skills" / skill / "SKILL.md").read_text().split("---\n", 2)[2]
    return json.dumps(body.strip(), ensure_ascii=False)[1:-1]


def ask(cli, prompt):
    done = cli.run("-p", prompt, *PERMISSIVE)
    assert done.returncode == 0, done.stdout + done.stderr


def delegate(cli, model, skill):
    model.script(Call("Skill", {"skill": f"wicked-testing-{skill}"}), "It has answered.", when=PARENT)
    ask(cli, PARENT)


def test_the_colon_command_loads_the_skill_and_the_words(cli, model):
    model.script("Planned.")
    ask(cli, "/wicked-testing:plan the checkout of a basket")
    assert model.saw("ARGUMENTS: the checkout of a basket", when=text_of("plan"))


def test_each_workflow_has_a_colon_command_until_uninstall(project, cli, model):
    def commands():
        done = cli.run("-p", "Hello", "--output-format", "stream-json", "--verbose")
        names = next(event["slash_commands"] for event in events(done.stdout) if "slash_commands" in event)
        return {name.partition(":")[2] for name in names if name.startswith("wicked-testing:")}

    model.script("Hello.")
    assert len(commands() & WORKFLOWS) == 8
    project.json("uninstall", exit_code=0)
    assert commands() == set()


@pytest.mark.parametrize(("skill", "forked"), [("a11y-test-engineer", True), ("plan", False)])
def test_a_specialist_is_forked_and_a_workflow_is_not(cli, model, skill, forked):
    model.script("Looked at.", when=text_of(skill))
    delegate(cli, model, skill)
    assert model.saw(text_of(skill))
    assert model.saw(PARENT, when=text_of(skill)) != forked


@pytest.mark.parametrize("way", ["skill", "command"])
@pytest.mark.parametrize(
    ("skill", "acts"),
    [("acceptance-test-reviewer", False), ("acceptance-test-writer", False), ("acceptance-test-executor", True)],
)
def test_of_the_three_roles_only_the_executor_can_write_and_run(project, cli, model, way, skill, acts):
    written, touched = project.root / "written", project.root / "touched"
    evidence = project.write("evidence.txt", "order 6123 is saved")
    calls = cli.writes(written), cli.runs(f"touch {touched}"), cli.reads(evidence)
    model.script(*calls, "Answered.", when=text_of(skill))
    if way == "skill":
        delegate(cli, model, skill)
    else:
        ask(cli, f"/wicked-testing:{skill}")
    # The read comes last, so both of the others were asked for.
    assert model.saw("order 6123 is saved", when=text_of(skill))
    assert (written.exists(), touched.exists()) == (acts, acts)
