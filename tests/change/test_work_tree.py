import json
import sys

import psutil
import pytest

from shop import BUG, CODE, TAX, blockers, edit
from support import wait_until

UNITTEST = "import unittest, shop\nclass T(unittest.TestCase):\n"
UNITTEST += "    def test_tax(self):\n        assert shop.total(100) == 105\n"


def contents(project):
    files = (path for path in project.root.rglob("*") if path.is_file() and project.store not in path.parents)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def editable(project, venv):
    project.git("init", "-qb", "main")
    project.write(".gitignore", "__pycache__/\n.venv/\n_version.py\n")
    project.write("pyproject.toml", '[project]\nname = "shop"\n')
    project.write("src/shop/__init__.py", "from shop._version import VERSION\n" + BUG)
    project.write("src/shop/_version.py", "VERSION = 1\n")
    project.call(sys.executable, "-m", "venv", "--without-pip", venv)
    folder = (project.root / venv).resolve()
    (next(folder.glob("lib/*/site-packages")) / "__editable__.shop-1.pth").write_text(f"{project.root}/src\n")
    project.env["PATH"] = f"{folder}/bin:{project.env['PATH']}"
    project.cli("setup")
    project.commit()
    edit(project, "src/shop/__init__.py", BUG, CODE)
    project.write("test_tax.py", UNITTEST)


@pytest.mark.parametrize("venv", [".venv", "../elsewhere"])
def test_the_copys_code_runs_under_an_editable_install(project, venv):
    editable(project, venv)
    project.call("python", "-m", "unittest")
    before = contents(project)
    (run,) = project.json("capture", "--fails-on", "HEAD", "--", "python", "-m", "unittest", exit_code=0)["runs"]
    assert ("as it should" in run["notes"][0], contents(project)) == (True, before)


def test_tests_that_load_another_checkout_prove_nothing(project):
    editable(project, ".venv")
    project.cli("capture", "--name", "unit", "--", "python", "-m", "unittest")
    project.commit()
    project.git("worktree", "add", "-q", "../second")
    assert blockers(project, cwd="../second") == []
    project.write("../second/src/shop/__init__.py", BUG)
    assert blockers(project, cwd="../second") == [("wrong-code", [])]


@pytest.fixture
def workspace(project):
    project.git("init", "-qb", "main")
    project.write(".gitignore", "node_modules\ntrees\n")
    project.write("package.json", json.dumps({"workspaces": ["packages/*"]}))
    project.write("packages/tax/package.json", '{"name": "@shop/tax"}')
    project.write("packages/tax/index.js", "module.exports = 4;")
    project.write("node_modules/percent/index.js", "module.exports = 100;")
    (project.root / "node_modules/@shop").mkdir()
    (project.root / "node_modules/@shop/tax").symlink_to("../../packages/tax")
    project.cli("setup")
    project.commit()
    project.write("packages/tax/index.js", "module.exports = 5;")
    check = "require('assert').equal(require('@shop/tax') + require('percent'), 105)"
    project.write("test/tax.test.js", f"require('node:test')('tax', () => {check});")
    return project


def test_a_workspaces_links_lead_to_the_copy(workspace):
    workspace.json("capture", "--fails-on", "HEAD", "--", "node", "--test", "test/tax.test.js", exit_code=0)


def test_a_worktree_that_borrows_its_parents_packages_proves_nothing(workspace):
    workspace.cli("capture", "--name", "unit", "--", "node", "--test", "test/tax.test.js")
    workspace.commit()
    workspace.git("worktree", "add", "-q", "trees/a")
    workspace.write("trees/a/packages/tax/index.js", "module.exports = 6;")
    assert blockers(workspace, cwd="trees/a") == [("wrong-code", [])]


def test_the_suggested_command_and_prove_keep_fails_on(shop):
    shop.write("src/shop.py", CODE + "# no test sees this\n")
    shop.cli("capture", "--name", "unit", "--fails-on", "HEAD", "--", "pytest -q")
    command = shop.json("gate")["command"]
    assert ("--fails-on" in command, shop.call("bash", "-c", command).returncode) == (True, 1)
    assert [reason for reason, _ in blockers(shop)] == ["failed"]


def test_a_prove_that_is_killed_leaves_nothing(shop):
    waits = 'def test_zero():\n    open(__import__("os").environ["HOME"] + "/old", "w"); __import__("time").sleep(60)\n'
    today = shop.read("tests/test_shop.py")
    edit(shop, "tests/test_shop.py", "def test_zero():\n", waits)
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("tests/test_shop.py", today)
    shop.cli("capture", "--name", "unit", "--", "pytest -q")
    before = contents(shop)
    with shop.start("prove") as process:
        wait_until((shop.root.parent / "home/old").exists)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_until(lambda: not list((shop.root.parent / "tmp").iterdir()))
    wait_until(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in family))
    assert (contents(shop), blockers(shop, command="gate")) == (before, [("uncompared", [])])


def test_a_test_that_needs_the_users_own_folder_is_no_false_alarm(shop):
    shop.write("tests/test_here.py", f"import os\ndef test_here():\n    assert os.getcwd() == {str(shop.root)!r}\n")
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("tests/conftest.py", "RATE = 5\n")
    proof = shop.json("prove", exit_code=0)
    assert "test_here" in proof["notes"][0]["detail"]
    shop.write("src/shop.py", BUG)
    shop.write("tests/conftest.py", "import shop\nshop.total = lambda price: price + price // 20\n")
    assert blockers(shop) == [("old-tests-fail", [TAX])]


def test_a_suite_that_cannot_run_in_a_copy_does_not_open_the_gate(shop):
    shop.configure(suites={"unit": {"run": f"[ $PWD = {shop.root} ] || {{ echo error: moved; exit 1; }}; pytest -q"}})
    shop.commit()
    shop.git("branch", "-f", "main")
    shop.write("src/shop.py", BUG)
    edit(shop, "tests/test_shop.py", "== 105", "> 0")
    (blocker,) = shop.json("prove", exit_code=1)["blockers"]
    assert (blocker["reason"], blocker["tests"]) == ("uncompared", ["tests/test_shop.py"])
    assert "error: moved" in blocker["detail"]
    shop.json("waive", blocker["id"], "--reason", "Read by hand.", exit_code=0)
    assert blockers(shop) == []
