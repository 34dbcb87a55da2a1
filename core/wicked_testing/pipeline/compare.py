"""Runs the base's tests on today's code, and as few of them as will do."""

import posixpath
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from attrs import evolve

from wicked_testing.change.edits import Edit
from wicked_testing.change.test_texts import altered_tests, find_tests_with_changed_values, short_name
from wicked_testing.gate.against_base import AgainstBase, OldTests
from wicked_testing.gate.status import Status
from wicked_testing.ledger.comparisons import Comparison
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import TestFilter, TestResult
from wicked_testing.model.text import one_line, plural
from wicked_testing.pipeline.old_test_results import Today, describe_fate, dropped_tests
from wicked_testing.pipeline.session import Session
from wicked_testing.pipeline.trial import Trial, try_in_tree
from wicked_testing.pipeline.work_tree import WorkTree, work_tree
from wicked_testing.source import git, kinds
from wicked_testing.verdict.rules import open_questions

_MOST_TRIES = 4


def compare(session: Session, against: AgainstBase, old: OldTests, today: Today) -> Comparison:
    with work_tree(session.ledger.root, against.statuses.content.source.files) as tree:
        return _Comparer(session, against, old, today, tree).compare()


def fail_on_base(
    session: Session, against: AgainstBase, status: Status, tests: Collection[str], key: str
) -> Comparison:
    """Which of these tests were failing already, as the base has both them and the code."""
    assert against.change and status.item.scenario
    session.progress.waiting(f"{status.item.name}: its failed tests on {against.base.label}")
    with work_tree(session.ledger.root, against.statuses.content.source.files) as tree:
        tree.take_from(against.change.commit, against.change.files)
        only = TestFilter(names=tuple(tests))
        trial = try_in_tree(session, tree, status.item.scenario, only, config=against.old_config)
    failed = {test.name: test.gist for test in trial.failed_tests if not trial.elsewhere}
    return Comparison(key, status.item.name, failed, {}, [], trial.ran)


