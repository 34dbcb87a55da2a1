"""The gate's answer, as `scripts/gate.js` reads it."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from wicked_testing.api import Gate, Objection, Record, shorten
from wicked_testing.builtin.reporters import words
from wicked_testing.builtin.reporters.html.budget import GATE, OBJECTIONS, Budget
from wicked_testing.builtin.reporters.words import cut_at_word

_MOST_NAMES = 1000

Names = Iterable[tuple[str, str]]  # tests, files or settings, each with what became of it


def describe_gate(gate: Gate, budget: Budget, left_out: Counter[str]) -> Record:
    """Every waiver and objection gets its room before any gets its list of names."""
    groups = {
        "waived": [
            (_entry("waived", None, each.id, each.reason, len(each.tests)), _bare(each.tests)) for each in gate.waived
        ],
        "blockers": list(map(_objection, gate.blockers)),
        "warnings": list(map(_objection, gate.warnings)),
        "notes": list(map(_objection, gate.notes)),
        "changes": [
            (_entry(title, None, "", "", len(names)), _bare(names))
            for title, names in (words.list_changes(gate.change) if gate.change else {}).items()
        ],
    }
    kept = {name: [each for each in group if budget.take(each[0], OBJECTIONS)] for name, group in groups.items()}
    left_out["objections"] += sum(len(groups[name]) - len(kept[name]) for name in groups)
    for entry, names in (each for group in kept.values() for each in group):
        for name, what in islice(names, _MOST_NAMES):
            row = [shorten(name, 300), cut_at_word(what, 500)]
            if not budget.take(row, GATE):
                break
            entry["names"].append(row)
    change = gate.change
    return {
        "passed": gate.passed,
        "answer": words.state_answer(gate).capitalize(),
        "facts": [shorten(fact, 300) for fact in (*words.describe_checkout(gate), words.describe_base(gate))],
        "judged_at": gate.judged_at,
        "counts": {name: len(group) for name, group in groups.items()},
        "change": change
        and {"code": change.code_files, "tests": change.test_files, "counts": words.count_changes(change)},
        **{name: [entry for entry, _ in group] for name, group in kept.items()},
    }


def _objection(objection: Objection) -> tuple[Record, Names]:
    count = len(objection.happened or objection.files)
    entry = _entry(objection.reason, objection.scenario, objection.id, objection.detail, count)
    if objection.happened:
        return entry, objection.happened.items()
    return entry | {"of_files": True}, _bare(objection.files)


def _entry(reason: str, scenario: str | None, name: str, detail: str, count: int) -> Record:
    return {
        "reason": reason,
        "scenario": scenario and shorten(scenario, 300),
        "id": shorten(name, 100),
        "detail": cut_at_word(detail, 1000),
        "count": count,
        "names": [],
    }


def _bare(names: Iterable[str]) -> Names:
    return ((name, "") for name in names)
