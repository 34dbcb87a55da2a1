"""Test suites for the authors of plugins. They need pytest."""

import pytest

# Before the import, so that a failed assert shows its values.
pytest.register_assert_rewrite(
    "wicked_testing.testing.stores", "wicked_testing.testing.specialists", "wicked_testing.testing.runners"
)

from wicked_testing.testing.fixtures import wicked_project  # noqa: E402
from wicked_testing.testing.runners import RunnerContract  # noqa: E402
from wicked_testing.testing.specialists import SpecialistContract  # noqa: E402
from wicked_testing.testing.stores import StoreContract  # noqa: E402

__all__ = ["RunnerContract", "SpecialistContract", "StoreContract", "wicked_project"]
