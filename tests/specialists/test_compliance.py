import hashlib
import json
from datetime import date, timedelta

import pytest

from support import steps
from wicked_testing import api

DIGEST = hashlib.sha256(b"report").hexdigest()
TODAY = date.today()


def assess(project, **options):
    result = api.assess("compliance", root=project.root, options=options)
    return result.verdict, " ".join([*(f.message for f in result.findings), *(c.found for c in result.checks)])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("controls.yaml", f"controls:\n- id: A\n  evidence:\n  - {{file: r.pdf, sha256: {DIGEST}, date: {TODAY}}}\n"),
        ("docs/controls.json", json.dumps([{"id": "A", "file": "r.pdf", "sha256": DIGEST, "date": str(TODAY)}])),
        ("Controls.CSV", f"\ufeffID;File;SHA256;Date\r\n\r\nA;r.pdf;{DIGEST.upper()};{TODAY:%d.%m.%Y}\r\n"),
    ],
)
def test_a_file_is_evidence_while_its_hash_holds(project, name, text):
    project.write(name, text)
    project.write("r.pdf", "report")
    verdict, said = assess(project)
    assert (verdict, "evidence present" in said) == ("PASS", True)
    project.write("r.pdf", "another")
    assert assess(project)[0] == "FAIL"


@pytest.mark.parametrize(
    ("day", "cause"),
    [(TODAY - timedelta(99), "days old"), (TODAY + timedelta(9), "future"), ("01/02/2024", "ambiguous"), ("", "needs")],
)
def test_a_file_needs_a_recent_date(project, day, cause):
    project.write("r.pdf", "report")
    project.write("controls.csv", f"id,file,sha256,date\nA,r.pdf,{DIGEST},{day}\n")
    verdict, said = assess(project)
    assert (verdict, cause in said) == ("FAIL", True)
    assert assess(project, max_age_days="365")[0] == ("PASS" if cause == "days old" else "FAIL")


@pytest.mark.parametrize(
    ("text", "verdict", "cause"),
    [
        ("controls: []", "INCONCLUSIVE", "no control"),
        ("- {id: A, out_of_scope: no cards are held}", "INCONCLUSIVE", "every control"),
        ("- {id: A, scenario: a, scenario: b}", "INCONCLUSIVE", "twice"),
        ("- {id: A, evidence: [{url: x}]}", "INCONCLUSIVE", "one of"),
        ("- {id: A, capture: ['']}", "INCONCLUSIVE", "no name"),
        ("- {id: A", "INCONCLUSIVE", "YAML"),
        ("- {id: A, out_of_scope: false}", "FAIL", "no evidence"),
    ],
)
def test_a_list_that_proves_nothing(project, text, verdict, cause):
    project.write("controls.yml", text)
    found, said = assess(project)
    assert (found, cause in said) == (verdict, True)


def test_a_run_is_evidence_while_it_is_passing_intact_and_fresh(project):
    project.write("controls.yaml", "- {id: A, scenario: case, capture: unit}")
    run = project.run(steps(("echo ok", "**Assert**: stdout CONTAINS `ok`")))
    assert "unit is not in the ledger" in assess(project)[1]
    project.json("capture", "--name", "unit", "--", "ls", exit_code=0)
    assert assess(project)[0] == "PASS"
    edit = project.write("app.py", "x = 1")
    assert "no PASS on this source" in assess(project)[1]
    edit.unlink()
    project.write(f"{run['evidence_path']}/scenario.md", "edited")
    assert "does not verify" in assess(project)[1]


def test_a_pass_on_other_paths_does_not_hide_a_fail(project):
    project.write("controls.yaml", "- {id: A, assessment: test-data-manager}")
    project.write("bad.csv", "id\n1\n1\n")
    project.write("good.csv", "id\n1\n")
    project.cli("assess", "test-data-manager", "good.csv", "--init")
    assert assess(project)[0] == "PASS"
    for name in ("bad.csv", "good.csv"):
        project.cli("assess", "test-data-manager", name)
    assert "is FAIL" in assess(project)[1]


def test_a_name_that_fits_several_specialists_is_no_evidence(project):
    project.write("controls.yaml", "- {id: A, assessment: test}")
    project.write("good.csv", "id\n1\n")
    project.json("assess", "test-data-manager", "good.csv", "--init", exit_code=0)
    result = project.json("assess", "compliance", exit_code=1)
    assert "several specialists" in result["findings"][0]["message"]
