import json

import pytest

from wicked_testing.assess.families import add_derived_measures
from wicked_testing.assess.reading import read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry


def read(data):
    return read_report(Registry(), Subject.of(json.dumps(data)))


def schema(*statuses):
    mutants = [{"status": each, "location": {"start": {"line": line}}} for line, each in enumerate(statuses, 1)]
    return {"schemaVersion": "1", "files": {"a.js": {"mutants": mutants}}}


def mutmut(**counts):
    return {"killed": 4, "survived": 0, "no_tests": 0, "total": 4, **counts}


def test_uncovered_mutants_lower_the_score_and_invalid_ones_do_not():
    report = read(schema("Killed", "Timeout", "Survived", "NoCoverage", "CompileError", "Ignored"))
    assert report.usable and add_derived_measures("mutation", report.measures)["score"] == 50
    assert [(f.severity, f.file, f.line) for f in report.findings] == [("error", "a.js", 3), ("warning", "a.js", 4)]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (schema(), "no valid mutant"),
        (schema("CompileError", "Ignored"), "no valid mutant"),
        (schema("Killed", "Pending"), "unfinished"),
        (schema("Killed", "BuildError"), "BuildError"),
        (mutmut(total=9), "5 mutant(s) have no result"),
        (mutmut(total=3), "more than its total"),
        (mutmut(total=5, suspicious=1), "suspicious"),
        (mutmut(check_was_interrupted_by_user=1), "interrupted"),
        (mutmut(killed=0, segfault=4), "no valid mutant"),
        (mutmut(killed="4"), "not a count"),
    ],
)
def test_what_cannot_prove_a_score(data, problem):
    assert problem in " ".join(read(data).problems)


def test_mutmut_skips_are_not_pending():
    report = read(mutmut(total=7, skipped=2, no_tests=1))
    assert report.usable and add_derived_measures("mutation", report.measures)["score"] == 80
