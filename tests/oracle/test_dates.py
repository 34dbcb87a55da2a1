from contextlib import suppress
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wicked_testing.errors import WickedError
from wicked_testing.oracle.dates import find_window, parse_age, parse_time

NOW = datetime(2026, 4, 15, 10, 30, tzinfo=timezone(timedelta(hours=2)))  # a Wednesday


def at(day, time="22:00"):
    return f"2026-{day}T{time}:00.000Z"


TIMES = {
    "2026-04-01": "2026-04-01",
    "2026/04/01": "2026-04-01",
    "1 April 2026": "2026-04-01",
    "April 1st, 2026": "2026-04-01",
    "the 1st of apr": "2026-04-01",
    "April 1": "2026-04-01",
    "December 24": "2025-12-24",
    "25/03/2026": "2026-03-25",
    "03/25/2026": "2026-03-25",
    "March": "2026-03-01",
    "March 2025": "2025-03-01",
    "2026-02": "2026-02-01",
    "2026-04-01T09:15:00Z": at("04-01", "09:15"),
    "2026-04-01 09:15": at("04-01", "09:15"),
    "2026-04-01T09:15+02:00": at("04-01", "07:15"),
    "7d": at("04-08", "08:30"),
    "12h": at("04-14", "20:30"),
    "2w": at("04-01", "08:30"),
    "3 days ago": at("04-11"),
    "two weeks ago": at("03-31"),
    "an hour ago": at("04-15", "07:30"),
    "24 hours ago": at("04-14", "08:30"),
    "yesterday": at("04-13"),
    "yesterday at 3pm": at("04-14", "13:00"),
    " Today ": at("04-14"),
    "Monday": at("04-12"),
    "Wednesday": at("04-14"),
    "last Wednesday": at("04-07"),
    "last week": at("04-08", "08:30"),
    "this week": at("04-12"),
    "this month": at("03-31"),
    "last month": at("03-16", "08:30"),
    "now": at("04-15", "08:30"),
}


@pytest.mark.parametrize("text", TIMES)
def test_time(text):
    assert parse_time(text, NOW) == TIMES[text]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "2026-02-30",
        "2026-13-01",
        "31 April",
        "01/02/2026",
        "1/2",
        "25/03/26",
        "-3d",
        "5m",
        "9" * 30 + "d",
        "13pm",
    ],
)
def test_bad_time(text):
    with pytest.raises(WickedError) as caught:
        parse_time(text, NOW)
    assert caught.value.code == "ERR_FILTER_INVALID"


@pytest.mark.parametrize(("text", "hours"), [("90d", 2160), ("12H", 12), ("2 weeks", 336), ("1mo", 720), ("0d", 0)])
def test_age(text, hours):
    assert parse_age(text) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["", "90", "-1d", "6m", "1.5d", "yesterday", "9" * 30 + "d"])
def test_bad_age(text):
    with pytest.raises(WickedError) as caught:
        parse_age(text)
    assert caught.value.code == "ERR_FILTER_INVALID"


WINDOWS = {
    "yesterday": (at("04-13"), None),
    "in the last 14 days": (at("04-01", "08:30"), None),
    "on monday": (at("04-12"), at("04-13")),
    "on 2026-04-01": ("2026-04-01", "2026-04-02"),
    "after 2026-04-01": ("2026-04-02", None),
    "before april 3": (None, "2026-04-03"),
    "until 2026-04-03": (None, "2026-04-03"),
    "between april 1 and april 3": ("2026-04-01", "2026-04-04"),
    "from 2026-04-01 to 2026-04-03": ("2026-04-01", "2026-04-04"),
    "in march": ("2026-03-01", "2026-04-01"),
    "over the weekend": (at("04-10"), at("04-12")),
    "may i see the last 2000 runs": (None, None),
}


@pytest.mark.parametrize("text", WINDOWS)
def test_window(text):
    assert find_window(text, NOW)[1:] == WINDOWS[text]


PIECES = [
    "last ",
    "a ",
    "0",
    "1",
    "31",
    "2026",
    "9999",
    "-",
    "/",
    ":",
    " ",
    "d",
    "day",
    "may",
    " ago",
    "pm",
    "two",
    "s",
]


@settings(max_examples=300, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(WickedError):
        assert datetime.fromisoformat(parse_time(text, NOW))
    with suppress(WickedError):
        assert parse_age(text) >= timedelta(0)
