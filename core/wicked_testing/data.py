"""Finds the files that come with the package."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """`skills`, `schemas` or `scenarios`: inside the package when it came from a wheel, else in the checkout."""
    package = Path(__file__).parent
    return package / "_data" / name if (package / "_data").is_dir() else package.parents[1] / name
