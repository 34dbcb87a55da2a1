"""Compares one catalog with its source. Each fault is (measure, message)."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError

from wicked_testing_specialists.localization.catalogs import Entry
from wicked_testing_specialists.localization.syntax import Syntax

Fault = tuple[str, str]
_PLURAL_KEY = re.compile(r"(.+[_.])(zero|one|two|few|many|other)")
_COUNT = re.compile(r"\W*(?:count|counter|n|num|number)\W*[sd]?|%.*d")


class Compared(NamedTuple):
    key: str
    line: int | None
    faults: list[Fault]
    keys: tuple[str, ...]  # those of the translation that it accounts for


@cache
def categories(locale: str, ordinal: bool = False) -> dict[str, set[int]]:
    """CLDR's plural categories, with the everyday whole numbers in each. Empty for an unknown language."""
    for name in (locale, locale.partition("_")[0]):
        try:
            known = Locale.parse(name)
        except (ValueError, UnknownLocaleError):
            continue
        rule, found = known.ordinal_form if ordinal else known.plural_form, dict[str, set[int]]()
        for number in range(200):
            found.setdefault(rule(number), set()).add(number)
        return found
    return {}


def compare_bilingual(source: dict[str, Entry], target: dict[str, Entry], locale: str) -> Iterator[Compared]:
    for key, original in source.items():
        # Where the ids are symbolic, the source locale's own translation is the text to compare with.
        worded = source is not target and original.texts and all(original.texts)
        sources, entry = original.texts if worded else original.sources, target.get(key)
        if not "".join(sources).strip():
            continue
        faults = list(_faults(sources, entry, locale))
        if entry and not faults and len(entry.sources) != len(original.sources):
            faults.append(("plural_mismatches", "has plural forms in only one of the source and the translation"))
        elif entry and not faults and " ".join(entry.sources).split() != " ".join(original.sources).split():
            faults.append(("fuzzy", "was translated from another source text"))
        yield Compared(key, entry.line if entry else None, faults, (key,))


def compare_json(source: dict[str, Entry], target: dict[str, Entry], locale: str) -> Iterator[Compared]:
    plurals = _plurals(source)
    for key, original in source.items():
        found = _PLURAL_KEY.fullmatch(key)
        if found and found[1] in plurals:
            if found[2] == "other":
                yield _plural(found[1], source, target, locale)
        elif original.texts[0].strip():
            entry = target.get(key)
            yield Compared(key, entry.line if entry else None, list(_faults(original.texts, entry, locale)), (key,))


def _forms(stem: str, entries: dict[str, Entry]) -> dict[str, Entry]:
    names = ("zero", "one", "two", "few", "many", "other")
    return {name: entries[stem + name] for name in names if stem + name in entries}


def _plurals(source: dict[str, Entry]) -> set[str]:
    """gender_other is no plural: it has neither a `one` beside it nor a count."""
    stems = (found[1] for key in source if (found := _PLURAL_KEY.fullmatch(key)) and found[2] == "other")
    return {s for s in stems if f"{s}one" in source or re.search(r"\{\s*count\b", source[f"{s}other"].texts[0])}


def _plural(stem: str, source: dict[str, Entry], target: dict[str, Entry], locale: str) -> Compared:
    forms, sources = _forms(stem, target), tuple(entry.texts[0] for entry in _forms(stem, source).values())
    line = next((entry.line for entry in forms.values()), None)
    entry = Entry(tuple(form.texts[0] for form in forms.values()), line) if forms else None
    faults = list(_faults(sources, entry, locale))
    if forms and (lacking := sorted(categories(locale, stem.endswith("_ordinal_")).keys() - forms.keys())):
        faults.append(("plural_mismatches", f"lacks the plural forms {', '.join(lacking)}"))
    return Compared(stem[:-1], line, faults, tuple(stem + name for name in forms))


def _faults(sources: tuple[str, ...], entry: Entry | None, locale: str) -> Iterator[Fault]:
    if not entry or not entry.texts:
        yield "missing", "is missing"
    elif not "".join(entry.texts).strip():
        yield "empty", "is empty"
    elif entry.fuzzy:
        yield "fuzzy", "is marked as fuzzy or as needing work"
    elif not all(text.strip() for text in entry.texts):
        yield "plural_mismatches", "has a plural form that is empty or absent"
    else:
        originals, forms = ([Syntax(text, entry.printf) for text in texts] for texts in (sources, entry.texts))
        if wrong := _placeholders(originals, forms):
            yield "placeholder_mismatches", wrong
        if wrong := "; ".join(dict.fromkeys(_choices(originals[-1], forms[-1], locale))):
            yield "plural_mismatches", wrong


def _placeholders(originals: list[Syntax], forms: list[Syntax]) -> str:
    allowed = set.union(*(original.placeholders for original in originals))
    # A form for one number may spell it out: "one file". The last form stands for many numbers.
    always = {name for name in set.intersection(*(o.placeholders for o in originals)) if not _COUNT.fullmatch(name)}
    lost = (originals[-1].placeholders - forms[-1].placeholders).union(*(always - f.placeholders for f in forms))
    added = set.union(*(form.placeholders for form in forms)) - allowed
    return " and ".join(
        f"{verb} {', '.join(sorted(names))}" for verb, names in (("lacks", lost), ("adds", added)) if names
    )


def _choices(original: Syntax, form: Syntax, locale: str) -> Iterator[str]:
    if form.broken:
        yield "has an ICU plural or select that does not parse"
        return
    for choice in form.choices:
        needed = {} if choice.kind == "select" else categories(locale, choice.kind == "selectordinal")
        lacking = {name for name, numbers in needed.items() if not {f"={n}" for n in numbers} <= choice.selectors}
        if lacking := (lacking | {"other"}) - choice.selectors:
            yield f"lacks the forms {', '.join(sorted(lacking))} of {{{choice.argument}}}"
    kept = {(choice.argument, choice.kind) for choice in form.choices}
    for choice in original.choices:
        if choice.kind == "plural" and choice[:2] not in kept and len(categories(locale)) > 1:
            yield f"has no plural of {{{choice.argument}}}"
