"""The facts that decide what a run proves. The same values are in its record and in its sealed manifest."""

from collections.abc import Mapping
from typing import Any, Literal, Self, get_args

from attrs import asdict, field, fields, frozen

# A command is a capture with no name.
RunKind = Literal["scenario", "suite", "command", "assessment"]


@frozen(kw_only=True)
class RunFacts:
    kind: RunKind | None = None  # None in a run of the Node.js package or of release 1.0.0
    scenario_path: str = ""
    scenario_sha256: str = ""  # of its definition, together with the settings
    settings_sha256: str = ""  # empty when the config has none
    inputs: tuple[str, ...] = ()
    source_fingerprint: str = ""
    commit: str | None = None
    changed_during: tuple[str, ...] = ()  # source files that changed while it ran
    elsewhere: tuple[str, ...] = ()  # the project's code that its tests loaded from another place, where it differs
    fails_on: str = ""  # the commit on which it had to fail
    checkout: str = ""
    began: int = 0  # on the checkout's own count, which no clock can set back
    ended: int = 0
    unreviewed: int = 0
    tests: Mapping[str, int] = field(factory=dict)  # how many each step ran, by the step's name
    retried: int = 0  # tests that passed only on a retry
    specialist: str | None = None
    edited_after_report: str | None = None

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        """From a record or a manifest. A value of the wrong type is left out; `verify` names it."""
        found: dict[str, Any] = {}
        for each in fields(cls):
            value = stored.get(each.name)
            if isinstance(each.default, tuple):
                if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
                    found[each.name] = tuple(value)
            elif type(value) is _STORED_TYPES.get(each.name, str):
                found[each.name] = value
        if found.get("kind") not in get_args(RunKind):
            found.pop("kind", None)
        return cls(**found)

    def stored(self) -> dict[str, Any]:
        facts = asdict(self, recurse=False)
        return {name: list(value) if isinstance(value, tuple) else value for name, value in facts.items()}


_STORED_TYPES: dict[str, type] = {"began": int, "ended": int, "unreviewed": int, "retried": int, "tests": dict}
FACT_NAMES = tuple(each.name for each in fields(RunFacts))
