from pathlib import Path

import pytest


@pytest.fixture
def home(project):
    return Path(project.env["HOME"])
