"""axe, OTLP and Chaos Toolkit."""

import json

import pytest

from wicked_testing.assess.reading import read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry

STEADY = {"steady_state_met": True, "probes": [{"activity": {"name": "up"}, "tolerance_met": True}]}
UNSTEADY = {"steady_state_met": False, "probes": [{"activity": {"name": "up"}, "tolerance_met": False}]}


def read(*documents):
    return read_report(Registry(), Subject.of("\n".join(map(json.dumps, documents))))


def page(**more):
    return {"url": "http://localhost/", "passes": [{"id": "title"}], "violations": [], "incomplete": [], **more}


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "a1", "name": "s", **s} for s in spans]}]}]}


def action(kind="process", answer=0, status="succeeded"):
    activity = {"type": "action", "name": "stop", "provider": {"type": kind}}
    return {"activity": activity, "status": status, "output": {"status": answer}}


def journal(before=STEADY, after=STEADY, during=(), **more):
    states = {"before": before, "after": after, "during": during}
    return {"experiment": {}, "status": "completed", "steady_states": states, "run": [action()], **more}


def test_axe_reads_every_page_and_finds_a_null_impact_in_the_nodes():
    rule = {"id": "label", "impact": None, "nodes": [{"impact": "minor"}, {"impact": "critical"}]}
    measures = read([page(), page(violations=[rule])]).measures
    assert (measures["violations"], measures["critical"], measures["violation_nodes"]) == (1, 1, 2)


def test_axe_tells_a_crashed_rule_from_one_that_needs_a_person():
    crashed = {"id": "contrast", "nodes": [{"none": [{"id": "error-occurred"}]}]}
    report = read(page(incomplete=[crashed, {"id": "video"}]))
    assert report.usable and (report.measures["incomplete"], report.measures["rules_crashed"]) == (2, 1)


def test_a_parent_may_come_later_but_not_from_another_trace():
    child = {"spanId": "c", "parentSpanId": "B", "status": {"code": "STATUS_CODE_ERROR"}}
    stray = {"traceId": "a2", "spanId": "d", "parentSpanId": "b"}
    root = {"spanId": "b", "parentSpanId": "0000"}
    report = read(export(child, stray), {"resourceLogs": []}, export(root, child))
    assert report.measures == {"spans": 3, "traces": 2, "error_spans": 1, "orphan_spans": 1, "span_names": 1}


@pytest.mark.parametrize(
    ("played", "failed"),
    [(action(), 0), (action(answer=1), 1), (action("http", 200), 0), (action("http", 404), 1), (action(status="x"), 1)],
)
def test_an_action_is_judged_by_what_it_answered(played, failed):
    report = read(journal(run=[played], rollbacks=[played]))
    assert report.usable and report.measures["failed_actions"] == report.measures["failed_rollbacks"] == failed


@pytest.mark.parametrize("states", [{"after": UNSTEADY}, {"during": [STEADY, UNSTEADY]}])
def test_probes_outweigh_the_deviated_flag(states):
    report = read(journal(deviated=False, **states))
    assert report.measures["deviated"] == 1 and "'up'" in report.findings[0].message


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ([page(), page(passes=[])], "no rule"),
        ([page(), {"error": "timeout"}], "no axe results"),
        (page(url="chrome-error://chromewebdata/"), "did not load"),
        (page(violations=[{"id": "own", "impact": None}]), "may be critical"),
        (export(), "no spans"),
        (export({}), "no span id"),
        (journal(before=None), "checked before"),
        (journal(after=None), "checked after"),
        (journal(before=UNSTEADY), "not steady before"),
        (journal(run=[action(status="skipped")]), "no action"),
        (journal(status="interrupted"), "did not complete"),
        (journal(status="aborted", after=UNSTEADY), "did not complete"),
        (journal(status="failed"), "did not complete"),
        (journal(experiment={"dry": "actions"}), "dry run"),
        (journal(experiment={"rollbacks": [{}]}), "0 of its 1"),
    ],
)
def test_what_cannot_prove_a_pass(data, problem):
    assert problem in " ".join(read(data).problems)


def test_a_probe_that_timed_out_is_a_result_and_no_interruption():
    hung = {**UNSTEADY, "probes": [{"activity": {"name": "up"}, "status": "failed", "tolerance_met": False}]}
    after = read(journal(status="failed", after=hung))
    assert (after.problems, after.measures["deviated"]) == ((), 1)
    assert "timed out" in after.findings[0].message
    before = read(journal(status="failed", before=hung, after=None, run=[]))
    assert before.problems == ("the system was not steady before the fault",)
