"""Makes objections about files and about tests."""

from collections.abc import Mapping, Sequence

from wicked_testing.model.gate import Objection

_MOST_FILES = 1000
CHANGED_DURING = (
    "{} changed while it ran, so that run proves nothing. "
    "If a run generates such a file, have git ignore it, or list it under not_source in the config"
)


def about_files(scenario: str | None, reason: str, detail: str, files: Sequence[str]) -> Objection:
    """`{}` in `detail` stands for the first few of the files."""
    more = f" and {len(files) - 10} more" if len(files) > 10 else ""
    return Objection(scenario, reason, detail.replace("{}", ", ".join(files[:10]) + more, 1), list(files[:_MOST_FILES]))


def about_tests(scenario: str | None, reason: str, detail: str, happened: Mapping[str, str]) -> Objection:
    return Objection(scenario, reason, detail, (), happened)
