"""No file of the user's is lost, whatever happens."""

import random
import shutil

import pytest

from installs import MARKER, PLAN, RECEIPT, SKILLS, files, install, put, skills_in, statuses, times
from support import CHECKOUT

# Counts the changes to HOME, and sends kill -9 just before the chosen one.
KILLER = """
import atexit, os, sys
seen = []
def count(event, arguments):
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") and os.environ["HOME"] in str(arguments[0]):
        seen.append(event)
        if len(seen) == int(os.environ["KILL_AT"]):
            os.kill(os.getpid(), 9)
sys.addaudithook(count)
atexit.register(lambda: print(len(seen), file=sys.stderr))
"""


def backups(root):
    return {name.partition("/")[2]: data for name, data in files(root / "wicked-testing-backup").items()}


def test_a_second_install_touches_nothing(project, home):
    install(project, "--cli=claude", "--hooks")
    before = times(home)
    assert statuses(install(project, "--cli=claude", "--hooks", "--force")) == {"claude": "up-to-date"}
    assert statuses(project.json("update")) == {"claude": "up-to-date"}
    assert times(home) == before


@pytest.mark.parametrize("command", ["update", "uninstall"])
def test_an_edit_is_backed_up_under_force(project, home, command):
    install(project, "--cli=kiro")
    plan = home / ".kiro" / PLAN
    ours = plan.read_text()
    plan.write_text("edited")
    assert project.json("update", exit_code=0)["targets"][0]["kept"] == [str(plan)]
    assert project.json(command, "--force", exit_code=0)["targets"][0]["backed_up"] == [str(plan)]
    assert backups(home / ".kiro") == {PLAN: b"edited"}
    assert plan.read_text() == ours if command == "update" else not plan.exists()


def test_the_users_skills_and_edits_outlive_install_and_uninstall(project, home):
    put(home / ".kiro/skills/test-runner/SKILL.md", "Mine, for use with wicked-testing.")
    put(home / ".kiro/skills/wicked-testing-mine/SKILL.md", "Mine.")
    namesake = put(home / ".kiro" / PLAN, "Mine, with their name.")
    mine = files(home)
    assert install(project, "--cli=kiro")["targets"][0]["kept"] == [str(namesake)]
    for name in ("SKILL.md", "notes.md"):
        mine[f".kiro/skills/wicked-testing-review/{name}"] = b"later"
        put(home / ".kiro/skills/wicked-testing-review" / name, "later")
    assert "wicked-testing-review/SKILL.md: it is yours" in project.cli("uninstall").stdout
    assert files(home) == mine


def test_a_linked_original_is_not_taken_for_our_copy(project, home):
    original = shutil.copytree(CHECKOUT / "skills/plan", project.root / "plan")
    (home / ".kiro/skills").mkdir(parents=True)
    (home / ".kiro/skills/wicked-testing-plan").symlink_to(original)
    install(project, "--cli=kiro")
    assert skills_in(home / ".kiro") == SKILLS
    project.json("uninstall", exit_code=0)
    assert files(original) == files(CHECKOUT / "skills/plan")


def test_a_downgrade_needs_force(project, home):
    version = install(project, "--cli=kiro")["version"]
    marker = put(home / ".kiro/skills" / MARKER, "99.0.0\n")
    before = times(home)
    assert (project.json("update", exit_code=3)["code"], times(home)) == ("ERR_DOWNGRADE", before)
    assert "99.0.0, which is newer" in project.cli("status").stdout
    project.json("update", "--force", exit_code=0)
    assert marker.read_text().strip() == version


def test_a_receipt_cannot_name_a_file_outside_its_folder(project, home):
    install(project, "--cli=kiro")
    receipt, copy = home / ".kiro/skills" / RECEIPT, shutil.copy(home / ".kiro" / PLAN, home / "mine.md")
    receipt.write_text(receipt.read_text().replace("wicked-testing-plan/SKILL.md", "../../mine.md"))
    assert (project.json("uninstall", exit_code=3)["code"], copy.exists()) == ("ERR_RECEIPT_INVALID", True)


def test_a_dry_run_writes_nothing_and_foretells_the_real_one(project, home):
    put(home / ".claude/skills" / MARKER, "0.4.0")
    put(home / ".claude/agents/wicked-testing-old.md")
    put(home / ".kiro" / PLAN, "mine")
    for words in (["install", "--skip-self-test", "--hooks", "--force", "--cli=claude,kiro,pi"], ["uninstall"]):
        before = times(home)
        foretold = project.json(*words, "--dry-run", exit_code=0)["targets"]
        assert times(home) == before
        done = project.json(*words, exit_code=0)["targets"]
        assert (foretold, times(home) != before) == ([row | {"backup": None} for row in done], True)


