"""A process that the supervisor starts, given the supervisor's id and `web` or the name of a queue."""

import sys

from jobs.lifeline import follow_parent


def serve_web() -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    from visionq_site.environment import host_port_and_cores

    host, port, cores = host_port_and_cores()  # The settings would load Django, which only its workers need.
    Granian(
        "visionq_site.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=cores,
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
