"""Settings that a change has altered so that less of that very change is looked at."""

import json
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from wicked_testing.errors import WickedError
from wicked_testing.gate.against_base import AgainstBase
from wicked_testing.gate.objection import about_tests
from wicked_testing.model.gate import Objection
from wicked_testing.source import git, kinds
from wicked_testing.source.globs import Globs


def find_loosened_settings(against: AgainstBase) -> Objection | None:
    happened = dict(_list_loosened(against)) if against.change else {}
    detail = "the change alters settings so that less of it is looked at"
    return about_tests(None, "settings-loosened", detail, happened) if happened else None


def _list_loosened(against: AgainstBase) -> Iterator[tuple[str, str]]:
    """Each setting with its new value, so that a waiver covers no other value."""
    assert against.change
    old, new = against.old_config, against.statuses.ledger.config
    scenario_files = against.statuses.content.scenario_files
    files = [path for path in against.change.files if not kinds.is_document(path) and path not in scenario_files]
    if old["project"] != new["project"]:
        yield f"project = {json.dumps(new['project'])}", f"it was {old['project']}, whose history no longer counts"
    if old.get("base") != new.get("base") and _has_moved_on(against, old.get("base")):
        yield f"base = {json.dumps(new.get('base'))}", "it leaves earlier commits of this change out of the comparison"
    counted = [path for path in files if not any(fnmatchcase(path, pattern) for pattern in old.get("not_source", ()))]
    for pattern in new.get("not_source", ()):
        if hidden := [path for path in counted if fnmatchcase(path, pattern)]:
            yield f"not_source has {json.dumps(pattern)}", f"it leaves out {_some(hidden)}"
    for item in against.statuses.scope.items:
        before = against.predecessors.get((item.name, item.path))
        if before and item.inputs and item.inputs != before.inputs:
            was, now = Globs(before.inputs), Globs(item.inputs)
            if hidden := [path for path in files if was.match(path) and not now.match(path)]:
                yield f"inputs of {item.name} = {json.dumps(item.inputs)}", f"they leave out {_some(hidden)}"


def _has_moved_on(against: AgainstBase, configured: str | None) -> bool:
    with suppress(WickedError):
        before, now = (
            against.base_for(configured).commit,
            against.base_for(against.statuses.ledger.config.get("base")).commit,
        )
        root = against.statuses.ledger.root
        return bool(before and now and before != now and git.answer(root, "merge-base", before, now) == before)
    return False


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if paths[3:] else "")
