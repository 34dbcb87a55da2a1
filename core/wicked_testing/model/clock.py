"""The form of stored times."""

from datetime import UTC, datetime


def timestamp(moment: datetime | None = None) -> str:
    """UTC with milliseconds and Z, the form of every stored time. It sorts as text."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