class _Comparer:
    def __init__(self, session: Session, against: AgainstBase, old: OldTests, today: Today, tree: WorkTree) -> None:
        assert against.change
        self._session, self._against, self._change = session, against, against.change
        self._old, self._today, self._tree = old, today, tree
        self._now = old.status.item.scenario if old.status else None
        self._scenario = evolve(old.old, timeout=max(old.old.timeout, self._now.timeout if self._now else 0))
        self._restored = list(old.edits)  # those that the tree has as the base has them
        self._failed: dict[str, str] = {}
        self._dropped: dict[str, str] = {}
        self._notes: list[str] = []

    def compare(self) -> Comparison:
        self._session.progress.waiting(f"{self._old.name}: the tests of {self._against.base.label} on this code")
        self._put_old_tests()
        files = self._files_to_run()
        first = self._run_files(self._scenario, files)
        if obstacle := self._obstacle(first, files):
            return Comparison(self._old.key, self._old.name, {}, {}, [], 0, obstacle)
        trial = self._run_what_loads(first, files)
        if trial:
            self._judge(trial, files)
        self._compare_questions()
        return Comparison(
            self._old.key, self._old.name, self._failed, self._dropped, self._notes, trial.ran if trial else 0
        )

    def _put_old_tests(self) -> None:
        self._tree.take_from(self._change.commit, [edit.path for edit in self._restored if not edit.part])
        for edit in self._restored:
            if (text := edit.with_old_tests) is not None:
                self._tree.write(edit.path, text)

    def _obstacle(self, trial: Trial, files: list[str] | None) -> str:
        """When no old test ran, the fault may be the copy's. Then today's tests do not run there either."""
        if trial.ran or not self._now or not self._went_wrong(trial):
            return ""
        self._tree.take_from_today([edit.path for edit in self._restored])
        control = self._run_files(self._now, files)
        self._put_old_tests()
        return control.first_error if not control.ran and self._went_wrong(control) else ""

    def _files_to_run(self) -> list[str] | None:
        """None for all of them. Only an edit of a file of tests is known to reach no other test."""
        due = [edit for edit in self._restored if edit.needs_a_run]
        owners = [_owner_of(edit) for edit in due]
        if self._old.redefined or not self._today.names_every_file or None in owners:
            return None
        files = {owner for owner in owners if owner}
        # A runner may credit a file's tests to the file that loads it, and a filter would then find none of them.
        if not all(map(self._today.may_run, files)) and self._today.may_have_loader:
            return None
        tests = [path for path in self._change.then if kinds.is_test(path)]
        # The files of one Go package share their helpers.
        packages = {posixpath.dirname(path) for path in files if path.endswith(".go")}
        files |= {path for path in tests if path.endswith(".go") and posixpath.dirname(path) in packages}
        stems = [f"-e{posixpath.basename(path).partition('.')[0]}" for path in files if path.endswith(".py")]
        stems += [f"-e/{posixpath.splitext(posixpath.basename(path))[0]}" for path in files if not path.endswith(".py")]
        importing = git.answer(self._change.root, "grep", "-lzFw", *stems, self._change.commit) or ""
        named = {name.partition(":")[2] for name in importing.split("\0")}
        if any(kinds.belongs_to_tests(path) and kinds.is_code(path) and not kinds.is_test(path) for path in named):
            return None
        return sorted(files | named.intersection(tests))

    def _run_what_loads(self, trial: Trial, files: list[str] | None) -> Trial | None:
        """An old file that cannot be loaded gives way to today's, so that the others can still run."""
        for _ in range(_MOST_TRIES):
            culprits = self._unloadable(trial) if self._today.ran else []
            if not culprits:
                break
            self._give_up_on(culprits, trial)
            if files is not None:
                files[:] = [path for path in files if path not in {edit.path for edit in culprits}]
            if files == [] or not (self._old.redefined or any(edit.needs_a_run for edit in self._restored)):
                return None
            trial = self._run_files(self._scenario, files)
        return trial

    def _unloadable(self, trial: Trial) -> list[Edit]:
        if not trial.load_error:
            return []
        broken = [test for test in trial.tests if test.broken]
        code = [edit for edit in self._restored if edit.old is not None and kinds.is_code(edit.path)]
        said = "\n".join(test.message for test in broken) or trial.output
        # The error names the helper that it came from, if that is where it lies.
        helpers = [edit for edit in code if edit.kind != "test" and posixpath.basename(edit.path) in said]
        own = [edit for edit in code if any(test.file == edit.path for test in broken)]
        named = [edit for edit in code if posixpath.basename(edit.path) in trial.output]
        return helpers or own or named or [edit for edit in code if edit.kind != "test"] or code

    def _give_up_on(self, culprits: Sequence[Edit], trial: Trial) -> None:
        self._tree.take_from_today([edit.path for edit in culprits])
        self._restored = [edit for edit in self._restored if edit not in culprits]
        if any(edit.kind != "test" for edit in culprits):  # Today's helper may need the helpers that came with it.
            added = [edit for edit in self._restored if edit.old is None and edit.kind == "support"]
            self._tree.take_from_today([edit.path for edit in added])
            self._restored = [edit for edit in self._restored if edit not in added]
        texts = [edit.new for edit in self._change.edits if edit.new and edit.kind == "test"]
        broken = {test.file for test in trial.tests if test.broken}
        for edit in culprits:
            stops = f"{edit.path}, as {self._against.base.label} has it, stops at {trial.load_error} on this code"
            self._notes.append(f"{stops}, so only its text was compared: {trial.first_error}")
            if edit.kind != "test" and edit.may_stop_tests:
                self._dropped[edit.path] = "it gained lines that can stop tests, and its old text cannot be loaded"
            if edit.new is not None and edit.path not in broken and not self._today.may_run(edit.path):
                continue
            for name in altered_tests(edit.old or "", *texts):
                fate = "edited" if any(name in text for text in texts) else "removed"
                self._failed[f"{edit.path}::{name}"] = f"{fate}, and the old file stops at {trial.load_error}"
            for name in find_tests_with_changed_values(edit.old or "", edit.new or ""):
                said = f"a value that it uses was edited, and the old file stops at {trial.load_error}"
                self._failed.setdefault(f"{edit.path}::{name}", said)

    def _judge(self, trial: Trial, files: list[str] | None) -> None:
        name = self._old.name
        if trial.lacks_a_script:
            self._dropped[name] = f"its old command can no longer run: {trial.first_error}"
            return
        failing = [test for test in trial.failed_tests if test.name not in self._today.failed]
        fates = {test.name: describe_fate(test, self._today, self._change.edits) for test in failing}
        excused = self._fail_in_any_copy(
            [test.name for test in failing if not fates[test.name] and not self._uses_an_edit(test)]
        )
        for test in (test for test in failing if test.name not in excused):
            is_edited = any(edit.path == test.file for edit in self._old.edits)
            fate = fates[test.name] or ("its file was edited" if is_edited else "what it rests on was edited")
            self._failed[test.name] = "; the old test says: ".join(filter(None, [fate, test.gist]))
        if not trial.failed_tests and not self._today.failed and self._fails_as_a_whole(trial, files):
            fate = "edited" if self._now else "removed"
            said = trial.first_error if self._old.old.suite else one_line(trial.reason, 300)
            self._failed[name] = f"{fate}; the old one says: {said}"
        elif trial.ran or not self._failed:
            self._dropped |= dropped_tests(self._old, trial, self._today, self._change.edits, files)

    def _uses_an_edit(self, test: TestResult) -> bool:
        """True when its file names a helper or fixture that was edited, or gives it another value."""
        text = git.answer(self._change.root, "cat-file", "blob", f"{self._change.commit}:./{test.file}") or ""
        for edit in self._old.edits:
            if edit.path == test.file and short_name(test.name) in find_tests_with_changed_values(text, edit.new or ""):
                return True
            if edit.kind == "support" and edit.alters and PurePosixPath(edit.path).stem in text:
                return True
        return False

    def _fail_in_any_copy(self, names: list[str]) -> set[str]:
        """Of tests that the change left alone, those that need the user's own folder. They say nothing of it."""
        if not names or not self._now:
            return set()
        self._tree.take_from_today([edit.path for edit in self._restored])
        control = self._run(self._now, TestFilter(names=tuple(names)) if self._today.names_every_file else None)
        excused = {test.name for test in control.failed_tests}.intersection(names)
        if excused:
            some = f"{plural(len(excused), 'test')}, such as {min(excused)},"
            self._notes.append(f"{some} cannot pass in a copy of the project, and could not be compared")
        return excused

    def _fails_as_a_whole(self, trial: Trial, files: list[str] | None) -> bool:
        if not self._went_wrong(trial):
            return False
        if not trial.ran or (trial.counts and trial.counts.failed):
            return True
        # Its tests pass, and something else objects, such as a linter or a limit on coverage. That is about today's
        # files, so it counts only if the old command objects to them too.
        test_files = [edit.path for edit in self._restored if edit.kind != "settings"]
        if files is not None or (not self._old.redefined and len(test_files) == len(self._restored)):
            return False
        if not test_files or self._old.old.path:
            return True
        self._tree.take_from_today(test_files)
        return self._went_wrong(self._run(self._scenario, None))

    def _went_wrong(self, trial: Trial) -> bool:
        lifted = {kind for step in (self._now.sections if self._now else ()) for kind in step.allow}
        doubts = {doubt.kind for doubt in trial.doubts}
        only_empty = doubts == {"nothing-tested"} - lifted or (trial.exit_codes == [5] and not trial.ran)
        return trial.verdict in ("FAIL", "INCONCLUSIVE") and not only_empty

    def _compare_questions(self) -> None:
        """Code cannot run a question, but it can see one go with no check in its place."""
        if not self._now:
            return
        before, after = open_questions(self._scenario), open_questions(self._now)
        checks = [sum(len(step.all_checks) for step in each.sections) for each in (self._scenario, self._now)]
        if len(before) - len(after) > max(0, checks[1] - checks[0]):
            asked = {question.text for question in after}
            self._dropped |= {
                one_line(q.text): "removed; it was a question for a reviewer" for q in before if q.text not in asked
            }

    def _run_files(self, scenario: Scenario, files: list[str] | None) -> Trial:
        return self._run(scenario, None if files is None else TestFilter(tuple(files)))

    def _run(self, scenario: Scenario, only: TestFilter | None) -> Trial:
        return try_in_tree(self._session, self._tree, scenario, only, config=self._against.old_config)


def _owner_of(edit: Edit) -> str | None:
    """The one file of tests that an edit bears on, if there is one."""
    folder, name = posixpath.split(edit.path)
    if posixpath.basename(folder) == "__snapshots__" and kinds.is_test(name.removesuffix(".snap")):
        return posixpath.join(posixpath.dirname(folder), name.removesuffix(".snap"))
    return edit.path if edit.kind == "test" and edit.old is not None and not edit.path.endswith(".rs") else None
