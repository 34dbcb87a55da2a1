"""Finds the scenario and the project that a question names, and leaves _s_ and _p_ in their place."""

import re
from collections.abc import Collection

from wicked_testing.oracle.catalogue import BOOTSTRAP
from wicked_testing.oracle.dates import NUMBER

# The words that questions about a ledger are made of; their regular endings count too. Any other word is a name,
# or a sign that the question is about something else.
_WORDS = """
_n_ _p_ _s_ _t_ a abort about above according across active activity actually add after afterwards again against agent
ago ahead alive all alone along already alright also alter alternate altogether always am amend among an and anew
another any anybody anyhow anymore anyone anything anyway anywhere appear applicable approach approve april are around
as ascend ask assertion assess assessment assign associate at attempt attention august author automate available
average await aware away back backlog bad base basically be became because become been before began begin begun
behavior behaviour behind being belong below best between big biggest bit blew block blocker blow both bottleneck break
breakdown brief briefly bring broke broken bug build bust but by came can cancel cannot capture care carry case catalog
catalogue catch cause change cheat check chronological ci clean clear close code codebase collect come commit complete
concern concerned concerning conclude condition confident configure confirm consistent consume contain corresponding
could count couple crash create culprit curious current currently daily damage dashboard data database date day db
december decide decision define definition degrade deploy descend describe detail determine deterministic diagnose did
die differ different digest display do dodgy does done dormant down drag due dump duration during each earlier eat edit
either else encounter end enough entire entry enumerate error evaluate evaluation even event ever every everything
evidence exactly execute execution exercise exhibit exist expect expectation expensive experience explain fail failure
fake false far fare fast fault february fetch few figure file find fine finish first fix flag flake flakey flakiest
flakiness flaky flap flapping flight flip flipped flipping flop fly follow for formerly forth found frequent fresh
friday from full further game gave genuine get gimme give given glance go goalpost gone good got gotta gotten grab
green had half hand hang happen happy has have he health healthy heaviest heavy held hello help here hey hi high
highest history hit hmm hog hold hour how however hung i idea identify idle if implement implementation in incomplete
inconclusive inconsistent indeed indeterminate indicate individual info inform information instead intermittent into
inventory is issue it item its itself january job judge judgement judgment july june just keep kept kick kind kindly
know known laggy large last late lately later latest launch least ledger left legit legitimate lengthy less let level
like list little live locate log logic long look loose loosen lot lowest luck made main make many march mark matter may
maybe me mean merely merge message might migrate migration mind mine miss mix modification modify moment monday month
more morning most move much must my myself name near need neither never new newest newly next no nobody non
nondeterministic none nor not note nothing november now number observe obtain occasional occur october of off offender
often oh ok okay old on once ongoing only onto open or orphan other our ours out outcome output outright outstanding
over overall overview owing own partial particular pass past pend per percent percentage perform period picture plan
planning plate please pls plz point populate possible posture present presently pretty previous previously print prior
problem produce product production progress project provide pull purely put quality queue quick quite raise ran random
rank rate rather ratio re read readiness ready real really reason recap receive recent record red regarding register
regress regression relax release relevant reliability reliable remain remind repeated repo report repository reran
rerun resolve respective result retrieve retry return review reviewer revision rewrite rewritten rewrote right root
round row ruling run rundown running runtime safe said same saturday save saw say scenario schema score see seem seen
september set several shaky shall shape she ship shipping should show shown simply since single sit sitting situation
size skip skipped slow sluggish snapshot so soften sole solely solid some somebody someone something sometimes soon
sort source speak spec specific speed sporadic sqlite stability stable stall stand standup start stat state statistic
status stay stderr stdout step still stop stopped store strategy stuck stuff succeed success successful successfully
such sudden suite summarise summarize summary sunday sure suspect suspicious switch system table take taken tamper task
tell test text than thanks that the their them then there these they thing think this those though threw through throw
thrown thursday thus ticket till time timeout tldr to today todo together told too took top total touch track trend
trigger trouble truly trust trustworthy try tuesday turn tweak twice un unchanged unclear under underlying understand
underway unexecuted unfinished unhealthy unpredictable unreliable unresolved unrun unstable unsuccessful untested until
untouched unused up update upon us use usual verdict version versus very via view vs wait wanna want was water way we
weak weaken wednesday week well went were what whatever whats when where whether which while who whole whose why will
wip wise with within without wonder wonky work worry worse worst would written wrong wrote year yesterday yet yield yo
you your zero
"""
_ORDINARY = frozenset(_WORDS.split())
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("d", ""), ("ied", "y"), ("ing", ""), ("ing", "e"))
_DEGREES = (("ly", ""), ("er", ""), ("est", ""), ("st", ""))

