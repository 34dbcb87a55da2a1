"""The real runners that install.sh puts in place, and small projects for them."""

import json
import shutil
from pathlib import Path

from support import CHECKOUT

CACHE = CHECKOUT / ".cache" / "runners" / "javascript"
QUIET = {
    "npm_config_update_notifier": "false",
    "npm_config_offline": "true",
    "TURBO_TELEMETRY_DISABLED": "1",
    "TURBO_NO_UPDATE_NOTIFIER": "1",
    "DO_NOT_TRACK": "1",
}
# What each runner needs before `describe`, `it` and `assert` can be used, and the command that starts it.
HEADS = {
    "node": "const { describe, it, before, after } = require('node:test'); const assert = require('assert');\n",
    "mocha": "const assert = require('assert');\n",
    "jest": "const assert = require('assert'); const before = beforeAll, after = afterAll;\n",
    "vitest": "import { describe, it, beforeAll as before, afterAll as after } from 'vitest';"
    " import assert from 'assert';\n",
}
COMMANDS = {"node": "node --test", "mocha": "mocha", "jest": "jest", "vitest": "vitest run"}


def link_runners(root, versions):
    """node_modules is a folder of the project's own, since runners keep their caches in it."""
    source = CACHE / versions / "node_modules"
    assert source.is_dir(), "Run tests/runners/javascript/install.sh first"
    (root / "node_modules").mkdir()
    for name in (".bin", "vitest", "jest", "mocha"):
        if (source / name).exists():
            (root / "node_modules" / name).symlink_to(source / name)
    (root / ".gitignore").write_text("node_modules\n.turbo\n*.out\n")
    (root / "package.json").write_text("{}")


def with_tools(env, versions, node24=False):
    own = Path(env["HOME"]) / "bin"
    own.mkdir(exist_ok=True)
    for tool in ("npm", "npx"):
        if not (own / tool).exists():
            (own / tool).symlink_to(shutil.which(tool))
    folders = [CACHE / versions / "node_modules/.bin", CACHE / "tools/node_modules/.bin", own, env["PATH"]]
    if node24:
        folders.insert(0, CACHE / "node24/bin")
    return env | QUIET | {"PATH": ":".join(map(str, folders))}


def equip(project, versions, node24=False):
    link_runners(project.root, versions)
    project.env = with_tools(project.env, versions, node24)
    return project


def write_tests(root, runner, files):
    for name, body in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(HEADS[runner] + body)


def write_package(project, folder, test=None, **fields):
    scripts = {"scripts": {"test": test}} if test else {}
    project.write(f"{folder}/package.json", json.dumps({"version": "1.0.0"} | scripts | fields))


def outcomes(project, run):
    return {name: "broken" if test.broken else test.outcome for name, test in project.recorded(run).items()}
