"""JSON_PATH: another operator, applied to the values that an RFC 9535 query selects."""

import json
from typing import Any

import jsonpath_rfc9535 as jsonpath

from wicked_testing.api import CheckContext, Operand, OperandValidator, Outcome, Subject, hookimpl, shorten
from wicked_testing.builtin.checks.json_values import LARGEST, parse, same, written_as
from wicked_testing.builtin.checks.operands import quote_operand
from wicked_testing.builtin.checks.outcomes import cut_short, failed, found_in

_PHRASES = {
    "CONTAINS": "to contain",
    "COUNT_GTE": "to count at least",
    "EQUALS": "to equal",
    "EXISTS": "to exist",
    "MATCHES": "to match",
    "NOT_CONTAINS": "not to contain",
    "NOT_EMPTY": "not to be empty",
}


class JsonPath:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...], validate: OperandValidator) -> str | None:
        if len(operands) < 2:
            return "JSON_PATH needs a path and an operator, as in JSON_PATH `$.total` EQUALS 3"
        try:
            jsonpath.compile(operands[0].text)
        except (jsonpath.JSONPathError, RecursionError) as error:
            return f"{quote_operand(operands[0].text)} is not a JSON path such as `$.a.b`: {error}"
        return validate(operands[1].text.upper(), operands[2:])

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome:
        path, operator, rest = operands[0].text, operands[1].text.upper(), operands[2:]
        phrase = _PHRASES.get(operator, f"to pass {operator}")
        expected = " ".join(
            [shorten(path, 200), "in", subject.name, phrase, *(quote_operand(each.text) for each in rest)]
        )
        if not subject.exists:
            return failed(subject, expected)
        if subject.cut:
            return cut_short(subject, expected)
        if subject.size > LARGEST:
            return Outcome("INCONCLUSIVE", expected, "over 5 MB, too much to read as JSON; narrow it in the step")
        try:
            return _query(subject, path, operator, rest, context, expected)
        except (RecursionError, jsonpath.JSONPathRecursionError):
            return Outcome("INCONCLUSIVE", expected, "JSON that is nested too deeply to read")


def _query(
    subject: Subject, path: str, operator: str, operands: tuple[Operand, ...], context: CheckContext, expected: str
) -> Outcome:
    try:
        document = parse(subject.text())
    except ValueError as error:
        return Outcome("FAIL", expected, f"no JSON ({error}): {found_in(subject)}")
    values: list[Any] = [node.value for node in jsonpath.finditer(path, document)]
    if not values:
        return Outcome("FAIL", expected, f"nothing at that path in {found_in(subject)}")
    if operator == "COUNT_GTE":
        count = len(values[0] if len(values) == 1 and isinstance(values[0], list) else values)
        return Outcome.of(count >= int(operands[0].text), expected, f"a count of {count}")
    undecided = None
    for number, value in enumerate(values, 1):
        holds = _holds_as_json(value, operator, operands)
        if holds is None:
            outcome = context.apply(operator, Subject.of(_text(value), path), operands)
            if outcome.status == "INCONCLUSIVE":
                undecided = Outcome("INCONCLUSIVE", expected, outcome.found, outcome.attachments)
                continue
            holds, attachments = outcome.status == "PASS", outcome.attachments
        else:
            attachments = {}
        if not holds:
            where = f" (value {number} of {len(values)})" if len(values) > 1 else ""
            return Outcome("FAIL", expected, _shown(value) + where, attachments)
    return undecided or Outcome("PASS", expected, _shown(values[0]) if len(values) == 1 else f"{len(values)} values")


def _holds_as_json(value: object, operator: str, operands: tuple[Operand, ...]) -> bool | None:
    """None when the value's text decides."""
    if operator == "EXISTS":
        return True
    if operator == "NOT_EMPTY":
        return False if value in (None, [], {}) else None
    if operator not in ("EQUALS", "CONTAINS", "NOT_CONTAINS"):
        return None
    text, bare = operands[0].text, operands[0].form in ("number", "word")
    if operator == "EQUALS":
        if isinstance(value, str):
            return False if bare else None
        return written_as(value, text)
    if bare and isinstance(value, list):
        wanted = _scalar(text)
        return any(same(item, wanted) for item in value) == (operator == "CONTAINS")
    # In JSON text, the quotes and backslashes of a string are escaped.
    if isinstance(value, list | dict) and json.dumps(text, ensure_ascii=False)[1:-1] in _text(value):
        return operator == "CONTAINS"
    return None


def _scalar(text: str) -> object:
    try:
        return parse(text)
    except ValueError:
        return float(text)  # such as 007 or +1, which JSON does not allow


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _shown(value: object) -> str:
    text = shorten(_text(value), 600)
    return f'the string "{text}"' if isinstance(value, str) else text
