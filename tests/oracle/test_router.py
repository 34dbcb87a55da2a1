"""The questions here and in the question files beside this one are model-labelled."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wicked_testing.errors import WickedError
from wicked_testing.oracle.catalogue import BOOTSTRAP, QUERIES, Filters
from wicked_testing.oracle.router import route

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
what is failing now? ; which tests are red? ; what's not passing ; is everything green? ; how are the tests doing
can we ship? ; what is the project status? ; test status ; give me an overview of the suite ; anything broken?
are all tests passing ; is it safe to deploy ; how's the suite looking? ; what percentage of tests pass
did the tests pass ; is CI green ; give me the big picture ; tl;dr on the tests
can we ship today? ; is it safe to deploy on Friday ; ready for release this week? ; ok to merge tomorrow
overview of the tests ; summary of the results of the tests we have
did the tests pass today ; given today's pass rate can we ship on Friday | since=today
how healthy is shop-api ; status of shop-api ; is Shop API green? | project=shop-api
pass rate this week | since=monday
what's the pass rate of login | scenario=login
activity_since
what happened yesterday ; summarize yesterday's testing ; recap of yesterday please | since=yesterday
catch me up ; what's been going on lately? ; recent activity
how many runs today? ; what did we do today | since=today
last_verdict_for_scenario
did LOGIN pass ; is login failing? ; login status ; how did login do? ; did the last run of login pass? | scenario=login
what's login's latest result ; is login not passing ; does the login test work? ; verdict for "login" | scenario=login
what's the latest on login ; is login fixed ; tell me about login | scenario=login
how'd login go ; umm, did login pass or not ; is login green or not | scenario=login
did login valid pass? ; Please report the most recent verdict for scenario login_valid. | scenario=login-valid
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
why'd login fail ; what did login trip over ; argh, what is login failing on | scenario=login
why did things fail yesterday | since=yesterday
regressions
any regressions? ; what used to pass but fails now ; what broke? ; what stopped working ; newly failing tests
what went from green to red ; which tests don't pass anymore ; did I break anything?
when did login break ; since when has login been failing? ; what broke login | scenario=login
what went red ; which tests turned red
what regressed this week ; what went from green to red this week | since=monday
flaky_scenarios
any flakes? ; which tests fail intermittently ; unreliable tests ; what passes sometimes and fails sometimes
which tests can't be trusted ; tests that pass on retry ; Which scenarios exhibit non-deterministic behaviour?
what passes on a rerun with no code change ; which tests pass and fail without a source change
is foo-bar flaky | scenario=foo-bar
is login stable? ; how flaky is login ; does login fail randomly | scenario=login
login is green one day and red the next ; login fails one run, passes the next run | scenario=login
top five flakiest tests | limit=5
flaky tests in project xyz | project=xyz
changed_to_pass
which tests were edited to make them pass ; did anyone weaken a test? ; what passes now without a code change
what turned green after the scenario was modified ; which tests were fixed by changing the test ; changed-to-pass
did the agent just edit the test to get it green ; did we move the goalposts
what passed on a rerun only because the test changed
is anyone watering the tests down ; which scenarios were softened to get them passing
is login fixed or was the test just changed ; was login a real fix or did we relax the checks | scenario=login
did login pass only because the test changed | scenario=login
slowest_scenarios
what takes the longest ; why is the suite so slow? ; which tests take the most time ; long-running tests
3 slowest tests ; top three slowest | limit=3
how long does login take | scenario=login
never_run
what hasn't been run yet ; untested scenarios ; scenarios with no runs ; any tests we never ran? ; never-run scenarios
tests that were never launched ; which scenarios haven't been triggered yet
which scenarios in shop-api were never executed | project=shop-api
failed_runs_since
did login fail yesterday? | scenario=login,since=yesterday
what didn't pass yesterday ; yesterday's failures ; show failed runs from yesterday | since=yesterday
failures in the last 24 hours | since=24h
what failed on 2026-04-01 | since=2026-04-01,until=2026-04-02
has login ever failed | scenario=login
what failed recently? ; any failures
no failures today? ; what turned red today ; did anything go red today | since=today
last 5 failures | limit=5
runs_by_status
which runs failed ; list unsuccessful runs ; runs with status "failed" | status=failed
anything still running? ; runs in progress | status=running
what was skipped | status=skipped
which runs crashed ; runs that timed out | status=errored
show partially passed runs | status=partial
what passed today | status=passed,since=today
when did login last pass | status=passed,scenario=login,limit=1
last 3 successful runs | status=passed,limit=3
recent_runs
show the last 10 runs ; ten most recent runs ; how many of the last 10 runs failed | limit=10
the last run ; did the last run pass? ; what ran last | limit=1
run history for login ; has login ever been run? ; has login never failed | scenario=login
when was login last run | scenario=login,limit=1
what ran today | since=today
recent runs for project test ; latest runs in test | project=test
show runs, failed or not ; list runs regardless of status
latest test runs ; May I see the recent runs?
verdicts_since
verdicts from last week ; list the past week's verdicts | since=week
what was the last verdict? | limit=1
all verdicts for login | scenario=login
scenarios_for_project
how many scenarios do we have ; show all test scenarios ; what's in the suite? ; list scenarios in this project
scenarios for project shop-api ; what tests does shop-api have ; shop-api scenarios | project=shop-api
Enumerate every scenario defined for the shop-api project. ; what do we test in shop-api? | project=shop-api
what's covered in shop-api ; what do we cover in shop-api | project=shop-api
overview of the tests we have in shop-api ; summary of the existing scenarios for shop-api | project=shop-api
list scenarios for xyz ; tests in the xyz project | project=xyz
tasks_by_status
open tasks ; what's left to do ; any pending tasks? ; tasks not started ; what work remains | status=open
what's in progress ; in-progress tasks ; tasks with status in_progress ; what are we working on | status=in_progress
show my todos ; what is there to do | status=open
blocked todos | status=blocked
which tasks are half done ; what are we in the middle of | status=in_progress
completed tasks ; closed todos | status=done
any blockers in shop-api | status=blocked,project=shop-api
tasks_for_project
tasks done or not ; every task, whether blocked or not
list all tasks ; show the backlog ; what is the status of the tasks
tasks for project status | project=status
current_strategy_for_project
what's our test plan ; show strategy ; what is our approach to testing?
current strategy for shop-web | project=shop-web
row_counts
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
"""
# Slang, idioms, typos and small talk, in the same form. The router was fitted to these, so they do not measure it.
CASUAL = Path(__file__).with_name("casual_questions.txt").read_text("utf-8")


