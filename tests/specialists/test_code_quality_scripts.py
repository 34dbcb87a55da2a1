import os
import subprocess
import sys

import pytest

from wicked_testing import api

NAME = "test-code-quality-auditor"
HEAD = """import assert, { strictEqual as eq } from 'node:assert';
import { f, checkPassword } from '../src/app.js';
import { same, hollow, setUp } from './support/index.js';
const tools = require('./support/helpers');
"""
HELPERS = """export function same(a, b) { expect(a).toBe(b); }
export const hollow = () => expect(true).toBe(true);
export function setUp(a) { if (!a) throw new Error('no input'); }
export function checkSorted(a) { if (a[0] > a[1]) throw new Error('unsorted'); }
"""
GOOD = "it('good', () => { expect(f()).toBe(1); });\n"


def audit(project, code, name="test/a.test.ts"):
    project.write("src/app.ts", "export function f() { assert(ready); }\nexport const checkPassword = (p) => p === 1;")
    project.write("test/support/helpers.ts", HELPERS)
    project.write("test/support/index.ts", "export * from './helpers';")
    project.write(name, HEAD + code)
    return api.assess(NAME, root=project.root)


def in_test(body, parameters=""):
    return f"it('works', async ({parameters}) => {{\n{body}\n}});\n"


def rules(result):
    return [finding.rule for finding in result.findings]


FAULTS = {
    "no-assertion": [
        "",
        "f(); // expect(f()).toBe(1)",
        "checkPassword(1)",
        "hollow()",
        "setUp(1); f()",
        "console.assert(f())",
        "f(expect.any(String))",
        "const never = () => expect(x).toBe(1); f()",
        "f(() => { throw new Error('fault') })",
        "function boom() { throw new Error('fault') }\nf(boom)",
        "schema.test('name', (v) => v > 1)",
        "execSync('git init'); f()",
    ],
    "tautology": [
        "expect(true).toBe(true)",
        "expect.assertions(1); expect(1).toEqual(1)",
        "expect(x).to.deep.equal(x)",
        "expect(f())",
        "expect(f() === 1, 'why')",
        "expect(f()).toBeTruthy",
        "expect(f()).to.be",
        "await expect(f()).rejects",
        "expect(() => f()).toBeDefined()",
        "expect(x.length).toBeGreaterThanOrEqual(0)",
        "assert(true)",
        "assert.ok(x === 1 || 'why')",
        "eq(x, x)",
        "t.pass()",
        "assert(x); f() === 2",
    ],
    "swallowed-assertion": [
        "try { expect(x).toBe(1) } catch (e) { console.log(e) }",
        "try { same(x, 1) } catch { failed = true }",
        "try { x.forEach((y) => assert(y)) } catch {}",
        "try { f(); throw new Error('should throw') } catch {}",
        "await f().then((y) => expect(y).toBe(1)).catch(() => {})",
    ],
    "unreachable-assertion": ["return; expect(x).toBe(1)", "if (false) { assert(x) }"],
    "unawaited-assertion": [
        "expect(f()).resolves.toBe(1)",
        "expect(f()).to.eventually.equal(1)",
        "assert.rejects(f())",
        "f().then((y) => { expect(y).toBe(1) })",
        "setTimeout(() => assert(x), 5)",
        "x.forEach(async (y) => { expect(await f(y)).toBe(1) })",
        "request(app).get('/').expect(200)",
    ],
}


@pytest.mark.parametrize(("rule", "body"), [(rule, body) for rule, bodies in FAULTS.items() for body in bodies])
def test_a_test_that_cannot_fail_fails_the_gate(project, rule, body):
    result = audit(project, GOOD + in_test(body))
    assert (result.verdict, rules(result)) == ("FAIL", [rule])


@pytest.mark.parametrize(
    "code",
    [
        in_test("same(f(), 1)"),
        in_test("tools.checkSorted(f())"),
        in_test("expectValid(f())"),
        in_test("eq(f(), f())"),
        in_test("expect(x.cached).toBe(x.cached)"),
        in_test("expect(f()).to.be.true"),
        in_test("f().should.equal(1)"),
        in_test("expectTypeOf(f()).toEqualTypeOf<number>()"),
        in_test("screen.getByText('Saved')"),
        in_test("if (f() !== 1) throw new Error('wrong')"),
        in_test("await expect(f()).rejects.toThrow()"),
        in_test("return request(app).get('/').expect(200)"),
        in_test("request(app).get('/').expect(200, done)", "done"),
        in_test("f().then((y) => { assert(y); done() }).catch((e) => done(e))", "done"),
        in_test("setTimeout(() => assert(x), 5); jest.runAllTimers()"),
        in_test("const check = (y) => assert(y); await f().then(check)"),
        in_test("t.plan(1); f(() => t.assert.ok(true))", "t"),
        in_test("await t.test('inner', (t) => t.equal(f(), 1))", "t"),
        in_test("try { assert(x) } catch (e) { f(); throw e }"),
        in_test("try { assert(x) } catch (e) { errors.push(e) }\nexpect(errors).toEqual([])"),
        in_test("while (n--) { try { assert(x); return } catch { await sleep(5) } }\nassert.fail()"),
        in_test("const test = f(); expect(test('a')).toBe(1)"),
        "function run() { assert(f()) }\nit('named', run);",
        "const make = (n) => () => eq(f(), n);\nit('made', make(1));",
        "test.each([1, 2])('row %s', (n) => { eq(f(), n) });",
        "test('here', () => { test.skip(isMobile, 'why'); assert(f()) });",
        f"describe('a', () => {{ {GOOD} }});\ndescribe('b', () => {{ {GOOD} }});",
    ],
)
def test_a_sound_test_has_no_finding(project, code):
    result = audit(project, code)
    assert (result.verdict, rules(result)) == ("PASS", [])


