"""JUnit, CTRF and Markdown, as their readers see them."""

import json

import pytest
from junitparser import JUnitXml
from markdown_it import MarkdownIt

from support import steps

MARKUP = "<b>a|b</b> & [c](d)"
GATE = "wicked-testing gate"
SCENARIOS = {
    "good": steps("echo fine"),
    "bad": steps(r"printf 'a\0\033[31m\377\357\277\277]]><x>\n'; exit 1", frontmatter=f'name: "{MARKUP}"'),
    "unsure": steps("false | cat"),
    "partial": steps("true", "no-such-tool", frontmatter="tools:\n  optional: [no-such-tool]"),
}


@pytest.fixture(scope="module")
def history(module_project):
    for name, text in SCENARIOS.items():
        module_project.write(f"scenarios/{name}.md", text)
    module_project.cli("run", "--init")
    return module_project


def junit_outcomes(project, *flags):
    assert project.cli("report", "-o", "out.xml", *flags).returncode == 0
    (suite,) = JUnitXml.fromfile(str(project.root / "out.xml"))
    return {case.name: [type(result).__name__ for result in case.result] for case in suite if case.name != GATE}


def test_junit_is_valid_whatever_was_printed_and_only_a_pass_passes(history):
    assert junit_outcomes(history) == {"good": [], MARKUP: ["Failure"], "unsure": ["Error"], "partial": ["Skipped"]}
    assert "]]&gt;&lt;x&gt;" in history.read("out.xml")


def test_ctrf_counts_inconclusive_as_failed(history):
    results = json.loads(history.cli("report", "--format=ctrf").stdout)["results"]
    assert {test["name"]: (test["status"], test["rawStatus"]) for test in results["tests"]} == {
        GATE: ("failed", "closed"),
        "good": ("passed", "PASS"),
        MARKUP: ("failed", "FAIL"),
        "unsure": ("failed", "INCONCLUSIVE"),
        "partial": ("skipped", "PARTIAL"),
    }
    summary = results["summary"]
    assert [summary[key] for key in ("tests", "passed", "failed", "skipped")] == [5, 1, 3, 1]
    assert 0 < summary["start"] <= summary["stop"]


@pytest.mark.parametrize("file", ["out.xml", "out.json"])
def test_our_own_readers_agree(history, file):
    history.cli("report", "-o", file)
    (report,) = history.json("measure", file)["reports"]
    assert [report["measures"][key] for key in ("tests", "passed", "skipped")] == [5, 1, 1]


def test_markdown_leads_with_the_worst_and_keeps_text_as_text(history):
    page = MarkdownIt().enable("table").render(history.cli("report", "--format", "markdown").stdout)
    assert page.startswith("<h1>wicked-testing: not safe to merge</h1>")
    assert page.index("<td>FAIL") < page.index("<td>INCONCLUSIVE") < page.index("<td>PARTIAL") < page.index("<td>PASS")
    assert "<td>&lt;b&gt;a|b&lt;/b&gt; &amp; [c](d)</td>" in page
    assert "<b>" not in page and "<x>" not in page and "\0" not in page


def test_markdown_fits_in_a_comment(project):
    project.write("scenarios/loud.md", steps(*["seq 1000 1400 | xargs; exit 1"] * 20))
    project.cli("run", "--init", "--repeat", "8")
    text = project.cli("report", "--since", "1d").stdout
    assert len(text) < 65_536 and "**Runs**: 8 FAIL" in text and "are left out" in text


def test_the_default_is_the_latest_run_and_a_later_pass_hides_no_failure(project):
    failed = project.run(steps("test -e flag"))
    project.write("flag", "")
    passed = project.run(steps("test -e flag"))
    assert junit_outcomes(project) == {"case": []}
    both = {f"case [{failed['run_id'][:8]}]": ["Failure"], f"case [{passed['run_id'][:8]}]": []}
    assert junit_outcomes(project, "--since", "yesterday") == both
    assert junit_outcomes(project, "--run", failed["run_id"][:8]) == {"case": ["Failure"]}


def test_a_broken_seal_is_not_reported_as_a_pass(project):
    run = project.run(steps("echo fine"))
    project.write(f"{run['evidence_path']}/artifacts/added.txt", "later")
    assert junit_outcomes(project) == {"case": ["Error"]}


def test_nothing_to_report_and_an_unknown_format_are_errors(project):
    project.cli("setup")
    assert project.json("report", exit_code=3)["code"] == "ERR_RUN_NOT_FOUND"
    project.run(steps("true"))
    assert "junit" in project.json("report", "--format", "pdf", exit_code=3)["hint"]


