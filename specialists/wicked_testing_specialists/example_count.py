"""Does a property test's report say how many inputs were tried? Plain unit tests write the same file."""

from wicked_testing.api import Analysis, Inputs

_CHOICES = ("refuse", "allow")


def uncounted_examples(inputs: Inputs) -> Analysis:
    if (choice := inputs.options["uncounted"]) not in _CHOICES:
        return Analysis(problems=(f"uncounted is {choice!r}, and must be {' or '.join(_CHOICES)}",))
    if choice == "allow" or any("examples" in report.measures for report in inputs.reports):
        return Analysis()
    gap = "No report says how many inputs were tried. For a tool that writes no count, set the option uncounted=allow"
    return Analysis(gaps=(gap,))
