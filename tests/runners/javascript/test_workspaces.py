"""npm, pnpm, yarn and turbo around the runners, and the commands that are found for them."""

import json

import pytest

from runners.javascript.tools import outcomes, write_package, write_tests
from support import steps
from wicked_testing.plugins.runners import Runners

STUB = 'echo "Error: no test specified" && exit 1'
BOTH = {"packages/cart/a.test.js > adds": "passed", "packages/tax/test/a.js > rounds": "passed"}


def write_monorepo(js, modifier=""):
    write_package(js, ".", name="shop", private=True, workspaces=["packages/*"])
    js.write("turbo.json", json.dumps({"tasks": {"test": {}}}))
    write_package(js, "packages/cart", "node --test --test-reporter=dot", name="cart")
    write_package(js, "packages/tax", "mocha", name="tax")
    write_package(js, "packages/types", "node --test", name="types")
    write_tests(js.root, "node", {"packages/cart/a.test.js": f"it{modifier}('adds', () => {{}});"})
    write_tests(js.root, "mocha", {"packages/tax/test/a.js": f"it{modifier}('rounds', () => {{}});"})


def write_turbo_monorepo(js, modifier=""):
    write_monorepo(js, modifier)
    version = js.call("npm", "--version").stdout.strip()
    write_package(js, ".", name="shop", workspaces=["packages/*"], packageManager=f"npm@{version}")


@pytest.mark.parametrize("marker", ["package-lock.json", "pnpm-workspace.yaml", "yarn.lock"])
def test_the_found_command_names_the_tests_of_each_workspace(js, marker):
    write_monorepo(js)
    js.write(marker, "packages: [packages/*]" if "pnpm" in marker else "")
    (suite,) = Runners().find_suites(js.root, last_resort=False)
    run = js.run(steps(suite.run))
    assert (run["verdict"], outcomes(js, run)) == ("PASS", BOTH)


def test_turbo_replays_nothing(js):
    write_turbo_monorepo(js)
    js.call("turbo", "run", "test")
    assert "FULL TURBO" in js.call("turbo", "run", "test").stdout
    run = js.run(steps("turbo run test --env-mode=strict"))
    assert (run["verdict"], run["tests"]["passed"], outcomes(js, run)) == ("PASS", 2, BOTH)


@pytest.mark.parametrize("command", ["turbo run test", "pnpm -r test"])
def test_workspaces_that_skip_everything_are_no_pass(js, command):
    if "pnpm" in command:
        write_monorepo(js, ".skip")
        js.write("pnpm-workspace.yaml", "packages: [packages/*]")
    else:
        write_turbo_monorepo(js, ".skip")
    run = js.run(steps(command))
    assert (run["verdict"], run["tests"]) == ("INCONCLUSIVE", {"passed": 0, "failed": 0, "skipped": 2})


def test_npx(js):
    write_tests(js.root, "mocha", {"test/a.js": "it('adds', () => {});"})
    assert outcomes(js, js.run(steps("npx --no mocha"))) == {"test/a.js > adds": "passed"}


@pytest.mark.parametrize(
    "script", ["vitest", "vitest --watch", "vitest watch", "jest --watchAll", "mocha --watch", "node --test --watch"]
)
def test_a_script_that_watches_ends(js, script):
    write_package(js, ".", script)
    write_tests(js.root, script.split()[0], {"test/a.test.js": "it('adds', () => {});"})
    (suite,) = Runners().find_suites(js.root, last_resort=False)
    run = js.run(steps(suite.run, frontmatter="timeout: 40"))
    assert (run["verdict"], outcomes(js, run)) == ("PASS", {"test/a.test.js > adds": "passed"})


def package(test=None, **fields):
    return json.dumps(({"scripts": {"test": test}} if test else {}) | fields)


WORKSPACE = {"package.json": package(workspaces=["p/**"]), "p/a/package.json": package("jest", name="a")}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": package("jest")}, "npm test"),
        ({"package.json": package("jest"), "pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package.json": package("jest"), "yarn.lock": ""}, "yarn test"),
        ({"package.json": package("jest", packageManager="pnpm@10.0.0"), "yarn.lock": ""}, "pnpm test"),
        ({"package.json": package(STUB)}, None),
        ({"package.json": package()}, None),
        ({"package.json": "{"}, None),
        ({"package.json": '{"scripts": [], "workspaces": ["", "/", 1]}'}, None),
        ({"package.json": package(workspaces=["p/*"]), "p/a/package.json": package(STUB)}, None),
        (WORKSPACE, "npm test --workspaces --if-present"),
        (WORKSPACE | {"p/b/package.json": package(STUB)}, "npm test --workspace a"),
        (WORKSPACE | {"pnpm-workspace.yaml": "packages: [p/*]"}, "pnpm -r test"),
        (WORKSPACE | {"pnpm-workspace.yaml": "packages: [p/*, '!p/a']"}, None),
        (WORKSPACE | {"yarn.lock": ""}, "yarn workspaces run test"),
        (WORKSPACE | {"yarn.lock": "", "p/b/package.json": package()}, "yarn workspace a test"),
        (WORKSPACE | {"yarn.lock": "", ".yarnrc.yml": ""}, "yarn workspaces foreach --all run test"),
    ],
)
def test_the_command_that_is_found(project, files, command):
    for name, text in files.items():
        project.write(name, text)
    found = Runners().find_suites(project.root, last_resort=False)
    assert [(suite.name, suite.run) for suite in found] == ([("js", command)] if command else [])


def test_a_warning_from_npm_does_not_hide_that_no_script_ran(js):
    write_monorepo(js)
    run = js.run(steps("npm run test:unit --workspaces --if-present --also=dev"))
    assert any("npm warn" in path.read_text() for path in (js.root / run["evidence_path"]).rglob("*stderr*"))
    assert run["verdict"] == "INCONCLUSIVE"


def test_the_old_tests_run_with_a_program_that_pnpm_installed(js):
    js.git("init", "-qb", "main")
    js.write(".gitignore", "node_modules\n")
    write_package(js, "../tool", name="tool", version="1.0.0", bin={"tool": "tool.js"})
    js.write("../tool/tool.js", "#!/usr/bin/env node\nrequire(process.cwd() + '/a.test.js');")
    write_package(js, "app", "tool", devDependencies={"tool": "file:../../tool"})
    js.write("app/rate.js", "module.exports = 5;")
    write_tests(js.root, "node", {"app/a.test.js": "it('taxes', () => assert.equal(require('./rate'), 5));"})
    assert js.call("pnpm", "install", "--offline", cwd="app").returncode == 0
    js.json("capture", "--init", "--name", "unit", "--", "cd app && pnpm test", exit_code=0)
    js.commit()
    js.write("app/rate.js", "module.exports = 6;")
    js.write("app/a.test.js", js.read("app/a.test.js").replace("5", "6"))
    answer = js.json("prove")
    assert not answer["passed"], answer
    (blocker,) = answer["blockers"]
    assert (blocker["reason"], [name[-8:] for name in blocker["tests"]]) == ("old-tests-fail", [" > taxes"])
