import json
import shutil

import pytest

from support import steps, wait_until

PAUSE = 'touch "$HOME/started"; until test -e "$HOME/go"; do sleep 0.02; done; rm "$HOME/started" "$HOME/go"'


def prove_while(project, action):
    with project.start("prove", "--json") as process:
        wait_until((project.root.parent / "home/started").exists)
        action()
        project.write("../home/go", "")
        return json.loads(process.communicate()[0])


@pytest.mark.parametrize("path", ["notes.txt", "src/new.sql", "Dockerfile", "tests/data.json", "untracked.json"])
def test_an_edit_in_mid_run_is_no_output(shop, path):
    shop.write("untracked.json", "1")
    shop.configure(suites={"unit": {"run": PAUSE}})
    (blocker,) = prove_while(shop, lambda: shop.write(path, "edited"))["blockers"]
    assert (blocker["reason"], blocker["files"], "not_source" in blocker["detail"]) == ("stale", [path], True)
    shop.git("checkout", "notes.txt")
    shop.git("clean", "-fdq", "--", "src", "tests", "Dockerfile")
    assert shop.objections() == [("unit", "stale")]


def test_an_edit_that_is_undone_before_the_run_ends_counts_and_a_rewrite_does_not(shop):
    shop.configure(suites={"unit": {"run": "echo b > notes.txt; sleep 1; echo a > notes.txt"}})
    assert shop.objections(command="prove") == [("unit", "stale")]
    shop.configure(suites={"unit": {"run": "{ sleep 0.2; printf a; sleep 0.2; echo; } > notes.txt"}})
    assert shop.objections(command="prove") == []


def test_a_generated_file_that_is_tracked_needs_not_source(shop):
    shop.configure(suites={"unit": {"run": "echo $RANDOM$RANDOM >> notes.txt"}})
    assert [shop.objections(command="prove") for _ in range(3)] == [[("unit", "stale")]] * 3
    shop.configure(not_source=["notes.txt"])
    assert shop.objections(command="prove") == [(None, "settings-loosened")]
    shop.json("waive", shop.json("prove")["blockers"][0]["id"], "--reason", "The tests write it.", exit_code=0)
    assert shop.objections(command="prove") == []


def test_generated_code_is_output_once_reruns_write_it_and_until_it_is_edited(shop):
    shop.configure(suites={"build": {"run": "echo $RANDOM$RANDOM > bundle.js"}})
    shop.commit()
    assert [shop.objections(command="prove") for _ in range(2)] == [[("build", "stale")], []]
    shop.write("src/rate.txt", "55")
    assert shop.objections(command="prove") == []
    shop.write("bundle.js", "by hand")
    assert shop.objections() == [("build", "stale")]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_one_suites_report_does_not_make_another_stale(shop, jobs):
    shop.write("junit.xml", "from a run by hand")
    shop.configure(suites={"lint": {"run": "true"}, "unit": {"run": "echo $RANDOM$RANDOM > junit.xml"}})
    assert shop.objections("-j", jobs, command="prove") == []


@pytest.mark.parametrize("redirection", ["> said.txt", "2>&1 | tee said.txt"])
def test_our_own_output_is_no_source(shop, redirection):
    assert shop.call("bash", "-c", f"wicked-testing prove {redirection}").returncode == 0
    assert "Gate open" in shop.read("said.txt")
    assert shop.objections() == []


def test_an_ignored_env_file_counts_even_outside_the_inputs(shop):
    shop.write(".gitignore", ".env*\n")
    shop.write(".env/lib.py", "a virtual environment")
    shop.configure(suites={"unit": {"run": "true", "inputs": ["src"]}, "all": {"run": "true"}})
    shop.commit()
    shop.cli("prove")
    shop.write(".env/lib.py", "upgraded")
    assert shop.objections() == []
    shop.write(".env.test", "RATE=6")
    assert shop.objections() == [("unit", "stale"), ("all", "stale")]


def test_going_back_to_proven_content_is_proven_again(shop):
    shop.cli("prove")
    shop.write("src/rate.txt", "4")
    assert shop.objections(command="prove") == [("unit", "failed")]
    shop.write("src/rate.txt", "3")
    assert shop.objections() == [("unit", "stale")]
    shop.git("checkout", "src")
    assert shop.objections("--strict", exit_code=0) == []
    shop.configure(options={"coverage-archaeologist": {"top": "3"}})
    assert ".wicked-testing/config.json" in shop.json("gate")["blockers"][0]["files"]


def test_a_flake_outlasts_an_unrelated_edit(shop):
    shop.with_env(BREAK="1").cli("prove")
    assert shop.objections(command="prove", key="warnings", exit_code=0) == [("unit", "flaky")]
    shop.write("notes.txt", "b")
    assert shop.objections(command="prove", key="warnings") == [("unit", "flaky")]
    shop.write("src/rate.txt", "55")
    assert shop.objections(command="prove", key="warnings") == []


