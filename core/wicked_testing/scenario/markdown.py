"""Markdown as a flat list of headings, lines of text and fences."""

import itertools
import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from attrs import evolve, frozen
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from wicked_testing.model.patterns import lazy_pattern
from wicked_testing.scenario.faults import Fault, PastLimit
from wicked_testing.scenario.labels import Label, read_label
from wicked_testing.scenario.literals import CODE, QUOTED
from wicked_testing.scenario.titles import title_kind

SHELLS = ("bash", "sh", "shell")
MAX_NESTING = 60

_SHELL_OPENER = lazy_pattern(r"[ \t>]*+(?:[-*+] ++|\d++[.)] ++)?(?:`{3,}+|~{3,}+) *+(?:bash|sh|shell)\b[^`]*+$", re.I)
_LOOSE_HEADING = lazy_pattern(r"(#{1,6}+)([^\S \t]?)(.*)")
_FILE_MARK = lazy_pattern(r"file: *+(\S.*)", re.I)
_LANGUAGE = lazy_pattern(r"[{.]*+([\w+-]*+)")
_CHECKBOX = lazy_pattern(r"\[[ xX]\] ++")
_FOLD_TAG = lazy_pattern(r"</?(?:details|summary)\b[^<>]*+>", re.I)
_BOLD_TAG = lazy_pattern(r"</?(?:b|strong)>", re.I)
_OTHER_LABEL = lazy_pattern(r"\*\*[^*:]{1,40}+(?::\*\*|\*\*:)")
_COMMENT = lazy_pattern(rf"{CODE}|{QUOTED}|(?P<comment><!--.*?(?:(?P<shut>-->)|\Z))", re.S)
_LATE_LABEL = lazy_pattern(
    rf"{CODE}|{QUOTED}|(?P<label>(?<![*_])[*_]{{2,3}}(?:assert|expect(?:ed)?|allow)(?:[ (][\w ,()]{{0,40}}+)?"
    r"(?::[*_]{2}|[*_]{2,3}(?: ?\([^()]{0,80}\))?:)|(?<=[.!] )(?:expect(?:ed)?|assert):)",
    re.I,
)


@frozen
class Node:
    kind: Literal["heading", "text", "fence", "indented", "scratch"]
    line: int
    text: str
    level: int = 0  # of a heading
    language: str = ""  # of a fence
    depth: int = 0  # how many lists it is inside
    item: bool = False  # the first thing in a list item
    number: int | None = None  # of that item, in a numbered list
    label: Label | None = None
    file: str = ""  # that a comment above a fence names


def read_nodes(lines: list[str], skip: int) -> list[Node]:
    # Blank lines stand in for the frontmatter, so that line numbers are the file's own.
    tokens = _parser().parse("\n" * skip + "\n".join(lines[skip:]) + "\n")
    nodes: list[Node] = []
    depth = 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.nesting > 0 and token.level >= MAX_NESTING - 1:  # the parser drops whatever is deeper
            raise PastLimit(line, "lists or quotes are nested too deeply", "Flatten them.")
        if token.type.startswith("list_item"):
            depth += token.nesting
        found = [evolve(node, depth=depth) if depth else node for node in _nodes(tokens, index, line)]
        if token.type == "list_item_open":
            number = int(token.info) if token.info else None
            nodes.append(Node("text", line, "", depth=depth, item=True, number=number))
        elif found and found[0].kind == "text" and nodes and nodes[-1].item and not nodes[-1].text:
            found[0] = evolve(found[0], item=True, number=nodes.pop().number)
        nodes += found
    return nodes


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("zero", {"maxNesting": MAX_NESTING})
    # Without HTML blocks a fence in <details> is seen; without lheading a rule cannot eat the line above it.
    parser.enable(["code", "fence", "blockquote", "hr", "list", "heading"])
    parser.core.ruler.enableOnly(["block"])
    parser.block.ruler.before("heading", "comment", _comment, {"alt": ["paragraph"]})
    parser.block.ruler.after("heading", "loose_heading", _loose_heading, {"alt": ["paragraph"]})
    parser.block.ruler.before("heading", "quote_end", _quote_end, {"alt": ["blockquote"]})
    return parser


