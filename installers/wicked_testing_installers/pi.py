"""The pi coding agent."""

from pathlib import Path

from wicked_testing.api import Host, Launch, Role, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder

_READING = (
    *("--tools", "read,grep,find,ls", "--no-skills", "--no-context-files", "--no-extensions", "--no-mcp"),
    *("--no-prompt-templates", "--no-approve"),
)
# pi puts no limit on paths. It also rewrites some (~, @, file:), so the tool is handed the very path that was checked.
_CONFINE = """\
import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";

export default function (pi) {
  const root = realpathSync(process.cwd());
  pi.on("tool_call", ({ input }) => {
    try {
      const path = realpathSync(resolve(root, input.path || "."));
      if ((path + sep).startsWith(root + sep)) {
        input.path = path;
        return undefined;
      }
    } catch {}
    return { block: true, reason: "There is no such path inside the working directory." };
  });
}
"""


@hookimpl
def wicked_host() -> Host:
    home = folder("PI_CODING_AGENT_DIR", ".pi/agent")
    advice = "pi loads a project's own skills only once you trust the project, or with --approve."
    return Host(program="pi", home=home, project=".pi", isolation="enforced", advice=advice)


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    rights = () if role == "executor" else (*_READING, "--extension", str(scratch / "confine.js"))
    command = ("pi", "--print", "--mode", "json", "--no-session", *rights)
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        files={"confine.js": _CONFINE},
        help_command=("pi", "--help"),
        needed_flags=long_flags(command),
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    messages = last(events(stdout), "agent_end").get("messages") or []
    final: Event = next((message for message in reversed(messages) if dig(message, "role") == "assistant"), {})
    # In JSON mode pi exits 0 after a model error.
    if final.get("stopReason") != "stop":
        fail(final.get("errorMessage"), final.get("stopReason"), stderr)
    return reply("".join(part["text"] for part in final.get("content", []) if dig(part, "type") == "text"), stderr)
