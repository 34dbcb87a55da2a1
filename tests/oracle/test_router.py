"""The questions here and in the question files beside this one are model-labelled."""

import json
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wicked_testing.errors import WickedError
from wicked_testing.oracle.catalogue import ALL_QUERIES, BOOTSTRAP, QUERIES, Filters
from wicked_testing.oracle.router import route
from wicked_testing.oracle.vocabulary import PHRASES

NOW = datetime(2026, 4, 15, 10, 30, tzinfo=UTC)  # a Wednesday
SCENARIOS = [
    "login",
    "login-valid",
    "checkout-total",
    "refund-partial",
    "failed-login",
    "flaky-network",
    "health-check",
]
PROJECTS = ["shop-api", "shop-web", "project", "test", "status"]
DAYS = {"today": "15T00:00", "yesterday": "14T00:00", "monday": "13T00:00", "week": "08T10:30", "24h": "14T10:30"}

# Under each query: questions parted by " ; ", then " | " and the filters that they all give.
CASES = """
suite_health
what is wrong now? ; is it healthy?
what is failing now? ; which tests are red? ; what's not passing ; is everything green? ; how are the tests doing
can we ship? ; what is the project status? ; test status ; give me an overview of the suite ; anything broken?
are all tests passing ; is it safe to deploy ; how's the suite looking? ; what percentage of tests pass
did the tests pass
can we ship today? ; is it safe to deploy on Friday ; ready for release this week? ; ok to merge tomorrow
overview of the tests ; summary of the results of the tests we have
did the tests pass today | since=today
how healthy is shop-api ; status of shop-api ; is Shop API green? | project=shop-api
pass rate this week | since=monday
what's the pass rate of login | scenario=login
activity_since
what happened yesterday ; summarize yesterday's testing ; recap of yesterday please | since=yesterday
catch me up ; what's been going on lately? ; recent activity
how many runs today? | since=today
last_verdict_for_scenario
did LOGIN pass ; is login failing? ; login status ; how did login do? ; did the last run of login pass? | scenario=login
what's login's latest result ; is login not passing ; does the login test work? ; verdict for "login" | scenario=login
what's the latest on login ; is login fixed | scenario=login
how'd login go ; is login green or not | scenario=login
did login valid pass? | scenario=login-valid
did failed-login pass ; did failed login pass | scenario=failed-login
is flaky-network green | scenario=flaky-network
did the health check pass | scenario=health-check
last verdict for NoSuch ; did NoSuch pass? ; is the NoSuch scenario green | scenario=NoSuch
did "Pay by card" pass | scenario=Pay by card
did login-invalid pass | scenario=login-invalid
did login pass in shop-web | scenario=login,project=shop-web
failure_reason
why did login fail ; why is login red? ; what went wrong with login ; why didn't login pass | scenario=login
which step failed in login ; show the error output for login ; what's wrong with login | scenario=login
why did the last run fail? ; explain the latest failure ; what failed in the last run | limit=1
why'd login fail | scenario=login
why did it fail?
why did things fail yesterday | since=yesterday
regressions
what broke, and since when?
any regressions? ; what used to pass but fails now ; what broke? ; what stopped working ; newly failing tests
what went from green to red ; which tests don't pass anymore ; did I break anything?
when did login break ; since when has login been failing? ; what broke login | scenario=login
what went red ; which tests turned red
what regressed this week ; what went from green to red this week | since=monday
flaky_scenarios
any flakes? ; which tests fail intermittently ; unreliable tests ; what passes sometimes and fails sometimes
tests that pass on retry
is foo-bar flaky | scenario=foo-bar
is login stable? ; how flaky is login ; does login fail randomly | scenario=login
top five flakiest tests | limit=5
flaky tests in project xyz | project=xyz
changed_to_pass
was a test changed to pass?
which tests were edited to make them pass ; did anyone weaken a test?
what turned green after the scenario was modified ; which tests were fixed by changing the test ; changed-to-pass
did login pass only because the test changed | scenario=login
slowest_scenarios
what takes the longest ; why is the suite so slow? ; which tests take the most time ; long-running tests
3 slowest tests ; top three slowest | limit=3
how long does login take | scenario=login
never_run
what hasn't been run yet ; untested scenarios ; scenarios with no runs ; any tests we never ran? ; never-run scenarios
which scenarios in shop-api were never executed | project=shop-api
failed_runs_since
did login fail yesterday? | scenario=login,since=yesterday
what didn't pass yesterday ; yesterday's failures ; show failed runs from yesterday | since=yesterday
failures in the last 24 hours | since=24h
what failed on 2026-04-01 | since=2026-04-01,until=2026-04-02
has login ever failed | scenario=login
what failed recently? ; any failures
what turned red today ; did anything go red today | since=today
what broke this week? | since=monday
last 5 failures ; show 5 failures | limit=5
runs_by_status
which runs failed ; list unsuccessful runs ; runs with status "failed" | status=failed
anything still running? ; runs in progress | status=running
what was skipped | status=skipped
which runs crashed | status=errored
show partially passed runs | status=partial
what passed today | status=passed,since=today
when did login last pass | status=passed,scenario=login,limit=1
last 3 successful runs | status=passed,limit=3
recent_runs
show the last 10 runs ; ten most recent runs ; how many of the last 10 runs failed | limit=10
the last run ; did the last run pass? ; what ran last | limit=1
run history for login ; has login ever been run? | scenario=login
when was login last run | scenario=login,limit=1
what ran today | since=today
recent runs for project test ; latest runs in test | project=test
latest test runs ; May I see the recent runs?
verdicts_since
verdicts from last week ; list the past week's verdicts | since=week
what was decided lately?
what was the last verdict? | limit=1
all verdicts for login | scenario=login
scenarios_for_project
what exists?
how many scenarios do we have ; show all test scenarios ; what's in the suite? ; list scenarios in this project
scenarios for project shop-api ; what tests does shop-api have ; shop-api scenarios | project=shop-api
what do we test in shop-api? | project=shop-api
overview of the tests we have in shop-api ; summary of the existing scenarios for shop-api | project=shop-api
list scenarios for xyz ; tests in the xyz project | project=xyz
tasks_by_status
open tasks ; what's left to do ; any pending tasks? ; tasks not started ; what work remains | status=open
what's in progress ; in-progress tasks ; tasks with status in_progress ; what are we working on | status=in_progress
what work is open? ; show my todos ; what is there to do | status=open
blocked todos | status=blocked
completed tasks ; closed todos | status=done
any blockers in shop-api | status=blocked,project=shop-api
tasks_for_project
list all tasks ; show the backlog ; what is the status of the tasks
tasks for project status | project=status
current_strategy_for_project
what is planned? ; what's our test plan ; show strategy ; what is our approach to testing?
current strategy for shop-web | project=shop-web
row_counts
what is in the store?
row counts ; how big is the database? ; table sizes ; how many records are in the ledger ; db stats
schema_version
db version ; which migration are we on? ; what version is the ledger schema
most_recent_project
latest project ; what project did I work on last? ; most recently active project
refused
delete the failed runs ; run the tests ; please rerun login ; can you fix the flaky tests ; mark the task done
how do I write a scenario? ; what is a flaky test? ; what does inconclusive mean ; how to fix a failing test
what is our coverage ; who wrote login ; did login and checkout-total pass? ; which tests never failed
which tests are not flaky ; tasks that are not done ; which tests failed on windows ; runs slower than 5 seconds
why did the roman empire fail ; why is my laptop slow ; what's the weather today ; hello ; tell me a joke
what failed since the last release ; what hasn't run this week ; tasks done yesterday ; failures today vs yesterday
what's the status of my order ; what is the best chess strategy ; book a table for two ; what failed on CI
what isn't covered in shop-api ; which lines are covered ; ugh, delete the failed runs
pass rate over the last 20 runs ; show failed and skipped runs ; will login pass tomorrow ; drop table runs
what was failing and now passes? ; which tests are no longer flaky ; which tests stopped failing ; runs without errors
did the edited tests pass ; did the tests pass after the change ; flaky and failing tests ; which scenarios were removed
show run 3 ; tests with 3 failures ; what failed last christmas ; how does login work ; how many scenarios passed today
did it pass? ; can I merge? ; what went green ; why did login pass ; what failed before login
"""
# Slang, idioms, typos and small talk, in the same form. These may be unplaced, but never misread.
CASUAL = Path(__file__).with_name("casual_questions.txt").read_text("utf-8")


