"""Each runner, in each version that is installed, holds to the contract of runner plugins."""

import json
from typing import ClassVar

import pytest

from runners.javascript.tools import COMMANDS, link_runners, with_tools, write_tests
from wicked_testing.api import TestFilter
from wicked_testing.testing.runners import RunnerContract

CART = """
describe('cart (new)', () => {
  it('adds', () => {});
  it('adds twice', () => {});
  it('totals', () => { throw new Error('\\x1b[31mthe total is wrong\\x1b[0m'); });
  it.skip('ships', () => {});
});
"""
TAX = "process.getBuiltinModule('fs').writeFileSync('tax.out', ''); it('rounds', () => {});\n"
FLAKY = "let tries = 0; const flaky = () => assert.ok(++tries > 1);\n"
COMMON = {
    "test/cart.test.js > cart (new) > adds": "passed",
    "test/cart.test.js > cart (new) > adds twice": "passed",
    "test/cart.test.js > cart (new) > totals": "failed",
    "test/cart.test.js > cart (new) > ships": "skipped",
    "test/tax.test.js > rounds": "passed",
    "test/tax.test.js > later": "skipped",
}
RETRIED = {"test/tax.test.js > flaky": "passed-on-retry"}
MEANT_TO_FAIL = {"test/tax.test.js > known": "expected-failure"}


class JavaScriptContract(RunnerContract):
    message = "Error: the total is wrong\n"
    versions = "newer"
    node24 = False
    more_tests: str

    @property
    def command(self):
        return COMMANDS[self.name]

    @pytest.fixture(autouse=True)
    def _scratch_environment(self, project):
        self._env = with_tools(project.env, self.versions, self.node24)

    def environment(self):
        return self._env

    def write_project(self, root):
        link_runners(root, self.versions)
        (root / "package.json").write_text(f'{{"scripts": {{"test": "{self.command}"}}}}')
        write_tests(root, self.name, {"test/cart.test.js": CART, "test/tax.test.js": TAX + FLAKY + self.more_tests})

    def test_it_loads_only_the_files_that_are_asked_for(self, root):
        (report,) = self._run(root, only=TestFilter(files=("test/cart.test.js",)))[1]
        assert {test.name for test in report.tests} == {name for name in COMMON if "cart" in name}
        assert (report.finished, report.folder, (root / "tax.out").exists()) == (True, ".", False)

    def test_a_file_that_the_command_would_not_run_stays_out_and_is_no_error(self, root):
        write_tests(root, self.name, {"lib/other.js": "it('other', () => {});"})
        done, (report,) = self._run(root, only=TestFilter(files=("lib/other.js",)))
        assert (done.returncode, report.tests, report.finished) == (0, [], True)


class TestNode20(JavaScriptContract):
    name = "node"
    more_tests = "it.todo('later', () => assert.fail());"
    outcomes: ClassVar = COMMON


class TestNode24(TestNode20):
    node24 = True


class TestMocha11(JavaScriptContract):
    name = "mocha"
    more_tests = "it('later'); it('flaky', function () { this.retries(1); flaky(); });"
    outcomes: ClassVar = COMMON | RETRIED


class TestMocha10(TestMocha11):
    versions = "older"


class TestJest30(JavaScriptContract):
    name = "jest"
    more_tests = "it.todo('later'); it.failing('known', () => assert.fail());"
    outcomes: ClassVar = COMMON | MEANT_TO_FAIL | {"test/retry.test.js > flaky": "passed-on-retry"}

    def write_project(self, root):
        super().write_project(root)
        write_tests(root, "jest", {"test/retry.test.js": FLAKY + "jest.retryTimes(1); it('flaky', flaky);"})

    def test_a_part_of_the_tests_is_held_to_no_coverage(self, root):
        config = {"collectCoverage": True, "collectCoverageFrom": ["unused.js"], "coverageReporters": ["text"]}
        (root / "jest.config.json").write_text(json.dumps(config | {"coverageThreshold": {"global": {"lines": 100}}}))
        (root / "unused.js").write_text("console.log(1);")
        done, (report,) = self._run(root, only=TestFilter(files=("test/retry.test.js",)))
        assert (done.returncode, len(report.tests)) == (0, 1)


class TestJest29(TestJest30):
    versions = "older"


class TestVitest4(JavaScriptContract):
    name = "vitest"
    more_tests = "it.todo('later'); it('flaky', { retry: 1 }, flaky); it.fails('known', () => assert.fail());"
    outcomes: ClassVar = COMMON | RETRIED | MEANT_TO_FAIL

    def test_a_filter_keeps_to_the_shard(self, root, monkeypatch):
        monkeypatch.setattr(type(self), "command", "vitest run --shard=1/2; vitest run --shard=2/2")
        reports = self._run(root, only=TestFilter(files=("test/cart.test.js", "test/tax.test.js")))[1]
        files = sorted(sorted({test.file for test in report.tests}) for report in reports)
        assert files == [["test/cart.test.js"], ["test/tax.test.js"]]


class TestVitest3(TestVitest4):
    versions = "older"


class TestVitest5(TestVitest4):
    versions = "newest"
    node24 = True
