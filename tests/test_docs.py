"""The manual: each page with a transcript is a scenario."""

import re

import pytest

from support import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda p: p.name)
def test_the_examples_do_what_the_page_shows(page, project, tmp_path):
    # What a page installs goes beside the project, and nothing is downloaded. pip reads the 0 as "no isolation".
    site = str(tmp_path / "site")
    project.env |= {"PIP_TARGET": site, "PYTHONPATH": site, "PIP_NO_BUILD_ISOLATION": "0"}
    project.env |= {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1"}
    done = project.cli("run", "--init", str(page))
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


def test_our_own_scenarios_and_the_examples_pass(project):
    result = project.json("run", "--init", str(CHECKOUT / "scenarios"), str(CHECKOUT / "docs/examples"))
    assert {(run["verdict"], run["unreviewed"]) for run in result["runs"]} == {("PASS", 0)}, result
    assert "test-runner-self-test" in [run["scenario"] for run in result["runs"]]
