"""Finds the scenario and the project that a question names, and leaves _s_ and _p_ in their place."""

import re
from collections.abc import Collection

from wicked_testing.oracle.catalogue import BOOTSTRAP
from wicked_testing.oracle.dates import NUMBER

# The words that questions about a ledger are made of; their regular endings count too. Any other word is a name,
# or a sign that the question is about something else.
_WORDS = """
_n_ _p_ _s_ _t_ a able abort about above according across active activity actually add after afternoon afterwards again
against agent ago ahead alive all almost alone along already alright alrighty also alter alternate altogether always am
amend among an and anew annoy another answer any anybody anyhow anymore anyone anything anyway anyways anywhere
apparently appear applicable approach approve april are around as ascend ask assertion assess assessment assign
associate at attempt attention august author automate available average await aware away awful back backlog bad base
basically be became because become been before began begin begun behave behavior behaviour behind being believe belong
below best bet better between big big-ish bigger biggest bit blame blew block blocker blow boss both bother bottleneck
brand break breakdown brief briefly bring broad broadly broke broken bug build bunch bust but by call came can cancel
cannot capture care carry case catalog catalogue catch cause certain chance change cheat check chronological ci clean
clear close code codebase colleague collect come commit complete concern concerned concerning conclude condition
confident configure confirm consistent constantly consume contain corresponding cos could count couple coz crash crazy
create culprit curious current currently cut cuz daily damage dashboard data database date day db deal december decent
decide decision define definitely definition degrade depend deploy descend describe detail determine deterministic dev
diagnose did die differ different dig digest dinner display do dodgy does doing done dormant double doubt down drag due
dump duration during each earlier easier easy eat edit either else encounter end enough entire entirely entry enumerate
error especially evaluate evaluation even evening event ever every everybody everyone everything evidence exactly
execute execution exercise exhibit exist expect expectation expensive experience explain eye fail failure fair fake
false far fare fast faster fault february feel fetch few fewer figure file filed fill finally find fine finish first
fit fix flag flake flakey flakier flakiest flakiness flaky flap flapping flight flip flipped flipping flop flow fly
folk folks follow for forget forgot formerly forth found frequent fresh friday from full fun further game gave general
genuine get gimme give given glad glance go goalpost goes gone gonna good got gotta gotten grab grand great green guess
guy had half hand handful hang happen happy hard has hate have he heads health healthy hear heard heaviest heavy held
hello help here hey hi high higher highest history hit hiya hmm hog hold holiday hols honest hope hour how howdy
however huge hung i idea identify idle if implement implementation important in incomplete inconclusive inconsistent
indeed indeterminate indicate individual info inform information instead interest intermittent into inventory is issue
it item its itself january job judge judgement judgment july june just keep kept kick kind kindly knew know known laggy
land large larger last late lately later latest launch lay learn least leave ledger left legit legitimate lengthy less
let level like list little live locate log logic long longer look loose loosen lost lot love lower lowest luck lunch
made main mainly make manager many march mark matter may maybe me mean meant meanwhile meeting mention merely merge
mess message might migrate migration mind mine minute miss mix modification modify moment monday month more morning
most mostly move much must my myself nah name near need neither never new newer newest newly news next nice night no
nobody non nondeterministic none nope nor normal not notable note nothing notice november now number observe obtain
obviously occasional occur october odd of off off-site offender often oh ok okay old older on once ones ongoing only
onto open opinion or orphan other otherwise our ours out outcome output outright outstanding over overall overnight
overview owing own pain partial particular pass past paste peek pend per percent percentage perform perhaps period pick
picture pile plain plan planning plate please pls plus plz point populate possible posture present presently pretty
previous previously print prior probably problem prod produce product production progress project proper provide pull
purely push put quality queue quick quicker quickly quite raise ran random rank rate rather ratio re read readiness
ready real really reason recall recap receive recent reckon record red refactor regarding register regress regression
relax release relevant reliability reliable remain remember remind repeated repo report repository reran rerun resolve
respective rest result retrieve retry return review reviewer revision rewrite rewritten rewrote right root rough round
row ruling run rundown runner running runtime safe said same saturday save saw say scale scare scenario schema score
sec second see seem seen september seriously set several shaky shall shape she ship shipping should show shown sick
side silly simple simply since single sit sitting situation size skim skip skipped slow slower sluggish smell snapshot
so soften sole solely solid some somebody somehow someone something sometimes somewhere soon sort sound source speak
spec specific speed sporadic spot sprint sqlite stability stable stall stand standup start stat state statistic status
stay stderr stdout step still stop stopped store story straight strange strategy stuck stuff stupid succeed success
successful successfully such sudden suite sum summarise summarize summary sunday super suppose sure suspect suspicious
swear switch swore system tab table tail take taken tamper task team tell terrible test tester text than thanks that
the their them then there these they thing think this those though thought threw through throw thrown thursday thus
tick ticket till time timeout tiny tldr to today todo together told tonight too took top total totally touch track
trend trigger trip trouble truly trust trustworthy try tuesday turn tweak twice typical ugly un unchanged unclear under
underlying understand underway unexecuted unfinished unhealthy unless unpredictable unreliable unresolved unrun
unstable unsuccessful untested until untouched unused up update upon us use useful usual vacation value various verdict
version versus very via view vs wait wanna want was watch water way we weak weaken weakened wednesday week weekend
weird well went were what whatever whats when whenever where wherever whether which whichever while who whole whose why
wide will wip wise wish with within without wonder wonky word work worry worse worst worth would wrap written wrong
wrote yeah year yep yes yesterday yet yield yo you your zero
"""
_ORDINARY = frozenset(_WORDS.split())
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("d", ""), ("ied", "y"), ("ing", ""), ("ing", "e"))
_DEGREES = (("ly", ""), ("est", ""), ("st", ""))
# The words that decide a route, and so are worth recognising when mistyped.
_KEYWORDS = """
scenario scenarios verdict verdicts regression regressions regressed strategy schema version database project failed
failing failure failures fail passed passing pass flaky flakiest slowest longest tests test tasks task blocked running
skipped errored inconclusive partial recent latest history status health healthy happened activity yesterday today
since week monday tuesday wednesday thursday friday never runs progress open suite what which show list last broken
why summary results intermittent unreliable unstable table rows count many changed executed
"""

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
    ("scenario", rf"{_WORD}(?<!iest) (?:scenarios?|tests?|runs?|verdicts?|failures?)\b"),
    ("scenario", rf"\btest {_WORD} {_OUTCOME}"),
    ("scenario", rf"^(?:why )?{_WORD} (?:status|history|passing|failing|flaky|failed|passed)$"),
)
_NEVER_A_NAME = ("it", "this", "that", "the", "my", "all", "everything", "anything", "project", "scenario")


