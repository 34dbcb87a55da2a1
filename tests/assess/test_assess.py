"""measure, assess and SATISFIES: what holds whatever the format."""

import base64
import json
import os

import pytest

from support import steps
from wicked_testing import api

GREEN = (
    '<testsuite tests="2"><testcase classname="a" name="login works"/><testcase classname="a" name="b"/></testsuite>'
)
RED = GREEN.replace('name="b"/>', 'name="b"><failure message="boom"/></testcase>')
WRITE = f"echo '{GREEN}' > r.xml"
CHECK = "**Assert**: file:r.xml SATISFIES integration-test-engineer"


def assess(project, *arguments, **options):
    return project.json("assess", "--init", *arguments, **options)


def configure(project, **more):
    project.cli("setup")
    config = json.loads(project.read(".wicked-testing/config.json"))
    project.write(".wicked-testing/config.json", json.dumps(config | more))


def test_an_assessment_is_a_sealed_run_with_its_report(project):
    project.write("r.xml", RED)
    result = assess(project, "integration", "r.xml", exit_code=1)
    assert (result["verdict"], result["measures"]["failed"], len(result["findings"])) == ("FAIL", 1, 1)
    evidence = project.root / result["runs"][0]["evidence_path"]
    assert (evidence / "artifacts/step-1.r.xml").read_text() == RED
    assert project.json("verify", "--all", exit_code=0)["runs"][0]["intact"]
    assert project.json("insight", "--query", "recent_runs")["rows"][0]["status"] == "failed"
    assert "failed = 1" in project.cli("assess", "wicked-testing:integration-test-engineer", "r.xml").stdout


@pytest.mark.parametrize(
    "content, problem",
    [
        (None, "no such file"),
        ("", "empty"),
        (GREEN[:-8], "cut short"),
        ("all tests passed", "format"),
        ('{"runs": [', "cut short"),
        ('<!DOCTYPE testsuite [<!ENTITY a "b">]>' + GREEN, "entit"),
    ],
)
def test_a_file_that_cannot_be_read_is_never_zero_findings(project, content, problem):
    if content is not None:
        project.write("r.xml", content)
    (report,) = project.json("measure", "r.xml", exit_code=2)["reports"]
    assert (report["usable"], report["measures"]) == (False, {})
    assert problem in report["problems"][0]
    project.write("good.xml", GREEN)
    assert assess(project, "integration", "good.xml", "r.xml")["verdict"] == "INCONCLUSIVE"


def test_no_report_or_one_of_another_family_proves_nothing(project):
    project.write("r.xml", GREEN)
    assert assess(project, "mutation", "r.xml")["verdict"] == "INCONCLUSIVE"
    assert assess(project, "mutation")["verdict"] == "INCONCLUSIVE"


def test_a_folder_adds_up_its_reports_and_a_file_counts_once(project):
    project.write("out/a.xml", GREEN)
    project.write("out/deep/b.xml", GREEN)
    project.write("out/other.json", '{"a": 1}')
    result = assess(project, "integration", "out", "out/a.xml")
    assert (result["verdict"], result["measures"]["tests"]) == ("PASS", 4)
    project.write("out/c.xml", GREEN[:40])
    assert assess(project, "integration", "out")["verdict"] == "INCONCLUSIVE"


def test_the_config_replaces_a_default_and_a_flag_replaces_the_config(project):
    project.write("r.xml", RED)
    configure(project, gates={"integration-test-engineer": ["failed <= 1"]})
    assert assess(project, "integration", "r.xml")["verdict"] == "PASS"
    assert assess(project, "integration", "r.xml", "--require", "tests>=3")["verdict"] == "FAIL"
    assert assess(project, "integration", "r.xml", "--require", "FAILED=0")["verdict"] == "FAIL"
    assert project.run(steps((f"echo '{RED}' > r.xml", CHECK)))["verdict"] == "PASS"


def test_an_absent_measure_is_unknown_and_a_wrong_one_is_an_error(project):
    project.write("r.xml", GREEN)
    assert assess(project, "integration", "r.xml", "--require", "examples<=5")["verdict"] == "INCONCLUSIVE"
    error = assess(project, "integration", "r.xml", "--require", "score>=80", exit_code=3)
    assert (error["code"], "skipped" in error["error"]) == ("ERR_MEASURE_UNKNOWN", True)
    for gate in ("tests", "tests>=", "tests>=1,5", "tests>=1x", ""):
        assert assess(project, "integration", "r.xml", "--require", gate)["code"] == "ERR_USAGE"
    assert assess(project, "nobody", "r.xml")["code"] == "ERR_SPECIALIST_NOT_FOUND"
    project.write("s.md", steps((WRITE, f"{CHECK} score>=80")))
    assert "no measure score" in project.json("lint", "s.md", exit_code=1)["scenarios"][0]["problems"][0]["message"]


