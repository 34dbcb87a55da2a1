"""Chooses the query that answers a question, by keywords. A refusal beats a wrong query."""

import re
from collections.abc import Collection
from datetime import datetime

from wicked_testing.oracle import phrases as say
from wicked_testing.oracle import slang
from wicked_testing.oracle.catalogue import QUERIES, Filters
from wicked_testing.oracle.dates import NUMBER, find_window, number
from wicked_testing.oracle.matching import could_match
from wicked_testing.oracle.mentions import Mentions, is_ordinary, respell

_NO_FILTERS = Filters()
_LONGEST = 500


class _Question:
    def __init__(self, text: str, filters: Filters) -> None:
        self.text = text
        self.filters = filters
        self.is_dated = bool(filters.since or filters.until)

    def has(self, *patterns: str) -> bool:
        return all(could_match(each, self.text) and re.search(rf"\b(?:{each})\b", self.text) for each in patterns)

    def statuses(self, synonyms: dict[str, str]) -> list[str]:
        return [self.filters.status] if self.filters.status else [s for s in synonyms if self.has(synonyms[s])]

    def to(self, query: str, status: str | None = None, limit: int | None = None) -> str:
        self.filters = self.filters._replace(status=self.filters.status or status)
        if self.filters.limit is None:
            self.filters = self.filters._replace(limit=limit)
        return query

    def one_if(self, pattern: str) -> int | None:
        return 1 if self.has(pattern) else None


def route(
    question: str, scenarios: Collection[str], projects: Collection[str], now: datetime, given: Filters = _NO_FILTERS
) -> tuple[str, Filters] | None:
    """The query and its filters, or None when the question is not understood. `given` wins over the text."""
    if len(question) > _LONGEST:
        return None
    mentions = Mentions(question, scenarios, projects)
    window = find_window(respell(_plain(mentions.take_known())), now)
    if window is None:
        return None
    text, limit = _take_count(mentions.take_others(_tidy(window.rest)))
    if any(len(names) > 1 for names in mentions.named.values()):
        return None
    project, scenario = (next(iter(mentions.named[kind]), None) for kind in ("project", "scenario"))
    read = Filters(project, scenario, None, window.since, window.until, limit)
    asked = _Question(text, read._replace(**{name: v for name, v in given._asdict().items() if v is not None}))
    if not _is_ours(asked):
        return None
    # Each step gives a query, "" to refuse, or None to leave the question to the next.
    query = next((q for step in _STEPS if (q := step(asked)) is not None), "")
    used = {name for name, value in asked.filters._asdict().items() if value is not None}
    if query and set(QUERIES[query].needs) <= used <= set(QUERIES[query].takes):
        return query, asked.filters
    return None


def _plain(text: str) -> str:
    """Spells out contractions, and puts plain words for idioms and slang."""
    text = re.sub(r"\b(?:can'?t|cannot|won'?t)\b", "does not", text.replace("tl;dr", "tldr"))
    text = re.sub(r"\b(is|are|was|were|has|have|had|do|does|did|could|would|should)n'?t\b", r"\1 not", text)
    text = re.sub(r"\b(what|how|where|that|there|it|who|why|when)'?s\b", r"\1 is", text)
    for idiom, plain in slang.IDIOMS:
        text = re.sub(idiom, plain, text) if could_match(idiom, text) else text
    text = " ".join(re.sub(_whole(slang.FILLER), "", text).split())
    for plain, others in slang.SYNONYMS.items():
        text = re.sub(_whole(others), plain, text) if could_match(others, text) else text
    return text


def _whole(pattern: str) -> str:
    return rf"(?<![\w/-])(?:{pattern})(?![\w/-])"


def _is_aside(clause: str) -> bool:
    """Whether a clause is small talk: it has unknown words, and neither asks for anything nor narrows the question."""
    words = re.findall(r"[\w./-]+", clause)
    matters = (
        rf"{say.SUBJECT}|_t_|{say.FAIL}|pass\w*|{say.WHY}|{say.ACT}|{say.OUT_OF_REACH}|{say.ACTIVITY}|{say.HEALTH}|{say.SLOW}"
        rf"|{say.FLAKY}|{NUMBER}|^(?:only|just|{say.NARROWS})|\w+[-_/]\w+"
    )
    return len(words) > 1 and not all(map(is_ordinary, words)) and not re.search(rf"\b(?:{matters})\b", clause)


