"""The checks of `doctor`. Each finding has its fix."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from wicked_testing import __version__
from wicked_testing.errors import WickedError
from wicked_testing.install.hooks import describe_hook
from wicked_testing.install.plan import InstallOptions, make_plan
from wicked_testing.install.receipt import RECEIPT
from wicked_testing.install.state import duplicates, installed_version, is_installed, other_places
from wicked_testing.install.targets import CUSTOM, Target, project_root
from wicked_testing.ledger.config import find_root
from wicked_testing.ledger.git_rules import commits_history
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.ledger.prune import evidence_size
from wicked_testing.ledger.upkeep import statistics
from wicked_testing.model.hosts import StopHook
from wicked_testing.model.skill import Skill
from wicked_testing.model.text import plural
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.hookspecs import GROUPS
from wicked_testing.plugins.registry import BrokenPlugin, Registry
from wicked_testing.plugins.skills import all_skills
from wicked_testing.runner.shell import find_bash
from wicked_testing.source import git

_MANY_FILES, _MANY_BYTES = 10_000, 100_000_000


class Diagnosis(NamedTuple):
    name: str
    status: Literal["ok", "warn", "fail"]
    message: str
    fix: str | None = None


def examine(registry: Registry, targets: Sequence[Target], detected: Sequence[str]) -> list[Diagnosis]:
    skills, broken = all_skills(registry)
    broken += [each for group in GROUPS if group != "specialists" for each in registry.broken(group)]
    plugins = list(map(_plugin, broken))
    installs = [check for target in targets for check in _install(registry, skills, target)]
    covered = {check.name for check in installs}
    for name in (name for name in detected if name not in covered):
        installs.append(_not_installed([target for target in targets if target.name == name][-1]))
    return [
        _bash(),
        _sqlite(),
        check_command(needed=bool(covered)),
        *(plugins or [Diagnosis("plugins", "ok", f"All load, with {plural(len(skills), 'skill')}.")]),
        *(installs or [Diagnosis("install", "warn", "No AI CLI was found.", "wicked-testing install --cli=NAME")]),
        *_store(),
    ]


def _plugin(broken: BrokenPlugin) -> Diagnosis:
    message = f"{broken.name} of {broken.package}: {broken.error}"
    if broken.package == OUR_PACKAGE:
        return Diagnosis("plugins", "fail", message, f"Reinstall the {OUR_PACKAGE} package.")
    return Diagnosis("plugins", "warn", message, f"Upgrade or uninstall {broken.package}.")


def _not_installed(target: Target) -> Diagnosis:
    if shared := [folder for folder in other_places(target) if (folder / RECEIPT).is_file()]:
        return Diagnosis(target.name, "ok", f"It reads the skills in {shared[0]}.")
    return Diagnosis(target.name, "warn", f"{target.skills} does not have the skills.", _command_for("install", target))


def _command_for(verb: str, target: Target) -> str:
    in_project = target.scope == "project"
    usual = target.root == (project_root() / target.host.project if in_project else target.host.home)
    flags = [*["--scope=project"] * in_project, *[f"--path={target.root}"] * (not usual or target.name == CUSTOM)]
    return shlex.join(["wicked-testing", verb, f"--cli={target.name}", *flags])


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, input="", capture_output=True, text=True, timeout=60).stdout.strip()
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return ""


def _bash() -> Diagnosis:
    try:
        version = _output(find_bash(), "-c", "echo $BASH_VERSION")
    except WickedError as error:
        return Diagnosis("bash", "fail", error.message, error.hint)
    return (
        Diagnosis("bash", "ok", f"bash {version}")
        if version
        else Diagnosis("bash", "fail", "It does not run.", "Reinstall bash.")
    )


def _sqlite() -> Diagnosis:
    try:
        import sqlite3

        sqlite3.connect(":memory:").close()
    except Exception as error:
        return Diagnosis(
            "sqlite", "fail", f"SQLite cannot be used: {error}", "Use a Python that was built with sqlite3."
        )
    return Diagnosis("sqlite", "ok", f"SQLite {sqlite3.sqlite_version}")


def check_command(needed: bool) -> Diagnosis:
    """Skills call the command by its bare name."""
    found = shutil.which("wicked-testing")
    fix = f"Put {sysconfig.get_path('scripts')} first on the PATH that your AI CLI starts with."
    is_this = found and Path(found).resolve() == Path(sys.argv[0]).resolve()
    if found and (version := __version__ if is_this else _output(found, "--version")) == __version__:
        return Diagnosis("command", "ok", f"The skills reach {found}.")
    problem = f"{found} is not this version: it says {version[:40]!r}." if found else "wicked-testing is not on PATH."
    return Diagnosis("command", "fail" if needed else "warn", f"{problem} The skills call it by that name.", fix)


def _install(registry: Registry, skills: Sequence[Skill], target: Target) -> Iterator[Diagnosis]:
    name, update = target.name, _command_for("update", target)
    try:
        if not is_installed(target):
            return
        plan = make_plan(registry, skills, [target], InstallOptions())
    except (WickedError, OSError) as error:
        yield Diagnosis(
            name, "fail", str(error), error.hint if isinstance(error, WickedError) else "Fix its permissions."
        )
        return
    if plan.before and plan.before.hosts[name].hook:
        yield from _hook(registry, target, plan.before.hosts[name].hook, update)
    recorded = [target.skills / file for file in (plan.before.files if plan.before else ())]
    recorded += [target.root / file for file in (plan.before.hosts[name].files if plan.before else ())]
    if missing := [path for path in recorded if not path.exists()]:
        yield Diagnosis(name, "fail", f"Missing: {_some(missing)}", update)
    elif not plan.is_idle:
        what = (
            "the Node.js package's skills" if plan.swept else f"version {installed_version(target)}, with other files"
        )
        yield Diagnosis(name, "warn", f"{target.skills} is out of date: it has {what}.", update)
    if kept := plan.paths("keep"):
        yield Diagnosis(
            name, "warn", f"Edited, or not ours: {_some(kept)}", f"To have ours, with a backup: {update} --force"
        )
    if plan.is_idle and not kept:
        yield Diagnosis(name, "ok", f"The files in {target.skills} match the receipt.")
    for other in duplicates(target):
        message = f"Duplicate skills: {name} finds them in {target.skills} and in {other}, and then loads neither."
        yield Diagnosis(name, "warn", message, f"Keep one copy: {_command_for('uninstall', target)}")


def _hook(registry: Registry, target: Target, command: str, update: str) -> Iterator[Diagnosis]:
    """A host skips a hook that cannot start, and the agent's claims then go unchecked."""
    hook = describe_hook(registry, target, command)
    if not hook:
        return
    for typed in re.findall(r'"((?:[^"\\]|\\.)*?) gate --hook\b', _read(target.root / hook.file)):
        with suppress(ValueError):
            words = shlex.split(json.loads(f'"{typed}"'))
            if len(words) == 1 and "$" not in words[0] and not shutil.which(Path(words[0]).expanduser()):
                fix = update if words == shlex.split(command)[:1] else f"Take it out of {hook.file}, and run {update}"
                yield Diagnosis(target.name, "fail", f"The stop hook runs {words[0]}, which is not there.", fix)
    folders = dict.fromkeys([target.root, target.host.home, project_root() / target.host.project])
    for file, pattern in hook.switches.items() if isinstance(hook, StopHook) else ():
        for path in (folder / file for folder in folders if re.search(pattern, _read(folder / file))):
            yield Diagnosis(
                target.name, "warn", f"{path} turns hooks off, so the stop hook does not run.", "Turn them on."
            )


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""


