"""--fails-on: could the scenario have failed? It must fail on an old commit, and pass on today's code beside it."""

from attrs import evolve

from wicked_testing.change.base import Base
from wicked_testing.change.edits import Change
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.gate.outlines import make_outline
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.execution import Executed
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import Trial, run_trial
from wicked_testing.pipeline.work_tree import WorkTree, work_tree
from wicked_testing.verdict.rules import VerdictLimit, conclude, judge_steps

KIND = "cannot-fail"


def with_old_code(
    session: Session, commit: str, scenario: Scenario, main: Executed, evidence: EvidenceFolder
) -> Executed:
    if main.interrupted or conclude(judge_steps(main.setup, main.steps), main.steps, 0).verdict in (
        "FAIL",
        "INCONCLUSIVE",
    ):
        return main
    content = session.watch.start()
    change = Change(session.ledger.root, Base(commit, commit), content.source, content.project_files(), {scenario.path})
    change.test_inputs = set(make_outline(scenario).test_inputs)
    trials = {}
    for name in ("old", "today"):
        session.progress.waiting(f"running it on {commit[:10] if name == 'old' else 'a copy of the code'}")
        with work_tree(session.ledger.root, content.source.files) as tree:
            if name == "old":
                put_old_code(tree, change)
            trials[name] = run_trial(
                session, tree, scenario, EvidenceFolder(evidence.path / "fails-on" / name, evidence.secrets)
            )
        if trials[name].interrupted:
            return evolve(main, interrupted=True)
    return _judge(main, scenario, commit[:10], **trials)


def put_old_code(tree: WorkTree, change: Change) -> None:
    """Today's tests stay. Otherwise a new test would "fail" on the old code merely by not being there."""
    whole = {edit.path for edit in change.edits if not edit.part}
    tree.take_from(change.commit, [path for path in change.files if path not in whole])
    for edit in change.edits:
        if (text := edit.with_new_tests) is not None:
            tree.write(edit.path, text)


def _judge(main: Executed, scenario: Scenario, commit: str, old: Trial, today: Trial) -> Executed:
    why = ""
    if today.verdict in ("FAIL", "INCONCLUSIVE"):
        why = f"Today's code does not pass in a copy, so a failure on {commit} would prove nothing. {today.reason}"
    elif old.elsewhere:
        why = f"The copy with {commit} loaded {old.elsewhere[0]}, so the old code did not run."
    elif old.verdict == "INCONCLUSIVE" and not old.load_error:
        why = f"On {commit} it neither passes nor fails. {old.reason}"
    if why:
        return evolve(main, findings=[*main.findings, VerdictLimit("INCONCLUSIVE", why)])
    if old.load_error and not old.failed_tests:
        finding = f"on {commit} it stops at {old.load_error}, before any check can fail"
        return _doubt(main, scenario, finding, "Write the test so that the old code can load it")
    if old.lacks_a_script:
        return _doubt(
            main, scenario, f"on {commit} a command or script is missing, and no check fails", "Use one that it has"
        )
    if old.verdict == "FAIL":
        return evolve(main, notes=[*main.notes, f"It fails on {commit}, as it should. {old.reason}"])
    return _doubt(
        main, scenario, f"no check fails on {commit} either, so this does not test the change", "Assert what changed"
    )


def _doubt(main: Executed, scenario: Scenario, finding: str, remedy: str) -> Executed:
    *earlier, last = main.steps
    doubt = Doubt.of(KIND, last.line, finding, remedy)
    if not scenario.path:
        doubt = doubt.for_command()
    if any(KIND in step.allow for step in scenario.steps):
        return evolve(main, steps=[*earlier, evolve(last, allowed=(*last.allowed, doubt))])
    doubted = evolve(last, status="INCONCLUSIVE", details=f"{KIND}: {doubt.detail}", awaits_review=False)
    return evolve(main, steps=[*earlier, evolve(doubted, doubts=(*last.doubts, doubt))])
