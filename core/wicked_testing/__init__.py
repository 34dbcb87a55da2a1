"""Makes a coding agent's "it passes" checkable. Programs import `wicked_testing.api`."""

__version__ = "1.0.0"