def _quote_end(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A quote ends at its last `>`: the search for lazy continuation lines takes quadratic time."""
    return silent


def _loose_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A no-break space after the marks, or no space before `Step 1`, must not turn a step into prose."""
    match = _LOOSE_HEADING.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if state.sCount[start] - state.blkIndent >= 4 or not match:
        return False
    if not match[2] and (match[3][:1].isspace() or not title_kind(match[3])):
        return False
    if not silent:
        tag = f"h{len(match[1])}"
        state.push("heading_open", tag, 1)
        token = state.push("inline", "", 0)
        token.content, token.map = match[3], [start, start + 1]
        state.push("heading_close", tag, -1)
        state.line = start + 1
    return True


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    begin = state.bMarks[start] + state.tShift[start]
    if state.sCount[start] - state.blkIndent >= 4 or not state.src.startswith("<!--", begin):
        return False
    if silent:
        return True
    for line in range(start, end):
        close = state.src.find("-->", state.bMarks[line], state.eMarks[line])
        if close >= 0:
            token = state.push("inline", "", 0)
            token.content, token.map = state.src[close + 3 : state.eMarks[line]], [line, line + 1]
            token.meta = {"comment": state.src[begin + 4 : close].strip()}
            state.line = line + 1
            return True
    raise Fault(start + 1, "this HTML comment is never closed", "End it with -->; it hides all that follows.")


def _nodes(tokens: list[Token], index: int, line: int) -> Iterator[Node]:
    token = tokens[index]
    if token.meta.get("comment", "").lower() == "scratch":
        yield Node("scratch", line, "")
    if token.type == "fence":
        yield _marked(_fence(token, line), tokens[index - 1].meta.get("comment", "") if index else "")
    elif token.type == "code_block":
        _refuse_swallowed_fence(token.content, line)
        if any((label := read_label(text.strip())) and label.bold for text in token.content.split("\n")):
            yield from _paragraph(token.content, line)
        else:
            yield Node("indented", line, token.content.rstrip("\n"))
    elif token.type == "inline" and index and tokens[index - 1].type == "heading_open":
        title = _without_comments(token.content).strip()
        if (label := read_label(title)) and label.kind == "assert" and label.text:
            yield Node("text", line, title, label=label)
        else:
            yield Node("heading", line, title, level=int(tokens[index - 1].tag[1]))
    elif token.type == "inline":
        _refuse_swallowed_fence(token.content, line)
        if title := _underlined_title(tokens, index):
            yield Node("heading", line, title, level=2)
        else:
            yield from _paragraph(token.content, line)


def _underlined_title(tokens: list[Token], index: int) -> str:
    """An underlined line is a heading only when it names a part of a scenario."""
    token = tokens[index]
    title, _, rest = token.content.partition("\n")
    after = tokens[index + 2] if index + 2 < len(tokens) else token
    ruled = after.type == "hr" and after.markup[0] == "-" and after.map and token.map and after.map[0] == token.map[1]
    underlined = not rest.strip("= ") if rest else ruled
    return title.strip() if underlined and title_kind(title) and not read_label(title) else ""


def _fence(token: Token, line: int) -> Node:
    body = token.content.split("\n")[:-1]
    hint = f"Close it with a line of {token.markup}; to put a fence inside it, give the outer one more marks."
    if token.map and token.map[1] - token.map[0] != len(body) + 2:
        raise Fault(line, "this fence is never closed", hint)
    for offset, text in enumerate(body, 1):
        # The closing line that was found belongs to this later fence.
        info = text.lstrip(" " + token.markup[0])
        marked = text[: len(token.markup) + 3].lstrip(" ").startswith(token.markup)
        if marked and info[:1].isalpha() and token.markup not in info:
            raise Fault(line, f"this fence is not closed before the one on line {line + offset}", hint)
    language = _LANGUAGE.match(token.info.strip().lower())
    return Node("fence", line, "\n".join(body), language=language[1] if language else "")


def _marked(fence: Node, comment: str) -> Node:
    """A fence as the comment directly above it has it."""
    if comment.lower() == "not run":
        return evolve(fence, language="illustration")
    named = _FILE_MARK.fullmatch(comment)
    return evolve(fence, file=named[1]) if named else fence


def _refuse_swallowed_fence(content: str, line: int) -> None:
    for offset, text in enumerate(content.split("\n")):
        if _SHELL_OPENER.match(text):
            reason = "this fence is indented so far that Markdown reads it as text, and it would not run"
            raise Fault(line + offset, reason, "Remove the indentation, or line it up with its list item's text.")


def _without_comments(text: str) -> str:
    if "<!--" not in text:
        return text
    return _COMMENT.sub(lambda match: "\n" * match[0].count("\n") if match["shut"] else match[0], text)


def _paragraph(content: str, first: int) -> Iterator[Node]:
    """One node for each label, with its wrapped lines."""
    runs: list[tuple[int, list[str]]] = []
    apart = True
    for line, text in enumerate(_without_comments(content).split("\n"), first):
        text = text.strip()
        if box := _CHECKBOX.match(text):
            text = text[box.end() :]
        folded = bool(_FOLD_TAG.match(text))
        if folded:
            text = _BOLD_TAG.sub("**", _FOLD_TAG.sub("", text)).strip()
        for position, piece in enumerate(_split_at_labels(text)):
            label = read_label(piece)
            # A wrapped sentence can begin with the word "expected"; a label has a colon or bold marks.
            if apart or folded or position or _OTHER_LABEL.match(piece) or (label and (label.bold or ":" in piece)):
                runs.append((line, []))
            runs[-1][1].append(piece)
            apart = False
        apart = apart or folded
    for line, pieces in runs:
        if (label := read_label(pieces[0])) and (whole := " ".join([label.text, *pieces[1:]]).strip()) != label.text:
            label = evolve(label, text=whole)
        yield Node("text", line, " ".join(pieces), label=label)


def _split_at_labels(text: str) -> list[str]:
    cuts = [0, *(match.start() for match in _LATE_LABEL.finditer(text) if match["label"]), len(text)]
    return [piece for start, end in itertools.pairwise(cuts) if (piece := text[start:end].strip())]
