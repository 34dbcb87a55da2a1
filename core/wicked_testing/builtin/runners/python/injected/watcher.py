"""Waits until a test runner is imported. Every Python that a step starts loads this, so it imports nothing.

It is the body of the recorder's package. No module of that package has a file name, or coverage.py would measure it.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RECORDERS = {"_pytest.config": "for_pytest", "unittest": "for_unittest"}
_attached: "dict[str, object]" = {}


def watch() -> None:
    sys.meta_path.insert(0, _Watcher())
    for name in _RECORDERS:
        if name in sys.modules:  # A .pth file imported it.
            _attach(name)
    if sys.modules["os"].path.isdir(f"{sys.modules[__name__].__path__[0]}/../lines"):
        __import__(f"{__name__}.probes", fromlist=["watch"]).watch()
    script = sys.argv[0].rpartition("/")[2]
    if script.endswith("_test.py") or (script.startswith("test") and script.endswith(".py")):
        __import__(f"{__name__}.for_scripts", fromlist=["check_script"]).check_script(sys.argv[0])


def _attach(name: str) -> None:
    try:
        if _attached.get(name) is not sys.modules[name]:  # Another import hook may lead here twice.
            _attached[name] = sys.modules[name]
            __import__(f"{__name__}.{_RECORDERS[name]}", fromlist=["attach"]).attach(sys.modules[name])
    except Exception:
        pass  # The command must work without us. Its console is still read.


class _Watcher:
    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name.startswith(f"{__name__}."):
            return sys.modules["_frozen_importlib"].ModuleSpec(name, _OwnLoader(path[0]))
        if name not in _RECORDERS or self not in sys.meta_path:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec: Any = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = _Loader(spec.loader, name)
                return spec
        return None


class _OwnLoader:
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def create_module(self, spec: "Any") -> None:
        return None

    def exec_module(self, module: "Any") -> None:
        name = module.__name__.rpartition(".")[2]
        with open(f"{self._folder}/{name}.py", "rb") as source:  # noqa: PTH123
            exec(compile(source.read(), f"<wicked-testing {name}>", "exec"), vars(module))


class _Loader:
    """Stands in for the real loader until the module runs."""

    def __init__(self, loader: "Any", name: str) -> None:
        self._loader = loader
        self._name = name

    def __getattr__(self, name: str) -> "Any":
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        _attach(self._name)
