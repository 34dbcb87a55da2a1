"""What the Node.js package left in a host's folder. It is looked for only beside that package's marker."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wicked_testing.install.receipt import MARKER, RECEIPT
from wicked_testing.install.targets import Target
from wicked_testing.model.skill import PREFIX

_RETIRED = ("browser-automation", "scenario-authoring", "test-runner", "test-strategy")
_BARE = (*_RETIRED, "acceptance-testing", "test-oracle")
_PLUGIN = "plugins/wicked-testing"


def legacy_paths(target: Target, our_names: Sequence[str]) -> list[Path]:
    """The markers come last, so that an interrupted sweep is taken up again."""
    former = target.host.former_home if target.root == target.host.home else None
    roots = [root for root in (former, target.root) if root and _has_only_a_marker(root / "skills")]
    paths = [path for root in roots for path in _layouts(root, our_names)]
    if former and (roots or any((former / _PLUGIN).rglob(MARKER))):
        paths.append(former / _PLUGIN)
    return [path for path in (*paths, *(root / "skills" / MARKER for root in roots)) if path.exists()]


def _has_only_a_marker(skills: Path) -> bool:
    return (skills / MARKER).is_file() and not (skills / RECEIPT).exists()


def _layouts(root: Path, names: Sequence[str]) -> Iterator[Path]:
    yield from sorted((root / "agents").glob(f"{PREFIX}*.md"))
    for path in sorted((root / "commands/wicked-testing").glob("*.md")):
        if path.stem in (*names, "acceptance", "oracle") or _names_us(path):
            yield path
    # Anyone may have a skill called test-runner.
    yield from (root / "skills" / name for name in _BARE if _names_us(root / "skills" / name / "SKILL.md"))
    yield from (root / "skills" / f"{PREFIX}{name}" for name in (*_RETIRED, *names))


def _names_us(path: Path) -> bool:
    return path.is_file() and b"wicked-testing" in path.read_bytes()
