"""Outcomes that several operators share."""

from wicked_testing.api import Outcome, Subject


def found_in(subject: Subject) -> str:
    if not subject.exists:
        return "no such file"
    excerpt = subject.excerpt()
    if subject.name == "exit_code":
        return f"exit code {excerpt}"
    return excerpt if excerpt.strip() else "only white space" if subject.size else "nothing"


def failed(subject: Subject, expected: str) -> Outcome:
    return Outcome("FAIL", expected, found_in(subject))


def cut_short(subject: Subject, expected: str) -> Outcome:
    return Outcome("INCONCLUSIVE", expected, f"{subject.name} was too long and was cut, so its end is unknown")


def presence(seen: bool, subject: Subject, expected: str) -> Outcome:
    """For a check that looks for something, which may lie in the part that was cut."""
    if not subject.exists:
        return failed(subject, expected)
    if subject.cut and not seen:
        return cut_short(subject, expected)
    return Outcome.of(seen, expected, found_in(subject))
