"""The stop hook's protocol in the form that Claude Code has, and that others took over."""

from pathlib import Path
from typing import Any

from wicked_testing.api import StopEvent, StopPhase
from wicked_testing_installers.output import Event, dig

# For a host whose hook is a script of ours. It hands the event to the command, and returns the reply.
ASK_IN_JAVASCRIPT = """\
// Written by `wicked-testing install --hooks`. `wicked-testing uninstall` removes it.
import { execFile } from "node:child_process";

const COMMAND = %s;

function ask(event) {
  return new Promise((resolve) => {
    const child = execFile("/bin/sh", ["-c", COMMAND], { cwd: event.cwd, timeout: 60000 }, (error, stdout) => {
      try {
        resolve(error ? { systemMessage: `wicked-testing's stop hook failed: ${error.message}` } : JSON.parse(stdout));
      } catch {
        resolve({});
      }
    });
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(event));
  });
}
"""


def command_group(command: str) -> dict[str, Any]:
    """A hook's entry in the settings."""
    return {"hooks": [{"type": "command", "command": command}]}


def folders(*named: object) -> tuple[Path, ...]:
    """Each may be a path, a list of paths, or missing."""
    paths = (path for each in named for path in (each if isinstance(each, list) else [each]))
    return tuple(Path(path) for path in paths if isinstance(path, str) and path and "\0" not in path)


def usual_event(event: Event) -> StopEvent:
    tasks = event.get("background_tasks")
    running = {
        str(dig(task, "type"))
        for task in (tasks if isinstance(tasks, list) else ())
        if dig(task, "status") in ("running", "pending", None)
    }
    phase: StopPhase = "continued" if event.get("stop_hook_active") else "finished"
    if event.get("permission_mode") == "plan" or running - {"shell"}:
        phase = "unfinished"
    elif running:  # It may be a server, which never ends.
        phase = "waiting"
    return StopEvent(folders=folders(event.get("cwd")), session=str(event.get("session_id")), phase=phase)


def usual_reply(reason: str, message: str) -> dict[str, str]:
    return {"decision": "block", "reason": reason} if reason else {"systemMessage": message}
