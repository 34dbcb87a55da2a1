"""Random histories of a real git project, judged by a model that knows only the files and the runs that it saw.

RANDOM_HISTORIES=20 tries that many seeds. A failure prints the history that led to it.
"""

import json
import os
import random
import re
import time
from collections import Counter, defaultdict
from datetime import datetime
from xml.etree import ElementTree

import pytest

from support import Project, steps
from wicked_testing.api import check_gate, open_ledger, standings

SEEDS = range(int(os.environ.get("RANDOM_HISTORIES", "3")))

TRACKED = ("api/rate.txt", "web/page.txt", "shared.py")
UNTRACKED = ("api/draft.txt", "scratch.txt", ".env")
FILES = TRACKED + UNTRACKED

# An item fails when a file that it reads says "bad". Its inputs hold all that it reads.
READS = {
    "api": ("api/rate.txt", "api/draft.txt"),
    "whole": FILES,
    "page": ("web/page.txt",),
    "smoke": ("shared.py", "scratch.txt", ".env"),
}
INPUTS = {"api": READS["api"], "whole": FILES, "page": READS["page"], "smoke": FILES}
SUITES, SCENARIOS = ("api", "whole"), ("page", "smoke")

STALE = re.compile("stale|is not about the code", re.IGNORECASE)

# It lies outside the project. An edit that is queued for an item happens just before or just after its check.
CHECK = """
name=$1; shift
queued() { if [ -e "$HOME/$name.$1" ]; then sh "$HOME/$name.$1"; rm "$HOME/$name.$1"; fi; }
queued before
status=0
for file; do if grep -qs bad "$file"; then status=1; fi; done
if [ "${FLAKE:-}" = "$name" ]; then status=1; fi
queued after
exit $status
"""

CLOCK = """
import datetime, os, time

shift, real_ns = int(os.environ["CLOCK_SHIFT"]), time.time_ns
time.time_ns = lambda: real_ns() + shift * 10**9
time.time = lambda: time.time_ns() / 1e9


class Shifted(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time(), tz)


datetime.datetime = Shifted
"""


def command(name):
    return f'sh "$HOME/check.sh" {name} {" ".join(READS[name])}'


def files_of(project):
    return {file: project.read(file) if (project.root / file).exists() else None for file in FILES}


def put(project, files):
    for file, text in files.items():
        if text is None:
            (project.root / file).unlink(missing_ok=True)
        else:
            project.write(file, text)


def would_pass(name, files):
    return not any("bad" in (files[file] or "") for file in READS[name])


def content(name, files):
    return name, tuple(files[file] for file in INPUTS[name])


class Model:
    """What must be proven and what must not be. Between the two lies only what the rules leave open."""

    def __init__(self):
        self.passed = set()  # Content with a PASS that may count.
        self.certain = defaultdict(set)  # Content with a PASS that must count, and the .env that it had.
        self.failed = defaultdict(set)  # Content, and the checkouts where its last run failed.
        self.suspect = defaultdict(set)  # Content, and the checkouts with a FAIL that may be held against it.

    def saw(self, name, files, checkout, passed):
        key = content(name, files)
        if passed:
            self.passed.add(key)
            self.certain[key].add(files[".env"])
            self.failed[key].discard((checkout, files[".env"]))
            if checkout == "here":
                self.suspect[key].discard((checkout, files[".env"]))
        else:
            self.failed[key].add((checkout, files[".env"]))
            self.suspect[key].add((checkout, files[".env"]))

    def saw_near_an_edit(self, name, files, passed):
        """A run beside the one that was disturbed: it may count for these files, and need not."""
        key = content(name, files)
        if passed:
            self.passed.add(key)
            self.failed[key].discard(("here", files[".env"]))
        else:
            self.suspect[key].add(("here", files[".env"]))

    def may_be_proven(self, name, files):
        key = content(name, files)
        stands = any(env == files[".env"] for _, env in self.failed[key])
        return would_pass(name, files) and key in self.passed and not stands

    def must_be_proven(self, name, files):
        key = content(name, files)
        return files[".env"] in self.certain[key] and not self.suspect[key]

    def failed_elsewhere(self, name, files):
        return any(checkout != "here" for checkout, _ in self.suspect[content(name, files)])


