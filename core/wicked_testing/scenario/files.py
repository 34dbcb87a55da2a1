from collections.abc import Iterator
from pathlib import Path

DEFAULT_FOLDER = "scenarios"


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def markdown_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files that may be scenarios, in a fixed order. Links to folders are followed, but not in circles."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "node_modules":
            continue
        if path.is_dir():
            yield from markdown_in(path, above | {folder.resolve()})
        elif is_markdown(path) and path.stem.lower() != "readme":
            yield path


def is_in_default_folder(path: str) -> bool:
    """True for a path from the project's root that `markdown_in` would find in scenarios/."""
    if not path.startswith(f"{DEFAULT_FOLDER}/"):
        return False
    hidden = any(name.startswith(".") or name == "node_modules" for name in path.split("/"))
    return not hidden and is_markdown(Path(path)) and Path(path).stem.lower() != "readme"
