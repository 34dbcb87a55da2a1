"""The one import that plugins and programs need. A name's module is imported on its first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wicked_testing.assess.judging import Assessed as Assessed
    from wicked_testing.data import data_folder as data_folder
    from wicked_testing.errors import WickedError as WickedError
    from wicked_testing.evidence.test_results import read_tests as read_tests
    from wicked_testing.gate.rules import check_gate as check_gate
    from wicked_testing.gate.standing import Standing as Standing
    from wicked_testing.gate.standing import standings as standings
    from wicked_testing.ledger.ledger import Ledger as Ledger
    from wicked_testing.ledger.opening import open_ledger as open_ledger
    from wicked_testing.ledger.results import result_of as result_of
    from wicked_testing.model.assessment import Analysis as Analysis
    from wicked_testing.model.assessment import Assessment as Assessment
    from wicked_testing.model.assessment import Inputs as Inputs
    from wicked_testing.model.change import ChangedLines as ChangedLines
    from wicked_testing.model.change import ChangeSummary as ChangeSummary
    from wicked_testing.model.change import Line as Line
    from wicked_testing.model.change import MutantCounts as MutantCounts
    from wicked_testing.model.change import NewTest as NewTest
    from wicked_testing.model.change import Survivor as Survivor
    from wicked_testing.model.change import Waived as Waived
    from wicked_testing.model.checks import CheckContext as CheckContext
    from wicked_testing.model.checks import Outcome as Outcome
    from wicked_testing.model.console import Console as Console
    from wicked_testing.model.console import ConsoleRule as ConsoleRule
    from wicked_testing.model.console import FailureKind as FailureKind
    from wicked_testing.model.console import Summary as Summary
    from wicked_testing.model.event import Event as Event
    from wicked_testing.model.event import RunHistory as RunHistory
    from wicked_testing.model.gate import Gate as Gate
    from wicked_testing.model.gate import Objection as Objection
    from wicked_testing.model.hosts import Host as Host
    from wicked_testing.model.hosts import Launch as Launch
    from wicked_testing.model.hosts import Role as Role
    from wicked_testing.model.hosts import Scope as Scope
    from wicked_testing.model.hosts import StopEvent as StopEvent
    from wicked_testing.model.hosts import StopHook as StopHook
    from wicked_testing.model.hosts import StopPhase as StopPhase
    from wicked_testing.model.hosts import StopScript as StopScript
    from wicked_testing.model.index import SCHEMA_VERSION as SCHEMA_VERSION
    from wicked_testing.model.index import Index as Index
    from wicked_testing.model.index import IndexDamagedError as IndexDamagedError
    from wicked_testing.model.index import IndexEntry as IndexEntry
    from wicked_testing.model.index import Record as Record
    from wicked_testing.model.lines import LineReport as LineReport
    from wicked_testing.model.lines import LineWatch as LineWatch
    from wicked_testing.model.lines import holds_code as holds_code
    from wicked_testing.model.lines import match_covered_files as match_covered_files
    from wicked_testing.model.lines import merge_hits as merge_hits
    from wicked_testing.model.mutants import Mutant as Mutant
    from wicked_testing.model.report import Case as Case
    from wicked_testing.model.report import Finding as Finding
    from wicked_testing.model.report import Measures as Measures
    from wicked_testing.model.report import Report as Report
    from wicked_testing.model.report import Severity as Severity
    from wicked_testing.model.report_file import ReportFile as ReportFile
    from wicked_testing.model.result import AuditedRun as AuditedRun
    from wicked_testing.model.result import BlockResult as BlockResult
    from wicked_testing.model.result import CheckResult as CheckResult
    from wicked_testing.model.result import CriterionResult as CriterionResult
    from wicked_testing.model.result import Doubt as Doubt
    from wicked_testing.model.result import OpenQuestion as OpenQuestion
    from wicked_testing.model.result import RunResult as RunResult
    from wicked_testing.model.result import Seal as Seal
    from wicked_testing.model.result import StepResult as StepResult
    from wicked_testing.model.result import StepStatus as StepStatus
    from wicked_testing.model.review import Isolation as Isolation
    from wicked_testing.model.review import Quote as Quote
    from wicked_testing.model.review import ReviewAnswer as ReviewAnswer
    from wicked_testing.model.scenario import Operand as Operand
    from wicked_testing.model.scenario import OperandValidator as OperandValidator
    from wicked_testing.model.skill import Skill as Skill
    from wicked_testing.model.statistics import failure_rate_bound as failure_rate_bound
    from wicked_testing.model.subject import Subject as Subject
    from wicked_testing.model.suite import Suite as Suite
    from wicked_testing.model.tests import RunnerReport as RunnerReport
    from wicked_testing.model.tests import RunnerSetup as RunnerSetup
    from wicked_testing.model.tests import TestCounts as TestCounts
    from wicked_testing.model.tests import TestFilter as TestFilter
    from wicked_testing.model.tests import TestOutcome as TestOutcome
    from wicked_testing.model.tests import TestPart as TestPart
    from wicked_testing.model.tests import TestResult as TestResult
    from wicked_testing.model.tests import TreeSetup as TreeSetup
    from wicked_testing.model.text import printable as printable
    from wicked_testing.model.text import shorten as shorten
    from wicked_testing.model.verdicts import Verdict as Verdict
    from wicked_testing.oracle.answers import Answer as Answer
    from wicked_testing.oracle.answers import ask as ask
    from wicked_testing.oracle.catalogue import Filters as Filters
    from wicked_testing.pipeline.assessing import assess as assess
    from wicked_testing.pipeline.reported_runs import ReportedRuns as ReportedRuns
    from wicked_testing.plugins.hookspecs import hookimpl as hookimpl
    from wicked_testing.plugins.specialists import Specialist as Specialist
    from wicked_testing.source.kinds import SCRIPT_SUFFIXES as SCRIPT_SUFFIXES
    from wicked_testing.source.kinds import belongs_to_tests as belongs_to_tests
    from wicked_testing.source.kinds import in_test_folder as in_test_folder
    from wicked_testing.source.kinds import is_code as is_code
    from wicked_testing.source.kinds import is_document as is_document
    from wicked_testing.source.kinds import is_test as is_test
    from wicked_testing.source.kinds import is_tool_state as is_tool_state
    from wicked_testing.source.syntax import parse_code as parse_code

_EXPORTS = {
    "model.change": ["ChangeSummary", "ChangedLines", "Line", "MutantCounts", "NewTest", "Survivor", "Waived"],
    "model.lines": ["LineReport", "LineWatch", "holds_code", "match_covered_files", "merge_hits"],
    "model.mutants": ["Mutant"],
    "model.gate": ["Gate", "Objection"],
    "model.console": ["Console", "ConsoleRule", "FailureKind", "Summary"],
    "model.suite": ["Suite"],
    "model.tests": [
        "RunnerReport",
        "RunnerSetup",
        "TestCounts",
        "TestFilter",
        "TestOutcome",
        "TestPart",
        "TreeSetup",
        "TestResult",
    ],
    "evidence.test_results": ["read_tests"],
    "source.kinds": [
        "SCRIPT_SUFFIXES",
        "belongs_to_tests",
        "in_test_folder",
        "is_code",
        "is_document",
        "is_test",
        "is_tool_state",
    ],
    "source.syntax": ["parse_code"],
    "model.skill": ["Skill"],
    "data": ["data_folder"],
    "pipeline.assessing": ["assess"],
    "pipeline.reported_runs": ["ReportedRuns"],
    "plugins.specialists": ["Specialist"],
    "model.assessment": ["Analysis", "Assessment", "Inputs"],
    "model.report_file": ["ReportFile"],
    "model.report": ["Measures", "Severity", "Case", "Finding", "Report"],
    "model.statistics": ["failure_rate_bound"],
    "gate.rules": ["check_gate"],
    "gate.standing": ["Standing", "standings"],
    "model.hosts": ["Host", "Scope", "StopHook", "StopScript", "StopEvent", "StopPhase", "Launch", "Role"],
    "oracle.catalogue": ["Filters"],
    "oracle.answers": ["Answer", "ask"],
    "ledger.results": ["result_of"],
    "ledger.opening": ["open_ledger"],
    "ledger.ledger": ["Ledger"],
    "model.review": ["Isolation", "Quote", "ReviewAnswer"],
    "model.verdicts": ["Verdict"],
    "assess.judging": ["Assessed"],
    "errors": ["WickedError"],
    "model.checks": ["CheckContext", "Outcome"],
    "model.event": ["Event", "RunHistory"],
    "model.index": ["SCHEMA_VERSION", "Index", "IndexDamagedError", "IndexEntry", "Record"],
    "model.result": [
        "BlockResult",
        "CheckResult",
        "CriterionResult",
        "Doubt",
        "OpenQuestion",
        "Seal",
        "StepStatus",
        "AuditedRun",
        "RunResult",
        "StepResult",
    ],
    "model.scenario": ["Operand", "OperandValidator"],
    "model.subject": ["Subject"],
    "model.text": ["printable", "shorten"],
    "plugins.hookspecs": ["hookimpl"],
}

if not TYPE_CHECKING:
    _MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"wicked_testing.api has no {name!r}")
        return getattr(import_module(f"wicked_testing.{_MODULES[name]}"), name)
