"""What a heading means."""

import re

from wicked_testing.model.patterns import lazy_pattern

_TAIL = r"(?: ?[:(].*| [-–—] .*)?"
_NUMBERED = r"(?:step|(?:test )?case) ?#?\d++[a-z]?(?:\.\d++)*+\b"
_KINDS = {
    "setup": rf"(?:test )?set[ -]?up(?: steps)?{_TAIL}",
    "cleanup": rf"(?:test )?(?:clean[ -]?up|tear[ -]?down)(?: ?(?:/|and|&) ?(?:cleanup|teardown)| steps)?{_TAIL}",
    "steps": rf"(?:(?:test )?steps|test cases){_TAIL}",
    "criteria": rf"(?:(?:success|acceptance|pass) criteria|expected (?:outcome|result|behaviou?r)s?){_TAIL}",
    "step": rf"{_NUMBERED}.*",
}
_KIND = lazy_pattern("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.I)
_PREFIX = lazy_pattern(rf"(?:{_NUMBERED}|\d++(?:\.\d++)*+(?=[.):] )|\d++(?:\.\d++)++(?= ))[ .):–—-]*+", re.I)
_PARENTHESIS = lazy_pattern(r"\(([^()]*+)\)$")


def _plain(title: str) -> str:
    return " ".join(title.replace("**", "").split())


def title_kind(title: str) -> str | None:
    """setup, cleanup, steps, criteria or step."""
    match = _KIND.fullmatch(_plain(title))
    return match.lastgroup if match else None


def step_name(title: str) -> str:
    title = _plain(title)
    prefix = _PREFIX.match(title)
    return (title[prefix.end() :] if prefix else title).removesuffix(":") or title


def is_numbered(title: str) -> bool:
    return bool(_PREFIX.match(_plain(title)))


def named_tools(name: str) -> tuple[str, ...]:
    match = _PARENTHESIS.search(name)
    return tuple(dict.fromkeys(re.findall(r"\w[\w.+-]*+", match[1]))) if match else ()
