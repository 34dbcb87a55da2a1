"""The store's own .gitignore and .gitattributes, which say whether the history is committed."""

from collections.abc import Sequence
from pathlib import Path

from wicked_testing.evidence.files import explain_write_errors, write_atomically

UNTRACK_HISTORY = "git rm -r -q --cached .wicked-testing && git add .wicked-testing"

_SETTINGS_ONLY = ("/*", "!/.gitignore", "!/.gitattributes", "!/config.json", "!/waivers/")
_NEVER = ("/wicked-testing.db*", "/local/")
# A rule such as *.log would drop a sealed file. This has no effect where the evidence as a whole is ignored.
_WHOLE_EVIDENCE = ("!/evidence/*/**",)
# Asked for by name, the history also outranks rules such as runs/ and *.json.
_ALL_HISTORY = ("!/*/", "!*.json", "!/evidence/*/")
_ATTRIBUTES = ("* -text",)  # A checkout that rewrites line ends would break every seal.


def commits_history(folder: Path) -> bool:
    """A store that has runs and no rules is from before there was a choice."""
    lines = _lines(folder / ".gitignore")
    return not {"/*", "*"} & set(lines) if lines else (folder / "runs").is_dir()


def add_git_rules(folder: Path) -> None:
    """Keeps the project's choice, and any rule of its own."""
    _add_lines(folder / ".gitattributes", _ATTRIBUTES)
    if commits_history(folder):
        _add_lines(folder / ".gitignore", (*_WHOLE_EVIDENCE, *_NEVER))
    elif not _lines(folder / ".gitignore"):
        _add_lines(folder / ".gitignore", _SETTINGS_ONLY)


def choose_history(folder: Path, commit: bool) -> None:
    ours = {"*", *_SETTINGS_ONLY, *_NEVER, *_WHOLE_EVIDENCE, *_ALL_HISTORY}
    theirs = [line for line in _lines(folder / ".gitignore") if line not in ours]
    rules = (*_ALL_HISTORY, *_WHOLE_EVIDENCE, *_NEVER) if commit else _SETTINGS_ONLY
    write_atomically(folder / ".gitignore", "".join(f"{line}\n" for line in (*rules, *theirs)).encode())


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []


def _add_lines(path: Path, wanted: Sequence[str]) -> None:
    lines = _lines(path)
    if missing := [line for line in wanted if line not in lines]:
        with explain_write_errors(path), path.open("a") as file:
            file.write("\n" if lines and not path.read_bytes().endswith(b"\n") else "")
            file.writelines(f"{line}\n" for line in missing)
