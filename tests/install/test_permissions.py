"""Files and folders that the user may not write to, or read."""

import os
import shlex
import shutil

import pytest

from installs import SKILLS, files, install, put, skills_in, statuses


@pytest.fixture(autouse=True)
def _unprivileged(project, home):
    """Root ignores permissions, so its command is started without that power."""
    if os.geteuid() == 0:
        setpriv = shutil.which("setpriv") or pytest.skip("As root, this needs setpriv.")
        real, dropped = shutil.which("wicked-testing", path=project.env["PATH"]), "-dac_override,-dac_read_search"
        command = shlex.join([setpriv, f"--bounding-set={dropped}", f"--inh-caps={dropped}", real])
        project.write("bin/wicked-testing", f'#!/bin/sh\nexec {command} "$@"\n').chmod(0o755)
        project.env["PATH"] = f"{project.root}/bin:{project.env['PATH']}"
    yield
    for folder in home.iterdir():
        folder.chmod(0o755)


@pytest.mark.parametrize("mode", [0o555, 0o000], ids=["unwritable", "unreadable"])
def test_a_closed_folder_is_an_error_and_the_others_finish(project, home, mode):
    (home / ".codex").mkdir(mode)
    for flags in (["--dry-run"], []):
        reply = install(project, "--cli=codex,pi", *flags, exit_code=3)
        assert (reply["code"], statuses(reply)) == ("ERR_TARGET_UNWRITABLE", {"codex": "error", "pi": "installed"})
    assert skills_in(home / ".pi/agent") == SKILLS
    codex, pi = project.json("status", exit_code=0)["targets"]
    assert (".codex" in codex["problem"], codex["up_to_date"], pi["up_to_date"]) == (True, False, True)


def test_uninstall_names_a_folder_that_it_could_not_look_into(project, home):
    install(project, "--cli=codex,kiro")
    (home / ".codex").chmod(0o000)
    assert project.cli("uninstall", "--cli=kiro").stderr == ""
    assert ".codex/skills cannot be read" in project.cli("uninstall").stderr


def test_read_only_settings_are_not_replaced(project, home):
    put(home / ".claude/settings.json", "{}").chmod(0o444)
    reply = install(project, "--cli=claude", "--hooks", exit_code=3)
    assert (reply["code"], "gate --hook" in reply["hint"]) == ("ERR_TARGET_UNWRITABLE", True)
    assert files(home) == {".claude/settings.json": b"{}"}
    assert statuses(install(project, "--cli=claude")) == {"claude": "installed"}
