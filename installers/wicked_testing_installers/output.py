"""Reading what an AI CLI printed. Its exit code proves little, so each host looks for its own sign of success."""

import json
import re
from typing import Any, NoReturn

from wicked_testing.api import WickedError

Event = dict[str, Any]

_OPENING = re.compile(r"^[{\[]", re.M)


def events(text: str) -> list[Event]:
    """Each JSON object that starts a line, however many lines it takes. CLIs mix notices in among them."""
    found: list[Event] = []
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position = opening.end()
            continue
        found += [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
    return found


def last(found: list[Event], *types: str) -> Event:
    return next((event for event in reversed(found) if event.get("type") in types), {})


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def fail(*accounts: object) -> NoReturn:
    """With the first account that says anything. Of a long one the end is kept, where a CLI puts its error."""
    said = next(filter(None, (str(each).strip() for each in accounts if each)), "it gave no reply")
    raise WickedError("ERR_HOST_FAILED", said[-380:], "Run the CLI by hand, to check its login and its model.")


def reply(text: object, stderr: str) -> str:
    if not isinstance(text, str) or not text.strip():
        fail(stderr.strip() and f"it gave no reply: {stderr.strip()[-340:]}")
    return text
