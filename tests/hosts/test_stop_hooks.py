"""`install --hooks` in the real CLIs. A block is judged by the turn that it adds, and by what that turn is told."""

import pytest

from support import steps

OBJECTION = "stale: case"
ONE_TURN = {
    "claude": ("-p", "Finish"),
    "codex": ("exec", "--dangerously-bypass-hook-trust", "Finish"),
    "gemini": ("-p", "Finish"),
    "copilot": ("-p", "Finish"),
}


@pytest.fixture(autouse=True)
def _proven(project):
    project.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    project.git("init")


def turns(cli, model):
    model.requests.clear()
    model.script("It is done.")
    done = cli.run(*ONE_TURN[cli.name])
    print(done.stdout, done.stderr)
    assert done.returncode == 0, done.stderr
    return [OBJECTION in body for body in model.requests]


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("cli", ONE_TURN, indirect=True)
def test_a_stale_proof_blocks_once_and_a_fresh_one_never(project, cli, model, scope):
    project.json("install", f"--cli={cli.name}", "--hooks", "--scope", scope, exit_code=0)
    project.write("app.txt", "good\n")
    project.run(steps("grep good app.txt"))
    project.write("app.txt", "good, but changed\n")
    assert turns(cli, model) == [False, True]