def test_a_fail_of_a_copy_stands_and_one_of_a_moved_checkout_does_not(shop):
    shop.with_env(BREAK="1").cli("prove")
    shutil.copytree(shop.root, shop.root.parent / "copy")
    (blocker,) = shop.json("prove", cwd="../copy")["blockers"]
    assert (blocker["reason"], "same checkout" in blocker["detail"]) == ("failed", True)
    shop.root = shop.root.rename(shop.root.parent / "moved")
    assert shop.objections(command="prove") == []


def test_a_fail_that_overlapped_stands_until_a_later_pass(shop):
    shop.configure(suites={"unit": {"run": f'if test -n "$BREAK"; then {PAUSE}; exit 1; fi'}})
    proof = prove_while(shop.with_env(BREAK="1"), lambda: shop.json("prove", exit_code=0))
    assert [each["reason"] for each in proof["blockers"]] == ["failed"]
    assert shop.objections(command="prove") == []


@pytest.mark.parametrize(
    "edit", [{"source_fingerprint": "0" * 64}, {"began": 1, "ended": 2}, {"scenario_sha256": "0" * 64}, {"kind": None}]
)
def test_editing_a_fact_of_a_fail_does_not_hide_it(shop, edit):
    shop.cli("prove")
    (run,) = shop.with_env(BREAK="1").json("prove", "--fresh")["runs"]
    path = shop.store / f"runs/{run['run_id']}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | edit))
    assert shop.objections() == [("unit", "tampered")]
    shop.json("verify", "--all", exit_code=1)


def test_a_review_holds_through_plain_reruns_but_not_under_fresh(shop):
    review = """import json
request = json.load(open("review-request.json"))
quotes = [{"file": request["evidence"][0], "text": "Thanks"}]
print(json.dumps({"answers": [{"id": "Q1", "verdict": "PASS", "reason": "Polite.", "quotes": quotes}]}))"""
    reviewer = f"python3 {shop.write('../review.py', review).resolve()}"
    shop.write("scenarios/greet.md", steps(("echo Thanks", "**Expect**: It is friendly")))
    assert shop.objections(command="prove") == [("greet", "unreviewed")]
    assert shop.json("prove")["ran"] == []
    shop.cli("accept", "--reviewer-cmd", reviewer)
    shop.cli("run")
    assert shop.objections() == []
    assert shop.objections("--fresh", command="prove") == [("greet", "unreviewed")]
    shop.configure(reviewer_cmd=reviewer)
    assert shop.objections("--fresh", command="prove") == []


def test_a_worktree_is_a_project_of_its_own(shop):
    shop.cli("prove")
    shop.git("worktree", "add", "-q", "trees/a")
    shop.write("trees/a/src/rate.txt", "4")
    assert shop.objections() == []
    assert shop.objections(command="prove", cwd="trees/a/src") == [("unit", "failed")]
    shutil.rmtree(shop.root / "trees/a/.wicked-testing")
    assert "worktree" in shop.json("prove", cwd="trees/a", exit_code=3)["error"]


def test_a_repository_that_git_refuses_is_an_error_with_the_remedy(shop):
    error = shop.with_env(GIT_TEST_ASSUME_DIFFERENT_OWNER="1").json("gate", exit_code=3)
    assert (error["code"], "safe.directory" in error["hint"]) == ("ERR_GIT", True)


def git_says(project, hook, *arguments):
    project.write(f".git/hooks/{hook}", "#!/bin/sh\nexec wicked-testing gate\n").chmod(0o755)
    done = project.call("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments)
    return done.returncode, done.stdout + done.stderr


def test_a_commit_hook_judges_what_is_staged(shop):
    shop.write("src/rate.txt", "55")
    shop.write("src/helper.py", "")
    shop.write("TODO.md", "")
    shop.cli("prove")
    code, said = git_says(shop, "pre-commit", "commit", "-am", "without the new file")
    assert (code, "src/helper.py" in said, "TODO.md" in said) == (1, True, False)
    shop.git("add", "src")
    shop.write("src/rate.txt", "not proven, and not staged")
    assert git_says(shop, "pre-commit", "commit", "-m", "what was proven")[0] == 0


def test_a_push_hook_judges_what_is_pushed(shop):
    shop.git("init", "-q", "--bare", "../remote")
    shop.git("checkout", "-qb", "broken")
    shop.write("src/rate.txt", "4")
    shop.commit()
    shop.git("checkout", "-q", "main")
    shop.cli("prove")
    code, said = git_says(shop, "pre-push", "push", "../remote", "main", "broken:other")
    assert (code, "src/rate.txt" in said) == (1, True)
    shop.write("src/rate.txt", "work in progress")
    assert git_says(shop, "pre-push", "push", "../remote", "main")[0] == 0