@pytest.mark.parametrize(
    ("code", "verdict", "rule"),
    [
        ("it.only('a', () => assert(x))", "FAIL", "focused-test"),
        ("fdescribe('a', () => {})", "FAIL", "focused-test"),
        ("test('a', { only: true }, () => assert(x))", "FAIL", "focused-test"),
        ("test.each`a`('a', () => { f() })", "FAIL", "no-assertion"),
        ("it('a', function () { f() }).timeout(5)", "FAIL", "no-assertion"),
        ("const unix = win ? it.skip : it; unix('a', () => { f() })", "FAIL", "no-assertion"),
        ("it('a', (done) => { f(); done() })", "FAIL", "no-assertion"),
        ("it('a', (done) => { f().then(() => assert(x)); done() })", "FAIL", "unawaited-assertion"),
        ("xit('a', () => assert(x))", "PASS", "skipped-test"),
        ("describe.skip('a', () => { it('b', () => {}) })", "PASS", "skipped-test"),
        ("it.todo('a')", "PASS", "placeholder"),
        ("it('does not throw', () => { f() })", "PASS", "smoke-test"),
        ("it('a', (done) => { f({ end: done }) })", "PASS", "smoke-test"),
        ("it('a', () => { execSync('tsc') })", "PASS", "smoke-test"),
        ("it('a', async () => { await new Promise((r) => setTimeout(r, 50)); assert(x) })", "PASS", "sleep"),
        (GOOD, "PASS", "duplicate-name"),
    ],
)
def test_how_a_test_is_declared(project, code, verdict, rule):
    result = audit(project, GOOD + code)
    assert (result.verdict, [(f.rule, f.line) for f in result.findings]) == (verdict, [(rule, 6)])


@pytest.mark.parametrize(("name", "rule"), [("test/a.test-d.ts", "smoke-test"), ("test/a.test.ts", "no-assertion")])
def test_a_test_of_types_only_has_to_compile(project, name, rule):
    assert rules(audit(project, in_test("const a: Shape = f()"), name)) == [rule]


def test_a_helper_is_that_of_the_nearest_suite(project):
    suite = "describe('a', () => {{ function run() {{ {} }} it('b', () => run()) }});\n"
    result = audit(project, suite.format("assert(f())") + suite.format("f()"))
    assert [(f.rule, f.line) for f in result.findings] == [("no-assertion", 6)]


@pytest.mark.parametrize("name", ["test/a.js", "test/unit/deep/a.cjs", "src/a.spec.tsx", "src/__tests__/a.mts"])
def test_the_command_names_the_line(project, name):
    project.write(name, "\ufeff// é\r\nit('a', () => {\r\n  expect(f());\r\n});\r\n".encode())
    done = project.cli("assess", "--init", NAME)
    assert done.returncode == 1
    assert f"{name}:3" in done.stdout


@pytest.mark.parametrize(("name", "code"), [("b.test.js", "scenario('a', () => {})"), ("test/b.js", "assert(f())")])
def test_tests_of_an_unknown_form_are_a_gap(project, name, code):
    project.write(name, code)
    result = audit(project, GOOD)
    assert result.verdict == "PARTIAL"
    assert name in result.gaps[0]


def test_without_the_parser_scripts_are_a_gap(project, tmp_path_factory):
    blocked = tmp_path_factory.mktemp("blocked")
    (blocked / "tree_sitter.py").write_text("raise ImportError")
    project.write("a.test.js", GOOD)
    program = f"from wicked_testing import api; r = api.assess({NAME!r}); print(r.verdict, r.gaps)"

    def assess():
        environment = os.environ | {"PYTHONPATH": str(blocked)}
        return subprocess.check_output([sys.executable, "-c", program], cwd=project.root, env=environment, text=True)

    assert assess().startswith("INCONCLUSIVE")
    project.write("test_a.py", "def test_a():\n    assert f()\n")
    said = assess()
    assert said.startswith("PARTIAL")
    assert "a.test.js could not be read" in said
    assert "`mutants` extra" in said
