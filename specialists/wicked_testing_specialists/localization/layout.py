"""Tells from their paths which files are catalogs, of which locale, and which belong together."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel import localedata

from wicked_testing_specialists.localization.catalogs import FORMATS

_LOCALE = r"([a-z]{2,3})(?:[-_](?:[a-z]{4}|[a-z]{2}|\d{3})){0,2}(?:@\w+)?"


class Place(NamedTuple):
    """The path, with the locale taken out."""

    folder: Path
    name: str  # de/app.json and app.de.json have "app", de.json has none
    format: str
    locale: str


def normal(locale: str) -> str:
    return locale.strip().lower().replace("-", "_")


def is_locale(text: str) -> bool:
    found = re.fullmatch(_LOCALE, normal(text))
    return bool(found and (len(found[1]) == 2 or localedata.exists(found[1])))


def source_among(locales: set[str], source: str) -> str | None:
    """`en` stands for en-US where there is no plain en."""
    regional = sorted(each for each in locales if each.startswith(f"{source}_"))
    if source in locales:
        return source
    return regional[0] if len(regional) == 1 else next((each for each in regional if each == f"{source}_us"), None)


def places(paths: list[Path], root: Path, source: str) -> dict[Path, Place]:
    """In en/it.json either part could be the locale: it is the one for which the source locale has a file."""
    readings = {path: list(_readings(path, root)) for path in paths}
    locales: dict[tuple[Path, str], set[str]] = {}
    for place in (place for own in readings.values() for place in own):
        locales.setdefault((place.folder, place.format), set()).add(place.locale)

    def merit(place: Place) -> tuple[bool, bool]:
        known = localedata.exists(re.split("[_@]", place.locale)[0])
        return bool(source_among(locales[place.folder, place.format], source)), known

    best = {path: max(own, key=merit) for path, own in readings.items() if own}
    return {path: place for path, place in best.items() if any(merit(place))}


def _readings(path: Path, root: Path) -> Iterator[Place]:
    kind, stem = FORMATS[path.suffix.lower()], path.stem
    if is_locale(stem):
        yield Place(path.parent, "", kind, normal(stem))
    for folder in path.parents[:3]:
        if is_locale(folder.name) and not root.is_relative_to(folder):
            yield Place(folder.parent, str(path.relative_to(folder).with_suffix("")).lower(), kind, normal(folder.name))
    for mark in re.finditer(r"[._-]", stem):
        if is_locale(stem[mark.end() :]):
            yield Place(path.parent, stem[: mark.start()].lower(), kind, normal(stem[mark.end() :]))
