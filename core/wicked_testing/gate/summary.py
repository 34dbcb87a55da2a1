"""What a change did, in the few numbers and names that its reviewer needs. Nothing is run for it."""

import json
from collections.abc import Iterator

from wicked_testing.change.test_texts import find_tests
from wicked_testing.gate.promises import Promises
from wicked_testing.gate.strength import TestStrength
from wicked_testing.model.change import ChangeSummary

_NOT_SETTINGS = ("suites", "capabilities", "created_at", "version", "schema_version")


def summarise_change(strength: TestStrength) -> ChangeSummary | None:
    promises = strength.promises
    change, mutants = promises.against.change, strength.mutants()
    if not change:
        return None
    files = [edit for edit in change.edits if edit.kind == "test"]
    before = [(edit.path, test) for edit in files for test in find_tests(edit.old or "")]
    after = [(edit.path, test) for edit in files for test in find_tests(edit.new or "")]
    old_names, new_names = {test.name for _, test in before}, {test.name for _, test in after}
    meanings, places = {test.meaning for _, test in after}, {(path, test.name) for path, test in after}
    scenarios = [edit for edit in change.edits if edit.kind == "scenario"]
    stopped = {name: said for each in promises.compared.values() for name, said in (each.failed | each.dropped).items()}
    return ChangeSummary(
        code_files=len(change.code_files),
        test_files=len(change.edits),
        added=(
            *(f"{path}::{test.name}" for path, test in after if test.name not in old_names),
            *(edit.path for edit in scenarios if edit.old is None),
        ),
        removed=(
            *(f"{path}::{test.name}" for path, test in before if test.name not in new_names),
            *(edit.path for edit in scenarios if edit.new is None),
        ),
        rewritten=(
            *(
                f"{path}::{test.name}"
                for path, test in before
                if test.name in new_names and test.meaning not in meanings
            ),
            *(edit.path for edit in scenarios if edit.old is not None and edit.new is not None),
        ),
        moved=sum(test.meaning in meanings and (path, test.name) not in places for path, test in before),
        skipped=tuple(name for name, said in stopped.items() if said.startswith(("skipped", "marked"))),
        settings=(*_config_changes(promises), *(edit.path for edit in change.edits if edit.kind == "settings")),
        supporting=tuple(edit.path for edit in change.edits if edit.kind == "support"),
        retried=sum(status.run.facts.retried for status in promises.found if status.run and status.current),
        new_tests=strength.new_tests(),
        lines=strength.lines(),
        mutants=mutants.summarise(strength.line_report) if mutants else None,
        exempt=strength.exempt_lines(),
    )


def _config_changes(promises: Promises) -> Iterator[str]:
    old, new = promises.against.old_config, promises.against.statuses.ledger.config
    before, after = old.get("suites", {}), new.get("suites", {})
    for name in {**before, **after}:
        if name not in before or name not in after:
            what = "added" if name in after else "removed"
            yield f"suite {name} was {what}: {_show(after.get(name) or before[name])}"
        elif before[name] != after[name] and isinstance(before[name], dict):
            for key in {**before[name], **after[name]}:
                if before[name].get(key) != after[name].get(key):
                    yield f"{key} of {name}: {_show(before[name].get(key))} → {_show(after[name].get(key))}"
    for key in {**old, **new}:
        if key not in _NOT_SETTINGS and old.get(key) != new.get(key):
            yield f"{key}: {_show(old.get(key))} → {_show(new.get(key))}"


def _show(value: object) -> str:
    if isinstance(value, dict) and "run" in value:
        value = value["run"]
    return "none" if value is None else json.dumps(value, ensure_ascii=False)