def test_a_report_past_the_limit_is_refused_unread(project):
    with project.write("r.xml", GREEN).open("r+") as file:
        file.truncate(501 << 20)
    assert project.json("measure", "r.xml", exit_code=3)["code"] == "ERR_LIMIT"
    assert assess(project, "integration", "r.xml")["code"] == "ERR_LIMIT"


@pytest.mark.parametrize("code", ["true", "cp -p old.xml r.xml", "mv old.xml r.xml", "cat r.xml"])
def test_a_report_that_this_run_did_not_write_is_a_doubt(project, code):
    project.write("old.xml", GREEN)
    os.utime(project.write("r.xml", GREEN), (4e9, 4e9))
    run = project.run(steps((code, CHECK)))
    assert (run["verdict"], [d["kind"] for d in run["steps"][0]["doubts"]]) == ("INCONCLUSIVE", ["stale-report"])


def test_a_report_that_the_run_before_wrote_last_is_a_doubt(project):
    project.write("r.xml", GREEN)
    project.write("scenarios/case.md", steps(("true", CHECK), cleanup=WRITE))
    assert {run["verdict"] for run in project.json("run", "--init", "--repeat", "30")["runs"]} == {"INCONCLUSIVE"}


def test_a_fresh_report_passes_and_the_author_can_allow_an_old_one(project):
    project.write("r.xml", GREEN)
    assert project.run(steps(WRITE, ("true", f"{CHECK} tests >= 2 passed>1")))["verdict"] == "PASS"
    assert project.run(steps(("true", f"{CHECK}\n\n**Allow**: stale-report")))["verdict"] == "PASS"
    assert project.run(steps((f"echo '{GREEN}'", "**Assert**: stdout SATISFIES e2e")))["verdict"] == "PASS"


def test_the_report_and_the_exit_code_must_both_be_good(project):
    assert project.run(steps((f"{WRITE}; exit 1", CHECK)))["verdict"] == "FAIL"
    assert project.run(steps((f"echo '{RED}' > r.xml", CHECK)))["verdict"] == "FAIL"
    assert project.run(steps(("rm r.xml", CHECK)))["verdict"] == "INCONCLUSIVE"


