#!/usr/bin/env python3
"""Django's commands, and every `visionq` command beside them."""

import sys

from visionq_site.cli import main

if __name__ == "__main__":
    # Both have a `check`, and here people expect Django's.
    if sys.argv[1:2] and sys.argv[1] in main.commands.keys() - {"check"}:
        main()
    else:
        main(["manage", *sys.argv[1:]])
