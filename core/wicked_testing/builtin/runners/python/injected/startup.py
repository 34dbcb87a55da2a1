"""Installed as sitecustomize.py. Every Python that a step starts runs it, so even Python 2 must be able to read it."""

import os
import sys

folder = __file__.rpartition(os.sep)[0]
if folder in sys.path:
    place = sys.path.index(folder)
    del sys.path[place]
    # This folder took the place of an empty PYTHONPATH. In "$PYTHONPATH:src", that would have meant the current folder.
    if folder.endswith("-for-empty") and os.environ.get("PYTHONPATH") != folder:
        try:  # noqa: SIM105
            sys.path.insert(place, os.getcwd())  # noqa: PTH109
        except OSError:
            pass
    sys.path_importer_cache.pop(folder, None)

    if sys.hexversion >= 0x03080000 and "_wicked_recorder" not in sys.modules:
        package = sys.modules["_wicked_recorder"] = type(sys)("_wicked_recorder")
        package.__path__ = [folder.rpartition(os.sep)[0] + os.sep + "recorder"]
        try:
            with open(package.__path__[0] + os.sep + "watcher.py", "rb") as source:  # noqa: PTH123
                exec(compile(source.read(), "<wicked-testing watcher>", "exec"), vars(package))
            package.watch()
        except Exception:
            pass

    # Now the real one. If there is none, Python expects the ImportError.
    this_module = sys.modules.pop("sitecustomize")
    __import__("sitecustomize")
