"""Runs that go wrong, or that hide their results, through the command."""

import json

import pytest

from runners.javascript.tools import COMMANDS, equip, outcomes, write_package, write_tests
from support import steps

every_runner = pytest.mark.parametrize("runner", COMMANDS)
both_nodes = pytest.mark.parametrize("node24", [False, True])
PASSES = "it('adds', () => {});"
FAILS = "it('totals', () => assert.equal(1, 2));"


@every_runner
def test_a_file_that_does_not_load_is_broken(js, runner):
    write_tests(js.root, runner, {"test/a.test.js": "throw new RangeError('no such rate');"})
    run = js.run(steps(COMMANDS[runner]))
    (test,) = js.recorded(run).values()
    assert (run["verdict"], test.name, test.file, test.broken) == ("FAIL", "test/a.test.js", "test/a.test.js", True)
    assert "no such rate" in test.message.splitlines()[0]


@every_runner
def test_a_hook_that_fails_is_a_failure(js, runner):
    hook = "after(() => { throw new Error('still open'); });"
    write_tests(js.root, runner, {"test/a.test.js": f"describe('db', () => {{ {hook} {PASSES} }});"})
    tests = js.recorded(js.run(steps(COMMANDS[runner]))).values()
    (failed,) = [test for test in tests if test.outcome == "failed"]
    assert "still open" in failed.message.splitlines()[0]
    assert (failed.file, failed.broken) == ("test/a.test.js", False)


@pytest.mark.parametrize("runner", ["node", "mocha", "vitest"])
def test_an_unhandled_error_is_a_failure(js, runner):
    late = "it('leaks', () => { setTimeout(() => { throw new Error('too late'); }, 10); });"
    waits = "it('waits', () => new Promise((done) => setTimeout(done, 100)));"
    write_tests(js.root, runner, {"test/a.test.js": late + waits})
    tests = js.recorded(js.run(steps(COMMANDS[runner]))).values()
    assert ["too late" in test.message for test in tests if test.outcome == "failed"] == [True]


@pytest.mark.parametrize(
    ("runner", "flags"),
    [
        ("node", "--test-reporter=junit --test-reporter-destination=report.out"),
        ("mocha", "--reporter json --reporter-option output=report.out"),
        ("mocha", "--parallel --jobs 2 --reporter json --reporter-option output=report.out"),
        ("mocha", "--no-warnings --reporter json --reporter-option output=report.out"),
        ("jest", "--reporters=./silent.cjs --json --outputFile=report.out"),
        ("vitest", "--reporter=junit --outputFile=report.out"),
    ],
)
def test_a_failure_is_seen_behind_make_and_a_silent_reporter(js, runner, flags):
    write_tests(js.root, runner, {"test/a.test.js": PASSES, "test/b.test.js": FAILS})
    js.write("silent.cjs", "module.exports = class {};")
    js.write("Makefile", f"check:\n\t@{COMMANDS[runner]} {flags} || true\n")
    run = js.run(steps("make check"))
    assert outcomes(js, run) == {"test/a.test.js > adds": "passed", "test/b.test.js > totals": "failed"}
    assert run["verdict"] != "PASS"
    assert "totals" in js.read("report.out")


@pytest.mark.parametrize("runner", ["node", "mocha", "jest"])
def test_an_early_exit_is_no_pass(js, runner):
    write_tests(js.root, runner, {"test/a.test.js": PASSES + "it('quits', () => process.exit(0));" + FAILS})
    write_tests(js.root, runner, {"test/0.test.js": PASSES})
    flags = " --runInBand" if runner == "jest" else ""
    assert js.run(steps(f"{COMMANDS[runner]}{flags} >/dev/null 2>&1"))["verdict"] == "INCONCLUSIVE"


@every_runner
def test_a_runner_that_a_test_starts_is_not_counted(js, runner):
    inner = "process.getBuiltinModule('child_process').spawnSync('mocha', ['inner.cjs'], { stdio: 'inherit' })"
    write_tests(js.root, runner, {"test/a.test.js": f"it('starts', () => assert.equal({inner}.status, 1));"})
    write_tests(js.root, "mocha", {"inner.cjs": PASSES + FAILS})
    run = js.run(steps(COMMANDS[runner] + (" --timeout 30000" if runner == "mocha" else "")))
    assert (run["verdict"], outcomes(js, run)) == ("PASS", {"test/a.test.js > starts": "passed"})


def test_a_run_that_a_test_starts_records_its_own_runner(js):
    inner = "spawnSync('wicked-testing', ['run', '--init', '--json', 'case.md'], { cwd: '../inner' })"
    save = f"require('fs').writeFileSync('inner.out', require('child_process').{inner}.stdout)"
    write_tests(js.root, "mocha", {"test/a.test.js": f"it('starts', () => {{ {save}; }});"})
    write_tests(js.root, "node", {"../inner/b.test.js": PASSES + "it('more', () => {});"})
    js.write("../inner/case.md", steps("node --test --test-reporter=dot"))
    run = js.run(steps("mocha --timeout 60000"))
    assert outcomes(js, run) == {"test/a.test.js > starts": "passed"}
    assert json.loads(js.read("inner.out"))["runs"][0]["tests"] == {"passed": 2, "failed": 0, "skipped": 0}


