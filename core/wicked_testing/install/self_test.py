"""The bootstrap self-test: the bundled scenario goes through a temporary store, which is then asked for its verdict."""

import json
import os
import shlex
import site
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from wicked_testing.data import data_folder
from wicked_testing.errors import WickedError

_COMMAND = (sys.executable, "-P", "-m", "wicked_testing")


def self_test() -> None:
    with tempfile.TemporaryDirectory(prefix="wicked-self-test-") as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        home.mkdir()
        project.mkdir()
        # The scenario calls the command, which must be this one. HOME is new, so no event reaches the user's tools.
        (home / "wicked-testing").write_text(f'#!/bin/sh\nexec {shlex.join(_COMMAND)} "$@"\n')
        (home / "wicked-testing").chmod(0o755)
        env = {name: value for name, value in os.environ.items() if not name.startswith("WICKED_")}
        path = os.pathsep.join([str(home), env.get("PATH", ""), os.defpath])
        env |= {"HOME": str(home), "PATH": path, "PYTHONUSERBASE": site.getuserbase()}

        def call(*words: str) -> Any:
            done = subprocess.run([*_COMMAND, *words, "--json"], cwd=project, env=env, input=b"", capture_output=True)
            try:
                reply = json.loads(done.stdout)
            except ValueError:
                raise _failed(done.stderr.decode(errors="replace")[-400:]) from None
            if not reply["ok"]:
                raise _failed(f"{reply['error']} {reply['hint']}")
            return reply

        call("setup", "--here")
        (run,) = call("run", str(data_folder("scenarios") / "test-runner.md"))["runs"]
        rows = call("insight", "--query", "last_verdict_for_scenario", "--scenario", run["scenario"])["rows"]
        if [run["verdict"], *(row["verdict"] for row in rows)] != ["PASS", "PASS"]:
            raise _failed(run["reason"] if run["verdict"] != "PASS" else "The store did not give its verdict.")


def _failed(why: str) -> WickedError:
    hint = "Nothing was installed. `wicked-testing doctor` may name the cause; --skip-self-test installs regardless."
    return WickedError("ERR_SELF_TEST", f"The self-test failed. {why}", hint)
