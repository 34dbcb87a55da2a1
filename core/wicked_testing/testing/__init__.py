"""Test suites for the authors of plugins. They need pytest."""

import pytest

# Before the import, so that a failed assert shows its values.
pytest.register_assert_rewrite("wicked_testing.testing.stores")

from wicked_testing.testing.stores import StoreContract  # noqa: E402

__all__ = ["StoreContract"]
