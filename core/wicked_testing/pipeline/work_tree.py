"""A temporary copy of the project that behaves like the user's, for running tests on other files than today's."""

import os
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from wicked_testing.ledger.config import CONFIG
from wicked_testing.model.tests import TreeSetup
from wicked_testing.plugins.runners import installed_runners
from wicked_testing.source import checkout, git

# Its input ends when this process does, however that ends. The second try is for files that a dying test wrote.
_REMOVER = 'read -r _; rm -rf -- "$1" || { sleep 1; chmod -R u+w "$1"; rm -rf -- "$1"; }'


class WorkTree:
    """Paths start from the project's root. It begins as a copy of today's `files`."""

    def __init__(self, project: Path, files: Collection[str], scratch: Path, many_runs: bool) -> None:
        self._project, self.scratch = project, scratch
        self._last_second = int(time.time())
        top = Path(git.git(project, "rev-parse", "--show-toplevel").rstrip("\n"))
        copy = scratch / "tree" / top.name
        self.root = copy / project.relative_to(top)
        checkout.clone(top, copy)
        self.root.mkdir(parents=True, exist_ok=True)
        checkout.copy_files([*files, CONFIG], project, self.root)
        ignored = checkout.list_ignored(top)
        self.env = installed_runners().prepare_tree(
            TreeSetup(top, copy, scratch, dict(os.environ), ignored, _name_from_top(top, project, files), many_runs)
        )
        self.left_out = [
            name
            for name in ignored
            if not os.path.lexists(copy / name) and not checkout.copy_ignored(top / name, copy / name)
        ]
        # A variable that names a place in the user's tree must name the copy's.
        for name, value in (os.environ | self.env).items():
            if str(top) in value and name not in ("HOME", "OLDPWD", "TMPDIR", "_"):
                self.env[name] = os.pathsep.join(_move_into_copy(part, top, copy) for part in value.split(os.pathsep))

    def take_from(self, commit: str, paths: Collection[str]) -> None:
        """A file that the commit does not have is removed."""
        checkout.export_files(self._project, commit, paths, self.root)

    def take_from_today(self, paths: Collection[str]) -> None:
        checkout.copy_files(paths, self._project, self.root)
        for path in paths:  # A build tool goes by the time, and must not keep what it made of the other file.
            if (self.root / path).is_file() and not (self.root / path).is_symlink():
                (self.root / path).touch()

    def write(self, path: str, text: str) -> None:
        checkout.write_file(self.root, path, text)

    def overwrite(self, path: str, data: bytes) -> None:
        """The file gets a second of its own as its time, or Python would take the last content's .pyc for it."""
        self.write(path, data.decode(errors="surrogateescape"))
        self._last_second = max(self._last_second, int(time.time())) + 1
        os.utime(self.root / path, (self._last_second, self._last_second))


@contextmanager
def work_tree(project: Path, files: Collection[str], many_runs: bool = False) -> Iterator[WorkTree]:
    scratch = Path(tempfile.mkdtemp(prefix="wicked-tree-")).resolve()
    quiet = subprocess.DEVNULL
    command = ["/bin/sh", "-c", _REMOVER, "sh", str(scratch)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True):
        yield WorkTree(project, files, scratch, many_runs)


def _name_from_top(top: Path, project: Path, files: Collection[str]) -> list[str]:
    return list(files) if top == project else [os.path.relpath(project / path, top) for path in files]


def _move_into_copy(path: str, top: Path, copy: Path) -> str:
    if path != str(top) and not path.startswith(f"{top}/"):
        return path
    moved = str(copy) + path.removeprefix(str(top))
    return moved if os.path.lexists(moved) or not os.path.lexists(path) else path
