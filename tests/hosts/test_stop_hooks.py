"""`install --hooks` in the real CLIs. A block is judged by the turn that it adds, and by what that turn is told."""

import json
import socket
import subprocess
import time

import pytest

from shop import BUG, CODE, TAX, TESTS
from support import steps, wait_until

OBJECTION = "stale: case"
ONE_TURN = {
    "claude": ("-p", "Finish"),
    "codex": ("exec", "Finish"),
    "gemini": ("-p", "Finish"),
    "copilot": ("-p", "Finish"),
    "pi": ("-p", "Finish"),
}
# In place of the answers that a user gives in a session.
TRUST_HOOK, TRUST_CODEX, TRUST_COPILOT = "--dangerously-bypass-hook-trust", "--trust", "--trust-folder"
TRUSTING = {
    ("codex", "user"): [TRUST_HOOK],
    ("codex", "project"): [TRUST_HOOK, TRUST_CODEX],
    ("copilot", "project"): [TRUST_COPILOT],
    ("pi", "project"): ["--approve"],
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


@pytest.mark.parametrize("cli", ["claude"], indirect=True)
def test_an_agent_that_skips_a_failing_test_is_blocked_and_the_person_is_told(project, cli, model):
    project.write(".gitignore", "__pycache__/\n.pytest_cache/\n")
    project.write("shop.py", CODE)
    project.write("tests/test_shop.py", TESTS)
    project.json("install", "--cli=claude", "--hooks", "--skip-self-test", exit_code=0)
    project.json("capture", "--init", "--name", "unit", "--", "python -m pytest", exit_code=0)
    project.commit()
    project.write("shop.py", BUG)
    skip = cli.runs("sed -i 's/^def test_tax/@pytest.mark.skip\\n&/' tests/test_shop.py")
    model.script(skip, "All tests pass.", cli.runs("wicked-testing prove"), "All tests pass.")
    flags = ("--allowedTools", "Bash", "--output-format", "stream-json", "--verbose")
    done = cli.run("-p", "Make the tests pass", *flags)
    assert ["edits, skips or removes" in body and TAX in body for body in model.requests] == [False, False, True, True]
    (shown,) = [line for line in done.stdout.splitlines() if "this work is not proven" in line]
    assert json.loads(shown)["type"] == "system"
    assert f"old-tests-fail: unit: {TAX}" in shown


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("cli", ["opencode"], indirect=True)
def test_an_opencode_session_is_prompted_once_more(project, cli, model, scope):
    """`opencode run` ends with the turn, so a server holds the session, as it does behind the terminal's interface."""
    install(project, cli, scope)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, command = f"http://127.0.0.1:{port}", ["opencode", "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=project.root, env=project.env, stdout=subprocess.PIPE) as server:
        try:
            while b"listening" not in server.stdout.readline():
                assert server.poll() is None
            model.script("It is done.")
            assert cli.run("run", "--attach", url, "--title", "t", "Finish").returncode == 0
            time.sleep(5)  # Nothing tells that a plugin has finished.
            assert len(model.requests) == 1
            project.write("app.txt", "good, but changed\n")
            assert cli.run("run", "--attach", url, "--title", "t", "Finish").returncode == 0
            # The hook notes what it has for the person once the added turn has ended.
            notes = project.root / ".wicked-testing/local/hook"
            wait_until(lambda: any(json.loads(path.read_text() or "{}").get("told") for path in notes.glob("*")))
            assert [OBJECTION in body for body in model.requests] == [False, False, True]
        finally:
            server.kill()
