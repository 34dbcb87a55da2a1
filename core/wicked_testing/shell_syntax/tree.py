"""The structure of shell code: which command stands in which pipeline, list and compound.

bash has already accepted the code and does all the running, so this reads structure alone and never refuses.
"""

import re
from collections.abc import Iterator
from typing import Literal

from attrs import define, field

from wicked_testing.model.patterns import lazy_pattern

Kind = Literal["list", "chain", "pipeline", "simple", "compound"]

_ASSIGNMENT = lazy_pattern(r"(\w+)(?:\[[^\]]*\])?\+?=")
_WRAPPERS = {"command", "builtin", "exec", "env", "sudo", "nohup", "time", "timeout", "xargs", "nice", "setsid"}


@define(eq=False)
class Node:
    """A list holds chains (a && b || c), a chain pipelines, a pipeline commands, and a command lists.

    A list's `role` is top, condition, loop, body, function, subshell or substitution.
    """

    kind: Kind
    source: str = field(repr=False)
    start: int
    end: int = 0
    parent: "Node | None" = field(default=None, repr=False)
    index: int = 0
    children: list["Node"] = field(factory=list)
    words: list[str] = field(factory=list)  # a command's, without redirections; a chain's operators
    role: str = ""
    negated: bool = False
    background: bool = False

    def add(self, kind: Kind, start: int, role: str = "") -> "Node":
        self.children.append(Node(kind, self.source, start, parent=self, index=len(self.children), role=role))
        return self.children[-1]

    @property
    def text(self) -> str:
        return self.source[self.start : self.end].strip()

    @property
    def up(self) -> "Node":
        return self.parent or self

    @property
    def following(self) -> list["Node"]:
        return self.up.children[self.index + 1 :]

    @property
    def assigned(self) -> list[str]:
        return [found[1] for word in self.words if (found := _ASSIGNMENT.match(word))]

    @property
    def arguments(self) -> list[str]:
        """The program and its arguments, past assignments and wrappers such as `timeout 5`."""
        wrapped = False
        for index, word in enumerate(self.words):
            if word in _WRAPPERS and self.words[index + 1 : index + 2] not in (["-v"], ["-V"]):
                wrapped = True
            elif not _ASSIGNMENT.match(word) and not (wrapped and re.match(r"[-\d]", word)):
                return [word.strip("\"'") for word in self.words[index:]]
        return []

    @property
    def program(self) -> str:
        return next(iter(self.arguments), "").rpartition("/")[2] if self.kind == "simple" else ""

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def commands(self) -> Iterator["Node"]:
        return (node for node in self.walk() if node.kind == "simple")


def parse(code: str) -> Node:
    top = Node("list", code, 0, role="top")
    parser = _Parser(code)
    try:
        while parser.at < len(code):
            parser.statements(top)
            parser.at += 1
    except RecursionError:
        top.children.clear()
    return top


_BLANK = lazy_pattern(r"(?:[ \t]+|\\\n|#[^\n]*)*")
_BOUNDARY = r"(?=[\s;&|()<>`]|\Z)"
_CLOSER = lazy_pattern(rf"\)|;;|;&|(?:then|elif|else|fi|do|done|esac|\}}){_BOUNDARY}")
_OPENER = lazy_pattern(rf"\(\(|\(|(?:\{{|\[\[|if|while|until|for|select|case){_BOUNDARY}")
_FUNCTION = lazy_pattern(r"function[ \t]+([\w:.-]+)(?:[ \t]*\([ \t]*\))?|([\w:.-]+)[ \t]*\([ \t]*\)")
_REDIRECT = lazy_pattern(r"(?:\d+|\{\w+\})?(<<<|<<-?|&>>?|[<>]&|>>|>\||<>|[<>](?!\())")
_PREFIX = lazy_pattern(r"(!|time(?: +-p)?)[ \t]+")
_CHAIN, _PIPE, _END = lazy_pattern(r"&&|\|\|"), lazy_pattern(r"\|&?(?!\|)"), lazy_pattern(r";(?![;&])|&")
_SINGLE_QUOTED = lazy_pattern(r"\$'(?:[^'\\]|\\.)*'?|'[^']*'?", re.DOTALL)
_CASE_END, _IN = lazy_pattern(r";;&?|;&"), lazy_pattern(rf"in{_BOUNDARY}")


