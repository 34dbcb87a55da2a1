"""The part of the pytest plugin that every pytest run imports. It loads the rest only for --wicked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("wicked-testing").addoption(
        "--wicked", action="store_true", help="collect Markdown scenarios as tests, and record their evidence"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("wicked"):
        from wicked_testing.pytest_plugin.collecting import Scenarios

        config.pluginmanager.register(Scenarios(config), "wicked-scenarios")
