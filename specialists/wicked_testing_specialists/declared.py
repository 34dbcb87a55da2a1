"""The specialists that are only gates over the shared readers."""

from wicked_testing.api import Assessment
from wicked_testing_specialists.baselines import changed_baselines
from wicked_testing_specialists.bundled import bundled
from wicked_testing_specialists.example_count import uncounted_examples
from wicked_testing_specialists.journeys import missing_journeys

_NO_FAILURES = ("failed==0", "errors==0")
_ACCESSIBLE = ("critical==0", "serious==0")
_SUPPRESSION_BUDGET = "suppressed<=10"

a11y_test_engineer = bundled(
    "a11y-test-engineer",
    Assessment(
        reads=("accessibility",),
        gates=_ACCESSIBLE,
        floors=("rules_crashed==0",),
        limits="A clean scan is no claim of conformance. Focus order, reading order, captions, the sense of "
        "alternative text and every incomplete rule need a person.",
    ),
)
ai_feature_test_engineer = bundled(
    "ai-feature-test-engineer",
    Assessment(
        reads=("tests",),
        gates=("pass_rate>=90", "errors==0"),
        floors=("executed>=20",),
        limits="A case that a model graded is that model's say-so. The report does not show cached answers, or "
        "cases with no assertion.",
    ),
)
chaos_test_engineer = bundled(
    "chaos-test-engineer",
    Assessment(
        reads=("chaos",),
        also_reads=("load",),
        gates=("deviated==0", "failed_rollbacks==0", "error_rate<=5"),
        floors=("failed_actions==0",),
        limits="An action that exits 0 may still have injected nothing; only a probe during the fault shows that.",
    ),
)
code_analyzer = bundled(
    "code-analyzer",
    Assessment(
        reads=("findings",),
        also_reads=("coverage",),
        gates=("errors==0",),
        limits="Only the linter's rules were applied, complexity among them, to the files that it could parse.",
    ),
)
contract_testing_engineer = bundled(
    "contract-testing-engineer",
    Assessment(
        reads=("tests",),
        also_reads=("findings",),
        gates=_NO_FAILURES,
        floors=("skipped==0",),
        limits="A pending pact can fail and be reported as passing. Operations with no contract are not in the report.",
    ),
)
data_quality_tester = bundled(
    "data-quality-tester",
    Assessment(
        reads=("tests",),
        gates=_NO_FAILURES,
        floors=("warned==0", "skipped==0"),
        optional=("warned",),
        limits="An empty table passes unique and not-null tests, and the report has no row counts: test for rows.",
    ),
)
e2e_orchestrator = bundled(
    "e2e-orchestrator",
    Assessment(
        reads=("tests",),
        gates=(*_NO_FAILURES, "flaky==0", "missing_journeys==0"),
        floors=("skipped==0",),
        optional=("flaky",),
        analyse=missing_journeys,
        measures=("missing_journeys",),
        options={"journeys": ""},
        limits="A stray .only or a lost shard leaves no trace: require tests>=N, or name the journeys.",
    ),
)
fuzz_property_engineer = bundled(
    "fuzz-property-engineer",
    Assessment(
        reads=("tests",),
        gates=_NO_FAILURES,
        floors=("examples>=20",),
        optional=("examples",),
        analyse=uncounted_examples,
        options={"uncounted": "refuse"},
        limits="No counterexample among the inputs that were tried is no proof of the property.",
    ),
)
iac_test_engineer = bundled(
    "iac-test-engineer",
    Assessment(
        reads=("findings", "tests"),
        gates=(*_NO_FAILURES, "secrets==0", _SUPPRESSION_BUDGET),
        limits="A file that the scanner could not parse may leave no trace. A plan's deletes are not read here.",
    ),
)
integration_test_engineer = bundled(
    "integration-test-engineer",
    Assessment(
        reads=("tests",),
        gates=_NO_FAILURES,
        floors=("skipped==0",),
        limits="The report does not show whether a dependency was real or mocked, nor tests that were deselected.",
    ),
)
load_performance_engineer = bundled(
    "load-performance-engineer",
    Assessment(
        reads=("load",),
        gates=("error_rate<=1", "p95_ms<=1000", "checks_failed==0", "thresholds_failed==0", "exceptions==0"),
        floors=("requests>=10", "dropped_iterations==0"),
        optional=("checks_failed", "thresholds_failed", "exceptions", "dropped_iterations"),
        limits="The figures hold for this load, on this machine, for this long.",
    ),
)
mutation_test_engineer = bundled(
    "mutation-test-engineer",
    Assessment(
        reads=("mutation",),
        gates=("score>=75",),
        floors=("timeout_share<=25",),
        limits="Uncovered mutants count against the score. A survivor may be equivalent code, which needs judgement.",
    ),
)
security_test_engineer = bundled(
    "security-test-engineer",
    Assessment(
        reads=("findings",),
        gates=("high_severity==0", "secrets==0", _SUPPRESSION_BUDGET),
        private=True,
        limits="Scanners do not find flaws of authorisation or business logic. A report can quote secrets, so the "
        "evidence keeps only its hash.",
    ),
)
ui_component_test_engineer = bundled(
    "ui-component-test-engineer",
    Assessment(
        reads=("tests",),
        also_reads=("coverage", "accessibility"),
        gates=(*_NO_FAILURES, "line_rate>=80", *_ACCESSIBLE),
        floors=("rules_crashed==0",),
        limits="An unhandled rejection shows only in the runner's exit code. A simulated DOM has no layout.",
    ),
)
visual_regression_engineer = bundled(
    "visual-regression-engineer",
    Assessment(
        reads=("tests",),
        gates=_NO_FAILURES,
        floors=("skipped==0", "changed_baselines==0"),
        optional=("changed_baselines",),
        analyse=changed_baselines,
        measures=("changed_baselines",),
        limits="A run with --ignore-snapshots looks the same. Nothing here says that a baseline is right.",
    ),
)
