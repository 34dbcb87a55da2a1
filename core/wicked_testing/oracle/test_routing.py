"""Sends a question about single tests to a query about them.

The router still reads the dates, the count and the scenario, and refuses what is no question. It is given a plain word
in place of what it does not know: a test's name, or "skipped", "new" and "gone".
"""

import re
from datetime import datetime

from wicked_testing.ledger.records import RUN_STATUSES, TASK_STATUSES
from wicked_testing.oracle.catalogue import BOOTSTRAP, Filters
from wicked_testing.oracle.filters import Known
from wicked_testing.oracle.router import route

Routed = tuple[str, Filters] | None

_TESTS = r"(?i)\b(?:tests|specs|test cases?|(?:which|what|any|slowest|flakiest) test(?! (?:run|suite|plan|strateg)))\b"
_FAILING = r"(?i)\b(?:fail\w*|red|broken?|not pass\w*)\b"
_OTHER_TOPIC = r"(?i)\b(?:fail\w*|red|broken?|pass\w*|green|slow\w*|flak\w+|runs?|never|assertions?)\b"
_LISTS = {
    "skipped_tests": r"(?i)\b(?:skipped|skipping|ignored|disabled|xfail\w*)\b",
    "new_tests": r"(?i)\b(?:(?:new|newest)(?= tests?\b)|(?<=are )new|added|appeared|(?<=we )add|(?<=i )add)\b",
    "gone_tests": r"(?i)\b(?:gone|disappear\w*|vanish\w*|removed|deleted|dropped|missing|went away)\b",
}
_SAME_QUESTION = {"flaky_scenarios": "flaky_tests", "slowest_scenarios": "slowest_tests"}
# These would list scenarios or runs where tests were asked for.
_NO_ANSWER = ("scenarios_for_project", "never_run", "runs_by_status")

_STAND_IN = "zz-named-test"
_BEFORE_OUTCOME = r"(?: (?:start\w*|beg[aiu]n|ever|last|first|still|been|keep|stop\w*|to|not|so|go|pass or))+$"
# Where a name may stand, the surest first.
_PLACES = (
    r"(?<!\w)(?P<all>(?P<quote>[\"'`])(?P<name>\S.*?)(?P=quote))(?!\w)",
    r"(?i)^(?:[\w ]*?\b(?:why|when|often|long) )?(?:did|does|is|was|has) (?P<all>(?P<name>.+))"
    r" (?:pass|fail|flak|break|broke|green|red\b|skipped|slow|take\b)",
    r"(?i)\bhistory (?:of|for) (?P<all>(?P<name>.+?))(?: (?:since|this|last|in the (?:last|past)) [\w -]+| today)?\??$",
    r"(?<!\S)(?P<all>(?P<name>[\w./-]*(?:\w_\w|::|(?<![a-zA-Z])Test[A-Z])[^\s\[?,']*(?:\[.*\])?))",
)
_NO_NAME = (
    r"(?i)\b(?:tests|suite|runs?|(?:every|any|some)(?:thing|one|body)|things|stuff|it|that|this|ci|build|project|code|we|i|there)\b"
    r"|^(?:the |a |any |my |our )?(?:all|test|last|latest)$|^[0-9/:tz.-]+$"
)


def route_question(question: str, known: Known, now: datetime, given: Filters) -> Routed:
    """As `route`. Where no run has named its tests, a test is a scenario."""
    question = " ".join(question.split())
    if given.test:
        return _about_one_test(question, given.test, known, now, given)
    routed = route(question, known.scenario_names, known.projects, now, given)
    if re.search(r"(?i)\bscenarios?\b", question) or len(question) > 500:
        return routed
    if found := _find_test(question, known):
        name, rest = found
        return _about_one_test(rest, name, known, now, given)
    scenario = routed[1].scenario if routed and not given.scenario else None
    if scenario and not _is_known(scenario, known) and known.test_names:
        return _about_one_test(question.replace(scenario, _STAND_IN), scenario, known, now, given)
    if not re.search(_TESTS, question):
        return routed
    for query, words in _LISTS.items():
        if re.search(words, question) and not re.search(_OTHER_TOPIC, question):
            if query == "skipped_tests" and routed and not known.test_names:
                return routed
            plain = route(re.sub(words, "flaky", question), known.scenario_names, known.projects, now, given)
            return (query, plain[1]) if plain and plain[0] == "flaky_scenarios" else None
    return _about_tests(question, *routed) if routed and known.test_names else routed


def says_tests(question: str) -> bool:
    return bool(re.search(_TESTS, question)) and not re.search(r"(?i)\bscenarios?\b", question)


def _about_tests(question: str, query: str, filters: Filters) -> Routed:
    if query in _SAME_QUESTION:
        return _SAME_QUESTION[query], filters
    if filters.status == "skipped":
        return "skipped_tests", filters._replace(status=None)
    asks_what_fails = query in ("suite_health", "last_verdict_for_scenario") and re.search(_FAILING, question)
    if asks_what_fails or query in ("failed_runs_since", "regressions") or filters.status == "failed":
        return "failing_tests", filters._replace(status=None)
    return None if query in _NO_ANSWER else (query, filters)


def _about_one_test(question: str, name: str, known: Known, now: datetime, given: Filters) -> Routed:
    scenario = given.scenario
    for each in known.scenario_names:
        if f" in {each}" in question:
            question, found = re.subn(rf" in {re.escape(each)}(?![\w-])", "", question)
            scenario = scenario or (each if found else None)
    plain = route(question, [_STAND_IN], known.projects, now, given._replace(scenario=_STAND_IN, test=None))
    if not plain:
        return None
    query = "flaky_tests" if plain[0] == "flaky_scenarios" else "test_history"
    # The router's limit of 1 is for "the last failure", which need not be the last row here.
    limit = given.limit or (None if plain[1].limit == 1 else plain[1].limit)
    return query, plain[1]._replace(scenario=scenario, status=given.status, limit=limit, test=name)


def _find_test(question: str, known: Known) -> tuple[str, str] | None:
    """What stands as a test's name, whether or not there is such a test, and the question with a stand-in for it."""
    for place in _PLACES:
        match = re.search(place, question)
        if not match or _is_known(match["name"], known):
            continue
        start, end = match.span("all")
        name = match["name"]
        if "quote" not in match.groupdict() and name not in known.test_names:
            name = re.sub(_BEFORE_OUTCOME, "", name)
            end = start + len(name)
            name = re.sub(r"^(?:the )?test (?=\S)|^the (?=.+ test$)|(?<=\S) test$", "", name).rstrip(".")
        if _could_be_test(name, known):
            return name, question[:start] + _STAND_IN + question[end:]
    return None


def _could_be_test(name: str, known: Known) -> bool:
    if _is_known(name.removeprefix("the "), known) or not known.test_names:
        return False
    if name in known.test_names:
        return True
    if name.lower() in (*RUN_STATUSES, *TASK_STATUSES) or re.search(_NO_NAME, name):
        # "adds it up" is a name although it has "it".
        return name.count(" ") > 1 and any(name in each for each in known.test_names)
    return not any(_is_known(word, known) for word in re.findall(r"[^\s,]+", name))


def _is_known(name: str, known: Known) -> bool:
    """Whether it is a scenario's name or a project's, which win over a test's."""
    names = (*known.scenario_names, *known.projects, "bootstrap", BOOTSTRAP)
    return _spelling(name) in map(_spelling, names)


def _spelling(name: str) -> str:
    return name.lower().removesuffix(".md").replace("_", "-").replace(" ", "-")
