"""Whether an author's check shows that a failure was wanted."""

import re

from wicked_testing.model.scenario import Check

_POSITIVE = ("CONTAINS", "SHOWS", "MATCHES", "EQUALS", "HAS_LINES")

# Patterns stay as text: `re` compiles them on first use, and most steps never need them.
_COUNTED = r"(?:fail(?:s|ed|ing|ures?)?|errors?|errored|exceptions?|invalid|missing|denied|rejected|refused|unknown)"
_NOTHING = r"(?:0(?![\w.])|none\b|null\b|false\b|\[\]|\"\"|\{\})"
_NO_FAILURE = (
    rf"(?<![\w.])(?:0|no|zero|without|never)(?: +(?:tests?|checks?|new|any))? +{_COUNTED}\b(?![:=] *[1-9])"
    rf"|{_COUNTED}(?:[ _]?count)?[\"']? *[:=] *{_NOTHING}|(?<![1-9] )\b{_COUNTED} +{_NOTHING}"
    r"|\b(?:error|failure|exception)[- ](?:handl\w+|free)|\bxfail\w*|\bfail(?:over|-?safe)|\b(?:did not|didn't) fail"
)
_FAILURE = (
    r"(?:error|exception)s?\b|\b(?:err(?:no)?|fail(?:s|ed|ing|ures?)?|usage|denied|invalid|not (?:found|ok|allowed|"
    r"permitted|valid|supported|an? )|no such|traceback|refus(?:ed|ing)|must|cannot|can't|could not|couldn't|unable|"
    r"required|fatal|panic(?:ked)?|forbidden|unauthori[sz]ed|unknown|unrecogni[sz]ed|unsupported|unexpected|illegal|"
    r"missing|rejected|malformed|abort(?:ed|ing)?|timed out|(?:does not|doesn't) exist|already exists|out of range|"
    r"bad request|enoent|eacces|econnrefused)(?:\b|_)"
)


def expects_failure(check: Check) -> bool:
    """To be asked of a check that held."""
    if check.subject == "exit_code":
        return _excludes_zero(check)
    text = expected_text(check)
    if check.operator == "JSON_PATH" and _flags_failure(check):
        return True
    return reads_as_failure(text)


def reads_as_failure(text: str) -> bool:
    return bool(text and re.search(_FAILURE, re.sub(_NO_FAILURE, " ", text.lower())))


def expected_text(check: Check) -> str:
    """The text that a check wants to see, a pattern's syntax aside. Empty when it wants none."""
    operator, operands = check.operator, check.operands
    if operator == "JSON_PATH" and len(operands) > 1:
        operator, operands = operands[1].text.upper(), operands[2:]
    if operator not in _POSITIVE or not operands:
        return ""
    return _without_syntax(operands[0].text) if operator == "MATCHES" else operands[0].text


def _without_syntax(pattern: str) -> str:
    if re.search(r"\(\?<?!", pattern):
        return ""  # It may name a failure in order to rule it out.
    # `\d+ failed` holds for "0 failed" too, so it does not ask for a failure.
    text = re.sub(r"(?<!\[1-9\])(?:\\d|\[0-9\])[+*]?", "0", pattern)
    text = re.sub(r"\[1-9\](?:(?:\\d|\[0-9\])[+*]?)?", "1", text)
    text = re.sub(r"\[([A-Za-z])[A-Za-z]\]", r"\1", text)
    text = re.sub(r"\\s[+*]?|\\[bAZn]|\.[*+]\??|\(\?[a-z]*[:)]|(?<!\\)[$^()]", " ", text)
    text = re.sub(" +", " ", text.replace("\\", "")).strip()
    # `passed|failed` is content with either.
    choices = text.split("|")
    succeeds = r"(?i)\b(?:ok|pass(?:ed|ing)?|success\w*|done)\b"
    return "" if any(re.search(succeeds, each) and not reads_as_failure(each) for each in choices) else text


def _flags_failure(check: Check) -> bool:
    """For JSON, where the key says what the value means: `$.ok` EQUALS false, `$.error` NOT_EMPTY."""
    if len(check.operands) < 2:
        return False
    path, operator = check.operands[0].text, check.operands[1].text.upper()
    value = expected_text(check)
    if re.search(r"(?i)\b(?:ok|success|valid|passed)\W*$", path):
        return operator == "EQUALS" and value == "false"
    if not re.search(r"(?i)\b(?:errors?|failed|failures?)\b", path):
        return False
    if operator in ("NOT_EMPTY", "COUNT_GTE"):
        return bool(re.search(r"(?i)\berror\b", path)) or operator == "COUNT_GTE"
    return value.lower() not in ("", "0", "0.0", "false", "null", "none", "[]", "{}")


def _excludes_zero(check: Check) -> bool:
    if not check.operands:
        return False
    text = check.operands[0].text
    if check.operator in ("EQUALS", "CONTAINS", "SHOWS", "HAS_LINES"):
        return bool(text.strip().strip("0"))
    if check.operator == "MATCHES":
        try:
            return not re.search(text, "0")
        except re.error:
            return False
    return check.operator == "NOT_CONTAINS" and text == "0"
