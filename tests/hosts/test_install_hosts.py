"""Each real CLI is asked for its skills, since files in a folder do not show that they load."""

import json
import re
from pathlib import Path

import pytest

from installs import put
from support import CHECKOUT

SKILLS = {f"wicked-testing-{path.parent.name}" for path in CHECKOUT.glob("skills/*/SKILL.md")}
OVERRIDES = [
    ("claude", "CLAUDE_CONFIG_DIR"),
    ("codex", "CODEX_HOME"),
    ("gemini", "GEMINI_CLI_HOME"),
    ("copilot", "COPILOT_HOME"),
    ("opencode", "XDG_CONFIG_HOME"),
    ("opencode", "OPENCODE_CONFIG_DIR"),
    ("pi", "PI_CODING_AGENT_DIR"),
]
# The command that lists, and what stands before a name in its output. A name inside a skill's text must not count.
LISTINGS = {
    "claude": ("claude -p Hello --output-format stream-json --verbose", '"'),
    "codex": ("codex debug prompt-input", r"\\n- "),
    "gemini": ("gemini skills list", "^"),
    "copilot": ("copilot skill list", "^ +"),
    "opencode": ("opencode debug skill", '^ +"name": "'),
    "pi": ("""echo '{"type":"get_commands"}' | pi --mode rpc""", '"name":"skill:'),
}


def listed(cli, model, flags=""):
    model.script("Hello.")
    command, before = LISTINGS[cli.name]
    # Into a file, because a CLI may exit before a pipe has taken all of a long list.
    done = cli.project.call("bash", "-c", f"{command} {flags} > ../listing")
    assert done.returncode == 0, done.stderr
    text = (cli.project.root.parent / "listing").read_text()
    if cli.name == "claude":
        text = json.dumps(next(event["skills"] for event in map(json.loads, text.splitlines()) if "skills" in event))
    return sorted(re.findall(rf"{before}(wicked-testing-[a-z0-9-]+)", text, re.MULTILINE))


def test_there_are_48_skills():
    assert len(SKILLS) == 48


def test_every_skill_is_listed_after_install_and_none_after_uninstall(project, cli, model):
    (target,) = project.json("install", f"--cli={cli.name}", exit_code=0)["targets"]
    assert listed(cli, model) == sorted(SKILLS)
    # A skill of the user's, so that a listing that shows nothing cannot pass.
    own = "wicked-testing-mine"
    put(Path(target["dir"], own, "SKILL.md"), f"---\nname: {own}\ndescription: Mine.\n---\nMine.\n")
    project.json("uninstall", f"--cli={cli.name}", exit_code=0)
    assert listed(cli, model) == [own]


@pytest.mark.parametrize(("cli", "variable"), OVERRIDES, indirect=["cli"])
def test_the_hosts_own_variable_moves_the_install(project, cli, model, variable):
    project.env[variable] = str(project.root.parent / "moved here")
    project.json("install", f"--cli={cli.name}", exit_code=0)
    assert not list(cli.home.rglob("wicked-testing-plan"))
    assert listed(cli, model) == sorted(SKILLS)


def test_a_project_install_is_listed_and_the_user_is_told_when_it_needs_trust(project, cli, model):
    project.git("init")
    done = project.cli("install", f"--cli={cli.name}", "--scope", "project")
    assert done.returncode == 0, done.stderr
    assert not list(cli.home.rglob("wicked-testing-plan"))
    if cli.name in ("gemini", "pi"):
        assert listed(cli, model) == []
        assert "trust" in done.stdout
        project.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    assert listed(cli, model, "--approve" if cli.name == "pi" else "") == sorted(SKILLS)
