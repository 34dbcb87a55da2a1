"""Carries out a plan. Stopped at any point, it leaves a receipt that knows every file of ours."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from wicked_testing.install import disk
from wicked_testing.install.plan import InstallPlan
from wicked_testing.install.receipt import MARKER, RECEIPT, Hashes, HostEntry, Receipt

BACKUPS = "wicked-testing-backup"  # beside skills/, where no host looks


def check_writable(plan: InstallPlan) -> None:
    written = (change.path for change in plan.changes if change.action != "keep")
    for path in {path.parent: path for path in (plan.targets[0].skills / RECEIPT, *plan.swept, *written)}.values():
        disk.require_writable(path)


def apply_plan(plan: InstallPlan) -> Path | None:
    """Returns the backup's folder, when one was made."""
    root, folder = plan.targets[0].root, plan.targets[0].skills
    backup = root / BACKUPS / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:6]}"
    moved = [*plan.swept, *plan.paths("back-up")]
    for path in moved:
        disk.move(path, backup / (path.relative_to(root) if path.is_relative_to(root) else Path(*path.parts[-3:])))
    if plan.after:
        disk.write(folder / RECEIPT, _both(plan.before or Receipt(), plan.after).text())
    for action, path, content in plan.changes:
        if action == "write":
            disk.write(path, *content)
        elif action == "remove":
            disk.remove(path)
    _tidy(plan, moved)
    if plan.after:
        disk.write(folder / RECEIPT, plan.after.text())
        disk.write(folder / MARKER, f"{plan.after.version}\n".encode())
    elif plan.before:
        # The marker first: alone, it would be taken for the Node.js package's.
        disk.remove(folder / MARKER)
        disk.remove(folder / RECEIPT)
        for made in (folder, *folder.parents)[: plan.before.made_folders]:
            with suppress(OSError):
                made.rmdir()
    return backup if moved else None


def _tidy(plan: InstallPlan, moved: list[Path]) -> None:
    before, folder = plan.before or Receipt(), plan.targets[0].skills
    disk.clear_staged(folder)
    disk.tidy((folder / name for name in before.files), folder)
    for target in plan.targets:
        disk.clear_staged(target.root)
        own = (target.root / name for name in before.hosts.get(target.name, HostEntry()).files)
        gone = (path for path in (*moved, *plan.paths("remove")) if not path.is_relative_to(folder))
        disk.tidy((*own, *gone), target.root)


def _both(before: Receipt, after: Receipt) -> Receipt:
    def joined(first: Hashes, second: Hashes) -> Hashes:
        return {name: sorted({*first.get(name, ()), *second.get(name, ())}) for name in {**first, **second}}

    hosts = {
        name: evolve(entry, files=joined(old.files, entry.files), hook=old.hook or entry.hook)
        for name, entry in after.hosts.items()
        for old in [before.hosts.get(name, entry)]
    }
    return evolve(after, files=joined(before.files, after.files), hosts={**before.hosts, **hosts})
