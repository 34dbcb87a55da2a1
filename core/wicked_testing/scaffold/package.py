"""The files of a new specialist's package."""

from pathlib import Path
from string import Template

import tomli_w

from wicked_testing import __version__
from wicked_testing.model.skill import PREFIX


def package_files(name: str) -> dict[str, str]:
    package = PREFIX + name
    module = package.replace("-", "_")

    def filled(template: str) -> str:
        text = (Path(__file__).parent / "templates" / template).read_text(encoding="utf-8")
        return Template(text).substitute(name=name, package=package, module=module)

    project = {
        "name": package,
        "version": "0.1.0",
        "description": f"The {name} specialist for wicked-testing.",
        "readme": "README.md",
        "requires-python": ">=3.11",
        "dependencies": [f"wicked-testing>={__version__}"],
        "optional-dependencies": {"test": ["pytest"]},
        "entry-points": {"wicked_testing.specialists": {name: f"{module}:specialist"}},
    }
    pyproject = {
        "build-system": {"requires": ["hatchling"], "build-backend": "hatchling.build"},
        "project": project,
        "tool": {"hatch": {"build": {"targets": {"wheel": {"packages": [f"src/{module}"]}}}}},
    }
    return {
        "pyproject.toml": tomli_w.dumps(pyproject),
        "README.md": filled("readme.txt"),
        f"src/{module}/__init__.py": filled("plugin.txt"),
        f"src/{module}/{package}/SKILL.md": filled("skill.txt"),
        "tests/conftest.py": "from wicked_testing.testing import wicked_project  # noqa: F401\n",
        "tests/test_specialist.py": filled("tests.txt"),
    }