def test_help_versions_and_lists_are_no_runs(js):
    write_tests(js.root, "vitest", {"test/a.test.js": PASSES})
    run = js.run(steps("vitest --version; vitest list; jest --listTests; mocha --help; node --version"))
    assert (run["verdict"], run["tests"]) == ("PASS", None)


def test_a_script_under_the_permission_model_still_runs(project):
    js = equip(project, "newer", node24=True)
    write_package(js, ".", "node --permission -e 'console.log(5)'")
    assert js.run(steps("npm test"))["verdict"] == "PASS"
    write_package(js, ".", "true")
    assert js.run(steps("node --permission -e 'console.log(5)'"))["verdict"] == "PASS"


def test_a_test_may_start_node_under_the_permission_model(project):
    js = equip(project, "newer")
    known = js.call("node", "--help").stdout
    flag = "--experimental-permission" if "--experimental-permission" in known else "--permission"
    start = f"require('child_process').execFileSync(process.execPath, ['{flag}', '-e', '1'])"
    js.write("test/locked.test.js", f"require('node:test')('locked', () => {{ {start} }});\n")
    run = js.run(steps("node --test test/locked.test.js"))
    assert (run["verdict"], run["tests"]["passed"]) == ("PASS", 1)


@every_runner
def test_a_script_that_replaces_node_options_is_recorded(js, runner):
    write_tests(js.root, runner, {"test/a.test.js": PASSES})
    write_package(js, ".", f"NODE_OPTIONS=--experimental-vm-modules {COMMANDS[runner]}")
    assert outcomes(js, js.run(steps("npm test"))) == {"test/a.test.js > adds": "passed"}


def test_the_users_node_options_stay(js):
    js.write("my setup.cjs", "globalThis.rate = 5;")
    write_tests(js.root, "node", {"a.test.js": "it('reads', () => assert.equal(rate, 5));"})
    run = js.with_env(NODE_OPTIONS='--require "./my setup.cjs"').run(steps("node --test"))
    assert outcomes(js, run) == {"a.test.js > reads": "passed"}


@pytest.mark.parametrize("program", ["vitest/vitest.mjs", "jest/bin/jest.js", "mocha/bin/mocha.js"])
def test_a_runner_with_other_internals_goes_by_its_console(project, program):
    project.write("lib/mocha/lib/mocha.js", "module.exports = null;")
    project.write("lib/@jest/core/build/index.js", "module.exports = {};")
    loads = "" if program.endswith(".mjs") else "require('../../mocha/lib/mocha'); require('../../@jest/core/build');"
    project.write(f"lib/{program}", loads + "console.log('  3 passing (2ms)');")
    run = project.run(steps(f"node lib/{program}"))
    assert (run["verdict"], run["tests"]["passed"]) == ("PASS", 3)


def test_jest_29_knows_in_a_worker_what_is_meant_to_fail(project):
    js = equip(project, "older")
    write_tests(js.root, "jest", {"a.test.js": PASSES, "b.test.js": "it.failing('known', () => assert.fail());"})
    run = js.run(steps("jest --maxWorkers=2 --no-cache"))
    assert outcomes(js, run) == {"a.test.js > adds": "passed", "b.test.js > known": "expected-failure"}


@both_nodes
def test_node_dots_for_skipped_tests_are_no_pass(project, node24):
    js = equip(project, "newer", node24)
    write_tests(js.root, "node", {"a.test.js": "it.skip('one', () => {}); it.skip('two', () => {});"})
    run = js.run(steps("node --test --test-reporter=dot"))
    assert (run["verdict"], run["tests"]) == ("INCONCLUSIVE", {"passed": 0, "failed": 0, "skipped": 2})


@both_nodes
def test_node_parents_helpers_and_empty_files(project, node24):
    js = equip(project, "newer", node24)
    files = {
        "a.test.js": "it('parent', async (t) => { await t.test('child', () => {}); throw new Error('after'); });",
        "empty.test.js": "",
        "hook.test.js": "after(() => { throw new Error('still open'); });" + PASSES,
        "shared.test.js": "require('./behaviour.js');",
        "behaviour.js": PASSES,
        "syntax.test.js": "it('x', (",
    }
    write_tests(js.root, "node", files)
    run = js.run(steps("node --test"))
    assert outcomes(js, run) == {
        "a.test.js > parent > child": "passed",
        "a.test.js > parent": "failed",
        "hook.test.js > adds": "passed",
        "hook.test.js": "failed",
        "shared.test.js > adds": "passed",
        "syntax.test.js": "broken",
    }
    assert js.recorded(run)["syntax.test.js"].message.startswith("SyntaxError")


@pytest.mark.parametrize(
    "command", ["node a.test.js", "node --test --test-isolation=none", "node --test --test-force-exit"]
)
def test_other_ways_to_start_nodes_runner(project, command):
    js = equip(project, "newer", node24=True)
    write_tests(js.root, "node", {"a.test.js": f"describe('cart', () => {{ {PASSES} }});"})
    run = js.run(steps(command))
    assert (run["verdict"], outcomes(js, run)) == ("PASS", {"a.test.js > cart > adds": "passed"})
