import json

import pytest

from wicked_testing.api import assess

BAD_GATEWAY = [{"key": "http.response.status_code", "value": {"intValue": "502"}}]


def assessed(root, *spans, **options):
    listed = [{"traceId": "a", "spanId": f"s{number}", "name": "pay", **span} for number, span in enumerate(spans)]
    (root / "traces.json").write_text(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": listed}]}]}))
    return assess("observability-test-engineer", ["traces.json"], root=root, options=options)


def unmet(result):
    return [check.expected for check in result.checks if check.status == "FAIL"]


def test_required_spans(tmp_path):
    assert assessed(tmp_path, {}, {"name": "GET /cart"}, spans="pay, GET /cart").verdict == "PASS"
    result = assessed(tmp_path, {}, spans="pay,ship")
    assert unmet(result) == ["missing_spans == 0"] and "'ship'" in result.findings[0].message


@pytest.mark.parametrize(
    ("span", "gate"),
    [
        ({"parentSpanId": "gone"}, "orphan_spans == 0"),
        ({"status": {"code": 2}}, "error_spans == 0"),
        ({"attributes": BAD_GATEWAY}, "hidden_errors == 0"),
    ],
)
def test_a_broken_trace_fails(tmp_path, span, gate):
    assert unmet(assessed(tmp_path, span)) == [gate]


def test_ids_in_names_break_the_cap(tmp_path):
    result = assessed(tmp_path, *({"name": f"GET /users/{number}"} for number in range(101)))
    assert unmet(result) == ["span_names <= 100"] and "GET /users/{id}" in result.findings[0].message


def test_an_empty_export_proves_nothing(tmp_path):
    assert assessed(tmp_path).verdict == "INCONCLUSIVE"
