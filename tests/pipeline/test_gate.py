import json
import os
import shlex

import pytest

from support import steps, wait_until

CHECK = ("cat app.txt", '**Assert**: stdout EQUALS "good"')


def reasons(project, *flags, key="blockers", **options):
    return [(each["scenario"], each["reason"]) for each in project.json("gate", *flags, **options)[key]]


def commit(project, *folder):
    project.git(*folder, "add", "-A")
    project.git(*folder, "commit", "-qm", "change")


@pytest.fixture
def repository(project):
    project.git("init")
    project.write("app.txt", "good\n")
    project.write(".gitignore", "ignored\n")
    commit(project)
    return project


@pytest.fixture(params=["committed", "no commit yet", "no git", "worktree"])
def proven(request, project):
    if request.param != "no git":
        project.git("init")
    project.write("app.txt", "good\n")
    project.write('odd "name"\n.txt', "a")
    (project.root / "link").symlink_to("app.txt")
    if request.param in ("committed", "worktree"):
        commit(project)
    if request.param == "worktree":
        project.git("worktree", "add", "../tree")
        project.root = project.root.parent / "tree"
    project.run(steps(CHECK, "echo $RANDOM$RANDOM > out.log"))
    return project


def test_only_a_change_of_content_makes_a_proof_stale(proven):
    assert reasons(proven, exit_code=0) == []
    proven.write("scenarios/README.md", "notes")
    proven.run(steps("echo $RANDOM$RANDOM > out.log; touch more.log"), name="other")
    os.utime(proven.root / "app.txt")
    proven.git("init")
    proven.git("add", "-A", ":!*.log")  # A tracked file is never an output.
    proven.git("commit", "-qm", "change")
    assert reasons(proven) == []
    proven.write("app.txt", "evil\n")
    proven.write("out.log", "edited")
    proven.write("src/new.py", "")
    (proven.root / "link").unlink()
    blocker = proven.json("gate", exit_code=1)["blockers"][0]
    assert (blocker["reason"], blocker["files"]) == ("stale", ["app.txt", "link", "out.log", "src/new.py"])


def test_the_index_is_untouched_and_cannot_hide_an_edit(repository):
    repository.git("update-index", "--assume-unchanged", "app.txt")
    os.utime(repository.root / ".gitignore", (1, 1))
    index = (repository.root / ".git/index").read_bytes()
    repository.run(steps(CHECK))
    repository.write("ignored", "")
    assert reasons(repository) == []
    repository.write("app.txt", "evil\n")
    assert reasons(repository) == [("case", "stale")]
    assert (repository.root / ".git/index").read_bytes() == index


def test_line_ends_that_git_converts_stay_fresh_through_a_commit(repository):
    repository.git("config", "core.autocrlf", "true")
    repository.write("notes.txt", "a\r\nb\r\n")
    repository.run(steps(CHECK))
    commit(repository)
    assert reasons(repository) == []


def test_a_submodule_counts_by_its_content(repository):
    repository.git("clone", ".", "../library")
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "lib")
    commit(repository)
    repository.write("lib/app.txt", "better\n")
    assert repository.run(steps("grep better lib/app.txt"), "--fails-on", "HEAD")["verdict"] == "PASS"
    commit(repository, "-C", "lib")
    assert reasons(repository) == []
    repository.write("lib/app.txt", "worse\n")
    assert repository.json("gate")["blockers"][0]["files"] == ["lib/app.txt"]


def test_a_run_that_edits_the_code_is_not_a_proof_of_it(repository):
    repository.write("app.py", "")
    repository.run(steps("echo 'x = 1' > app.py"))
    assert reasons(repository) == [("case", "stale")]


def test_a_clone_is_proven_too(repository):
    repository.cli("setup", "--commit-history")
    repository.run(steps(CHECK))
    commit(repository)
    repository.git("clone", ".", "../clone")
    assert reasons(repository, cwd="../clone") == []
    repository.write("../clone/app.txt", "evil")
    assert "app.txt" in repository.json("gate", cwd="../clone")["blockers"][0]["files"]


def test_each_blocker_and_the_command_that_clears_them(repository):
    repository.cli("setup")
    assert reasons(repository, exit_code=1) == [(None, "never-run")]
    repository.run(steps("test -f ignored"), name="failing")
    repository.run(steps("true"), name="edited")
    repository.write("scenarios/edited.md", steps(":"))
    repository.write(f"{repository.run(steps('true'), name='forged')['evidence_path']}/step-1.json", "{}")
    repository.write("scenarios/new one.md", steps("true"))
    repository.cli("capture", "--name", "unit", "--", "test", "-f", "../ignored", cwd="scenarios")
    repository.cli("capture", "--", "false")
    wanted = {"edited": "stale", "failing": "failed", "forged": "tampered", "new one": "never-run", "unit": "failed"}
    assert dict(reasons(repository)) == wanted
    repository.write("ignored", "")
    repository.call("bash", "-c", repository.cli("gate").stdout.splitlines()[-1])
    assert reasons(repository, exit_code=0) == []


def test_open_questions_block_unless_allowed(repository):
    repository.run(steps(("echo hi", "**Expect**: It is friendly")))
    assert reasons(repository) == [("case", "unreviewed")]
    assert shlex.split(repository.json("gate")["command"])[1] == "accept"
    assert reasons(repository, "--allow-unreviewed", exit_code=0) == []


def test_a_record_edited_to_look_fresh_or_passed_is_tampering(repository):
    run = repository.run(steps("false"))
    path = repository.store / f"runs/{run['run_id']}.json"
    path.write_text(path.read_text().replace('"failed"', '"passed"'))
    assert reasons(repository) == [("case", "tampered")]


