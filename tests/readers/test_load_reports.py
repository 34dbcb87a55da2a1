import json

import pytest

from wicked_testing.assess.reading import open_subject, read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry

HEADER = "Type,Name,Request Count,Failure Count,95%,99%,100%\r\n"
STATS = HEADER + 'GET,"/a,b",8,2,5,6,7\r\nGET,Aggregated,2,0,5,6,7\r\n,Aggregated,10,2,5,N/A,7\r\n'


def read(text):
    return read_report(Registry(), Subject.of(text))


def k6(group=None, **metrics):
    return read(json.dumps({"root_group": group or {}, "metrics": {"http_reqs": {"count": 10}, **metrics}}))


@pytest.mark.parametrize(("outcome", "failed"), [(True, 1), (False, 0), ({"ok": False}, 1), ({"ok": True}, 0)])
def test_k6_thresholds_of_both_polarities(outcome, failed):
    assert k6(custom={"thresholds": {"rate<1": outcome}}).measures["thresholds_failed"] == failed


def test_k6_shapes_that_are_not_known_are_refused():
    assert "not known" in k6(custom={"thresholds": {"rate<1": {"passed": False}}}).problems[0]
    assert "not known" in k6(http_reqs={"count": "many"}).problems[0]


def test_k6_passes_are_failures_and_what_is_absent_is_unknown():
    assert k6(http_req_failed={"values": {"passes": 3, "fails": 7}}).measures["failures"] == 3
    assert not k6().measures.keys() & {"failures", "p95_ms"}


def test_k6_without_requests_has_no_latency():
    report = k6(http_reqs={"count": 0}, http_req_duration={"p(95)": 0})
    assert not report.usable and "p95_ms" not in report.measures


def test_k6_checks_in_groups_outweigh_a_kinder_total():
    report = k6({"groups": [{"checks": {"ok": {"name": "ok", "passes": 1, "fails": 4}}}]}, checks={"fails": 0})
    assert report.measures["checks_failed"] == 4 and "4 of 5" in report.findings[0].message


def test_locust_uses_only_its_last_row():
    report = read(STATS)
    assert report.usable and report.measures == {"requests": 10, "failures": 2, "p95_ms": 5}
    assert [each.message for each in report.findings] == ["GET /a,b failed 2 of 8 requests"]


def test_locust_cut_anywhere_is_a_problem():
    assert [cut for cut in range(len(STATS.rstrip())) if read(STATS[:cut]).usable] == []


def test_locust_totals_that_prove_nothing():
    assert read(HEADER + ",Aggregated,0,0,N/A,N/A,N/A\n").problems == ("no request was made",)
    assert "2 failures" in read(STATS.replace(",10,2,", ",10,0,")).problems[0]


def test_locust_exceptions_come_from_the_file_beside_it(tmp_path):
    (tmp_path / "run_stats.csv").write_text(STATS)
    exceptions = 'Count,Message,Traceback,Nodes\n3,boom,"  File ""load.py"", line 9, in buy\n    pay()\n",local\n'
    (tmp_path / "run_exceptions.csv").write_text(exceptions)
    stats = open_subject(tmp_path / "run_stats.csv", "stats")
    report = read_report(Registry(), stats)
    assert (report.measures["exceptions"], report.findings[-1].file, report.findings[-1].line) == (3, "load.py", 9)
    (tmp_path / "run_exceptions.csv").write_text(exceptions[:-12])
    assert "cut short" in read_report(Registry(), stats).problems[0]