_WORD = r"(?<![\w./-])(?P<name>\w(?:[\w./-]*\w)?)(?![\w/-])"
_OUTCOME = (
    r"(?:(?:still|ever|last|been|not|never|currently|so|always|keep|start|stop|go|get) )*"
    r"(?:pass|fail|flak|green|red\b|broke|break|regress|succe|work|ok\b|slow|stable|take|run\b|ran\b"
    r"|error|doing|health)"
)
# Where a word stands as a name, and what it then names.
_PLACES = (
    ("project", rf"(?<!which )(?<!what )\bproject:? (?:named |called )?{_WORD}"),
    ("scenario", rf"(?<!which )(?<!what )\b(?:scenario:?|(?:scenario|test) (?:named|called)) {_WORD}"),
    ("project", rf"\bthe {_WORD} project\b"),
    ("scenario", rf"\bthe {_WORD} (?:scenario|test)\b"),
    ("", rf"\b(?:did|does|is|was|has) {_WORD} {_OUTCOME}"),
    ("", rf"\b(?:for|of) {_WORD}(?= ?$| _t_| (?:in|for) (?:project )?_p_)"),
    ("project", rf"\bin {_WORD}(?= ?$| _t_)"),
)
# These are too loose to turn an ordinary word into a name.
_STRANGERS_PLACES = (
    ("", r"(?<![\w./-])(?P<name>\w+(?:[-_/]\w+)+(?:\.\w+)?)"),
    ("scenario", rf"{_WORD} (?:scenarios?|tests?|runs?|verdicts?|failures?)\b"),
    ("scenario", rf"\btest {_WORD} {_OUTCOME}"),
    ("scenario", rf"^(?:why )?{_WORD} (?:status|history|passing|failing|flaky|failed|passed)$"),
)
_NEVER_A_NAME = ("it", "this", "that", "the", "my", "all", "everything", "anything", "project", "scenario")


def is_ordinary(word: str) -> bool:
    return word in _ORDINARY or all(_is_plain(part) for part in re.split(r"[-_/ ]", word) if part)


def _is_plain(word: str) -> bool:
    stems = (word.removesuffix(end) + stem for end, stem in _ENDINGS + _DEGREES if word.endswith(end))
    return word in _ORDINARY or any(len(s) > 1 and s in _ORDINARY for s in stems) or bool(re.fullmatch(NUMBER, word))


