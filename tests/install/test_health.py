"""The self-test, doctor, status and check."""

import shutil
import sys
from pathlib import Path

import pytest

from installs import PLAN, RECEIPT, SKILLS, files, findings, install, put, skills_in
from wicked_testing import __version__
from wicked_testing.model.versions import satisfies


def test_the_self_test_passes_and_leaves_nothing(project, home):
    assert project.json("install", "--cli=kiro", exit_code=0)["self_test"] == "passed"
    assert (skills_in(home / ".kiro"), [path.name for path in home.iterdir()]) == (SKILLS, [".kiro"])
    assert [*project.root.iterdir(), *Path(project.env["TMPDIR"]).iterdir()] == []


def test_a_failed_self_test_installs_nothing_and_doctor_names_the_cause(project, home):
    project.write("bin/bash", "#!/bin/sh\nexit 1\n").chmod(0o755)
    project.env["PATH"] = f"{project.root}/bin:{project.env['PATH']}"
    assert (project.json("install", "--cli=kiro", exit_code=3)["code"], files(home)) == ("ERR_SELF_TEST", {})
    assert findings(project, exit_code=1)[0]["name"] == "bash"


@pytest.mark.parametrize(
    "harm, status",
    [
        (lambda root: (root / PLAN).unlink(), "fail"),
        (lambda root: (root / "agents/wicked-testing-read-only.md").unlink(), "fail"),
        (lambda root: put(root / PLAN, "edited"), "warn"),
        (lambda root: put(root / "settings.json", "{}"), "warn"),
        (lambda root: shutil.rmtree(root / "skills"), "warn"),
    ],
    ids=["skill", "agent", "edit", "hook", "everything"],
)
def test_the_fix_for_a_harmed_install_works(project, home, harm, status):
    install(project, "--cli=claude", "--hooks")
    harm(home / ".claude")
    (finding,) = findings(project, exit_code=int(status == "fail"))
    fix = finding["fix"].rpartition(": ")[2].replace(" install ", " install --skip-self-test ")
    assert (finding["status"], project.call("bash", "-c", fix).returncode) == (status, 0)
    assert findings(project, exit_code=0) == []


def test_the_fix_for_an_unreadable_receipt_works(project, home):
    install(project, "--cli=kiro")
    receipt = put(home / ".kiro/skills" / RECEIPT, "<<<")
    assert "delete the file and install again" in findings(project, exit_code=1)[0]["fix"]
    receipt.unlink()
    install(project)
    assert findings(project, exit_code=0) == []


def test_an_unreadable_record_is_named(project):
    project.json("capture", "--init", "--", "true", exit_code=0)
    (record,) = (project.store / "runs").glob("*.json")
    sound = record.read_text()
    record.write_text("<<<")
    finding = findings(project, exit_code=1)[-1]
    assert (finding["name"], record.name in finding["message"]) == ("store", True)
    record.write_text(sound)
    assert project.json("doctor", exit_code=0)["checks"][-1]["status"] == "ok"


def test_a_command_that_the_skills_cannot_reach(project):
    scripts, _, project.env["PATH"] = project.env["PATH"].partition(":")
    module = (sys.executable, "-m", "wicked_testing")
    assert "is not on PATH" in project.call(*module, "install", "--skip-self-test", "--cli=kiro").stderr
    done = project.call(*module, "doctor")
    assert (done.returncode, f"Put {scripts} first on the PATH" in done.stdout) == (1, True)
    project.env["PATH"] = f"{scripts}:{project.env['PATH']}"
    assert project.call(*module, "doctor").returncode == 0


def test_a_broken_plugin_is_named_and_left_out(project, home):
    project.add_plugin("a-plugin", "specialists", {"odd": None}, "raise ValueError('boom')")
    done = project.cli("install", "--skip-self-test", "--cli=kiro")
    assert (done.returncode, "boom" in done.stderr, skills_in(home / ".kiro")) == (0, True, SKILLS)
    assert [finding["fix"] for finding in findings(project, exit_code=0)] == ["Upgrade or uninstall a-plugin."]
    del project.env["PYTHONPATH"]
    assert findings(project) == []


def test_doctor_does_not_need_the_postgres_extra(project):
    absent = project.write("site/sitecustomize.py", "import sys\nsys.modules['psycopg'] = None\n")
    project.env["PYTHONPATH"] = str(absent.parent)
    project.json("setup", "--here", exit_code=0)
    assert project.json("install", "--cli=kiro", exit_code=0)["self_test"] == "passed"
    assert findings(project, exit_code=0) == []


def test_status(project, home):
    (home / ".codex").mkdir()
    install(project, "--cli=kiro")
    edited = put(home / ".kiro" / PLAN, "edited")
    keys = ("cli", "present", "installed_version", "up_to_date", "edited")
    assert [tuple(row[key] for key in keys) for row in project.json("status", exit_code=0)["targets"]] == [
        ("codex", False, None, False, []),
        ("kiro", True, __version__, True, [str(edited)]),
    ]


@pytest.mark.parametrize("spec, code", [(f"^{__version__}", 0), (f">{__version__}", 1), ("soon", 2)])
def test_checks_exit_codes(project, spec, code):
    assert project.json("check", f"--require={spec}", exit_code=code)["satisfies"] is (code == 0)


@pytest.mark.parametrize(
    "spec, inside, outside",
    [
        ("=1.2.3", "1.2.3", "1.2.4"),
        ("1.2.x", "1.2.9", "1.3.0"),
        ("^1.2.3", "1.10.0", "2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("~1", "1.9.0", "2.0.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("<=1.2", "1.2.9", "1.3.0"),
        (">=1.0 <2", "1.0.0", "2.0.0"),
    ],
)
def test_ranges(spec, inside, outside):
    assert (satisfies(inside, spec), satisfies(outside, spec)) == (True, False)


def test_doctor_fails_on_a_hook_whose_program_is_gone(project, home):
    install(project, "--cli=claude", "--hooks")
    for path in (home / ".claude/settings.json", home / ".claude/skills" / RECEIPT):
        path.write_text(path.read_text().replace("/wicked-testing gate", "/gone/wicked-testing gate"))
    failed = findings(project, exit_code=1)[0]
    assert "gone/wicked-testing, which is not there" in failed["message"]
    assert project.call("bash", "-c", f"{failed['fix']}").returncode == 0
    assert findings(project, exit_code=0) == []


def test_doctor_warns_when_hooks_are_turned_off(project, home):
    install(project, "--cli=claude", "--hooks")
    project.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    (finding,) = findings(project, exit_code=0)
    assert (finding["status"], "turns hooks off" in finding["message"]) == ("warn", True)


def test_the_question_about_the_self_test_says_how_to_get_its_verdict(project):
    project.cli("setup")
    command = project.cli("insight", "show bootstrap verdict").stdout.partition("run: ")[2].partition("\n")[0]
    assert project.call("bash", "-c", command).returncode == 0
    assert " is PASS" in project.cli("insight", "show bootstrap verdict").stdout