def cases(text):
    for line in text.strip().splitlines():
        if line in QUERIES or line == "refused":
            query = line
            continue
        questions, _, filters = line.partition(" | ")
        values = dict(pair.split("=") for pair in filters.split(",") if pair)
        if values.get("since") in DAYS:
            values["since"] = f"2026-04-{DAYS[values['since']]}:00.000Z"
        if "limit" in values:
            values["limit"] = int(values["limit"])
        for question in questions.split(" ; "):
            yield pytest.param(question, None if query == "refused" else (query, Filters(**values)), id=question)


def ask(question, scenarios=SCENARIOS, tests=(), **flags):
    known = SimpleNamespace(scenario_names=scenarios, projects=PROJECTS, test_names=set(tests))
    routed = route(question, known, NOW, Filters(**flags))
    return routed and (routed.query, routed.filters)


@pytest.mark.parametrize(("question", "expected"), list(cases(CASES)))
def test_question(question, expected):
    assert ask(question) == expected


@pytest.mark.parametrize(("question", "expected"), list(cases(CASUAL)))
def test_casual_question_is_right_or_gets_no_answer(question, expected):
    routed = ask(question)
    if routed and routed != expected:  # An unknown name is an error, and no answer.
        assert routed[1].scenario not in (None, *SCENARIOS) or routed[1].project not in (None, *PROJECTS)


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("questions.json").read_text("utf-8")), ids=str)
def test_listed_question(case):
    assert (ask(case["question"]) or [None])[0] == case["query"]


