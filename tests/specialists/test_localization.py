import json

import pytest

from wicked_testing import api

HEADER = (
    'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Plural-Forms: nplurals=3; plural=n%3;\\n"\n\n'
)


def assess(project, files, **options):
    for name, content in files.items():
        project.write(name, json.dumps(content, indent=1) if isinstance(content, dict) else content)
    return api.assess("localization", root=project.root, options=options)


def faults(result):
    return [(f.rule, f.file, f.line) for f in result.findings if f.severity == "error"]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_fuzzy_and_obsolete_po_entries_are_not_translated(project, saved):
    template = "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in ("Yes", "No", "Gone", "Hi %s", "Blank"))
    template += 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    polish = HEADER + (
        'msgid "Yes"\nmsgstr "Tak"\n\n#, fuzzy\nmsgid "No"\nmsgstr "Nie"\n\nmsgid "Hi %s"\nmsgstr "Hej"\n\n'
        'msgid "Blank"\nmsgstr ""\n\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "plik"\nmsgstr[1] "%d pliki"\n'
        '\n#~ msgid "Gone"\n#~ msgstr "Poszło"\n'
    )
    po = "locale/pl/LC_MESSAGES/app.po"
    result = assess(project, {"locale/app.pot": template, po: saved(polish)})
    assert faults(result) == [
        ("placeholder_mismatches", po, 13),
        ("plural_mismatches", po, 19),
        ("missing", "locale/app.pot", 7),
        ("empty", po, 16),
        ("fuzzy", po, 10),
    ]
    assert (result.verdict, result.measures["translated"], result.measures["obsolete"]) == ("FAIL", 1, 1)


ICU = "{n, plural, one {# file} other {# files}}"


@pytest.mark.parametrize(
    ("locale", "source", "target", "rule"),
    [
        ("de", {"a": {"b": "Hi {{name}}"}}, {"a.b": "Hallo {{ name }}"}, None),
        ("de", {"a": "Hi {{name}}"}, {"a": "Hallo {{Name}}"}, "placeholder_mismatches"),
        ("de", {"a": "%s has %d"}, {"a": "%2$d hat %1$s"}, None),
        ("de", {"a": "%s has %d"}, {"a": "%d hat %s"}, "placeholder_mismatches"),
        ("de", {"a": "100% sure"}, {"a": "100%ig"}, None),
        ("de", {"a": "x"}, {"a": None}, "empty"),
        ("de", {"a": "x"}, {"b": "x"}, "missing"),
        ("ja", {"f_one": "a file", "f_other": "{{count}} files"}, {"f_other": "{{count}}個"}, None),
        ("ru", {"f_one": "a", "f_other": "{{count}}"}, {"f_one": "a", "f_other": "{{count}}"}, "plural_mismatches"),
        ("ru", {"gender_other": "Other"}, {"gender_other": "Другой"}, None),
        ("fr", {"a": ICU}, {"a": "{n, plural, one {fichier} other {fichiers}}"}, None),
        ("de", {"a": ICU}, {"a": "{n, plural, =1 {Datei} other {# Dateien}}"}, None),
        ("pl", {"a": ICU}, {"a": ICU}, "plural_mismatches"),
        ("de", {"a": ICU}, {"a": ICU[:-1]}, "plural_mismatches"),
    ],
)
def test_json_messages(project, locale, source, target, rule):
    result = assess(project, {"locales/en.json": source, f"locales/{locale}.json": target})
    assert (result.verdict, [fault[0] for fault in faults(result)]) == (("FAIL", [rule]) if rule else ("PASS", []))


def test_a_namespace_that_a_locale_lacks_is_missing(project):
    files = {"i18n/en-US/app.json": {"a": "x"}, "i18n/en-US/it.json": {"b": "y"}, "i18n/DE/app.json": {"a": "z"}}
    assert faults(assess(project, files)) == [("missing", "i18n/en-US/it.json", 2)]


def test_xliff(project):
    old = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file target-language="de"><body>
    <trans-unit id="a"><source>Hi <x id="NAME"/></source><target>Hallo</target></trans-unit>
    <trans-unit id="b"><source>B</source><alt-trans><target>B</target></alt-trans></trans-unit>
    <trans-unit id="c"><source>C</source><target state="needs-translation">C</target></trans-unit>
    <trans-unit id="d" translate="no"><source>D</source></trans-unit></body></file></xliff>"""
    new = """<xliff version="2.0" trgLang="fr"><file id="f">
    <unit id="a"><segment><source>A <ph id="1"/></source><target><ph id="1"/> à</target></segment></unit>
    <unit id="b"><segment><source>B</source><target>b</target></segment><segment><source>C</source><target/></segment>
    </unit></file></xliff>"""
    assert faults(assess(project, {"one/app.xlf": old, "two/app.fr.xliff": new})) == [
        ("placeholder_mismatches", "one/app.xlf", 2),
        ("missing", "one/app.xlf", 3),
        ("empty", "two/app.fr.xliff", 3),
        ("fuzzy", "one/app.xlf", 4),
    ]


@pytest.mark.parametrize(
    ("name", "text"), [("fr.json", '{"a": '), ("fr.yml", "a: b"), ("fr.po", 'msgid "a"\nmsgstr "b'), ("fr.xlf", "<x")]
)
def test_what_cannot_be_read_is_never_clean(project, name, text):
    assert assess(project, {f"locales/{name}": text}).verdict == "INCONCLUSIVE"
    result = assess(project, {"locales/en.json": {"a": "x"}, "locales/de.json": {"a": "y"}})
    assert result.verdict == "PARTIAL"
    assert name in result.gaps[0]


def test_the_source_locale_is_an_option(project):
    files = {"locales/fr.json": {"a": "x"}, "locales/de.json": {"a": "y"}}
    assert assess(project, files).verdict == "INCONCLUSIVE"
    assert assess(project, files, source="FR").verdict == "PASS"
