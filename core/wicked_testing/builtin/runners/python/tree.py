"""Makes the Python of a temporary work tree load that tree's code, and leaves the user's environment as it is."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wicked_testing.api import TreeSetup

_NAMES_A_PATH = re.compile(r".*\.(?:pth|egg-link)|_+editable.*\.py|_\w+_editable\w*\.py")
_LARGEST_SCRIPT = 1 << 16
_SITES = "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')"


def prepare_python(tree: TreeSetup) -> dict[str, str]:
    if not any(path.endswith(".py") for path in tree.files):
        return {}
    # No .pyc, since Python would keep one whose source has the same size and second. Nothing is installed again.
    env = {"PYTHONDONTWRITEBYTECODE": "1", "UV_NO_SYNC": "1"}
    if tree.many_runs:  # In a folder of our own, since the packages are links to the user's.
        env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(tree.scratch / "bytecode")}
    for name in tree.ignored:
        if (tree.original / name / "pyvenv.cfg").is_file():
            _mirror(tree.original / name, tree.copy / name, tree)
    active = _active_environment(tree)
    if active and not active.is_relative_to(tree.original):
        _mirror(active, own := tree.scratch / "venv", tree)
        folders = tree.env.get("PATH", "").split(os.pathsep)
        folders = [str(own / "bin") if Path(each) == active / "bin" else each for each in folders]
        env |= {"VIRTUAL_ENV": str(own), "PATH": os.pathsep.join(dict.fromkeys([*folders, str(own / "bin")]))}
    elif not active and (editable := list(_editable_folders(tree))):
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [tree.env.get("PYTHONPATH"), *editable]))
    return env


def _active_environment(tree: TreeSetup) -> Path | None:
    if (
        "poetry.lock" in tree.files
        and not tree.env.get("VIRTUAL_ENV")
        and (found := _ask(tree, "poetry", "env", "info", "-p"))
    ):
        return Path(found[0])
    python = shutil.which("python3", path=tree.env.get("PATH"))
    folder = Path(python).parent.parent if python else None
    return folder if folder and (folder / "pyvenv.cfg").is_file() else None


def _editable_folders(tree: TreeSetup) -> Iterator[str]:
    """For a Python that is no virtual environment, such as conda's: the folders that its editable installs add."""
    for file in (file for site in _ask(tree, "python3", "-c", _SITES) for file in Path(site).glob("*")):
        if _NAMES_A_PATH.fullmatch(file.name):
            for path in re.findall(re.escape(str(tree.original)) + r"[^'\"\n]*", file.read_text(errors="replace")):
                yield path if file.suffix != ".py" else str(Path(path).parent)


def _ask(tree: TreeSetup, *command: str) -> list[str]:
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(
            command, cwd=tree.original, env=tree.env, input="", capture_output=True, text=True, timeout=60
        )
        return [] if done.returncode else done.stdout.splitlines()
    return []


def _mirror(real: Path, own: Path, tree: TreeSetup) -> None:
    """An environment of links to the real one's packages. The few files that name a path are copies that name ours."""
    moves = [(os.fsencode(real), os.fsencode(own)), (os.fsencode(tree.original), os.fsencode(tree.copy))]
    places = re.compile(b"(" + b"|".join(re.escape(old) for old, _ in moves) + rb")(?![\w.-])")

    def copy(source: Path, target: Path) -> None:
        target.write_bytes(places.sub(lambda found: dict(moves)[found[1]], source.read_bytes()))
        shutil.copystat(source, target)

    def fill(source: Path, target: Path) -> None:
        target.mkdir(parents=True, exist_ok=True)
        in_packages = source.name == "site-packages"
        for entry in source.iterdir():
            if (
                entry.is_symlink()
                and not entry.readlink().is_absolute()
                and entry.resolve().is_relative_to(real.resolve())
            ):
                (target / entry.name).symlink_to(entry.readlink())
            elif entry.is_symlink():
                (target / entry.name).symlink_to(entry.resolve())
            elif entry.is_dir() and _must_be_our_own(entry, real):
                fill(entry, target / entry.name)
            elif (
                entry.is_file()
                and entry.stat().st_size < _LARGEST_SCRIPT
                and (not in_packages or _NAMES_A_PATH.fullmatch(entry.name))
            ):
                copy(entry, target / entry.name)
            elif entry.name != "__pycache__":
                (target / entry.name).symlink_to(entry)

    fill(real, own)


def _must_be_our_own(folder: Path, environment: Path) -> bool:
    """The folders on the way to the packages, and the record of a package that an installer may put in again."""
    inside = folder.relative_to(environment).as_posix()
    if re.fullmatch(r"bin|lib(?:64)?(?:/(?:python|pypy)[^/]*(?:/site-packages)?)?", inside):
        return True
    return folder.name.endswith(".dist-info") and (folder / "direct_url.json").is_file()
