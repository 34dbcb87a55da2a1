"""Tells test files from other source, and reads source whatever its encoding and line ends."""

import ast
import re
import warnings
from pathlib import Path, PurePath

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_OTHERS = ".go .rs .rb .java .kt .scala .groovy .cs .fs .php .swift .dart .ex .exs .c .cc .cpp .sh .bats .lua .pl"
CODE = (".py", *SCRIPTS, *_OTHERS.split())
_TEST_FOLDERS = {"test", "tests", "testing", "spec", "__tests__", "e2e"}
_TEST_STEM = re.compile(r"test[_-].*|tests?|.*[._-](test|spec|cy)|.*[a-z0-9](Tests?|Spec)")
_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING}|\\.)|//[^\n]*|/\*[\s\S]*?\*/")
SCRIPT_STRING = re.compile(_STRING)


class UnreadableError(Exception):
    pass


def in_test_folder(path: PurePath) -> bool:
    return not _TEST_FOLDERS.isdisjoint(path.parts[:-1])


def is_test(path: PurePath) -> bool:
    """By the default patterns of the usual runners. `path` starts from the project's root."""
    if path.suffix == ".py":
        return bool(re.fullmatch(r"test_.*|.*_test|tests?", path.stem))
    if path.suffix not in CODE:
        return False
    # mocha, node --test and cargo run whatever is in their folder.
    by_folder = path.parent.name in (("test",) if path.suffix in SCRIPTS else ("tests",) * (path.suffix == ".rs"))
    return by_folder or "__tests__" in path.parts or path.suffix == ".bats" or bool(_TEST_STEM.fullmatch(path.stem))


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
