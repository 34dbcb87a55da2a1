"""Puts the data, the styles and the scripts into one document."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from wicked_testing.api import Record, printable
from wicked_testing.builtin.reporters.html.budget import encode

_STYLES = ("theme", "layout", "marks", "charts", "lists", "run", "gate", "touch")
# They share one module's scope, in this order.
_SCRIPTS = (
    "dom",
    "format",
    "model",
    "marks",
    "charts",
    "lists",
    "tests",
    "gate",
    "overview",
    "scenario",
    "evidence",
    "run",
    "places",
    "app",
)


def render(contents: Record) -> str:
    style = "\n".join(_read(f"styles/{name}.css") for name in _STYLES)
    script = "\n".join(_read(f"scripts/{name}.js") for name in _SCRIPTS)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(_read("page.html"))
    hashes = {"style_hash": _hash(style), "script_hash": _hash(script)}
    parts = {name: encode(part) for name, part in contents.items()}
    page = template.render(
        summary=contents["summary"], gate=contents["gate"], parts=parts, style=style, script=script, **hashes
    )
    return printable(page) + "\n"


def _read(name: str) -> str:
    return files("wicked_testing.builtin.reporters.html").joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
