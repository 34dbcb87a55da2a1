"""What changed: files, and the lines in them. Paths start from the project's root."""

import os
import re
from pathlib import Path

from wicked_testing.api import Inputs, is_document, is_tool_state

_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class NoDiffError(Exception):
    pass


def _names(listing: str | None) -> set[str]:
    return {name for name in (listing or "").split("\0") if name and not is_tool_state(name)}


def project_files(inputs: Inputs) -> set[str]:
    if names := _names(inputs.git("ls-files", "-z", "--cached", "--others", "--exclude-standard")):
        return {name for name in names if (inputs.root / name).is_file()}
    for folder, inner, files in os.walk(inputs.root):
        inner[:] = [name for name in inner if not is_tool_state(name)]
        names |= {inputs.name(Path(folder, name)) for name in files}
    return names


class Changes:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self.outside: list[str] = []  # of the project, in the same repository
        if inputs.paths:
            self._base = ""
            self.files = self._whole = {inputs.name(path) for path in inputs.files()}
            return
        base = inputs.options["base"]
        tip = (inputs.git("rev-parse", "--verify", "-q", "--end-of-options", f"{base}^{{commit}}") or "").strip()
        # What the other branch has gained since is no part of this change.
        self._base = (inputs.git("merge-base", tip, "HEAD") or "").strip() if tip else ""
        if tip and not self._base:
            raise NoDiffError(f"HEAD and {base!r} share no commit here; in a shallow clone, run git fetch --unshallow")
        listing = inputs.git("diff", "--name-only", "--no-renames", "--no-relative", "-z", self._base, "--")
        untracked = inputs.git("ls-files", "-z", "--others", "--exclude-standard")
        if not self._base or listing is None or untracked is None:
            raise NoDiffError(f"git cannot compare with {base!r} here; set base=COMMIT, or name the changed files")
        prefix = (inputs.git("rev-parse", "--show-prefix") or "").rstrip("\n")
        self.outside = sorted(n for n in _names(listing) if not n.startswith(prefix) and not is_document(n))
        self._whole = _names(untracked)
        tracked = {name.removeprefix(prefix) for name in _names(listing) if name.startswith(prefix)}
        # A report's path starts from wherever the command was typed.
        reports = {Path(os.path.normpath(s / r.path)) for r in inputs.reports for s in (inputs.root, Path.cwd())}
        self.files = (tracked | self._whole) - set(map(inputs.name, reports))

    def touched(self, name: str, lines: set[int]) -> set[int]:
        """Those of `lines` that were added or edited."""
        if name in self._whole:
            return lines
        plain = ("--no-color", "--no-ext-diff", "--no-textconv", "--text", "--inter-hunk-context=0")
        diff = self._inputs.git("diff", "-U0", *plain, self._base, "--", f":(literal){name}")
        if diff is None:
            return lines
        hunks = [(int(start), int(count or 1)) for start, count in _HUNK.findall(diff)]
        return lines & {line for start, count in hunks for line in range(start, start + count)}
