"""Builds a step from its sections, and reports what stands outside any step."""

import re
from collections.abc import Iterator

from attrs import evolve

from wicked_testing.model.scenario import (
    DOUBT_KINDS,
    Block,
    Check,
    Criterion,
    OperandValidator,
    Problem,
    Question,
    Step,
)
from wicked_testing.scenario.asserts import parse_assert, parse_if_exact
from wicked_testing.scenario.expectations import Expectation, Part, read_expectation
from wicked_testing.scenario.faults import Fault
from wicked_testing.scenario.fences import SCRIPTS, UNLABELLED, is_shell, split_fence, write_file
from wicked_testing.scenario.labels import Label
from wicked_testing.scenario.markdown import SHELLS, Node
from wicked_testing.scenario.sections import Section
from wicked_testing.scenario.titles import is_numbered, named_tools, step_name
from wicked_testing.scenario.transcripts import has_prompts, is_transcript, read_transcript

_Entry = Block | Check | Question | str  # a str is a doubt that the step allows

_ASSERT_HINT = 'Write it as **Assert**: stdout CONTAINS "text", or use **Expect**: for prose.'
_MARK_IT = "If it is an illustration, put <!-- not run --> above it"
_REASON = re.compile(r"\(|:|#|[—–]| - | because\b")


