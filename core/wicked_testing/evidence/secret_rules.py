"""Finds secrets that no variable told us of: by the words before them, or by their shape."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.model.words import find_words

LONGEST_MATCH = 1 << 14

_SECRET_NAME = lazy_pattern(
    r"TOKEN(?!IZ|S(?:_|$))|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|ACCOUNT|PRIVATE)KEY|AUTHORIZATION"
    r"|(?:^|_)(?:PASS|AUTH|PAT|DSN|COOKIE|JWT|BEARER|SALT)$|_(?:KEYS?|PWD)(?:_|$)|WEBHOOK|(?:API|AUTH|ACCESS)_TOKENS",
    re.IGNORECASE,
)
_NAMES_NO_VALUE = lazy_pattern(
    r"_(?:FILE|PATH|DIR|SOCK|NAME|TYPE|ENDPOINT|TTL|TIMEOUT|LENGTH|COUNT|EXPIRES?|EXPIRY)$|TOKEN_URL$"
    r"|_(?:PREFIX|SUFFIX|BACKEND|HASHER|PROVIDER|ALGORITHM|ISSUER|AUDIENCE|FORMAT|MODE|POLICY|METHOD|SCOPES?|LIFETIME)$"
    r"|(?:^|_)(?:CACHE|PRIMARY|FOREIGN|SORT|PARTITION|PUBLIC|IDEMPOTENCY)_KEY$",
    re.IGNORECASE,
)
# What stands where a secret would: a variable, a format field, a mask, a help text's word, or a test service's default.
_STAND_IN = lazy_pattern(
    rb"\$[\w{(].*|[%{<\[(`].*|[*x.#_-]+|[A-Z_]+|(?i:true|false|none|null|nil|undefined|yes|no|required|redacted|filtered"
    rb"|password|passwd|secret|token|postgres|mysql|root|admin|guest|test|testing|example|changeme|dummy|string)",
    re.DOTALL,
)
_ONE_WORD = lazy_pattern(rb"[^\sA-Za-z]*+[A-Za-z]\S*+")
_DIGIT = lazy_pattern(rb"\d")
_DIGIT_OR_HUMP = lazy_pattern(rb"\d|[a-z][A-Z]")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NAMES_NO_VALUE.search(name)


def is_stand_in(value: bytes) -> bool:
    return bool(_STAND_IN.fullmatch(value))


def looks_random(value: bytes, shortest: int = 12) -> bool:
    """Long, in one piece, and not only words or a number."""
    if len(value) < shortest or not _ONE_WORD.fullmatch(value):
        return False
    return bool(_DIGIT.search(value)) or len(re.findall(rb"[a-z][A-Z]", value)) * 6 > len(value)


# A secret's first and end position, and the start of what shows that it is one. A log can have millions of these.
Span = tuple[int, int, int]

# Given the text as it is and a match in it, or in its lower-case copy, gives each secret's first and end position.
Reader = Callable[[bytes, re.Match[bytes]], Iterator[tuple[int, int]]]


class Rule(NamedTuple):
    # The pattern starts with plain text, which the engine finds fast. It is tried only where the word is.
    # What a last group named `sure` matches is a secret, with no call of `read`.
    word: bytes
    pattern: bytes
    read: Reader
    any_case: bool = True


def _token(data: bytes, match: re.Match[bytes]) -> Iterator[tuple[int, int]]:
    if not data[match.start() - 1 : match.start()].isalnum() and _DIGIT_OR_HUMP.search(match[0]):
        yield match.span()


def _last_group(data: bytes, match: re.Match[bytes]) -> Iterator[tuple[int, int]]:
    first, end = match.span(match.lastindex or 0)
    if not is_stand_in(data[first:end]):
        yield first, end


def _credentials(data: bytes, match: re.Match[bytes]) -> Iterator[tuple[int, int]]:
    """After a scheme's name, or alone. `Authorization: required for this call` is prose."""
    first, end = match.span("value")
    value = data[first:end]
    if not is_stand_in(value) and (looks_random(value, 8) or (match[1] and (len(value) > 11 or b"=" in value))):
        yield first, end


def _cookies(data: bytes, match: re.Match[bytes]) -> Iterator[tuple[int, int]]:
    for pair in re.compile(rb"([\w.-]++)=([^\s;,\"'\\]{8,})").finditer(data, *match.span(1)):
        if pair[1].lower() not in (b"path", b"domain", b"expires", b"max-age") and not is_stand_in(pair[2]):
            yield pair.span(2)


