"""Puts the recording scripts where every node process of a run loads them."""

import json
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from wicked_testing.api import SCRIPT_SUFFIXES, RunnerSetup
from wicked_testing.builtin.runners.shims import list_commands, path_with_shims, without_folder

# Coverage tools and compile hooks leave alone whatever is under node_modules.
_FOLDER = "node_modules/wicked-testing-recorder"
_PRELOAD = re.escape(f"/{_FOLDER}/preload.cjs")
_OUR_OPTION = re.compile(rf' ?--require (?:"(?:[^"\\]|\\.)*{_PRELOAD}"|[^\s"]*{_PRELOAD})')
# npm is itself started through the shim, and its scripts must find it too. A second visit is a version manager's.
_STAY_ON_PATH = """\
if [[ $WICKED_TESTING_SHIM != $$ ]] && node=$(type -P node); then
    WICKED_TESTING_SHIM=$$ PATH=$shims:$PATH exec "$node" "$@"
fi"""


def install_preload(runner: str, setup: RunnerSetup) -> dict[str, str]:
    """Turns recording on for one runner. Settings go in a file, since turbo drops variables that it does not know."""
    commands = list_commands(setup)
    # Under its permission model, node refuses to start with a preload that it may not read.
    if re.search(r"--(?:experimental-)?permission(?![\w-])", commands + setup.env.get("NODE_OPTIONS", "")):
        return {}
    if ((setup.root / "package.json").exists() or "node" in commands) and _sets_permissions(setup.root):
        return {}
    folder = setup.scratch.absolute() / _FOLDER
    if not folder.is_dir():
        folder.mkdir(parents=True)
        for script in Path(__file__).parent.glob("*.cjs"):
            (folder / script.name).write_bytes(script.read_bytes())
        if pick_script_lines(setup):
            find_lines_folder(setup).mkdir()
    _write_settings(folder / "settings.json", runner, setup)
    # An outer run's preload goes too: its filter and its results are none of this run's.
    others = _OUR_OPTION.sub("", setup.env.get("NODE_OPTIONS", ""))
    ours = f"--require {_quote(str(folder / 'preload.cjs'))}"
    variables = {"NODE_OPTIONS": f"{others} {ours}".lstrip()}
    if path := without_folder(setup.env.get("PATH", ""), folder.name):
        quoted = shlex.quote(ours)
        restore = f'[[ $NODE_OPTIONS == *{quoted}* ]] || export NODE_OPTIONS="$NODE_OPTIONS "{quoted}'
        programs = ["node"] if "NODE_OPTIONS" in commands else []
        variables["PATH"] = path_with_shims(folder / "bin", programs, path, f"{restore}\n{_STAY_ON_PATH}")
    return variables


@cache
def _sets_permissions(root: Path) -> bool:
    """Whether one of the project's scripts or tests starts node under its permission model."""
    flags = "--experimental-permission|--allow-fs-(read|write)|(node|execPath|execArgv).*--permission"
    files = [f"*{suffix}" for suffix in (*SCRIPT_SUFFIXES, ".sh", ".bash", "package.json", ".yml", ".yaml")]
    search = ["git", "grep", "--no-index", "--exclude-standard", "-qIE", "-e", flags, "--", *files, ":!*node_modules/*"]
    with suppress(OSError):
        return subprocess.run(search, cwd=root, capture_output=True, check=False).returncode == 0
    return False


def pick_script_lines(setup: RunnerSetup) -> dict[str, Sequence[int]]:
    """The watched lines of JavaScript and TypeScript."""
    watched = setup.watch.lines if setup.watch else {}
    return {path: lines for path, lines in watched.items() if path.endswith(SCRIPT_SUFFIXES)}


def find_lines_folder(setup: RunnerSetup) -> Path:
    return setup.scratch.absolute() / _FOLDER / "lines"


def _write_settings(path: Path, runner: str, setup: RunnerSetup) -> None:
    results = json.loads(path.read_bytes())["results"] if path.exists() else {}
    settings = {
        "root": str(setup.root.resolve()),
        "results": results | {runner: str(setup.results.absolute())},
        "only": setup.only and {"files": setup.only.files, "names": setup.only.names},
        "lines": pick_script_lines(setup),
        "outerPytestTest": setup.env.get("PYTEST_CURRENT_TEST"),
    }
    path.write_text(json.dumps(settings), encoding="ascii")


def _quote(path: str) -> str:
    """Only where it must: some tools split NODE_OPTIONS without regard to quotes."""
    if re.search(r'[\s"\\]', path):
        return '"' + re.sub(r'(["\\])', r"\\\1", path) + '"'
    return path