def test_a_security_report_is_hashed_and_not_copied(project):
    place = {"physicalLocation": {"artifactLocation": {"uri": "a.py"}, "region": {"snippet": {"text": "hunter2-xyz"}}}}
    found = {"ruleId": "key", "level": "error", "message": {"text": "A key"}, "locations": [place]}
    sarif = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}, "results": [found]}]}
    project.write("r.sarif", json.dumps(sarif))
    assert assess(project, "security", "r.sarif")["verdict"] == "FAIL"
    assert (
        project.run(steps(("cp r.sarif s.sarif", "**Assert**: file:s.sarif SATISFIES security")))["verdict"] == "FAIL"
    )
    assert not [path for path in project.store.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


def test_named_journeys_must_have_run(project):
    project.write("r.xml", GREEN)
    assert assess(project, "e2e", "r.xml", "--set", "journeys=Login")["verdict"] == "PASS"
    assert assess(project, "e2e", "r.xml", "--set", "journeys=login,checkout")["verdict"] == "FAIL"
    assert assess(project, "e2e", "r.xml", "--set", "journey=login")["code"] == "ERR_USAGE"


def test_a_baseline_that_the_run_wrote_proves_nothing(project):
    project.write("r.xml", GREEN)
    project.git("init", "-q")
    project.git("commit", "-qm", "start", "--allow-empty")
    project.write("home.spec.ts-snapshots/home.png", b"new")
    assert assess(project, "visual", "r.xml")["verdict"] == "INCONCLUSIVE"
    project.git("add", "home.spec.ts-snapshots")
    project.git("commit", "-qm", "approve")
    assert assess(project, "visual", "r.xml")["verdict"] == "PASS"


@pytest.mark.parametrize("body", ["1 / 0", "Analysis(measures={'n': float('nan')})", "None", "Analysis()"])
def test_a_broken_analysis_is_inconclusive(project, body):
    code = f"""
from pathlib import Path
from wicked_testing.api import Analysis, Assessment, Specialist
it = Specialist(Path("."), Assessment(analyse=lambda inputs: {body}, measures=("n",), gates=("n<=0",)))
"""
    project.add_plugin("wicked-testing-odd", "specialists", {"odd": "it"}, code)
    assert assess(project, "odd")["verdict"] == "INCONCLUSIVE"


def test_satisfies_takes_options_from_the_config_and_from_its_line(project):
    def verdict(more):
        return project.run(steps((WRITE, f"**Assert**: file:r.xml SATISFIES e2e {more}")))["verdict"]

    configure(project, options={"e2e-orchestrator": {"journeys": ["login", "checkout"]}})
    assert verdict("") == "FAIL"
    assert verdict('tests=2 "journeys=login works" failed = 0') == "PASS"
    assert verdict("journeys=404") == verdict("journeys=login tests=3") == "FAIL"
    project.write("s.md", steps((WRITE, f"{CHECK} journeys=login")))
    assert "no option journeys" in project.cli("lint", "s.md").stdout


def test_no_entry_of_the_config_is_passed_over(project):
    project.write("r.xml", GREEN)
    configure(project, gates={"integration": ["tests>=3"]})
    assert assess(project, "integration", "r.xml")["verdict"] == "FAIL"
    for gates in ({"integraton": ["tests>=3"]}, {"e2e": [], "e2e-orchestrator": []}, {"integration": 0}):
        configure(project, gates=gates)
        assert assess(project, "integration", "r.xml", exit_code=3)["code"] == "ERR_CONFIG_INVALID"
    assert project.run(steps((WRITE, CHECK)))["verdict"] == "INCONCLUSIVE"


@pytest.mark.parametrize("count, verdict", [(None, "PARTIAL"), (3, "INCONCLUSIVE"), (100, "PASS")])
def test_properties_need_a_count_of_their_examples(project, count, verdict):
    statistics = base64.b64encode(f"  - {count} passing examples, 0 failing examples".encode()).decode()
    counted = f'<properties><property name="hypothesis-statistics-a" value="{statistics}"/></properties>'
    project.write("r.xml", GREEN.replace(">", f">{counted}", 1) if count else GREEN)
    assert assess(project, "fuzz", "r.xml")["verdict"] == verdict
    allowed = assess(project, "fuzz", "r.xml", "--set", "uncounted=allow")
    assert allowed["verdict"] == (verdict if count else "PASS")


def test_satisfies_says_which_gate_it_could_not_check(project):
    check = "**Assert**: file:r.xml SATISFIES fuzz"
    assert project.run(steps((WRITE, check)))["verdict"] == "INCONCLUSIVE"
    run = project.run(steps((WRITE, f"{check} uncounted=allow")))
    assert run["verdict"] == "PASS"
    assert "does not say: examples >= 20" in project.read(f"{run['evidence_path']}/step-1.json")


def test_long_messages_and_every_gap_are_shown_whole(project):
    journey = "-".join(map(str, range(100)))
    project.write("r.xml", GREEN)
    assert f"“{journey}”" in project.cli("assess", "--init", "e2e", "r.xml", "--set", f"journeys={journey}").stdout
    for name, text in {"a.csv": "id\n1\n1\n", "b.yaml": "a: b", "c.json": "[{"}.items():
        project.write(f"data/{name}", text)
    shown = project.cli("assess", "test-data", "data").stdout
    assert "**Status**: FAIL" in shown and "data/b.yaml" in shown and "data/c.json" in shown


def test_the_api_holds_a_report_to_the_projects_own_gates(project):
    project.write("junit.xml", '<testsuite><testcase name="one"/></testsuite>')
    assert api.assess("integration", ["junit.xml"], root=project.root).verdict == "PASS"
    project.write(".wicked-testing/config.json", '{"project": "p", "gates": {"integration": ["tests>=2"]}}')
    assert api.assess("integration", ["junit.xml"], root=project.root).verdict == "FAIL"


def test_the_text_names_the_run_for_show(project):
    project.write("r.xml", GREEN)
    run_id = project.cli("assess", "--init", "integration", "r.xml").stdout.split("**Run ID**: ")[1].strip()
    assert project.json("show", run_id)["verdict"] == "PASS"