def test_a_report_makes_no_proof_stale_and_says_when_an_edit_has(project):
    project.run(steps("echo fine"))
    assert project.json("report", "-o", "report.html")["stale"] == 0
    assert project.json("gate")["passed"]
    project.write("app.py", "answer = 41\n")
    assert "| PASS, stale | case |" in project.cli("report").stdout
    assert project.cli("report", "--since", "1d").stdout.startswith("# wicked-testing: PASS, but stale\n")
    assert project.json("report", "-o", "report.html")["stale"] == 1
    assert not project.json("gate")["passed"]


@pytest.mark.parametrize("is_open", [True, False])
def test_every_format_leads_with_the_gate_though_every_run_passed(project, is_open):
    project.git("init", "-qb", "trunk")
    project.commit()
    run = project.run(steps("echo fine"))
    if not is_open:
        project.write("app.py", "answer = 41\n")
    gate, commit = project.json("gate"), project.git("rev-parse", "HEAD")
    reply = project.json("report", "-o", "../out.xml")
    assert {key: reply[key] for key in gate} == gate and gate["passed"] == is_open
    assert (reply["verdict"] == "PASS", reply["commit"], reply["branch"]) == (is_open, commit, "trunk")
    assert project.cli("report", "-o", "../out.xml").stdout.startswith(project.cli("gate").stdout)

    (suite,) = JUnitXml.fromfile(str(project.root.parent / "out.xml"))
    case = next(iter(suite))
    assert (case.name, case.is_passed, suite.failures) == (GATE, is_open, int(not is_open))
    test = json.loads(project.cli("report", "--format=ctrf").stdout)["results"]["tests"][0]
    assert (test["name"], test["status"]) == (GATE, "passed" if is_open else "failed")
    markdown = project.cli("report").stdout
    assert markdown.startswith(f"# wicked-testing: {'' if is_open else 'not '}safe to merge\n")
    for text in (case.system_out if is_open else case.result[0].text, test["trace"], markdown):
        assert all(each["id"] in text and each["detail"] in text for each in gate["blockers"])
        assert f"Checkout at {commit[:7]}, branch trunk, against " in text and "Judged at 2" in text

    assert "passed" not in project.json("report", "--run", run["run_id"])
    for form in ("junit", "ctrf"):
        assert GATE not in project.cli("report", "--format", form, "--run", run["run_id"]).stdout
    assert "about the chosen runs only" in project.cli("report", "--run", run["run_id"]).stdout


def test_scenarios_that_were_never_run_are_each_reported(project):
    project.cli("setup")
    for number in range(15):
        project.write(f"scenarios/new-{number}.md", steps("echo fine"))
    for form in ("markdown", "junit", "ctrf", "html"):
        text = project.json("report", "--format", form, exit_code=0)["report"]
        assert "not safe to merge" in text.lower() and all(f"new-{number}" in text for number in range(15))


def test_tests_are_listed_on_request_and_no_bad_run_is_lost(project):
    project.write("green.sh", "printf '1..2\\nok 1 a\\nok 2 b # SKIP\\n'")
    project.write("red.sh", "printf '1..2\\nnot ok 1 c\\nok 2 c\\n'; exit 1")
    project.write("other.sh", "printf '1..1\\nok 1 d\\n'")
    project.run(steps("sh green.sh"), name="green")
    red = project.run(steps("sh red.sh"), name="red")
    project.run(steps("sh other.sh", "exit 1"), name="other")
    project.run(steps("echo fine"), name="plain")
    assert junit_outcomes(project).keys() == {"green", "red", "other", "plain"}
    rest = {"a": [], "b": ["Skipped"], "d": [], "other": ["Failure"], "plain": []}
    assert junit_outcomes(project, "--tests") == rest | {"c": ["Failure"], "c (2)": []}
    assert 'tests="8" failures="3" errors="0"' in project.read("out.xml")
    results = json.loads(project.cli("report", "--format=ctrf", "--tests").stdout)["results"]
    assert [test["name"] for test in results["tests"] if test["status"] == "failed"] == [GATE, "other", "c"]
    assert (results["summary"]["tests"], results["summary"]["skipped"]) == (8, 1)
    project.write(f"{red['evidence_path']}/tests.jsonl", '{"name":"c","outcome":"passed"}\n')
    assert junit_outcomes(project, "--tests") == rest | {"red": ["Failure"]}
    assert "--tests needs" in project.cli("report", "--tests").stderr