def _some(paths: Sequence[Path]) -> str:
    return ", ".join(map(str, paths[:3])) + (f" and {len(paths) - 3} more" if len(paths) > 3 else "")


def _store() -> Iterator[Diagnosis]:
    if not find_root(Path.cwd()):
        yield Diagnosis("store", "ok", "This folder is in no project; `wicked-testing setup` makes one.")
        return
    try:
        with open_ledger() as ledger:
            stats = statistics(ledger)
            ledger.require_writable()
            history = list(_history(ledger))
    except WickedError as error:
        yield Diagnosis("store", "fail", error.message, error.hint)
        return
    yield from history
    for each in stats["unreadable"]:
        yield Diagnosis("store", "fail", f"{each['path']} {each['problem']}", "Fix the file, or restore it from git.")
    if (team := stats.get("team")) and team["error"]:
        yield Diagnosis(team["store"], "fail", team["error"]["message"], team["error"]["hint"])
    elif team:
        yield Diagnosis(team["store"], "ok", f"The team's index has {plural(team['counts']['runs'], 'run')}.")
    if stats["mode"] == "json-only":
        yield Diagnosis(
            "store", "fail", "The index cannot be opened.", "`wicked-testing reindex` says why, or rebuilds it."
        )
    elif not stats["unreadable"]:
        yield Diagnosis("store", "ok", f"{plural(stats['counts']['runs'], 'run')}, schema {stats['schema_version']}.")


def _history(ledger: Ledger) -> Iterator[Diagnosis]:
    ignored = git.answer(ledger.root, "check-ignore", "-q", f"{ledger.folder}/runs/any.json") is not None
    if commits_history(ledger.folder) and not ignored:
        switch = "To commit only the settings: wicked-testing setup --no-commit-history"
        yield Diagnosis("history", "ok", f"git takes the runs and their evidence. {switch}")
    else:
        yield Diagnosis("history", "ok", "git ignores the history. To commit it: wicked-testing setup --commit-history")
    files, size = evidence_size(ledger)
    message = f"The evidence is {files:,} files and {size / 1e6:.0f} MB."
    if files > _MANY_FILES or size > _MANY_BYTES:
        fix = "wicked-testing prune --older-than 30d --apply (it keeps what the gate relies on)"
        yield Diagnosis("evidence", "warn", f"{message} It grows with every run.", fix)
    else:
        yield Diagnosis("evidence", "ok", message)
