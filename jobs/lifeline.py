"""Keeps child processes from outliving a parent that was killed before it could stop them."""

import os
import signal
import threading
import time


def follow_parent() -> None:
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def work_in_background() -> None:
    """For parsers, which would otherwise make pages wait for a core."""
    follow_parent()
    os.nice(10)
