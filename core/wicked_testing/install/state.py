"""What is installed for a host, compared with what this package would install."""

from collections.abc import Sequence
from pathlib import Path

from wicked_testing.install.disk import left_by_a_kill
from wicked_testing.install.legacy import legacy_paths
from wicked_testing.install.receipt import RECEIPT, read_marker, read_receipt
from wicked_testing.install.targets import Target, project_root
from wicked_testing.model.skill import PREFIX


def is_installed(target: Target) -> bool:
    """By us or by the Node.js package. Raises WickedError for a receipt that cannot be read."""
    receipt = read_receipt(target.skills)
    if receipt:
        return target.name in receipt.hosts
    return bool(legacy_paths(target, ()) or left_by_a_kill(target.skills / RECEIPT))


def installed_version(target: Target) -> str | None:
    former = target.host.former_home
    if (target.skills / RECEIPT).exists() or not former or target.root != target.host.home:
        return read_marker(target.skills)
    return read_marker(target.skills) or read_marker(former / "skills")


def other_places(target: Target) -> list[Path]:
    """The other folders that this host reads, if it is one that minds finding a skill twice."""
    host = target.host
    # The host's own folder in HOME is not read when a variable has moved it.
    in_home = (
        host.home / "skills" if name == f"{host.project}/skills" else Path.home() / name for name in host.clashes
    )
    places = dict.fromkeys((*in_home, *(project_root() / name for name in host.clashes)))
    return [folder for folder in places if folder != target.skills]


def duplicates(target: Target) -> Sequence[Path]:
    """Other folders in which this host finds our skills a second time."""
    own = {path.name: path.resolve() for path in target.skills.glob(f"{PREFIX}*")}
    return [
        folder
        for folder in other_places(target)
        if any(
            (folder / name / "SKILL.md").is_file() and (folder / name).resolve() != real for name, real in own.items()
        )
    ]