def test_warnings_block_only_when_strict(repository):
    repository.write("scenarios/flake.md", steps("test -f ignored || { touch ignored; false; }"))
    (rate,) = repository.json("run", "--init", "--repeat", "4", exit_code=1)["repeats"]
    assert (rate["failures"], rate["failure_rate"], rate["upper_bound"]) == (1, 25.0, 75.1)
    repository.run(steps("false"), name="gone")
    (repository.root / "scenarios/gone.md").unlink()
    for count in (5, 3):
        repository.run(steps(f"echo '=== {count} passed in 0.01s ==='"), name="unit")
    wanted = [("flake", "flaky"), ("gone", "removed"), ("unit", "fewer-tests")]
    assert reasons(repository, key="warnings", exit_code=0) == wanted
    assert reasons(repository, "--strict", "--forget", "gone", key="warnings", exit_code=1) == wanted[::2]


def test_capture_keeps_arguments_as_they_are_and_raises_doubts(project):
    check = ["--assert", 'stdout EQUALS "$HOME a  b;"']
    project.json("capture", "--init", *check, "--", "echo", "$HOME", "a  b;", exit_code=0)
    assert project.json("capture", "--", "false | cat")["runs"][0]["steps"][0]["doubts"][0]["kind"] == "hidden-failure"
    project.write("test_a.py", "import pytest\n@pytest.mark.skip\ndef test_a(): pass\n")
    assert project.json("capture", "--", "pytest", "-q")["runs"][0]["steps"][0]["doubts"][0]["kind"] == "nothing-tested"
    assert project.json("capture", "--assert", "x", "--", "true", exit_code=3)["code"] == "ERR_USAGE"
    project.json("verify", "--all", exit_code=0)


def test_the_stop_hook_blocks_once(repository):
    def hook(**event):
        done = repository.cli("gate", "--hook", stdin=json.dumps(event))
        assert done.returncode == 0
        return done.stdout and json.loads(done.stdout)

    assert hook(stop_hook_active=False) == ""
    repository.run(steps("false"))
    assert "failed: case" in hook(stop_hook_active=False)["reason"]
    assert list(hook(stop_hook_active=True)) == ["systemMessage"]
    assert hook(loop_count=1, conversation_id="b") == ""
    assert list(hook(loop_count=0, conversation_id="c")) == ["followup_message"]
    assert [bool(hook(session_id="a")) for _ in range(2)] == [True, False]
    repository.run(steps("true"))
    assert hook(stop_hook_active=False) == ""


@pytest.mark.parametrize("command", ["run", "accept"])
def test_fails_on(repository, command):
    def verdict(text):
        repository.write("scenarios/case.md", text)
        (run,) = repository.json(command, "--init", "--fails-on", "HEAD")["runs"]
        return run["verdict"], [doubt["kind"] for doubt in run["steps"][-1]["doubts"]]

    repository.write("app.txt", "fixed\n")
    repository.write("ignored", "")
    repository.write("tests/weak.sh", "true")
    assert verdict(steps("grep fixed app.txt")) == ("PASS", [])
    assert verdict(steps("test -f app.txt")) == ("INCONCLUSIVE", ["cannot-fail"])
    assert verdict(steps("sh tests/weak.sh")) == ("INCONCLUSIVE", ["cannot-fail"])
    assert verdict(steps("test -f ignored")) == ("INCONCLUSIVE", ["cannot-fail"])
    assert len(list(repository.store.glob("runs/*"))) == 4
    repository.json("verify", "--all", exit_code=0)
    assert repository.json(command, "--fails-on", "nothing", exit_code=3)["code"] == "ERR_REF_INVALID"


def test_a_killed_fails_on_leaves_the_repository_as_it_was(repository):
    def contents():
        files = (path for path in repository.root.rglob("*") if path.is_file() and repository.store not in path.parents)
        return {path: path.read_bytes() for path in files}

    repository.write("app.txt", "fixed\n")
    repository.write("scenarios/a.md", steps('grep fixed app.txt || { touch "$HOME/old"; sleep 60; }'))
    before = contents()
    with repository.start("run", "--init", "--fails-on", "HEAD") as process:
        wait_until((repository.root.parent / "home/old").exists)
        process.kill()
    assert contents() == before
    assert repository.json("show")["status"] == "errored"
    wait_until(lambda: not list((repository.root.parent / "tmp").iterdir()))


def test_fails_on_in_a_project_below_the_repository_root(project):
    project.git("init", "-q")
    project.write("lib/value.txt", "wrong\n")
    project.write("app/scenarios/value.md", steps("grep -qx right ../lib/value.txt"))
    project.git("add", "-A")
    project.git("commit", "-qm", "bug")
    project.write("lib/value.txt", "right\n")
    (run,) = project.json("run", "--init", "--fails-on", "HEAD", cwd="app")["runs"]
    assert (run["verdict"], "as it should" in run["notes"][0]) == ("PASS", True)
    project.write("lib/value.txt", "right\nmore\n")
    assert project.json("gate", cwd="app")["blockers"][0]["files"] == ["../lib/value.txt"]


def test_a_one_off_that_failed_on_this_source_is_noted_and_never_blocks(repository):
    repository.run(steps(CHECK))
    repository.cli("capture", "--", "false")
    assert reasons(repository, "--strict", key="notes", exit_code=0) == [("false", "failed")]
    assert "- NOTE failed: false" in repository.cli("gate").stdout
    assert reasons(repository, "--forget", "false", key="notes") == []
