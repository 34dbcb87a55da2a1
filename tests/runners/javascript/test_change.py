"""New tests, changed lines and mutants, with the real JavaScript runners."""

import pytest

from runners.javascript.tools import COMMANDS, HEADS, equip
from shop import append, edit, missed, on_base, start_change, survivors

CODE = "function shipping(price) {\n  return 5;\n}\nmodule.exports = { shipping };\n"
TYPED = "export function shipping(price: number): number {\n  return 5;\n}\n"
SMALL = "it('charges for a small cart', () => {\n  assert.equal(shipping(10), 5);\n});\n"
FREE = """for (const price of [80, 90]) {
  it(`ships ${price} free`, () => {
    assert.equal(shipping(price), 0);
  });
}
"""
CHANGE = """  // Free from €50 🚚
  if (price >= 50) return 0;
  if (price < 0) {
    throw new Error('no');
  }
  return 5;"""
SURVIVORS = ["if (price > 50) return 0;", "if (price <= 0) {", "if (false) {", ";"]


def change_shipping(project, run, path, code, test_path, head):
    start_change(project, run, {path: code, test_path: head + SMALL})
    edit(project, path, "  return 5;", CHANGE)
    append(project, test_path, FREE)


@pytest.mark.parametrize("runner", ["node", "mocha"])
def test_javascript(js, runner):
    head = HEADS[runner] + "const { shipping } = require('../cart');\n"
    change_shipping(js, COMMANDS[runner], "cart.js", "\ufeff" + CODE, "test/cart.test.js", head)
    js.write("unused.js", "// Nothing loads this.\nconst a = 'a';\n")
    change = js.json("prove", "--mutants", exit_code=0)["change"]
    assert on_base(change) == {f"test/cart.test.js > ships {price} free": "fails" for price in (80, 90)}
    assert missed(change) == ["cart.js:5", "unused.js:2"]
    assert survivors(change) == SURVIVORS


def test_typescript_under_vitest(js):
    change_shipping(
        js, "vitest run", "cart.ts", TYPED, "cart.test.ts", HEADS["vitest"] + "import { shipping } from './cart';\n"
    )
    change = js.json("prove", "--mutants", "-j", "2", exit_code=0)["change"]
    assert set(on_base(change).values()) == {"fails"}
    assert change["lines"] is None
    assert survivors(change) == SURVIVORS


def test_typescript_that_node_runs_itself(project):
    js = equip(project, "newer", node24=True)
    head = "import { it } from 'node:test'; import assert from 'assert'; import { shipping } from './cart.mts';\n"
    change_shipping(js, "node --test", "cart.mts", TYPED, "cart.test.mts", head)
    assert missed(js.json("prove", exit_code=0)["change"]) == ["cart.mts:5"]


def test_jest_needs_its_coverage_report_and_nodes_own_is_left_alone(js):
    head = HEADS["jest"] + "const { shipping } = require('./cart');\n"
    change_shipping(js, "jest", "cart.js", CODE, "cart.test.js", head)
    assert js.json("prove", exit_code=0)["change"]["lines"] is None
    js.configure(suites={"unit": {"run": "jest --coverage --coverageDirectory=c.out", "coverage": "c.out/lcov.info"}})
    assert missed(js.json("prove", exit_code=0)["change"]) == ["cart.js:5"]
    edit(js, "cart.test.js", HEADS["jest"], HEADS["node"])
    (run,) = js.json("capture", "--name", "unit", "--", "node --test --experimental-test-coverage")["runs"]
    (printed,) = (js.root / run["evidence_path"]).glob("artifacts/*stdout.txt")
    assert "| 5-6" in printed.read_text()
