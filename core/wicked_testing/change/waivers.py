"""Waivers: small files that declare a change of behaviour, to be committed and reviewed with it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import explain_write_errors, write_atomically
from wicked_testing.ledger.config import FOLDER
from wicked_testing.source import git

WAIVERS = f"{FOLDER}/waivers"
WAIVABLE = ("old-tests-fail", "tests-dropped", "settings-loosened", "failed", "uncompared")  # when they name tests


class Waiver(NamedTuple):
    id: str
    reason: str
    blocker: str  # one of WAIVABLE
    suite: str  # or scenario; empty for a setting
    tests: tuple[str, ...]  # or settings. It covers these and nothing else.


def read_waivers(root: Path, base: str | None) -> list[Waiver]:
    """Those that the base does not have. The others have done their work."""
    files = sorted(path for path in (root / WAIVERS).glob("*") if path.suffix.lower() == ".toml")
    listed = git.answer(root, "ls-tree", "-z", "--name-only", base, f"{WAIVERS}/") if base and files else None
    spent = set((listed or "").split("\0"))
    return [_read(path) for path in files if f"{WAIVERS}/{path.name}" not in spent]


def write_waiver(root: Path, waiver: Waiver) -> str:
    """Returns its path. It never replaces another, which the base may have."""
    import tomli_w

    stem, copy = re.sub(r"[^\w.-]+", "-", waiver.id), 1
    while (path := root / WAIVERS / (f"{stem}.toml" if copy == 1 else f"{stem}-{copy}.toml")).exists():
        copy += 1
    fields = {key: value for key, value in waiver._asdict().items() if value}
    with explain_write_errors(path):
        path.parent.mkdir(exist_ok=True)
    write_atomically(path, tomli_w.dumps(fields).encode(errors="replace"))
    return os.path.relpath(path, root)


def _read(path: Path) -> Waiver:
    import tomllib

    def invalid(problem: str) -> WickedError:
        hint = "Correct the file, or delete it and run `wicked-testing waive` again."
        return WickedError("ERR_WAIVER_INVALID", f"{WAIVERS}/{path.name} {problem}.", hint)

    try:
        fields = {key.lower(): value for key, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (OSError, ValueError) as error:
        raise invalid(f"cannot be read as TOML: {error}") from None
    tests = [fields["tests"]] if isinstance(fields.get("tests"), str) else fields.get("tests")
    if not isinstance(tests, Sequence) or not tests or not all(isinstance(test, str) for test in tests):
        raise invalid("must list what it covers under `tests`")
    if not isinstance(fields.get("reason"), str) or not fields["reason"].strip():
        raise invalid("gives no `reason`")
    blocker = str(fields.get("blocker")).strip().lower()
    if blocker not in WAIVABLE:
        raise invalid(f"must have a `blocker` that is one of {', '.join(WAIVABLE)}")
    return Waiver(
        str(fields.get("id", path.stem)), fields["reason"].strip(), blocker, str(fields.get("suite", "")), tuple(tests)
    )