def _tidy(text: str) -> str:
    text = re.sub(r"'(?:s|ve|d|ll|m)\b", "", text.replace("'re", " are").replace("'d like", " would like"))
    clauses = re.split(r"[,;:.!?](?: |$)| [-\u2013\u2014]+ ", text)
    text = " ".join([clause for clause in clauses if not _is_aside(clause.strip())] or clauses)
    text = " ".join(word.strip("./-") for word in re.findall(r"[\w./-]+", text))
    return " ".join(re.sub(r"\b(?:please|pls|thanks|thank you|for me|for us|or not|by any chance)\b", "", text).split())


def _take_count(text: str) -> tuple[str, int | None]:
    text = re.sub(r"(?<=[a-z])[-_/](?=[a-z0-9])(?![sptn]_)(?<!\b_[sptn]_)", " ", text)
    text = re.sub(r"\b(which|what|that|this|any|each|every|no) one\b", r"\1 test", text).replace(
        "no test has", "nobody"
    )
    text = re.sub(r"^(?:so )?no (?=failures|errors|regressions)", "any ", text)
    # Not passing is failing; every other negation is left for the steps to mind.
    text = re.sub(r"\bnot (?:_s_ )?(?:pass\w*|green|succe\w+|work\w*)\b(?! any ?more)", _as_failure, text)
    found = re.search(
        rf"(?<!than )(?<!least )(?<!\brun )\b{NUMBER}\b(?! times| sec| min| hour| percent| in a row)", text
    )
    return (f"{text[: found.start()]}_n_{text[found.end() :]}", number(found[0])) if found else (text, None)


def _as_failure(match: re.Match[str]) -> str:
    return "failing" if match[0].endswith(("ing", "green")) else "failed"


