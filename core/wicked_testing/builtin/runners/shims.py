"""Stand-ins on PATH, which put a recorder back after a command has replaced the variable that loads it."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from wicked_testing.api import RunnerSetup

_FILES_WITH_COMMANDS = ("GNUmakefile", "Makefile", "makefile", "justfile", "package.json")
# It takes itself off PATH first, so that a version manager's own shim cannot lead back to it.
_SHIM = """\
#!{bash} -p
shims={shims}
rest=":$PATH:"
while [[ $rest == *":$shims:"* ]]; do rest=${{rest/":$shims:"/:}}; done
rest=${{rest#:}}
PATH=${{rest%:}}
{restore}
exec {program} "$@"
"""


def list_commands(setup: RunnerSetup) -> str:
    """The scenario's code, and the project's files that it is likely to lead to."""
    texts = [setup.code]
    for name in _FILES_WITH_COMMANDS:
        try:
            if (setup.root / name).is_file():
                texts.append((setup.root / name).read_text(errors="replace"))
        except OSError:
            continue
    return "\n".join(texts)


def without_folder(search_path: str, home: str) -> str:
    """Without the entries in a folder of that name, which another plugin has added, or a run that started this one."""
    return os.pathsep.join(entry for entry in search_path.split(os.pathsep) if Path(entry).parent.name != home)


def path_with_shims(folder: Path, programs: Iterable[str], path: str, restore: str) -> str:
    """`restore` is the bash code that each runs before its program. PATH stays as it is when none can run."""
    bash = shutil.which("bash", path=path)
    if not bash or not re.fullmatch(r"/\S{1,100}", bash) or os.pathsep in str(folder):
        return path
    folder.mkdir(exist_ok=True)
    shims = [folder / program for program in programs if shutil.which(program, path=path)]
    for shim in shims:
        text = _SHIM.format(bash=bash, shims=shlex.quote(str(folder)), restore=restore, program=shim.name)
        shim.write_bytes(os.fsencode(text))
        shim.chmod(0o755)
    return f"{folder}{os.pathsep}{path}" if shims and os.access(shims[0], os.X_OK) else path
