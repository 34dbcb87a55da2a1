"""One testcase element of JUnit XML, while it is being read."""

from wicked_testing.api import Case
from wicked_testing.builtin.readers.case_counter import Outcome, milliseconds, whole
from wicked_testing.builtin.readers.frames import LONGEST_TRACE, find_place

_ORDER = ("passed", "skipped", "failed", "error")
_ELEMENTS: dict[str, Outcome] = {"failure": "failed", "error": "error", "skipped": "skipped"}
_RETRIES = ("flakyFailure", "flakyError", "rerunFailure", "rerunError")
# CTest, GoogleTest, behave and others say it in an attribute, with no element.
_WORDS: dict[Outcome, str] = {
    "skipped": "notrun disabled suppressed skip skipped ignored pending untested todo",
    "failed": "fail failed failure",
    "error": "error errored broken timeout timedout aborted interrupted cancelled canceled crashed undefined",
}
_STATUSES = {word: outcome for outcome, words in _WORDS.items() for word in words.split()}
# CTest fails the run for these, and writes them as skips.
_COULD_NOT_START = ("Unable to find executable", "Required Files Missing", "Fixture dependency failed")


class OpenCase:
    def __init__(self, attributes: dict[str, str]) -> None:
        self._attributes = attributes
        name, owner = attributes.get("name", ""), attributes.get("classname", "")
        self.name = f"{owner}::{name}" if owner and name and owner != name else name or owner
        self.outcome: Outcome = "passed"
        self.faults = self.retries = 0
        self.message = self.trace = ""
        self.in_fault = self._is_todo = False
        self._why_skipped = ""
        if "status" in attributes or "result" in attributes:
            for key in ("status", "result"):
                self._worsen(_STATUSES.get(attributes.get(key, "").lower(), "passed"))

    @property
    def is_stub(self) -> bool:
        """What pytest leaves of the test that it was in when it was stopped."""
        return not self.name and "name" not in self._attributes and self.outcome == "passed"

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _RETRIES:
            self.retries += 1
        elif outcome := _ELEMENTS.get(tag):
            message = attributes.get("message", "")[:LONGEST_TRACE]
            if self._attributes.get("status") == "notrun" and message.startswith(_COULD_NOT_START):
                outcome = "error"
            self._worsen(outcome)
            self._is_todo |= tag == "skipped" and attributes.get("type") == "todo"
            if outcome == "skipped":
                self._why_skipped = message
            else:
                self.faults += 1
                self.message, self.in_fault = self.message or message, True

    def text(self, text: str) -> None:
        if self.in_fault and len(self.trace) < LONGEST_TRACE:
            self.trace += text[:LONGEST_TRACE]

    def closed(self, retried: bool, locate: bool) -> Case:
        file, line = self._attributes.get("file"), None
        if "line" in self._attributes:
            line = whole(self._attributes["line"]) or None
        if self.faults and locate:
            file, line = find_place(f"{self.trace}\n{self.message}", self.name, file) or (file, line)
        # Node writes the failure of a todo test, which does not fail the run.
        outcome = "skipped" if self._is_todo else self.outcome
        flaky = outcome == "passed" and (retried or self.retries > 0)
        duration = milliseconds(self._attributes.get("time"), unit=1000)
        message = (self._why_skipped if outcome == "skipped" else self.message or self.trace).strip()
        return Case(self.name, outcome, flaky, file, line, duration, message)

    def _worsen(self, outcome: Outcome) -> None:
        self.outcome = max(self.outcome, outcome, key=_ORDER.index)
