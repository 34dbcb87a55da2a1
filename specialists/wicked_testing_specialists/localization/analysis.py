"""Pairs each catalog with its source, and gathers the faults."""

from collections import Counter
from pathlib import Path

from wicked_testing.api import Analysis, Finding, Inputs, shorten
from wicked_testing_specialists.documents import UNREADABLE, why
from wicked_testing_specialists.localization.catalogs import FORMATS, Catalog, read_catalog
from wicked_testing_specialists.localization.comparing import categories, compare_bilingual, compare_json
from wicked_testing_specialists.localization.layout import Place, is_locale, normal, places, source_among

_USUAL = {"locale", "locales", "_locales", "i18n", "l10n", "lang", "langs", "languages", "translations", "messages"}
_UNSUPPORTED = (".arb", ".strings", ".stringsdict", ".xcstrings", ".resx", ".ftl")
# These are catalogs only where they are named after a locale, or lie in a folder that is.
_MAYBE = (".yml", ".yaml", ".properties", ".php", ".js", ".ts", ".toml", ".xml", ".json5", ".jsonc", ".csv", ".ini")
_FAULTS = ("fuzzy", "empty", "missing", "plural_mismatches", "placeholder_mismatches")  # the gravest last


def analyse(inputs: Inputs) -> Analysis:
    return _Comparison(inputs).result()