def cases():
    for line in (CASES + CASUAL).strip().splitlines():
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


def ask(question, **flags):
    return route(question, SCENARIOS, PROJECTS, NOW, Filters(**flags))


@pytest.mark.parametrize(("question", "expected"), list(cases()))
def test_question(question, expected):
    assert ask(question) == expected


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("questions.json").read_text("utf-8")), ids=str)
def test_listed_question(case):
    assert (ask(case["question"]) or [None])[0] == case["query"]


@pytest.mark.parametrize(
    "case",
    json.loads(Path(__file__).with_name("unseen_questions.json").read_text("utf-8")),
    ids=lambda case: case["question"],
)
def test_question_written_without_sight_of_the_router(case):
    """The labels give dates to the day. The router has since been fitted to these, so they measure it no longer."""
    assert case["today"] == NOW.date().isoformat()
    query, filters = ask(case["question"]) or (None, Filters())
    filters = filters._replace(since=filters.since and filters.since[:10])
    assert (query, filters) == (case["query"], Filters(**case["params"]))


@pytest.mark.parametrize("query", QUERIES)
def test_example_reaches_its_query(query):
    assert ask(QUERIES[query].example)[0] == query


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
@given(st.text() | st.lists(st.sampled_from(CASES.split()), max_size=8).map(" ".join), st.lists(st.text(), max_size=2))
def test_any_text_is_routed_or_refused(text, names):
    try:
        routed = route(text, SCENARIOS + names, PROJECTS, NOW)
    except WickedError:
        return
    if routed:
        query, filters = routed
        used = {name for name, value in filters._asdict().items() if value is not None}
        assert set(QUERIES[query].needs) <= used <= set(QUERIES[query].takes)
