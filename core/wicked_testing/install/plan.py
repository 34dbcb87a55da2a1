"""Everything that an install or an uninstall would do in one skills folder."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from wicked_testing import __version__
from wicked_testing.errors import WickedError
from wicked_testing.install.changes import FileChange, compare
from wicked_testing.install.disk import left_by_a_kill
from wicked_testing.install.hooks import plan_hook
from wicked_testing.install.legacy import legacy_paths
from wicked_testing.install.receipt import RECEIPT, HostEntry, Receipt, read_marker, read_receipt
from wicked_testing.install.rendering import host_files, skill_files
from wicked_testing.install.targets import Target
from wicked_testing.model.skill import Skill
from wicked_testing.model.versions import is_newer
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.registry import Registry


@frozen(kw_only=True)
class InstallOptions:
    remove: bool = False
    force: bool = False
    hooks: bool = False


@frozen(kw_only=True)
class InstallPlan:
    targets: Sequence[Target]  # all have the same real skills folder
    before: Receipt | None
    after: Receipt | None
    marker: str | None
    swept: list[Path]
    changes: list[FileChange]
    advice: dict[str, list[str]]

    @property
    def is_idle(self) -> bool:
        acts = any(change.action != "keep" for change in self.changes)
        return (
            not (acts or self.swept)
            and self.before == self.after
            and self.marker == (self.after and self.after.version)
        )

    def paths(self, action: str) -> list[Path]:
        return [change.path for change in self.changes if change.action == action]


def make_plan(
    registry: Registry, skills: Sequence[Skill], targets: Sequence[Target], wishes: InstallOptions
) -> InstallPlan:
    folder = targets[0].skills
    before, marker = read_receipt(folder), read_marker(folder)
    old = before or Receipt(made_folders=sum(not path.exists() for path in (folder, *folder.parents)))
    if not wishes.remove and not wishes.force:
        _refuse_downgrade(folder, marker or "", old.version)
    ours = [skill.name for skill in skills if skill.package == OUR_PACKAGE]
    swept = list({p.parent.resolve() / p.name: p for target in targets for p in legacy_paths(target, ours)}.values())
    hosts, advice = dict(old.hosts), {}
    changes = [FileChange("remove", path) for path in left_by_a_kill(folder / RECEIPT)]
    for target in targets:
        entry = hosts.pop(target.name, HostEntry())
        wanted = {} if wishes.remove else host_files(registry, skills, target)
        hook = plan_hook(registry, target, entry, not wishes.remove and (wishes.hooks or bool(entry.hook)))
        own = compare(target.root, {**wanted, **hook.files}, entry.files, wishes.force, swept)
        changes += [*own.changes, *hook.changes]
        if not wishes.remove:
            hosts[target.name] = HostEntry(own.hashes, hook.command, hook.made_file)
            advice[target.name] = list(filter(None, [target.host.advice, hook.advice]))
    after: Receipt | None
    if wishes.remove and hosts:
        after = evolve(old, hosts=hosts)
        advice = {t.name: [f"The skills stay, for {', '.join(hosts)}."] for t in targets}
    else:
        shared = compare(
            folder, skill_files(registry, skills if hosts else (), sorted(hosts)), old.files, wishes.force, swept
        )
        # A skill names its host's files, such as a read-only agent, so it comes after them and goes before them.
        changes = [*shared.changes, *changes] if wishes.remove else [*changes, *shared.changes]
        after = Receipt(__version__, old.made_folders, shared.hashes, hosts) if hosts else None
    return InstallPlan(
        targets=targets, before=before, after=after, marker=marker, swept=swept, changes=changes, advice=advice
    )


def _refuse_downgrade(folder: Path, *versions: str) -> None:
    if newer := [version for version in versions if is_newer(version, __version__)]:
        message = f"{folder} has version {newer[0]}, which is newer than this one, {__version__}."
        raise WickedError("ERR_DOWNGRADE", message, "Upgrade wicked-testing, or add --force to go back.")
