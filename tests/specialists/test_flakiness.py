import pytest

from wicked_testing import api

MARKS = {".": "", "F": "<failure/>", "E": "<error/>", "s": "<skipped/>", "r": "<flakyFailure/>"}


def case(name, mark):
    return f'<testcase name="{name}" file="t.py" line="4">{MARKS[mark]}</testcase>'


@pytest.fixture
def hunt(tmp_path):
    """Each keyword is a test, with one mark for each run."""

    def assess(**tests):
        for run, marks in enumerate(zip(*tests.values(), strict=True)):
            (tmp_path / f"{run}.xml").write_text(f"<testsuite>{''.join(map(case, tests, marks))}</testsuite>")
        return api.assess("flaky-test-hunter", ["."], root=tmp_path)

    return assess


def test_mixed_outcomes_are_ranked_by_rate(hunt):
    result = hunt(rare="...F", steady="....", often="FE.r", broken="FFFF")
    assert (result.verdict, result.measures["flaky"], result.measures["always_failing"]) == ("FAIL", 2, 1)
    assert [finding.message.split()[0] for finding in result.findings] == ["often", "rare", "broken"]
    rare = result.findings[1]
    assert (rare.file, rare.line) == ("t.py", 4)
    assert "1 of 4 runs: 25%, and at most 75.1%" in rare.message


def test_clean_runs_pass_with_their_bound(hunt):
    result = hunt(a="." * 25)
    assert (result.verdict, result.measures["runs"], result.measures["rate_bound"]) == ("PASS", 25, 11.3)
    assert any("under 11.3%" in note for note in result.notes)


@pytest.mark.parametrize(
    ("tests", "verdict", "flaky"),
    [
        ({"a": "FFF", "b": "..."}, "INCONCLUSIVE", 0),
        ({"a": "."}, "INCONCLUSIVE", None),
        ({"a": "r"}, "FAIL", 1),
        ({"a": "rr"}, "FAIL", 1),
        ({"a": ".s.", "b": "..."}, "PASS", 0),
        ({"a": ".ss", "b": "..."}, "PARTIAL", 0),
        ({"a": ".s", "b": "s."}, "INCONCLUSIVE", None),
        ({"a": "ss"}, "INCONCLUSIVE", None),
    ],
)
def test_verdicts(hunt, tests, verdict, flaky):
    result = hunt(**tests)
    assert (result.verdict, result.measures.get("flaky")) == (verdict, flaky)


def test_failures_that_only_a_header_tells_of_are_no_pass(hunt, tmp_path):
    (tmp_path / "header.xml").write_text('<testsuite tests="1" failures="1"/>')
    assert hunt(a="...").verdict == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("same_name", "verdict"), [("different", "INCONCLUSIVE"), ("repeats", "FAIL"), ("other", "INCONCLUSIVE")]
)
def test_one_name_twice_in_a_report_is_a_repeat_only_when_told(tmp_path, same_name, verdict):
    (tmp_path / "a.xml").write_text(f"<testsuite>{case('a', 'F')}{case('a', '.')}</testsuite>")
    result = api.assess("flaky-test-hunter", ["a.xml"], root=tmp_path, options={"same_name": same_name})
    assert result.verdict == verdict
