"""Reads dates and lengths of time, from a flag or from inside a question."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.model.clock import timestamp

_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_NUMBERS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90, "hundred": 100, "dozen": 12}
NUMBER = rf"(?:[0-9]+|{'|'.join(_NUMBERS)})"
_ROUGHLY = {"a": 1, "an": 1, "couple": 2, "few": 3, "several": 5}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_DAY = timedelta(days=1)
# By how a unit's name begins. A bare "m" is left out: it could be minutes or months.
_SECONDS = {"s": 1, "mi": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "f": 14 * 86400}
_SECONDS |= {"mo": 30 * 86400, "q": 90 * 86400, "y": 365 * 86400}

_UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|wk|fortnight|month|quarter|year|yr)s?"
_LENGTH = rf"(?:[0-9]+ ?(?:mo|[shdwy])|(?:{NUMBER} ?|(?:a )?(?:couple(?: of)?|few|several) |an? ){_UNIT})"
_MONTH = (
    r"(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
)
_NTH = r"[0-9]{1,2}(?:st|nd|rd|th)?"
_CLOCK = r"(?:[0-9]{1,2}(?::[0-9]{2})? ?[ap]m|[0-9]{1,2}:[0-9]{2}|noon|midnight)"
_ISO_TIME = r"[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:z|[+-][0-9:]{2,5})?"
_MOMENT = (
    rf"{_ISO_TIME}|[0-9]{{1,4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,4}}|[0-9]{{4}}-[0-9]{{2}}|[0-9]{{1,2}}/[0-9]{{1,2}}"
    rf"|(?:{_NTH} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_NTH})?)(?:,? [0-9]{{4}})?"
    rf"|(?:last|past|previous) (?:{_LENGTH}|{_UNIT})|{_LENGTH}(?: ago)?"
    r"|(?:(?:start|beginning) of (?:the|this)|this|current) (?:week|month|quarter|year)"
    r"|this (?:morning|afternoon|evening)|tonight|last night|overnight|(?:last |this )?weekend"
    r"|(?:(?:day before )?yesterday|today|(?:last |this )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    rf"|mon|tues?|wed|thu(?:rs)?|fri))(?: morning| afternoon| evening| night| (?:at )?{_CLOCK})?"
    rf"|{_CLOCK}(?: today| yesterday)?|(?:19|20)[0-9]{{2}}"
)
_LEAD = "since|from|after|between|starting|before|prior to|until|till|up to|through|to|and|on|in|during|over|for|within"
# In "can we ship on Friday?" the date is when something will be done, and says nothing of which runs count.
_PLANNED = (
    r"(\b(?:to|(?:can|could|should|shall) (?:we|i)|(?:we|i) (?:can|could|should)) (?:\w+ly |still )?"
    r"(?:ship|release|deploy|merge|publish|launch|push|go live)(?: it| this| _p_)?(?: to prod\w*)?"
    r"|\b(?:ready|good|safe|ok|okay) for (?:the |a |our )?(?:release|launch|deploy\w*))"
    rf" (?:(?:on|by|before|in|at|later|over) )?(?:the )?(?:{_MOMENT}|tomorrow|next \w+)(?![\w/-])"
)


class Window(NamedTuple):
    rest: str  # the question, with _t_ where the dates were
    since: str | None
    until: str | None


class _Span(NamedTuple):
    start: str
    end: str | None = None  # exclusive; None for an instant, or for a stretch that reaches now


def number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)


def parse_age(text: str) -> timedelta:
    typed = " ".join(text.lower().split())
    try:
        if re.fullmatch(_LENGTH, typed):
            return _length(typed)
    except (ValueError, OverflowError):
        pass
    raise WickedError("ERR_FILTER_INVALID", f"{text!r} is not an age.", "Give a number and a unit: 12h, 90d, 2w, 6mo.")


def parse_time(text: str, now: datetime) -> str:
    typed = " ".join(text.lower().split()).removeprefix("the ")
    if typed == "now":
        return timestamp(now)
    if not re.fullmatch(_MOMENT, typed):
        raise _invalid(f"{text!r} is not a date.")
    return _span(typed, now).start


def find_window(text: str, now: datetime) -> Window | None:
    """The stretch of time that a lower-case question is about. None when it names two, as a comparison does."""
    text = re.sub(_PLANNED, r"\1", text)
    pattern = rf"(?<![\w/.-])(?:({_LEAD}) )?(?:the )?({_MOMENT})(?:'?s)?(?![\w/-]|\.\w)"
    found = [match for match in re.finditer(pattern, text) if _is_date(match, text)]
    since = until = None
    if len(found) == 1:
        since, until = _bounds(found[0][1], found[0][2], now)
    elif found:
        first, last = found[0], found[-1]
        closes = last[1] in ("before", "prior to", "until", "till", "up to", "through", "to")
        if len(found) > 2 or not (closes or (first[1], last[1]) == ("between", "and")):
            return None
        since = _bounds(first[1], first[2], now)[0]
        until = _bounds("through" if last[1] == "and" else last[1], last[2], now)[1]
        if since is None:
            return None
    for match in reversed(found):
        text = f"{text[: match.start()]}_t_{text[match.end() :]}"
    return Window(re.sub(r"_t_ (?:(?:and|to|until) (?:now|_t_)|_t_|onwards?)", "_t_", text), since, until)


def _is_date(match: re.Match[str], text: str) -> bool:
    lead, moment = match.groups()
    if moment == "may" or moment.isdigit():  # "may I see", "the last 2000 runs"
        return lead is not None and not re.match(r" (?:runs|rows|tests|verdicts)", text[match.end() :])
    # In "slower than 5 minutes" a length is no date.
    return not re.fullmatch(_LENGTH, moment) or lead in ("since", "in", "within", "for", "from")


def _bounds(lead: str | None, moment: str, now: datetime) -> tuple[str | None, str | None]:
    start, end = _span(moment, now)
    if lead in ("before", "prior to", "until", "till"):
        return None, start
    if lead in ("up to", "through", "to"):
        return None, end or (timestamp(now) if re.match("this|current|last|past", moment) else start)
    if lead == "after":
        return end or start, None
    is_open = lead in ("since", "from", "starting", "between") or (lead != "on" and moment.startswith(("yest", "tod")))
    return start, None if is_open else end


def _invalid(cause: str) -> WickedError:
    return WickedError("ERR_FILTER_INVALID", cause, "Write it like 2026-04-01, 1 April 2026, yesterday, Monday or 7d.")


def _span(moment: str, now: datetime) -> _Span:
    try:
        if re.fullmatch(_ISO_TIME, moment):
            exact = datetime.fromisoformat(moment.upper())
            return _Span(timestamp(exact if exact.tzinfo else exact.replace(tzinfo=UTC)))
        if re.fullmatch(r"[0-9/.-]+", moment) or re.search(rf"\b{_MONTH}\b", moment):
            return _Span(*(day.isoformat() for day in _calendar(moment, now.date())))
        start, end = _relative(moment, now)
        return _Span(timestamp(start), timestamp(end) if end else None)
    except (ValueError, OverflowError):
        raise _invalid(f"There is no such date as {moment!r}.") from None


def _calendar(moment: str, today: date) -> tuple[date, date]:
    digits = re.findall("[0-9]+", moment)
    years = [int(part) for part in digits if len(part) == 4]
    parts = [int(part) for part in digits if len(part) != 4]
    if name := re.search(_MONTH, moment):
        parts.insert(0, _MONTHS.index(name[0][:3]) + 1)
    elif len(digits[0]) != 4:
        if len(years) != 1 or (max(parts) <= 12 and parts[0] != parts[1]):
            raise _invalid(f"{moment!r} is ambiguous: the day, month and year could be in another order.")
        parts.sort()
    if len(years) > 1:
        raise ValueError(moment)
    if not parts:
        return date(years[0], 1, 1), date(years[0] + 1, 1, 1)
    month, day = (*parts, 1)[:2]
    # The ledger holds only the past, so a date without a year is the latest that has come.
    year = years[0] if years else today.year - ((month, day) > (today.month, today.day))
    start = date(year, month, day)
    return start, start + _DAY if len(parts) > 1 else (start + 31 * _DAY).replace(day=1)


def _relative(moment: str, now: datetime) -> tuple[datetime, datetime | None]:
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if clock := re.search(_CLOCK, moment):
        return _day(moment.replace(clock[0], ""), midnight).replace(**_clock(clock[0]), tzinfo=now.tzinfo), None
    if moment in ("last night", "overnight"):
        return midnight - timedelta(hours=6), None
    if moment.endswith("weekend"):
        saturday = _day("last sat" if moment.startswith("last") else "sat", midnight)
        return saturday, saturday + 2 * _DAY
    if period := re.fullmatch(r".*(?:this|the|current) (week|month|quarter|year)", moment):
        month = {"year": 1, "quarter": now.month - (now.month - 1) % 3}.get(period[1], now.month)
        return _day("mon", midnight) if period[1] == "week" else midnight.replace(month=month, day=1), None
    if back := re.fullmatch(rf"(?:last |past |previous )?({_LENGTH}|{_UNIT})( ago)?", moment):
        length = _length(back[1])
        if back[2] and re.search(r"(?:[0-9 ]d|days?)$", back[1]):
            return midnight - length, midnight - length + _DAY
        return (midnight if back[2] and not re.search(r"[0-9 ](?:h|mi|s)", back[1]) else now) - length, None
    day = _day(moment, midnight)
    return day, day + _DAY


def _day(words: str, midnight: datetime) -> datetime:
    if "yesterday" in words:
        return midnight - (2 if "before" in words else 1) * _DAY
    if name := re.search(rf"\b(?:{'|'.join(_WEEKDAYS)})", words):
        back = (midnight.weekday() - _WEEKDAYS.index(name[0])) % 7
        return midnight - (back or (7 if words.startswith("last") else 0)) * _DAY
    return midnight


def _clock(text: str) -> dict[str, int]:
    hour, minute = (*map(int, re.findall("[0-9]+", text)), 0, 0)[:2]
    if text.endswith(("am", "pm")):
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    return {"hour": 12 if text == "noon" else hour, "minute": minute}


def _length(text: str) -> timedelta:
    words = re.findall("[0-9]+|[a-z]+", re.sub(rf"(?<=[a-z])({_UNIT})$", r" \1", text))
    *counts, unit = (word for word in words if word != "of")
    count = (_ROUGHLY.get(counts[-1]) or number(counts[-1])) if counts else 1
    return timedelta(seconds=count * (_SECONDS.get(unit[:2]) or _SECONDS[unit[0]]))
