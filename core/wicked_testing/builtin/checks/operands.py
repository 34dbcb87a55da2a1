"""Rules for operands that several operators share."""

from wicked_testing.api import Operand, shorten

JSON_WORDS = ("true", "false", "null")


def quote_operand(text: str) -> str:
    """Never escaped: secrets are masked afterwards by a plain search."""
    return f"`{shorten(text, 200)}`"


def text_problem(operator: str, operands: tuple[Operand, ...], *, may_be_empty: bool = False) -> str | None:
    if not operands:
        return f"{operator} needs text after it, in backticks or double quotes"
    if len(operands) > 1:
        return f"{operator} takes one operand; put the whole text in backticks or double quotes"
    (operand,) = operands
    if operand.form == "word" and operand.text not in JSON_WORDS:
        return f"{operator} needs quoted text; put {shorten(operand.text, 80)} in backticks or double quotes"
    if not operand.text and not may_be_empty:
        return f"{operator} with empty text tests nothing; say which text to look for"
    return None


def surplus_problem(operator: str, operands: tuple[Operand, ...]) -> str | None:
    return f"{operator} takes no operand" if operands else None
