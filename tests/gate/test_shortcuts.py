"""What the gate and its hook keep to be quick never changes their answer."""

import json
import shutil

import pytest

from support import steps, wait_until

SECRET = "ghp_" + "a1B2c3D4e5" * 4


def stop(project, session="one", **more):
    """What the hook says, and whether it took the shortcut."""
    event = {"session_id": session, "cwd": str(project.root), "stop_hook_active": False, **more}
    done = project.cli("gate", "--hook", "--verbose", stdin=json.dumps(event))
    return done.stdout, "stays silent" in done.stderr


@pytest.fixture
def silent(project):
    """A proven project, whose hook has begun to take the shortcut."""
    project.git("init", "-qb", "main")
    project.write(".gitignore", "/flag\n/scenarios/local/\n.env\n")
    project.write("shop.py", "TAX = 5\n")
    project.write("flag", "")
    project.write("scenarios/local/own.md", steps("true"))
    project.write("scenarios/case.md", steps("test -e flag"))
    project.cli("setup")
    project.commit()
    project.json("prove", exit_code=0)
    wait_until(lambda: stop(project) == ("", True))
    return project


def fail_on_the_same_code(project):
    (project.root / "flag").unlink()
    project.json("run", exit_code=1)


def edit_in_place(project, pattern, old, new):
    path = next(project.store.glob(pattern))
    path.write_text(path.read_text().replace(old, new))


CHANGES = {
    "code": lambda project: project.write("shop.py", "TAX = 6\n"),
    "a new file": lambda project: project.write("new.py", ""),
    "local settings": lambda project: project.write(".env", "A=1\n"),
    "an ignored scenario": lambda project: project.write("scenarios/local/own.md", steps("false")),
    "a new ignored scenario": lambda project: project.write("scenarios/local/new.md", steps("true")),
    "the config": lambda project: project.configure(suites={"unit": {"run": "true"}}),
    "a failed run": fail_on_the_same_code,
    "evidence": lambda project: edit_in_place(project, "evidence/*/scenario.md", "Step", "Stop"),
    "a verdict": lambda project: edit_in_place(project, "verdicts/*.json", "PASS", "FAIL"),
    "the history": lambda project: shutil.rmtree(project.store / "runs"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_that_closes_the_gate_ends_the_hooks_silence(silent, change):
    CHANGES[change](silent)
    assert json.loads(stop(silent)[0])["decision"] == "block"


def test_silence_on_a_closed_gate_is_for_the_session_that_was_told(silent):
    fail_on_the_same_code(silent)
    assert "block" in stop(silent)[0]
    assert "not proven" in stop(silent, stop_hook_active=True)[0]
    wait_until(lambda: stop(silent) == ("", True))
    assert "block" in stop(silent, session="two")[0]


def test_silence_is_for_one_folder_and_one_set_of_flags(silent):
    silent.write("../other/.wicked-testing/config.json", '{"project": "other"}')
    assert "never-run" in stop(silent, cwd=str(silent.root.parent / "other"))[0]
    event = json.dumps({"session_id": "one", "cwd": str(silent.root), "stop_hook_active": False})
    assert "no commit" in silent.cli("gate", "--hook", "--verbose", "--base=none", stdin=event).stdout


def test_a_kept_outline_holds_no_secret_and_may_be_damaged(project):
    project.run(steps(f"echo {SECRET}"))
    project.json("gate", exit_code=0)
    kept = project.store / "local/outlines/all.json"
    assert SECRET not in kept.read_text()
    for damage in (json.dumps(dict.fromkeys(json.loads(kept.read_text()), 1)), "[1]", "{"):
        kept.write_text(damage)
        project.json("gate", exit_code=0)
    project.write("scenarios/case.md", steps("echo other"))
    assert project.objections() == [("case", "stale")]
