"""--fails-on: could the scenario have failed? It must fail on an old commit, and pass on today's code beside it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.model.result import Doubt
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.execution import Executed
from wicked_testing.source import git
from wicked_testing.source.checkout import clone, copy_files
from wicked_testing.source.kinds import belongs_to_tests
from wicked_testing.source.listing import read_source
from wicked_testing.verdict.rules import Finding, conclude, findings_of

KIND = "cannot-fail"


def resolve_commit(root: Path, ref: str) -> str:
    if commit := git.answer(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    hint = "Name a commit from before the fix: HEAD if the fix is not committed yet, else HEAD~1 or main."
    raise WickedError("ERR_REF_INVALID", f"{ref} is not a commit of a git repository here.", hint)


def with_old_code(
    main: Executed, scenario: Scenario, root: Path, commit: str, scratch: Path, execute: Callable[[str, Path], Executed]
) -> Executed:
    """`execute` runs the scenario in a project root, and keeps its evidence under a name."""
    if main.interrupted or _outcome(main).verdict in ("FAIL", "INCONCLUSIVE"):
        return main
    top, files = Path(git.git(root, "rev-parse", "--show-toplevel").rstrip("\n")), read_source(root).files
    # Today's tests go with the old code. Otherwise a new test would "fail" there merely by not existing.
    tests = [path for path in files if path == scenario.path or belongs_to_tests(path)]
    outcomes = {}
    try:
        scratch.mkdir(mode=0o700)
        for name, base, copied in (("old", commit, tests), ("today", None, files)):
            tree = scratch / name / top.name
            clone(top, tree, base)
            copy_files(copied, root, tree / root.relative_to(top))
            extra = execute(name, tree / root.relative_to(top))
            if extra.interrupted:
                return evolve(main, interrupted=True)
            outcomes[name] = _outcome(extra)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return _judged(main, scenario, commit[:10], **outcomes)


def _outcome(executed: Executed) -> Finding:
    return conclude(findings_of(executed.setup, executed.steps), executed.steps, 0)


def _judged(main: Executed, scenario: Scenario, commit: str, old: Finding, today: Finding) -> Executed:
    if today.verdict in ("FAIL", "INCONCLUSIVE"):
        why = f"Today's code does not pass in a fresh work tree, so a failure on {commit} would prove nothing."
        remedy = "Have Setup make what git ignores."
        return evolve(main, findings=[*main.findings, Finding("INCONCLUSIVE", f"{why} {remedy} {today.reason}")])
    if old.verdict == "FAIL":
        return evolve(main, notes=[*main.notes, f"It fails on {commit}, as it should. {old.reason}"])
    if old.verdict == "INCONCLUSIVE":
        why = f"On {commit} it neither passes nor fails. {old.reason}"
        return evolve(main, findings=[*main.findings, Finding("INCONCLUSIVE", why)])
    *earlier, last = main.steps
    finding = f"no check fails on {commit} either, so this does not test the change"
    doubt = Doubt.of(KIND, last.line, finding, "Assert what changed")
    if not scenario.path:
        doubt = doubt.for_command()
    if any(KIND in step.allow for step in scenario.steps):
        return evolve(main, steps=[*earlier, evolve(last, allowed=(*last.allowed, doubt))])
    doubted = evolve(last, status="INCONCLUSIVE", details=f"{KIND}: {doubt.detail}", awaits_review=False)
    return evolve(main, steps=[*earlier, evolve(doubted, doubts=(*last.doubts, doubt))])
