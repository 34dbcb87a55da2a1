"""Notes which changed lines run. Every Python of a run that watches lines loads this, so it imports little.

Before each changed statement goes a probe, which sets one byte of a file that all processes share. So the rest of the
code runs at full speed, a kill or a fork loses nothing, and the tracing hook is left to coverage.py.
"""

# ruff: noqa: PTH107, PTH113, PTH119, PTH120  # pathlib is slow to import.

from __future__ import annotations

import marshal
import mmap
import os
import sys
from io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_FOLDER = os.path.dirname(sys.modules[__name__.rpartition(".")[0]].__path__[0]) + "/lines"
_TESTED, _UNSEEN = 0, 1
_PLACEHOLDER = "<wicked-testing hits>"


class _Hits(mmap.mmap):
    def __reduce__(self) -> Any:
        """A function may be pickled with its constants, for another machine."""
        return dict, ()


with FileIO(f"{_FOLDER}/hits", "r+") as _file:
    _hits = _Hits(_file.fileno(), 0)
with FileIO(f"{_FOLDER}/settings") as _file:
    _settings = marshal.loads(_file.readall())
_probed: dict[int, CodeType] = {}
_traced: dict[str, dict[int, int]] = {}


def watch() -> None:
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    get_code = loader.get_code

    def get_probed_code(self: Any, fullname: str) -> Any:
        """It is compiled afresh, and no .pyc is written with probes in it."""
        path = getattr(self, "path", "")
        is_plain = type(self).source_to_code is loader.source_to_code
        file = _find_watched(path) if is_plain else None
        return (file and _compile_with_probes(file, path)) or get_code(self, fullname)

    loader.get_code = get_probed_code
    sys.addaudithook(_audit)


def note_test(name: str) -> None:
    """Credits a test with what has run since the last call. The name is empty for what ran before a test."""
    _hits[_TESTED] = 1
    slot = _hits.find(b"\1", _UNSEEN + 1) if _settings["by_test"] else -1
    slots = []
    while slot >= 0:
        slots.append(slot)
        slot = _hits.find(b"\1", slot + 1)
    if slots:
        from json import JSONEncoder

        with FileIO(f"{_FOLDER}/tests-{os.getpid()}", "a") as file:
            file.write(JSONEncoder().encode([name, slots]).encode() + b"\n")
        for slot in slots:
            _hits[slot] = 0


def _find_watched(path: object) -> dict[str, Any] | None:
    """The project's own file, or a copy of it that is installed or lies elsewhere."""
    alike = _settings["files"].get(os.path.basename(path)) if isinstance(path, str) else None
    if not alike or not isinstance(path, str):
        return None
    try:
        with FileIO(path) as source:
            code, real = source.readall(), os.path.realpath(path)
    except OSError:
        return None
    is_copy = "-packages/" in real or "/build/" in real or not real.startswith(_settings["root"] + "/")
    return next((file for file in alike if file["code"] == code and (is_copy or file["path"] == real)), None)


def _compile_with_probes(file: dict[str, Any], path: str) -> CodeType | None:
    import _ast

    def add_probes(body: list[Any]) -> None:
        for place in reversed(range(len(body))):
            node = body[place]
            for name in ("body", "orelse", "finalbody", "handlers", "cases"):
                add_probes(getattr(node, name, []))
            slot = isinstance(node, _ast.stmt) and file["probes"].get((node.lineno, node.col_offset))
            if slot:
                line = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                body.insert(place, _make_probe(slot, line))

    try:
        module: Any = compile(file["code"], path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        add_probes(module.body)
        code = _connect_probes(compile(module, path, "exec", dont_inherit=True))
    except Exception:  # Python says itself what is wrong with the file.
        return None
    _probed[id(code)] = code
    _hits[file["loaded"]] = 1
    return code


def _make_probe(slot: int, line: int) -> Any:
    """`PLACEHOLDER[slot] = 1`. On the statement's own line, it adds no line or branch to a coverage report."""
    import _ast

    place: Any = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    index: Any = _ast.Constant(slot, **place)
    if sys.hexversion < 0x03090000:
        index = vars(_ast)["Index"](index)
    target = _ast.Subscript(_ast.Constant(_PLACEHOLDER, **place), index, _ast.Store(), **place)
    return _ast.Assign([target], _ast.Constant(1, **place), **place)


def _connect_probes(code: CodeType) -> CodeType:
    """As a constant, the shared file needs no name in any namespace."""
    constants = [_connect_probes(each) if isinstance(each, type(code)) else each for each in code.co_consts]
    return code.replace(
        co_consts=tuple(_hits if type(each) is str and each == _PLACEHOLDER else each for each in constants)
    )


def _audit(event: str, arguments: Any) -> None:
    if event in ("exec", "subprocess.Popen"):
        try:
            if event == "exec":
                _trace_unprobed(arguments[0])
            elif _starts_unwatched_python(arguments[1], arguments[3]):
                _hits[_UNSEEN] = 1
        except Exception:
            _hits[_UNSEEN] = 1


def _starts_unwatched_python(command: Any, env: Any) -> bool:
    parts = command if isinstance(command, (list, tuple)) else [command]
    words = [word for part in parts for word in os.fsdecode(part).split()]
    keeps_us = os.path.dirname(_FOLDER) in str((os.environ if env is None else env).get("PYTHONPATH"))
    if keeps_us and not {"-I", "-E", "-S"}.intersection(words[1:3]):
        return False
    beside = os.path.dirname(sys.executable)
    return any(
        word.endswith(".py")
        or os.path.basename(word).startswith("python")
        or os.path.isfile(f"{beside}/{os.path.basename(word)}")
        for word in words[:4]
    )


def _trace_unprobed(code: Any) -> None:
    """A script, or a module with a loader of its own, gets no probes. It is traced, unless something else traces."""
    name = getattr(code, "co_filename", "")
    file = _find_watched(name) if id(code) not in _probed and name not in _traced else None
    if not file:
        return
    import atexit
    import threading

    _hits[file["loaded"]] = 1
    _traced[name] = file["traced"]
    # While this file is there, some lines may have gone unseen.
    marker = f"{_FOLDER}/tracing-{file['loaded']}-{os.getpid()}"
    FileIO(marker, "w").close()
    if sys.gettrace() in (None, _trace):
        sys.settrace(_trace)
        threading.settrace(_trace)
        atexit.register(_end_tracing, marker, os.getpid())


def _trace(frame: Any, event: str, _argument: object) -> Any:
    slots = _traced.get(frame.f_code.co_filename)
    if slots is None:
        return None
    if event == "line" and frame.f_lineno in slots:
        _hits[slots[frame.f_lineno]] = 1
    return _trace


def _end_tracing(marker: str, process: int) -> None:
    try:
        if sys.gettrace() is _trace and os.getpid() == process:
            os.remove(marker)
    except OSError:  # The run is over, and its folder is gone.
        pass