class History:
    def __init__(self, project, seed):
        self.random, self.model, self.seen = random.Random(seed), Model(), Counter()
        self.here, self.there = project, Project(project.root.parent / "clone", project.env)
        self.home = Project(project.root.parent / "home", project.env)
        self.home.write("check.sh", CHECK)
        self.home.write("clock/sitecustomize.py", CLOCK)
        project.env.update(PYTHONPATH=str(self.home.root / "clock"), CLOCK_SHIFT="0")

        project.git("init", "-qb", "main")
        put(project, dict.fromkeys(TRACKED, "# good 0\n"))
        project.write(".gitignore", ".env\n")
        project.write("scenarios/page.md", steps(command("page"), frontmatter='inputs: ["web/**"]'))
        project.write("scenarios/smoke.md", steps(command("smoke")))
        project.json("setup", exit_code=0)
        suites = {"api": {"run": command("api"), "inputs": ["api/**"]}, "whole": {"run": command("whole")}}
        project.configure(suites=suites)
        project.commit()
        project.git("branch", "side")
        project.git("clone", "-q", ".", str(self.there.root))
        self.earlier = [self.files]

    @property
    def files(self):
        return files_of(self.here)

    def standings(self):
        with open_ledger(self.here.root) as ledger:
            return {each.name: each for each in standings(ledger)}

    def proven(self):
        return {name for name, each in self.standings().items() if each.proven}

    def change(self, files):
        print("   ", {file: text for file, text in files.items() if text != self.files[file]})
        put(self.here, files)

    def call(self, project, arguments, flake=""):
        print("   ", project.root.name, f"FLAKE={flake}", *arguments)
        result = project.with_env(FLAKE=flake).json(*arguments)
        assert result["ok"] or (result["code"] == "ERR_NO_SCENARIOS" and "--failed" in arguments), result
        result.setdefault("runs", [])
        for run in result["runs"]:
            print("       ", run["scenario"], run["verdict"])
            shift = datetime.fromisoformat(run["started_at"].replace("Z", "+00:00")).timestamp() - time.time()
            assert abs(shift - int(project.env["CLOCK_SHIFT"])) < 600, "the clock was not shifted"
        return result

    def execute(self, *arguments, flake="", project=None):
        """Run a command undisturbed, check its verdicts, and tell the model."""
        project = project or self.here
        files, result = files_of(project), self.call(project, arguments, flake)
        for run in result["runs"]:
            name = run["scenario"]
            passed = would_pass(name, files) and name != flake
            assert run["verdict"] == ("PASS" if passed else "FAIL"), run
            self.model.saw(name, files, "here" if project is self.here else "there", passed)
        return result

    def only(self, name):
        """A command that runs this item, proven or not."""
        if name in SUITES:
            return "capture", "--name", name, "--", command(name)
        return "run", f"scenarios/{name}.md"

    # What can happen.

    def edit(self):
        file = self.random.choice(FILES)
        texts = ["# good 0\n", "# good 1\n", "# good 2\n", *([None] if file in UNTRACKED else [])]
        self.change({file: self.random.choice([text for text in texts if text != self.files[file]])})

    def break_a_file(self):
        self.change({self.random.choice(FILES): "# bad  0\n"})  # As long as a good one.

    def fix(self):
        self.change({file: "# good 0\n" for file, text in self.files.items() if "bad" in (text or "")})

    def go_back(self):
        self.change(self.random.choice([files for files in self.earlier if files != self.files] or self.earlier))

    def run(self):
        assert {run["scenario"] for run in self.execute("run")["runs"]} == set(SCENARIOS)

    def run_failed(self):
        now = self.standings()
        wanted = [name for name in SCENARIOS if now[name].run_id and now[name].verdict != "PASS"]
        assert sorted(run["scenario"] for run in self.execute("run", "--failed")["runs"]) == wanted

    def capture(self):
        self.execute(*self.only(self.random.choice(SUITES)))

    def prove(self, *names):
        asked, files, before = set(names or READS), self.files, self.proven()
        result = self.execute("prove", *names)
        assert set(result["ran"]) == {run["scenario"] for run in result["runs"]} == asked - before
        due = {name for name in asked if would_pass(name, files) and not self.model.failed_elsewhere(name, files)}
        assert due <= set(result["proven"]) <= self.proven()
        assert result["passed"] == (asked <= self.proven())
        if result["ran"] and result["passed"] and not names:
            again = self.execute("prove")
            assert (again["passed"], again["ran"], again["runs"]) == (True, [], [])
            self.seen["second prove"] += 1
        self.earlier.append(files)

    def prove_one(self):
        self.prove(self.random.choice(list(READS)))

    def flake(self):
        name = self.random.choice(list(READS))
        self.execute(*self.only(name), flake=name)
        self.check()
        self.random.choice([self.run_failed, self.prove, self.move_clock, self.edit])()

    def commit(self):
        self.here.git("commit", "-qam", "change", "--allow-empty")

    def other_branch(self):
        return "side" if self.here.git("branch", "--show-current") == "main" else "main"

    def switch(self):
        self.commit()
        self.here.git("checkout", "-q", self.other_branch())

    def git_merge(self):
        self.commit()
        self.here.git("merge", "-q", "--no-edit", "-X", self.random.choice(["ours", "theirs"]), self.other_branch())

    def run_elsewhere(self):
        files = self.random.choice([self.files, self.files, self.random.choice(self.earlier)])
        print("    clone has", files)
        put(self.there, files)
        self.execute("prove", "--fresh", flake=self.random.choice(["", "", "", *READS]), project=self.there)
        self.here.json("merge", str(self.there.root), exit_code=0)

    def edit_in_mid_run(self):
        target = self.random.choice(list(READS))
        file = self.random.choice([file for file in READS[target] if file in TRACKED])
        if self.random.random() < 0.5:  # Then the edit is a fix, which may earn a PASS.
            self.change({file: "# bad  0\n"})
        before = self.files
        text = "# good 3\n" if "bad" in before[file] else self.random.choice(["# bad  1\n", "# good 4\n"])
        text = text if text != before[file] else "# good 3\n"
        when = self.random.choice(["before", "after", "before, undone after"])
        print("   ", target, "writes", repr(text), "to", file, when)
        self.home.write(f"{target}.{when.split(',')[0]}", f"printf %s '{text}' > {file}")
        if "undone" in when:
            # Such an edit is found by looking during the run, so it must last longer than the pause between looks.
            self.home.write(f"{target}.after", f"sleep 0.5; printf %s '{before[file]}' > {file}")
        arguments = self.random.choice([self.only(target), ("prove", "--fresh")])
        runs = self.call(self.here, arguments)["runs"]
        assert not list(self.home.root.glob(f"{target}.*")), "the edit was not made"

        files, after = before, self.files
        for run in runs:
            name, passed = run["scenario"], run["verdict"] == "PASS"
            if name == target:
                files = after
            else:
                self.model.saw_near_an_edit(name, files, passed)
            if not passed:
                for either in (before, after):
                    self.model.saw_near_an_edit(name, either, passed=False)
        self.check()
        self.change(before)
        self.check()
        self.change(self.random.choice([before, after]))

    def move_clock(self):
        shifts = [shift for shift in ("-2592000", "-3600", "0", "3600", "2592000") if shift != self.shift]
        self.here.env["CLOCK_SHIFT"] = self.random.choice(shifts)
        print("   ", self.shift)

    @property
    def shift(self):
        return self.here.env["CLOCK_SHIFT"]

    # What must hold.

    def check(self):
        files, now = self.files, self.standings()
        with open_ledger(self.here.root) as ledger:
            gate = check_gate(ledger)
        proven = set(gate.proven)
        print("    proven:", sorted(proven), [(each.scenario, each.reason) for each in gate.blockers])
        assert proven <= {name for name in READS if self.model.may_be_proven(name, files)}, ("false proof", files)
        assert proven >= {name for name in READS if self.model.must_be_proven(name, files)}, ("false alarm", files)
        assert gate.passed == (proven == set(READS))
        assert {each.scenario for each in gate.blockers} == set(READS) - proven
        assert set(now) == set(READS)
        assert {name for name in now if now[name].proven} == proven
        for each in gate.blockers:
            if each.reason == "failed":  # So that `run --failed` takes it.
                assert now[each.scenario].run_id and now[each.scenario].verdict != "PASS"
        self.seen.update(["open" if gate.passed else "closed", *(each.reason for each in gate.blockers)])
        return gate, now

    def check_commands(self):
        gate, now = self.check()
        printed = self.here.json("gate", exit_code=0 if gate.passed else 1)
        assert (printed["passed"], printed["proven"]) == (gate.passed, list(gate.proven))
        reasons = [(each["scenario"], each["reason"]) for each in printed["blockers"]]
        assert reasons == [(each.scenario, each.reason) for each in gate.blockers]

        report = self.here.json("report", "--format", "junit", exit_code=0)
        shown, stale = {}, set()
        answer, *cases = ElementTree.fromstring(report["report"]).iter("testcase")
        assert (answer.find("failure") is None) == gate.passed
        for case in cases:
            facts = {each.get("name"): each.get("value") for each in case.iter("property")}
            shown[case.get("name")] = facts["run_id"], facts["verdict"]
            if STALE.search(ElementTree.tostring(case, encoding="unicode")):
                stale.add(case.get("name"))
        assert shown == {name: (each.run_id, each.verdict) for name, each in now.items() if each.run_id}
        assert (report["count"], report["stale"]) == (len(shown), len(stale))
        assert {name for name, (_, verdict) in shown.items() if verdict == "PASS"} - stale == set(gate.proven)


