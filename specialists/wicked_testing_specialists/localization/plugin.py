"""localization-test-engineer: translation catalogs against the source locale."""

from wicked_testing.api import Analysis, Assessment, Inputs
from wicked_testing_specialists.bundled import bundled

_GATED = ("missing", "empty", "fuzzy", "placeholder_mismatches", "plural_mismatches")


def _analyse(inputs: Inputs) -> Analysis:
    from wicked_testing_specialists.localization.analysis import analyse

    return analyse(inputs)


specialist = bundled(
    "localization-test-engineer",
    Assessment(
        takes_paths=True,
        analyse=_analyse,
        measures=("locales", "messages", "translated", "translated_rate", *_GATED, "obsolete"),
        gates=tuple(f"{measure}==0" for measure in _GATED),
        options={"source": "en"},
        limits="Only catalogs are compared. Not looked at: whether a translation is right, text that was never "
        "extracted from the code, markup, layout, and locales that have no file at all.",
    ),
)
