"""The words that a question may use, and the term that each stands for.

A word that is not here is a name, or it leaves the question unplaced. So add a word only if it always means its term.
"""

# These change no answer.
_FILLER = """
a, an, the, my, our, its, their, this project, the project, i, we, me, us, it, they, them, there, ones, what, any,
anything, something, anyone, someone, each, per, is, are, was, were, be, been, being, has, have, had, do, does, got,
get, take, takes, took, in, of, for, on, at, to, from, about, show, list, give, tell, find, see, display, please,
can you, could you, can i see, may i see, i want, i would like, recorded, issued, stored, hold, only, just, so,
so far, yet, still
"""

_TERMS = {
    # What is asked about.
    "scenarios": "scenario, scenarios, test scenario, test scenarios",
    "tests": "test, tests, specs, test case, test cases",
    "suite": "suite, test suite, overall, things, stuff, testing",
    "project": "project",
    "run": "run, ran, executed, test run, execution",
    "runs": "runs, test runs, executions",
    "history": "history, run history, run log, test history",
    "verdict": "verdict",
    "verdicts": "verdicts, decided",
    "tasks": "task, tasks, backlog, work items, work is, what work, todo list, to do list",
    "strategy": """strategy, test strategy, testing strategy, test plan, testing plan, testing approach,
        approach to testing, is planned""",
    "database": "database, db, ledger, store, index",
    "rows": "row, rows, record, records, table, tables, what is in the store",
    "schema": "schema, migration",
    "version": "version",
    # How a run ended. A form in -ing is about the present.
    "passing": "pass, passes, passing, green, work, works, working, ok, okay, succeed",
    "passed": "passed, succeeded, successful, worked",
    "failing": "fail, fails, failing, red, broken, is wrong, anything wrong, not passing, not green, not working",
    "failed": "failed, unsuccessful",
    "failure": "failure",
    "failures": "failures",
    "broke": "broke, break, went red, go red, gone red, turned red",
    "went_green": "went green, go green, gone green, turn green, turned green",
    "fixed": "fixed",
    "errored": "errored, error, errors, crashed",
    "inconclusive": "inconclusive",
    "partial": "partial, partially passed",
    "skipped": "skipped",
    "running": "running",
    # A task's status.
    "open": "open, pending, outstanding, remaining, remains, left to do, not started",
    "todo": "todos, to do",
    "in_progress": "in progress, working on, worked on",
    "blocked": "blocked, blockers, stuck",
    "done": "done, completed, finished, closed",
    # What is asked.
    "health": """health, healthy, unhealthy, pass rate, success rate, failure rate, ready to release, ready to ship,
        ready for release, safe to release, safe to deploy, safe to merge, ok to merge, ok to ship, can we ship,
        can we release""",
    "status": "status, state, result, results, outcome, test results, test status, latest on",
    "summary": "summary, summarize, summarise, overview, test summary",
    "activity": "activity, happened, happen, happening, recap, catch me up, what is new",
    "why": "why, reason, reasons, cause, caused, explain, details, which step, what step",
    "fault": "went wrong, is wrong with, root cause, error message, error output",
    "regressed": """regression, regressions, regressed, regress, green to red, went from green to red,
        passing to failing""",
    "flaky": """flaky, flake, flakes, flakiest, flakiness, most flaky, flake rate, unstable, unreliable, intermittent,
        non deterministic, nondeterministic, inconsistent, both passed and failed, both pass and fail""",
    "stable": "stable, reliable",
    "sometimes": "sometimes, intermittently, randomly, at random, occasionally, retry, rerun",
    "slow": "slow, slowest, longest, most time, long running, how long, so long, duration, durations",
    "never_run": "untested, never run",
    "edit": "changed, change, changing, edited, edit, editing, modified, rewritten, updated",
    "weakened": "weaken, weakened, loosen, loosened, changed to pass",
    "new": "new, newly, added, add",
    "gone": "gone, disappeared, disappear, vanished, removed, remove, deleted, delete",
    "many": "how many, number of, count, counts",
    "size": "size, sizes, how big, how large, stats",
    "percent": "percent, percentage",
    "how": "how, doing, looking, go, going",
    "when": "when",
    "since_when": "since when, how long has",
    # Which ones.
    "last": "last, latest, newest, most recent, most recently",
    "latest_run": "last time",
    "recent": "recent, recently, lately",
    "now": "now, right now, current, currently, at the moment",
    "ever": "ever",
    "active": "active, work on",
    "or_not": "or not, or fail",
    "all": "all, every, everything",
    "that": "that, which, which one, with",
    "did": "did",
    "exist": "exist, exists, existing, defined, we have",
    # No rule allows these. They count only as a part of one of the COMPOUNDS.
    "not": "not, no, without",
    "never": "never",
    "and": "and, but",
    "top": "top",
    "start": "start, started, began, begin",
    "stop": "stop, stopped, no longer",
    "anymore": "anymore, any more",
    "used_to": "used to, previously",
    "because": "because, because of, due to, by",
    "after": "after",
    "so_that": "to make, to get, so that",
    "to_run": "to run",
    # These ask for a definition, for advice or about something unsaid, in words that are known.
    "other": """what is a, what is an, how do, how does, how to, did it pass, does it pass, been running, nothing,
        none, one, ci""",
}

