"""Reads a question as filters and terms. Every word must be one or the other, so none is ignored."""

import re
from datetime import datetime
from typing import NamedTuple

from wicked_testing.oracle.catalogue import BOOTSTRAP, Filters
from wicked_testing.oracle.dates import NUMBER, find_window, number
from wicked_testing.oracle.filters import Known
from wicked_testing.oracle.vocabulary import COMPOUNDS, LINKS, PHRASES

_LONGEST_PHRASE = max(len(phrase.split()) for phrase in PHRASES)
# A mark stands in the text for a value that has been read: _s_ for the scenario, _p_ for the project, _t_ for the
# dates, and _u_ for a name in quotes that is neither a scenario's nor a project's.
_MARKS = {"_s_": "SCENARIO", "_p_": "", "_t_": ""}
_UNKNOWN = "?"
_BEFORE_SUBJECT = r"(?:(?:why|when|since when|how|how long) )?(?:did|does|is|was|has)(?: not)?(?: the)?"
_END_OF_NAME = r"\W*$| (?:in|since|from|before|after|on|today|yesterday|this|last)\b"
_REQUEST_TO_ACT = (
    r"(?:^|[,;.!?] |\b(?:please|you|just) )"
    r"(?:run(?! history| log| count)|add|delete|remove|edit|change|weaken|loosen|break|rerun|retry"
    r"|test (?:_p_|all|every|everything))\b"
)


class UnplacedError(Exception):
    """A part of the question cannot be read."""


class ParsedQuestion(NamedTuple):
    terms: set[str]
    filters: Filters


class _Word(NamedTuple):
    text: str  # one word, or a phrase of the vocabulary
    term: str


def read_question(question: str, known: Known, now: datetime) -> ParsedQuestion:
    typed = " ".join(question.translate(str.maketrans("‘’“”", "''\"\"")).split())
    if re.search(r"\b_[sptu]_\b", typed.lower()):
        raise UnplacedError
    names = _Names(typed, known)
    window = find_window(_simplify(names.mark_known()), now)
    if window is None or re.search(_REQUEST_TO_ACT, window.rest):
        raise UnplacedError
    words = names.take_unknown(_split_words(window.rest))
    counts = [number(word.text) for word in words if word.term == "COUNT"]
    if len(counts) > 1:
        raise UnplacedError
    terms = " ".join(word.term for word in words if word.term)
    for pattern, compound in COMPOUNDS:
        terms = re.sub(rf"\b(?:{pattern})\b", compound, terms)
    filters = Filters(
        project=names.found.get("project"),
        scenario=names.found.get("scenario"),
        test=names.found.get("test"),
        since=window.since,
        until=window.until,
        limit=next(iter(counts), None),
    )
    return ParsedQuestion(set(terms.split()) - LINKS, filters)


def _simplify(text: str) -> str:
    text = re.sub(r"\b(is|are|was|were|has|have|do|does|did)n'?t\b", r"\1 not", text)
    text = re.sub(r"\b(what|how|why)'?s\b", r"\1 is", text)
    text = re.sub(r"\b(how|why|when)'d\b", r"\1 did", text)
    text = text.replace("going on", "happening")  # Or its "on" would be read as a part of a date.
    return re.sub(r"'(?:s|ve|re)\b", "", text)


def _split_words(text: str) -> list[_Word]:
    """The text's words with their terms. The longest phrase wins."""
    rest = [word.rstrip(",;:.!?") for word in text.split()]
    rest = [word for word in rest if word]
    words = []
    while rest:
        word, length = _read_word(rest)
        words.append(word)
        del rest[:length]
    return words


def _read_word(rest: list[str]) -> tuple[_Word, int]:
    for length in range(_LONGEST_PHRASE, 0, -1):
        text = " ".join(rest[:length])
        phrase = re.sub("[-_]", " ", text)
        if phrase in PHRASES:
            return _Word(text, PHRASES[phrase]), length
    if re.fullmatch(NUMBER, text):
        return _Word(text, "COUNT"), 1
    return _Word(text, _MARKS.get(text, _UNKNOWN)), 1


def _is_ordinary(text: str) -> bool:
    return all(word.term != _UNKNOWN for word in _split_words(text))


def _normalize(name: str) -> str:
    return re.sub("[-_ ]+", " ", name.lower().removesuffix(".md"))


