"""Code so plain that bash need not be asked about it."""

import re

from wicked_testing.model.scenario import Scenario

_KEYWORD = r"(?:if|then|else|elif|fi|case|esac|for|select|while|until|do|done|in|function|time|coproc)\b"
_WORDS = r"""(?:[\w \t./:=,+@%*-]++|'[^'\n]*+'|"[^"$`\\\n]*+")*+"""
_LINES = re.compile(rf"(?:(?![ \t]*{_KEYWORD}){_WORDS}(?:\n|\Z))*+")
_FIRST_WORD = re.compile(r"[\w./-]++(?![^ \t])")
# All but echo, false, pwd, test and true, which only print or answer.
_BUILTINS = """
    . alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown enable eval
    exec exit export fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd read
    readarray readonly return set shift shopt source suspend times trap type typeset ulimit umask unalias unset wait
""".split()  # noqa: SIM905
# These start no other program.
_INERT = "cat cmp cp curl diff echo false grep ls mkdir rm sleep test touch true".split()  # noqa: SIM905


def is_plain(code: str) -> bool:
    """Lines of plain words and closed quotes, which cannot be bad syntax."""
    return bool(_LINES.fullmatch(code))


def lone_program(code: str) -> str | None:
    """The name of a block's only command, if it can neither hide a failure nor change the shell: unless a function."""
    line = code.strip(" \t\n")
    first = _FIRST_WORD.match(line)
    return first[0] if first and "\n" not in line and first[0] not in _BUILTINS and is_plain(line) else None


def may_run_code(scenario: Scenario) -> bool:
    """False when none of its commands could start a test runner or the project's code."""
    blocks = (block for step in scenario.sections for block in step.blocks)
    return any(block.kind != "bash" or lone_program(block.code) not in _INERT for block in blocks)


def has_jobs(code: str) -> bool:
    """Whether it may start a background job."""
    return bool(re.search(r"(?<![&>|])&(?![&>])", code))