def _assigned(data: bytes, match: re.Match[bytes]) -> Iterator[tuple[int, int]]:
    """A value after a secret's name. Source code in a traceback has such names too, with expressions after them."""
    before = data[max(0, match.start() - 60) : match.start()]
    lead = before.rstrip(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
    typed = data[match.start() - len(before) + len(lead) : match.start(1)].decode()
    is_secret, is_password = _judge_name(typed)
    if not is_secret and not (typed.strip("-").lower() == "pwd" and lead.endswith(b";")):
        return
    first, end = match.span(match.lastindex or 0)
    value, sign, quoted = data[first:end], match[1], match.lastindex != 5
    if is_stand_in(value):
        return
    if typed.lower() == "pass" and sign != b"=":
        return  # a test's outcome
    if (
        not quoted
        and lead[-1:] in (b'"', b"'")
        and (rest := re.match(rb"[^\n'\"]{0,200}(?=['\"])", data[end : end + 201]))
    ):
        end += len(rest[0]) if sign == b"=" and typed.isupper() else 0  # as in 'NAME=two words'
    if sign.isspace():
        found = typed.startswith("--") and (quoted or looks_random(value, 6))
    elif is_password or (typed.isupper() and not sign.strip(b"=")):
        in_connection_string = sign == b"=" and bool(re.search(rb"=[^=]*[; ]$", lead)) and not lead.endswith(b", ")
        is_setting = in_connection_string or typed.isupper() or typed.startswith("--")
        found = len(value) >= (4 if is_password else 8) and (quoted or is_setting or looks_random(value, 6))
    else:
        found = looks_random(value)
    if found and data[end : end + 1] != b"(":
        yield first, end


@lru_cache(maxsize=1024)
def _judge_name(typed: str) -> tuple[bool, bool]:
    """Whether a name in any style, such as `apiKey` or `--api-key`, is a secret's, and whether it is a password's."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", typed).strip("-").replace("-", "_")
    return is_secret_name(name), bool(re.search(r"(?i)pass|pwd", name))


_VALUE = (
    rb"""(?:\\"([^"\\\n]{1,999})\\"|"((?:[^"\\\n]|\\.){1,999}+)"|'([^'\n]{1,999}+)'|([^\s"'\\;,&<>(){}]{1,4000}+))"""
)
_AFTER_NAME = rb"""[\w-]{0,30}+((?:\\?["'])?\]? {0,3}(?:=>|:=|[=:]) {0,3}+| (?!-))""" + _VALUE
_AFTER_HEADER = rb"""\\?["']?\]?(?: ?(?:=>|[:=,]) ?)(?:\[\]string\{|\[\s{0,9})?(?:b?\\?["'])?"""
_SCHEMES = rb"(?:basic|bearer|token|negotiate|ntlm|apikey|api-key|oauth|jwt|dpop|bot) "
_HAS_DIGIT_AND_LETTER = rb"(?=[a-z_-]{0,99}+\d)(?=[\d_-]{0,99}+[a-z])"
_SHAPES = {
    b"gh": rb"[pousr]_[A-Za-z0-9]{30,255}",  # GitHub
    b"github_pat_": rb"\w{30,255}",
    b"glpat-": rb"[\w.-]{20,255}",  # GitLab
    b"AKIA": rb"[A-Z0-9]{16}\b",  # AWS
    b"ASIA": rb"[A-Z0-9]{16}\b",
    b"AIza": rb"[\w-]{35}",  # Google
    b"xox": rb"[abeprs]-[\w-]{10,255}",  # Slack
    b"hooks.slack.com/": rb"[\w/]{20,255}",
    b"sk-": rb"(?=[\w-]{0,30}[A-Za-z0-9]{16})[\w-]{20,255}",  # OpenAI, Anthropic
    b"sk_": rb"(?:live|test)_[A-Za-z0-9]{16,255}",  # Stripe
    b"rk_live_": rb"[A-Za-z0-9]{16,255}",
    b"npm_": rb"[A-Za-z0-9]{36}",
    b"pypi-AgE": rb"[\w-]{50,999}",
    b"hf_": rb"[A-Za-z0-9]{30,255}",  # Hugging Face
    b"SG.": rb"[\w-]{22}\.[\w-]{43}",  # SendGrid
    b"eyJ": rb"(?<![\w-]eyJ)[\w-]{8,2000}+\.eyJ[\w-]{4,8000}+\.[\w-]{8,2000}+",  # a signed JSON Web Token
}
_NAME_WORDS = (b"pass", b"pwd", b"secret", b"token", b"credential")

RULES = (
    Rule(b"@", rb"://[^/:@\s]{0,200}+:([^/\s\"']{1,999})@", _last_group),
    Rule(
        b"authorization",
        rb"authorization%b(%b)?(?:%b(?P<sure>[\w.~+/=:-]{8,8000}+)|(?P<value>[\w.~+/=:-]{4,8000}+))"
        % (_AFTER_HEADER, _SCHEMES, _HAS_DIGIT_AND_LETTER),
        _credentials,
    ),
    Rule(b"@", rb"://([a-z0-9]{20,200}+)@", _last_group),  # a token in place of a user
    Rule(b"@tcp(", rb":(?!//)([^\s:'\"]{1,200})@tcp\(", _last_group),  # Go's MySQL driver
    Rule(b"jdbc:oracle:", rb"jdbc:oracle:\w+:\w+/([^\s@]{1,200}+)@", _last_group),
    Rule(
        b"bearer ",
        rb"bearer ()(?:%b(?P<sure>[\w.~+/=-]{16,8000}+)|(?P<value>[\w.~+/=-]{16,8000}+))" % _HAS_DIGIT_AND_LETTER,
        _credentials,
    ),
    Rule(b"cookie", rb"cookie" + _AFTER_HEADER + rb"([^\n'\"]{1,8000}+)", _cookies),
    *(Rule(word, word + rb"(?!e[ds]|ing)" + _AFTER_NAME, _assigned) for word in _NAME_WORDS),
    # Most things that are called a key are none.
    Rule(b"key", rb"key(?<!cache.key)(?=s?\W{1,6}[^\s\"',;]{8})" + _AFTER_NAME, _assigned),
    Rule(
        b"PRIVATE KEY",
        rb"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]){0,9}+"
        rb"((?s:(?!-----).){16,12000}+(?=-----END)|(?:[A-Za-z0-9+/=]{16,200}+(?:\s|\\[nr]){0,9}+){1,70}+)",
        _last_group,
        any_case=False,
    ),
    *(Rule(start, re.escape(start) + rest, _token, any_case=False) for start, rest in _SHAPES.items()),
)
# Only in a command can any word be taken for the value of a flag.
COMMAND_RULES = (
    Rule(
        b" --",
        rb" --[\w-]{0,30}(?:password|passwd|passphrase|pass|token|secret|api-?key)[ =](?!-)" + _VALUE,
        _last_group,
    ),
    Rule(b"curl", rb"""curl\b[^\n]{0,999}? (?:-u ?|--user[ =])["']?[^\s:]{1,200}:([^\s"']{1,999})""", _last_group),
    Rule(b"mysql", rb"mysql\w*\b[^\n|;&]{0,999}? -p" + _VALUE, _last_group),
    Rule(b" pass:", rb" pass:" + _VALUE, _last_group),  # openssl
    Rule(b"sshpass", rb"sshpass -p ?" + _VALUE, _last_group),
    Rule(b" login", rb"(?:docker|podman|az|oc) login\b[^\n|;&]{0,999}? -p " + _VALUE, _last_group),
    Rule(b"redis-cli", rb"redis-cli\b[^\n|;&]{0,999}? -a " + _VALUE, _last_group),
)
_SHORT = 200
_ANY_WORD = lazy_pattern(b"|".join(re.escape(rule.word.lower()) for rule in (*RULES, *COMMAND_RULES)))


def find_secrets(data: bytes, rules: Sequence[Rule]) -> Iterator[tuple[Rule, list[Span]]]:
    """Each rule that finds a secret, with all that it finds."""
    lowered = data.lower() if rules else data
    if len(data) < _SHORT and not _ANY_WORD.search(lowered):  # as with most fields of a result
        return
    present = find_words(lowered, {rule.word for rule in rules if rule.any_case})
    present |= find_words(data, {rule.word for rule in rules if not rule.any_case})
    for rule in (rule for rule in rules if rule.word in present):
        spans: list[Span] = []
        for match in _compile(rule.pattern).finditer(lowered if rule.any_case else data):
            if match.lastgroup == "sure":
                spans.append((match.start("sure"), match.end(), match.start()))
            else:
                for first, end in rule.read(data, match):
                    spans.append((first, end, match.start()))
        if spans:
            yield rule, spans


@cache
def _compile(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern)
