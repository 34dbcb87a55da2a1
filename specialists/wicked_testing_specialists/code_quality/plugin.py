"""test-code-quality-auditor: tests that cannot fail."""

from wicked_testing.api import Analysis, Assessment, Inputs
from wicked_testing_specialists.bundled import bundled


def _analyse(inputs: Inputs) -> Analysis:
    from wicked_testing_specialists.code_quality.audit import audit

    return audit(inputs)


specialist = bundled(
    "test-code-quality-auditor",
    Assessment(
        takes_paths=True,
        also_reads=("findings",),
        analyse=_analyse,
        measures=(
            *("test_files", "tests_scanned", "serious", "no_assertion", "tautologies", "swallowed"),
            *("duplicates", "unreachable", "sleeps", "smoke_tests", "unawaited", "focused", "skipped_tests"),
        ),
        gates=("serious==0", "errors==0"),
        limits="Tests are read, not run. An assertion, in the test or a helper, may still check the wrong "
        "thing: mutation testing shows that. Doctests and generated tests are not looked at.",
    ),
)