class _Comparison:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._source = inputs, normal(inputs.options["source"])
        self._counts = Counter(dict.fromkeys(("messages", "translated", *_FAULTS, "obsolete"), 0))
        self._findings: list[Finding] = []
        self._gaps: list[str] = []
        self._notes: list[str] = []
        self._locales: set[str] = set()
        self._catalogs: dict[Path, Catalog] = {}
        self._templates: list[Path] = []

    def result(self) -> Analysis:
        sets: dict[tuple[Path, str], dict[tuple[str, str], Path]] = {}
        for path, place in self._read().items():
            known = sets.setdefault((place.folder, place.format), {}).setdefault((place.name, place.locale), path)
            if known != path:
                self._gap(path, f"{self._inputs.name(known)} is the same catalog")
        for (folder, kind), files in sets.items():
            self._compare_set(folder, kind, files)
        if not self._counts["messages"]:
            said = f"no PO, JSON or XLIFF translation could be compared with the source locale {self._source}"
            return Analysis(problems=(said, *self._gaps))
        rate = 100 * self._counts["translated"] / self._counts["messages"]
        measures = {"locales": len(self._locales), **self._counts, "translated_rate": rate}
        return Analysis(
            measures=measures, findings=tuple(self._findings), gaps=tuple(self._gaps), notes=tuple(self._notes)
        )

    def _gap(self, path: Path, reason: str) -> None:
        self._gaps.append(f"{self._inputs.name(path)} was not checked: {reason}")

    def _is_in_usual_place(self, path: Path) -> bool:
        return bool(_USUAL & {part.lower() for part in Path(self._inputs.name(path)).parts[:-1]})

    def _candidates(self) -> list[Path]:
        found = []
        for path in self._inputs.files():
            suffix, expected = path.suffix.lower(), bool(self._inputs.paths) or self._is_in_usual_place(path)
            stem = path.stem
            named = any(map(is_locale, (path.parent.name, stem, stem.rpartition(".")[2], stem.partition("_")[2])))
            if suffix in FORMATS:
                found += [path] if suffix != ".json" or expected else []
            elif (
                path in self._inputs.paths
                or suffix in _UNSUPPORTED
                or (path.name == "strings.xml" and path.parent.name.startswith("values-"))
                or (suffix in _MAYBE and named and expected)
            ):
                self._gap(path, "only PO, JSON and XLIFF are read")
        return found

    def _read(self) -> dict[Path, Place]:
        paths = self._candidates()
        placed = places([path for path in paths if path.suffix.lower() != ".pot"], self._inputs.root, self._source)
        for path in paths:
            kind = FORMATS[path.suffix.lower()]
            if kind == "json" and path not in placed:
                if path in self._inputs.paths or self._is_in_usual_place(path):
                    self._gap(path, "its path names no locale, as de.json or de/app.json would")
                continue
            try:
                catalog = self._catalogs[path] = read_catalog(path)
            except UNREADABLE as error:
                self._gap(path, why(error))
                continue
            if path in placed:
                continue
            has_texts = any("".join(entry.texts) for entry in catalog.entries.values())
            if path.suffix.lower() == ".pot" or not (catalog.locale or has_texts):
                self._templates.append(path)
            elif catalog.locale:
                placed[path] = Place(path.parent, path.stem.lower(), kind, normal(catalog.locale))
            else:
                self._gap(path, "neither its path nor its header names a locale")
        return placed

    def _compare_set(self, folder: Path, kind: str, files: dict[tuple[str, str], Path]) -> None:
        locales = {locale for _, locale in files}
        source = source_among(locales, self._source)
        for name in sorted({name for name, _ in files}):
            origin = files.get((name, source or ""))
            origin = self._template(folder, name, kind, origin) or origin
            if origin and locales == {source}:
                self._gap(origin, "there is no translation beside it")
            for locale in sorted(locales - {source}):
                path = files.get((name, locale))
                if path and not origin and kind == "json":
                    self._gap(path, f"the source locale {self._source} has no such file; see the option source")
                elif (origin or path) and all(each in self._catalogs for each in (origin, path) if each):
                    self._compare(origin, path, locale, kind)

    def _template(self, folder: Path, name: str, kind: str, origin: Path | None) -> Path | None:
        near = [t for t in self._templates if FORMATS[t.suffix.lower()] == kind and folder in t.parents[:2]]
        near = near or [t for t in self._templates if FORMATS[t.suffix.lower()] == kind and t.parent == folder.parent]
        named = [template for template in near if template.stem.lower() == Path(name).name]
        template = next(iter(named or (near if len(near) == 1 and not name else [])), None)
        if template and origin in self._catalogs and origin:
            # The template says which messages there are, and the source locale how they are worded.
            worded, own = self._catalogs[origin].entries, self._catalogs[template].entries
            own |= {key: own[key]._replace(texts=worded[key].texts) for key in own.keys() & worded.keys()}
        return template

    def _compare(self, origin: Path | None, path: Path | None, locale: str, kind: str) -> None:
        target = self._catalogs[path] if path else Catalog({})
        source = self._catalogs[origin].entries if origin else target.entries
        if path and not origin:
            self._notes.append(f"{self._inputs.name(path)} has no template, so messages that it lacks cannot be seen.")
        if path and kind != "po" and not categories(locale):
            self._gaps.append(f"{self._inputs.name(path)}: the plural rules of {locale} are not known")
        compared = list((compare_json if kind == "json" else compare_bilingual)(source, target.entries, locale))
        if not compared and (empty := origin or path):
            self._gap(empty, "it has no messages")
        self._locales.add(locale)
        for key, line, faults, _ in compared:
            self._counts.update(["messages", *([measure for measure, _ in faults] or ["translated"])])
            # What is absent has no line of its own, so its place in the source is shown.
            where, line = (path, line) if line else (origin, _line_of(key, self._catalogs.get(origin or Path())))
            for measure, said in faults:
                file, message = self._inputs.name(where) if where else None, f"{locale}: “{shorten(key, 80)}” {said}"
                self._findings.append(Finding("error", message, file, line, measure, _FAULTS.index(measure)))
        unused = target.entries.keys() - source.keys() - {key for each in compared for key in each.keys}
        self._counts["obsolete"] += target.obsolete + len(unused)
        for key in sorted(unused):
            message = f"{locale}: “{shorten(key, 80)}” is not in the source"
            file = self._inputs.name(path) if path else None
            self._findings.append(Finding("note", message, file, target.entries[key].line, "obsolete"))


def _line_of(key: str, catalog: Catalog | None) -> int | None:
    entries = catalog.entries if catalog else {}
    return next((entries[name].line for name in (key, f"{key}_other", f"{key}.other") if name in entries), None)
