"""Reads source whatever its encoding and line ends."""

import ast
import re
import warnings
from pathlib import Path

_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING}|\\.)|//[^\n]*|/\*[\s\S]*?\*/")
SCRIPT_STRING = re.compile(_STRING)


class UnreadableError(Exception):
    pass


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(error.strerror) from error
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return re.sub(r"\r\n?", "\n", data.decode(encoding, "replace"))


def read_script(path: Path) -> str:
    """JavaScript or TypeScript, without its comments."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", read_text(path))


def parse_python(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(path.read_bytes())  # from bytes, Python itself honours a BOM and a coding line
    except SyntaxError as error:
        raise UnreadableError(f"line {error.lineno}: {error.msg}") from error
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        raise UnreadableError(str(error)) from error


def some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
