"""Expect lines: a clause becomes a check only when it can be read in one way."""

import json
import re
from typing import Literal

from attrs import frozen

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.model.scenario import Check, Operand, Question
from wicked_testing.scenario.literals import LITERAL, has_placeholder, literal_operand, placeholder_pattern

# Literals are masked with NUL, which no scenario holds, so that their words are not read as prose.
_X = "\0"
_CONDITION = lazy_pattern(
    r"\b(?:if|n?or|unless|when|whenever|may|maybe|might|could|n?either|otherwise|else|depend(?:s|ing)|except|until"
    r"|optional(?:ly)?|possibly|probably|sometimes|usually|typically|assuming|provided|ideally|for example|e\.g)\b",
    re.I,
)
_SEPARATOR = lazy_pattern(r"[,;](?: and\b)?| and |\.(?= |$)", re.I)
_ACTOR = r"(?:(?:the )?(?:command|script|process) |it )?(?:should |must )?"
_STATUS = r"(?:exit[ _-]?(?:code|status)|return code)"
_EXITS = rf"(?:{_ACTOR}exits?(?: with)?(?: an?)?(?: {_STATUS}| code| status)?|(?:the )?{_STATUS})"
_IS = r"(?: is| of| should be| must be| equals| ?==?| ?:)? ?"
_EXIT = lazy_pattern(rf"{_EXITS}{_IS}(?P<code>[0-9]{{1,3}}|{_X})(?P<aside> \([a-z -]*+\))?", re.I)
_NON_ZERO = lazy_pattern(
    rf"(?:an? )?non-?zero (?:{_STATUS}|exit)|{_EXITS}{_IS}non-?zero(?: {_STATUS}| code| status)?", re.I
)
_STREAM = r"(?:the )?(?P<subject>output|stdout|stderr)"
_VERB = rf"(?:{_STREAM} (?:should |must )?(?:contains?|includes?)|{_ACTOR}prints?)"
_SAYS = lazy_pattern(rf"{_VERB}:? {_X}", re.I)
_INTRO = lazy_pattern(
    rf"(?:{_VERB}(?: all of)?(?: these| the following)?(?: lines)?|(?P<only>output|stdout|stderr)):", re.I
)
_PRINTED = lazy_pattern(rf"{_X} (?:is |are )?printed", re.I)
_NEGATION = lazy_pattern(r"\b(?:no|not|never|none|without|absent)\b|n't\b", re.I)


@frozen
class Target:
    """How a bare literal is checked."""

    subject: str = "output"
    operator: str = "SHOWS"


@frozen
class Reading:
    checks: tuple[Check, ...]
    whole: bool  # nothing is left for a reviewer
    passes_on: Target | None  # to the items or block under it; None when they hang on prose


@frozen
class _Clause:
    kind: Literal["exit", "says", "printed", "bare", "intro", "prose"]
    masked: str
    source: str
    operand: Operand | None = None
    target: Target | None = None
    aside: bool = False


def read_line(text: str, line: int, target: Target) -> Reading:
    masked = " ".join(LITERAL.sub(_X, text).replace("**", "").split())
    if _CONDITION.search(masked):
        return Reading((), False, None)
    clauses = _clauses(text, masked)
    prose = any(clause.kind == "prose" for clause in clauses)
    checks: list[Check] = []
    whole = True
    for clause, aim in zip(clauses, _targets(clauses, None if prose else target), strict=True):
        if aim and clause.operand and not has_placeholder(clause.operand.text):
            checks.append(Check(line, clause.source, aim.subject, aim.operator, (clause.operand,)))
            whole = whole and not clause.aside
        elif clause.kind != "intro":
            whole = False
    if clauses and clauses[-1].kind == "intro":
        return Reading(tuple(checks), whole, None if prose else clauses[-1].target)
    return Reading(tuple(checks), whole, None if prose else target)


def read_block(code: str, line: int, target: Target) -> Check | None:
    # A prompt shows that the block is a transcript, and the command is not part of the output.
    if not code.strip() or has_placeholder(code) or code.lstrip().startswith("$ "):
        return None
    return Check(line, code, target.subject, "HAS_LINES", (Operand(code, "raw"),))


