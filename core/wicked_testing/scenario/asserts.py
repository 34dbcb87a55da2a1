"""Assert lines: SUBJECT OPERATOR [OPERAND]."""

import json
import re

from wicked_testing.model.scenario import Check, Operand, OperandValidator, Question
from wicked_testing.scenario.literals import CODE, QUOTED, code_text

_STREAMS = ("exit_code", "stdout", "stderr", "output")
_TOKEN = re.compile(rf"{CODE}|{QUOTED}|\S++", re.S)
_NUMBER = re.compile(r"-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")
_FILE = re.compile(r"file:\s*+", re.I)
_SHAPE = "an Assert is SUBJECT OPERATOR [OPERAND]"


def parse_assert(text: str, line: int, criteria: tuple[str, ...], validate: OperandValidator) -> Check | Question:
    """Read what follows the Assert label. Raises ValueError with the reason."""
    text = text.strip()
    subject, operator, rest = _head(text)
    if operator.upper() == "HUMAN_REVIEW":
        return Question(line, _review_question(subject, rest), criteria)
    operands = tuple(map(_operand, _TOKEN.finditer(rest)))
    if problem := validate(operator.upper(), operands):
        raise ValueError(problem)
    return Check(line, text, subject, operator.upper(), operands, criteria)


def parse_if_exact(
    text: str, line: int, criteria: tuple[str, ...], validate: OperandValidator
) -> Check | Question | None:
    """Read an unbolded Assert, which may as well be a sentence; then the answer is None."""
    try:
        _, operator, rest = _head(text.strip())
    except ValueError:
        return None
    try:
        parsed = parse_assert(text, line, criteria, validate)
    except ValueError:
        # Capitals and a quoted operand were meant to be exact, so a slip in them is reported.
        if operator.isupper() and rest.startswith(('"', "`")):
            raise
        return None
    if isinstance(parsed, Check) and parsed.operands and not operator.isupper():
        last = parsed.operands[-1]
        if last.form == "word" and last.text.islower() and "_" not in operator:
            return None  # "output matches expectations"
    return parsed


def _head(text: str) -> tuple[str, str, str]:
    """The subject, the operator as written, and the rest."""
    file = _FILE.match(text)
    token = _TOKEN.match(text, file.end() if file else 0)
    if not token:
        raise ValueError(f"{'file: has no path' if file else 'the Assert is empty'}; {_SHAPE}")
    word, rest = _operand(token).text, text[token.end() :].strip()
    if not file and word.upper() == "HUMAN_REVIEW":
        return "", word, rest
    if not file and (file := _FILE.match(word)):  # the whole subject is in backticks
        word = word[file.end() :]
    if file and not word:
        raise ValueError(f"file: has no path; {_SHAPE}")
    if not file and word.lower() not in _STREAMS:
        raise ValueError(f"{word} is not a subject; use {', '.join(_STREAMS)} or file:PATH")
    if not rest:
        raise ValueError(f"the Assert has no operator; {_SHAPE}")
    operator = rest.split(maxsplit=1)[0]
    return f"file:{word}" if file else word.lower(), operator, rest[len(operator) :].strip()


def _review_question(subject: str, rest: str) -> str:
    whole = _TOKEN.fullmatch(rest)
    question = _operand(whole).text if whole else rest
    if not question.strip():
        raise ValueError('HUMAN_REVIEW needs a question, as in HUMAN_REVIEW "Is the message clear?"')
    return f"{subject}: {question}" if subject.startswith("file:") else question


def _operand(token: re.Match[str]) -> Operand:
    if token["ticks"]:
        if not token["closed"]:
            raise ValueError("a backtick is never closed")
        return Operand(code_text(token), "raw")
    if token["quoted"] is None:
        return Operand(token[0], "number" if _NUMBER.fullmatch(token[0]) else "word")
    if not token["ended"]:
        raise ValueError("a quote is never closed")
    try:
        text: str = json.loads(token[0], strict=False)
        text.encode()  # half a surrogate pair could be neither matched nor stored
    except ValueError:
        raise ValueError(f"{token[0]} is not a JSON string; put text with backslashes in backticks") from None
    return Operand(text, "string")
