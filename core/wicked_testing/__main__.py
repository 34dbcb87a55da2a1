"""`python -m wicked_testing`."""

import sys

from wicked_testing.cli.main import program

sys.exit(program())
