"""The server's address and time limit, from the environment. No message here quotes the address."""

import os
import re
from urllib.parse import unquote

from wicked_testing.api import WickedError

URL = "WICKED_TESTING_POSTGRES_URL"
TIMEOUT = "WICKED_TESTING_POSTGRES_TIMEOUT"

_EXAMPLE = "postgresql://USER:PASSWORD@HOST/DATABASE"
# With a stray @ or /, the driver would take part of the password for the host, and name it in an error.
_SHAPE = re.compile(r"postgres(?:ql)?://(?:[^/:@\s]*(?::([^/@\s]*))?@)?([^@\s]*)")


def unavailable(message: str, hint: str) -> WickedError:
    return WickedError("ERR_STORE_UNAVAILABLE", message, hint)


def malformed() -> WickedError:
    hint = f"Write it as {_EXAMPLE}, with any space, @, / or % in the user or password percent-encoded."
    return unavailable(f"{URL} is not a PostgreSQL URL.", hint)


class Settings:
    def __init__(self) -> None:
        self.url = os.environ.get(URL, "").strip()
        if not self.url:
            hint = f"Set it to {_EXAMPLE}, or set WICKED_TESTING_STORE=sqlite to work without the server."
            raise unavailable(f"{URL} is not set.", hint)
        if not (parts := _SHAPE.fullmatch(self.url)):
            raise malformed()
        self._password = parts[1] or ""
        if "password=" in unquote(parts[2]):
            hint = f"Write it as {_EXAMPLE}, or keep it in ~/.pgpass."
            raise unavailable(f"The password in {URL} could not be masked in messages.", hint)
        seconds = os.environ.get(TIMEOUT, "").strip() or "10"
        if not re.fullmatch("[0-9]{1,4}", seconds) or int(seconds) < 2:
            raise unavailable(f"{TIMEOUT} is {seconds!r}.", "Give whole seconds from 2 to 9999, or unset it.")
        self.seconds = int(seconds)

    def masked(self, text: str) -> str:
        for spelling in filter(None, (self._password, unquote(self._password))):
            text = text.replace(spelling, "[masked]")
        return text
