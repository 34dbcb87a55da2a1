import json

import pytest

from wicked_testing import api

NAME = "test-code-quality-auditor"
HEAD = "import time, unittest, pytest\nfrom contextlib import suppress\nfrom app import *\nfrom helpers import same\n"
GOOD = "def test_good():\n    assert f() == 1\n"


def audit(project, code, *paths):
    project.write("app.py", "def f():\n    assert ready\n    return 1\ndef check_password(p):\n    return p == 1\n")
    project.write("tests/helpers.py", "def same(a, b):\n    assert a == b\nclass Base:\n    def ok(self): same(1, f())")
    project.write("tests/test_it.py", code if isinstance(code, bytes) else HEAD + code)
    return api.assess(NAME, paths, root=project.root)


def in_test(body):
    return "def test_it(m, x):\n" + "".join(f"    {line}\n" for line in body.split("\n"))


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("pass", "no-assertion"),
        ("f()", "no-assertion"),
        ("check_password(1)", "no-assertion"),
        ("x.check_password(1)", "no-assertion"),
        ("pytest.raises(ValueError)\nf()", "no-assertion"),
        ("def never():\n    assert x\nf()", "no-assertion"),
        ("def stub():\n    raise OSError\nf(stub)", "no-assertion"),
        ("'Does not raise.'", "no-assertion"),
        ("'No errors.'\nerrors = f()", "no-assertion"),
        ("'It works.'\nf()", "no-assertion"),
        ("hollow(x)", "no-assertion"),
        ("assert True", "tautology"),
        ("assert x == x", "tautology"),
        ("assert (x == 1, 'why')", "tautology"),
        ("assert x == 1 or 2", "tautology"),
        ("assert len(x) >= 0", "tautology"),
        ("x.assertEqual(m, m)", "tautology"),
        ("assert m.called_once_with(1)", "tautology"),
        ("m.called_once()", "tautology"),
        ("m.assert_called_once", "tautology"),
        ("assert x\nf() == 2", "tautology"),
        ("try:\n    assert x\nexcept Exception as e:\n    print(e)", "swallowed-assertion"),
        ("try:\n    same(x, 1)\nexcept:\n    failed = True", "swallowed-assertion"),
        ("try:\n    assert x\nexcept AssertionError:\n    pytest.skip()", "swallowed-assertion"),
        ("with suppress(AssertionError):\n    assert x", "swallowed-assertion"),
        ("return\nassert x", "unreachable-assertion"),
        ("if False:\n    assert x", "unreachable-assertion"),
    ],
)
def test_a_test_that_cannot_fail_fails_the_gate(project, body, rule):
    result = audit(project, GOOD + "def hollow(x):\n    assert True\n" + in_test(body))
    assert (result.verdict, [finding.rule for finding in result.findings]) == ("FAIL", [rule])


@pytest.mark.parametrize(
    "code",
    [
        in_test("same(x, 1)"),
        in_test("import jsonschema\njsonschema.validate(x, m)"),
        in_test("import app"),
        in_test("'Nothing gets raised.'\nf()"),
        in_test("'Subclasses are accepted.'\nf()"),
        "pytestmark = [pytest.mark.benchmark]\n" + in_test("x == m"),
        in_test("m.assert_called_once_with(1)"),
        in_test("assert f() == f()"),
        in_test("assert x.cached is x.cached"),
        in_test("with pytest.raises(TypeError):\n    x < 1"),
        in_test("f()  # must not raise"),
        in_test("def callback(v):\n    assert v\nf(callback)"),
        in_test("try:\n    assert x\nexcept KeyError:\n    pass"),
        in_test("try:\n    assert x\nexcept Exception:\n    f()\n    raise"),
        in_test("try:\n    same(x, 1)\nexcept AssertionError:\n    pass\nelse:\n    pytest.fail()"),
        in_test("try:\n    assert x\nexcept AssertionError as e:\n    m.append(e)\nassert not m"),
        in_test("for _ in m:\n    with suppress(AssertionError):\n        assert x\n        return\npytest.fail()"),
        "import helpers\nclass TestIt(helpers.Base):\n    def test_it(self):\n        self.ok()\n",
        "@pytest.fixture\ndef m():\n    yield log\n    assert not log\n" + in_test("f()"),
        "def test_eq(x):\n    assert x == x\n    assert x != f()\n",
        f"if f():\n    def test_a(): assert f()\nelse:\n    def test_a(): assert not f()\n{GOOD}",
    ],
)
def test_a_sound_test_passes(project, code):
    result = audit(project, code)
    assert result.verdict == "PASS", result.findings


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"# coding: latin-1 \xe9"])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_findings_are_ranked_and_placed_in_any_encoding(project, start, newline):
    code = f"\nimport time\ndef test_slow():\n    time.sleep(1)  # does not hang\n{GOOD}{GOOD}"
    result = audit(project, start + code.encode().replace(b"\n", newline))
    assert [(f.rule, f.line) for f in result.findings] == [("duplicate-name", 5), ("sleep", 4), ("smoke-test", 3)]
    assert (result.verdict, result.findings[0].file) == ("FAIL", "tests/test_it.py")


@pytest.mark.parametrize("name", ["tests/test_broken.py", "src/a.test.ts", "a_test.go"])
def test_what_was_not_read_is_never_clean(project, name):
    project.write(name, "it('x', () => {")
    assert api.assess(NAME, root=project.root).verdict == "INCONCLUSIVE"
    result = audit(project, GOOD)
    assert result.verdict == "PARTIAL"
    assert name in result.gaps[0]
    assert audit(project, GOOD, "tests/test_it.py").verdict == "PASS"


@pytest.mark.parametrize(
    ("results", "verdict"), [([], "PASS"), ([{"level": "error", "message": {"text": "x"}}], "FAIL")]
)
def test_a_linter_speaks_for_other_languages(project, results, verdict):
    project.write("a_test.go", "package a")
    run = {
        "tool": {"driver": {"name": "ESLint"}},
        "artifacts": [{"location": {"uri": "a_test.go"}}],
        "results": results,
    }
    project.write("lint.sarif", json.dumps({"version": "2.1.0", "runs": [run]}))
    assert api.assess(NAME, ["lint.sarif"], root=project.root).verdict == verdict


def test_the_command_names_the_line(project):
    project.write("test_a.py", in_test("assert True"))
    done = project.cli("assess", "--init", NAME)
    assert done.returncode == 1
    assert "test_a.py:2" in done.stdout