class _Names:
    """The project, the scenario and the test that a question names."""

    def __init__(self, typed: str, known: Known) -> None:
        self.found: dict[str, str] = {}
        self._typed = typed
        self._known = known
        self._quoted = ""
        # Of names that differ only in case or punctuation, the one that was typed comes last, and wins.
        self._spellings = {
            kind: {_normalize(name): name for name in sorted(names, key=lambda name: name in typed)}
            for kind, names in (("scenario", known.scenario_names), ("project", known.projects))
        }
        for name in ("bootstrap", BOOTSTRAP):
            self._spellings["scenario"].setdefault(_normalize(name), BOOTSTRAP)

    def mark_known(self) -> str:
        """The question in lower case, with marks for known and quoted names. A name may hold a date or a keyword."""
        text = re.sub(r"(?<!\w)([\"'`])(\S.*?)\1(?!\w)", self._mark_quoted, self._typed.lower())
        plain = re.sub("[-_ ]+", " ", text)
        present = [name for names in self._spellings.values() for name in names if name.strip() and name in plain]
        for name in sorted(present, key=len, reverse=True):
            spelling = "[-_ ]+".join(map(re.escape, name.split(" ")))
            text = re.sub(rf"(?<![\w./:\[-]){spelling}(?:\.md)?(?![\w/\[-]|::|\.\w)", self._mark_unquoted, text)
        text = re.sub(
            r"\b(?:(?:scenario|test):? )?(?:named |called )?_s_(?: scenario\b| test\b(?! \w+s\b))?", "_s_", text
        )
        return re.sub(r"\b(?:project:? )?(?:named |called )?_p_(?: project\b)?", "_p_", text)

    def _mark_quoted(self, match: re.Match[str]) -> str:
        name = match[2]
        if any(_normalize(name) in names for names in self._spellings.values()):
            return self._mark(name, match)
        if name in PHRASES or re.fullmatch("[0-9/:tz.-]+", name):
            return name  # a status or a date
        if self._quoted:
            raise UnplacedError
        self._quoted = name
        return "_u_"

    def _mark_unquoted(self, match: re.Match[str]) -> str:
        """A name that is also an ordinary word, such as "status", counts only where a name would stand."""
        before, after = match.string[: match.start()], match.string[match.end() :]
        is_labelled = re.search(r"(?<!the )(?<!which )(?<!what )\b(?:project|scenario|named|called) $", before)
        is_subject = re.search(r"(?<!what )\b(?:did|does|is|was|has) $", before) and after.startswith(" ")
        if match[0] in ("project", "scenario", "all", "everything", "it"):
            is_subject = False
        is_object = re.search(r"\b(?:for|of|in) $", before) and re.match(_END_OF_NAME, after)
        is_described = before.endswith("the ") and re.match(r" (?:project|scenario|test)\b", after)
        if is_labelled or is_subject or is_object or is_described or not _is_ordinary(match[0]):
            return self._mark(match[0], match)
        return match[0]

    def _mark(self, typed: str, match: re.Match[str]) -> str:
        name = _normalize(typed)
        kinds = [kind for kind, names in self._spellings.items() if name in names]
        before, after = match.string[: match.start()], match.string[match.end() :]
        kind = kinds[0]
        if before.endswith("project ") or after.startswith(" project"):
            kind = "project"
        elif before.endswith("scenario ") or re.match(r" scenario\b", after):
            kind = "scenario"
        elif before.endswith(" in ") or re.search(r"\b(?:scenarios|tasks|strategy|suite)\b", match.string):
            kind = kinds[-1]
        self._keep(kind, self._spellings[kind].get(name, typed))
        return f"_{kind[0]}_"

    def _keep(self, kind: str, name: str) -> None:
        if self.found.setdefault(kind, name) != name:
            raise UnplacedError

    def take_unknown(self, words: list[_Word]) -> list[_Word]:
        """The words, without the unknown ones. Those must be one name, which is a test's or will be an error."""
        places = [place for place, word in enumerate(words) if word.term == _UNKNOWN]
        if not places:
            return words
        before, after = words[: places[0]], words[places[-1] + 1 :]
        name = " ".join(word.text for word in words[places[0] : places[-1] + 1])
        if name == "_u_":
            name = self._quoted
        typed = re.search(re.escape(name), self._typed, re.IGNORECASE)
        if not typed:
            raise UnplacedError
        label = ""
        if after and after[0].text in ("project", "scenario", "test"):
            label = after.pop(0).text
        elif before and before[-1].text.removeprefix("the ") in ("project", "scenario", "test"):
            label = before.pop().text.removeprefix("the ")
        self._keep(self._choose_kind(typed[0], label, before, after), typed[0])
        return before + after

    def _choose_kind(self, name: str, label: str, before: list[_Word], after: list[_Word]) -> str:
        lead = next((word.text for word in reversed(before) if word.text != "the"), "")
        opening = " ".join(word.text for word in before)
        is_subject = re.fullmatch(_BEFORE_SUBJECT, opening) and any(word.term for word in after)
        is_object = lead in ("for", "of", "in") and not any(word.term for word in after)
        is_marked = bool(self._quoted or label or re.search(r"\w_\w|::|^Test[A-Z]", name))
        if not (is_subject or is_object or is_marked):
            raise UnplacedError
        terms = {word.term for word in before + after}
        if label in ("", "test") and lead != "in" and "scenarios" not in terms and self._known.test_names:
            if is_marked or self._is_whole_test_name(name):
                return "test"
            raise UnplacedError
        if " " in name and not self._quoted:
            raise UnplacedError
        if label == "project" or (not label and (lead == "in" or terms & {"scenarios", "tasks", "strategy"})):
            return "project"
        return "scenario"

    def _is_whole_test_name(self, name: str) -> bool:
        """False when plain words are only a part of a test's name: "is production ok?" is not about such a test."""
        part = name.casefold()
        holding = [test.casefold() for test in self._known.test_names if part in test.casefold()]
        return not holding or any(part in (test, re.split("::| > ", test)[-1]) for test in holding)
