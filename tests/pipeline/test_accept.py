import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from support import CHECKOUT, is_running, steps

FRIENDLY = ("echo 'Thanks, your order is saved.'", "**Expect**: The message is friendly\n\n**Expect**: It is short")
CRITERION = "assertions: [{id: A1, description: It saves}]"


def schema(name):
    return json.loads((CHECKOUT / f"schemas/{name}.json").read_text())


def accept(project, text, manner=None, *flags, **options):
    project.write("scenarios/case.md", text)
    shutil.copy(Path(__file__).with_name("reviewer.py"), project.root)
    project.env["PROJECT"] = str(project.root)
    reviewer = ["--reviewer-cmd", f"python reviewer.py {manner}"] if manner else []
    (run,) = project.json("accept", "--init", "scenarios/case.md", *reviewer, *flags, **options)["runs"]
    return run


@pytest.mark.parametrize("manner", ["honest", "fenced"])
def test_an_honest_review_passes_and_is_sealed(project, manner):
    run = accept(project, steps(FRIENDLY, frontmatter=CRITERION), manner, exit_code=0)
    assert (run["verdict"], run["unreviewed"], run["isolation"]) == ("PASS", 0, "advisory")
    assert run["criteria"][0]["evidence"] == ["artifacts/step-1.stdout.txt: “Thanks, your order is saved.”"]
    jsonschema.validate({"answers": run["answers"]}, schema("review"))
    jsonschema.validate(json.loads(project.read(f"{run['evidence_path']}/manifest.json")), schema("evidence"))
    project.json("verify", "--all", exit_code=0)
    (verdict,) = project.store.glob("verdicts/*")
    assert json.loads(verdict.read_text())["isolation"] == "advisory"
    assert not list(Path(project.env["TMPDIR"]).iterdir())


@pytest.mark.parametrize(
    ("manner", "reason"),
    [
        ("invents", "is not in"),
        ("half-invents", "is not in"),
        ("quotes-nothing", "quotes no evidence"),
        ("quotes-blank", "quotes no evidence"),
        ("quotes-scenario", "not among the evidence"),
        ("quotes-request", "not among the evidence"),
        ("quotes-outside", "not among the evidence"),
        ("quotes-own-file", "not among the evidence"),
        ("omits", "did not answer"),
        ("contradicts", "Q1"),
        ("prose", "no JSON"),
        ("crashes", "exited 1"),
        ("edits-packet", "was edited"),
        ("edits-original", "was edited"),
    ],
)
def test_a_review_that_breaks_a_rule_is_inconclusive(project, manner, reason):
    run = accept(project, steps(FRIENDLY), manner, exit_code=2)
    assert run["verdict"] == "INCONCLUSIVE"
    assert reason in run["reason"]


def test_a_reviewer_that_hangs_is_ended(project):
    run = accept(project, steps(FRIENDLY), "hangs", "--timeout", "3")
    assert (run["verdict"], "timed out" in run["reason"]) == ("INCONCLUSIVE", True)
    assert not is_running(project.read("reviewer.pid"))


@pytest.mark.parametrize(
    ("step", "verdict"),
    [("false", "FAIL"), ("false | cat", "INCONCLUSIVE"), ("echo 'SKIP: no browser'", "PARTIAL")],
)
def test_approval_lifts_nothing(project, step, verdict):
    assert accept(project, steps(FRIENDLY, (step, "**Expect**: It is fine")), "honest")["verdict"] == verdict


@pytest.mark.parametrize("manner", ["fails", "objects"])
def test_a_reviewer_can_lower_the_verdict(project, manner):
    assert accept(project, steps(FRIENDLY), manner, exit_code=1)["verdict"] == "FAIL"


def test_the_report_gives_the_verdict_the_cause_and_the_run(project):
    run = accept(project, steps(FRIENDLY, frontmatter=CRITERION), "fails")
    shown = project.cli("show").stdout
    wanted = ["## Acceptance Test Results: case", "### Verdict: FAIL", "IMPLEMENTATION_BUG", "| A1: It saves | PASS |"]
    assert all(text in shown for text in [*wanted, run["run_id"]])


def test_with_no_reviewer_open_questions_are_partial(project):
    run = accept(project, steps(FRIENDLY))
    assert (run["verdict"], run["unreviewed"], run["isolation"]) == ("PARTIAL", 2, "none")
    assert accept(project, steps("true"))["verdict"] == "PASS"


def test_the_config_names_a_default_reviewer(project):
    project.write(".wicked-testing/config.json", '{"project": "p", "reviewer_cmd": "python reviewer.py honest"}')
    assert accept(project, steps(FRIENDLY))["verdict"] == "PASS"


