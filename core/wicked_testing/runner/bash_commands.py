"""The bash that the shell is sent. It reads its input a byte at a time, so all that can be is in watcher.bash."""

import os
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from shlex import quote

from wicked_testing.shell_syntax.plain import has_jobs
from wicked_testing.shell_syntax.tree import parse

_WATCHER = Path(__file__).with_name("watcher.bash")
_WATCH = 'builtin trap "$__wt_careful" DEBUG'
# Some errors make bash drop the rest of the line. __wt_end, on the next, then does this in its place.
_FINISH = "{ __wt_status=$?; builtin trap -p >&$__wt_state; builtin trap - DEBUG EXIT; builtin set +vx; } 2>/dev/null"
# The last command is ours, so that the watcher sees how the block's last one ended. `set -x` must not show it.
_LAST = "{ builtin return $?; } 2>/dev/null"


def with_answer(command: str) -> str:
    return f'{command}; builtin echo "$?" >&$__wt_answers\n'


def start_watcher(folder: Path, root: Path, traces: int, saved: int, answers: int, followed: Sequence[str]) -> str:
    names = f"__wt_folder={quote(str(folder))} __wt_trace={traces} __wt_state={saved} __wt_answers={answers}"
    values = "".join(f"${{{name}-}}" for name in followed)
    names += f" __wt_followed={quote(' '.join(followed))} __wt_values={quote(values)} __wt_seen="
    names += f" __wt_root={quote(str(root))}"
    return with_answer(f"{names}; builtin . {quote(str(_WATCHER))}")


def restore_state(variables: Path, functions: Path) -> str:
    return f". {quote(str(variables))}; shopt -s extglob; . {quote(str(functions))}; builtin shopt -u extglob\n"


def build_script(code: str, padding: int, watched: bool) -> bytes:
    """After `padding` lines of ours. Continued, they are one line to bash's parser, which is far faster."""
    return ("\\\n" * (padding - 1) + (f"{_WATCH}\n{code}\n\n{_LAST}\n" if watched else f"\n{code}\n")).encode()


def with_watched_substitutions(code: str) -> str:
    """bash 3 drops every trap inside `<(…)` and `>(…)`, and runs none at their end. A subshell in there has both."""
    insertions = []
    for node in parse(code).walk():
        if node.role == "substitution" and code.endswith(("<(", ">("), 0, node.start) and node.children:
            insertions += [(node.start, 'builtin trap "${__wt_careful-}" DEBUG; ( { '), (node.children[-1].end, "; }")]
            insertions.append((node.end, " )"))
    pieces, done = [], 0
    for at, text in sorted(insertions, key=itemgetter(0)):
        pieces += [code[done:at], text]
        done = at
    return "".join(pieces) + code[done:]


def run_script(script: Path, watched: bool, code: str) -> str:
    if not watched:
        return f"__wt_plain {script.name}\n"
    jobs = "mixed" if "<(" in code or ">(" in code else "jobs"
    return f"__wt_begin '{jobs * has_jobs(code)}'; builtin . {quote(str(script))} </dev/null; {_FINISH}\n__wt_end $?\n"


def check_syntax(script: Path, messages: Path) -> str:
    return f"( builtin shopt -s extglob; LC_ALL=C; builtin . {quote(str(script))} ) 2>{quote(str(messages))}"


def drop_traps(traps: Mapping[str, bytes], flags: bytes, status: int) -> str:
    """Traps do not outlive their block. One on EXIT runs now, as at the end of a script, and may set the status."""
    on_exit = f"builtin trap -- {os.fsdecode(traps['EXIT'])} EXIT; " if "EXIT" in traps else ""
    strict = "".join(f"builtin set -{flag}; " for flag in "eu" if flag.encode() in flags)
    streams = '</dev/null >"$__wt_folder/stdout" 2>"$__wt_folder/stderr"' if on_exit else ""
    return with_answer(f"builtin trap - {' '.join(traps)}; ( {on_exit}{strict}builtin exit {status} ) {streams}")
