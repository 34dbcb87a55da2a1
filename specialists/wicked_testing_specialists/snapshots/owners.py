"""Whether a test file still has the test behind a snapshot's name: True, False, or None when only a run can tell."""

import ast
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from wicked_testing_specialists.snapshots.layouts import Layout
from wicked_testing_specialists.source_files import SCRIPT_STRING, parse_python, read_script

Owns = Callable[[str], bool | None]

_CALL = re.compile(r"(?<![\w.$])[xf]?(describe|suite|context|it|test|specify)((?:\.\w+)*)\s*(?=[(`<])")
_NOT_TITLED = re.compile(r"\.(before|after|use|extend|configure|setTimeout|slow|step|info)")
_CURRIED = re.compile(r"\.(each|for|skipIf|runIf)$")
_TITLE = re.compile(rf"\s*\(\s*({SCRIPT_STRING.pattern})\s*[,)]")
_BRACKET = re.compile(rf"{SCRIPT_STRING.pattern}|[()]")
_PLACEHOLDER = r"\$\{[^}]*\}"
_EACH_PLACEHOLDER = rf"{_PLACEHOLDER}|%[sdifjoOp#$%]|\$[\w.#]+"


def owner_of(layout: Layout) -> Owns:
    if layout.test_file.suffix == ".py":
        return partial(_python_owns, parse_python(layout.test_file))
    script = _Script(layout.test_file)
    return script.owns_entry if layout.tool == "jest" else script.owns_image


def _python_owns(scope: ast.Module | ast.ClassDef, name: str) -> bool | None:
    head, _, rest = name.partition("[")[0].partition(".")
    nodes = list(ast.walk(scope)) if isinstance(scope, ast.Module) else scope.body
    methods = [each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body]
    for node in nodes:
        if isinstance(node, ast.ClassDef) and node.name == head:
            return _python_owns(node, rest)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == head and node not in methods:
            if any("snapshot" in ast.unparse(part).lower() for part in (node.args, *node.body)):
                return True
            # Another fixture may take the snapshot for it.
            return None if isinstance(scope, ast.ClassDef) or node.args.args else False
    bound = {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
    bound |= {n.id for node in nodes if isinstance(node, ast.Assign) for n in node.targets if isinstance(n, ast.Name)}
    inherits = any(not ast.unparse(base).endswith("TestCase") for base in getattr(scope, "bases", ()))
    return None if inherits or bound & {head, "*"} else False


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-")


def _pattern(literal: str, placeholder: str, spelled: Callable[[str], str]) -> str:
    parts = (re.sub(r"\\(.)", r"\1", part) for part in re.split(placeholder, literal[1:-1]))
    return ".*".join(re.escape(spelled(part)) for part in parts)


class _Script:
    def __init__(self, path: Path) -> None:
        self._text = text = read_script(path)
        self._titles: list[tuple[bool, str, str]] = []  # whether it is a group, its literal, its placeholders
        self._computed = False
        strings = {at for found in SCRIPT_STRING.finditer(text) if "\n" not in found[0] for at in range(*found.span())}
        for call in _CALL.finditer(text):
            if _NOT_TITLED.match(call[2].removeprefix(".describe")):
                continue
            curried = _CURRIED.search(call[2])
            title = _TITLE.match(text, self._after_arguments(call.end()) if curried else call.end())
            if title and not re.search(r"\\[nrtux]", title[1]):
                is_group = call[1] in ("describe", "suite", "context") or ".describe" in call[2]
                self._titles.append((is_group, title[1], _EACH_PLACEHOLDER if curried else _PLACEHOLDER))
            elif call.start() not in strings:
                self._computed = True

    def _after_arguments(self, start: int) -> int:
        depth = 0
        for token in _BRACKET.finditer(self._text, start):
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if not depth:
                return token.end()
        return start

    def _names(self, spelled: Callable[[str], str], separator: str) -> str:
        def any_of(groups: bool) -> str:
            patterns = {_pattern(text, holes, spelled) for group, text, holes in self._titles if group == groups}
            return "|".join(sorted(patterns)) or "(?!)"

        # Bounded, since titles that are all placeholder make the search exponential in the depth.
        depth = min(sum(group for group, _, _ in self._titles), 8)
        return f"(?:(?:{any_of(True)}){separator}){{0,{depth}}}(?:{any_of(False)})"

    def _missing(self) -> bool | None:
        """With no test of its own, a file has a helper make them."""
        return None if self._computed or all(group for group, _, _ in self._titles) else False

    def owns_entry(self, name: str) -> bool | None:
        found = re.fullmatch(rf"{self._names(str, '(?: > | )')}(?:(?:: | > )(.+))? \d+", name, re.DOTALL)
        if not found:
            return self._missing()
        if "snapshot" not in self._text.lower():
            return None if re.search(r"""(from|require\()\s*['"](\.|@/|~)""", self._text) else False
        return True if not found[1] or found[1] in self._text else None

    def owns_image(self, name: str) -> bool | None:
        slug = _slug(name.rpartition(".")[0] or name)
        if re.match(rf"{self._names(_slug, '-')}-\d+(-|$)", slug):
            return True
        suffix = Path(name).suffix
        named = (found[0] for found in SCRIPT_STRING.finditer(self._text) if found[0][:-1].endswith(suffix))
        for literal in named:
            stem = _pattern(literal[:-1].removesuffix(suffix) + literal[-1], _PLACEHOLDER, _slug)
            if stem and any(re.match(rf"{stem}(-|$)", each) for each in (slug, _slug(Path(name).stem))):
                return True
        computed = re.search(
            r"""(toHaveScreenshot|toMatch\w*Snapshot)\(\s*(?![\s){]|['"`][^\n+]*['"`]\s*[,)])""", self._text
        )
        is_shortened = len(name) > 60 and re.search(r"-[0-9a-f]{5}-", name)  # a long title gets a hash in its middle
        return None if computed or is_shortened else self._missing()
