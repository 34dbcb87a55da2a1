import pytest

from support import steps

PASSING = steps(("echo ok", "**Assert**: stdout CONTAINS `ok`"))


@pytest.fixture
def proven(project):
    project.write("good.csv", "id\n1\n")
    project.write("bad.csv", "id\n1\n1\n")
    project.write("other.yaml", "a: b")
    assert project.run(PASSING)["verdict"] == "PASS"
    return project


def decide(project, *flags):
    result = project.json("assess", "release-readiness", "--init", *flags)
    return result["decision"], [finding["rule"] for finding in result["findings"]]


def data(project, *arguments):
    return project.json("assess", "test-data-manager", *arguments)


def test_nothing_proven_is_never_go_and_its_own_runs_do_not_count(project):
    assert decide(project, "--require", "blockers<=9")[0] == "NO-GO"
    project.run(PASSING)
    assert decide(project) == ("GO", [])
    project.write("app.py", "x = 1")
    assert decide(project) == ("NO-GO", ["stale"])


@pytest.mark.parametrize("first", [(), tuple(f"a{'a' * 80}{n}.csv" for n in (1, 2))])
def test_a_pass_on_other_paths_does_not_hide_a_fail(proven, first):
    for name in first:
        proven.write(name, "id\n1\n")
    proven.run(PASSING)
    data(proven, *first, "bad.csv")
    data(proven, *first, "good.csv")
    assert decide(proven) == ("NO-GO", ["failed"])


def test_a_pass_on_other_source_does_not_hide_a_fail(proven):
    data(proven, "bad.csv")
    proven.write("bad.csv", "id\n1\n")
    data(proven, "bad.csv")
    proven.write("bad.csv", "id\n1\n1\n")
    assert decide(proven) == ("NO-GO", ["failed"])


def test_partial_loosened_and_stale_assessments_are_conditions(proven):
    data(proven, "good.csv", "other.yaml")
    data(proven, "bad.csv")
    data(proven, "bad.csv", "--require", "duplicate_keys<=5")
    assert decide(proven) == ("CONDITIONAL", ["partial", "changed-to-pass"])
    proven.write("app.py", "x = 1")
    proven.run(PASSING)
    proven.cli("gate", "--forget", "assess test-data-manager bad.csv")
    assert decide(proven) == ("CONDITIONAL", ["stale"])


def test_a_required_specialist_needs_an_intact_pass(proven):
    required = ("--set", "required=test-data-manager")
    assert decide(proven, *required) == ("NO-GO", ["required"])
    data(proven, "good.csv")
    assert decide(proven, *required) == ("GO", [])
    assert decide(proven, "--set", "required=nobody")[0] == "NO-GO"
    for path in proven.store.glob("evidence/*/assessment.json"):
        path.write_text("{}")
    assert decide(proven, *required) == ("NO-GO", ["tampered", "required"])


@pytest.mark.parametrize("by", ["scenario", "capture"])
def test_satisfies_meets_a_requirement(proven, by):
    check = "file:good.csv SATISFIES test-data"
    if by == "scenario":
        proven.run(steps(("ls", f"**Assert**: {check}")), name="data")
    else:
        proven.cli("capture", "--name", "data", "--assert", check, "--", "ls")
    assert decide(proven, "--set", "required=test-data-manager") == ("GO", [])


@pytest.mark.parametrize("content", ["id\n1\n1\n", "id\n"])
def test_an_edit_does_not_soften_a_blocker(proven, content):
    proven.write("bad.csv", content)
    data(proven, "bad.csv")
    proven.write("bad.csv", "id\n1\n")
    proven.run(PASSING)
    assert decide(proven) == ("NO-GO", ["failed"])
    data(proven, "bad.csv")
    assert decide(proven) == ("GO", [])


def test_test_impact_is_advice_unless_it_is_required(proven):
    proven.write("tests/test_it.py", "")
    proven.run(PASSING)
    assert proven.json("assess", "test-impact", "good.csv")["verdict"] == "FAIL"
    assert decide(proven) == ("GO", ["advisory"])
    assert decide(proven, "--set", "required=test-impact") == ("NO-GO", ["failed", "required"])
    proven.write("app.py", "x = 1")
    proven.run(PASSING)
    assert decide(proven) == ("GO", [])
