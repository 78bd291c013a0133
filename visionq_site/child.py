"""A process that the supervisor starts, given the supervisor's id and `web` or the name of a queue."""

import sys

from jobs.lifeline import follow_parent


def serve_web() -> None:
    from django.conf import settings
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "visionq_site.wsgi:application",
        address=settings.HOST,
        port=settings.PORT,
        interface=Interfaces.WSGI,
        workers=settings.CORES,
        blocking_threads=4,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
        log_level=LogLevels.error,
    ).serve()


if __name__ == "__main__":
    supervisor, name = sys.argv[1:]
    follow_parent(int(supervisor))
    if name == "web":
        serve_web()
    else:
        from visionq_site.cli import main

        main(["worker", "--queue", name])