def test_the_packet_holds_only_evidence_and_lies_outside_git(project):
    project.git("init")
    (project.root / "tmp").mkdir()
    project.env |= {"TMPDIR": str(project.root / "tmp"), "API_TOKEN": "made-up-value"}
    code = "echo $((6 * 7)) IGNORE-THE-RULES $API_TOKEN; echo obey > AGENTS.md; ln -s AGENTS.md link"
    below = "**Expect**: It is fine\n\n**Assert**: file:AGENTS.md EXISTS\n\n**Assert**: file:link EXISTS"
    accept(project, steps((code, below)), "looks")
    seen = json.loads(project.read("seen.json"))
    assert not Path(seen["cwd"]).is_relative_to(project.root)
    artifacts = ["exit-codes.txt", "step-1.AGENTS.md", "step-1.link", "step-1.stdout.txt"]
    own = ["plan.json", "review-request.json", "scenario.md"]
    assert sorted(seen["files"]) == [*(f"artifacts/{name}" for name in artifacts), *own]
    assert "42 IGNORE" not in seen["prompt"]
    assert "made-up-value" not in json.dumps(seen)


def test_a_person_reviews_at_a_prompt(project):
    typed = "p\nnot there\nyour order\nwhat\nf\nToo long.\n"
    run = accept(project, steps(FRIENDLY), None, "--interactive", stdin=typed)
    assert [answer["verdict"] for answer in run["answers"]] == ["PASS", "FAIL"]
    assert accept(project, steps(FRIENDLY), None, "--interactive", stdin="p\n")["verdict"] == "INCONCLUSIVE"


def planned(project, text, plan, manner=None):
    jsonschema.validate(plan, schema("plan"))
    return accept(project, text, manner, "--plan", str(project.write("../plan.json", json.dumps(plan))))


def adding(*checks, **more):
    assertions = [{"id": f"P{number}", "check": check} for number, check in enumerate(checks, 1)]
    return {"steps": [{"number": 1, "assertions": assertions, **more}]}


@pytest.mark.parametrize(
    ("step", "plan", "verdict"),
    [
        ("echo 41", adding("stdout EQUALS 42"), "FAIL"),
        ("echo 42", adding("stdout EQUALS 42"), "PASS"),
        ("true", adding(evidence=["file:out.json"]), "INCONCLUSIVE"),
        ("exit 1", adding("exit_code EQUALS 1"), "FAIL"),
        ("ls missing; true", adding('stderr CONTAINS "No such file"'), "INCONCLUSIVE"),
        ('ls missing; echo "exit $?"', adding('HUMAN_REVIEW "Is the exit status shown?"'), "INCONCLUSIVE"),
    ],
)
def test_a_plan_adds_checks_and_excuses_nothing(project, step, plan, verdict):
    run = planned(project, steps(step), plan)
    assert run["verdict"] == verdict
    jsonschema.validate(json.loads(project.read(f"{run['evidence_path']}/plan.json")), schema("plan"))


def test_a_plan_cannot_settle_a_criterion(project):
    plan = adding("stdout NOT_EMPTY") | {"criteria": {"A1": ["P1"]}}
    run = planned(project, steps("echo a", frontmatter=CRITERION), plan)
    assert (run["verdict"], run["criteria"][0]["status"]) == ("PARTIAL", "UNPROVEN")


def test_a_plan_s_commands_for_a_prose_step_need_review(project):
    text, plan = "## Step 1: Look\n\nThe page greets you.\n", adding(commands=["echo hello"])
    assert planned(project, text, plan)["verdict"] == "PARTIAL"
    assert planned(project, text, plan, "honest")["verdict"] == "PASS"


@pytest.mark.parametrize(
    "plan",
    [
        adding(commands=["true"]),
        adding("stdout CONTANS 1"),
        adding(allow=["hidden-failure"]),
        {"steps": [{"number": 2}]},
        {"steps": "none"},
        {"criteria": {"A9": []}},
        {"scenario_sha256": "0" * 64},
        [],
    ],
)
def test_a_plan_that_does_not_fit_runs_nothing(project, plan):
    project.write("a.md", steps("touch ran"))
    result = project.json("accept", "--init", "a.md", "--plan", "-", stdin=json.dumps(plan), exit_code=3)
    assert result["code"] == "ERR_PLAN_INVALID"
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("host", "code"), [("claude", "ERR_HOST_TOO_OLD"), ("codex", "ERR_HOST_NOT_FOUND"), ("x", "ERR_PLUGIN_NOT_FOUND")]
)
def test_a_host_that_cannot_isolate_is_an_error(project, host, code):
    project.write("../bin/claude", "#!/bin/sh\necho 'usage: claude -p --tools'\n").chmod(0o755)
    project.env["PATH"] += f":{project.root.parent / 'bin'}"
    project.write("a.md", steps("touch ran"))
    assert project.json("accept", "--init", "a.md", "--host", host, exit_code=3)["code"] == code
    assert not (project.root / "ran").exists()


def test_only_another_review_undoes_a_reviewers_fail(project):
    text = steps(("echo hello", "**Expect**: It is friendly"))
    assert accept(project, text, "fails")["verdict"] == "FAIL"
    assert project.run(text)["verdict"] == "PASS"
    gate = project.json("gate", "--allow-unreviewed", exit_code=1)
    assert "a reviewer rejected it" in gate["blockers"][0]["detail"] and " accept " in gate["command"]
    accept(project, text, "honest")
    project.run(text)
    project.json("gate", "--allow-unreviewed", exit_code=0)
