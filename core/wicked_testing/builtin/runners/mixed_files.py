"""Takes the part about tests from one version of a mixed file, and puts it into another.

Each function is given the text that has the wanted tests, then the text that has the wanted code. It returns the second
itself when the two agree about tests.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from wicked_testing.builtin.runners.rust_docs import swap_doc_examples

Spans = Callable[[str], list[tuple[int, int]]]

_ABOUT_TESTS = re.compile(r"(?i)test|spec|check|lint|cover|verify|e2e|unit|(?:^|[^a-z])ci(?:$|[^a-z])")
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|`(?:\\.|[^`\\])*`"""
    + r"|'(?:\\.[^']{0,8}|[^'\\\n])'|[{};]",
    re.DOTALL,
)


def _swap(find: Spans, with_tests: str, with_code: str) -> str:
    """In place where the two have as many parts, and otherwise at the end."""
    wanted, spans = [with_tests[a:b] for a, b in find(with_tests)], find(with_code)
    if [part.strip() for part in wanted] == [with_code[a:b].strip() for a, b in spans]:
        return with_code
    in_place = len(wanted) == len(spans)
    for index, (start, end) in reversed(list(enumerate(spans))):
        with_code = with_code[:start] + (wanted[index].rstrip("\n") + "\n" if in_place else "") + with_code[end:]
    return with_code if in_place else "\n".join([with_code, *wanted])


def sections(names: str) -> Callable[[str, str], str]:
    """For INI and TOML: the sections whose names match."""

    def find(text: str) -> list[tuple[int, int]]:
        heads = list(re.finditer(r"(?m)^\[\[?\s*([\w.:\"' -]+?|target\..+?)\s*\]\]?[ \t]*(?:#.*)?$", text))
        ends = [*(head.start() for head in heads[1:]), len(text)]
        return [(head.start(), end) for head, end in zip(heads, ends, strict=False) if re.fullmatch(names, head[1])]

    return lambda with_tests, with_code: _swap(find, with_tests, with_code)


def examples(pattern: str) -> Callable[[str, str], str]:
    """For a document that a runner may run: all of it, when it has lost or changed one of its examples."""

    def find(text: str) -> set[str]:
        return {" ".join(found[0].split()) for found in re.finditer(pattern, text)}

    return lambda with_tests, with_code: with_code if find(with_tests) <= find(with_code) else with_tests


def package_json(with_tests: str, with_code: str) -> str:
    with suppress(ValueError, AttributeError, TypeError):
        source, target = json.loads(with_tests or "{}"), json.loads(with_code)
        merged = {key: value for key, value in target.items() if key not in _RUNNER_KEYS}
        merged |= {key: source[key] for key in _RUNNER_KEYS if key in source}
        scripts = source.get("scripts", {})
        if wanted := {name: scripts[name] for name in _reached(scripts, r"[\w:.-]+")}:
            merged["scripts"] = target.get("scripts", {}) | wanted
        return with_code if merged == target else json.dumps(merged, indent=2) + "\n"
    return with_code


_RUNNER_KEYS = ("jest", "mocha", "vitest", "ava")


def _reached(recipes: dict[str, str], word: str) -> Iterator[str]:
    """The recipes about tests, and those that they call. How the code is built is about the code."""
    todo, seen = [name for name in recipes if _ABOUT_TESTS.search(name)], set()
    while todo:
        if (name := todo.pop()) not in seen:
            seen.add(name)
            yield name
            called = (each for each in re.findall(word, str(recipes[name])) if each in recipes)
            todo += (each for each in called if not re.search(r"build|compile|install|gen|clean|[./]", each))


def makefile(with_tests: str, with_code: str) -> str:
    def rules(text: str) -> dict[str, re.Match[str]]:
        pattern = r"(?m)^([\w./-]+)[\w./ -]*::?(?!=)(?:.*\\\n)*.*\n?(?:\n*\t(?:.*\\\n)*.*\n?)*"
        return {found[1]: found for found in re.finditer(pattern, text) if not found[1].startswith(".")}

    def variables(text: str) -> dict[str, re.Match[str]]:
        pattern = r"(?m)^(?:export +)?(\w+) *[:?+]?=(?:.*\\\n)*.*\n?"
        return {found[1]: found for found in re.finditer(pattern, text)}

    source = rules(with_tests)
    names = list(_reached({name: found[0] for name, found in source.items()}, r"[\w./-]+"))
    used = set(re.findall(r"\$[({](\w+)", "".join(source[name][0] for name in names)))
    wanted = [(rules, name, source[name][0]) for name in names]
    wanted += [
        (variables, name, found[0])
        for name, found in variables(with_tests).items()
        if name in used and _is_option(name)
    ]
    for find, name, text in wanted:
        own = find(with_code).get(name)
        if not own or own[0].strip() != text.strip():
            start, end = own.span() if own else (len(with_code),) * 2
            with_code = with_code[:start] + ("" if own else "\n") + text.rstrip("\n") + "\n" + with_code[end:]
    return with_code


def _is_option(variable: str) -> bool:
    return bool(re.search(r"(?i)test|args|opts|skip", variable))


def cargo_toml(with_tests: str, with_code: str) -> str:
    """Its [[test]] targets, and without the switches that have turned a target's tests off."""
    switch = r"(?m)^[ \t]*(?:test|doctest|autotests|harness)[ \t]*=[ \t]*false\b.*\n?"
    known = Counter("".join(line.split()) for line in re.findall(switch, with_tests))

    def keep(found: re.Match[str]) -> str:
        known[line := "".join(found[0].split())] -= 1
        return found[0] if known[line] >= 0 else ""

    return re.sub(switch, keep, sections("test")(with_tests, with_code))


def rust(with_tests: str, with_code: str) -> str:
    return swap_doc_examples(with_tests, _swap(_rust_items, with_tests, with_code))


def _rust_items(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    mark = r"#\[(?:cfg\((?:all\(\s*)?test\b.*|(?:\w+::)?test(?:\(.*\))?)\]"
    for found in re.finditer(rf"(?m)^(?:[ \t]*#\[.*\]\n){{0,9}}?[ \t]*{mark}", text):
        if not spans or found.start() >= spans[-1][1]:
            spans.append((found.start(), _end_of_item(text, found.start())))
    return spans


def vite_config(with_tests: str, with_code: str) -> str:
    """Its `test` key."""
    old, new = (re.search(r"\btest\s*:\s*(?=\{)", text) for text in (with_tests, with_code))
    if not new:
        return with_tests if old else with_code
    wanted = with_tests[old.end() : _end_of_item(with_tests, old.end())] if old else "{}"
    return with_code[: new.end()] + wanted + with_code[_end_of_item(with_code, new.end()) :]


def _end_of_item(text: str, start: int) -> int:
    """After its closing brace or its semicolon."""
    depth = 0
    for token in _NOT_CODE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth <= 0 and token[0] in ("}", ";"):
            return token.end() + text.startswith("\n", token.end())
    return len(text)
