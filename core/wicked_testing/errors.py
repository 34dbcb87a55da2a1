"""The one type of error that reaches users."""


class WickedError(Exception):
    """A failure that the user can act on: a stable code, what went wrong and the remedy."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message
