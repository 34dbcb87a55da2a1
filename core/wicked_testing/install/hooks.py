"""Adds our stop hook to a user's JSON settings, or takes it out, and leaves the rest as it was."""

import json
import os
import re
import shlex
import shutil
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.install.changes import FileChange
from wicked_testing.install.disk import left_by_a_kill
from wicked_testing.install.receipt import HostEntry, stays_inside
from wicked_testing.install.rendering import FileContent
from wicked_testing.install.targets import Target
from wicked_testing.model.hosts import StopHook, StopScript
from wicked_testing.plugins.registry import Registry


class HookPlan(NamedTuple):
    changes: list[FileChange]
    command: str = ""
    made_file: bool = False
    advice: str = ""
    files: Mapping[str, FileContent] = MappingProxyType({})  # of ours, kept like the host's other files


def our_program() -> str | None:
    script = Path(sysconfig.get_path("scripts"), "wicked-testing")
    return str(script) if script.is_file() else shutil.which("wicked-testing")


def describe_hook(registry: Registry, target: Target, command: str) -> StopHook | StopScript | None:
    if target.name not in registry.names("installers"):
        return None
    hook = registry.call("installers", target.name, "wicked_stop_hook", object, command=command, scope=target.scope)
    with registry.blame("installers", target.name):
        if hook is None or (isinstance(hook, StopHook | StopScript) and stays_inside(hook.file)):
            return hook
        raise TypeError("wicked_stop_hook must return a StopHook or a StopScript, with a file in the host's folder")


def plan_hook(registry: Registry, target: Target, before: HostEntry, wanted: bool) -> HookPlan:
    # A host does not always have the PATH of the user's shell, but a project's settings go to other machines.
    program = our_program() if target.scope == "user" else None
    command = f"{shlex.quote(program or 'wicked-testing')} gate --hook"
    hook = describe_hook(registry, target, command) if wanted or before.hook else None
    if isinstance(hook, StopScript):
        return (
            HookPlan([], command, False, hook.advice, {hook.file: FileContent(hook.text.encode())})
            if wanted
            else HookPlan([])
        )
    if not hook:
        return HookPlan([], advice="It has no stop hook, so none was added." if wanted else "")
    path = target.root / hook.file
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape") if path.exists() else ""
    edit = f"add the hook `{command}` to" if wanted else f"take the hook `{before.hook}` out of"
    try:
        old = json.loads(text if text.strip() else "{}")
        new = _merged(old, hook, before.hook, command if wanted else "")
    except (ValueError, TypeError) as error:
        # Some hosts allow comments. A file that is already as it should be need not be understood.
        if (json.dumps(command if wanted else before.hook, ensure_ascii=False) in text) == wanted:
            return HookPlan([], command, before.made_hook_file) if wanted else HookPlan([])
        hint = f"Make it plain JSON, with no comments, or {edit} it yourself. Then run this again."
        raise WickedError("ERR_SETTINGS_INVALID", f"The hooks in {path} cannot be read: {error}.", hint) from None
    made, changes = not path.is_symlink() and (before.made_hook_file or not path.exists()), []
    if not wanted and made and new in ({}, hook.required):
        changes = [FileChange("remove", path)] if path.exists() else []
    elif new != old:
        indent = found[1] if (found := re.search(r"\n([ \t]+)", text)) else "  "
        data = (json.dumps(new, indent=indent, ensure_ascii=False) + "\n").encode(errors="surrogateescape")
        changes = [FileChange("write", path, FileContent(data))]
    # Replacing a file needs no right to the file itself, but the user has said that it is not to change.
    if changes and path.exists() and not os.access(path, os.W_OK):
        hint = f"Make it writable, or {edit} it yourself. Then run this again."
        raise WickedError("ERR_TARGET_UNWRITABLE", f"{path} is read-only.", hint)
    changes += [FileChange("remove", staged) for staged in left_by_a_kill(path)]
    return HookPlan(changes, command, made, hook.advice) if wanted else HookPlan(changes)


def _merged(settings: Any, hook: StopHook, old_command: str, command: str) -> Any:
    def at(node: Any, keys: tuple[str, ...]) -> Any:
        if keys:
            if not isinstance(node, dict):
                raise TypeError(f"{'.'.join(hook.keys[: -len(keys)]) or 'the whole'} is not an object")
            child = at(node.get(keys[0], {} if keys[1:] else []), keys[1:])
            emptied = not child and node.get(keys[0]) != child
            return {key: value for key, value in {**node, keys[0]: child}.items() if key != keys[0] or not emptied}
        if not isinstance(node, list):
            raise TypeError(f"{'.'.join(hook.keys)} is not a list")
        if command and json.dumps(command) in json.dumps(node):
            return node
        return [*(_without(node, old_command) if old_command else node), *([dict(hook.entry)] if command else [])]

    return at({**hook.required, **settings} if command and isinstance(settings, dict) else settings, hook.keys)


def _without(entries: list[Any], command: str) -> list[Any]:
    """An entry is a command, or a group of them to which the user may have added."""
    kept = []
    for entry in entries:
        if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) and entry["hooks"]:
            kept += [{**entry, "hooks": rest}] if (rest := _without(entry["hooks"], command)) else []
        elif json.dumps(command) not in json.dumps(entry):
            kept.append(entry)
    return kept
