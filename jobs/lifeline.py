"""Keeps child processes from outliving a parent that was killed before it could stop them."""

import os
import signal
import threading
import time


def follow_parent(parent: int) -> None:
    """The parent gives its own id, because it may be dead before the child could ask."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def work_in_background(parent: int) -> None:
    """For parsers, which would otherwise make pages wait for a core."""
    follow_parent(parent)
    os.nice(10)
