import json

import pytest

from wicked_testing.assess.reading import read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry


def run(*results, rules=(), **more):
    return {"tool": {"driver": {"name": "scan", "rules": list(rules)}}, "results": list(results), **more}


def read(*runs):
    return read_report(Registry(), Subject.of(json.dumps({"version": "2.1.0", "runs": runs})))


def result(text="bad", **more):
    return {"message": {"text": text}, **more}


def test_a_level_is_inherited_from_a_rule_in_an_extension():
    scan = run(result(rule={"index": 0, "toolComponent": {"index": 0}}), result(ruleId="sql"), rules=[{"id": "other"}])
    scan["tool"]["extensions"] = [{"rules": [{"id": "sql", "defaultConfiguration": {"level": "error"}}]}]
    assert read(scan).measures["errors"] == 2


def test_an_index_of_minus_one_is_no_index_and_overrides_apply():
    rules = [{"id": "a"}, {"id": "b", "defaultConfiguration": {"level": "note"}}]
    raised = [{"ruleConfigurationOverrides": [{"descriptor": {"index": 0}, "configuration": {"level": "error"}}]}]
    assert read(run(result(ruleId="a", ruleIndex=-1), rules=rules, invocations=raised)).measures["errors"] == 1


@pytest.mark.parametrize(
    ("level", "score", "high"),
    [("warning", "7.0", 1), ("error", "6.9", 0), ("error", None, 1), ("note", "High", 1), ("error", "nan", 1)],
)
def test_security_severity_comes_before_the_level(level, score, high):
    rules = [{"id": "a", "properties": {"security-severity": score}}]
    assert read(run(result(ruleId="a", level=level), rules=rules)).measures["high_severity"] == high


def test_only_accepted_suppressions_hide_a_result_in_any_run():
    hidden = run(result(suppressions=[{"kind": "inSource"}]), result(kind="pass"), result(baselineState="absent"))
    shown = run(*(result(suppressions=each) for each in ([], [{"status": "rejected"}], [{"status": "underReview"}])))
    measures = read(hidden, shown).measures
    assert (measures["findings"], measures["suppressed"]) == (3, 1)


@pytest.mark.parametrize(
    ("runs", "problem"),
    [
        ([], "no run"),
        ([run(results=None)], "no list of results"),
        ([run(invocations=[{"executionSuccessful": False}])], "run failed"),
        ([run(invocations=[{"toolExecutionNotifications": [result("crash", level="error")]}])], "crash"),
        ([run(properties={"metrics": {"_totals": {}}})], "scanned no files"),
        ([run(result(level="fatal"))], "does not define"),
    ],
)
def test_a_scan_that_proves_nothing_is_a_problem(runs, problem):
    assert problem in " ".join(read(*runs).problems)


def test_scope_is_given_only_where_it_is_shown():
    bare, scoped = read(run()), read(run(artifacts=[{"location": {"uri": "a.js"}}]))
    assert bare.usable and "files_scanned" not in bare.measures and "does not say" in bare.notes[0]
    assert (scoped.measures["files_scanned"], scoped.notes) == (1, ())


def test_findings_have_a_place_and_no_secret_or_snippet():
    region = {"startLine": 3, "snippet": {"text": "  eval(private_code)\n"}}
    places = [{"physicalLocation": {"artifactLocation": {"uri": "file:///src/a%20b.py"}, "region": region}}]
    secret = result("Possible hardcoded password: 'hunter2'", ruleId="B105", locations=places)
    findings = read(run(secret, result("Avoid eval(private_code)", locations=places))).findings
    assert [(each.file, each.line) for each in findings] == [("/src/a b.py", 3)] * 2
    assert "hunter2" not in str(findings) and "private_code" not in str(findings)


def cwe(number):
    return {"properties": {"tags": ["security", f"external/cwe/cwe-{number}"]}}


@pytest.mark.parametrize(
    ("tool", "rule", "text", "kind"),
    [
        ("Bandit", {"id": "B105", "name": "hardcoded_password_string", **cwe(259)}, "It is 'x'", "secret"),
        ("gitleaks", {"id": "slack-webhook-url"}, "Found x", "secret"),
        ("Trivy", {"id": "github-pat", "properties": {"tags": ["secret", "LOW"]}}, "Match: x", "secret"),
        ("Checkov", {"id": "CKV_SECRET_6"}, "High entropy", "secret"),
        ("Semgrep", {"id": "jwt.hardcoded-jwt-secret", **cwe(522)}, "Found x", "secret"),
        ("scan", {"id": "G101"}, "Potential hardcoded credentials", "secret"),
        ("scan", {"id": "a", **cwe("0798")}, "Found x", "secret"),
        ("Bandit", {"id": "B608", "name": "hardcoded_sql_expressions", **cwe(89)}, "SQL injection", "shown"),
        ("Bandit", {"id": "B104", "name": "hardcoded_bind_all_interfaces", **cwe(605)}, "Binding", "shown"),
        ("Bandit", {"id": "B108", "name": "hardcoded_tmp_directory", **cwe(377)}, "Temp file", "shown"),
        ("scan", {"id": "hardcoded-keyboard-layout", **cwe(2590)}, "A hard-coded path", "shown"),
        ("ESLint", {"id": "no-unused-vars"}, "'hardcoded_password' is never used", "withheld"),
        ("Checkov", {"id": "CKV_AWS_149"}, "Encrypt the Secrets Manager secret", "withheld"),
        ("CodeQL", {"id": "py/weak-password-hash", **cwe(916)}, "Weak hash", "withheld"),
        ("Trivy", {"id": "CVE-2000-1", "name": "Hard-coded credentials in a router"}, "Upgrade", "withheld"),
    ],
)
def test_a_secret_is_told_by_its_rule_and_blocks_at_any_level(project, tool, rule, text, kind):
    scan = run(result(text, ruleId=rule["id"], level="note"), rules=[rule])
    scan["tool"]["driver"]["name"] = tool
    project.write("r.sarif", json.dumps({"version": "2.1.0", "runs": [scan]}))
    found = project.json("assess", "--init", "security", "r.sarif")
    assert (found["verdict"], found["measures"]["secrets"]) == (("FAIL", 1) if kind == "secret" else ("PASS", 0))
    assert (found["findings"][0]["message"] == text) == (kind == "shown")
