import sys

from wicked_testing.cli.main import main

sys.exit(main())
