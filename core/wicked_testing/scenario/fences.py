"""What a fence runs: shell code, slash commands and `Run:` lines, with the `Assert:` lines among them."""

import re
from shlex import quote as shell_quote
from typing import Literal

from attrs import define, evolve

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.model.scenario import Block, BlockKind, Problem
from wicked_testing.scenario.labels import read_label
from wicked_testing.scenario.markdown import SHELLS, Node
from wicked_testing.scenario.transcripts import is_transcript
from wicked_testing.shell_syntax.lines import ShellLines

SCRIPTS: dict[str, BlockKind] = {
    **dict.fromkeys(("python", "python3", "py"), "python"),
    **dict.fromkeys(("javascript", "js", "node"), "javascript"),
}
# No language, or one that leaves it open whether these are commands.
UNLABELLED = ("", "console", "shell-session", "terminal", "text", "txt", "plaintext", "zsh")

_SLASH = lazy_pattern(r"/(?:[a-z][\w-]*+(?::[\w-]++)++|wicked-[\w-]++)(?!\S)", re.I)
_SHORT = lazy_pattern(r"^/wicked-(?!garden:|testing:)([\w-]++):")
_RUN = lazy_pattern(r"run:(?:\s++|$)", re.I)
_GOES_ON = lazy_pattern(r"\s|(?:done|fi|esac|else|elif|then|do)\b|\}")
_SKILL_QUOTE = lazy_pattern(r"\\.|\"|(?<!\w)'|'(?!\w)")  # an apostrophe inside a word opens nothing


@define
class _Piece:
    kind: Literal["code", "run", "skill", "label"]
    line: int
    lines: list[str]


def is_shell(node: Node) -> bool:
    """Whether it is a fence of commands with no prompts, be they for the shell or for an agent."""
    if is_transcript(node):
        return False
    if node.kind != "fence" or node.language in SHELLS:
        return node.kind == "fence"
    if node.language not in UNLABELLED:
        return False
    lines = _meaningful(node.text.split("\n"))
    # Only the first line counts for "Run:", which is also a key in YAML.
    return any(_SLASH.match(line) for line in lines) or any(_kind(line) != "code" for line in lines[:1])


def could_run(node: Node) -> bool:
    return is_shell(node) or is_transcript(node) or bool(node.file) or node.language in SCRIPTS


def write_file(fence: Node) -> Block:
    """The block that saves a fence under the name that its comment gives."""
    end = "END_OF_FILE"
    while end in fence.text:
        end += "_"
    folder, path = shell_quote(fence.file.rpartition("/")[0] or "."), shell_quote(fence.file)
    return Block("bash", f"mkdir -p -- {folder} && cat >{path} <<'{end}'\n{fence.text}\n{end}", fence.line)


def split_fence(node: Node) -> list[Block | Node | Problem]:
    """A shell fence's blocks and labelled lines, in order."""
    found: list[Block | Node | Problem] = []
    for piece in _pieces(node):
        code = "\n".join(piece.lines)
        if piece.kind == "label":
            text = " ".join(line.strip() for line in piece.lines)
            label = read_label(piece.lines[0])
            rest = text[len(piece.lines[0]) :]
            found.append(Node("text", piece.line, text, label=label and evolve(label, text=label.text + rest)))
        elif not _meaningful(piece.lines):
            continue  # Comments alone would exit 0 and prove nothing.
        elif piece.kind == "skill":
            found.append(Block("skill", _SHORT.sub(r"/wicked-garden:\1:", code.strip()), piece.line))
        elif piece.kind == "run" or node.language in SHELLS:
            found.append(Block("bash", code.rstrip("\n"), piece.line))
        else:
            found.append(Problem("warning", piece.line, "this will not run, because its fence is not labelled bash"))
    return found


def _meaningful(lines: list[str]) -> list[str]:
    return [text for line in lines if (text := line.strip()) and not text.startswith("#")]


def _kind(text: str) -> Literal["code", "run", "skill", "label"]:
    if run := _RUN.match(text):
        return "skill" if _SLASH.match(text, run.end()) else "run"
    if _SLASH.match(text):
        return "skill"
    # `expect script.exp` and `assert $x:y` are commands.
    label = read_label(text)
    if label and label.kind != "allow" and re.match(r"\W{0,3}\w++(?: output| ?\([\w ,-]*+\))?[*_]{0,3}:", text):
        return "label"
    return "code"


def _pieces(node: Node) -> list[_Piece]:
    pieces: list[_Piece] = []
    shell = ShellLines()
    quote = ""  # open in a slash command
    for number, line in enumerate(node.text.split("\n"), node.line + 1):
        last = pieces[-1] if pieces else None
        kind = _kind(line.strip())
        if last and (shell.inside or quote or _continues(last, kind, line)):
            last.lines.append(line)
        elif not line.strip():
            continue
        else:
            if kind != "code":
                line = line.lstrip()
                line = line[run.end() :] if (run := _RUN.match(line)) else line
            last = _Piece(kind, number, [line])
            pieces.append(last)
        if last.kind == "skill":
            quote = _open_quote(line, quote)
        elif last.kind == "run" or (last.kind == "code" and node.language in SHELLS):
            shell.feed(line)
    return pieces


def _continues(last: _Piece, kind: str, line: str) -> bool:
    if last.kind == "skill":
        return last.lines[-1].endswith("\\") or (kind == "code" and line[:1].isspace() and line.lstrip()[:2] == "--")
    if kind != "code":
        return False
    if last.kind == "run":
        return bool(_GOES_ON.match(line)) or not last.lines[-1] or last.lines[-1].rstrip().endswith(("|", "&&"))
    return last.kind == "code"


def _open_quote(line: str, quote: str) -> str:
    for match in _SKILL_QUOTE.finditer(line):
        if match[0] == quote:
            quote = ""
        elif not quote and (
            match[0] == '"' or (match[0] == "'" and not line[match.start() - 1 : match.start()].isalnum())
        ):
            quote = match[0]
    return quote
