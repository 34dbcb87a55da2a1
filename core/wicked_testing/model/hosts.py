"""An AI CLI: where its files go, and how it is started. A plugin describes; the core writes and starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import field, frozen

from wicked_testing.model.review import Isolation

Role = Literal["writer", "executor", "reviewer"]
Scope = Literal["user", "project"]
# finished: the agent means to end its turn. continued: it ends a turn that a hook added. waiting: a command still runs
# in the background. unfinished: it was stopped or failed, only plans, or waits for another agent.
StopPhase = Literal["finished", "continued", "waiting", "unfinished"]

ROLE_VARIABLE = "WICKED_TESTING_ROLE"  # set for an AI CLI that plays a role, so that our stop hook leaves it alone


@frozen(kw_only=True)
class Host:
    """An AI CLI, and the folders in which it keeps its files."""

    program: str
    home: Path  # the user's folder for this host, which holds skills/
    project: str  # the same, inside a project
    hints: tuple[Path, ...] | None = None  # each shows that the host is there; by default, `home`
    isolation: Isolation = "advisory"  # of its reviewer under `accept --host`
    # Other folders that it reads skills from, in HOME and in a project, when a skill that it finds twice does not load.
    clashes: tuple[str, ...] = ()
    former_home: Path | None = None  # where the Node.js package installed, if that was not `home`
    advice: str = ""  # what the user must still do


@frozen(kw_only=True)
class StopHook:
    """An entry for a list in a JSON file that the user may also have written to."""

    file: str  # inside the host's folder
    keys: tuple[str, ...]  # lead to the list
    entry: Mapping[str, Any]
    required: Mapping[str, Any] = field(factory=dict)  # keys that the file must have at its top
    advice: str = ""
    # By file in the host's folder, a regular expression that finds the setting that turns all hooks off.
    switches: Mapping[str, str] = field(factory=dict)


@frozen(kw_only=True)
class StopScript:
    """A file of ours that the host loads, for a host with no setting that runs a command."""

    file: str  # inside the host's folder
    text: str
    advice: str = ""


@frozen(kw_only=True)
class StopEvent:
    """What a host says when its agent stops."""

    folders: tuple[Path, ...] = ()  # those that the agent works in; by default, the hook's own
    session: str = ""
    phase: StopPhase = "finished"


@frozen
class Launch:
    """How to start an AI CLI for one role of `accept`."""

    command: tuple[str, ...]
    # Of a reviewer. "enforced" only when a write, a shell call and a read outside its folder were seen refused.
    isolation: Isolation = "advisory"
    env: Mapping[str, str] = field(factory=dict)
    files: Mapping[str, str] = field(factory=dict)  # written into the scratch folder first
    prompt_as_argument: bool = False  # otherwise it comes on stdin
    help_command: tuple[str, ...] = ()
    needed_flags: tuple[str, ...] = ()  # each must appear in the help, or the CLI is too old