# Every history has all of these, in an order of its own.
DECK = {
    History.edit: 5,
    History.break_a_file: 2,
    History.fix: 3,
    History.go_back: 4,
    History.run: 1,
    History.run_failed: 1,
    History.capture: 1,
    History.prove: 3,
    History.prove_one: 1,
    History.flake: 2,
    History.commit: 1,
    History.switch: 2,
    History.git_merge: 1,
    History.run_elsewhere: 2,
    History.edit_in_mid_run: 2,
    History.move_clock: 3,
}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gate_follows_the_content_through_any_history(project, monkeypatch, seed):
    for variable in [variable for variable in os.environ if variable.startswith(("GIT_", "WICKED_", "XDG_", "CI"))]:
        monkeypatch.delenv(variable)
    for variable, value in project.env.items():
        monkeypatch.setenv(variable, value)
    history = History(project, seed)
    actions = list(Counter(DECK).elements())
    history.random.shuffle(actions)

    history.check()
    for number, action in enumerate([History.prove, *actions]):
        print(number, action.__name__)
        action(history)
        if number % 9 == 8:
            history.check_commands()
        else:
            history.check()

    # Whatever came before, new good content can be proven, a bug closes the gate, and undoing it opens the gate.
    history.change(dict.fromkeys(FILES, "# good 9\n"))
    history.prove()
    history.break_a_file()
    history.check_commands()
    history.change(history.earlier[-1])
    assert history.check()[0].passed
    assert {"open", "closed", "never-run", "stale", "failed", "second prove"} <= set(history.seen)


def test_a_ctrf_report_tells_a_stale_pass_from_a_proven_one(project):
    history = History(project, seed=0)
    history.prove()
    history.change({"web/page.txt": "# bad  0\n"})
    assert project.json("gate")["proven"] == ["api"]

    tests = json.loads(project.cli("report", "--format", "ctrf").stdout)["results"]["tests"][1:]
    facts = {test["name"]: [*test.items(), *test["extra"].items()] for test in tests}
    marked = {name for name in facts for key, value in facts[name] if is_stale_mark(key, value)}
    assert set(facts) - marked == {"api"}


def is_stale_mark(key, value):
    return bool(value) and not isinstance(value, dict) and bool(STALE.search(f"{key} {value}"))
