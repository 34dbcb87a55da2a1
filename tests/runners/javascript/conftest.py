import pytest

from runners.javascript.tools import equip


@pytest.fixture
def js(project):
    """A project with the newer runners, the package managers and turbo."""
    return equip(project, "newer")