@pytest.mark.parametrize(
    "case",
    json.loads(Path(__file__).with_name("unseen_questions.json").read_text("utf-8")),
    ids=lambda case: case["question"],
)
def test_loosely_worded_question_is_right_or_unplaced(case):
    """The labels give dates to the day."""
    assert case["today"] == NOW.date().isoformat()
    query, filters = ask(case["question"]) or (None, Filters())
    filters = filters._replace(since=filters.since and filters.since[:10])
    assert query is None or (query, filters) == (case["query"], Filters(**case["params"]))


@pytest.mark.parametrize("query", QUERIES)
def test_example_reaches_its_query(query):
    assert ask(QUERIES[query].example)[0] == query


@pytest.mark.parametrize("query", ALL_QUERIES)
@pytest.mark.parametrize("change", ["{} on windows", "{} except login", "{} since the release", "not {}", "{} 7"])
def test_a_word_that_would_change_the_answer_is_never_ignored(query, change):
    question = ALL_QUERIES[query].example.rstrip("?")
    plain = ask(question, tests=["test_tax"])
    assert plain[0] == query
    assert ask(change.format(question), tests=["test_tax"]) != plain


def test_a_name_that_is_an_ordinary_word_counts_only_where_a_name_stands():
    assert ask("did tests pass?", ["tests"]) == ("last_verdict_for_scenario", Filters(scenario="tests"))
    assert ask("which tests are flaky?", ["tests"]) == ("flaky_scenarios", Filters())


def test_a_plain_word_is_not_taken_for_a_test_whose_name_only_holds_it():
    tests = ["test_production_config"]
    assert ask("is production failing?", tests=tests) is None
    assert ask("is the production test failing?", tests=tests) == ("test_history", Filters(test="production"))


def test_ordinary_wordings():
    """The figure in docs/insight.md. These give a date as "since", whatever its value."""
    for line in Path(__file__).with_name("ordinary_questions.txt").read_text("utf-8").splitlines():
        query, question, *values = line.split(" | ")
        expected = dict(pair.partition("=")[::2] for pair in "".join(values).split())
        routed, filters = ask(question, ["login", "checkout"], ["cart.py::test_tax", "cart.py::test_sum"])
        if routed == "failure_reason" and filters.limit == 1:  # its default
            filters = filters._replace(limit=None)
        found = {name: str(value) for name, value in filters._asdict().items() if value}
        if filters.since:
            found["since"] = ""
        assert (routed, found) == (query, expected), question


def test_bootstrap():
    assert ask("show bootstrap verdict") == ("last_verdict_for_scenario", Filters(scenario=BOOTSTRAP))


def test_flags_win_and_count_for_routing():
    assert ask("what was the verdict?", scenario="x") == ("last_verdict_for_scenario", Filters(scenario="x"))
    assert ask("last 10 runs", limit=2) == ("recent_runs", Filters(limit=2))
    assert ask("show failed runs", status="skipped") == ("runs_by_status", Filters(status="skipped"))
    assert ask("list tasks", status="done") == ("tasks_by_status", Filters(status="done"))
    assert ask("show failed runs", since="2026-04-01") == ("failed_runs_since", Filters(since="2026-04-01"))
    assert ask("schema version", project="shop-api") is None


@pytest.mark.parametrize("date", ["2026-02-30", "01/02/2026", "April 31"])
def test_bad_date(date):
    with pytest.raises(WickedError) as caught:
        ask(f"what failed since {date}?")
    assert caught.value.code == "ERR_FILTER_INVALID"


@settings(max_examples=300, deadline=None, database=None)
@given(
    st.text() | st.lists(st.sampled_from([*CASES.split(), *PHRASES]), max_size=8).map(" ".join),
    st.lists(st.text(), max_size=2),
)
def test_any_text_is_routed_or_refused(text, names):
    try:
        routed = ask(text, SCENARIOS + names)
    except WickedError:
        return
    if routed:
        query, filters = routed
        used = {name for name, value in filters._asdict().items() if value is not None}
        assert set(ALL_QUERIES[query].needs) <= used <= set(ALL_QUERIES[query].takes)