@pytest.mark.parametrize(
    "killed, rerun", [("install", "install"), ("uninstall", "uninstall"), ("install", "uninstall")]
)
def test_after_a_kill_the_next_run_ends_clean(project, home, killed, rerun):
    def call(command, kill_at=0):
        project.env["KILL_AT"] = str(kill_at)
        return project.cli(command, "--cli=claude", *["--skip-self-test", "--hooks"] * (command == "install"))

    project.env["PYTHONPATH"] = str(project.write("killer/sitecustomize.py", KILLER).parent)
    put(home / ".claude/settings.json", '{\n  "model": "mine"\n}\n')
    ends, counts = {}, {}
    for command in ("install", "uninstall"):
        counts[command] = int(call(command).stderr.split()[-1])
        ends[command] = files(home)
        shutil.copytree(home, project.root / command)
    # The receipt is written first and last, so those moments are always tried.
    early = 3 if killed == "install" else 1
    moments = [early, early + 1, counts[killed] - 1, *random.Random(killed + rerun).sample(range(1, counts[killed]), 2)]
    for moment in moments:
        shutil.rmtree(home)
        shutil.copytree(project.root / ("uninstall" if killed == "install" else "install"), home)
        assert call(killed, moment).returncode == -9
        assert call(rerun).returncode == 0
        # Whether the skills folder was there before may be forgotten.
        found = {name: data.replace(b"made_folders = 0", b"made_folders = 1") for name, data in files(home).items()}
        assert found == ends[rerun], moment


@pytest.mark.parametrize("name", [RECEIPT, "wicked-testing.json"])
def test_uninstall_takes_away_a_file_that_was_half_written(project, home, name):
    killer = f"""
import os, sys
sys.addaudithook(lambda event, paths: event == "os.rename" and str(paths[1]).endswith("{name}") and os._exit(9))
"""
    project.env["PYTHONPATH"] = str(project.write("killer/sitecustomize.py", killer).parent)
    assert project.cli("install", "--skip-self-test", "--cli=kiro", "--hooks").returncode == 9
    del project.env["PYTHONPATH"]
    assert any(path.endswith("staged") for path in files(home))
    project.json("uninstall", exit_code=0)
    assert files(home) == {}


OLD = [
    "agents/wicked-testing-risk-assessor.md",
    "commands/wicked-testing/oracle.md",
    "skills/test-runner/SKILL.md",
    "skills/wicked-testing-test-strategy/SKILL.md",
]


def test_old_layouts_are_moved_only_beside_their_marker(project, home):
    mine = ["skills/test-strategy/SKILL.md", "commands/wicked-testing/mine.md", "agents/mine.md"]
    for root in (home / ".claude", home / ".kiro"):
        for name in (*OLD, *mine):
            put(root / name, "mine" if name in mine else "old wicked-testing")
    put(home / ".claude" / PLAN, "old wicked-testing")
    put(home / ".claude/skills" / MARKER, "0.4.0")
    assert len(install(project, "--cli=claude,kiro")["legacy_layout_removed"]) == len(OLD) + 2
    moved = dict.fromkeys([*OLD, PLAN], b"old wicked-testing") | {f"skills/{MARKER}": b"0.4.0"}
    assert (backups(home / ".claude"), backups(home / ".kiro")) == (moved, {})
    assert skills_in(home / ".claude") == ["test-strategy", *SKILLS]
    assert (set(mine) <= set(files(home / ".claude")), {*OLD, *mine} <= set(files(home / ".kiro"))) == (True, True)


def test_antigravitys_old_places_are_swept_by_update(project, home):
    former = home / ".gemini/antigravity-cli"
    for name in (f"skills/{MARKER}", PLAN, "plugins/wicked-testing/plugin.json", "plugins/other/plugin.json"):
        put(former / name, "0.4.0")
    assert project.json("status")["targets"][0]["installed_version"] == "0.4.0"
    project.json("update", exit_code=0)
    assert (list(files(former)), len(backups(home / ".gemini/config"))) == (["plugins/other/plugin.json"], 3)
    assert skills_in(home / ".gemini/config") == SKILLS