def _is_ours(asked: _Question) -> bool:
    words = asked.text.split()
    strange = [word for word in words if not is_ordinary(word)]
    if asked.has(f"{say.ACT}|{say.OUT_OF_REACH}") or asked.has(rf"{NUMBER}|[0-9]\w*"):
        return False
    if not strange:
        return True
    # "on windows" narrows the question in a way that no filter can.
    narrows = rf"{say.NARROWS} (?:{'|'.join(map(re.escape, strange))})"
    if asked.has(narrows):
        return False
    if asked.has(say.SUBJECT):
        return len(strange) <= max(2, len(words) // 3)
    return len(strange) == 1 and len(words) > 2 and not asked.has(f"(?:{say.INTRODUCES}){re.escape(strange[0])}")


def _about_the_store(asked: _Question) -> str | None:
    store = "database|db|ledger|store|sqlite"
    if asked.has("schema|migrations?|migrated") or asked.has("version|revision", store):
        return "schema_version"
    if asked.has("rows?|records|tables?|entries", "many|counts?|number|sizes?|totals?|big|stats|per|each") or asked.has(
        store, "big|large|size|stats|statistics|much|counts?|many"
    ):
        return None if asked.has(f"{say.FAIL}|{say.PASS}|flaky|in a row") else "row_counts"
    if asked.has("how much (?:data|stuff|.*stored)") and not any(asked.filters):
        return "row_counts"
    if asked.has(say.STRATEGY):
        return "current_strategy_for_project"
    if asked.has(
        "projects?", r"last|latest|newest|recent\w*|lately|just|active|current\w*|working on"
    ) and not asked.has(
        f"runs|{say.TESTS}|verdicts?|tasks?|{say.FAIL}|flaky|{say.SUMMARY}|health\\w*|run (?:in|for|of)"
        "|activity (?:in|for|on)"
    ):
        return "most_recent_project"
    return None


def _about_tasks(asked: _Question) -> str | None:
    is_work = asked.has(say.WORK) and not asked.has(f"{say.RUNS}|{say.TESTS}|release|{say.FAIL}")
    if not is_work and not asked.has("tasks?|todos?|to dos?|backlog|tickets?|work items?|plate"):
        return None
    # "Todos" are the open tasks, unless the question gives them another status.
    statuses = asked.statuses(say.TASK_STATUSES) or asked.statuses({"open": say.TO_DO})
    if asked.has("not (?:yet |been )*started"):
        return asked.to("tasks_by_status", "open")
    if len(statuses) > 1 or asked.has(f"{say.NOT}|{say.FAIL}"):
        return ""
    return asked.to("tasks_by_status", statuses[0]) if statuses else "tasks_for_project"


def _about_trends(asked: _Question) -> str | None:
    scenario = asked.filters.scenario
    if asked.has(say.CHANGED_TO_PASS):
        return "flaky_scenarios" if asked.has(say.BY_CHANCE) and not asked.has(say.TEST_EDITED) else "changed_to_pass"
    if asked.has(say.NEVER_RUN):
        return "recent_runs" if scenario else "never_run"
    # These queries count scenarios, so they cannot keep to "the last 20 runs".
    over_runs = asked.has(f"(?:in|over|of|across) the {say.NEWEST} _n_ runs")
    if asked.has(say.FLAKY):
        opposite = asked.has(r"(?:not|never|non|least) (?:\w+ )?flak\w+|(?<!not )(?<!least )(?:stable|reliable)")
        if opposite and not scenario:
            return "suite_health" if asked.has("suite|how|^are|^is") else ""
        return "" if over_runs else "flaky_scenarios"
    if (asked.has(say.REASON) or _asks_why(asked)) and not asked.has(r"regress\w*"):
        return (
            ""
            if asked.has("never")
            else asked.to("failure_reason", limit=asked.one_if(rf"{say.NEWEST} (?:\w+ )?(?:run|failure)"))
        )
    if _is_regression(asked):
        return "" if over_runs or asked.has(r"(?:never|not) regress\w*") else "regressions"
    if asked.has(say.SLOW):
        if asked.has(f"{say.NEWEST} run"):
            return asked.to("recent_runs", limit=1)
        return "" if over_runs or asked.has(f"{say.NOT}|{say.FAIL}") else "slowest_scenarios"
    return "" if over_runs and asked.has("rate|percent\\w*") else None


def _asks_why(asked: _Question) -> bool:
    is_about_failure = asked.has(say.FAIL) or (asked.filters.scenario and not asked.has(f"{say.PASS}|skip\\w*"))
    return bool(is_about_failure) and asked.has(say.WHY) and not asked.has(say.SLOW)


def _is_regression(asked: _Question) -> bool:
    # With a date, "what broke" and "what went red" ask for every failure, even one that has since been fixed.
    if asked.is_dated and not asked.filters.scenario:
        asked = _Question(re.sub(rf"\b(?:{say.WENT_RED})\b", "broke", asked.text), asked.filters)
    return asked.has(say.REGRESSED) or (
        asked.has("broke|did (?:i|we) break") and not asked.is_dated and not asked.has(say.RUNS)
    )


def _about_one_scenario(asked: _Question) -> str | None:
    if not asked.filters.scenario or asked.filters.status:
        return None
    if asked.has(
        r"runs|executions|history|verdicts|failures|ever|never|times|often|when|rate|ratio|percent\w*|health\w*"
    ):
        return None
    if asked.is_dated or asked.filters.limit is not None:
        return None
    if asked.has(f"{say.NEWEST} (?:\\w+ )?(?:failure|(?:failed|passed|passing|successful) run)|running|skipped"):
        return None
    return "last_verdict_for_scenario" if asked.has(f"{say.OUTCOME}|last time") else None


def _about_health(asked: _Question) -> str | None:
    if asked.filters.status or asked.has(f"{say.NEWEST} (?:_n_ )?(?:test )?runs?"):
        return None
    if asked.has(say.HEALTH) and not asked.has("(?:show|list|^all) .*(?:runs|verdicts)|everything that|never"):
        return "suite_health"
    if asked.has("^did (?:the|my|our|all) (?:tests|scenarios) pass"):
        return "suite_health"  # A list of the runs that passed would hide those that did not.
    if asked.is_dated or asked.has(f"runs?|executions?|verdicts?|tasks?|{say.NOT}|when|ever"):
        return None
    is_now = asked.has(
        r"failing|red|broken|fails|passing|green|(?:is|anything) wrong|problems|(?:tests|scenarios) (?:fail|pass|ok)"
    )
    return "suite_health" if is_now or asked.has(f"{say.FAIL}", "now|currently|current|most|always") else None


def _about_runs(asked: _Question) -> str | None:
    statuses = asked.statuses(say.RUN_STATUSES)
    if "partial" in statuses and "passed" in statuses:
        statuses.remove("passed")  # "partially passed"
    one = asked.one_if(
        rf"{say.NEWEST} (?:\w+ ){{0,2}}(?:run|execution|failure|verdict|result|error|time|ran)"
        r"|last (?:pass|passed|fail|failed|succeed|succeeded|success|green)"
        r"(?! runs)|(?:ran|run|failed|passed) (?:last|most recently)"
    )
    if asked.has("few|several|handful|couple"):
        one = None
    # "Did the last run pass?" asks how it ended. The last run that passed would be a misleading answer.
    if (
        asked.has(rf"{say.NEWEST} (?:_n_ )?(?:test |_s_ )?runs?(?! (?:that|which|with|to|where))")
        and not asked.filters.status
    ):
        return asked.to("recent_runs", limit=one)
    if statuses and (len(statuses) > 1 or asked.has(say.NOT)):
        is_own_history = asked.filters.scenario or asked.has("pass\\w* (?:and|or|vs|versus) fail\\w*")
        return ("activity_since" if asked.is_dated else "recent_runs") if is_own_history else ""
    if statuses == ["failed"] and not asked.filters.status and (asked.is_dated or not asked.has(say.RUNS)):
        return asked.to("failed_runs_since", limit=one)
    if statuses:
        return asked.to("runs_by_status", statuses[0], one)
    return _without_status(asked, one)


def _without_status(asked: _Question, one: int | None) -> str | None:
    if asked.has(say.NOT):
        return ""
    if asked.has("how many (?:test )?(?:runs|projects|verdicts)|number of runs") and not any(asked.filters):
        return "row_counts"
    if asked.has(r"verdicts?|judge?ments?|rulings?|judged|reviews|reviewed|reviewer"):
        return asked.to("verdicts_since", limit=one)
    if asked.has(say.ACTIVITY) or (
        asked.is_dated and asked.has(r"summar\w+|overview|report|rundown|changed|how (?:many|did|was)")
    ):
        return "activity_since"
    if asked.has(say.HISTORY) and not asked.has("(?:can|could) (?:i|we) run|to run"):
        return asked.to("recent_runs", limit=one)
    if asked.has(say.WHAT_EXISTS) and not asked.is_dated and not asked.has("status|state|results?"):
        return "scenarios_for_project"
    if asked.has(say.SUMMARY):
        return "activity_since" if asked.is_dated else "suite_health"
    if asked.has(say.INVENTORY) and not asked.is_dated:
        # "Tests that are <unknown>" asks for some of them, and a list of all would mislead.
        picks = re.search(r"\b(?:tests|scenarios) (?:that |which )?(?:are|were|got|use|need) (\w+)", asked.text)
        return "" if picks and not is_ordinary(picks[1]) else "scenarios_for_project"
    return None


def _by_default(asked: _Question) -> str | None:
    """With no keyword to go by, a loose question about a time, a scenario or a project gets the overview of it."""
    if asked.is_dated:
        is_loose = asked.has(r"how|anything|news|test\w*|update|story|(?:we|i) (?:\w+ )?(?:do|done)|what (?:is|about)")
        return "activity_since" if is_loose and all(map(is_ordinary, asked.text.split())) else None
    if asked.filters.scenario:
        if asked.has("when|often|times"):
            return "recent_runs"
        is_loose = asked.has(r"did _s_|(?:is|was|has) _s_(?: \w+)?$|how|where|news|word|update|story|now|still|yet")
        return "last_verdict_for_scenario" if is_loose else None
    return "suite_health" if asked.has("_p_|suite", f"how|{say.PASS}|alright|solid|ready|happy") else None


_STEPS = (_about_the_store, _about_tasks, _about_trends, _about_one_scenario, _about_health, _about_runs, _by_default)