class _Parser:
    def __init__(self, code: str) -> None:
        self.code = code
        self.at = 0
        self.heredocs: list[str] = []
        self.in_backticks = False

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.code, self.at)
        if found:
            self.at = found.end()
        return found

    def sees(self, *texts: str) -> bool:
        return self.code.startswith(texts, self.at)

    def skip(self, newlines: bool = False) -> None:
        self.take(_BLANK)
        while newlines and self.sees("\n"):
            self.at += 1
            for word in self.heredocs:
                end = re.compile(rf"^\t*{re.escape(word)}$", re.MULTILINE).search(self.code, self.at)
                self.at = end.end() if end else len(self.code)
            self.heredocs = []
            self.take(_BLANK)

    def statements(self, into: Node) -> None:
        self.skip(newlines=True)
        while self.at < len(self.code) and not _CLOSER.match(self.code, self.at):
            if self.in_backticks and self.sees("`"):
                break
            chain = into.add("chain", self.at)
            self.pipeline(chain)
            while operator := self.take(_CHAIN):
                chain.words.append(operator[0])
                self.pipeline(chain)
            chain.end = chain.children[-1].end
            separator = self.take(_END)
            chain.background = bool(separator and separator[0] == "&")
            self.at = max(self.at, chain.start + 1)
            self.skip(newlines=True)
        into.end = self.at

    def enclosed(self, owner: Node, role: str) -> str:
        """Read a list and the word that closes it."""
        self.statements(owner.add("list", self.at, role))
        closer = self.take(_CLOSER)
        return closer[0] if closer else ""

    def pipeline(self, chain: Node) -> None:
        self.skip(newlines=True)
        pipeline = chain.add("pipeline", self.at)
        while prefix := self.take(_PREFIX):
            pipeline.negated ^= prefix[1] == "!"
        self.command(pipeline)
        while self.take(_PIPE):
            self.skip(newlines=True)
            self.command(pipeline)
        pipeline.end = pipeline.children[-1].end

    def command(self, pipeline: Node) -> None:
        node = pipeline.add("simple", self.at)
        if function := self.take(_FUNCTION):
            node.kind, node.words = "compound", ["function", function[1] or function[2]]
            self.pipeline(node.add("list", self.at, "function").add("chain", self.at))
            node.end = self.at
            return
        if opener := self.take(_OPENER):
            node.words.append(opener[0])
            self.compound(node, opener[0])
        self.words(node)

    def compound(self, node: Node, opener: str) -> None:
        if opener == "((":
            self.balanced(node, "(", ")", 2)
            return
        if opener == "[[":
            self.conditional(node)
            return
        node.kind = "compound"
        if opener in ("(", "{"):
            self.enclosed(node, "subshell" if opener == "(" else "body")
        elif opener == "if":
            closer = "elif"
            while closer in ("elif", "then", "else"):
                closer = self.enclosed(node, "condition" if closer == "elif" else "body")
        elif opener == "case":
            self.case(node)
        else:
            if opener in ("for", "select"):
                self.words(node)
                self.take(_END)
            self.enclosed(node, "condition")
            self.enclosed(node, "loop")

    def conditional(self, node: Node) -> None:
        while self.at < len(self.code) and node.words[-1] != "]]":
            self.skip(newlines=True)
            word = self.word(node)
            node.words.append(word or self.code[self.at : self.at + 1])
            self.at += not word

    def case(self, node: Node) -> None:
        self.skip()
        node.words.append(self.word(node))
        self.skip(newlines=True)
        self.take(_IN)
        self.skip(newlines=True)
        while self.at < len(self.code) and not self.take(_CLOSER):
            while self.at < len(self.code) and not self.sees(")"):
                if self.sees("(") or not self.word(node):
                    self.at += 1
            self.at += 1
            self.statements(node.add("list", self.at, "body"))
            self.take(_CASE_END)
            self.skip(newlines=True)

    def words(self, node: Node) -> None:
        while True:
            node.end = self.at
            self.skip()
            redirect = self.take(_REDIRECT)
            self.skip()
            word = self.word(node)
            if not word:
                return
            if not redirect:
                node.words.append(word)
            elif redirect[1] in ("<<", "<<-"):
                self.heredocs.append(re.sub(r"""["'\\]""", "", word))

    def word(self, owner: Node) -> str:
        start = self.at
        while self.at < len(self.code):
            if self.sees("<(", ">("):
                self.at += 2
                self.enclosed(owner, "substitution")
            elif self.sees("("):  # an array, a pattern, or the head of an arithmetic for
                self.balanced(owner, "(", ")", 0)
            elif self.code[self.at] in " \t\n;&|<>)" or (self.in_backticks and self.sees("`")):
                break
            else:
                self.piece(owner, quoted=False)
        return self.code[start : self.at]

    def piece(self, owner: Node, quoted: bool) -> None:
        """One character, or one whole quotation or expansion."""
        if self.sees("$(("):
            self.balanced(owner, "(", ")", 0, skip=1)
        elif self.sees("$("):
            self.at += 2
            self.enclosed(owner, "substitution")
        elif self.sees("${"):
            self.balanced(owner, "{", "}", 0, skip=1)
        elif self.sees("`") and not self.in_backticks:
            self.at, self.in_backticks = self.at + 1, True
            self.statements(owner.add("list", self.at, "substitution"))
            self.at, self.in_backticks = self.at + 1, False
        elif not quoted and self.sees('"'):
            self.at += 1
            while self.at < len(self.code) and not self.sees('"'):
                self.piece(owner, quoted=True)
            self.at += 1
        elif quoted or not self.take(_SINGLE_QUOTED):
            self.at += 2 if self.sees("\\") else 1

    def balanced(self, owner: Node, opening: str, closing: str, depth: int, skip: int = 0) -> None:
        self.at += skip
        while self.at < len(self.code):
            depth += self.sees(opening) - self.sees(closing)
            self.piece(owner, quoted=False)
            if depth <= 0:
                return
