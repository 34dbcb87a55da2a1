"""Installs into several targets or removes from them. One that fails does not stop the others."""

import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.install.apply import apply_plan, check_writable
from wicked_testing.install.plan import InstallOptions, InstallPlan, make_plan
from wicked_testing.install.state import duplicates
from wicked_testing.install.targets import Target
from wicked_testing.ledger.lock import FolderLock
from wicked_testing.model.skill import Skill
from wicked_testing.plugins.registry import Registry

Row = dict[str, Any]


def carry_out(
    registry: Registry, skills: Sequence[Skill], targets: Sequence[Target], wishes: InstallOptions, dry_run: bool
) -> list[Row]:
    groups: dict[str, list[Target]] = {}
    for target in targets:
        groups.setdefault(os.path.realpath(target.skills), []).append(target)
    rows: list[Row] = []
    for group in groups.values():
        try:
            rows += _one_folder(registry, skills, group, wishes, dry_run)
        except (WickedError, OSError, RuntimeError) as error:  # RuntimeError: a loop of links
            hint = "Check the path, its permissions and the disk, and run the command again."
            known = error if isinstance(error, WickedError) else WickedError("ERR_TARGET_UNWRITABLE", f"{error}.", hint)
            rows += [failure(target.name, known) | _place(target) for target in group]
    for target in targets if not wishes.remove else ():
        for row in (row for row in rows if row["target"] == target.name and "notes" in row):
            row["notes"] += [
                f"It finds the skills in {other} too, and then loads neither." for other in duplicates(target)
            ]
    return rows


def failure(name: str, error: WickedError) -> Row:
    described = {"code": error.code, "error": error.message, "hint": error.hint}
    return {"target": name, "dir": None, "status": "error", "isolationTier": None, **described}


def _one_folder(
    registry: Registry, skills: Sequence[Skill], group: list[Target], wishes: InstallOptions, dry_run: bool
) -> list[Row]:
    # The folder itself may not exist yet, and a dry run must not make it.
    above = next(folder for folder in (Path.home(), Path(group[0].root.anchor)) if folder.is_dir())
    with nullcontext() if dry_run else FolderLock(above):
        plan, backup = make_plan(registry, skills, group, wishes), None
        if not plan.is_idle:
            check_writable(plan)
            backup = None if dry_run else apply_plan(plan)
    return list(_rows(plan, wishes, backup))


def _rows(plan: InstallPlan, wishes: InstallOptions, backup: Path | None) -> Iterator[Row]:
    for target in plan.targets:
        had = bool(plan.before and target.name in plan.before.hosts)
        if wishes.remove:
            status = "uninstalled" if had or plan.swept else "not-installed"
        else:
            status = "up-to-date" if plan.is_idle else "updated" if had else "installed"
        yield {
            "target": target.name,
            "status": status,
            **_place(target),
            "written": len(plan.paths("write")),
            "removed": len(plan.paths("remove")),
            "kept": list(map(str, plan.paths("keep"))),
            "backed_up": list(map(str, plan.paths("back-up"))),
            "swept": list(map(str, plan.swept)),
            "backup": backup and str(backup),
            "hook": bool(plan.after and target.name in plan.after.hosts and plan.after.hosts[target.name].hook),
            "notes": plan.advice.get(target.name, []),
        }


def _place(target: Target) -> Row:
    return {"dir": str(target.skills), "isolationTier": target.host.isolation}