class Mentions:
    """Names are taken in two rounds, because dates come between: a known name may hold one, and none is a name."""

    def __init__(self, question: str, scenarios: Collection[str], projects: Collection[str]) -> None:
        self._typed = " ".join(question.translate(str.maketrans("‘’“”", "''\"\"")).split())
        self._known = {"scenario": _by_lower(scenarios, self._typed), "project": _by_lower(projects, self._typed)}
        self._known["scenario"].setdefault("bootstrap", BOOTSTRAP)
        self._known["scenario"].setdefault(BOOTSTRAP, BOOTSTRAP)
        self.named: dict[str, set[str]] = {"scenario": set(), "project": set()}

    def take_known(self) -> str:
        text = re.sub(r"(?<!\w)([\"'`])(\S.*?)\1(?!\w)", self._quoted, self._typed.lower())
        text = re.sub(r"^search (?=for\b)", "look ", text)
        for name in sorted({*self._known["scenario"], *self._known["project"]}, key=lambda name: (-len(name), name)):
            parts = [part for part in re.split("[-_ ]", name) if part]
            if not parts or not all(part in text for part in parts):
                continue  # Saves compiling a pattern for each of thousands of names.
            spelling = "[-_ ]+".join(map(re.escape, parts))
            pattern = rf"(?<![\w-])(?:{re.escape(name)}|{spelling})(?:\.md)?(?![\w-])"
            for match in reversed(list(re.finditer(pattern, text))):
                if not is_ordinary(match[0]) or re.search("[-_]", match[0]) or _stands_as_name(match):
                    text = text[: match.start()] + self._take(name, match) + text[match.end() :]
        return text

    def take_others(self, text: str) -> str:
        """Unknown names, and known ones that are also ordinary words, by where they stand."""
        for kind, pattern in _PLACES + _STRANGERS_PLACES:
            for match in reversed(list(re.finditer(pattern, text))):
                word = match["name"]
                if not is_ordinary(word) or ((kind, pattern) in _PLACES and self._is_meant(word, kind, match)):
                    name = self._take(word, match, kind)
                    text = text[: match.start("name")] + name + text[match.end("name") :]
        text = re.sub(
            r"\b(?:the )?(?:(?:test )?scenario:? |test )?(?:named |called )?_s_(?: scenario| test)?\b", "_s_", text
        )
        return re.sub(r"\b(?:the )?(?:project:? )?(?:named |called )?_p_(?: project)?\b", "_p_", text)

    def _is_meant(self, word: str, kind: str, match: re.Match[str]) -> bool:
        if not any(word in self._known[each] for each in ([kind] if kind else self._known)):
            return False
        if match[0].startswith(("project", "scenario")):  # but not "the project status"
            return not re.search(r"(?<!for )(?<!in )\b(?:the|my|our) $", match.string[: match.start()])
        return word not in _NEVER_A_NAME or (word == "project" and match[0].startswith("for"))

    def _quoted(self, match: re.Match[str]) -> str:
        word = match[2]
        is_known = any(word in names for names in self._known.values())
        is_labelled = re.search(r"\b(?:project|scenario|for|did) $", match.string[: match.start()])
        if not is_known and not is_labelled and (is_ordinary(word) or re.fullmatch("[0-9/:tz.-]+", word)):
            return word  # a status or a date
        spellings = (word, word.replace(" ", "-"), word.replace(" ", "_"))
        return self._take(next((s for s in spellings for names in self._known.values() if s in names), word), match)

    def _take(self, word: str, match: re.Match[str], kind: str = "") -> str:
        kinds = [each for each, names in self._known.items() if word in names]
        before, after = match.string[: match.start()], match.string[match.end() :]
        for label in self._known:
            if not kind and re.search(rf"(?<!which )(?<!what )\b{label}:? (?:named |called )?$", before):
                kind = label
        if len(kinds) == 1 and not kind:
            kind = kinds[0]
        kind = kind or self._guess(before, after)
        typed = re.search(re.escape(word), self._typed, re.IGNORECASE)
        self.named[kind].add(self._known[kind].get(word) or (typed[0] if typed else word))
        return f"_{kind[0]}_"

    def _guess(self, before: str, after: str) -> str:
        if label := re.match(r" (project|scenario)\b", after):
            return label[1]
        many = r"\b(?:scenarios|tests|tasks?|strategy|plan|suite|health|healthy)\b"
        return "project" if before.endswith(" in ") or re.search(many, before + after) else "scenario"


def _stands_as_name(match: re.Match[str]) -> bool:
    """Whether ordinary words such as "health check" are the subject or the object here."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    is_subject = re.search(r"\b(?:did|does|is|was|has)(?: the)? $", before) and re.match(f" {_OUTCOME}", after)
    return " " in match[0] and bool(is_subject or re.search(r"\b(?:for|of|scenario|project) $", before))


def _by_lower(names: Collection[str], typed: str) -> dict[str, str]:
    # Of names that differ only in case, the one that was typed wins.
    return {name.lower(): name for name in sorted(names, key=lambda name: (name in typed, name))}
