"""Nothing of the user's is damaged, and nothing unasked reaches git."""

import json
import os
import shutil

import pytest

from support import steps

SETTINGS = [".wicked-testing/.gitattributes", ".wicked-testing/.gitignore", ".wicked-testing/config.json"]
LOG = steps(("echo ready > server.log", '**Assert**: file:server.log CONTAINS "ready"'))


def staged(project):
    project.git("add", "-A")
    return project.git("ls-files", ".wicked-testing").split()


def doctor_says(project, name):
    return next(check for check in project.json("doctor")["checks"] if check["name"] == name)


def test_a_new_project_commits_only_its_settings_and_waivers(project):
    project.git("init", "-q")
    project.run(steps("true"))
    project.write(".wicked-testing/waivers/a.toml", "")
    assert staged(project) == [*SETTINGS, ".wicked-testing/waivers/a.toml"]
    assert "setup --commit-history" in doctor_says(project, "history")["message"]


def test_a_committed_history_outranks_the_projects_ignore_rules_and_can_be_switched_off(project):
    project.git("init", "-q")
    project.write(".gitignore", "*.log\n*.txt\nruns/\nartifacts\n")
    project.cli("setup", "--commit-history")
    project.run(LOG)
    project.cli("setup")
    project.commit()
    project.git("clone", "-q", ".", "../clone")
    assert project.objections(cwd="../clone") == []
    assert not [path for path in staged(project) if "/local/" in path or ".db" in path]
    assert "--no-commit-history" in doctor_says(project, "history")["message"]
    project.call("bash", "-c", project.cli("setup", "--no-commit-history").stderr.partition("stop that: ")[2])
    assert staged(project) == SETTINGS


@pytest.mark.parametrize(("own_rule", "kept"), [("*.log", True), (".wicked-testing/evidence/", False)])
def test_an_earlier_project_keeps_its_choice(project, own_rule, kept):
    project.git("init", "-q")
    project.write(".gitignore", f"{own_rule}\n")
    project.write(".wicked-testing/config.json", '{"project": "shop"}')
    project.write(".wicked-testing/.gitignore", "/wicked-testing.db*\n/local/\n")
    project.run(LOG)
    paths = staged(project)
    assert (any("/runs/" in path for path in paths), any(path.endswith("server.log") for path in paths)) == (True, kept)


def test_a_step_in_a_git_hook_does_not_reach_the_hooks_repository(project):
    project.git("init", "-q")
    project.run(steps('cd "$(mktemp -d)" && git init -q && test -d .git && ! env | grep ^GIT_[DIPE]'))
    project.commit()
    project.git("worktree", "add", "-q", "../linked")
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nunset GIT_EDITOR\nwicked-testing run\n").chmod(0o755)
    project.git("-C", "../linked", "commit", "-qm", "next", "--allow-empty")
    assert project.git("config", "core.bare") == "false"


@pytest.mark.parametrize(
    "words",
    [
        ["run"],
        ["accept"],
        ["lint"],
        ["gate"],
        ["prove"],
        ["merge"],
        ["verify"],
        ["assess", "a11y"],
        ["install", "--path"],
    ],
)
def test_an_empty_path_is_a_usage_error(project, words):
    project.cli("setup")
    project.write("docs/release.md", steps("touch published"))
    assert project.json(*words, "", exit_code=3)["code"] == "ERR_USAGE"
    assert not (project.root / "published").exists()


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_streams_leave_the_verdict_as_it_is(project, closed):
    project.write("scenarios/a.md", steps("echo a; false"))
    done = project.call("bash", "-c", f"wicked-testing run --init {closed}")
    assert (done.returncode, "ERR_" in done.stderr, project.objections()) == (1, False, [("a", "failed")])


@pytest.mark.parametrize("with_index", [True, False])
def test_a_read_only_checkout_can_be_read(project, with_index):
    project.git("init", "-q")
    project.run(steps("true"))
    if not with_index:
        (project.store / "wicked-testing.db").unlink()
        shutil.rmtree(project.store / "local")
    project.call("chmod", "-R", "a-w", ".")
    # Without this right, root too obeys a file's mode.
    prefix = [shutil.which("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert project.call(*prefix, "touch", "new").returncode
    for words in (["gate"], ["prove"], ["report", "--format=html"], ["insight", "did case pass?"], ["show"]):
        done = project.call(*prefix, "wicked-testing", *words)
        assert (done.returncode, done.stderr) == (0, ""), words
    project.call("chmod", "-R", "u+w", ".")


def test_a_newline_in_a_name_forges_no_line(project):
    forged = "x\nFORGED"
    project.write(
        f"scenarios/{forged}.md", steps(("false", "**Expect**: Nice"), frontmatter=f"name: {json.dumps(forged)}")
    )
    project.write(f"scenarios/{forged}2.md", "---\nname: a\n")
    project.write(f"scenarios/{forged}3.md", "notes")
    commands = [
        ["setup", "--project", forged],
        ["lint"],
        ["capture", "--name", f"{forged}4", "--", "true"],
        ["run", "--repeat=1"],
        ["tasks", "add", forged],
        ["prove"],
        ["prove", f"{forged}5"],
        *(
            ["insight", "--query", name]
            for name in ("suite_health", "failure_reason", "recent_runs", "tasks_for_project")
        ),
        ["insight", "--query", "last_verdict_for_scenario", "--scenario", forged],
        *(["show"], ["report"], ["doctor"], ["verify", "--all"], ["measure", forged], ["gate", "scenarios"]),
    ]
    for words in commands:
        done = project.cli(*words)
        assert "\nFORGED" not in done.stdout + done.stderr, words
    project.write(f"{forged}.txt", "")
    assert "\nFORGED" not in project.cli("gate").stdout


def test_prune_keeps_what_the_gate_relies_on_and_doctor_names_it(project):
    runs = [project.run(steps("echo a"))["run_id"] for _ in range(2)]
    pruned = project.json("prune", "--older-than", "0h", "--apply")
    assert (pruned["runs"], pruned["kept"], project.objections()) == (runs[:1], runs[1:], [])
    assert doctor_says(project, "evidence")["status"] == "ok"
    with project.write(".wicked-testing/evidence/large/output", "").open("wb") as file:
        file.truncate(200_000_000)
    assert "wicked-testing prune" in doctor_says(project, "evidence")["fix"]
