"""What git knows of snapshots. File times say nothing: a checkout resets them."""

import time
from collections.abc import Iterator
from pathlib import Path

from wicked_testing.api import Finding, Inputs, in_test_folder, is_code, is_test
from wicked_testing_specialists.snapshots.layouts import is_snapshot
from wicked_testing_specialists.source_files import some

_DIFF = ("--name-status", "--no-renames", "--relative", "-z")


def why_unknown(inputs: Inputs) -> str | None:
    if inputs.git("rev-parse", "--verify", "-q", "HEAD") is None:
        return "there is no git history"
    shallow = (inputs.git("rev-parse", "--is-shallow-repository") or "").strip() != "false"
    return "this is a shallow clone, whose dates are wrong" if shallow else None


def history_findings(inputs: Inputs, names: list[str], max_age_days: float) -> Iterator[Finding]:
    """From the last change to each file, which may be the uncommitted one."""
    pending = _statuses(inputs.git("diff", *_DIFF, "HEAD", "--") or "")
    last = {name: ("the uncommitted change", time.time(), pending) for name in names if name in pending}
    log = inputs.git("log", "--format=%x01%h %ct", "--full-diff", *_DIFF, "--", *_pathspecs(names)) or ""
    for record in log.split("\x01")[1:]:
        header, _, rest = record.partition("\0")
        (commit, date), changed = header.split(), _statuses(rest.lstrip("\n"))
        for name in changed:
            last.setdefault(name, (f"commit {commit}", float(date), changed))
    for name in (name for name in names if name in last):
        change, when, changed = last[name]
        if (days := (time.time() - when) / 86400) > max_age_days:
            yield Finding("note", f"last changed {days:.0f} days ago", name, rule="old", rank=days)
        if changed[name] == "M" and (source := [each for each in changed if _is_source(Path(each))]):
            message = f"rewritten in {change} together with {some(source)}: check that the new output was meant"
            yield Finding("note", message, name, rule="changed-with-source")


def _pathspecs(names: list[str]) -> list[str]:
    folders = {str(Path(name).parent) for name in names if not Path(name).is_absolute()}
    return [f":(literal){folder}" for folder in sorted(folders)] if len(folders) < 500 else ["."]


def _statuses(listing: str) -> dict[str, str]:
    fields = listing.split("\0")
    return dict(zip(fields[1::2], fields[::2], strict=False))


def _is_source(path: Path) -> bool:
    return is_code(path) and not (is_test(path) or in_test_folder(path) or is_snapshot(path))
