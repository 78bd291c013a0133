#!/usr/bin/env python3
"""Django's commands, and every `visionq` command beside them."""

import sys

from visionq_site.cli import main

if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in main.commands:
        main()
    else:
        main(["manage", *sys.argv[1:]])