def _clauses(text: str, masked: str) -> list[_Clause]:
    literals = LITERAL.finditer(text)
    pieces = [piece.strip() for piece in _SEPARATOR.split(masked) if piece.strip()]
    clauses = []
    for index, piece in enumerate(pieces, 1):
        first, *gaps = piece.split(_X)
        own = [next(literals) for _ in gaps]
        source = first + "".join(match[0] + gap for match, gap in zip(own, gaps, strict=True))
        clauses.append(_clause(piece, source, literal_operand(own[0]) if own else None, index == len(pieces)))
    return clauses


def _clause(masked: str, source: str, operand: Operand | None, last: bool) -> _Clause:
    if match := _EXIT.fullmatch(masked):
        code = operand.text if operand else match["code"]
        if re.fullmatch(r"[0-9]{1,3}", code):
            number = Operand(str(int(code)), "number")
            return _Clause("exit", masked, source, number, Target("exit_code", "EQUALS"), bool(match["aside"]))
    if _NON_ZERO.fullmatch(masked):
        return _Clause("exit", masked, source, Operand("^[1-9]", "raw"), Target("exit_code", "MATCHES"))
    if match := _SAYS.fullmatch(masked):
        return _Clause("says", masked, source, operand, _verb_target(match))
    if last and (match := _INTRO.fullmatch(masked)):
        target = Target(match["only"].lower()) if match["only"] else _verb_target(match)
        return _Clause("intro", masked, source, target=target)
    if _PRINTED.fullmatch(masked):
        return _Clause("printed", masked, source, operand, Target())
    return _Clause("bare" if masked == _X else "prose", masked, source, operand)


def _verb_target(match: re.Match[str]) -> Target:
    return Target(match["subject"].lower(), "CONTAINS") if match["subject"] else Target()


def _targets(clauses: list[_Clause], default: Target | None) -> list[Target | None]:
    """A run of bare literals takes its meaning from the clauses on either side."""
    targets: list[Target | None] = []
    before: _Clause | None = None
    for index, clause in enumerate([*clauses, _Clause("exit", "", "")]):
        if clause.kind == "bare":
            continue
        claimed = clause.kind == "prose" and clause.masked.startswith(_X)
        passed = before.target if before and before.kind == "says" and not claimed else default
        targets += [passed] * (index - len(targets))
        # In "no `a`, `b` printed" the last literal still belongs to the prose.
        tail = clause.kind == "printed" and before and before.kind == "prose" and before.masked.endswith(_X)
        targets.append(None if tail else clause.target)
        before = clause
    return targets[:-1]


def suggest_assert(question: Question) -> str:
    """The Assert line most likely to settle a question, for its author to adjust."""
    ids = f" ({', '.join(question.criteria)})" if question.criteria else ""
    return f"**Assert**{ids}: {_suggestion(question.text)}"


def _suggestion(text: str) -> str:
    head, _, block = text.partition("\n")
    prose = LITERAL.sub(" ", head).lower()
    stream = next((name for name in ("stderr", "stdout") if name in prose), "output")
    operands = map(literal_operand, LITERAL.finditer(head))
    # What was already read as a check is not what the question is about.
    settled = {check.operands[0].text for check in read_line(head, 0, Target()).checks}
    literals = [row.strip() for row in block.split("\n") if re.search(r"\w", row)]
    literals += [operand.text for operand in operands if operand and operand.text not in settled]
    if templated := next(filter(has_placeholder, literals), None):
        return f"{stream} MATCHES {_written(placeholder_pattern(templated))}"
    negated = bool(_NEGATION.search(prose))
    if not block and not negated and re.search(r"\b(?:files?|exists?|created|written|generated|saved)\b", prose):
        words = [*literals, *(word.strip(".,;:()") for word in head.split())]
        if path := next((word for word in words if re.fullmatch(r"[\w~/-]*+(?:\.[a-z_/][\w/-]*+)++", word)), None):
            return f"file:{path} EXISTS"
    if not settled and (status := re.search(r"\bexit\D{0,20}(\d{1,3})\b", head, re.I)):
        return f"exit_code EQUALS {int(status[1])}"
    if literals:
        return f"{stream} {'NOT_CONTAINS' if negated else 'CONTAINS'} {_written(literals[0])}"
    if not settled and not negated and re.search(r"\b(?:fails?|non-?zero)\b", prose):
        return "exit_code MATCHES `^[1-9]`"
    return f"{stream} MATCHES `a pattern that proves it`"


def _written(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if "`" in text or text != text.strip() else f"`{text}`"