def is_ordinary(word: str) -> bool:
    return word in _ORDINARY or all(_is_plain(part) for part in re.split(r"[-_/ ]", word) if part)


def _is_plain(word: str) -> bool:
    stems = (word.removesuffix(end) + stem for end, stem in _ENDINGS + _DEGREES if word.endswith(end))
    doubled = re.fullmatch(r"(\w+(\w))\2(?:ed|ing|er|est)", word)  # getting, bigger
    known = (word, *(stem for stem in stems if len(stem) > 1), *([doubled[1]] if doubled else []))
    return not _ORDINARY.isdisjoint(known) or bool(re.fullmatch(NUMBER, word))


def respell(text: str) -> str:
    """Mends each unknown word that is one slip of the finger away from a keyword."""

    def mend(match: re.Match[str]) -> str:
        word = match[0]
        return word if is_ordinary(word) else next((k for k in _KEYWORDS.split() if _is_slip(word, k)), word)

    return re.sub(r"(?<![\w./-])(?<!project )(?<!scenario )(?<!named )(?<!called )[a-z]{3,}(?![\w/-])", mend, text)


def _is_slip(typed: str, word: str) -> bool:
    if typed[0] != word[0] or abs(len(typed) - len(word)) > 1:
        return False
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        if typed in (head + tail[:1] + letter + tail[1:], head + letter * 2 + tail):
            return True
        # In a short word, a lost or a wrong letter too often makes another real word.
        if len(word) >= 5 and typed == head + tail:
            return True
        if len(word) >= 7 and re.fullmatch(f"{head}.{letter}?{tail}", typed):
            return True
    return False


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
