import shutil
import warnings

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.report import CHROMIUM_FLAGS
from firefox import launch

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium")
    assert path, "These tests need chromium on PATH."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS) as made:
        yield made


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    """None when the system has none."""
    path = shutil.which("firefox") or shutil.which("firefox-esr")
    if not path:
        warnings.warn("There is no firefox on PATH, so only Chromium is tested.", stacklevel=1)
        yield None
        return
    with launch(path, tmp_path_factory.mktemp("firefox")) as made:
        yield made


@pytest.fixture
def visit(chromium):
    """Opens a report. Any console message, script error or request for something else fails the test."""
    pages, problems = [], []

    def open_page(path, fragment="", width=1280, **options):
        page = chromium.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        own = (path.as_uri(), "data:")
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert problems == []
