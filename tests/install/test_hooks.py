"""The stop hook, in settings that are the user's."""

import json

import pytest

from installs import files, install, put, statuses

THEIRS = {"type": "command", "command": "say fertig ✓"}
SETTINGS = json.dumps({"model": "mine", "hooks": {"Stop": [{"hooks": [THEIRS]}]}}, indent=4, ensure_ascii=False) + "\n"


def commands(path):
    return [hook["command"] for group in json.loads(path.read_text())["hooks"]["Stop"] for hook in group["hooks"]]


def test_it_joins_the_users_hooks_through_a_link_and_leaves_alone(project, home):
    real, link = put(home / "dotfiles/claude.json", SETTINGS), home / ".claude/settings.json"
    real.chmod(0o660)
    link.parent.mkdir()
    link.symlink_to(real)
    install(project, "--cli=claude")
    assert real.read_text() == SETTINGS
    for _ in range(2):
        install(project, "--cli=claude", "--hooks")
    theirs, ours = commands(real)
    assert (theirs, ours.endswith("gate --hook")) == (THEIRS["command"], True)
    assert project.call("bash", "-c", ours, stdin="{}").returncode == 0
    project.json("uninstall", exit_code=0)
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == (SETTINGS, 0o660, True)


def test_a_file_that_we_made_stays_once_it_is_the_users(project, home):
    install(project, "--cli=claude,codex", "--hooks")
    added, linked = home / ".claude/settings.json", home / ".codex/hooks.json"
    settings = json.loads(added.read_text())
    settings["hooks"]["Stop"][0]["hooks"].append(THEIRS)
    added.write_text(json.dumps(settings))
    linked.symlink_to(linked.rename(home / "dotfile.json"))
    project.json("uninstall", exit_code=0)
    assert (commands(added), linked.is_symlink(), linked.read_text()) == ([THEIRS["command"]], True, "{}\n")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("{ // mine\n}", "line 1 column 3"),
        ("[]", "the whole is not an object"),
        ('{"hooks": null}', "hooks is not an object"),
        ('{"hooks": {"Stop": "x"}}', "hooks.Stop is not a list"),
    ],
)
def test_settings_that_cannot_be_read_are_left_untouched(project, home, text, why):
    put(home / ".claude/settings.json", text)
    reply = install(project, "--cli=claude,codex", "--hooks", exit_code=3)
    assert (reply["code"], statuses(reply)) == ("ERR_SETTINGS_INVALID", {"claude": "error", "codex": "installed"})
    assert why in reply["error"]
    assert files(home / ".claude") == {"settings.json": text.encode()}


def test_a_comment_added_later_does_not_lock_the_user_in(project, home):
    install(project, "--cli=gemini", "--hooks")
    path = home / ".gemini/settings.json"
    path.write_text("// mine\n" + path.read_text())
    assert statuses(project.json("update")) == {"gemini": "up-to-date"}
    assert "take the hook" in project.json("uninstall", exit_code=3)["hint"]
    path.write_text("// mine\n{}")
    project.json("uninstall", exit_code=0)
    assert files(home) == {".gemini/settings.json": b"// mine\n{}"}
