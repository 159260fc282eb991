"""`python -m questml`."""

import sys

from questml.cli import main

if __name__ == "__main__":
    sys.exit(main())
