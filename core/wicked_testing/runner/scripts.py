"""The shell code that a block led to: scripts that inner.bash watched, and code in other shells, which is only read."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from wicked_testing.model.observation import Observation, Script
from wicked_testing.model.scenario import Block
from wicked_testing.model.subject import Subject
from wicked_testing.runner.trace import ScriptTrace
from wicked_testing.shell_syntax.tree import Node, parse

_MOST_SCRIPTS, _LARGEST = 200, 1 << 18
_MAY_LEAD_ON = re.compile(r"make|npm|yarn|sh\b|/|-exec|\bsource ")
_SOURCED = r"(?![/~]|\.\./|.*(?:node_modules|vendor)/).*\.(?:ba)?sh"  # the project's own, and no `activate` or `.env`
_FOR_SH = r"#!\S*(?:/| +)(?:da)?sh\b"
_SILENCE = Subject.of("")


def take_watched(folder: Path) -> Iterator[Script]:
    """Their files are removed. A script that was called many times in the same way is given once."""
    seen: set[bytes] = set()
    for path in _list_watched(folder):
        data = path.read_bytes()
        path.unlink()
        if data.count(b"\0") < 2 or data in seen or len(seen) >= _MOST_SCRIPTS:
            continue
        seen.add(data)
        name, text, records = data.split(b"\0", 2)
        block, trace = Block("bash", text.decode(errors="replace"), 1), ScriptTrace(folder)
        trace.feed(records)
        observation = Observation(
            block, trace.exit_code, _SILENCE, _SILENCE, (), trace.transitions, {ScriptTrace.SOURCE: block}
        )
        yield Script(name.decode(errors="replace"), trace.with_statuses(observation))


def _list_watched(folder: Path) -> list[Path]:
    with suppress(FileNotFoundError):  # A step may empty TMPDIR.
        return [folder / name for name in sorted(os.listdir(folder)) if name.startswith("script-")]  # noqa: PTH208
    return []


def read_unwatched(code: str, folder: Path) -> Iterator[tuple[str, str]]:
    """The name and text of each recipe, npm script, sh script and sourced file that the code calls."""
    todo, seen = [code] if _MAY_LEAD_ON.search(code) else [], set[tuple[str, str]]()
    while todo and len(seen) < _MOST_SCRIPTS:
        for command in parse(todo.pop()).commands():
            with suppress(OSError, ValueError, AttributeError):
                for name, text in _called_by(command, folder):
                    if (name, text) not in seen:
                        seen.add((name, text))
                        todo.append(text)
                        yield name, text


def _called_by(command: Node, folder: Path) -> Iterator[tuple[str, str]]:
    program, arguments = command.program, command.arguments
    words = [word for word in arguments[1:] if not word.startswith("-")]
    if program in ("make", "gmake"):
        yield from _recipes(_read(folder / "Makefile"), [word for word in words if "=" not in word])
    elif program in ("npm", "pnpm", "yarn") and words:
        name = words[1] if words[0] in ("run", "run-script") and words[1:] else words[0]
        script = json.loads(_read(folder / "package.json")).get("scripts", {}).get(name)
        yield from [(f"the npm script {name}", script)] if isinstance(script, str) else []
    elif program == "find" and "-exec" in arguments and arguments[-1] in (";", "\\;"):
        yield "find -exec", " ".join(arguments[arguments.index("-exec") + 1 : -1]) + "; true"
    elif program in ("sh", "dash") and words:
        strict = "set -e\n" * any(re.fullmatch(r"-\w*e\w*", word) for word in arguments)
        inline = any(re.fullmatch(r"-\w*c", word) for word in arguments)
        yield ("sh -c", strict + words[0]) if inline else (words[0], strict + _read(folder / words[0]))
    elif program in (".", "source") and words and re.fullmatch(_SOURCED, words[0]):
        options = re.findall(r"(?m)^\s*set +-.*", command.source[: command.start])
        yield words[0].removeprefix("./"), "\n".join([*options, _read(folder / words[0])])
    elif arguments and re.match(r"[^/]+/", arguments[0]) and re.match(_FOR_SH, text := _read(folder / arguments[0])):
        yield arguments[0].removeprefix("./"), text


def _recipes(makefile: str, targets: list[str]) -> Iterator[tuple[str, str]]:
    """Each line of a recipe has a shell of its own, but under .ONESHELL."""
    found = re.findall(r"(?m)^([\w./-]+) *:(?!=)(.*)\n((?:\n*\t.*\n?)*)", makefile.replace("\\\n", " "))
    rules = {name: (needs.split(), recipe) for name, needs, recipe in found if not name.startswith(".")}
    strict = "set -eo pipefail\n" if re.search(r"(?m)^\.SHELLFLAGS.* -\w*e", makefile) else ""
    todo = targets or list(rules)[:1]
    for target in todo:
        needs, recipe = rules.get(target, ([], ""))
        todo += [need for need in needs if need not in todo]
        recipe = re.sub(r"(?<!\$)\$[({](\w+)[)}]", lambda variable: variable[1].lower(), recipe)  # $(MAKE) is make.
        lines = [line.strip().replace("$$", "$") for line in recipe.split("\n") if line.strip()]
        lines = [line.lstrip("@+-") + " || true" * line.lstrip("@+").startswith("-") for line in lines]
        for text in ["\n".join(lines)] if ".ONESHELL" in makefile else lines:
            yield f"the recipe {target}", strict + text


def _read(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open(errors="replace") as file:
        return file.read(_LARGEST)
