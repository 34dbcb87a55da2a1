"""`install --hooks` in the real CLIs. A block is judged by the turn that it adds, and by what that turn is told."""

import pytest

from support import steps

OBJECTION = "stale: case"
ONE_TURN = {
    "claude": ("-p", "Finish"),
    "codex": ("exec", "Finish"),
    "gemini": ("-p", "Finish"),
    "copilot": ("-p", "Finish"),
}
# In place of the answers that a user gives in a session.
TRUST_HOOK, TRUST_CODEX, TRUST_COPILOT = "--dangerously-bypass-hook-trust", "--trust", "--trust-folder"
TRUSTING = {
    ("codex", "user"): [TRUST_HOOK],
    ("codex", "project"): [TRUST_HOOK, TRUST_CODEX],
    ("copilot", "project"): [TRUST_COPILOT],
}


@pytest.fixture(autouse=True)
def _repository(project):
    project.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    project.git("init")


def install(project, cli, scope):
    """Installs the hook and proves a scenario. Returns what the user was told."""
    (target,) = project.json("install", f"--cli={cli.name}", "--hooks", "--scope", scope, exit_code=0)["targets"]
    project.write("app.txt", "good\n")
    assert project.run(steps("grep good app.txt"))["verdict"] == "PASS"
    return " ".join(target["notes"])


def turns(cli, model, flags):
    model.requests.clear()
    model.script("It is done.")
    done = cli.run(*ONE_TURN[cli.name], *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    return [OBJECTION in body for body in model.requests]


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("cli", ONE_TURN, indirect=True)
def test_a_stale_proof_blocks_once_and_a_fresh_one_never(project, cli, model, scope):
    flags = TRUSTING.get((cli.name, scope), [])
    install(project, cli, scope)
    assert turns(cli, model, flags) == [False]
    project.write("app.txt", "good, but changed\n")
    assert turns(cli, model, flags) == [False, True]


@pytest.mark.parametrize(
    ("cli", "scope", "flags", "advice"),
    [
        ("codex", "user", [], "until you trust it"),
        ("codex", "project", [TRUST_HOOK], "trust the project"),
        ("copilot", "project", [], "trust the project"),
    ],
    indirect=["cli"],
)
def test_the_user_is_told_when_the_hook_is_skipped_for_want_of_trust(project, cli, model, scope, flags, advice):
    assert advice in install(project, cli, scope)
    project.write("app.txt", "good, but changed\n")
    assert turns(cli, model, flags) == [False]
