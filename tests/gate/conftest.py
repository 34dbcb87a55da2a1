import pytest


@pytest.fixture
def shop(project):
    """A committed project whose suite `unit` passes while src/rate.txt holds 5."""
    project.git("init", "-qb", "main")
    project.write("src/rate.txt", "5\n")
    project.write("notes.txt", "a\n")
    project.cli("setup")
    project.configure(suites={"unit": {"run": 'grep -q 5 src/rate.txt && test -z "$BREAK"'}})
    project.commit()
    return project