_PASS = "(?:passing|passed)"
_FAIL = "(?:failing|failed)"
_SUBJECT = "(?:scenarios|tests|SCENARIO)"
_EDITED = f"(?:{_SUBJECT} edit|edit {_SUBJECT})"

# Terms whose order matters, and what they stand for together. Each is applied to the result of the one before.
COMPOUNDS = (
    (r"(?:last|recent) COUNT runs(?! that)|COUNT (?:last|recent) runs(?! that)", "latest_runs"),
    (r"last (SCENARIO )?run(?! that)", r"\1latest_run"),
    (r"(?:last|recent) COUNT|COUNT (?:last|recent)", "recent"),
    (r"^COUNT(?= (?:\w+ )?(?:runs|failures|verdicts))", "recent"),
    (r"(?:top )?(?:COUNT )?(slow|flaky)(?: COUNT$)?", r"\1"),
    (r"(?:not|never) (?:ever )?(?:run|runs)", "never_run"),
    (r"did not (SCENARIO )?passing", r"\1failed"),
    (r"not (SCENARIO )?passing", r"\1failing"),
    (rf"(?:used_to|stop) {_PASS}(?: and(?: now)? failing)?|failing anymore", "regressed"),
    (rf"{_PASS} and (?:now failing|failing now)|(?:start|new) (?:{_FAIL}|failures)", "regressed"),
    (rf"(?:{_PASS}|fixed|went_green) (?:because edit$|(?:because|after) {_EDITED})", "weakened"),
    (rf"{_EDITED} so_that {_PASS}", "weakened"),
    (r"(?:sometimes )?passing (?:sometimes )?and (?:sometimes failing|failing sometimes)", "flaky"),
    (r"summary (?:exist (scenarios|tests)|(scenarios|tests) exist)", r"\1\2"),
    (r"(did(?: \w+)*) failing", r"\1 failed"),
    (r"many scenarios (?:did )?(?:passed|failed|errored|skipped)", "other"),  # The lists count runs.
    (r"^exist$", "scenarios"),
    (r"^failed latest_run", "fault latest_run"),
    (rf"all (?:{_SUBJECT} |runs )?{_PASS}(?! runs)", "suite passing"),
    (r"runs (?:that )?in_progress", "runs running"),
)
# Once the compounds are found, these say nothing more.
LINKS = {"all", "that", "did", "exist"}


def _index_phrases() -> dict[str, str]:
    terms = {"": _FILLER, **_TERMS}
    return {phrase.strip(): term for term, phrases in terms.items() for phrase in phrases.split(",")}


# The term of each phrase. That of a filler is empty.
PHRASES = _index_phrases()