class StepReader:
    def __init__(
        self, lines: list[str], criteria: tuple[Criterion, ...], validate: OperandValidator, has_transcripts: bool
    ) -> None:
        self._has_transcripts = has_transcripts
        self._lines = lines
        self._ids = {criterion.id.upper(): criterion.id for criterion in criteria}
        self._validate = validate
        self.warnings: list[Problem] = []
        self.unrun: list[Problem] = []

    def step(self, number: int, sections: list[Section]) -> Step:
        entries = [entry for section in sections for entry in self._entries(section)]
        blocks = [entry for entry in entries if isinstance(entry, Block)]
        checks: list[list[Check]] = [[] for _ in range(len(blocks) or 1)]
        seen = 0
        for entry in entries:
            seen += isinstance(entry, Block)
            if isinstance(entry, Check):
                checks[max(seen - 1, 0)].append(entry)
        name = step_name(sections[0].title) or f"Step {number}"
        return Step(
            number=number,
            name=name,
            line=sections[0].line,
            text="\n\n".join("\n".join(self._lines[part.line - 1 : part.end]).strip() for part in sections),
            blocks=tuple(
                evolve(block, checks=(*block.checks, *own)) for block, own in zip(blocks, checks, strict=False)
            ),
            checks=() if blocks else tuple(checks[0]),
            questions=tuple(entry for entry in entries if isinstance(entry, Question)),
            allow=tuple(dict.fromkeys(entry for entry in entries if isinstance(entry, str))),
            tools=named_tools(name),
        )

    def pass_over(self, section: Section) -> None:
        """Nothing in this section runs, so say what in it looks as if it would."""
        numbered = is_numbered(section.title)
        expects = any(isinstance(part, Expectation) for part in section.parts)
        for part in section.parts:
            label = part.label
            if isinstance(part, Node) and part.kind == "heading":
                numbered = is_numbered(part.text)
            for node in part.members if isinstance(part, Expectation) else [part]:
                if is_transcript(node) or node.file:
                    self._leave_unrun(node.line, "this example is outside any step and will not run")
                else:
                    self._note_prompts(node)
            if label and label.kind == "assert":
                hint = "Move it into a step, below the block that it checks."
                raise Fault(part.line, "this Assert is outside any step, so it would never be checked", hint)
            if isinstance(part, Expectation):
                self._warn(part.line, "this expectation is outside any step and will not be checked")
            elif is_shell(part) and (numbered or expects):
                self._leave_unrun(part.line, "this looks like a step, but is outside the steps and will not run")
            elif is_shell(part):
                self._warn(part.line, "this fence is outside any step and will not run")
            elif label and label.kind == "allow" and label.bold:
                self._warn(part.line, "this Allow is outside any step and has no effect")

    def _warn(self, line: int, message: str) -> None:
        self.warnings.append(Problem("warning", line, message))

    def _leave_unrun(self, line: int, message: str) -> None:
        self._warn(line, f"{message}, so the scenario cannot PASS. {_MARK_IT}")
        self.unrun.append(Problem("warning", line, message))

    def _note_prompts(self, node: Node) -> None:
        if has_prompts(node) and not is_shell(node):
            message = "this transcript will not run: only a console fence that starts with a `$ ` line does"
            (self._leave_unrun if self._has_transcripts else self._warn)(node.line, message)

    def _entries(self, section: Section) -> Iterator[_Entry]:
        fences = [part for part in section.parts if isinstance(part, Node) and part.kind == "fence"]
        # Only a transcript makes a step of what stands outside the `##` sections, often beside an install command.
        runs_shell = not section.implied or section.level == 2
        has_shell = runs_shell and any(map(is_shell, fences))
        has_examples = any(is_transcript(fence) or fence.file for fence in fences)
        # On a page of transcripts, Python and JavaScript are there to be read.
        runs_scripts = not has_shell and not (section.implied and has_examples)
        runs_scripts = runs_scripts and not any(is_transcript(each) and each.language in SHELLS for each in fences)
        has_code = has_shell or (runs_scripts and any(fence.language in SCRIPTS for fence in fences))
        self._report_idle(section, has_code, has_examples)
        mixed = False
        for part in section.parts:
            if isinstance(part, Expectation) or part.kind != "fence":
                yield from self._labelled(part, exact=not mixed)
            elif part.file:
                yield write_file(part)
            elif is_transcript(part) and (part.language in SHELLS or not has_code):
                blocks = read_transcript(part)
                mixed = not blocks
                yield from blocks
            elif is_shell(part) and not runs_shell:
                self._leave_unrun(part.line, "this fence has no prompts and is under no step heading, and will not run")
                mixed = True
            elif is_shell(part):
                entries = list(self._shell(part))
                kinds = [entry.kind for entry in entries if isinstance(entry, Block)]
                # With no block at all, an Expect line would be held against some other fence's output.
                mixed = not kinds or (len(kinds) > 1 and "skill" in kinds)
                yield from entries
            elif part.language in SCRIPTS and runs_scripts and part.text.strip():
                yield Block(SCRIPTS[part.language], part.text, part.line + 1)

    def _report_idle(self, section: Section, has_code: bool, has_examples: bool) -> None:
        """Say which fences of a step look as if they would run, and will not."""
        for part in section.parts:
            if isinstance(part, Expectation):
                for node in part.members:
                    if is_transcript(node) and not has_code:
                        self._leave_unrun(node.line, "this transcript is read as expected output and will not run")
                    elif is_transcript(node):
                        self._warn(node.line, "this transcript is read as expected output and will not run")
            elif is_transcript(part):
                if has_code and part.language not in SHELLS:
                    message = "this transcript is not checked, because its step has another fence that runs"
                    (self._leave_unrun if section.implied else self._warn)(part.line, message)
            elif has_code or has_examples:
                if section.implied or not has_code:
                    self._note_prompts(part)
            elif part.kind == "fence" and part.language in UNLABELLED:
                self._warn(part.line, "this fence will not run; label it bash if it holds commands")

    def _shell(self, fence: Node) -> Iterator[_Entry]:
        pieces = split_fence(fence)
        if not pieces:
            self._warn(fence.line, "this fence holds no command")
        for piece in pieces:
            if isinstance(piece, Problem):
                self.warnings.append(piece)
            elif isinstance(piece, Block):
                yield piece
            elif piece.label:
                yield from self._labelled(Expectation(piece, evolve(piece.label, bold=False)), exact=True)

    def _labelled(self, part: Part, exact: bool) -> Iterator[_Entry]:
        label = part.label
        if label is None:
            return
        if label.kind == "allow":
            yield from _allowed(label, part.line)
            return
        if label.criteria:
            label = evolve(label, criteria=tuple(self._criterion(name, part.line) for name in label.criteria))
        parsed = self._assert(label, part.line) if label.kind == "assert" else None
        if parsed:
            yield parsed
        if isinstance(part, Expectation) and (part.members or not parsed):
            # What stands under an exact Assert is not covered by it.
            found = read_expectation(
                evolve(part, label=evolve(label, text="") if parsed else label), exact and not parsed
            )
            asked = {entry.line for entry in found if isinstance(entry, Question)}
            for node in part.members:
                if node.line in asked and is_shell(node):
                    self._warn(node.line, "this fence is read as expected output and will not run")
            yield from found

    def _assert(self, label: Label, line: int) -> Check | Question | None:
        try:
            return (parse_assert if label.bold else parse_if_exact)(label.text, line, label.criteria, self._validate)
        except ValueError as error:
            raise Fault(line, str(error), _ASSERT_HINT) from None

    def _criterion(self, name: str, line: int) -> str:
        if name.upper() not in self._ids:
            known = f"Use one of {', '.join(self._ids.values())}, or add" if self._ids else "Add"
            raise Fault(line, f"there is no criterion {name}", f"{known} it under assertions or ## Success Criteria.")
        return self._ids[name.upper()]


def _allowed(label: Label, line: int) -> list[str]:
    words = re.findall(r"[^\s,;.`\"]++", _REASON.split(label.text.lower(), maxsplit=1)[0])
    kinds = [word for word in words if word != "and"]
    unknown = [kind for kind in kinds if kind not in DOUBT_KINDS]
    if kinds and not unknown:
        return kinds
    if not label.bold:
        return []  # prose, or an HTTP header
    reason = f"{unknown[0]} is not a kind of doubt" if unknown else "Allow names no kind of doubt"
    raise Fault(line, reason, f"Use one of {', '.join(DOUBT_KINDS)}; a reason may follow in parentheses.")
